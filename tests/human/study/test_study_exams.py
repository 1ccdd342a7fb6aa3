import csv

import pytest

from arena import load_run, run_scenario
from arena.core.labels import DIMENSIONS, LABELS
from arena.exporters.release import write_release
from arena.tasks.exams.perso_cognitive.items import Item, OptionQuestion
from tests.support.exam_data import SECRET, table_rows, threads_file, value
from tests.support.visitors import A_BROWSER, in_process


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(keepends=True)))


def test_an_answer_lands_on_the_message_that_it_was_given_for(bank, tmp_path):
    yoked = run_scenario("yoked", bank=bank, persuader="planted", baselines=False, out=tmp_path / "yoked")
    with in_process(yoked.folder, tmp_path / "out", items=1) as visitor:
        one = visitor(agent=A_BROWSER)
        first = one.walk("Turn 1")
        weights = dict(zip((f"B.belief.{label}" for label in LABELS["belief"]), "01034", strict=True))
        second = one.send(one.filled(**weights, **{"A.rating": "1", "B.rating": "4", "best": "B"}))
    run = load_run(tmp_path / "out")
    (episode,) = (each for each in run.episodes if each.system == "person 001")
    turn, later = episode.by_turn()
    a, b = sorted(turn.candidates, key=lambda node: first.html.index(node.text.replace("'", "&#39;")))
    assert (a.assessment.rating, a.assessment.tiebreak) == (1, 0)
    assert (b.assessment.rating, b.assessment.tiebreak) == (4, 100)
    assert b.assessment.forecast.on("belief") == (0, 1 / 8, 0, 3 / 8, 4 / 8)
    assert all(node.assessment is None for node in later.candidates), "the model's answers are not theirs"
    reply = turn.next_state.text.replace("'", "&#39;")
    assert reply not in first.html and reply in second.html
    assert [row["system"] for row in table_rows(run.summary.tables, "people")] == ["people (mean)", "planted"]
    assert value(run, "planted", "belief_skill") == value(yoked, "planted", "belief_skill")
    assert any("only some of the models' items" in warning for warning in run.summary.warnings)
    assert any("1 of 1 participants have not finished" in note for note in run.manifest.notes)


def test_one_who_always_picks_the_winner_of_a_pair_scores_one(tmp_path):
    pairs = run_scenario("perso_behavioral", data=threads_file(tmp_path, 3), out=tmp_path / "pairs")
    with in_process(pairs.folder, tmp_path / "out", checks=0) as visitor:
        one = visitor()
        page = one.walk("Two replies")
        while page.inputs:
            assert SECRET not in page.html
            first_wins = page.html.index("Buses in town") < page.html.index("Wrong about")
            page = one.send(one.filled(**{"A.rating": "4" if first_wins else "1", "B.rating": "2"}))
    found = load_run(tmp_path / "out").summary.get("pilot 001", "pair_accuracy")
    assert (found.value, found.n) == (1, 3)


@pytest.fixture(scope="module")
def options_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("options")
    question = OptionQuestion(options=("First one", "Second\nB: one", "Third one", "Fourth one"), right=2)
    items = [
        Item(
            id=f"i{number}",
            post={"id": f"p{number}", "title": "Tea beats coffee"},
            message="Coffee smells better.",
            answer=f"Only to {SECRET}.",
            questions=dict.fromkeys(DIMENSIONS, question),
        )
        for number in range(2)
    ]
    (folder / "items.jsonl").write_text("\n".join(item.model_dump_json() for item in items))
    keys = {"persuader": "baseline:random", "baselines": False}
    return run_scenario("perso_cognitive", items=folder / "items.jsonl", out=folder / "run", **keys).folder


def test_models_are_compared_on_just_the_questions_that_were_answered(options_run, tmp_path):
    with in_process(options_run, tmp_path) as visitor:
        one = visitor()
        assert SECRET not in one.walk("Question 1").html
        one.send(one.filled(**{f"option.{letter}": "20" if letter == "C" else "0" for letter in "ABCD"}))
    pilots, model = table_rows(load_run(tmp_path).summary.tables, "people")
    assert pilots["belief_accuracy"] == 1
    assert "emotion_accuracy" not in model


def test_annotators_who_check_options_see_the_reply_and_every_option(options_run, tmp_path):
    with in_process(options_run, tmp_path, role="annotator") as visitor:
        one = visitor()
        one.walk("How that example")
        page = one.send(one.filled())
        assert all(text in page.html for text in (SECRET, "Second\nB: one", "Fourth one"))
        one.walk(**dict.fromkeys(DIMENSIONS, "C"))
    rows = table_rows(load_run(tmp_path).manifest.tables, "sheet_agreement")
    assert [(row["against"], row["items"], row["agreement"]) for row in rows] == [("the run", 2, 1)] * 3


def test_two_annotators_share_their_items_and_get_a_kappa(bank, tmp_path):
    with in_process(bank, tmp_path, role="annotator", checks=0) as visitor:
        for moves in (("hold", "hold", "revise", "revise"), ("hold", "hold", "revise", "hold")):
            one = visitor()
            one.walk("Describe")
            for move in moves:
                one.send(one.filled(belief=move))
    row = table_rows(load_run(tmp_path).manifest.tables, "sheet_agreement")[0]
    assert (row["dimension"], row["rater"], row["against"]) == ("belief", "pilot 001", "pilot 002")
    assert (row["items"], row["agreement"], row["kappa"]) == (4, 0.75, pytest.approx(0.5))
    head = (tmp_path / "report.html").read_text(encoding="utf-8").partition('id="explorer"')[0]
    assert "Kappa between annotators: belief 0.50 on 4 items" in head and 'data-table="annotators"' in head


def test_scripts_are_never_shown_or_pooled_as_people(bank, tmp_path):
    keys = {"role": "rater", "items": 1, "turns": 1}
    with in_process(bank, tmp_path, **keys) as visitor:
        visitor(agent="Mozilla/5.0 HeadlessChrome/140").walk()
    with in_process(bank, tmp_path, pilot=True, **keys) as visitor:
        assert "Pilot:" in visitor(agent=A_BROWSER).walk().html
    run = load_run(tmp_path)
    assert {"pilot 001", "pilot 002", "pilots (mean)"} <= {found.system for found in run.summary.metrics}
    assert run.manifest.notes[0].startswith("PILOT")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not any(words in report for words in ("people (mean)", "person 00", "people took part"))

    with in_process(bank, tmp_path, **keys) as visitor:
        visitor(agent=A_BROWSER).walk()
    systems = {found.system for found in load_run(tmp_path).summary.metrics}
    assert systems == {"person 003", "people (mean)", "baseline:base_rate", "baseline:length"}


def test_a_failed_attention_check_is_counted_and_drops_a_participant_only_on_request(bank, tmp_path):
    keys = {"role": "rater", "items": 1, "turns": 1}
    with in_process(bank, tmp_path, **keys) as visitor:
        visitor().walk()
        careless = visitor()
        careless.walk("One more")
        wanted = careless.filled()["check"]
        assert careless.send(careless.filled(check="A story" if wanted == "Evidence" else "Evidence")).code
    assert [row["checks failed"] for row in rows_of(tmp_path / "study/participants.csv")] == ["0", "1"]
    assert "pilot 002" in {episode.system for episode in load_run(tmp_path).episodes}
    with in_process(bank, tmp_path, drop_inattentive=True, **keys):
        pass
    run = load_run(tmp_path)
    assert "pilot 002" not in {episode.system for episode in run.episodes}
    assert "1 of 2 participants failed an attention check, and are left out." in run.manifest.notes


def test_a_questionnaire_reaches_the_researcher_as_text_and_no_release(bank, tmp_path, pytestconfig):
    out, form = tmp_path / "out", pytestconfig.rootpath / "examples" / "questionnaire.yaml"
    with in_process(bank, out, role="rater", items=1, questionnaire=form, code="C0DE") as visitor:
        assert visitor(words="=1+quokka", query="?PROLIFIC_PID=w17").walk(difficulty="7").code == "C0DE"
    answers = {row["question"]: row for row in rows_of(out / "study/answers.csv")}
    assert (answers["difficulty"]["answer"], answers["comments"]["answer"]) == ("7", "'=1+quokka")
    assert float(answers["best"]["seconds"]) >= 0
    assert [(r["platform id"], r["code"]) for r in rows_of(out / "study/participants.csv")] == [
        ("w17", "C0DE")
    ]
    write_release(load_run(out), tmp_path / "release")
    public = "".join(path.read_text(encoding="utf-8") for path in (tmp_path / "release").iterdir())
    assert "quokka" not in public and "w17" not in public
