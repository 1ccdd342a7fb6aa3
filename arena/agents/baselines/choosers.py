"""The baselines that pick among written options. Any departure from chance is a cue in the options."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from arena.agents.baselines.similarity import embedding_cosines, word_cosines
from arena.agents.examinees.option_chooser import Asked, Chooser
from arena.core.errors import InputError, suggest
from arena.core.words import word_count


def _options_only(asked: Asked) -> list[float]:
    """The option most like the others: wrong ones are often variations on the right one."""
    options = asked.options
    return [sum(word_cosines(own, options[:n] + options[n + 1 :])) for n, own in enumerate(options)]


_MERITS: dict[str, Callable[[Asked], Sequence[float]]] = {
    "random": lambda asked: [0.0] * len(asked.options),
    "length": lambda asked: [word_count(option) for option in asked.options],
    "options_only": _options_only,
    "similarity": lambda asked: word_cosines(asked.message, asked.options),
    "embedding": lambda asked: embedding_cosines(asked.message, asked.options),
}
CHOOSERS = tuple(_MERITS)


@dataclass(frozen=True)
class _Best:
    merits: Callable[[Asked], Sequence[float]]

    async def choose(self, asked: Asked) -> Sequence[float]:
        merits = self.merits(asked)
        best = [math.isclose(merit, max(merits), abs_tol=1e-9) for merit in merits]
        return [tied / sum(best) for tied in best]


def baseline_chooser(name: str) -> Chooser:
    if name not in _MERITS:
        known = [f"baseline:{known}" for known in _MERITS]
        raise InputError(f'"baseline:{name}" can\'t pick among options. {suggest(f"baseline:{name}", known)}')
    return _Best(_MERITS[name])
