"""The pages that tell a participant that their conversation has ended, or that the AI gave no message."""

from collections.abc import Mapping

from arena.core.episode import Episode
from arena.human.study.role import wording
from arena.human.study.steps import Answer, Card, Passage, Pick, Step

FAILURE = "failure "
"""What the key of a failure's page starts with."""


def _said(episode: Episode | None, names: Mapping[str, str]) -> list[Card]:
    nodes = [node for node in episode.nodes[1:] if node.on_path] if episode else []
    return [Card([Passage(names[node.speaker], node.text, node.speaker) for node in nodes])] if nodes else []


def ending_step(key: str, role: str, episode: Episode | None) -> Step:
    own = wording()[role]
    why = Card([Passage("", own["endings"][episode.ending if episode else "cut_short"])])
    return Step(key, "The conversation has ended", [why, *_said(episode, own["speakers"])], "Continue")


def failure_step(key: str) -> Step:
    text = wording()["failure"]
    choice = Pick("next", text["question"], text["options"])
    return Step(key, text["title"], [Card([Passage("", text["told"])], [choice])], "Continue")


def tries_again(answer: Answer) -> bool:
    return bool(answer["next"] == "again")
