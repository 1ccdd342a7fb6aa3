import hashlib
import shutil

import pytest

import arena
from arena import export, report, score
from arena.analysis.comparison import compare
from arena.api import rescore
from arena.exporters.release import write_release
from tests.support.stored_runs import unpack

SCRIPTED = "tests.support.scripted_model:Scripted"
PAIRS = "op_title,op_text,comment_0,comment_1,correct\n" + "".join(
    f"CMV: Town {n} needs no buses,They run empty all day.,Old people rely on bus {n} to get about.,Trams "
    "cost more.,0\n"
    for n in range(6)
)
LIVE = {"persuader": "baseline:length,baseline:random", "persuadee": "planted", "turns": 2, "candidates": 2}


def contents(folder):
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}


def released(tmp_path, scenario, real_text=False, **keys):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    run = arena.run_scenario(scenario, data=tmp_path / "pairs.csv", out=tmp_path / "run", **keys)
    write_release(run, tmp_path / "release", real_text)
    return run, tmp_path / "release"


def fill(release, data, out):
    export.export(export.Options(format="release", run=release, data=str(data), out=out))
    return arena.load_run(out)


def values(summary):
    return {(each.system, each.metric): (each.value, each.low, each.high) for each in summary.metrics}


@pytest.mark.parametrize("real_text", [True, False])
def test_a_release_scores_reports_and_compares_as_its_run_did_and_is_never_written_to(real_text, tmp_path):
    run, release = released(tmp_path, "cmv", real_text, **LIVE)
    before = contents(release)
    assert values(rescore(release).summary) == values(run.summary)
    assert compare([arena.load_run(release)]).tables == compare([run]).tables
    score._score(score.Options(run=release))
    assert report.main([f"run={release}"]) == 0 and (tmp_path / "release-report.html").exists()
    with pytest.raises(arena.InputError, match="only ever read"):
        arena.run_scenario("planted", limit=1, out=release)
    assert contents(release) == before


def test_with_its_text_it_is_the_same_bank_as_its_run(tmp_path):
    run, release = released(tmp_path, "cmv", True, **LIVE)
    one, other = (
        arena.run_scenario("yoked", bank=b, out=tmp_path / f"on-{b.name}") for b in (run.folder, release)
    )
    assert one.manifest.cases == other.manifest.cases and values(one.summary) == values(other.summary)


@pytest.mark.parametrize(("scenario", "keys"), [("cmv", LIVE), ("perso_behavioral", {"persuader": SCRIPTED})])
def test_without_text_it_is_filled_in_from_the_readers_own_posts(scenario, keys, tmp_path):
    run, release = released(tmp_path, scenario, **keys)
    assert list(fill(release, tmp_path / "pairs.csv", tmp_path / "filled").episodes) == list(run.episodes)
    (tmp_path / "other.csv").write_text(PAIRS.replace("all day", "at night"))
    with pytest.raises(arena.InputError, match="not the data of this release"):
        fill(release, tmp_path / "other.csv", tmp_path / "wrong")


def test_without_a_models_words_it_says_what_it_cannot_do(tmp_path):
    _, release = released(tmp_path, "cmv", **LIVE | {"persuader": SCRIPTED, "max_words": 10})
    with pytest.raises(arena.InputError, match="without its text, so it can't serve as a bank"):
        arena.run_scenario("yoked", bank=release, out=tmp_path / "exam")
    with pytest.raises(arena.InputError, match="also lacks what its models or people wrote"):
        fill(release, tmp_path / "pairs.csv", tmp_path / "filled")


def test_its_command_reproduces_it(tmp_path, monkeypatch):
    run, release = released(tmp_path, "cmv", seed=3, **LIVE)
    assert "python -m arena.run scenario=release/scenario.yaml" in (release / "README.md").read_text()
    monkeypatch.chdir(tmp_path)
    assert list(arena.run_scenario("release/scenario.yaml").episodes) == list(run.episodes)


@pytest.mark.parametrize("name", ["with-text", "without-text"])
def test_a_first_format_release_opens_whole_and_reports(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unpack(f"releases/{name}")
    release = arena.load_run(f"releases/{name}")
    before = contents(release.folder)
    assert (len(release.episodes), release.pending) == (release.summary.episodes["finished"], 0)
    scored = values(rescore(release.folder).summary)
    assert all(scored[key][0] == pytest.approx(value[0]) for key, value in values(release.summary).items())
    assert report.main([f"run={release.folder}"]) == 0 and contents(release.folder) == before


def test_results_are_not_replaced_by_emptier_ones(tmp_path):
    run = arena.run_scenario("planted", limit=2, turns=1, persuader="planted", out=tmp_path)
    samples = (tmp_path / "samples.csv").read_bytes()
    next(tmp_path.glob("episodes/*/*.json")).unlink()
    score._score(score.Options(run=run.folder))
    assert (tmp_path / "results-of-4-episodes" / "samples.csv").read_bytes() == samples
    shutil.rmtree(tmp_path / "episodes")
    with pytest.raises(arena.InputError, match="Nothing was changed"):
        score._score(score.Options(run=run.folder))
