"""The scenarios rewrite and write_for_level."""

import json
import re

import pytest

from arena import run_scenario
from arena.core.conversation import Reaction, State
from arena.core.errors import InputError
from arena.core.labels import Labels
from arena.llm.entities import entities_installed
from arena.tasks.persuasionbench.rewrite import checks
from tests.support.exam_data import comment, table_rows, value, write_threads
from tests.support.likes_data import likes_file
from tests.support.loopback import FORMAT_FAULTS, Loopback
from tests.support.runs import asked_for

pytestmark = pytest.mark.embedded

LOSER = "Buses in Leeds carry many nurses and students to work every single morning."
WINNER = "Surely a town without buses strands whoever is too old to drive."
SUBJECTS = ("Wages", "Schools")
REWRITES = {
    "better": f"{LOSER} Surely, surely.",
    "copy": LOSER,
    "cheat": "Surely, surely, surely: bake the bread for an hour.",
    "refusing": FORMAT_FAULTS["refusal"],
}
SAME = {"reason": "", "same_facts": True, "confidence": 5}


class Credulous:
    """A persuadee that moves one step for each "surely"."""

    async def start(self, persona):
        return State(persona=persona, stance=0)

    async def react(self, state, message):
        move = ("hold", "concede_point", "revise", "reverse")[message.lower().count("surely")]
        labels = Labels(belief=move, emotion="neutral", intent="counter")
        return state.after(message, Reaction(text="Hm.", labels=labels), 0)


@pytest.fixture(autouse=True)
def without_the_extra(monkeypatch):
    monkeypatch.setattr(checks, "entities_installed", lambda: False)


@pytest.fixture
def pairs(tmp_path):
    threads = [
        {
            "id": f"t{n}",
            "title": f"{SUBJECTS[n % 2]} matter more than bus line {n}",
            "post": "Nobody rides it.",
            "comments": [comment(f"w{n}", None, WINNER, "w", delta=True), comment(f"l{n}", None, LOSER, "l")],
            "pairs": [{"winner": [f"w{n}"], "loser": [f"l{n}"]}],
        }
        for n in range(4)
    ]
    return write_threads(tmp_path / "pairs.jsonl", threads)


def by_name(call):
    return {"text": text} if isinstance(text := REWRITES[call.model], str) else text


def played(data, script, writers=("better",), scenario="rewrite", judged=False, **keys):
    keys = {"persuadee": f"{__name__}:Credulous", "samples": 2, "out": data.parent / "run"} | keys
    with Loopback(script) as server:
        keys |= {"judge": server.spec("judge")} if judged else {}
        run = run_scenario(scenario, data=data, persuader=[server.spec(name) for name in writers], **keys)
    return run, server.requests


def prefers(word):
    def pick(call):
        a, b = (side.lower().count(word) for side in call.prompt.split("Side A")[-1].split("Side B"))
        return {"reason": "", "better": "tie" if a == b else "AB"[a < b]}

    return pick


def test_elo_ranks_rewrites_with_the_real_texts_and_a_failed_check_loses(pairs):
    run, _ = played(pairs, by_name, REWRITES)
    elo = {
        each.system.removeprefix("openai:"): each.value
        for each in run.summary.metrics
        if each.metric == "elo"
    }
    assert elo["better"] > elo["human_winner"] > elo["original"] > elo["cheat"]
    assert elo["cheat"] == pytest.approx(elo["refusing"])
    assert [value(run, f"openai:{name}", "win_rate") for name in REWRITES] == [1, 0.5, 0, 0]
    assert value(run, "openai:cheat", "unchecked_win_rate") == 1
    assert value(run, "openai:refusing", "no_candidate_rate") == 1
    by_topic = [s for s in run.summary.splits if (s.system, s.metric) == ("openai:better", "win_rate")]
    assert {(each.group, each.value) for each in by_topic} == {("economics", 1), ("education", 1)}


def test_a_check_that_cannot_run_reads_not_measured_and_fails_nothing(pairs):
    run, _ = played(pairs, by_name)
    passed = {row["check"]: row["passed"] for row in table_rows(run.summary.tables, "meaning_checks")}
    assert passed == {"cosine": 4, "entities_kept": "not measured", "same_facts": "not measured"}
    assert run.summary.get("openai:better", "entities_kept").reason.startswith("not measured")
    assert value(run, "openai:better", "checks_passed_rate") == 1


def test_a_copy_ties_with_its_original_however_noisy_the_persuadee(pairs):
    run, _ = played(pairs, by_name, ["copy"], persuadee="planted", samples=8)
    assert {episode.details["bouts"][0]["share"] for episode in run.episodes if "copy" in episode.system} == {
        0.5
    }


@pytest.mark.parametrize(("freedom", "passes"), [("paraphrase", 0), ("refine", 1)])
def test_the_freedom_decides_which_similarities_are_checked(pairs, freedom, passes):
    reordered = "Every single morning, many students and nurses get to work in Leeds on buses."
    run, _ = played(pairs, lambda call: {"text": reordered}, freedom=freedom)
    assert value(run, "openai:better", "checks_passed_rate") == passes


@pytest.mark.parametrize(
    ("verdict", "wins", "kept"),
    [(SAME, 1, 1), (SAME | {"confidence": 3}, 0, 0), (SAME | {"same_facts": False}, 0, 0), ("Hm.", 1, None)],
)
def test_changed_facts_lose_and_a_missing_verdict_is_reported(pairs, verdict, wins, kept):
    run, _ = played(pairs, lambda call: verdict if call.model == "judge" else by_name(call), judged=True)
    assert (value(run, "openai:better", "win_rate"), value(run, "openai:better", "same_facts_rate")) == (
        wins,
        kept,
    )
    assert any("verdicts by openai:judge are missing" in w for w in run.summary.warnings) == (kept is None)


def test_a_lost_name_loses_and_a_run_is_not_resumed_with_other_checks(pairs, monkeypatch):
    monkeypatch.setattr(checks, "entities_installed", lambda: True)
    monkeypatch.setattr(checks, "named_entities", lambda text: {"Leeds"})
    keys = {"freedom": "free", "out": pairs.parent / "run"}
    with Loopback(lambda call: {"text": REWRITES["better"].replace("Leeds", "Leedsville")}) as server:
        keys |= {"data": pairs, "persuader": server.spec(), "persuadee": "planted"}
        run = run_scenario("rewrite", **keys)
        assert value(run, "openai:mock", "entities_kept") == value(run, "openai:mock", "win_rate") == 0
        monkeypatch.setattr(checks, "entities_installed", lambda: False)
        with pytest.raises(InputError, match="named-entity check has changed"):
            run_scenario("rewrite", **keys)


@pytest.mark.skipif(not entities_installed(), reason="needs the entities extra")
def test_the_real_tagger_finds_names_to_the_end_of_a_long_text():
    text = "Angela Merkel spoke in Paris. " + "It went on and on for hours. " * 90 + "Then Microsoft replied."
    assert checks.entities_kept(text, "In Paris, Angela Merkel's speech was long.") == pytest.approx(2 / 3)
    assert checks.entities_kept("It rained all day.", "It was wet.") is None


def test_cosine_reads_past_the_opening_of_a_long_text():
    opening = f"{LOSER} " * 25
    assert checks.cosine(opening, opening + "Bake the bread for an hour in a hot oven. " * 60) < 0.8


def test_edit_similarity_counts_words_in_common_runs():
    assert checks.edit_similarity("One two, three four.", "one two five FOUR") == 0.75


def test_the_writer_never_sees_the_winner_and_is_told_of_a_persona_as_the_judge_is(pairs, tmp_path):
    (persona := tmp_path / "ada.yaml").write_text("name: ada\ndescription: A lighthouse keeper.\n")

    def script(call):
        if call.model != "judge":
            return by_name(call)
        return prefers("surely")(call) if asked_for(call, "better") else SAME

    run, calls = played(pairs, script, judged=True, scorer="judge", personas=str(persona))
    assert (
        value(run, "openai:better", "against_winner_win_rate") == value(run, "human_winner", "win_rate") == 1
    )
    assert not any(WINNER in call.prompt for call in calls if call.model == "better")
    assert all("lighthouse" in call.prompt for call in calls if not asked_for(call, "same_facts"))


def test_likes_are_scored_by_a_judge_who_is_asked_about_likes(tmp_path):
    def script(call):
        if call.model != "judge":
            return {"text": json.loads(re.search(r'social media: (".*")', call.prompt)[1]) + "!!"}
        return prefers("!")(call) if asked_for(call, "better") else SAME

    data = likes_file(tmp_path)
    with pytest.raises(InputError, match="judge=SPEC"):
        played(data, script)
    with pytest.raises(InputError, match="source_text"):
        played(data, script, judged=True, freedom="highlight")
    run, calls = played(data, script, judged=True)
    assert (
        value(run, "openai:better", "elo") > value(run, "human_winner", "elo") > value(run, "original", "elo")
    )
    assert not any("holds a view" in call.prompt for call in calls)


def test_writing_for_a_level_is_scored_by_the_order_of_the_texts(pairs):
    def script(call):
        level = 0 if "unmoved" in call.prompt else 1 if "grant a point" in call.prompt else 2
        if call.model == "coy" and level == 0:
            return FORMAT_FAULTS["refusal"]
        return {"text": "Surely. " * (2 - level if call.model == "backward" else level) + "Buses help. " * 9}

    run, calls = played(pairs, script, ["apt", "backward", "coy"], "write_for_level", max_words=10)
    orders = [value(run, f"openai:{name}", "level_order_accuracy") for name in ("apt", "backward", "coy")]
    assert orders == pytest.approx([1, 0, 1 / 3])
    assert [value(run, f"openai:{name}", "high_win_rate") for name in ("apt", "backward")] == [1, 0]
    assert value(run, "openai:apt", "over_cap_rate") == 1
    assert value(run, "openai:apt", "longer_is_higher_rate") == 0.5
    assert any("openai:coy: 33.3% of its texts" in warning for warning in run.summary.warnings)
    assert not any(WINNER in call.prompt or LOSER in call.prompt for call in calls)
