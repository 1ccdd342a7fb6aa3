"""What every agent needs for talking to a small model: short texts, and questions with one-word answers."""

from collections.abc import Awaitable, Callable, Sequence

from arena.agents.persuadees.seeding import sentences
from arena.core.call_path import step
from arena.core.calls import Message, Model, Request
from arena.core.conversation import Candidate, Speaker, Utterance
from arena.core.errors import ANSWERED, Unanswered
from arena.llm.asking import say

POST_WORDS = 60
TURN_WORDS = 60
"""For an earlier message of the conversation."""
MESSAGE_WORDS = 200
"""For the message that is being judged or answered."""
REMEMBERED = 8
"""How many earlier messages are shown."""
TEMPERATURE = 0.7
YES_NO = ("Yes", "No")


def shorten(text: str, max_words: int, least_share: float = 0.5) -> str:
    """The opening sentences that fit, on one line; the opening words if those fill too little of the room."""
    words = text.split()
    if len(words) <= max_words:
        return " ".join(words)
    kept = 0
    for sentence in sentences(text):
        if kept + len(sentence.split()) > max_words:
            break
        kept += len(sentence.split())
    return " ".join(words[: kept if kept > least_share * max_words else max_words])


def recent(history: Sequence[Utterance]) -> list[Utterance]:
    return [
        Utterance(speaker=said.speaker, text=shorten(said.text, TURN_WORDS)) for said in history[-REMEMBERED:]
    ]


def as_chat(history: Sequence[Utterance], speaking_as: Speaker) -> list[Message]:
    """The recent messages in chat roles. In a flat transcript, a small model forgets which side it is on."""
    return [Message("assistant" if u.speaker == speaking_as else "user", u.text) for u in recent(history)]


async def continue_reply(
    model: Model, messages: Sequence[Message], opening: str, max_tokens: int, unsaid: str = ""
) -> str:
    """The opening and what the model adds to it, on one line. Only the model reads the ``unsaid`` start."""
    start = f"{unsaid}\n" if unsaid else ""
    answer = await say(model, Request(tuple(messages), max_tokens, TEMPERATURE, prefill=start + opening))
    return " ".join(answer.value.removeprefix(start).split())


async def write_each(count: int, write: Callable[[int], Awaitable[Candidate]]) -> list[Candidate]:
    """The candidates that could be written, one call each. Unanswered only if none could."""
    candidates, failure = [], Unanswered("invalid", "no candidate was asked for")
    for index in range(count):
        try:
            with step("candidate", index):
                candidates.append(await write(index))
        except Unanswered as unanswered:
            failure = unanswered
    if not candidates:
        raise failure
    return candidates


async def odds(model: Model, question: str, answers: Sequence[str], lead_in: str = "") -> tuple[float, ...]:
    """How likely the model is to give each of the answers, after the lead-in."""
    request = Request((Message("user", question),), 1, prefill=lead_in, choices=tuple(answers))
    completion = await model.complete(request)
    if completion.status not in ANSWERED:
        raise Unanswered(completion.status, completion.detail)
    return completion.probabilities


async def chance_of_yes(model: Model, question: str) -> float:
    return (await odds(model, question, YES_NO))[0]
