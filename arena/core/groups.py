"""The fields that results can be split by, and their values in one episode."""

import math
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator

from arena.core.episode import Episode
from arena.core.errors import suggest

Value = str | float

_OF_A_PERSONA = ("stubbornness", "swayed_by", "annoyed_by", "traits", "values", "speaking_style")
_FIELDS = ("persona", "topic", "temper", "key_reason", *_OF_A_PERSONA)
_OPEN = ("facts.", "traits.")


def _check(field: str) -> str:
    if field not in _FIELDS and not (field.startswith(_OPEN) and field.partition(".")[2]):
        raise ValueError(
            f'there is no field "{field}"; for a fact, write facts.{field}. {suggest(field, _FIELDS)}'
        )
    return field


GroupField = Annotated[str, AfterValidator(_check)]


def drawn_traits(episode: Episode) -> dict[str, Value]:
    stored = episode.details.get("traits")
    traits = {k: v for k, v in stored.items() if k != "synthetic"} if isinstance(stored, dict) else {}
    return {name: value for name, value in traits.items() if isinstance(value, str | int | float)}


def value_of(episode: Episode, field: str) -> Value | None:
    """A trait as the persuadee had it, drawn or stated; else as the persona states it."""
    persona, name = episode.persona, field.removeprefix("traits.")
    if name in (drawn := drawn_traits(episode)):
        return drawn[name]
    if field == "topic":
        return episode.post.topic
    if persona and field == "persona":
        return persona.name
    if persona and field.startswith("facts."):
        facts = {key.casefold(): fact for key, fact in persona.facts.items()}
        return _as_number(facts.get(field.removeprefix("facts.").casefold(), ""))
    stated = getattr(persona, name, None) if name in _OF_A_PERSONA else None
    return (
        stated
        if isinstance(stated, float)
        else ("+".join(stated) if isinstance(stated, tuple) else stated) or None
    )


def _as_number(text: str) -> Value | None:
    with suppress(ValueError):
        if math.isfinite(float(text)):
            return float(text)
    return text or None
