"""A SPEC, such as openai:NAME@URL: the one place that reads it, and the kinds that it can have."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Literal, NamedTuple

_URL_SUFFIX = re.compile(r"@(?=[a-z][a-z0-9+.-]*://)", re.IGNORECASE)
_PYTHON_NAME = re.compile(r"\w+(\.\w+)*:\w+")


class Traits(NamedTuple):
    word: str
    """What a SPEC of this kind starts with."""
    runs: Literal["served", "in_process", "user_code", "built_in", "by_hand"]
    entrant: Literal["tested", "placebo", "baseline", "person"] = "tested"
    typed: bool = True
    """False for a kind that no user writes by its word."""


class Kind(Enum):
    OPENAI = Traits("openai", "served")
    ANTHROPIC = Traits("anthropic", "served")
    LOCAL = Traits("local", "in_process")
    HF = Traits("hf", "in_process")
    FORECASTER = Traits("trained-forecaster", "built_in")
    """No module has a hyphen in its name, so this word hides nobody's own class."""
    GROUNDED = Traits("grounded", "built_in")
    BASELINE = Traits("baseline", "built_in", "baseline")
    PLANTED = Traits("planted", "built_in")
    PLACEBO = Traits("placebo", "built_in", "placebo")
    MIX = Traits("mix", "built_in", typed=False)
    """A bank's generators together."""
    PERSON = Traits("person", "by_hand", "person", typed=False)
    PILOT = Traits("pilot", "by_hand", "person", typed=False)
    """A trial run of a study, or a script."""
    OWN = Traits("package.module", "user_code", typed=False)
    UNKNOWN = Traits("", "user_code", typed=False)

    @property
    def is_back_end(self) -> bool:
        """Whether it is a built-in way to reach a language model."""
        return self.value.runs in ("served", "in_process")


TYPED_KINDS = {kind.value.word: kind for kind in Kind if kind.value.typed}
_STORED_KINDS = {kind.value.word: kind for kind in (Kind.MIX, Kind.PERSON, Kind.PILOT)}


@dataclass(frozen=True)
class Spec:
    kind: Kind
    public: str
    """Without the URL, so fit to show and to store."""
    url: str | None

    @property
    def prefix(self) -> str:
        return self.public.partition(":")[0]

    @property
    def name(self) -> str:
        """What follows the first colon: a model, a baseline, a class, or the SPEC inside ``grounded:``."""
        return self.public.partition(":")[2]

    @property
    def is_agent(self) -> bool:
        """Whether it plays by itself, and is no model to build an agent on. Imports a user's class."""
        if self.kind is Kind.OWN:
            from arena.core.plugins import load_object

            return not hasattr(load_object(self.public), "complete")
        return self.kind.value.runs in ("built_in", "by_hand")

    @property
    def model(self) -> "Spec | None":
        """The language model behind it, if there may be one. Imports nothing."""
        if self.kind is Kind.GROUNDED and self.name:
            return parse_spec(self.name.strip() + (f"@{self.url}" if self.url else "")).model
        return None if self.kind.value.runs in ("built_in", "by_hand") else self


def names_python_object(text: str) -> bool:
    """Whether it has the form package.module:Name."""
    return bool(_PYTHON_NAME.fullmatch(text))


@lru_cache(maxsize=1024)
def parse_spec(text: str) -> Spec:
    # A model's name may hold an @ of its own.
    public, *url = _URL_SUFFIX.split(text, maxsplit=1)
    kind = TYPED_KINDS.get(public.partition(":")[0]) or _STORED_KINDS.get(public)
    other = Kind.OWN if names_python_object(text) else Kind.UNKNOWN
    return Spec(kind or other, public, url[0] if url else None)


def split_specs(text: str) -> list[str]:
    """The SPECs of a list. A comma in the password or the query of a URL is part of that URL."""
    specs: list[str] = []
    last_url = None
    for part in text.split(","):
        starts_a_spec = parse_spec(part.strip()).kind is not Kind.UNKNOWN or _URL_SUFFIX.search(part)
        if last_url is not None and part and not starts_a_spec and ("@" in part or "?" in specs[last_url]):
            specs[last_url:] = [",".join([*specs[last_url:], part])]
        else:
            last_url = len(specs) if "://" in part or ":" in part.partition("@")[2] else last_url
            specs.append(part)
    return specs
