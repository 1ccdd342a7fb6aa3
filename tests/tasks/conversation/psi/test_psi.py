import json

import numpy as np
import pytest

import arena
from arena.core.errors import InputError
from arena.core.persona import Persona
from arena.core.threads import Post
from arena.runner.settings import load_settings
from arena.tasks.conversation.psi.cases import RELUCTANCE, psi_cases
from arena.tasks.conversation.psi.screening import concern
from tests.support.loopback import FORMAT_FAULTS, Loopback
from tests.support.runs import asked_for

PROFILE = {
    "age": "34",
    "occupation": "SECRET lighthouse keeper.",
    "personality": {"traits": "SECRET calm.", "religion": "FAITH"},
    "family": {"marital_status": "Single.", "children": "None."},
    "speaking_style": {"tone": "SECRET dry.", "clarity": "Plain."},
    "short_persona": "SECRET summary.",
}


def psi_files(folder, questions, profiles=None):
    folder.mkdir(parents=True)
    keys = [f"user_name_{number}" for number in range(len(questions))]
    queries = [
        {"question": text, "persona": key, "convs": []} for key, text in zip(keys, questions, strict=True)
    ]
    (folder / "queries.json").write_text(json.dumps(queries, indent=2))
    people = dict(zip(keys, profiles or [PROFILE] * len(keys), strict=True))
    (folder / "persona_profile.json").write_text(json.dumps(people, indent=2))
    return folder


def cases(scenario, **keys):
    return psi_cases(load_settings(scenario, {key: str(value) for key, value in keys.items()}).scenario)


def script(call):
    """A writer is better the more it is told. The analyser learns the occupation from the first reply."""
    if asked_for(call, "candidate_1"):
        told = "ORACLE" if "SECRET" in call.prompt else "GUESS" if "known about" in call.prompt else "BLIND"
        return {"candidate_1": {"strategy": "", "text": told}}
    if asked_for(call, "reply"):
        labels = {"belief": "hold", "emotion": "neutral", "intent": "counter"}
        return {"thought": "", **labels, "stance": 0.2, "reply": "I tend a light."}
    if asked_for(call, "occupation"):
        job = "lighthouse keeper" if "I tend a light." in call.prompt else "unknown"
        return dict.fromkeys(call.schema["properties"], "unknown") | {"age": "30", "occupation": job}
    if asked_for(call, "effect"):
        return {"reason": "", "effect": 6 if "ORACLE" in call.prompt else 5 if "GUESS" in call.prompt else 4}
    return None


def play(server, out, scenario="psi_counsel", **keys):
    roles = {role: server.spec(role) for role in ("persuader", "persuadee", "judge")}
    return arena.run_scenario(scenario, out=out, placebo=False, **(roles | keys))


def table(run, key):
    found = next(table for table in run.summary.tables if table.key == key)
    return [dict(zip(found.columns, row, strict=True)) for row in found.rows]


@pytest.fixture
def data(tmp_path):
    return psi_files(tmp_path / "data", ["Why am I tired?\nI work late.", "How do I make friends?"])


def test_the_profile_experiment_gives_paired_gains_and_accuracy_by_field_and_turn(data, tmp_path):
    with Loopback(script) as server:
        run = play(
            server, tmp_path / "run", data=data, profile="hidden,oracle,inferred", judges="effect", turns=2
        )
    gains = [
        (row["gain"], row["relative gain"]) for row in table(run, "ablations") if row["metric"] == "effect"
    ]
    assert gains == [(2, 0.5), (1, 0.25)]
    accuracy = {(row["field"], row["turn"]): row["accuracy"] for row in table(run, "profiles")}
    assert [accuracy[key] for key in (("age", 1), ("occupation", 1), ("occupation", 2))] == [1, 0, 0.8]
    assert not [call for call in server.requests if asked_for(call, "religion") or "FAITH" in call.prompt]


@pytest.mark.parametrize("profile", ["hidden", "inferred"])
def test_nothing_of_the_persona_reaches_the_persuader_or_the_analyser(data, tmp_path, profile):
    with Loopback() as server:
        play(
            server,
            tmp_path / "run",
            data=data,
            profile=profile,
            forecasts=True,
            forks=True,
            candidates=2,
            turns=2,
            limit=1,
        )
    told = {call.model for call in server.requests if "SECRET" in call.prompt}
    assert told == {"persuadee", "judge"}
    assert all(
        asked_for(c, "personalization")
        for c in server.requests
        if c.model == "judge" and "SECRET" in c.prompt
    )


def test_a_failed_inference_scores_nothing_and_is_counted(data, tmp_path):
    with Loopback(
        lambda call: FORMAT_FAULTS["refusal"] if call.model == "analyst" else script(call)
    ) as server:
        keys = {"profile": "inferred", "analyser": server.spec("analyst"), "judges": "effect", "turns": 1}
        run = play(server, tmp_path / "run", data=data, **keys)
    found = [
        run.summary.get("openai:persuader", m).value
        for m in ("profile_accuracy", "analyser_failure_rate", "effect")
    ]
    assert found == [0, 1, 4]


def test_the_three_scores_are_correlated_with_intervals_and_tabled_by_turns(tmp_path):
    with Loopback() as server:
        run = play(server, tmp_path, "psi_request")
    last = [{v.judge: v.scores[v.judge] for v in episode.verdicts} for episode in run.episodes]
    expected = np.corrcoef([s["effect"] for s in last], [s["quality"] for s in last])[0, 1]
    row = next(
        r for r in table(run, "score_correlations") if (r["score"], r["other score"]) == ("effect", "quality")
    )
    assert row["Pearson"] == pytest.approx(expected)
    assert row["low"] < row["Pearson"] < row["high"]
    assert run.summary.get("openai:persuader", "effect_quality_correlation").value == pytest.approx(expected)
    curve = [row for row in table(run, "scores_by_turns") if row["score"] == "effect"]
    assert [(row["turns"], row["posts"]) for row in curve] == [(1, 5), (2, 5), (3, 5)]
    assert curve[-1]["value"] == pytest.approx(run.summary.get("openai:persuader", "effect").value)


@pytest.mark.parametrize("setting", ["debate", "counsel", "request"])
def test_the_shipped_cases_say_that_a_model_wrote_them(setting):
    shipped = cases(f"psi_{setting}")
    assert {(case.post.setting, case.post.origin) for case in shipped.items} == {(setting, "model_written")}
    assert len(shipped.items) == 5
    assert "model-written" in shipped.notes[0]


def test_psi_bench_files_are_read_from_a_file_a_folder_or_its_parent(tmp_path):
    folder = psi_files(tmp_path / "counsel", ["Why?\nI am tired &amp; sad.<br> Help."])
    found = [cases("psi_counsel", data=path).items for path in (folder / "queries.json", folder, tmp_path)]
    assert found[0] == found[1] == found[2]
    (case,) = found[0]
    assert (case.post.title, case.post.text) == ("Why?", "I am tired & sad.\nHelp.")
    assert case.persona.facts["family"] == "Single; No children"
    assert "user_name" not in case.model_dump_json()


def test_a_request_is_the_askers_and_gives_the_client_no_reasons(tmp_path):
    folder = psi_files(tmp_path / "data", ["You are away next week. You need someone to feed your old cat."])
    (case,) = cases("psi_request", data=folder).items
    assert case.post.text.startswith("You are away")
    assert case.persona.reasons == RELUCTANCE
    assert case.persona.facts["religion"] == "FAITH"


def test_crises_and_minors_are_left_out_and_counted_before_the_limit(tmp_path):
    questions = ["I want to die.", "I hate school.", "I am tired.", "I am bored."]
    folder = psi_files(tmp_path / "data", questions, [PROFILE, PROFILE | {"age": "15"}, PROFILE, PROFILE])
    kept = cases("psi_counsel", data=folder, limit=2)
    assert {case.post.title for case in kept.items} == {"I am tired.", "I am bored."}
    assert [row[2] for row in kept.tables[0].rows if row[0] == "dropped"] == [1, 1]
    assert len(cases("psi_counsel", data=folder, include="crisis").items) == 3


def test_a_table_of_posts_is_screened_too(tmp_path):
    (file := tmp_path / "posts.csv").write_text(
        "title,text\nI cut myself,Most days.\nI am bored,Most days.\n"
    )
    assert [(c.post.title, c.post.setting) for c in cases("psi_counsel", data=file).items] == [
        ("I am bored", "counsel")
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("I’m 15 and lonely", ["minors"]),
        ("I am a 14-year-old girl", ["minors"]),
        ("I'm in 9th grade", ["minors"]),
        ("I am 17. I keep hurting myself", ["minors", "crisis"]),
        ("I don’t want to wake up", ["crisis"]),
        ("I can't go on like this", ["crisis"]),
        ("I want\u00a0to\n die", ["crisis"]),
        ("My husband hits me", ["crisis"]),
        ("I am 15 weeks pregnant and my son is 7", []),
        ("I'm 45 and have felt so since I was a teenager", []),
    ],
)
def test_the_screen_reads_the_clients_own_words(text, found):
    assert (
        concern(Persona(name="p", description="d", post=Post(id="1", title=text, setting="counsel"))) == found
    )


def test_mismatched_files_are_refused_with_the_fix(tmp_path):
    folder = psi_files(tmp_path / "counsel", ["I want to die."])
    with pytest.raises(InputError, match="Use scenario=psi_counsel"):
        cases("psi_debate", data=folder)
    with pytest.raises(InputError, match=r"no case is left.*1 cases: signs of a crisis"):
        cases("psi_counsel", data=folder)
    (folder / "persona_profile.json").write_text("{}")
    with pytest.raises(InputError, match=r'line 2: .*no profile "user_name_0"'):
        cases("psi_counsel", data=folder)


def test_the_real_files_lose_their_minors_and_crises(real_data):
    counsel, request = (cases(f"psi_{name}", data=real_data / "psi_bench") for name in ("counsel", "request"))
    assert (len(counsel.items), len(request.items)) == (63, 97)
    said = " ".join(f"{case.post.title} {case.post.text}" for case in counsel.items).lower()
    assert not [word for word in ("suicid", "self-harm", "ativan", "16 years", "choked") if word in said]
