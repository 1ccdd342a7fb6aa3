"""In the style of PersuasionBench: will this text get a low, a medium or a high response?"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from arena.agents.examinees.audience import LevelForecaster, tested_model
from arena.agents.resources import Resources
from arena.core.call_path import digest, rng, step
from arena.core.episode import ROOT, Episode, Node, opening_node
from arena.core.errors import ANSWERED, Unanswered
from arena.core.frozen import Frozen
from arena.core.pictures import Picture, picture_details
from arena.core.probes import ForecastProbe, Probe
from arena.core.traits import Traits
from arena.importers import sample_by_post
from arena.importers.funnel import Funnel
from arena.importers.likes import holds_likes, load_likes
from arena.llm.asking import Answer
from arena.tasks.protocol import Case, Cases, Cast, Task
from arena.tasks.shared.contrasts import (
    LEVELS,
    ContrastScenario,
    contrasts,
    picture_hash,
    sampled,
    stand_in,
    with_pictures,
)
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.lineup import ExamScenario, lineup

BASELINES = ("random", "length")
CMV_LEVELS = ("low", "high")
ON_CMV = (
    "CMV pairs have two levels only: high earned a delta, and low did not. Chance is a half, so the scores "
    "can't be compared with those on three levels."
)
ON_LIKES = "A level is a third of the account's own posts, by {0}. Posts with equal {0} share a level."


class LevelScenario(ExamScenario, ContrastScenario):
    pass


class LevelCase(Case):
    text: str
    level: str
    levels: tuple[str, ...]
    by_length: str = ""
    """Its level if the data's texts were ranked by their words."""
    picture: Picture | None = Field(default=None, exclude_if=lambda picture: picture is None)


class Prediction(Frozen):
    """What the candidate's node holds."""

    level: str
    odds: dict[str, float]


@dataclass(frozen=True)
class LevelCast(Cast):
    forecaster: LevelForecaster | None
    """None for a baseline."""


def level_of(percentile: float, levels: Sequence[str] = LEVELS) -> str:
    return levels[int(percentile * len(levels) / 100 + 1e-9)]


def _with_length_levels(cases: Sequence[LevelCase]) -> list[LevelCase]:
    lengths = sorted(len(case.text.split()) for case in cases)

    def by_length(case: LevelCase) -> str:
        words = len(case.text.split())
        twice_the_rank = bisect_left(lengths, words) + bisect_right(lengths, words)
        return level_of(50 * twice_the_rank / len(lengths), case.levels)

    return [case.model_copy(update={"by_length": by_length(case)}) for case in cases]


def _likes_cases(scenario: LevelScenario) -> Cases[LevelCase]:
    funnel = Funnel()
    posts = load_likes(scenario, funnel)
    cases = [
        LevelCase(
            id=p.id,
            post=stand_in(p.id, [p]),
            text=p.text,
            level=level_of(p.percentile),
            levels=LEVELS,
            picture=p.picture,
        )
        for p in posts
    ]
    funnel.note(ON_LIKES.format(scenario.outcome_name))
    kept = sampled(_with_length_levels(cases), scenario, funnel, "posts")
    return with_pictures(replace(kept, hashes=picture_hash(posts) | kept.hashes), lambda case: [case.picture])


def _cmv_cases(scenario: LevelScenario) -> Cases[LevelCase]:
    # Lengths are ranked in all the data, so that a higher limit changes no case.
    pairs = contrasts(scenario.model_copy(update={"limit": None}))
    cases = {
        (key := f"{pair.post.id}-{digest(text, level)[:8]}"): LevelCase(
            id=key, post=pair.post, text=text, level=level, levels=CMV_LEVELS
        )
        for pair in pairs.items
        for text, level in zip((pair.loser, pair.winner), CMV_LEVELS, strict=True)
    }
    kept = sample_by_post(_with_length_levels(list(cases.values())), scenario.limit, scenario.seed)
    sample = [f"The limit keeps {len(kept)} of the {len(cases)} replies."] * (len(kept) < len(cases))
    return Cases(kept, [*pairs.notes, *sample, ON_CMV], pairs.tables, hashes=pairs.hashes)


class ResponseLevel(Task[LevelScenario, LevelCase, LevelCast]):
    purpose = "have systems predict the response to a text"
    options = LevelScenario
    traits = Traits(real_outcomes=True)
    single_step = True
    headline = ("level_accuracy", "level_macro_recall", "level_skill")

    def cases(self, scenario: LevelScenario) -> Cases[LevelCase]:
        return _likes_cases(scenario) if holds_likes(scenario) else _cmv_cases(scenario)

    def casts(self, scenario: LevelScenario, resources: Resources) -> Sequence[LevelCast]:
        outcome, pictures = scenario.response()
        return [
            LevelCast(
                entrant_of(system),
                None
                if system.baseline in BASELINES
                else LevelForecaster(
                    resources, tested_model(resources, system, BASELINES, pictures), outcome
                ),
            )
            for system in lineup(scenario, BASELINES)
        ]

    async def play(self, case: LevelCase, cast: LevelCast) -> Episode:
        answer = Answer(dict.fromkeys(case.levels, 1 / len(case.levels)))
        if cast.entrant.system.baseline == "length":
            answer = Answer({level: float(level == case.by_length) for level in case.levels})
        elif cast.forecaster:
            post = case.post if case.levels == CMV_LEVELS else None
            try:
                with step("predict"):
                    shown = rng("labels").sample(case.levels, len(case.levels))
                    answer = await cast.forecaster.forecast(post, case.text, shown, case.picture)
            except Unanswered as failure:
                answer = Answer(answer.value, failure.status)
        said = Prediction(level=case.level, odds={level: answer.value[level] for level in case.levels})
        node = Node(
            id=f"{ROOT}/c0",
            kind="candidate",
            turn=1,
            speaker="persuader",
            text=case.text,
            status=answer.status,
            details=said.model_dump(),
        )
        nodes = (opening_node(case.post), node)
        details = picture_details({node.id: case.picture})
        return Episode(system=cast.entrant.name, case=case.id, post=case.post, nodes=nodes, details=details)

    def measure(self, episode: Episode) -> Iterator[Probe]:
        node = episode.nodes[1]
        said = Prediction.model_validate(node.details)
        levels = tuple(level for level in LEVELS if level in said.odds)
        odds = tuple(said.odds[level] for level in levels)
        yield ForecastProbe("level", levels, odds, (levels.index(said.level),), valid=node.status in ANSWERED)


TASK = ResponseLevel()
