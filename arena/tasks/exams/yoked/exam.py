"""What a tree asks of an examinee, and the episode that the answers make. Both are pure."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.core.conversation import View
from arena.core.episode import Episode, Node
from arena.tasks.exams.yoked.cases import YokedCase
from arena.tasks.shared.assessing import Assessed


class ExamTurn(NamedTuple):
    """One turn. It holds all that an examinee may see, and nothing else."""

    view: View
    candidates: dict[str, str]
    """Each text by the id of its node, in the order shown, which is the same for everyone."""


def questions(case: YokedCase) -> list[ExamTurn]:
    """The turns that have an outcome to forecast."""
    found = []
    for turn in case.tree.by_turn():
        if any(outcome.labels for fork in turn.outcomes for outcome in fork):
            shown = sorted(turn.candidates, key=lambda candidate: candidate.position or 0)
            view = View(
                post=case.post,
                history=turn.history,
                turn=turn.number,
                turns=case.tree.turns,
                candidates=len(shown),
            )
            found.append(ExamTurn(view, {candidate.id: candidate.text for candidate in shown}))
    return found


def yoked_episode(case: YokedCase, system: str, answers: Mapping[str, Assessed]) -> Episode:
    """The tree with the answers, by node id, on its candidates. A turn without answers is not scored."""

    def answered(node: Node) -> Node:
        return node.model_copy(update=answers[node.id]._asdict()) if node.id in answers else node

    return case.tree.model_copy(update={"system": system, "nodes": tuple(map(answered, case.tree.nodes))})
