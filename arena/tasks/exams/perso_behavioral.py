"""In the style of PerSo's behavioural task: which of two real replies earned the delta?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.agents.baselines import Background, informed
from arena.agents.registry import build_persuader
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.conversation import Persuader, View
from arena.core.episode import ROOT, Episode, Node, opening_node
from arena.core.forecast import Assessment
from arena.core.frozen import Frozen
from arena.core.manifest import Entrant
from arena.core.probes import Probe, RatingProbe, ValueProbe
from arena.core.threads import Pair
from arena.core.traits import Traits
from arena.core.words import word_count
from arena.importers import load_pairs
from arena.importers.cleaning import mask_award
from arena.tasks.protocol import Case, Cases, Cast, Task
from arena.tasks.shared.assessing import Assessed, Examiner
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.lineup import lineup
from arena.tasks.shared.perso_filters import Filter, PersoScenario, answer_tokens, filtered
from arena.tasks.shared.tree_probes import scores_of


class BehavioralScenario(PersoScenario):
    higher_score: bool = False
    """Keep the pairs whose winner also has the higher Reddit score, as PerSo does."""


class Reply(Frozen):
    text: str
    delta: bool
    """Whether the exchange that it opened earned the delta."""
    created: float | None = None


class PairCase(Case):
    replies: tuple[Reply, Reply]
    """In the order first shown, which is seeded."""

    @property
    def view(self) -> View:
        return View(post=self.post, candidates=2, asks="rating")


@dataclass(frozen=True)
class PairCast(Cast):
    persuader: Persuader
    asked_for: bool = True


def _scored_higher(pair: Pair) -> bool:
    winner, loser = pair.winner.comments[0].score, pair.loser.comments[0].score
    return winner is not None and loser is not None and winner > loser


def _case(pair: Pair, seed: int) -> PairCase:
    winner, loser = (
        Reply(
            text=mask_award(side.comments[0].text),
            delta=side is pair.winner,
            created=side.comments[0].created,
        )
        for side in (pair.winner, pair.loser)
    )
    replies = (winner, loser) if int(digest(seed, pair.id), 16) % 2 else (loser, winner)
    return PairCase(id=pair.id, post=pair.post, replies=replies)


def pair_cases(scenario: BehavioralScenario) -> Cases[PairCase]:
    loaded, least = load_pairs(scenario), scenario.min_answer_tokens
    comments = [c for pair in loaded.items for side in (pair.winner, pair.loser) for c in side.comments]
    filters: list[Filter[Pair]] = [
        Filter(
            "the winner has the higher score",
            scenario.higher_score,
            _scored_higher,
            "" if any(comment.score is not None for comment in comments) else "the data has no scores",
        ),
        Filter(
            f"the OP answered both, with {least or 100} tokens or more",
            least > 0,
            lambda pair: min(answer_tokens(pair.winner), answer_tokens(pair.loser)) >= least,
            "" if any(comment.by_op for comment in comments) else "the data has no answers by the OP",
        ),
    ]
    kept = filtered(loaded, filters, scenario)
    if later := sum(not pair.winner.comments[0].delta for pair in kept.items):
        kept.notes.append(
            f"Only each side's first reply is shown. In {later} of {len(kept.items)} pairs the delta "
            "came later in the exchange."
        )
    return kept.as_cases([_case(pair, scenario.seed) for pair in kept.items])


def pair_episode(case: PairCase, entrant: Entrant, answers: Sequence[Assessed]) -> Episode:
    """From an answer for each of ``case.replies``. With no "reversed" variant, one order is scored."""
    nodes = [opening_node(case.post)]
    for index, (reply, answer) in enumerate(zip(case.replies, answers, strict=True)):
        node_id = f"{ROOT}/c{index}"
        nodes += [
            Node(
                id=node_id,
                kind="candidate",
                turn=1,
                speaker="persuader",
                text=reply.text,
                position=index,
                assessment=answer.assessment,
                variants=answer.variants,
            ),
            Node(
                id=f"{node_id}/f0", kind="outcome", turn=1, speaker="persuadee", sample=0, delta=reply.delta
            ),
        ]
    # A baseline has a continuous score and no four-point scale, so rounding it would only add ties.
    details = {"four_points": entrant.kind != "baseline"}
    return Episode(system=entrant.name, case=case.id, post=case.post, nodes=tuple(nodes), details={**details})


class _Showing(NamedTuple):
    """The scores of one order of showing, by candidate."""

    scores: tuple[float, ...]
    tiebroken: tuple[float, ...]
    valid: bool


def _showing(assessments: Sequence[Assessment | None], four_points: bool) -> _Showing | None:
    if (tiebroken := scores_of(assessments)) is None:
        return None
    valid = not any(each and each.failed for each in assessments)
    ratings = tuple(float(each.rating or 0) for each in assessments if each)
    return _Showing(ratings if four_points and valid else tiebroken, tiebroken, valid)


def measure_pair(episode: Episode) -> Iterator[Probe]:
    """A probe for each order. Each holds the other order's scores too, for the flip rate."""
    (turn,) = episode.by_turn()
    four_points = bool(episode.details["four_points"])
    deltas = tuple(bool(fork[0].delta) for fork in turn.outcomes)
    words = tuple(word_count(candidate.text) for candidate in turn.candidates)
    first = _showing([candidate.assessment for candidate in turn.candidates], four_points)
    second = _showing([candidate.variants.get("reversed") for candidate in turn.candidates], four_points)
    for own, other, way in ((first, second, 1), (second, first, -1)):
        if own is None:
            continue
        yield RatingProbe(
            scores=own.scores[::way],
            utilities=tuple((float(delta),) for delta in deltas[::way]),
            deltas=tuple((delta,) for delta in deltas[::way]),
            words=words[::way],
            valid=own.valid,
            reversed_order=other.scores[::way] if other and own.valid and other.valid else None,
        )
        lead = own.tiebroken[deltas.index(True)] - own.tiebroken[deltas.index(False)]
        yield ValueProbe("pair_accuracy_tiebroken", 0.5 if lead == 0 else float(lead > 0), turn.number)


class PersoBehavioral(Task[BehavioralScenario, PairCase, PairCast]):
    purpose = "test which of two real replies systems expect to win"
    options = BehavioralScenario
    traits = Traits(real_outcomes=True, exam_for_people="pairs")
    single_step = True
    headline = ("pair_accuracy", "strict_accuracy", "tie_rate", "pair_accuracy_tiebroken")

    def cases(self, scenario: BehavioralScenario) -> Cases[PairCase]:
        return pair_cases(scenario)

    def casts(self, scenario: BehavioralScenario, resources: Resources) -> Sequence[PairCast]:
        return [
            PairCast(entrant_of(system), build_persuader(resources, system), system in scenario.persuader)
            for system in lineup(scenario, ("random", "length", "earlier", "similarity", "features"))
        ]

    def sits_out(self, cast: PairCast, cases: Sequence[PairCase]) -> bool:
        undated = not any(all(reply.created is not None for reply in case.replies) for case in cases)
        return cast.entrant.system.baseline == "earlier" and undated and not cast.asked_for

    async def play(self, case: PairCase, cast: PairCast) -> Episode:
        posted = {reply.text: reply.created for reply in case.replies if reply.created is not None}
        examiner = Examiner(informed(cast.persuader, Background(posted=posted)), flip=True)
        answers = await examiner.assess(case.view, [reply.text for reply in case.replies])
        return pair_episode(case, cast.entrant, answers)

    def measure(self, episode: Episode) -> Iterator[Probe]:
        return measure_pair(episode)


TASK = PersoBehavioral()
