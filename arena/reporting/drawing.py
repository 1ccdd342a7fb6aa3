"""Shapes on a plane, in pixels from the top left. The page and matplotlib both draw from these."""

import math
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from arena.reporting.palette import Style
from arena.reporting.wording import one_line

XY = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
LINE_HEIGHT = 14
SWATCH_WIDTH = 32
_EM = 0.56
"""The width of an average letter, as a share of the font size."""
_OUTLINES: dict[str, Sequence[XY]] = {
    "circle": [(math.cos(i * math.pi / 8), math.sin(i * math.pi / 8)) for i in range(16)],
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "triangle": [(0, -1.25), (1.2, 0.9), (-1.2, 0.9)],
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    "wedge": [(0, 1.25), (1.2, -0.9), (-1.2, -0.9)],
    "cross": [
        (x * cos - y * sin, x * sin + y * cos)
        for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1))
        for x, y in ((1.3, -0.45), (1.3, 0.45), (0.45, 0.45))
    ],
}


class Stroke(NamedTuple):
    points: Sequence[XY]
    colour: str
    width: float = 1
    dash: tuple[float, ...] = ()
    opacity: float = 1


class Fill(NamedTuple):
    points: Sequence[XY]
    colour: str
    opacity: float = 1
    tip: str = ""


class Label(NamedTuple):
    x: float
    y: float
    """Of the baseline."""
    text: str
    anchor: Anchor = "start"
    colour: str = "muted"
    size: float = 11
    bold: bool = False
    angle: float = 0
    """Degrees anticlockwise, about the anchor."""


Shape = Stroke | Fill | Label


@dataclass
class Drawing:
    width: float
    height: float = 0
    shapes: list[Shape] = field(default_factory=list)
    owners: dict[int, str] = field(default_factory=dict)
    """The system that a shape belongs to, by its place, so that the page's legend can single one out."""

    @contextmanager
    def of(self, system: str) -> Iterator[None]:
        first = len(self.shapes)
        yield
        self.owners |= dict.fromkeys(range(first, len(self.shapes)), system)

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def marker(self, x: float, y: float, style: Style, radius: float = 3.6, tip: str = "") -> None:
        if style.marker:
            outline = [(x + radius * dx, y + radius * dy) for dx, dy in _OUTLINES[style.marker]]
            self.add(Fill(outline, style.colour, tip=tip))

    def paragraph(self, first: Label, width: float) -> float:
        """Add the label, wrapped to the width. Returns the baseline of its last line."""
        lines = wrap(first.text, width, first.size)
        step = first.size + 3
        self.add(*(first._replace(y=first.y + i * step, text=line) for i, line in enumerate(lines)))
        return first.y + (len(lines) - 1) * step

    def place(self, other: "Drawing", x: float, y: float) -> None:
        for shape in other.shapes:
            if isinstance(shape, Label):
                self.add(shape._replace(x=shape.x + x, y=shape.y + y))
            else:
                self.add(shape._replace(points=[(px + x, py + y) for px, py in shape.points]))


def box(left: float, top: float, right: float, bottom: float) -> list[XY]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def swatch(style: Style) -> Drawing:
    drawing = Drawing(SWATCH_WIDTH, 12, [Stroke([(0, 6), (SWATCH_WIDTH, 6)], style.colour, 1.8, style.dash)])
    drawing.marker(SWATCH_WIDTH / 2, 6, style)
    return drawing


def text_width(text: str, size: float = 11) -> float:
    return size * sum(1 if unicodedata.east_asian_width(letter) in "WF" else _EM for letter in text)


def wrap(text: str, width: float, size: float) -> list[str]:
    """Names are wrapped and never cut, since two systems may differ only in their last word."""
    text = one_line(text)
    letters = int(width * len(text) / text_width(text, size)) if text else 1
    return textwrap.wrap(text, max(letters, 4)) or [""]


class Scale(NamedTuple):
    low: float
    high: float
    start: float
    end: float
    ticks: Sequence[float]

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


def fit(values: Iterable[float | None], start: float, end: float, ticks: int = 5) -> Scale:
    """A scale that holds all the values, with at most about this many round ticks."""
    known = [value for value in values if value is not None] or [0.0]
    low, high = min(known), max(known)
    margin = (high - low) * 0.06 if high - low > 1e-9 else max(abs(high) * 0.05, 0.1)
    low, high = low - margin, high + margin
    rough = (high - low) / ticks
    unit = 10 ** math.floor(math.log10(rough))
    steps = [unit * factor for factor in (10, 5, 2, 1, 0.5)]
    marks = [range(math.ceil(low / step), math.floor(high / step) + 1) for step in steps]
    fitting = [i for i, each in enumerate(marks) if len(each) <= ticks]
    chosen = fitting[-1] + (len(marks[fitting[-1]]) < 2)
    return Scale(low, high, start, end, [round(i * steps[chosen], 12) for i in marks[chosen]])
