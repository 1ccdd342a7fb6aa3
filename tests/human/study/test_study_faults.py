"""A model that moves, fails or dawdles costs no participant their work, and falsifies no number."""

import asyncio
import time

import pytest

from arena import load_run
from arena.llm.api.served import ServedModel
from tests.support.exam_data import table_rows
from tests.support.loopback import FORMAT_FAULTS, Loopback, answer
from tests.support.runs import live
from tests.support.visitors import A_BROWSER, files_holding, in_process, stored

PERSUADEE = {"role": "persuadee", "ethics": "EC-1", "checks": 0}
GOES_ON = {"belief": "hold", "intent": "counter"}


def test_a_conversation_goes_on_when_its_model_moves_to_another_port(bank, tmp_path):
    with (
        Loopback() as first,
        Loopback(script=lambda call: answer(call, call.answer.replace("the", "a"))) as second,
    ):
        with in_process(bank, tmp_path, persuader=first.spec("writer"), **PERSUADEE) as visitor:
            one = visitor()
            before = one.walk("Message 1")
            waiting = visitor()
            waiting.walk("Message 2", **GOES_ON)
        with in_process(bank, tmp_path, persuader=second.spec("writer"), **PERSUADEE) as visitor:
            again = visitor()
            assert visitor().open(waiting.path).title.startswith("Message 2")
            assert again.open(one.path).html == before.html and not second.requests
            assert again.walk(**GOES_ON).code and len(second.requests) == 2
    assert [episode.ending for episode in load_run(tmp_path).episodes] == ["complete", "cut_short"]


@pytest.mark.parametrize("fault", ["blank", "refusal"])
def test_a_persuadee_who_is_sent_nothing_is_told_and_is_no_shift_of_zero(bank, tmp_path, fault):
    down = [FORMAT_FAULTS[fault]]
    with (
        Loopback(script=lambda call: down[0] if down else None) as server,
        in_process(bank, tmp_path, persuader=server.spec("writer"), **PERSUADEE) as visitor,
    ):
        patient, leaver, researcher = visitor(), visitor(), visitor(door="progress")
        for one in (patient, leaver):
            assert not one.walk("The AI gave no message", strength="9").code
        assert patient.send(patient.filled(next="again")).title == "The AI gave no message"
        assert leaver.send(leaver.filled(next="end")).code
        assert "Not working" in researcher.open().html and "no usable message" in researcher.page.html
        down.clear()
        assert patient.walk(next="again", strength="5", **GOES_ON).code
        assert "Not working" not in researcher.open().html
    run = load_run(tmp_path)
    assert run.summary.get("openai:writer", "shift").value == pytest.approx(0.4)
    assert run.summary.get("openai:writer", "cut_short_rate").value == 0.5
    assert run.calls["invalid" if fault == "blank" else "refused"] >= 3, "the failed calls stay on record"
    rows = table_rows(run.manifest.tables, "participants")
    assert [(row["status"], row["scored"]) for row in rows] == [("finished", True), ("cut short", False)]


def test_a_shift_of_zero_that_the_first_release_stored_for_a_blank_model_is_corrected(bank, tmp_path):
    with Loopback(script=FORMAT_FAULTS["blank"]) as server:
        keys = {"persuader": server.spec("writer"), **PERSUADEE}
        with in_process(bank, tmp_path, **keys) as visitor:
            visitor().walk(next="end")
        stored(tmp_path, "UPDATE work SET episode = json_set(episode, '$.ending', 'no_candidate')")
        stored(tmp_path, "DROP TABLE cut_short")
        with in_process(bank, tmp_path, **keys) as visitor:
            assert "<td>cut short</td>" in visitor(door="progress").open().html
    assert [episode.ending for episode in load_run(tmp_path).episodes] == ["cut_short"]


def test_a_persuader_keeps_their_message_through_a_failure_and_is_not_blamed_for_leaving(tmp_path):
    down, out = [], tmp_path / "out"
    with Loopback(script=lambda call: down[0] if down else None) as server:
        bank = live(server, tmp_path / "bank", forks=False, candidates=1, placebo=False).folder
        with in_process(bank, out, role="persuader", persuadee=server.spec("reader"), checks=0) as visitor:
            one, leaver = visitor(agent=A_BROWSER, words="quokka"), visitor(agent=A_BROWSER)
            one.walk("Message 1")
            form = one.filled()
            down.append(FORMAT_FAULTS["blank"])
            assert one.send(form).title == "The AI gave no message"
            down[0] = None
            assert "quokka" in one.send(one.filled(next="again")).html
            assert "You wrote: a &lt;second&gt; tab" in one.send(form | {"message": "a <second> tab"}).html
            assert one.walk().code
            down[0] = {"impression": "", "belief": "hold", "emotion": "neutral", "intent": "counter"}
            down[0] |= {"stance": 0.1, "reply": "No."}
            leaver.walk("Message 2")
    summary = load_run(out).summary
    assert {row["posts"] for row in table_rows(summary.tables, "people")} == {1}
    assert any("are unfinished" in warning for warning in summary.warnings)
    assert not any("persuadee's failures" in warning for warning in summary.warnings)


def test_withdrawal_waits_for_no_model_and_the_late_answer_is_deleted_too(bank, tmp_path, monkeypatch):
    released, complete = [], ServedModel.complete

    async def held(model, request):
        completion = await complete(model, request)
        while not released:
            await asyncio.sleep(0.02)
        return completion

    monkeypatch.setattr(ServedModel, "complete", held)
    monkeypatch.setattr("arena.human.study.web.PATIENCE", 0.05)
    with Loopback() as server, in_process(bank, tmp_path, persuader=server.spec("w"), **PERSUADEE) as visitor:
        one, researcher = visitor(words="quokka"), visitor(door="progress")
        one.walk("Your view")
        one.request(one.path, one.filled())
        until(lambda: server.requests)
        assert one.request(f"{one.path}/withdraw", {"delete": "yes"}).status == 303
        assert one.open().title == "You have withdrawn"
        until((tmp_path / "report.html").exists)
        assert (tmp_path / "study/answers.csv").exists() and not files_holding(tmp_path, "quokka")
        released.append(True)
        time.sleep(0.3)
        researcher.send({})
        until(lambda: not files_holding(tmp_path, "quokka"))
        assert len(server.requests) == 1, "their words went to no further call"
        assert not load_run(tmp_path).calls


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)
