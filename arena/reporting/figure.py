"""What a figure shows. One definition feeds the page, the paper's SVG and PDF, and the CSV."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.core.summary import Cell, Measurement
from arena.reporting.palette import Style

Record = dict[str, Cell]


class Point(NamedTuple):
    x: float
    y: float | None
    low: float | None = None
    high: float | None = None
    posts: int | None = None
    at_risk: int | None = None
    share: float | None = None
    """Of all forecasts, for a bin of a calibration curve."""


class Curve(NamedTuple):
    name: str
    style: Style
    points: Sequence[Point]
    guide: str = ""
    """Names a bound to read the system's own curve against, such as its noise floor."""


@dataclass(frozen=True)
class Lines:
    title: str
    about: str
    x: str
    y: str
    curves: Sequence[Curve]
    reference: float | None = None
    unit_square: bool = False
    """Both axes run from 0 to 1, and the diagonal is the reference."""

    def records(self) -> Iterator[Record]:
        for curve in self.curves:
            for point in curve.points:
                fields: Record = point._asdict()
                about: Record = {"system": curve.name, "series": curve.guide or self.y}
                yield about | {self.x: fields.pop("x"), "value": fields.pop("y")} | fields


class Estimate(NamedTuple):
    found: Measurement
    style: Style
    group: str = ""


@dataclass(frozen=True)
class Dots:
    """Estimates with their intervals, a row each."""

    title: str
    about: str
    estimates: Sequence[Estimate]
    reference: float | None = None
    answers: Mapping[str, str] = field(default_factory=dict)
    """By system, where the title is a question."""
    ceilings: Mapping[str, float] = field(default_factory=dict)
    """By system, the most that a forecaster who knows everything would get."""
    empty: str = "Not measured in this run."

    def records(self) -> Iterator[Record]:
        for found, _, group in self.estimates:
            fields = found.model_dump(include={"system", "metric", "value", "low", "high", "reason"})
            beside = {"ceiling": self.ceilings.get(found.system), "answer": self.answers.get(found.system)}
            yield {"group": group or None, **fields, "posts": found.n, **beside}


@dataclass(frozen=True)
class Matrix:
    """Counts from one label to another: as a grid of truth by forecast, or as a flow from before to after."""

    title: str
    about: str
    sides: tuple[str, str]
    rows: Sequence[str]
    columns: Sequence[str]
    counts: Mapping[tuple[str, str], float]
    flow: bool = False
    colours: Mapping[str, str] = field(default_factory=dict)
    """By label, in a flow."""

    def records(self) -> Iterator[Record]:
        for (row, column), count in self.counts.items():
            yield {self.sides[0]: row, self.sides[1]: column, "count": count}

    def total(self, row: str | None = None, column: str | None = None) -> float:
        return sum(n for (r, c), n in self.counts.items() if row in (None, r) and column in (None, c))


class Spot(NamedTuple):
    name: str
    x: float
    y: float
    margin: float
    """Half the interval of x."""


@dataclass(frozen=True)
class Scatter:
    title: str
    about: str
    x: str
    y: str
    spots: Sequence[Spot]
    style: Style

    def records(self) -> Iterator[Record]:
        for name, x, y, margin in self.spots:
            yield {"name": name, self.x: x, "margin": margin, "value": y}


Panel = Lines | Dots | Matrix | Scatter


@dataclass(frozen=True)
class Figure:
    key: str
    title: str
    caption: str
    panels: Sequence[Panel]
    folded: bool = False
    """On the page it opens on request."""

    def legend(self) -> dict[str, Style]:
        return self.systems() | self.guides()

    def guides(self) -> dict[str, Style]:
        curves = (curve for panel in self.panels if isinstance(panel, Lines) for curve in panel.curves)
        return {curve.guide: curve.style._replace(colour="muted") for curve in curves if curve.guide}

    def systems(self) -> dict[str, Style]:
        """Those that are not named beside their marks."""
        named: dict[str, Style] = {}
        for panel in self.panels:
            if isinstance(panel, Lines):
                named |= {curve.name: curve.style for curve in panel.curves if not curve.guide}
            elif isinstance(panel, Dots):
                named |= {each.found.system: each.style for each in panel.estimates if each.group}
        return named

    def data(self) -> tuple[list[str], list[list[Cell]]]:
        """Columns and rows of all that is drawn, at full precision."""
        records = [{"panel": panel.title, **record} for panel in self.panels for record in panel.records()]
        used = {key for record in records for key, cell in record.items() if cell is not None}
        used |= {"value"}
        columns = list(dict.fromkeys(key for record in records for key in record if key in used))
        return columns, [[record.get(key) for key in columns] for record in records]
