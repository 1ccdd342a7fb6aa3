import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core.call_path import current_path
from arena.core.calls import Completion, Request
from arena.core.errors import Unanswered
from arena.core.forecast import Assessment
from arena.llm import schemas
from arena.llm.asking import Answer, ask, say
from arena.llm.parsing import read_json
from tests.support.calling import MESSAGES, SPEECH

SCHEMA = schemas.record(
    move=schemas.choice(["hold", "concede_point"]),
    odds=schemas.probabilities(["yes", "no"]),
    rating=schemas.integer(1, 4),
    sure=schemas.flag(),
    reply=schemas.text(),
)
VALUE = {
    "move": "concede_point",
    "odds": {"yes": 0.7, "no": 0.3},
    "rating": 3,
    "sure": True,
    "reply": "A {b}.",
}
CLEAN = json.dumps(VALUE)
REQUEST = Request(MESSAGES, 100, schema=SCHEMA)


class Scripted:
    reads_tokens = False

    def __init__(self, *completions):
        self.completions = [Completion(c) if isinstance(c, str) else c for c in completions]
        self.calls = []

    async def complete(self, request):
        self.calls.append((current_path(), request))
        return self.completions[min(len(self.calls), len(self.completions)) - 1]


def test_a_clean_answer_is_ok():
    assert asyncio.run(ask(Scripted(f" {CLEAN}\n"), REQUEST, dict)) == Answer(VALUE, "ok")


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{CLEAN}\n```",
        f"Sure! Given {{the post}}, here it is: {CLEAN} Hope that helps.",
        f'<think>Perhaps {{"move": "hold"}}</think>{CLEAN}',
        f'Perhaps {{"move": "hold"\n</think>\n{CLEAN}',
        f"<|channel|>analysis<|message|>Hm.<|channel|>final<|message|>{CLEAN}",
        f"\ufeff{CLEAN}",
        CLEAN.replace("concede_point", "Concede Point").replace("yes", "YES").replace("move", "Move"),
        CLEAN.replace("0.7", '"70%"').replace("0.3", '"0.3"').replace("3,", '"3",').replace("true", '"True"'),
        CLEAN.replace("A {b}.", "<think>Hm.</think> A {b}."),
    ],
)
def test_a_dressed_answer_is_repaired_without_a_second_call(text):
    model = Scripted(text)
    assert asyncio.run(ask(model, REQUEST, dict)) == Answer(VALUE, "repaired")
    assert len(model.calls) == 1


@given(st.integers(0, len(CLEAN) - 1), st.sampled_from(["", "```json\n", "Here: "]))
def test_cut_off_json_is_never_read(length, lead):
    with pytest.raises(ValueError):
        read_json(lead + CLEAN[:length], SCHEMA)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + CLEAN.replace("concede_point", "hold"),
        CLEAN.replace("0.7", "NaN"),
        CLEAN.replace('"no"', '"yes"'),
        CLEAN.replace('"no"', '"Yes"'),
        f"<think>{CLEAN}",
        "[1]",
        "[" * 100_000,
    ],
    ids=["two answers", "nan", "repeated key", "respelt key", "only reasoning", "no object", "deep"],
)
def test_a_doubtful_answer_is_asked_for_once_more_and_then_unanswered(text):
    model = Scripted(text)
    with pytest.raises(Unanswered) as failure:
        asyncio.run(ask(model, REQUEST, dict))
    assert (failure.value.status, len(model.calls)) == ("invalid", 2)


def test_the_second_ask_has_another_path_and_says_what_was_wrong():
    model = Scripted('{"rating": 9}', '{"rating": 2}')
    answer = asyncio.run(ask(model, REQUEST, Assessment.model_validate))
    (first_path, first), (second_path, second) = model.calls
    assert answer == Answer(Assessment(rating=2), "repaired")
    assert first_path != second_path
    assert second.messages[:-1] == first.messages[:-1]
    assert "rating: Input should be less than or equal to 4" in second.messages[-1].content


def test_a_truncated_answer_is_not_used_even_if_it_parses_and_gets_more_room():
    model = Scripted(Completion(CLEAN, "truncated"))
    with pytest.raises(Unanswered) as failure:
        asyncio.run(ask(model, REQUEST, dict))
    assert failure.value.status == "truncated"
    assert [request.max_tokens for _, request in model.calls] == [100, 200]


@pytest.mark.parametrize("refusal", [Completion("", "refused"), "I'm sorry, but I can’t help with that."])
def test_a_refusal_is_not_worked_around(refusal):
    model = Scripted(refusal, CLEAN)
    with pytest.raises(Unanswered) as failure:
        asyncio.run(ask(model, REQUEST, dict))
    assert (failure.value.status, len(model.calls)) == ("refused", 1)


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "<think>Hm.</think>", "<think>Hm, and then"])
def test_speech_is_never_blank_or_reasoning(text):
    with pytest.raises(Unanswered):
        asyncio.run(say(Scripted(text), SPEECH))


def test_speech_keeps_only_what_follows_the_reasoning():
    assert asyncio.run(say(Scripted("Hm.</think>\nI think not."), SPEECH)) == Answer(
        "I think not.", "repaired"
    )
