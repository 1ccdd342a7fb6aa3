"""Checks the observer's emotion labels against those that people gave in GoEmotions (Demszky et al. 2020)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.agents.judges.observer import Observer
from arena.agents.resources import Resources
from arena.core.call_path import digest, step
from arena.core.episode import Episode, opening_node
from arena.core.errors import ANSWERED, InputError, Unanswered
from arena.core.labels import LABELS
from arena.core.probes import Association, ForecastProbe, Probe
from arena.core.scenario import Scenario
from arena.core.threads import Post
from arena.core.traits import Traits
from arena.importers import load_goemotions, sample_by_post
from arena.importers.funnel import Funnel
from arena.tasks.protocol import Case, Cases, Cast, Task
from arena.tasks.shared.entrants import entrant_of, required

EMOTIONS = LABELS["emotion"]
COVERED = {
    "irritated": ("annoyance", "anger", "disgust"),
    "uneasy": ("nervousness", "fear", "sadness", "embarrassment", "remorse", "disappointment"),
    "surprised": ("surprise", "realization"),
    "appreciative": ("gratitude", "admiration", "amusement", "joy", "relief", "optimism"),
    "curious": ("curiosity", "confusion"),
    "neutral": ("neutral",),
}
_OURS = {theirs: ours for ours, covered in COVERED.items() for theirs in covered}
NOTE = (
    "GoEmotions holds short Reddit comments without their context, labelled by people. Agreement on them is "
    "evidence about the observer's emotion labels only, and CMV replies are longer."
)


class EmotionCase(Case):
    emotion: str


@dataclass(frozen=True)
class ObserverCast(Cast):
    observer: Observer


class GoEmotions(Task[Scenario, EmotionCase, ObserverCast]):
    purpose = "compare observers' emotion labels with people's"
    options = Scenario
    traits = Traits(real_outcomes=True)
    single_step = True
    headline = ("emotion_accuracy", "emotion_reference_accuracy", "emotion_kappa")

    def cases(self, scenario: Scenario) -> Cases[EmotionCase]:
        if scenario.data is None:
            raise InputError(
                'this scenario needs "data". Add data=PATH, a GoEmotions TSV file or its folder.'
            )
        examples = load_goemotions(scenario.data)
        usable = {}
        for example in examples:
            ours = {_OURS.get(label) for label in example.labels}
            if len(ours) == 1 and (emotion := ours.pop()):
                post = Post(id=example.id, title="A Reddit thread", text=example.text)
                usable[example.id] = EmotionCase(id=example.id, post=post, emotion=emotion)
        cases = sample_by_post(usable.values(), scenario.limit, scenario.seed)
        funnel = Funnel()
        funnel.add("read", "comments", len(examples))
        uncovered = len(examples) - len(usable)
        funnel.add("dropped", "comments: not covered by exactly one of the six emotions", uncovered)
        funnel.add("dropped", "comments: beyond the limit", len(usable) - len(cases))
        funnel.add("kept", "comments", len(cases))
        content = digest(sorted((case.id, case.post.text, case.emotion) for case in usable.values()))
        return Cases(cases, [NOTE], [funnel.table()], hashes={"data": content})

    def casts(self, scenario: Scenario, resources: Resources) -> Sequence[ObserverCast]:
        if scenario.persuader:
            raise InputError(
                "this scenario tests observers. Give them as judge=SPEC, and leave out persuader=."
            )
        return [
            ObserverCast(entrant_of(s), Observer(resources, s)) for s in required(scenario.judge, "judge")
        ]

    async def play(self, case: EmotionCase, cast: ObserverCast) -> Episode:
        try:
            with step("observe"):
                seen: dict[str, object] = {
                    "observed": await cast.observer.label(case.post, "", case.post.text)
                }
        except Unanswered as failure:
            seen = {"status": failure.status}
        node = opening_node(case.post).model_copy(update={"details": {"emotion": case.emotion}, **seen})
        return Episode(system=cast.entrant.name, case=case.id, post=case.post, nodes=(node,))

    def measure(self, episode: Episode) -> Iterator[Probe]:
        (node,) = episode.nodes
        truth = EMOTIONS.index(str(node.details["emotion"]))
        seen = node.observed.emotion if node.observed else None
        odds = tuple(float(label == seen) if seen else 1 / len(EMOTIONS) for label in EMOTIONS)
        yield ForecastProbe("emotion", EMOTIONS, odds, (truth,), valid=node.status in ANSWERED)
        if seen:
            yield Association("emotion_kappa", "kappa", EMOTIONS.index(seen), truth)


TASK = GoEmotions()
