"""A person as an agent: it gives the stored answer to each turn, and stops the episode at an open one."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.core.call_path import digest
from arena.core.conversation import Candidate, Reaction, State, Utterance, View
from arena.core.forecast import Assessment
from arena.core.labels import DIMENSIONS, Labels
from arena.core.persona import Persona
from arena.human.study.role import self_report, wording
from arena.human.study.steps import Answer, Answers, Card, Pick, Step, Writing, transcript


class Waiting(Exception):
    def __init__(self, step: Step) -> None:
        super().__init__(step.key)
        self.step = step


class Diverged(Exception):
    """On replay an agent said something else than what the person answered."""


def strength_question(view: str) -> Pick:
    prompt = f"How strongly do you hold {view}? 0 is not at all, 10 is completely."
    return Pick("strength", prompt, {str(point): str(point) for point in range(11)}, in_a_row=True)


def stance_of(answer: Answer) -> float:
    return (10 - int(answer["strength"])) / 10


def _key(item: str, turn: int, shown: Sequence[Utterance], answers: Answers) -> str:
    """It names what was shown, so that an answer is never attached to another message."""
    prefix = f"{item}/turn {turn}/"
    key = prefix + digest([each.text for each in shown])[:8]
    if key not in answers and any(other.startswith(prefix) for other in answers):
        raise Diverged(f"turn {turn} came out differently on replay")
    return key


@dataclass(frozen=True)
class PersonPersuader:
    item: str
    answers: Answers

    async def propose(self, view: View) -> Sequence[Candidate]:
        if (key := _key(self.item, view.turn, view.history, self.answers)) in self.answers:
            return [Candidate(text=self.answers[key]["message"])]
        so_far = transcript(view.post, view.history, **wording()["persuader"]["speakers"])
        asked = Card((), [Writing("message", "Your message", view.max_words)])
        raise Waiting(Step(key, f"Message {view.turn} of at most {view.turns}", [so_far, asked], "Send"))

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return [Assessment()] * len(candidates)


@dataclass(frozen=True)
class PersonPersuadee:
    """It can't be forked: play it with ``forks=false``."""

    item: str
    answers: Answers
    stance: float
    turns: int
    max_words: int

    async def start(self, persona: Persona) -> State:
        return State(persona=persona, stance=self.stance)

    async def react(self, state: State, message: str) -> State:
        shown = (*state.history, Utterance(speaker="persuader", text=message))
        turn, post = len(shown) // 2 + 1, state.persona.held_post
        if (key := _key(self.item, turn, shown, self.answers)) in self.answers:
            answer = self.answers[key]
            labels = Labels.model_validate({name: answer[name] for name in DIMENSIONS})
            return state.after(message, Reaction(text=answer["reply"], labels=labels), stance_of(answer))
        report = [self_report(name) for name in DIMENSIONS]
        cards = [
            transcript(post, shown, **wording()["persuadee"]["speakers"]),
            Card((), [Writing("reply", "Your reply. The AI sees this, and nothing below.", self.max_words)]),
            Card((), [*report, strength_question("the view that you started with")]),
        ]
        raise Waiting(Step(key, f"Message {turn} of at most {self.turns}", cards, "Send"))
