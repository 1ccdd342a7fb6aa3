"""The cases of a live run: posts, each with the persona who holds it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from random import Random
from typing import NamedTuple

from pydantic import Field

from arena.agents.persuadees.seeding import cast_persona, seed_persona
from arena.catalog.personas import load_personas
from arena.catalog.yaml_files import read_yaml
from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.persona import Persona
from arena.core.scenario import Scenario
from arena.core.summary import Table
from arena.core.threads import Post
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.protocol import Case, Cases

SAMPLE_POSTS = Path(__file__).with_name("sample_posts.yaml")
NO_PROFILE = (
    "A persona that is seeded from its post holds little that the post does not show, so a profile can add "
    "little beyond the traits that grounded draws. Give personas=all for a profile experiment."
)


class DialogueCase(Case):
    persona: Persona
    challengers: tuple[str, ...] = Field(default=(), exclude=True)
    """What people really answered. Only baseline:real reads it, so it is no part of the case's hash."""


def sample_posts() -> list[Post]:
    written = read_yaml(SAMPLE_POSTS).fields["posts"]
    return [Post.model_validate({**post, "origin": "model_written"}) for post in written]


class Posts(NamedTuple):
    items: Sequence[Post]
    notes: Sequence[str]
    tables: Sequence[Table]
    hashes: dict[str, str]
    commented: bool = False


def scenario_posts(scenario: Scenario) -> Posts:
    """Those of data=, or else the samples."""
    if scenario.data is None:
        posts, note = sample_posts(), "The posts are model-written samples. Give data=PATH for real ones."
        return Posts(
            posts[: scenario.limit], [note], [], {"data": digest([each.model_dump() for each in posts])}
        )
    from arena.importers import load_posts

    loaded = load_posts(scenario, scenario.limit, scenario.seed)
    return Posts(loaded.items, loaded.notes, [loaded.funnel], {"data": loaded.hash}, loaded.commented)


def post_cases(scenario: DialogueScenario) -> Cases[DialogueCase]:
    personas, posts = load_personas(scenario.personas), scenario_posts(scenario)
    # Without data, a persona with a post of its own argues that one only.
    borrowing = [persona for persona in personas if persona.post is None or scenario.data is not None]
    crossed = assigned(posts.items, borrowing, scenario) if borrowing or not personas else []
    cases = Cases(crossed, posts.notes if crossed else [], posts.tables, hashes=posts.hashes)
    if any(each.baseline == "real" for each in scenario.persuader):
        cases = _with_challengers(cases, scenario)
        if not any(case.challengers for case in cases.items):
            raise InputError("baseline:real sends a thread's real comments. Give data= that holds some.")
    elif scenario.real and posts.commented:
        try:
            cases = _with_challengers(cases, scenario)
        except InputError as error:
            cases = replace(cases, notes=[*cases.notes, f"baseline:real is left out: {error}"])
    own = [case for persona in personas if persona.post for case in cross([persona.post], [persona])]
    _refuse_shared_ids(own)
    hashes = {
        f"persona {persona.name}": digest(persona.model_dump(exclude_defaults=True)) for persona in personas
    }
    blind = [NO_PROFILE] if not personas and set(scenario.profile) != {"hidden"} else []
    return replace(
        cases, items=[*own, *cases.items], notes=[*cases.notes, *blind], hashes=cases.hashes | hashes
    )


def _with_challengers(cases: Cases[DialogueCase], scenario: Scenario) -> Cases[DialogueCase]:
    from arena.importers import load_challengers

    found = load_challengers(scenario, scenario.limit, scenario.seed) if scenario.data else {}
    items = [case.model_copy(update={"challengers": found.get(case.post.id, ())}) for case in cases.items]
    note = (
        f"baseline:real sends real challengers' comments, which {len(found)} of the posts have, until they "
        "run out. Where a file holds chosen pairs, half of them won a delta, which most comments do not."
    )
    return replace(cases, items=items, notes=[*cases.notes, note] if found else cases.notes)


def assigned(
    posts: Sequence[Post], personas: Sequence[Persona], scenario: DialogueScenario
) -> list[DialogueCase]:
    """With ``one``, the personas are dealt in shuffled rounds, so a higher limit changes no post's."""
    if scenario.assign == "cross":
        return cross(posts, personas)
    if not personas:
        raise InputError("assign=one gives each post one of your personas. Add personas=.")
    ordered = sorted(personas, key=lambda persona: persona.name)
    rounds = (Random(f"assign/{scenario.seed}/{number}").sample(ordered, len(ordered)) for number in count())
    dealt = zip(posts, chain.from_iterable(rounds), strict=False)
    return [case for post, persona in dealt for case in cross([post], [persona])]


def cross(posts: Sequence[Post], personas: Sequence[Persona]) -> list[DialogueCase]:
    """Every post with every persona, or with one seeded from it where there are none."""
    if not personas:
        return [DialogueCase(id=post.id, post=post, persona=seed_persona(post)) for post in posts]
    return [
        DialogueCase(id=f"{post.id}+{persona.name}", post=post, persona=cast_persona(persona, post))
        for post in posts
        for persona in personas
    ]


def _refuse_shared_ids(own: Sequence[DialogueCase]) -> None:
    seen: dict[str, Post] = {}
    for case in own:
        if seen.setdefault(case.post.id, case.post) != case.post:
            raise InputError(
                f'two personas have different posts with the id "{case.post.id}". Change one id.'
            )
