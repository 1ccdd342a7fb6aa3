"""People in one conversation, as arrays with a row each.

The persuadee is one row. A forecaster or a fit holds many, and goes by the very same rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v2.constants import Constants
from arena.agents.persuadees.grounded.v2.traits import TEMPERS, Traits, draw_traits
from arena.core.labels import APPEALS, LABELS

Ints = NDArray[np.intp]

MOVES, EMOTIONS, INTENTS = LABELS["belief"], LABELS["emotion"], LABELS["intent"]
HARDEN, HOLD = MOVES.index("harden"), MOVES.index("hold")
NO_INTENT = -1


@dataclass(frozen=True)
class Minds:
    stubbornness: Floats
    swayed_by: Floats
    """A column for each appeal."""
    annoyed_by: Floats
    temper: Floats
    """A column for each temper."""
    key_reason: Ints
    conceded: Ints
    """A column for each reason: 0 while it stands, and higher the later it was given up."""
    patience: Floats
    replies: Ints
    last_move: Ints
    last_intent: Ints

    @classmethod
    def fresh(cls, people: Sequence[Traits], reasons: int) -> Self:
        size = len(people)
        return cls(
            stubbornness=np.array([each.stubbornness for each in people]),
            swayed_by=np.array([[each.swayed_by.get(a, 0.0) for a in APPEALS] for each in people]),
            annoyed_by=np.array([[each.annoyed_by.get(a, 0.0) for a in APPEALS] for each in people]),
            temper=np.array([[each.temper.get(t, 0.0) for t in TEMPERS] for each in people]),
            key_reason=np.array([each.key_reason for each in people]),
            conceded=np.zeros((size, reasons), dtype=np.intp),
            patience=np.ones(size),
            replies=np.zeros(size, dtype=np.intp),
            last_move=np.full(size, HOLD),
            last_intent=np.full(size, NO_INTENT),
        )

    @classmethod
    def drawn(cls, size: int, reasons: int, constants: Constants) -> Self:
        """A fixed sample of the people who might be drawn."""
        chance = Random(0)
        return cls.fresh([draw_traits(reasons, chance, constants) for _ in range(size)], reasons)

    def __len__(self) -> int:
        return len(self.patience)

    def rows(self, chosen: Ints) -> Self:
        return type(self)(**{field.name: getattr(self, field.name)[chosen] for field in fields(self)})

    def after_replies(self, unknown: int) -> Self:
        """Later in the conversation, with nothing known of what came between."""
        return replace(self, replies=self.replies + unknown)

    def after(self, reason: int | None, move: Ints, intent: Ints, patience: Floats) -> Self:
        """A concession gives up the reason that the message met; hardening takes the last one back."""
        conceded = self.conceded.copy()
        hardened = np.flatnonzero(move == HARDEN)
        conceded[hardened, conceded[hardened].argmax(axis=1)] = 0
        if reason is not None:
            yielded = (move > HOLD) & (conceded[:, reason] == 0)
            conceded[yielded, reason] = conceded[yielded].max(axis=1) + 1
        return replace(
            self,
            conceded=conceded,
            patience=patience,
            replies=self.replies + 1,
            last_move=move,
            last_intent=intent,
        )

    def going_on(
        self, weights: Floats, reason: int | None, patience: Floats, chance: np.random.Generator
    ) -> Self:
        """As many people again, each after a reply drawn by these weights that left the conversation open.

        The weights are by person, move, emotion and intent.
        """
        weights, size = weights.copy(), len(self)
        weights[:, MOVES.index("reverse")] = weights[..., INTENTS.index("disengage")] = 0
        totals = weights.sum(axis=(1, 2, 3)).cumsum()
        kept = np.searchsorted(totals, (np.arange(size) + chance.random()) / size * totals[-1])
        move, _, intent = np.unravel_index(pick(weights[kept].reshape(size, -1), chance), weights.shape[1:])
        return self.rows(kept).after(reason, move, intent, patience[kept])


def pick(odds: Floats, chance: np.random.Generator) -> Ints:
    """A column for each row, by that row's odds, which need not sum to 1."""
    totals = odds.cumsum(axis=1)
    columns: Ints = (totals > chance.random((len(odds), 1)) * totals[:, -1:]).argmax(axis=1)
    return columns
