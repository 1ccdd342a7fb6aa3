"""Colours by name, for light and dark, and how each system is told apart without them."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.core.manifest import Entrant

# The first six hues follow Okabe and Ito's set for colour-blind readers; belief runs from orange to blue.
COLOURS: dict[str, tuple[str, str]] = {
    "paper": ("#ffffff", "#181b22"),
    "ink": ("#1a1e27", "#e9ecf2"),
    "muted": ("#5b6373", "#a1aaba"),
    "grey": ("#868e9d", "#858e9f"),
    "rule": ("#e3e6eb", "#2e333f"),
    "good": ("#0a62a8", "#79bdf5"),
    "bad": ("#b04708", "#f5a06a"),
    "s0": ("#0072b2", "#4aa8e8"),
    "s1": ("#e08f00", "#f0b030"),
    "s2": ("#009e73", "#2fc79c"),
    "s3": ("#c4679d", "#e39ac4"),
    "s4": ("#56b4e9", "#a9dcfa"),
    "s5": ("#d55e00", "#f58345"),
    "s6": ("#5b4bb5", "#a79bf2"),
    "s7": ("#7a4a21", "#c9a27c"),
    "s8": ("#86a300", "#c3dc4a"),
    "s9": ("#a3123f", "#ff6f8e"),
    "s10": ("#0b5450", "#5fe3e0"),
    "s11": ("#b13fd6", "#d778f5"),
    "harden": ("#c9560b", "#f08a45"),
    "hold": ("#c9ced7", "#545c6c"),
    "concede_point": ("#8cc5ee", "#33709f"),
    "revise": ("#1b75bc", "#58aef0"),
    "reverse": ("#11306e", "#c9e5ff"),
}
HUES = 12
MARKERS = ("circle", "square", "triangle", "diamond", "wedge", "cross")


class Style(NamedTuple):
    colour: str
    marker: str | None = "circle"
    dash: tuple[float, ...] = ()


NEUTRAL = Style("ink")
DOTS = (1.5, 3.0)
DASHES = (5.0, 3.0)
_LINES = ((), (9.0, 2.5, 2.0, 2.5), (12.0, 4.0))
"""One for each round of the markers, so that no two of 18 systems look alike even in grey."""


def hue(number: int) -> str:
    return f"s{number % HUES}"


def _style(number: int) -> Style:
    rounds, place = divmod(number, len(MARKERS))
    return Style(hue(number), MARKERS[place], _LINES[rounds % len(_LINES)])


def system_styles(entrants: Iterable[Entrant], others: Iterable[str]) -> dict[str, Style]:
    """One style for each name, so that a system looks the same in every figure and every joined run.

    A single person gets none, and so is not drawn: figures show the mean of the people, and tables each one.
    """
    kinds = {entrant.name: entrant.kind for entrant in entrants}
    names = [
        name for name in dict.fromkeys((*kinds, *others)) if kinds.get(name) not in ("placebo", "person")
    ]
    placebos = [name for name, kind in kinds.items() if kind == "placebo"]
    return {name: _style(i) for i, name in enumerate(names)} | {
        name: Style("grey", MARKERS[i % len(MARKERS)], DASHES) for i, name in enumerate(placebos)
    }
