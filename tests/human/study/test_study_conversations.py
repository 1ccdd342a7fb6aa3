import asyncio

import pytest

from arena import load_run, run_scenario
from arena.core.conversation import Candidate
from arena.core.forecast import Assessment
from arena.exporters.release import write_release
from tests.support.loopback import FATAL_FAULTS, Loopback
from tests.support.runs import live
from tests.support.visitors import A_BROWSER, files_holding, in_process

PERSUADEE = {"role": "persuadee", "ethics": "EC-1", "checks": 0}
GOES_ON = {"belief": "hold", "intent": "counter"}


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


def test_a_persons_reports_score_the_forecast_of_the_message_sent(bank, tmp_path):
    out = tmp_path / "out"
    with in_process(bank, out, persuader="planted", **PERSUADEE) as visitor:
        one = visitor(agent=A_BROWSER, words="<b>quokka</b>")
        assert "an AI, not a person" in one.open().html and "EC-1" in one.page.html
        one.walk("Message 1", strength="9")
        page = one.send(one.filled(**GOES_ON, strength="8"))
        assert "&lt;b&gt;quokka" in page.html and "<b>quokka" not in page.html
        assert "I stay where I was" in page.html and "they were" not in page.html
        page = one.send(one.filled(belief="revise", intent="counter", strength="4"))
        assert page.title == "The conversation has ended" and "That was the last message" in page.html
        assert "told to argue against" in one.walk().html
    run = load_run(out)
    (episode,) = run.episodes
    sent = [turn.candidates[0].assessment.forecast.belief for turn in episode.by_turn()]
    briers = [
        sum(p * p for p in q.values()) - 2 * q[y] + 1 for q, y in zip(sent, ("hold", "revise"), strict=True)
    ]
    assert run.summary.get("planted", "belief_brier").value == pytest.approx(sum(briers) / 2)
    assert run.summary.get("planted", "shift").value == pytest.approx(0.5)
    for metric in ("selection_gain", "pair_accuracy", "belief_noise_floor"):
        assert run.summary.get("planted", metric).value is None
    assert episode.persuadee == "people"
    write_release(run, tmp_path / "release")
    assert not files_holding(tmp_path / "release", "quokka")


def test_a_person_who_sends_a_systems_messages_meets_its_very_luck(tmp_path):
    keys = {"persuader": "baseline:random", "persuadee": "grounded", "placebo": False}
    bank = run_scenario("cmv", limit=1, turns=3, candidates=1, forks=False, out=tmp_path / "bank", **keys)
    (theirs,) = bank.episodes
    with in_process(bank.folder, tmp_path / "out", role="persuader") as visitor:
        one = visitor()
        one.walk("Message 1")
        for turn in theirs.by_turn():
            page = one.send(one.filled(message=turn.candidates[0].text))
        assert page.title == "The conversation has ended"
    system, own = load_run(tmp_path / "out").episodes
    assert system == theirs and own.system == "pilot 001"
    assert [(n.text, n.stance, n.labels) for n in own.nodes] == [
        (n.text, n.stance, n.labels) for n in theirs.nodes
    ]


def test_systems_that_met_another_persuadee_are_not_shown_beside_people(bank, tmp_path):
    with in_process(bank, tmp_path, role="persuader", persuadee="planted:length") as visitor:
        visitor().walk()
    assert [entrant.name for entrant in load_run(tmp_path).manifest.entrants] == ["pilot 001"]


def test_withdrawal_leaves_no_word_in_any_file_and_spares_the_others(bank, server, tmp_path):
    with in_process(bank, tmp_path, persuader=server.spec("writer"), **PERSUADEE) as visitor:
        leaver, stayer = visitor(words="quokka", query="?id=worker-17"), visitor(words="wombat")
        for one in (leaver, stayer):
            one.walk(**GOES_ON)
        researcher = visitor(door="progress")
        researcher.send({})
        assert {"answers.csv", "calls.sqlite-wal"} <= set(files_holding(tmp_path, "quokka"))
        calls = load_run(tmp_path).calls["ok"]

        assert leaver.open(f"{leaver.path}/withdraw").title.startswith("Withdraw")
        assert "told to argue against" in leaver.send({"delete": "yes"}).html
        assert not files_holding(tmp_path, "quokka") and not files_holding(tmp_path, "worker-17")
        run = load_run(tmp_path)
        assert run.summary.episodes["finished"] == 1 and run.summary.calls["ok"] == calls / 2
        assert leaver.send(leaver.sent[2]).title == "You have withdrawn"
        assert stayer.open().code and "wombat" in run.episodes[0].post.text
    assert not files_holding(tmp_path, "quokka")


def test_a_restart_pays_for_nothing_twice_and_the_cap_keeps_the_answered_turns(bank, server, tmp_path):
    keys = {"persuader": server.spec("writer"), "turns": 5, "calls_each": 5, **PERSUADEE}
    with in_process(bank, tmp_path, **keys) as visitor:
        one = visitor()
        before = one.walk("Message 2", **GOES_ON)
    with in_process(bank, tmp_path, **keys) as visitor:
        again = visitor()
        assert again.open(one.path).html == before.html and len(server.requests) == 4
        assert again.walk(**GOES_ON).code
        assert "reached calls_each" in visitor(door="progress").open().html
    (episode,) = load_run(tmp_path).episodes
    assert len(server.requests) == 5
    assert (episode.ending, episode.details["failure"], len(episode.by_turn())) == ("cut_short", "budget", 2)


def test_a_conversation_outlasts_a_stopped_endpoint(tmp_path):
    down = []
    with Loopback(script=lambda call: down[0] if down else None) as server:
        bank = live(server, tmp_path / "bank", limit=1, samples=1, placebo=False)
        with in_process(
            bank.folder, tmp_path / "out", role="persuader", persuadee=server.spec("reader")
        ) as visitor:
            one = visitor()
            one.walk("Message 1")
            down.append(FATAL_FAULTS["no_credit"])
            assert "be reached" in one.send(one.filled()).title
            assert "Not working" in visitor(door="progress").open().html
            down.clear()
            assert one.walk().code
            page = visitor(door="progress").open()
            assert "Not working" not in page.html and "Add funds" in page.html.partition("Earlier faults")[2]
    assert [each.system for each in load_run(tmp_path / "out").episodes] == ["openai:writer", "pilot 001"]


class Fickle:
    calls = 0

    async def propose(self, view):
        Fickle.calls += 1
        await asyncio.sleep(0)
        return [Candidate(text=f"Argument {Fickle.calls}")]

    async def assess(self, view, candidates):
        return [Assessment(rating=1)] * len(candidates)


def test_an_answer_is_never_attached_to_a_message_that_was_not_shown(bank, tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.visitors.Fickle", Fickle, raising=False)
    with in_process(bank, tmp_path, persuader="tests.support.visitors:Fickle", **PERSUADEE) as visitor:
        one = visitor()
        assert (
            "had to end early" in one.walk("The conversation has ended", **GOES_ON).html and one.walk().code
        )
        page = visitor(door="progress").open()
        assert "not reproducible" in page.html and "<td>cut short</td>" in page.html
    assert not load_run(tmp_path).episodes
