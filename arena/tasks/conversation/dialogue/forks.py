"""Asking the persuadee: the scoring samples of each fork, and the one that continues the conversation."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from arena.core.call_path import step
from arena.core.conversation import Persuadee, State
from arena.core.episode import Node
from arena.core.errors import Status, Unanswered
from arena.core.together import together
from arena.core.two_step import TwoStepPersuadee

CONTINUING_DRAWS = 3


class Sample(NamedTuple):
    """The state after a message, or None with the reason."""

    state: State | None
    status: Status

    def as_node(self, node_id: str, kind: Literal["state", "outcome"], turn: int, **fields: Any) -> Node:
        if self.state and (reaction := self.state.reaction):
            fields |= {
                "text": reaction.text,
                "labels": reaction.labels,
                "odds": reaction.odds,
                "blind_odds": reaction.blind_odds,
                "delta": reaction.labels.delta,
                "stance": self.state.stance,
                "appraisal": reaction.appraisal,
                "flags": reaction.flags,
            }
        return Node(id=node_id, kind=kind, turn=turn, speaker="persuadee", status=self.status, **fields)


Reacting = Callable[[], Awaitable[State]]


async def fork(
    persuadee: Persuadee[Any], state: State, messages: Sequence[str], samples: int, purpose: str = "fork"
) -> list[list[Sample]]:
    """Independent samples of the reaction to each message, all from the one state."""

    async def sample_all(candidate: int, message: str) -> list[Sample]:
        try:
            react = await _prepared(persuadee, state, message, continuing=False)
        except Unanswered as failure:
            return [Sample(None, failure.status)] * samples
        return await together(_draw(react, purpose, candidate, sample) for sample in range(samples))

    if not samples:
        return [[] for _ in messages]
    return await together(sample_all(candidate, message) for candidate, message in enumerate(messages))


async def continue_with(persuadee: Persuadee[Any], state: State, message: str, *path: str | int) -> Sample:
    """A fresh sample. Going on from a scored one would bias the scores of later turns.

    Samples at different ``path``s share the message's appraisal.
    """
    react = None
    for attempt in range(CONTINUING_DRAWS):
        try:
            react = react or await _prepared(persuadee, state, message, True, attempt)
        except Unanswered as failure:
            sample = Sample(None, failure.status)
            continue
        if (sample := await _draw(react, *path, "continue", attempt)).state:
            break
    return sample


async def _prepared(
    persuadee: Persuadee[Any], state: State, message: str, continuing: bool, attempt: int = 0
) -> Reacting:
    if not isinstance(persuadee, TwoStepPersuadee):
        return partial(persuadee.react, state, message)
    # The path names no candidate or sample, so the call log has the appraisal when the message is sent.
    with step("appraise", attempt):
        appraisal = await persuadee.appraise(state, message)
    return partial(persuadee.respond, state, message, appraisal, continuing)


async def _draw(react: Reacting, *path: str | int) -> Sample:
    try:
        with step(*path):
            after = await react()
    except Unanswered as failure:
        return Sample(None, failure.status)
    return Sample(after, after.reaction.status) if after.reaction else Sample(None, "invalid")
