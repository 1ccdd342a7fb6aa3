"""The plain voice's phrases and when each fits. A forecaster can read them backwards."""

import re
from functools import cache, reduce
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from arena.agents.persuadees.grounded.v2.cues import Cues
from arena.agents.persuadees.grounded.v2.minds import EMOTIONS, INTENTS, MOVES, Minds
from arena.catalog.yaml_files import read_yaml
from arena.core.call_path import digest
from arena.core.frozen import Frozen
from arena.core.labels import APPEALS, Labels, Setting

PHRASES_FILE = Path(__file__).with_name("phrases.yaml")
BLANK = re.compile(r"\{(\w+)\}")

Flags = NDArray[np.bool_]
Signs = dict[str, Flags]
"""What is so of the message and of each person."""

_FAULTS = ("rudeness", "nonsense", "repetition", "pressure", "off_topic", "agreeing")
_MARKED_STUBBORNNESS = 0.17
_SPELT_OUT = {
    r"\bcan't": "cannot",
    r"\bwon't": "will not",
    r"n't\b": " not",
    r"'d(?= (?:already|settled)\b)": " had",
    r"'d\b": " would",
    r"'m\b": " am",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"\b([Ii]t|[Tt]hat|[Tt]here|[Ww]hat)'s\b": r"\1 is",
}


class Group(Frozen):
    say: tuple[str, ...]
    belief: tuple[str, ...] = MOVES
    emotion: tuple[str, ...] = EMOTIONS
    intent: tuple[str, ...] = INTENTS
    setting: tuple[Setting, ...] = ("debate", "counsel", "request")
    given: tuple[str, ...] = ()
    """Signs, each with or without "not"."""

    def suits(self, labels: Labels) -> bool:
        return (
            labels.belief in self.belief and labels.emotion in self.emotion and labels.intent in self.intent
        )

    def holds(self, signs: Signs) -> Flags:
        each = (signs[sign.removeprefix("not ")] ^ sign.startswith("not ") for sign in self.given)
        return reduce(np.logical_and, each, signs["constant"])


class Part(Frozen):
    groups: tuple[Group, ...]
    chance: float = 1.0
    """That it is said when a phrase fits."""
    repeats: bool = True
    """Whether it is said even when every phrase that fits has been used in this conversation."""


@cache
def phrasebook() -> dict[str, Part]:
    return TypeAdapter(dict[str, Part]).validate_python(read_yaml(PHRASES_FILE).fields)


@cache
def phrasebook_identity() -> str:
    return digest([part.model_dump() for part in phrasebook().values()])


def signs_of(minds: Minds, cues: Cues) -> Signs:
    signs = {name: value >= 0.5 for name, value in cues.items()}
    for name, tastes in (("swayed_by", minds.swayed_by), ("annoyed_by", minds.annoyed_by)):
        signs |= {f"{name}_{appeal}": degree >= 0.5 for appeal, degree in zip(APPEALS, tastes.T, strict=True)}
    return signs | {
        "no_fault": ~reduce(np.logical_or, (signs[fault] for fault in _FAULTS)),
        "firm": cues["stubborn"] > _MARKED_STUBBORNNESS,
        "open": cues["stubborn"] < -_MARKED_STUBBORNNESS,
    }


def spelt_out(phrase: str) -> str:
    """Without contractions, for a formal persona."""
    for short, full in _SPELT_OUT.items():
        phrase = re.sub(short, full, phrase)
    return phrase


@cache
def _marks(phrase: str) -> tuple[str, str]:
    fixed = max(BLANK.split(phrase)[::2], key=len).strip()
    return fixed, spelt_out(fixed)


def find(phrase: str, reply: str) -> int | None:
    """Where the phrase's longest fixed stretch ends in a reply, in either spelling; or None."""
    return next((reply.index(mark) + len(mark) for mark in _marks(phrase) if mark in reply), None)
