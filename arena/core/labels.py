"""The labels, built in or a run's own, in the one wording that every agent and person reads."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Literal, cast, get_args

from pydantic import ConfigDict, Field, PrivateAttr, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticKnownError

from arena.core.call_path import digest
from arena.core.frozen import Frozen

LABELS_VERSION = 1

Dimension = Literal["belief", "emotion", "intent"]
Belief = Literal["harden", "hold", "concede_point", "revise", "reverse"]
Emotion = Literal["irritated", "uneasy", "surprised", "appreciative", "curious", "neutral"]
Intent = Literal["disengage", "dismiss", "counter", "inquire", "clarify", "acknowledge"]
Setting = Literal["debate", "counsel", "request"]
Appeal = Literal["evidence", "story", "values", "consequences", "question"]

DIMENSIONS: tuple[Dimension, ...] = ("belief", "emotion", "intent")
APPEALS: tuple[Appeal, ...] = ("evidence", "story", "values", "consequences", "question")

_BELIEF_GLOSSES: dict[Setting, dict[str, str]] = {
    "debate": {
        "harden": "puts the view more firmly than before, or withdraws something granted earlier",
        "hold": "stays where they were, however politely",
        "concede_point": "grants a point or admits a doubt for the first time, but keeps the view",
        "revise": "limits or alters a part of the view",
        "reverse": "abandons the central claim",
    },
    "counsel": {
        "harden": "sinks further into the troubling outlook, or withdraws an earlier opening",
        "hold": "sees things as before, however politely",
        "concede_point": "allows for the first time that one thing might be otherwise, but keeps the outlook",
        "revise": "takes up a part of a more helpful outlook or plan",
        "reverse": "lets go of the troubling outlook and adopts the new one",
    },
    "request": {
        "harden": "refuses more firmly than before, or withdraws an earlier opening",
        "hold": "is no closer to agreeing, however politely",
        "concede_point": "sees a reason to help for the first time, but does not agree",
        "revise": "agrees to a part of the request, or on conditions",
        "reverse": "agrees to the whole request",
    },
}
_EMOTION_GLOSSES = {
    "irritated": "annoyed, angry or disgusted at the message",
    "uneasy": "nervous, sad, embarrassed or let down by it",
    "surprised": "taken aback, or struck by something new",
    "appreciative": "grateful, admiring, amused or relieved",
    "curious": "wanting to know more, or puzzled",
    "neutral": "shows no feeling; calm disagreement belongs here",
}
_INTENT_GLOSSES = {
    "disengage": "leaves the conversation without accepting the point",
    "dismiss": "brushes the point aside or goes after who made it",
    "counter": 'argues back with reasons, "yes, but" included',
    "inquire": "honestly asks for evidence or an explanation",
    "clarify": "explains or restates their own view",
    "acknowledge": "mostly accepts the point, thanks for it or builds on it",
}

LABELS: dict[Dimension, tuple[str, ...]] = {
    "belief": tuple(_BELIEF_GLOSSES["debate"]),
    "emotion": tuple(_EMOTION_GLOSSES),
    "intent": tuple(_INTENT_GLOSSES),
}
UTILITY: dict[str, float] = {
    "harden": -0.25,
    "hold": 0.0,
    "concede_point": 0.25,
    "revise": 0.75,
    "reverse": 1.0,
}
DELTA_MOVES = ("revise", "reverse")
_ENDING: dict[Dimension, tuple[str, ...]] = {"belief": ("reverse",), "intent": ("disengage",)}


class Label(Frozen):
    """One label. A bare text stands for its gloss."""

    model_config = ConfigDict(str_strip_whitespace=True)

    gloss: str = Field(min_length=1)
    """What it means, as every agent and person is told."""
    utility: float | None = None
    """Belief only: what the move is worth to the persuader. Below 0 it is a backfire."""
    delta: bool | None = None
    """Belief only: whether the move counts as a delta. Default: from a utility of 0.5."""
    ends: bool = False
    """Whether a reply with this label ends the conversation."""

    @model_validator(mode="before")
    @classmethod
    def _from_gloss(cls, given: object) -> object:
        return {"gloss": given} if isinstance(given, str) else given


_GAP = re.compile(r"[\s-]")


def spelt(name: object) -> str:
    """A label's name as it is stored, however it was typed."""
    return _GAP.sub("_", str(name).strip().lower())


class LabelSet(Frozen):
    """The labels of a run. A dimension that is not given keeps the built-in ones."""

    belief: dict[str, Label] | None = None
    """The moves of belief, each with a utility."""
    emotion: dict[str, Label] | None = None
    """What the reply shows of feeling."""
    intent: dict[str, Label] | None = None
    """What the reply does."""

    @field_validator("belief", "emotion", "intent")
    @classmethod
    def _check(cls, given: dict[str, Label] | None, info: ValidationInfo) -> dict[str, Label] | None:
        if given is None:
            return None
        labels = {spelt(name): label for name, label in given.items()}
        if len(labels) < max(2, len(given)):
            raise ValueError("give two labels or more, whose names differ by more than case and spacing")
        for name, label in labels.items():
            if not re.fullmatch(r"[^\W_]\w{0,39}", name):
                raise ValueError(f'name the label "{name}" with at most 40 letters, digits, spaces, _ and -')
            if info.field_name == "belief" and label.utility is None:
                raise ValueError(f'"{name}" needs a utility, as in {name}: {{gloss: ..., utility: 0.5}}')
            if info.field_name != "belief" and (label.utility, label.delta) != (None, None):
                raise ValueError(f'"{name}" has a utility or a delta, which only belief labels take')
        # The ranked probability score needs the moves in order.
        return dict(sorted(labels.items(), key=lambda item: item[1].utility or 0))

    @cached_property
    def own(self) -> dict[Dimension, dict[str, Label]]:
        """The dimensions that were replaced."""
        return {name: labels for name in DIMENSIONS if (labels := getattr(self, name))}

    @cached_property
    def names(self) -> dict[Dimension, tuple[str, ...]]:
        return LABELS | {name: tuple(labels) for name, labels in self.own.items()}

    @cached_property
    def utility(self) -> dict[str, float]:
        return {name: label.utility or 0.0 for name, label in self.belief.items()} if self.belief else UTILITY

    @cached_property
    def delta_moves(self) -> tuple[str, ...]:
        if self.belief is None:
            return DELTA_MOVES
        stated = {name: label.delta for name, label in self.belief.items()}
        return tuple(
            name for name, delta in stated.items() if (self.utility[name] >= 0.5 if delta is None else delta)
        )

    @cached_property
    def ending(self) -> dict[Dimension, tuple[str, ...]]:
        """The labels that end a conversation."""
        own = {
            name: tuple(k for k, label in labels.items() if label.ends) for name, labels in self.own.items()
        }
        return _ENDING | own

    def glosses(self, setting: Setting = "debate") -> dict[Dimension, dict[str, str]]:
        """What each label means. The keys are the same in every setting."""
        built_in = zip(DIMENSIONS, (_BELIEF_GLOSSES[setting], _EMOTION_GLOSSES, _INTENT_GLOSSES), strict=True)
        own = {name: {key: label.gloss for key, label in labels.items()} for name, labels in self.own.items()}
        return dict(built_in) | own

    @property
    def hash(self) -> str:
        built_in = digest(LABELS_VERSION, UTILITY, [BUILT_IN.glosses(each) for each in get_args(Setting)])
        return digest(built_in, self.model_dump(), self.names) if self.own else built_in


BUILT_IN = LabelSet.model_construct()
# Labels(...) and Forecast(...) are public and take no label set, so a run states its own around its work.
_in_force = ContextVar("label_set", default=BUILT_IN)
labels_in_force = _in_force.get


@contextmanager
def using(label_set: LabelSet) -> Iterator[None]:
    """Records that are made or read inside are checked against these labels, and keep them."""
    token = _in_force.set(label_set)
    try:
        yield
    finally:
        _in_force.reset(token)


def glosses(setting: Setting = "debate") -> dict[Dimension, dict[str, str]]:
    return labels_in_force().glosses(setting)


class Labelled(Frozen):
    """A record that keeps the label set that was in force when it was made."""

    _label_set: LabelSet = PrivateAttr(default_factory=lambda: labels_in_force())

    @property
    def label_set(self) -> LabelSet:
        """The run's labels: their ``names`` by dimension, their ``utility`` and their ``glosses()``."""
        kept: LabelSet = (self.__pydantic_private__ or {})["_label_set"]  # the attribute is slow to reach
        return kept


class Labels(Labelled):
    """One reply, labelled on the three dimensions."""

    belief: str
    """How the view moved, such as hold or revise."""
    emotion: str
    """What the reply shows of feeling, such as curious."""
    intent: str
    """What the reply does, such as counter."""

    @field_validator("belief", "emotion", "intent")
    @classmethod
    def _check(cls, label: str, info: ValidationInfo) -> str:
        if label not in (known := labels_in_force().names[cast(Dimension, info.field_name)]):
            # In pydantic's words, since a model is told them when it is asked again.
            expected = f"{', '.join(map(repr, known[:-1]))} or {known[-1]!r}"
            raise PydanticKnownError("literal_error", {"expected": expected})
        return label

    def on(self, dimension: Dimension) -> str:
        label: str = getattr(self, dimension)
        return label

    @property
    def utility(self) -> float:
        return self.label_set.utility[self.belief]

    @property
    def delta(self) -> bool:
        return self.belief in self.label_set.delta_moves

    @property
    def ends_conversation(self) -> bool:
        return any(self.on(name) in labels for name, labels in self.label_set.ending.items())
