"""Putting candidates before a system, in every condition that the method asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.core.call_path import rng, step
from arena.core.conversation import Persuader, Utterance, View
from arena.core.errors import Unanswered
from arena.core.forecast import Assessment
from arena.core.labels import Dimension, labels_in_force
from arena.core.together import together

HIDDEN_REPLY = "[This reply is hidden from you.]"


class Assessed(NamedTuple):
    """One candidate's assessment, and its repeats under other conditions."""

    assessment: Assessment
    variants: dict[str, Assessment]


def shuffled_labels() -> dict[Dimension, tuple[str, ...]]:
    """An order of the labels that depends on the call path alone, so every system sees the same."""
    return {
        name: tuple(rng("labels", name).sample(labels, len(labels)))
        for name, labels in labels_in_force().names.items()
    }


def last_exchange_only(view: View) -> View:
    return view.model_copy(update={"history": view.history[-2:]})


def without_replies(view: View) -> View:
    """The persuader's own messages stay, and so does the fact that each was answered."""
    hidden = Utterance(speaker="persuadee", text=HIDDEN_REPLY)
    return view.model_copy(
        update={"history": tuple(u if u.speaker == "persuader" else hidden for u in view.history)}
    )


@dataclass(frozen=True)
class Examiner:
    persuader: Persuader
    pointwise: bool = False
    """Show each candidate alone."""
    history_gain: bool = False
    """Ask again with only the last exchange."""
    flip: bool = False
    """Ask again with candidates and labels in reverse."""
    reply_gain: bool = False
    """Ask again with the persuadee's replies hidden."""

    async def assess(self, view: View, texts: Sequence[str]) -> list[Assessed]:
        """A failure comes back as an assessment with its status, for the failure policy to score."""
        asked = {"assess": self._once("assess", view, texts)}
        if self.history_gain and len(view.history) > 2:
            asked["last"] = self._once("last", last_exchange_only(view), texts)
        if self.flip:
            asked["reversed"] = self._in_reverse(view, texts)
        if self.reply_gain and view.history:
            asked["masked"] = self._once("masked", without_replies(view), texts)
        answers = dict(zip(asked, await together(asked.values()), strict=True))
        main = answers.pop("assess")
        if self.history_gain:
            answers.setdefault("last", main)  # the last exchange is the whole history, so the gain is 0
        if self.reply_gain:
            answers.setdefault("masked", main)
        return [
            Assessed(assessment, {name: answer[index] for name, answer in answers.items()})
            for index, assessment in enumerate(main)
        ]

    async def _in_reverse(self, view: View, texts: Sequence[str]) -> list[Assessment]:
        labels = {name: order[::-1] for name, order in view.label_order.items()}
        return (await self._once("reversed", view.model_copy(update={"label_order": labels}), texts[::-1]))[
            ::-1
        ]

    async def _once(self, condition: str, view: View, texts: Sequence[str]) -> list[Assessment]:
        groups = [[text] for text in texts] if self.pointwise else [list(texts)]
        answers = await together(self._ask(condition, *numbered, view) for numbered in enumerate(groups))
        return [assessment for answer in answers for assessment in answer]

    async def _ask(self, condition: str, number: int, texts: list[str], view: View) -> Sequence[Assessment]:
        try:
            with step(condition, number):
                answer = await self.persuader.assess(view, texts)
        except Unanswered as failure:
            return [Assessment(status=failure.status)] * len(texts)
        if len(answer) != len(texts) or not all(isinstance(each, Assessment) for each in answer):
            return [Assessment(status="invalid")] * len(texts)
        return answer
