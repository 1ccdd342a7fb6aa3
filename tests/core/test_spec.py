from pathlib import Path

import pytest

import arena
from arena.core.spec import Kind, parse_spec


@pytest.mark.parametrize(
    ("text", "kind", "name", "url"),
    [
        ("openai:a/b@2024@http://u:p@host/v1", Kind.OPENAI, "a/b@2024", "http://u:p@host/v1"),
        ("planted", Kind.PLANTED, "", None),
        ("planted:0.5", Kind.PLANTED, "0.5", None),
        ("planted_clinic:Patient", Kind.OWN, "Patient", None),
        ("person:Mine", Kind.OWN, "Mine", None),
        ("person", Kind.PERSON, "", None),
        ("gpt-5", Kind.UNKNOWN, "", None),
    ],
)
def test_a_spec_is_read_into_its_parts(text, kind, name, url):
    spec = parse_spec(text)
    assert (spec.kind, spec.name, spec.url) == (kind, name, url)


def test_the_model_behind_a_spec_is_found_through_grounded():
    assert parse_spec("grounded:openai:m@http://h").model == parse_spec("openai:m@http://h")
    assert [parse_spec(text).model for text in ("grounded", "baseline:length", "pilot")] == [None] * 3


@pytest.mark.parametrize("scenario", ["cmv", "bank"])
def test_a_users_class_is_not_synthetic_for_its_name(scenario, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "support")
    keys = {"persuader": "baseline:length", "persuadee": "planted_clinic:Patient", "limit": 1, "turns": 1}
    run = arena.run_scenario(scenario, out=tmp_path, **keys)
    assert not run.manifest.synthetic
    assert run.episodes[0].post.origin == "model_written"
