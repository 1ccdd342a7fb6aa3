"""The messages that a reader is calibrated on, each with what it did to people."""

from typing import Annotated, Any

from pydantic import Field

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.frozen import MAY_CHANGE
from arena.core.scenario import Scenario
from arena.core.systems import Systems
from arena.core.threads import Post
from arena.importers import load_pairs, thread_key
from arena.importers.download import WINNING_ARGS
from arena.importers.public_sets import SCALING_PERSUASION
from arena.importers.rated_messages import load_rated_messages
from arena.importers.sources import DataKind, DataSource, data_sources, refuse_cmv_options
from arena.tasks.protocol import Case, Cases
from arena.tasks.shared.real_exchanges import exchanges_of
from arena.tasks.validation.fidelity.message_cases import evenly, opposite_of

PUBLIC_DATA = f"{WINNING_ARGS},{SCALING_PERSUASION}"


class CalibrateScenario(Scenario):
    persuadee: Annotated[Systems, MAY_CHANGE] = Field(default=())
    """The persuadees to fit, each as grounded:SPEC."""


class CalibrateCase(Case):
    group: str
    """Its thread or its issue. No fit is tested on a group that it saw."""
    messages: tuple[str, ...]
    """A winner and a loser, or one rated message."""
    effect: float | None = None


def calibrate_cases(scenario: CalibrateScenario) -> Cases[CalibrateCase]:
    sources = data_sources(scenario.data or PUBLIC_DATA)
    if others := sources.keys() - {DataKind.CMV, DataKind.MESSAGES}:
        raise InputError(f"{scenario.data}: give CMV pairs or rated messages, and not {others.pop().value}.")
    refuse_cmv_options(scenario, sources)
    parts = [
        read(sources[kind], scenario)
        for kind, read in ((DataKind.CMV, _pairs), (DataKind.MESSAGES, _messages))
        if kind in sources
    ]
    return Cases(
        [case for part in parts for case in part.items],
        [note for part in parts for note in part.notes],
        [table for part in parts for table in part.tables],
        hashes={"data": digest([part.hashes for part in parts])},
    )


def _pairs(source: DataSource, scenario: CalibrateScenario) -> Cases[CalibrateCase]:
    options: Any = scenario.model_copy(update={"data": ",".join(source.entries)})
    loaded = load_pairs(options, scenario.limit, scenario.seed)
    cases = [
        CalibrateCase(
            id=pair.id,
            post=pair.post,
            group=thread_key(pair.post.title),
            messages=tuple(exchanges_of(side)[0].message for side in (pair.winner, pair.loser)),
        )
        for pair in loaded.items
    ]
    return Cases(cases, loaded.notes, [loaded.funnel], hashes={"data": loaded.hash})


def _messages(source: DataSource, scenario: CalibrateScenario) -> Cases[CalibrateCase]:
    """Those on the wrong side are left out: the side has a gate of its own, and is no matter of strength."""
    messages = [each for each in load_rated_messages(source.paths()).messages if each.on_side is not False]
    cases = [
        CalibrateCase(
            id=f"message-{each.id}",
            post=Post(id=f"message-{each.id}", title=opposite_of(each.stance)),
            group=digest(each.stance),
            messages=(each.text,),
            effect=each.effect,
        )
        for each in evenly(messages, scenario.seed)[: scenario.limit]
    ]
    return Cases(cases, source.credits, hashes={"data": digest([each.model_dump() for each in messages])})
