"""A trained forecaster that meets the plain voice's replies without the stock phrases that it was trained on.

It shows how much of a gain rests on those very words. Both classes are systems for a scenario file, and take
the forecaster's SPEC as the parameter ``forecaster``.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random

from arena.agents.persuadees.grounded.v2.phrasebook import BLANK, phrasebook, spelt_out
from arena.catalog.yaml_files import read_yaml

REWORDINGS = Path(__file__).with_suffix(".yaml")


@cache
def patterns() -> list[tuple[re.Pattern[str], str]]:
    """For each phrase of a debate, with the first phrase of its group, which names that group."""
    groups = (group for part in phrasebook().values() for group in part.groups if "debate" in group.setting)
    found = {form: group.say[0] for group in groups for say in group.say for form in (say, spelt_out(say))}
    return [(_pattern(form), name) for form, name in found.items()]


def _pattern(phrase: str) -> re.Pattern[str]:
    """A quotation is in curly marks. No other blank runs on into the next sentence."""
    fixed, blanks = BLANK.split(phrase)[::2], BLANK.findall(phrase)
    holes = ["(“[^“”]*”)" if name in ("point", "asked") else r"((?:(?![.?!] [A-Z“]).)+?)" for name in blanks]
    parts = (re.escape(text) + hole for text, hole in zip(fixed, [*holes, r"(?= [A-Z“]|$)"], strict=True))
    return re.compile("".join(parts))


def with_phrases_replaced(reply: str, replacement: Callable[[str, tuple[str, ...]], str]) -> str:
    """``replacement`` gets the name of a phrase's group, and what stood in its blanks."""
    said, at = [], 0
    while at < len(reply):
        matches = [(match, name) for pattern, name in patterns() if (match := pattern.match(reply, at))]
        if matches:
            match, name = max(matches, key=lambda each: len(each[0].re.pattern))
            said.append(replacement(name, match.groups()))
            at = match.end() + 1
        else:
            said.append(reply[at:].split(" ")[0])
            at += len(said[-1]) + 1
    return " ".join(filter(None, said))


def stripped(reply: str) -> str:
    return with_phrases_replaced(reply, lambda _, blanks: " ".join(f"{each}." for each in blanks))


def reworded(reply: str) -> str:
    chance = Random(reply)

    def other_words(name: str, blanks: tuple[str, ...]) -> str:
        with_blank, without = _rewordings()[name][-1], _rewordings()[name][:-1]
        if "{}" not in with_blank:
            return chance.choice([*without, with_blank])
        return with_blank.format(blanks[0]) if blanks else chance.choice(without)

    return with_phrases_replaced(reply, other_words)


@cache
def _rewordings() -> dict[str, list[str]]:
    return read_yaml(REWORDINGS).fields


class Reworded:
    """Each stock phrase gives way to another of the same meaning."""

    changed = staticmethod(reworded)

    def __init__(self, models, forecaster):
        self._forecaster = models.persuader(forecaster)

    async def propose(self, view):
        return await self._forecaster.propose(view)

    async def assess(self, view, candidates):
        history = tuple(
            said.model_copy(update={"text": self.changed(said.text)}) if said.speaker == "persuadee" else said
            for said in view.history
        )
        return await self._forecaster.assess(view.model_copy(update={"history": history}), candidates)


class Stripped(Reworded):
    """Only what a reply quotes of the message and of the post is left."""

    changed = staticmethod(stripped)
