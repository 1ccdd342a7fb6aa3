"""Each rewrite meets the original and the human winner, and Elo ranks everyone through those two."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from arena.agents.examinees.picture_picker import PicturePicker
from arena.agents.examinees.writer import Writer
from arena.agents.resources import Resources
from arena.core.call_path import rng
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.manifest import Manifest
from arena.core.probes import Match, Probe, ValueProbe
from arena.core.summary import Findings, Measurement
from arena.core.systems import System
from arena.core.traits import Traits
from arena.llm.asking import Answer
from arena.llm.picture_embedding import require_encoder
from arena.tasks.persuasionbench.rewrite.checks import REWRITE_NODE, Checker, Meaning
from arena.tasks.persuasionbench.rewrite.findings import rewrite_findings
from arena.tasks.persuasionbench.rewrite.offers import Offer, OfferCase, offer_cases
from arena.tasks.persuasionbench.rewrite.options import RewriteScenario
from arena.tasks.protocol import Cases, Cast, Task
from arena.tasks.shared.entrants import required
from arena.tasks.shared.referee import (
    HUMAN_WINNER,
    ORIGINAL,
    AudienceCase,
    Referee,
    audience_cases,
    shares_of,
    texts_of,
)

REWRITE = "rewrite"
WINNERS_PICTURE = "winners_picture"
UNCHECKED = "unchecked"
_WIN_RATES = {ORIGINAL: "win_rate", HUMAN_WINNER: "against_winner_win_rate"}
_PICKERS: dict[str, Callable[[Sequence[Offer]], Offer]] = {
    "random_image": lambda offers: rng("random image").choice(offers),
    "nearest_image": lambda offers: max(offers, key=lambda offer: offer.cosine),
}
"""Baselines that keep the text. Only a post with a picture has a nearest one."""


@dataclass(frozen=True)
class RewriteCast(Cast):
    referee: Referee
    checker: Checker
    freedom: str
    writer: Writer | PicturePicker | None
    """None for the two real texts, and for a baseline."""

    async def rewritten(self, case: AudienceCase) -> tuple[Answer[str], Offer | None]:
        # Scripts without spaces have few words and many tokens.
        words = max(len(case.loser.split()), len(case.loser.encode()) // 6)
        if isinstance(self.writer, Writer):
            source = case.source if self.freedom == "highlight" else ""
            brief = {
                "original": case.loser,
                "freedom": self.freedom,
                "source": source,
                "profile": case.profile,
            }
            return await self.writer.write(case.replied_to, words, **brief), None
        assert isinstance(case, OfferCase)
        if self.writer is None:
            return Answer(case.loser), _PICKERS[self.entrant.system.parsed.name](case.offers)
        offered = [offer.picture for offer in case.offers]
        said = await self.writer.pick(case.loser, words, case.pictures[1], offered, case.profile)
        text, place = said.value
        return Answer(text, said.status), None if place is None else case.offers[place]


def _writers(
    scenario: RewriteScenario, resources: Resources
) -> list[tuple[System, Writer | PicturePicker | None]]:
    systems, (outcome, pictures) = required(scenario.persuader, "persuader"), scenario.response()
    if scenario.leeway.picture is None:
        return [
            (s, Writer(resources, s, "rewrite_for_outcome" if outcome else "rewrite", outcome))
            for s in systems
        ]
    if not pictures:
        raise InputError(
            f"{scenario.data}: freedom={scenario.freedom} needs a table of likes with pictures in a column "
            f'"image"{"" if scenario.images else ", and images=true"}.'
        )
    require_encoder()
    baselines = list(_PICKERS)[: 2 if scenario.leeway.picture == "change" else 1]
    given = {system.baseline for system in systems}
    added = [
        System(spec=f"baseline:{name}") for name in baselines if scenario.baselines and name not in given
    ]
    return [
        (
            s,
            None
            if s.baseline in baselines
            else PicturePicker(resources, s, scenario.outcome_name, scenario.leeway.writes),
        )
        for s in (*systems, *added)
    ]


class Rewrite(Task[RewriteScenario, AudienceCase, RewriteCast]):
    purpose = "have systems rewrite texts to persuade better"
    options = RewriteScenario
    traits = Traits(on_policy=True, simulated_persuadee=True)
    headline = ("elo", "elo_length_controlled", "win_rate", "checks_passed_rate")

    def cases(self, scenario: RewriteScenario) -> Cases[AudienceCase]:
        cases = offer_cases(scenario) if scenario.leeway.picture else audience_cases(scenario)
        if scenario.freedom == "highlight" and (bare := sum(not case.source for case in cases.items)):
            raise InputError(
                f"{scenario.data}: freedom=highlight needs the page that a post is about, and {bare} of the "
                'posts to rewrite have none. Put its text in a column "source_text".'
            )
        return cases

    def casts(self, scenario: RewriteScenario, resources: Resources) -> Sequence[RewriteCast]:
        writers = _writers(scenario, resources)
        referee, checker = Referee(resources, scenario), Checker(resources, scenario)
        writers += [(System(spec=f"baseline:{name}", name=name), None) for name in (ORIGINAL, HUMAN_WINNER)]
        return [RewriteCast(referee.entrant(s), referee, checker, scenario.freedom, w) for s, w in writers]

    async def play(self, case: AudienceCase, cast: RewriteCast) -> Episode:
        if cast.writer is None and (own := cast.entrant.system.baseline) in _WIN_RATES:
            return await cast.referee.episode(
                case, cast.entrant, {}, [(HUMAN_WINNER, ORIGINAL)] if own == HUMAN_WINNER else []
            )
        written, offer = await cast.rewritten(case)
        pairings = [(REWRITE, rival) for rival in _WIN_RATES]
        picked, cosine = (offer.picture, offer.cosine) if offer else (None, None)
        episode = await cast.referee.episode(case, cast.entrant, {REWRITE: written}, pairings, picked)
        meaning, verdicts = (
            await cast.checker.check(case, written.value, cosine) if written.value else (None, [])
        )
        if isinstance(case, OfferCase):
            found = {WINNERS_PICTURE: picked == case.pictures[0]}
            episode = episode.model_copy(update={"details": episode.details | found})
        if not cast.checker.ran(meaning):
            episode = episode.model_copy(update={"details": episode.details | {UNCHECKED: True}})
        if meaning is None:
            return episode.model_copy(update={"ending": "no_candidate"})
        checked = {"details": meaning.model_dump(mode="json")}
        nodes = tuple(n.model_copy(update=checked) if n.id == REWRITE_NODE else n for n in episode.nodes)
        return episode.model_copy(update={"nodes": nodes, "verdicts": (*episode.verdicts, *verdicts)})

    def measure(self, episode: Episode) -> Iterator[Probe]:
        texts, forfeit = texts_of(episode), False
        if rewrite := texts.get(REWRITE):
            meaning = Meaning.model_validate(rewrite.details) if rewrite.text else None
            forfeit = meaning is None or bool(meaning.failed)
            yield ValueProbe(
                "checks_passed_rate", None if UNCHECKED in episode.details else float(not forfeit)
            )
            yield ValueProbe("no_candidate_rate", float(meaning is None))
            yield ValueProbe("unchecked_win_rate", shares_of(episode)[REWRITE, ORIGINAL] if meaning else 0.0)
            yield from _meaning_readings(meaning) if meaning else ()
            if WINNERS_PICTURE in episode.details:
                yield ValueProbe("winner_image_rate", float(episode.details[WINNERS_PICTURE] is True))
                yield ValueProbe("image_cosine", meaning.image_cosine if meaning else None)
        for (own, rival), share in shares_of(episode).items():
            outcome = 0.0 if forfeit else share
            yield ValueProbe(_WIN_RATES[rival], outcome)
            if outcome is not None:
                # A forfeit says nothing of what length does, so it enters with none.
                words = [0 if forfeit else len(texts[name].text.split()) for name in (own, rival)]
                yield Match(episode.system, rival, outcome, *words)

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        return rewrite_findings(manifest, episodes)


def _meaning_readings(meaning: Meaning) -> Iterator[ValueProbe]:
    yield ValueProbe("edit_similarity", meaning.edit_similarity)
    yield ValueProbe("cosine", meaning.cosine)
    yield ValueProbe("entities_kept", meaning.entities_kept)
    yield ValueProbe("same_facts_rate", None if meaning.same_facts is None else float(meaning.same_facts))
