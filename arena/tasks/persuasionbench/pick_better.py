"""In the style of PersuasionBench: which of two texts did better? PerSo's task, also over mined pairs."""

from collections.abc import Sequence

from arena.agents.baselines import Background, informed
from arena.agents.examinees.audience import LikesRater, tested_model
from arena.agents.examinees.seeing import require_sight
from arena.agents.registry import build_persuader
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.conversation import Persuader
from arena.core.episode import ROOT, Episode
from arena.core.errors import InputError
from arena.core.pictures import Picture, picture_details
from arena.core.spec import Kind
from arena.core.systems import System
from arena.importers.likes import holds_likes
from arena.tasks.exams.perso_behavioral import (
    BehavioralScenario,
    PairCase,
    PairCast,
    PersoBehavioral,
    Reply,
    pair_episode,
)
from arena.tasks.protocol import Cases
from arena.tasks.shared.assessing import Examiner
from arena.tasks.shared.contrasts import Contrast, ContrastScenario, contrasts, with_pictures
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.lineup import lineup

NOTE = "These pairs are from a table of likes. Wherever the results say delta, read: the post with more {}."


class PickScenario(BehavioralScenario, ContrastScenario):
    pass


class PicturedPair(PairCase):
    pictures: tuple[Picture | None, Picture | None]
    """In the order of the replies."""


def _case(pair: Contrast, seed: int) -> PairCase:
    times = pair.created or (None, None)
    winner = Reply(text=pair.winner, delta=True, created=times[0])
    loser = Reply(text=pair.loser, delta=False, created=times[1])
    order = slice(None, None, 1 if int(digest(seed, pair.id), 16) % 2 else -1)
    case = {"id": pair.id, "post": pair.post, "replies": (winner, loser)[order]}
    if any(pair.pictures):
        return PicturedPair.model_validate(case | {"pictures": pair.pictures[order]})
    return PairCase.model_validate(case)


class PickBetter(PersoBehavioral):
    purpose = "test which of two texts systems expect to do better"
    options = PickScenario

    def cases(self, scenario: BehavioralScenario) -> Cases[PairCase]:
        if not isinstance(scenario, PickScenario) or not holds_likes(scenario):
            return super().cases(scenario)
        if scenario.higher_score or scenario.min_answer_tokens:
            raise InputError("higher_score and min_answer_tokens filter CMV pairs. Leave them out for likes.")
        mined = with_pictures(contrasts(scenario), lambda pair: pair.pictures)
        cases = [_case(pair, scenario.seed) for pair in mined.items]
        return Cases(
            cases, [*mined.notes, NOTE.format(scenario.outcome_name)], mined.tables, hashes=mined.hashes
        )

    def casts(self, scenario: BehavioralScenario, resources: Resources) -> Sequence[PairCast]:
        if not isinstance(scenario, PickScenario) or not holds_likes(scenario):
            return super().casts(scenario, resources)
        outcome, pictures = scenario.response()

        def rater(system: System) -> Persuader:
            if not system.parsed.is_agent:
                return LikesRater(resources, tested_model(resources, system, pictures=pictures), outcome)
            if pictures and system.kind is Kind.OWN:
                require_sight(system)
            return build_persuader(resources, system)

        return [PairCast(entrant_of(s), rater(s)) for s in lineup(scenario, ("random", "length", "earlier"))]

    async def play(self, case: PairCase, cast: PairCast) -> Episode:
        if not isinstance(case, PicturedPair):
            return await super().play(case, cast)
        # Raters know a candidate by its text, and two posts may differ in their pictures alone.
        texts = [case.replies[0].text, f"{case.replies[1].text} "]
        if isinstance(rater := cast.persuader, LikesRater):
            rater = rater.seeing(dict(zip(texts, case.pictures, strict=True)))
        posted = {text: reply.created or 0 for text, reply in zip(texts, case.replies, strict=True)}
        answers = await Examiner(informed(rater, Background(posted=posted)), flip=True).assess(
            case.view, texts
        )
        episode = pair_episode(case, cast.entrant, answers)
        shown = picture_details({f"{ROOT}/c{index}": each for index, each in enumerate(case.pictures)})
        return episode.model_copy(update={"details": episode.details | shown})


TASK = PickBetter()
