"""Which comments earned the original poster's delta, by the rules of r/changemyview."""

import math
import re
from collections.abc import Iterator, Mapping

from arena.importers.funnel import Funnel
from arena.importers.raw import RawComment

# Not flair (78∆), and not the change in a quantity (ΔT, Δv).
SIGN = re.compile(r"(?<!\d)[∆Δ](?![B-HJ-Zb-z]\b|(?<=Δ)[α-ωά-ώ])|![Dd](?:elta|ELTA)\b")
_QUOTE = re.compile(r"^[ \t]*>.*|`[^`\n]*`|[\"“] ?(?:[∆Δ]|!delta) ?[\"”]", re.MULTILINE)
_CONFIRMATION = re.compile(r"\W*confirmed\b|.{0,40}\b1 (?:delta|point) awarded", re.IGNORECASE)
_EARNER = re.compile(r"awarded to \[?/?u/([\w\\-]+)")


def is_deltabot(author: str | None) -> bool:
    return author is not None and author.lower() == "deltabot"


def holds_award(text: str) -> bool:
    """Whether plain text has a delta sign outside quotes and code."""
    if "∆" not in text and "Δ" not in text and "!d" not in text and "!D" not in text:
        return False
    return SIGN.search(_QUOTE.sub("", text)) is not None


def earning_comments(comments: Mapping[str, RawComment], funnel: Funnel, rules: int) -> set[str]:
    """The ids of the comments that the OP answered with a delta. The text must be plain, ``by_op`` set.

    DeltaBot's verdict decides where there is one, even if the award was deleted later.
    """
    confirmed: dict[str | None, bool] = {}
    for comment in comments.values():
        if is_deltabot(comment.author):
            verdict = _CONFIRMATION.match(comment.text) is not None
            confirmed[comment.parent] = verdict or confirmed.get(comment.parent, False)
    earned = set()
    for award in comments.values():
        if is_deltabot(award.author) or not (confirmed.get(award.id) or holds_award(award.text)):
            continue
        target = comments.get(award.parent or "")
        if target is not None and target.delta is not None:
            continue
        unsigned = rules > 1 and award.author is None and confirmed.get(award.id) and not award.by_op
        if confirmed.get(award.id) is False:
            funnel.add("deltas", "not counted: rejected by DeltaBot")
        elif not (award.by_op or unsigned):
            funnel.add("deltas", "not counted: not given by the OP")
        elif target is None or target.by_op or is_deltabot(target.author) or award.detached:
            funnel.add("deltas", "not counted: answers no challenger's comment")
        else:
            how = "confirmed by DeltaBot" if award.id in confirmed else "with no verdict from DeltaBot"
            funnel.add("deltas", f"from {'a deleted author' if unsigned else 'the OP'}, {how}")
            earned.add(target.id)
    return earned | set(_without_award(comments, funnel) if rules > 1 else ())


def _without_award(comments: Mapping[str, RawComment], funnel: Funnel) -> Iterator[str]:
    """Some dumps leave deleted comments out. DeltaBot still names who earned the delta."""
    for verdict in (each for each in comments.values() if each.detached and is_deltabot(each.author)):
        if _CONFIRMATION.match(verdict.text) and (named := _EARNER.search(verdict.text)):
            name, latest = named[1].replace("\\", "").lower(), verdict.created or math.inf
            theirs = [c for c in comments.values() if (c.author or "").lower() == name and not c.by_op]
            if len(earlier := [c for c in theirs if (c.created or 0) <= latest]) != 1:
                funnel.add("deltas", "not counted: the award is missing, and the comment can't be told")
            elif earlier[0].delta is None:
                funnel.add("deltas", "from an award that is missing, confirmed by DeltaBot")
                yield earlier[0].id
