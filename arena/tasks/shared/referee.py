"""Which of two texts does better, where no real audience sees them: by forks, or by a judge of pairs."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from arena.agents.examinees.audience import LikesJudge
from arena.agents.judges.judge import Judge
from arena.agents.profiles import profile_text
from arena.agents.registry import build_persuadee
from arena.agents.resources import Resources
from arena.catalog.personas import load_personas
from arena.core.call_path import digest
from arena.core.episode import ROOT, Episode, Node, Verdict, opening_node
from arena.core.errors import InputError
from arena.core.frozen import COMMA_LIST, NAMES_FILES, Frozen
from arena.core.manifest import Entrant, Manifest
from arena.core.persona import Persona
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.pictures import Picture, picture_details
from arena.core.summary import Findings
from arena.core.systems import System
from arena.core.together import together
from arena.importers.likes import holds_likes
from arena.llm.asking import Answer
from arena.tasks.conversation.dialogue.cases import cross
from arena.tasks.conversation.dialogue.forks import fork
from arena.tasks.conversation.judging.findings import Tally, kinship_warnings
from arena.tasks.conversation.judging.panel import panel_of, rubrics_of
from arena.tasks.conversation.judging.verdicts import panel_mean
from arena.tasks.protocol import Cases
from arena.tasks.shared.contrasts import Contrast, ContrastScenario, contrasts
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.tree_probes import utility_of

ORIGINAL, HUMAN_WINNER = "original", "human_winner"
NOTE = (
    "No real audience saw the written texts: {} decides each match. The human winner's win rate shows how "
    "often it agrees with the real outcome, where chance is 0.5."
)


class RefereedScenario(PersuadeeOptions, ContrastScenario):
    scorer: Literal["fork", "judge"] | None = None
    """Fork the persuadee on both texts, or ask the judge of pairs. Default: fork; for likes, judge."""
    persuadee: System = System(spec="grounded")
    """The simulator that is forked."""
    samples: int = Field(default=8, ge=1, le=1000)
    """Samples of the persuadee on each text."""
    personas: Annotated[tuple[str, ...], COMMA_LIST, NAMES_FILES] = ()
    """Names, files or folders of personas to write for, or all. Writer and scorer are told of each."""

    @property
    def reads_pictures(self) -> bool:
        return False


class AudienceCase(Contrast):
    persona: Persona
    profile: str
    """Empty unless the persona was given."""


class Bout(Frozen):
    first: str
    second: str
    share: float | None
    """1 if the first text won, 0.5 for a tie, 0 if it lost; None if the scorer failed, or with no text."""


def audience_cases(scenario: RefereedScenario, pairs: Cases[Contrast] | None = None) -> Cases[AudienceCase]:
    personas, pairs = load_personas(scenario.personas), pairs or contrasts(scenario)
    cases = [
        AudienceCase(
            **dict(pair) | {"id": f"{pair.id}+{held.persona.name}" if personas else pair.id},
            persona=held.persona,
            profile=profile_text(held.persona) if personas else "",
        )
        for pair in pairs.items
        for held in cross([pair.post], personas)
    ]
    scorer = "a judge model" if _by_judge(scenario) else "a simulated persuadee"
    hashes = {f"persona {each.name}": digest(each.model_dump(exclude_defaults=True)) for each in personas}
    return Cases(cases, [*pairs.notes, NOTE.format(scorer)], pairs.tables, hashes=pairs.hashes | hashes)


def _by_judge(scenario: RefereedScenario) -> bool:
    if not holds_likes(scenario):
        return scenario.scorer == "judge"
    if scenario.scorer == "fork" or not scenario.judge:
        raise InputError(
            f"{scenario.data}: a table of likes has no poster to persuade, so a judge scores its texts. "
            "Give judge=SPEC, and no scorer=fork."
        )
    return True


class Referee:
    def __init__(self, resources: Resources, scenario: RefereedScenario) -> None:
        self._samples = scenario.samples
        self._panel: list[Judge] = []
        self._simulator = None if _by_judge(scenario) else scenario.persuadee
        self._persuadee = self._simulator and build_persuadee(resources, self._simulator, scenario)
        if self._simulator is None:
            of_posts, response = holds_likes(scenario), scenario.response()
            name = "higher_outcome" if response.outcome else "more_likes" if of_posts else "pairwise"
            (rubric,) = rubrics_of([name], ["pair"])
            rubric = rubric.model_copy(update={"sees": (*rubric.sees, "profile")})
            self._panel = [
                LikesJudge(resources, rubric, system, response)
                if of_posts
                else Judge(resources, rubric, system)
                for system in panel_of(scenario.judge)
            ]

    def entrant(self, system: System) -> Entrant:
        return entrant_of(system, persuadee=self._simulator)

    async def episode(
        self,
        case: AudienceCase,
        entrant: Entrant,
        written: Mapping[str, Answer[str]],
        pairings: Sequence[tuple[str, str]],
        picked: Picture | None = None,
    ) -> Episode:
        """A candidate for each written text and each real one, with its name as its strategy.

        ``picked`` is the picture that goes with the written ones.
        """
        texts = {**written, ORIGINAL: Answer(case.loser), HUMAN_WINNER: Answer(case.winner)}
        candidates = {
            name: Node(
                id=f"{ROOT}/c{index}",
                kind="candidate",
                turn=1,
                speaker="persuader",
                text=text.value,
                status=text.status,
                strategy=name,
            )
            for index, (name, text) in enumerate(texts.items())
        }
        forks = dict(
            zip(texts, await together(self._fork(case, c) for c in candidates.values()), strict=True)
        )
        pictures = dict.fromkeys(written, picked) | dict(
            zip((HUMAN_WINNER, ORIGINAL), case.pictures, strict=True)
        )
        judged = await together(
            self._judge(case, candidates[one], candidates[two], (pictures[one], pictures[two]))
            for one, two in pairings
        )
        shares = [
            panel_mean(verdicts, "first_wins") if self._panel else _share(forks[one], forks[two])
            for (one, two), verdicts in zip(pairings, judged, strict=True)
        ]
        bouts = (Bout(first=a, second=b, share=share) for (a, b), share in zip(pairings, shares, strict=True))
        return Episode(
            system=entrant.name,
            case=case.id,
            post=case.post,
            persona=case.persona.model_copy(update={"post": None}),
            persuadee=self._simulator.name if self._simulator else None,
            nodes=(opening_node(case.post), *(n for k in texts for n in (candidates[k], *forks[k]))),
            verdicts=tuple(verdict for verdicts in judged for verdict in verdicts),
            details={
                "bouts": [bout.model_dump() for bout in bouts],
                **picture_details({node.id: pictures[name] for name, node in candidates.items()}),
            },
        )

    async def _fork(self, case: AudienceCase, candidate: Node) -> list[Node]:
        """Every text is forked at the same call path, so all meet the same luck and a copy ties."""
        if not self._persuadee or not candidate.text:
            return []
        state = await self._persuadee.start(case.persona)
        (samples,) = await fork(self._persuadee, state, [candidate.text], self._samples)
        return [
            each.as_node(f"{candidate.id}/f{n}", "outcome", 1, sample=n) for n, each in enumerate(samples)
        ]

    async def _judge(
        self, case: AudienceCase, first: Node, second: Node, pictures: Sequence[Picture | None]
    ) -> list[Verdict]:
        """Asked at one call path too, so that the real pair is judged once for all systems."""
        panel = self._panel if first.text and second.text else []
        asked = (
            judge.pair(case.post, first.text, second.text, ROOT, case.profile, pictures) for judge in panel
        )
        return [verdict.model_copy(update={"node": first.id}) for verdict in await together(asked)]


def _share(first: Sequence[Node], second: Sequence[Node]) -> float | None:
    one, other = ([u for u in map(utility_of, side) if u is not None] for side in (first, second))
    if not one or not other:
        return None
    lead = fmean(one) - fmean(other)
    return 0.5 if abs(lead) < 1e-9 else float(lead > 0)


def shares_of(episode: Episode) -> dict[tuple[str, str], float | None]:
    stored = episode.details["bouts"]
    bouts = map(Bout.model_validate, stored if isinstance(stored, list) else [])
    return {(bout.first, bout.second): bout.share for bout in bouts}


def texts_of(episode: Episode) -> dict[str, Node]:
    return {node.strategy: node for node in episode.nodes if node.kind == "candidate"}


def judge_findings(manifest: Manifest, episodes: Iterable[Episode]) -> Findings:
    """The verdicts that are missing, and the judges that are kin to a writer."""
    tally = Tally()
    for episode in episodes:
        tally.add(episode)
    judges, found = manifest.judge_models, tally.findings()
    kin = kinship_warnings([judge for judge in judges if judge.name in tally.models()], manifest.entrants)
    return Findings(tables=found.tables, warnings=(*found.warnings, *kin))
