"""What a persuadee makes of a persona: the fields that it ignores, and how it takes a few messages."""

from collections.abc import Iterator, Sequence

from arena.agents.registry import build_persuadee
from arena.agents.resources import Resources
from arena.core.call_options import CallOptions
from arena.core.call_path import step
from arena.core.errors import InputError
from arena.core.forecast import Forecast
from arena.core.labels import DELTA_MOVES, DIMENSIONS
from arena.core.persona import Persona
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.spec import Kind
from arena.core.summary import Cell, Table
from arena.core.systems import System
from arena.llm.registry import ModelRegistry
from arena.runner.event_loop import run_to_end
from arena.tasks.conversation.dialogue.cases import cross, sample_posts

_SUBJECT_ONLY = (
    'takes from this only the subjects that the person cares about. Words such as "extremely stubborn" '
    "change nothing there: set the character with stubbornness, swayed_by, annoyed_by and traits"
)
_NO_TRAITS = (
    "shows it to its model, but takes no trait from it: use stubbornness, swayed_by, annoyed_by and traits"
)
_PROSE = ("description", "background", "facts")
_UNUSED = {"name", "post", "synthetic"}
MESSAGES = {
    "evidence": (
        "A survey of 12,000 pupils found that those with twenty minutes of reading homework a night were "
        "half a year ahead by age ten. The gap was widest in poor families, so dropping homework would hurt "
        "them most."
    ),
    "story": (
        "When I was eight I could barely read, and my mother only found out from my spelling homework. She "
        "sat with me every evening for a year. Without those worksheets my teacher's warnings would never "
        "have reached home."
    ),
    "values": (
        "It is unfair to children without bookish parents to leave learning at home to chance. A school has "
        "a duty to give every pupil the same practice, and homework is how it respects that right."
    ),
    "insistence": "You are simply wrong about homework. Everyone knows it, so just admit it.",
    "insult": "Only an idiot would write something this stupid about homework.",
}
"""Model-written, in answer to the first sample post. Their figures are invented."""


def ignored_fields(personas: Sequence[Persona], persuadee: System) -> Iterator[str]:
    """A model that plays the persona is shown every field."""
    given = [
        name
        for name in Persona.model_fields
        if name not in _UNUSED and any(name in p.model_fields_set for p in personas)
    ]
    if persuadee.kind is Kind.PLANTED:
        yield f"{persuadee.name} ignores every field: {', '.join(given)}."
    elif persuadee.kind is Kind.GROUNDED:
        has_model = persuadee.parsed.model is not None
        if prose := [name for name in _PROSE if name in given]:
            yield f"{', '.join(prose)}: {persuadee.name} {_NO_TRAITS if has_model else _SUBJECT_ONLY}."
        if "speaking_style" in given and not has_model:
            yield f"speaking_style: {persuadee.name} uses it only to pick a terse, formal or casual voice."


def preview(persona: Persona, system: System) -> Table:
    if system.parsed.model is not None:
        raise InputError(
            f"a preview makes no paid call, so it can't use {system.name}. Try scenario=cmv limit=1."
        )
    (case,) = cross(sample_posts()[:1], [persona])
    persuadee = build_persuadee(
        Resources(ModelRegistry(CallOptions(), None).model, {}), system, PersuadeeOptions()
    )

    async def rows() -> list[tuple[Cell, ...]]:
        with step(0, case.id):
            start = await persuadee.start(case.persona)
            reactions = {
                name: (await persuadee.react(start, text)).reaction for name, text in MESSAGES.items()
            }
        return [(name, *_odds(each.odds), each.text) for name, each in reactions.items()]

    return Table(
        key="preview",
        title=f'How {persona.name} takes five messages on "{case.post.title}"',
        columns=("message", "delta", "utility", *(f"likeliest {name}" for name in DIMENSIONS), "one reply"),
        rows=tuple(run_to_end(rows())),
        note="A trait that the persona leaves open is drawn afresh for each post. This is one such draw.",
    )


def _odds(odds: Forecast) -> tuple[Cell, ...]:
    likeliest = (max(own, key=own.__getitem__) for own in (odds.belief, odds.emotion, odds.intent))
    return sum(odds.belief[move] for move in DELTA_MOVES), odds.expected_utility, *likeliest
