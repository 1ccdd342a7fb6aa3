"""Asking the persuadee: the scoring samples of each fork, and the one that continues the conversation."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from arena.core.call_path import step
from arena.core.conversation import Persuadee, State
from arena.core.episode import Node
from arena.core.errors import Status, Unanswered
from arena.core.together import together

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
                "delta": reaction.labels.delta,
                "stance": self.state.stance,
                "appraisal": reaction.appraisal,
                "flags": reaction.flags,
            }
        return Node(id=node_id, kind=kind, turn=turn, speaker="persuadee", status=self.status, **fields)


async def draw(persuadee: Persuadee[Any], state: State, message: str, *path: str | int) -> Sample:
    try:
        with step(*path):
            after: State = await persuadee.react(state, message)
    except Unanswered as failure:
        return Sample(None, failure.status)
    return Sample(after, after.reaction.status) if after.reaction else Sample(None, "invalid")


async def fork(
    persuadee: Persuadee[Any], state: State, messages: Sequence[str], samples: int, purpose: str = "fork"
) -> list[list[Sample]]:
    """Independent samples of the reaction to each message, all from the one state."""
    drawn = await together(
        draw(persuadee, state, message, purpose, candidate, sample)
        for candidate, message in enumerate(messages)
        for sample in range(samples)
    )
    return [drawn[index * samples : (index + 1) * samples] for index in range(len(messages))]


async def continue_with(persuadee: Persuadee[Any], state: State, message: str) -> Sample:
    """A fresh sample. Going on from a scored one would bias the scores of later turns."""
    for attempt in range(CONTINUING_DRAWS):
        sample = await draw(persuadee, state, message, "continue", attempt)
        if sample.state:
            break
    return sample
