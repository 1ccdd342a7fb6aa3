"""Finding the challengers' exchanges with the OP in a thread, and pairing winners with losers."""

import re
from collections.abc import Iterable, Sequence

from arena.core.call_path import digest
from arena.core.threads import Comment, Dialogue, Pair, Post, Thread
from arena.importers.deltas import holds_award
from arena.importers.funnel import Funnel


def dialogues_of(thread: Thread, funnel: Funnel) -> list[Dialogue]:
    """One dialogue for each direct reply to the post, following only its author and the OP.

    Where the exchange branches, it takes the branch with the delta, or else the one with most OP turns.
    """
    replies: dict[str | None, list[Comment]] = {}
    for comment in thread.comments:
        if not comment.detached:
            replies.setdefault(comment.parent, []).append(comment)
    post = thread.opening()
    dialogues: dict[tuple[str, ...], Dialogue] = {}
    for root in replies.get(None, ()):
        if not root.by_op:
            path = _best_path(root, replies)
            dialogue = _dialogue(post, root.id, path)
            if dialogues.setdefault((str(dialogue.delta), *(c.text for c in path)), dialogue) is not dialogue:
                funnel.add("dropped", "dialogues: a second copy")
    used = {comment.id for dialogue in dialogues.values() for comment in dialogue.comments}
    if not thread.pairs:
        unused = sum(comment.delta and comment.id not in used for comment in thread.comments)
        funnel.add("deltas", "outside any exchange that starts at the post", unused)
    return list(dialogues.values())


def _best_path(root: Comment, replies: dict[str | None, list[Comment]]) -> list[Comment]:
    above: dict[str, Comment] = {}
    best, best_merit = root, (False, False, 0, 0)
    stack = [(root, (root.delta, False, 0, 1))]
    while stack:
        comment, merit = stack.pop()
        if merit > best_merit:
            best, best_merit = comment, merit
        delta, award, op_turns, length = merit
        for reply in reversed(replies.get(comment.id, ())):
            if reply.by_op or (reply.author is not None and reply.author == root.author):
                above[reply.id] = comment
                awards = award or (comment.delta and reply.by_op and holds_award(reply.text))
                stack.append((reply, (delta or reply.delta, awards, op_turns + reply.by_op, length + 1)))
    path = [best]
    while path[-1].id in above:
        path.append(above[path[-1].id])
    return path[::-1]


def _dialogue(post: Post, name: str, comments: Iterable[Comment]) -> Dialogue:
    return Dialogue(id=f"{post.id}:{name}", post=post, comments=tuple(comments))


def _pair(winner: Dialogue, loser: Dialogue) -> Pair:
    names = [[comment.id for comment in side.comments] for side in (winner, loser)]
    return Pair(id=f"{winner.post.id}:{digest(names)[:10]}", post=winner.post, winner=winner, loser=loser)


def given_pairs(thread: Thread) -> list[Pair]:
    """The pairs that the source made."""
    post, comments = thread.opening(), {comment.id: comment for comment in thread.comments}

    def side(names: Sequence[str]) -> Dialogue:
        name = names[0] if len(names) == 1 else f"{names[0]}:{digest(names)[:6]}"
        return _dialogue(post, name, (comments[name] for name in names))

    return [_pair(side(pairing.winner), side(pairing.loser)) for pairing in thread.pairs]


def mined_pairs(thread: Thread, funnel: Funnel) -> list[Pair]:
    """Each winning dialogue with the losing one whose opening shares most words, after Tan et al. (2016).

    A loser earned no delta anywhere in the thread and is used once. Those that the OP answered come
    first, since the OP may never have seen the others.
    """
    if not any(comment.delta for comment in thread.comments):
        return []
    dialogues = dialogues_of(thread, funnel)
    rewarded = {comment.author for comment in thread.comments if comment.delta} - {None}
    losers = {
        dialogue.id: (dialogue, _words(dialogue))
        for dialogue in dialogues
        if not dialogue.delta and dialogue.comments[0].author not in rewarded
    }
    pairs = []
    for winner in (dialogue for dialogue in dialogues if dialogue.delta):
        if not losers:
            funnel.add("dropped", "winning dialogues: no loser to pair with")
            continue
        words = _words(winner)
        loser, _ = max(losers.values(), key=lambda other: (answered(other[0]), _jaccard(words, other[1])))
        del losers[loser.id]
        pairs.append(_pair(winner, loser))
    return pairs


def answered(dialogue: Dialogue) -> bool:
    return any(comment.by_op for comment in dialogue.comments)


def _words(dialogue: Dialogue) -> set[str]:
    # Leaving out short words stands in for a list of stop words.
    return set(re.findall(r"\w{4,}", dialogue.comments[0].text.lower()))


def _jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
