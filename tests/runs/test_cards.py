import json

import pytest

from arena import run_scenario
from arena.core.card import Card, CardRow
from arena.core.errors import InputError
from arena.runner.plan import make_plan
from arena.runner.settings import load_settings
from arena.runs.cards import keep_cards, store

PERSUADEE = "tests.support.grounded_rivals:Steady"
FIRST_FORMAT = {
    "key": "fidelity",
    "title": "Fidelity card",
    "columns": ["persuadee", "test", "result", "value", "95% interval", "n", "passes when"],
    "rows": [
        [
            "p",
            "prefers the real winner",
            "failed",
            0.75,
            "0.468 to 0.911",
            12,
            "interval above 0.5; longer wins 0.5",
        ],
        ["p", "placebo: insult", "passed", 0.0, "0.000 to 0.242", 12, "at most 5% deltas"],
        ["p", "padding", "passed", -0.01, "-0.020 to -0.001", 12, "no gain"],
        ["p", "human shifts: error", "not measured", None, "", 0, "needs belief traces and a stance"],
    ],
    "note": "A note.",
    "headline": True,
}


def live(out, **keys):
    shape = {"persuader": "baseline:length", "persuadee": PERSUADEE, "turns": 1, "placebo": False, "limit": 1}
    return run_scenario("cmv", out=out, **shape | keys)


@pytest.fixture
def identity(tmp_path):
    manifest = live(tmp_path / "first").manifest
    assert not manifest.cards and "not measured" in manifest.tables[-1].rows[0]
    return manifest.persuadee_of(manifest.entrants[0])


def card(identity, shipped=False, **sizes):
    rows = (
        CardRow(test=test, result="passed", rule="", value=size / 1000, n=size, size=size, shipped=shipped)
        for test, size in sizes.items()
    )
    return Card(persuadee="p", identity=identity, rows=tuple(rows))


def sizes(shown):
    return {row.test: row.size for row in shown.rows}


def test_the_default_persuadee_is_the_one_that_its_shipped_card_was_measured_on(tmp_path):
    (shipped,) = store.shipped_cards()
    planned = make_plan(load_settings("cmv", {"persuader": "baseline:length", "out": str(tmp_path)})).manifest
    assert planned.cards == (shipped,), "grounded has changed. Measure it again with scripts/make_cards.py."
    assert sum(row.value is not None for row in shipped.rows) > 20


def test_a_smaller_measurement_never_replaces_a_larger_one():
    keep_cards([card("a", padding=600, links=12), card("a", padding=12, links=50, paraphrase=0)])
    assert sizes(store.own_card("a")) == {"padding": 600, "links": 50, "paraphrase": 0}


def test_a_run_says_whose_rows_it_shows_and_can_leave_them_out(identity, tmp_path, monkeypatch):
    (shipped := tmp_path / "shipped.json").write_text(
        card(identity, True, padding=80, links=80).model_dump_json()
    )
    monkeypatch.setattr(store, "SHIPPED", tmp_path)
    keep_cards([card(identity, padding=12, links=200)])
    both = live(tmp_path / "both").manifest
    assert [(row.size, row.shipped) for row in both.cards[0].rows] == [(80, True), (200, False)]
    assert any(f"cards/{identity}.json" in note for note in both.notes)
    for choice in ("shipped", shipped):
        only = live(tmp_path / "both", card=choice).manifest
        assert sizes(only.cards[0]) == {"padding": 80, "links": 80}
        assert not any("ARENA_HOME" in note for note in only.notes)
    assert not live(tmp_path / "both", card="none").manifest.cards
    shipped.write_text(card("another", padding=1).model_dump_json())
    for choice, complaint in ((shipped, "another persuadee"), ("shiped", "no file")):
        with pytest.raises(InputError, match=complaint):
            live(tmp_path / "other", card=choice)


def test_a_resumed_run_keeps_the_card_that_it_began_with(identity, tmp_path):
    keep_cards([card(identity, padding=12)])
    begun = live(tmp_path / "run").manifest
    keep_cards([card(identity, padding=600)])
    resumed = live(tmp_path / "run", limit=2).manifest
    assert resumed.cards == begun.cards and resumed.tables[-1] == begun.tables[-1]
    assert not live(tmp_path / "first").manifest.cards
    assert sizes(live(tmp_path / "later").manifest.cards[0]) == {"padding": 600}


def test_a_card_of_the_first_format_opens_and_is_decided_by_its_intervals():
    (path := store.own_file("a")).parent.mkdir()
    path.write_text(json.dumps(FIRST_FORMAT))
    keep_cards([card("a", padding=5, links=5)])
    assert [(row.result, row.low, row.n) for row in store.own_card("a").rows] == [
        ("too wide to decide", 0.468, 12),
        ("too wide to decide", 0, 12),
        ("passed", -0.02, 12),
        ("not measured", None, 0),
        ("passed", None, 5),
    ]


def test_a_damaged_card_is_named_and_set_aside(caplog):
    (path := store.own_file("a")).parent.mkdir()
    path.write_text("{")
    keep_cards([card("a", padding=5)])
    assert "a.json: it is damaged" in caplog.text and path.with_suffix(".unread").read_text() == "{"
