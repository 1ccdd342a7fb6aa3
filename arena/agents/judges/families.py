"""Whether two systems are kin. Models tend to favour the writing of their own family."""

import re

from arena.core.systems import System

# The first match rules, so a maker's name precedes those of the bases that it distils into.
_FAMILIES = {
    "deepseek": r"deepseek",
    "claude": r"claude|(opus|sonnet|haiku)\b",
    "gpt": r"(chat)?gpt(?![-_]?(j|neo))|o\d\b|davinci|codex",
    "gemini": r"gemini|gemma",
    "llama": r"(code)?llama",
    "qwen": r"qwen|qwq",
    "mistral": r"mistral|mixtral|ministral|magistral|codestral",
    "phi": r"phi(?![a-z])",
    "smollm": r"smollm",
    "grok": r"grok",
    "glm": r"(chat)?glm",
    "kimi": r"kimi|moonshot",
    "olmo": r"olmo",
    "command": r"command[-_][ra]\b",
}


def _model_name(system: System) -> str | None:
    model = system.parsed.model
    return (model.name or model.prefix).lower().rstrip("/").rpartition("/")[2] if model else None


def _known_family(name: str) -> str | None:
    return next(
        (family for family, mark in _FAMILIES.items() if re.search(rf"(?<![a-z])({mark})", name)), None
    )


def family_of(system: System) -> str | None:
    """The stated family, or one guessed from the model's name. An unknown name is a family of one."""
    if system.family:
        stated = system.family.strip().lower()
        return _known_family(stated) or stated
    name = _model_name(system)
    return name and (_known_family(name) or name)


def same_family(first: System, second: System) -> bool:
    """One model is its own kin, whatever is stated. A system without a language model has none."""
    name, family = _model_name(first), family_of(first)
    return bool(name and name == _model_name(second)) or bool(family and family == family_of(second))
