"""Making a sound tree of comments whose parents may be missing, repeated or circular."""

from collections.abc import Iterable, Mapping

from arena.importers.funnel import Funnel
from arena.importers.raw import RawComment, respelt


def without_copies(comments: Iterable[RawComment], funnel: Funnel) -> dict[str, RawComment]:
    """By id. Of two copies the longer text stays, in the pairs of both."""
    found: dict[str, RawComment] = {}
    for comment in comments:
        if (old := found.get(comment.id)) is not None:
            funnel.add("dropped", "comments: a second copy")
            best = max(old, comment, key=lambda copy: (len(copy.text), copy.delta is not None, repr(copy)))
            comment = best._replace(sides=tuple({*old.sides, *comment.sides}))
        found[comment.id] = comment
    return found


def repair(comments: dict[str, RawComment], thread: str, funnel: Funnel, either_base: bool) -> None:
    """Hang under the post each comment whose parent is missing, and one comment of each cycle."""
    present = {*comments, thread}
    for comment in list(comments.values()):
        if (
            either_base
            and comment.parent
            and comment.parent not in present
            and respelt(comment.parent) in present
        ):
            funnel.add("repaired", "comments: parent's id in another base")
            comments[comment.id] = comment = comment._replace(parent=respelt(comment.parent))
        if comment.parent is not None and not comment.sides:  # a pair's side leaves the OP's replies out
            funnel.replies[comment.parent in present] += 1
        if comment.parent == thread and (thread not in comments or comment.id == thread):
            comments[comment.id] = comment._replace(parent=None)
        elif comment.parent is not None and comment.parent not in comments:
            funnel.add("repaired", "comments: parent missing")
            comments[comment.id] = comment._replace(parent=None, detached=True)
    walked: dict[str, str] = {}
    for start in list(comments):
        path: list[str] = []
        name: str | None = start
        while name is not None and name not in walked:
            walked[name] = start
            path.append(name)
            name = comments[name].parent
        if name is not None and path and walked[name] == start:
            first = min((comments[member] for member in path[path.index(name) :]), key=_age)
            funnel.add("repaired", "comments: cycle of parents")
            comments[first.id] = first._replace(parent=None, detached=True)


def in_reading_order(comments: Iterable[RawComment]) -> list[RawComment]:
    """Depth first, oldest first, whatever the order of the records. The tree must be sound."""
    replies: dict[str | None, list[RawComment]] = {}
    for comment in sorted(comments, key=_age, reverse=True):
        replies.setdefault(comment.parent, []).append(comment)
    ordered = []
    stack = replies.get(None, [])
    while stack:
        ordered.append(comment := stack.pop())
        stack.extend(replies.get(comment.id, ()))
    return ordered


def pruned(ordered: Iterable[RawComment], texts: Mapping[str, str], funnel: Funnel) -> list[RawComment]:
    """Only the comments that have a text. Replies to the others move up, marked as detached."""
    stand_in: dict[str | None, str | None] = {}
    kept = []
    for comment in ordered:
        if comment.id not in texts:
            stand_in[comment.id] = stand_in.get(comment.parent, comment.parent)
        elif comment.parent in stand_in:
            funnel.add("repaired", "comments: parent dropped")
            kept.append(comment._replace(parent=stand_in[comment.parent], detached=True))
        else:
            kept.append(comment)
    return in_reading_order(kept) if stand_in else kept


def _age(comment: RawComment) -> tuple[float, int, str]:
    # Reddit's ids are base-36 numbers that grow with time.
    return comment.created or 0, len(comment.id), comment.id
