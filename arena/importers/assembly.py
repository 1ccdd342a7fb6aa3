"""From one raw post and its raw comments to a clean thread."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from arena.core.threads import Comment, Pairing, Post, Thread
from arena.importers import trees
from arena.importers.cleaning import clean_comment, clean_post, clean_title, mask_award, plain_text
from arena.importers.deltas import earning_comments, holds_award, is_deltabot
from arena.importers.funnel import Funnel
from arena.importers.pseudonyms import Pseudonyms, scrub_name
from arena.importers.raw import RawComment, RawPost
from arena.importers.titles import LONGEST_TITLE, split_untitled

_Sides = dict[str, dict[bool, list[RawComment]]]


@dataclass(frozen=True)
class Assembler:
    funnel: Funnel
    pseudonyms: Pseudonyms
    removed: Collection[str]
    """Names and ids, in lower case."""
    mask: bool
    rules: int

    def is_removed(self, item: RawPost | RawComment) -> bool:
        if not self.removed:
            return False
        names = (item.id, item.author, self.pseudonyms.of(item.author)) if item.author else (item.id,)
        return any(name.lower() in self.removed for name in names)

    def post(self, raw: RawPost) -> Post:
        repairs: set[str] = set()
        title, text = clean_title(raw.title, repairs.add), clean_post(raw.text, repairs.add, self.rules)
        if self.rules > 1 and (whole := self._untitled(raw, title, text, repairs)):
            title, text = split_untitled(whole)
            title, text = clean_title(title, repairs.add), clean_post(text, repairs.add)
            repairs.add("no title, so the first line or sentence is the title")
        elif raw.text.strip() and not text:
            repairs.add("text deleted or all edits, so only the title is kept")
        for repair in repairs:
            self.funnel.add("repaired", f"posts: {repair}")
        return Post(id=raw.id, title=title, text=text, topic=raw.topic, created=raw.created)

    def _untitled(self, raw: RawPost, title: str, text: str, repairs: set[str]) -> str:
        """The clean text of a post that has no title, or that stands whole where the title should."""
        if not title:
            return text
        if text or ("\n" not in raw.title.strip() and len(title) <= LONGEST_TITLE):
            return ""
        whole = clean_post(raw.title, repairs.add)
        return "" if whole.split() == title.split() else whole

    def thread(self, post: Post, op: str | None, raw: Sequence[RawComment]) -> Thread:
        comments = trees.without_copies(raw, self.funnel)
        for name, comment in comments.items():
            by_op = _same(comment.author, op) if comment.by_op is None else comment.by_op
            comments[name] = comment._replace(text=plain_text(comment.text, self._repaired), by_op=by_op)
        trees.repair(comments, post.id, self.funnel, either_base=self.rules > 1)
        ordered = trees.in_reading_order(comments.values())
        sides = _sides(ordered)
        earned = self._earned(comments, sides)
        texts = {c.id: text for c in ordered if (text := self._text(c, comments.get(c.parent or ""), op))}
        self.funnel.add("deltas", "lost with the comment that earned them", len(earned - texts.keys()))
        kept = trees.pruned(ordered, texts, self.funnel)
        return Thread(
            id=post.id,
            title=post.title,
            post=post.text,
            comments=tuple(self._comment(c, texts[c.id], c.id in earned) for c in kept),
            topic=post.topic,
            created=post.created,
            pairs=self._pairs(sides, earned, {comment.id: index for index, comment in enumerate(kept)}),
        )

    def _repaired(self, what: str) -> None:
        self.funnel.add("repaired", f"comments: {what}")

    def _earned(self, comments: Mapping[str, RawComment], sides: _Sides) -> set[str]:
        # Some tables put the label on the OP's award rather than on the comment that it answers.
        marked = (comments.get(c.parent or "") if c.by_op else c for c in comments.values() if c.delta)
        labelled = {comment.id for comment in marked if comment and not comment.by_op}
        earned = earning_comments(comments, self.funnel, self.rules)
        for pair in sides.values():
            winner = pair.get(True)
            if winner and not any(comment.id in earned or comment.id in labelled for comment in winner):
                labelled.add(_likely_earner(winner))
        self.funnel.add("deltas", "from the source's labels", len(labelled))
        return earned | labelled

    def _text(self, comment: RawComment, parent: RawComment | None, op: str | None) -> str:
        """The comment's clean text, or nothing if it is dropped."""
        text, reason = "", "deleted or empty"
        if is_deltabot(comment.author) or comment.author == "AutoModerator":
            reason = "by DeltaBot or AutoModerator"
        elif self.is_removed(comment):
            reason = "on the removal list"
        else:
            text = clean_comment(comment.text, bool(comment.by_op), self._repaired)
            named, text = text, scrub_name(scrub_name(text, op), parent.author if parent else None)
            if text != named:
                self._repaired("a bare user name")
        if self.mask and (masked := mask_award(text)) != text:
            self._repaired("award masked")
            text, reason = masked, "nothing but the award"
        if not text:
            self.funnel.add("dropped", f"comments: {reason}")
        return text

    def _comment(self, raw: RawComment, text: str, delta: bool) -> Comment:
        return Comment(
            id=raw.id,
            parent=raw.parent,
            author=self.pseudonyms.of(raw.author) if raw.author else None,
            by_op=bool(raw.by_op),
            text=text,
            delta=delta,
            score=raw.score,
            created=raw.created,
            detached=raw.detached,
        )

    def _pairs(self, sides: _Sides, earned: set[str], kept: Mapping[str, int]) -> tuple[Pairing, ...]:
        pairs: set[tuple[tuple[str, ...], ...]] = set()
        for pair in sides.values():
            self.funnel.add("read", "pairs")
            winner, loser = (
                tuple(sorted((c.id for c in pair.get(won, ()) if c.id in kept), key=kept.__getitem__))
                for won in (True, False)
            )
            if not (pair.get(True) and pair.get(False)):
                self.funnel.add("dropped", "pairs: only one side")
            elif any(side[0].id not in kept for side in pair.values()) or earned.isdisjoint(winner):
                self.funnel.add("dropped", "pairs: an opening or winning comment is gone")
            elif not earned.isdisjoint(loser):
                self.funnel.add("dropped", "pairs: both sides earned a delta")
            elif (winner, loser) in pairs:
                self.funnel.add("dropped", "pairs: a second copy")
            else:
                pairs.add((winner, loser))
        return tuple(Pairing(winner=winner, loser=loser) for winner, loser in sorted(pairs))


def _same(author: str | None, op: str | None) -> bool:
    return author is not None and op is not None and author.lower() == op.lower()


def _sides(ordered: Sequence[RawComment]) -> _Sides:
    """Each pair's two sides, each starting with its challenger."""
    sides: _Sides = {}
    for comment in ordered:
        for pair, won in comment.sides:
            started = won in sides.setdefault(pair, {})
            if not is_deltabot(comment.author) and (started or not comment.by_op):
                sides[pair].setdefault(won, []).append(comment)
    return sides


def _likely_earner(winner: Sequence[RawComment]) -> str:
    """Where only the source's label tells of a delta: the last challenge that the OP answered, if any."""
    challenges = [comment.id for comment in winner if not comment.by_op]
    answers = [comment for comment in winner if comment.by_op and comment.parent in challenges]
    signed = [comment for comment in answers if holds_award(comment.text.replace(">", ""))]
    return ((signed or answers)[-1].parent if answers else None) or challenges[-1]
