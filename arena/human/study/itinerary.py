"""The steps around the items: instructions, practice, attention checks and the questionnaire."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.core.call_path import rng
from arena.core.labels import DIMENSIONS, labels_in_force
from arena.human.study.role import Role, ending_labels, wording
from arena.human.study.steps import Answer, Card, Passage, Pick, Step
from arena.human.study.store import Participant

_CHECK = "check "


@dataclass(frozen=True)
class Itinerary:
    role: Role
    checks: int
    questionnaire: Step | None

    def stops(self, who: Participant) -> list[Step | str]:
        """In order. An item stands as its id, since what it asks depends on the answers."""
        stops: list[Step | str] = list(self._opening())
        checks = min(self.checks, len(who.items))
        after = {(2 * number + 1) * len(who.items) // (2 * checks) for number in range(checks)}
        for place, item in enumerate(who.items):
            stops += [item, _check(who, f"{_CHECK}{place + 1}")] if place in after else [item]
        return [*stops, self.questionnaire] if self.questionnaire else stops

    def _opening(self) -> Iterator[Step]:
        own = wording()[self.role.name]
        told = [Passage("", paragraph) for paragraph in own["instructions"]]
        if "leaving" in own and (ending := ending_labels(*DIMENSIONS)):
            told.append(Passage("", own["leaving"].format(ending)))
        yield Step("instructions", "What to do", [Card(told)], "Continue")
        if practice := self.role.practice():
            yield practice
            example = wording()["practice"]
            feedback = own.get("feedback_without_labels") if labels_in_force().own else None
            passages = [
                Passage("Challenger", example["messages"][0], "persuader"),
                Passage("Poster", example["reply"], "persuadee"),
                Passage("", feedback or own["feedback"]),
                Passage("", example["onward"]),
            ]
            yield Step("feedback", "How that example turned out", [Card(passages)], "Start")


def _wanted(who: Participant, key: str) -> str:
    option: str = rng(who.number, key).choice(wording()["check"]["options"])
    return option


def _check(who: Participant, key: str) -> Step:
    text = wording()["check"]
    message = Passage("Message", text["message"].format(_wanted(who, key)), "persuader")
    options = {option: option for option in text["options"]}
    return Step(key, "One more message", [Card([message], [Pick("check", text["question"], options)])])


def passed(who: Participant, step: Step, answer: Answer) -> bool | None:
    """None for a step that is no attention check."""
    is_check = step.key.startswith(_CHECK) and "check" in answer
    return answer["check"] == _wanted(who, step.key) if is_check else None
