"""A researcher's own metrics: functions of an episode, named with metrics=module:function."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.metric_table import by_name
from arena.core.metrics import Ends, Metric
from arena.core.plugins import describe, load_object
from arena.core.probes import ValueProbe
from arena.core.spec import names_python_object

Measure = Callable[[Episode], float | None]
ByTurn = Callable[[Episode], Mapping[int, float | None]]


@dataclass(frozen=True)
class OwnMetric:
    """A function with its declaration. Calling it calls the function."""

    declared: Metric
    function: Measure
    by_turn: ByTurn | None = None

    def __call__(self, episode: Episode) -> float | None:
        return self.function(episode)

    def probes(self, episode: Episode) -> Iterator[ValueProbe]:
        """Raises InputError where the function fails, since leaving that episode out would bias the mean."""
        place = f'the metric "{self.declared.name}", on case "{episode.case}" of {episode.system}'
        try:
            whole, turns = self.function(episode), self.by_turn(episode) if self.by_turn else {}
        except Exception as error:
            raise InputError(f"{place}, raised {describe(error)} No episode is lost.") from None
        if not isinstance(turns, Mapping) or not all(
            type(turn) is int and 0 <= turn <= 1000 for turn in turns
        ):
            raise InputError(f"{place}: by_turn must give a dict from the number of a turn to its value.")
        yield self._probe(whole, place)
        for turn, value in turns.items():
            yield self._probe(value, f"{place}, turn {turn}")._replace(turn=turn, by_turn_only=True)

    def _probe(self, given: Any, place: str) -> ValueProbe:
        value = given.item() if getattr(given, "ndim", None) == 0 else given
        declared = self.declared
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return ValueProbe(declared, None)
        if not isinstance(value, Real) or math.isinf(value):
            raise InputError(f"{place}, gave {given!r:.60}. It must give a finite number, or None.")
        if isinstance(value, bool) and declared.bounds == (None, None):
            declared = declared.model_copy(update={"bounds": (0, 1), "share": True})
        low, high = declared.bounds
        if (low is not None and float(value) < low - 1e-9) or (
            high is not None and float(value) > high + 1e-9
        ):
            raise InputError(f"{place}, gave {float(value):g}, outside its bounds ({low}, {high}).")
        return ValueProbe(declared, float(value))


def metric(
    *,
    name: str | None = None,
    meaning: str | None = None,
    better: Literal["higher", "lower"] | None = None,
    bounds: Ends = (None, None),
    chance: float | None = None,
    share: bool = False,
    by_turn: ByTurn | None = None,
) -> Callable[[Measure], OwnMetric]:
    """A decorator that declares a metric's direction, bounds, chance level and values by turn.

    The name and the meaning default to the function's name and the first line of its docstring.
    """

    def declare(function: Measure) -> OwnMetric:
        first_line = (inspect.getdoc(function) or "").partition("\n")[0].rstrip(".")
        declared = Metric(
            name=name or getattr(function, "__name__", ""),
            meaning=first_line if meaning is None else meaning,
            better=better,
            bounds=(0, 1) if share else bounds,
            chance=chance,
            share=share,
        )
        return OwnMetric(declared, function, by_turn)

    return declare


def as_metric(given: Any, name: str = "") -> OwnMetric:
    """A plain function goes by its own name; one that has none, by the name that it was found under."""
    if isinstance(given, OwnMetric):
        return given
    own_name = getattr(given, "__name__", "")
    return metric(name=own_name if own_name.isidentifier() else name)(given)


def own_metrics(paths: Iterable[str]) -> list[OwnMetric]:
    found: dict[str, OwnMetric] = {}
    for path in dict.fromkeys(paths):
        if not names_python_object(path):
            raise InputError(f'metrics: write "{path}" as module:function, such as my_metrics:hedging.')
        given = load_object(path, built_in=())
        if not callable(given) or inspect.isclass(given) or inspect.iscoroutinefunction(given):
            raise InputError(f'metrics: "{path}" is no plain function from an Episode to a number.')
        own = as_metric(given, path.partition(":")[2])
        if (name := own.declared.name) in found or name in by_name():
            raise InputError(f'metrics: "{path}" has the name "{name}", which another metric has. Rename it.')
        if not name.isidentifier():
            raise InputError(f'metrics: name "{path}" with letters, digits and _ only, and not "{name}".')
        found[name] = own
    return list(found.values())
