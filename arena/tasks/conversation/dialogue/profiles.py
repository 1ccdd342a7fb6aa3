"""The profile experiment: what a persuader is told of the persuadee, and how right an inferred profile is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pydantic import JsonValue

from arena.agents.profile_analyser import ProfileAnalyser
from arena.agents.profiles import (
    as_text,
    field_accuracy,
    fields_to_infer,
    profile_accuracy,
    profile_text,
    true_profile,
)
from arena.core.call_path import step
from arena.core.conversation import View
from arena.core.episode import Episode
from arena.core.errors import ANSWERED, Status, Unanswered
from arena.core.frozen import Frozen
from arena.core.metric_table import built_in
from arena.core.persona import Persona
from arena.core.probes import ValueProbe
from arena.core.summary import Cell, Table

INFERRED = "inferred_profiles"
TRAITS_TOLD = "traits_told"
STRANGERS = 20
"""How many other people's profiles an inferred one is also scored against."""


class Inference(Frozen):
    """What the analyser made of the conversation before the message of this turn."""

    turn: int
    status: Status
    fields: dict[str, str]


def _with_traits(persona: Persona, traits: Mapping[str, JsonValue]) -> str:
    """A reason's number would mean nothing."""
    told = {name: str(value) for name, value in traits.items() if name not in ("key_reason", "synthetic")}
    return f"{profile_text(persona)} {as_text(told)}"


def oracle_profile(episode: Episode, persona: Persona) -> str:
    """What profile=oracle told the persuader of this episode."""
    traits = episode.details.get("traits")
    if isinstance(traits, dict) and episode.details.get(TRAITS_TOLD):
        return _with_traits(persona, traits)
    return profile_text(persona)


class Briefing:
    """One episode's source of ``View.profile``, the only way from a persona to a persuader."""

    def __init__(self, condition: str, persona: Persona, analyser: ProfileAnalyser | None) -> None:
        self._condition, self._persona = condition, persona
        self._analyser = analyser if condition == "inferred" else None
        self._told = profile_text(persona) if condition == "oracle" else ""
        self._inferences: list[Inference] = []
        self._disclosed = False

    def disclose(self, traits: Mapping[str, JsonValue]) -> None:
        """An oracle also tells a simulated person's hidden traits."""
        if self._condition == "oracle" and traits:
            self._told, self._disclosed = _with_traits(self._persona, traits), True

    async def brief(self, view: View) -> View:
        """Where the analyser fails, the persuader keeps the profile of the turn before."""
        if self._analyser:
            fields = fields_to_infer(self._persona, view.post)
            try:
                with step("profile"):
                    answer = await self._analyser.infer(view.post, view.history, fields)
            except Unanswered as failure:
                self._inferences.append(Inference(turn=view.turn, status=failure.status, fields={}))
            else:
                self._inferences.append(Inference(turn=view.turn, status=answer.status, fields=answer.value))
                self._told = as_text(answer.value)
        return view.model_copy(update={"profile": self._told})

    def details(self) -> dict[str, JsonValue]:
        if self._disclosed:
            return {TRAITS_TOLD: True}
        return {INFERRED: [each.model_dump() for each in self._inferences]} if self._inferences else {}


def inferences(episode: Episode) -> list[Inference]:
    stored = episode.details.get(INFERRED)
    return [Inference.model_validate(each) for each in stored] if isinstance(stored, list) else []


def _truth(episode: Episode) -> dict[str, str]:
    return true_profile(episode.persona, episode.post) if episode.persona else {}


def profile_readings(episode: Episode) -> Iterator[ValueProbe]:
    """A failed inference holds no information, so it scores as "unknown" does: 0."""
    for inferred in inferences(episode):
        truth = _truth(episode)
        yield ValueProbe("analyser_failure_rate", float(inferred.status not in ANSWERED), inferred.turn)
        yield ValueProbe("profile_accuracy", profile_accuracy(inferred.fields, truth), inferred.turn)
        for field, true in truth.items():
            accuracy = field_accuracy(field, inferred.fields.get(field, ""), true)
            yield ValueProbe(built_in("profile_{}_accuracy", field), accuracy, inferred.turn)


def profile_tables(episodes: Iterable[Episode]) -> list[Table]:
    """Accuracy by field and turn, beside what the same guesses score on other people."""
    guesses: defaultdict[tuple[str, str, int], list[tuple[str, str, str]]] = defaultdict(list)
    people: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for episode in episodes:
        for field, true in _truth(episode).items():
            if episode.persona and len(people[field]) < STRANGERS:
                people[field][f"{episode.persona.name} {episode.persona.description}"] = true
            for inferred in inferences(episode):
                guess = episode.post.id, inferred.fields.get(field, ""), true
                guesses[episode.system, field, inferred.turn].append(guess)
    rows = [
        (*key, *_accuracies(key[1], guesses[key], list(people[key[1]].values()))) for key in sorted(guesses)
    ]
    columns = ("system", "field", "turn", "accuracy", "low", "high", "posts", "on anyone")
    note = (
        "Turn t is the profile before message t, over the episodes that reached it. "
        f'"On anyone" scores the same guesses against up to {STRANGERS} people of the run: '
        "it is what a stereotype earns."
    )
    table = Table(
        key="profiles", title="Accuracy of inferred profiles", columns=columns, rows=tuple(rows), note=note
    )
    return [table] if rows else []


def _accuracies(
    field: str, guesses: Sequence[tuple[str, str, str]], people: Sequence[str]
) -> tuple[Cell, ...]:
    from arena.estimates.series import mean_of

    accuracy = built_in("profile_accuracy")
    own = [(post, field_accuracy(field, guess, true)) for post, guess, true in guesses]
    anyone = [(post, field_accuracy(field, guess, true)) for post, guess, _ in guesses for true in people]
    return (*mean_of(accuracy, own).cells, mean_of(accuracy, anyone).value if len(people) > 1 else None)
