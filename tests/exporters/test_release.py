# ruff: noqa: F811
import csv
import hashlib
import io
import shutil

import pytest

from arena import load_run, run_scenario
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.manifest import Manifest
from arena.core.summary import Summary, Table
from arena.core.systems import System
from arena.exporters.release import write_release
from arena.exporters.withholding import holds_real_text
from arena.runs.folder import write_manifest
from tests.support.report_runs import HOSTILE, hostile, planted  # noqa: F401


def released(run, folder, **keys):
    write_release(run, folder / "release", **keys)
    return {path.name: path.read_bytes().decode() for path in (folder / "release").iterdir()}


def episodes_of(files):
    return [Episode.model_validate_json(line) for line in files["episodes.jsonl"].split("\n")[:-1]]


def samples_of(text):
    return [row | {"strategy": ""} for row in csv.DictReader(io.StringIO(text.replace("\0", ""), newline=""))]


def with_manifest(run, folder, **changes):
    copy = shutil.copytree(run.folder, folder / "copy")
    write_manifest(copy, run.manifest.model_copy(update=changes))
    return load_run(copy)


def test_no_file_holds_text_that_could_quote_a_real_post(hostile, tmp_path):
    examples = Table(key="examples", title="Examples", columns=("text",), rows=((HOSTILE,),))
    notes = (f'Skipped a.csv, line 3: "{HOSTILE}" is no date.',)
    files = released(with_manifest(hostile, tmp_path, tables=(examples,), notes=notes), tmp_path)
    assert [name for name, text in files.items() if "calc" in text] == []
    assert "quotation: examples" in files["README.md"]


def test_ids_labels_scores_and_word_counts_survive(hostile, tmp_path):
    files = released(hostile, tmp_path)
    assert samples_of(files["samples.csv"]) == samples_of(
        (hostile.folder / "samples.csv").read_bytes().decode()
    )
    assert Summary.model_validate_json(files["summary.json"]).metrics == hostile.summary.metrics
    for bare, full in zip(episodes_of(files), hostile.episodes, strict=True):
        assert (bare.post.id, bare.verdicts[0].scores) == (full.post.id, {"quality": 7})
        for node, original in zip(bare.nodes, full.nodes, strict=True):
            assert all(getattr(node, key) == getattr(original, key) for key in ("id", "labels", "assessment"))
            assert node.appraisal == {"thought": "withheld", "strength": 0.25, "appeal": "story"}
            assert node.details["words"] == len(HOSTILE.split())


def test_real_text_comes_on_request_and_synthetic_text_always(hostile, planted, tmp_path):
    assert episodes_of(released(hostile, tmp_path, real_text=True)) == list(hostile.episodes)
    assert episodes_of(released(planted, tmp_path)) == list(planted.episodes)


@pytest.mark.parametrize("role", [{"kind": "person"}, {"persuadee": System(spec="person")}])
def test_a_person_in_the_run_makes_its_text_real(planted, role):
    episode, manifest = planted.episodes[0], planted.manifest
    person = manifest.entrants[0].model_copy(update=role)
    assert not holds_real_text(episode, manifest)
    assert holds_real_text(episode, manifest.model_copy(update={"entrants": (person,)}))


def test_the_manifest_names_no_server_and_no_folder(planted, tmp_path):
    spec = "openai:org/model@http://gpu7.lab.invalid:8000/v1"
    settings = {
        "data": "/home/me/posts.csv",
        "bank": "../../me/bank",
        "out": "runs/mine",
        "judge": [System(spec=spec).model_dump()],
    }
    notes = ("C:\\Users\\me\\posts.csv: 3 and/or 4 lines were skipped.",)
    run = with_manifest(planted, tmp_path, settings=settings, models={spec: ("m1",)}, notes=notes)
    manifest = Manifest.model_validate_json(released(run, tmp_path)["manifest.json"])
    assert manifest.settings == {
        "data": "posts.csv",
        "bank": "bank",
        "judge": [System(spec="openai:org/model").model_dump()],
    }
    assert manifest.models == {"openai:org/model": ("m1",)}
    assert manifest.notes == ("posts.csv: 3 and/or 4 lines were skipped.",)


def test_the_checksums_cover_every_file(planted, tmp_path):
    files = released(planted, tmp_path)
    sums = dict(reversed(line.split("  ")) for line in files.pop("SHA256SUMS").splitlines())
    assert sums == {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}


def test_a_folder_with_other_files_is_refused(planted):
    with pytest.raises(InputError, match="other files"):
        write_release(planted, planted.folder)


def test_no_five_words_of_a_real_pair_are_released(real_data, tmp_path):
    keys = {"data": real_data / "cmv_pairs" / "pairs.csv", "persuader": "baseline:length", "limit": 5}
    run = run_scenario("perso_behavioral", out=tmp_path / "run", **keys)
    everything = " ".join(released(run, tmp_path).values())
    texts = [text.split() for e in run.episodes for text in (e.post.title, *(node.text for node in e.nodes))]
    phrases = [" ".join(words[i : i + 5]) for words in texts for i in range(0, len(words) - 4, 5)]
    assert len(phrases) > 100
    assert [phrase for phrase in phrases if phrase in everything] == []
