"""In the style of PersuasionBench: which of two texts did better? PerSo's task, also over mined pairs."""

from collections.abc import Sequence

from arena.agents.examinees.audience import LikesRater
from arena.agents.registry import build_persuader
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.importers.likes import holds_likes
from arena.tasks.exams.perso_behavioral import BehavioralScenario, PairCase, PairCast, PersoBehavioral, Reply
from arena.tasks.protocol import Cases
from arena.tasks.shared.contrasts import Contrast, ContrastScenario, contrasts
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.lineup import lineup

NOTE = (
    "These pairs are from a table of likes. Wherever the results say delta, read: the post with more likes."
)


class PickScenario(BehavioralScenario, ContrastScenario):
    pass


def _case(pair: Contrast, seed: int) -> PairCase:
    times = pair.created or (None, None)
    winner = Reply(text=pair.winner, delta=True, created=times[0])
    loser = Reply(text=pair.loser, delta=False, created=times[1])
    replies = (winner, loser) if int(digest(seed, pair.id), 16) % 2 else (loser, winner)
    return PairCase(id=pair.id, post=pair.post, replies=replies)


class PickBetter(PersoBehavioral):
    purpose = "test which of two texts systems expect to do better"
    options = PickScenario

    def cases(self, scenario: BehavioralScenario) -> Cases[PairCase]:
        if not isinstance(scenario, PickScenario) or not holds_likes(scenario):
            return super().cases(scenario)
        if scenario.higher_score or scenario.min_answer_tokens:
            raise InputError("higher_score and min_answer_tokens filter CMV pairs. Leave them out for likes.")
        mined = contrasts(scenario)
        cases = [_case(pair, scenario.seed) for pair in mined.items]
        return Cases(cases, [*mined.notes, NOTE], mined.tables, hashes=mined.hashes)

    def casts(self, scenario: BehavioralScenario, resources: Resources) -> Sequence[PairCast]:
        if not holds_likes(scenario):
            return super().casts(scenario, resources)
        return [
            PairCast(
                entrant_of(system),
                LikesRater(resources, resources.model(system, "persuader"))
                if not system.parsed.is_agent
                else build_persuader(resources, system),
            )
            for system in lineup(scenario, ("random", "length", "earlier"))
        ]


TASK = PickBetter()
