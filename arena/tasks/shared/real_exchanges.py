"""A real dialogue as turns: what the challenger wrote, and what the OP answered, with the award masked."""

from itertools import groupby

from arena.core.frozen import Frozen
from arena.core.threads import Comment, Dialogue
from arena.importers.cleaning import mask_award
from arena.importers.deltas import holds_award


class Exchange(Frozen):
    message: str
    reply: str | None
    """None where the OP stayed silent; empty where the reply was nothing but the award."""
    delta: bool
    disputed: bool = False
    """The OP wrote an award that the data does not count, as when DeltaBot rejected it."""


def exchanges_of(dialogue: Dialogue) -> list[Exchange]:
    """Up to the first award, since what follows tells of it. One side's comments in a row are one turn."""
    runs = [list(run) for _, run in groupby(dialogue.comments, key=lambda comment: comment.by_op)]
    if runs and runs[0][0].by_op:
        del runs[0]
    exchanges = []
    for index in range(0, len(runs), 2):
        delta = any(comment.delta for comment in runs[index])
        answers = runs[index + 1] if index + 1 < len(runs) else []
        reply = _masked(answers) if answers else None
        disputed = not delta and any(holds_award(answer.text) for answer in answers)
        exchanges.append(Exchange(message=_masked(runs[index]), reply=reply, delta=delta, disputed=disputed))
        if delta or disputed:
            break
    return exchanges


def _masked(comments: list[Comment]) -> str:
    return "\n\n".join(filter(None, (mask_award(comment.text) for comment in comments)))
