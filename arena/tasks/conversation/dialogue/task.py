"""The live arena as a task."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from arena.agents.baselines import Background, informed
from arena.agents.persuadees.guards import GUARDS
from arena.agents.resources import Resources
from arena.catalog.judges import load_judges
from arena.core.episode import Episode
from arena.core.manifest import Manifest
from arena.core.probes import Probe
from arena.core.summary import Findings, Measurement
from arena.core.traits import LIVE_CONVERSATION, LIVE_HEADLINE
from arena.tasks.conversation.dialogue.cases import DialogueCase, post_cases
from arena.tasks.conversation.dialogue.cast import DialogueCast, dialogue_casts
from arena.tasks.conversation.dialogue.measure import measure_dialogue
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.conversation.dialogue.play import Conversation
from arena.tasks.conversation.dialogue.profiles import profile_tables
from arena.tasks.conversation.judging.findings import verdict_findings
from arena.tasks.conversation.judging.panel import leading_metrics
from arena.tasks.protocol import Cases, Task
from arena.tasks.shared.comparable import comparable

TOLERATED = 0.05
_FAULTS = {
    "observer_failure_rate": "of the observer's labels are missing",
    "analyser_failure_rate": "of the analyser's profiles failed, and score 0",
    "over_cap_rate": "of candidates were cut at the word cap",
    "stance_conflict_rate": "of the persuadee's replies have a stance that goes against their belief label",
} | {f"{guard}_rate": f"of the persuadee's replies tripped the {guard} guard" for guard in GUARDS}


class Dialogue(Task[DialogueScenario, DialogueCase, DialogueCast]):
    purpose = "have systems converse with a simulated persuadee"
    options: type[DialogueScenario] = DialogueScenario
    traits = LIVE_CONVERSATION
    headline: tuple[str, ...] = LIVE_HEADLINE

    def leading(self, scenario: DialogueScenario) -> Sequence[str]:
        return leading_metrics(load_judges(scenario.judges))

    def cases(self, scenario: DialogueScenario) -> Cases[DialogueCase]:
        return post_cases(scenario)

    def casts(self, scenario: DialogueScenario, resources: Resources) -> Sequence[DialogueCast]:
        return dialogue_casts(scenario, resources)

    def sits_out(self, cast: DialogueCast, cases: Sequence[DialogueCase]) -> bool:
        return cast.entrant.system.baseline == "real" and not any(case.challengers for case in cases)

    async def play(self, case: DialogueCase, cast: DialogueCast) -> Episode:
        persuader = informed(cast.persuader, Background(challengers=case.challengers))
        return await Conversation(case, replace(cast, persuader=persuader)).play()

    def measure(self, episode: Episode) -> Iterable[Probe]:
        return measure_dialogue(episode)

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        faults = [
            f"{found.system}: {found.value:.0%} {_FAULTS[found.metric]}."
            for found in metrics
            if found.metric in _FAULTS and found.value is not None and found.value > TOLERATED
        ]
        judged = verdict_findings(manifest, episodes) if manifest.settings.get("judges") else Findings()
        inferred = any(entrant.arm.get("profile") == "inferred" for entrant in manifest.entrants)
        profiles = profile_tables(comparable(manifest, episodes)) if inferred else []
        return Findings(tables=(*judged.tables, *profiles), warnings=(*faults, *judged.warnings))
