"""Pairs by PersuasionBench's rules: similar posts of one account, close in time and far apart in likes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from arena.core.errors import InputError
from arena.core.summary import Cell, Table
from arena.importers.funnel import Funnel
from arena.importers.likes import LikedPost
from arena.importers.likes_options import LikesOptions

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

DAY = 86_400
Embed = Callable[[Sequence[str]], "ArrayLike"]
_TRAITS: dict[str, Callable[[LikedPost], float]] = {
    "longer": lambda post: len(post.text.split()),
    "later": lambda post: post.created,
    "later in the day (UTC)": lambda post: post.created % DAY,
    "at a weekend (UTC)": lambda post: (post.created // DAY + 3) % 7 >= 5,  # 1970 began on a Thursday
    "shown with a picture": lambda post: post.picture is not None,
}


class LikedPair(NamedTuple):
    winner: LikedPost
    loser: LikedPost


def mine_pairs(
    posts: Sequence[LikedPost],
    options: LikesOptions,
    embed: Embed,
    funnel: Funnel,
    objection: Callable[[LikedPair], str | None] = lambda pair: None,
) -> list[LikedPair]:
    """From posts in order of time. The most similar pair is taken first, and no post is used twice.

    ``objection`` is a task's own rule: it says why a pair won't do.
    """
    by_account: defaultdict[str, list[LikedPost]] = defaultdict(list)
    for post in posts:
        by_account[post.account].append(post)
    pairs: list[LikedPair] = []
    used: set[str] = set()
    for own in by_account.values():
        for _, pair in sorted(_eligible(own, options, embed, funnel)):
            if not used.isdisjoint(ids := [post.id for post in pair]):
                funnel.add("dropped", "possible pairs, rule 5: a post is in a more similar pair")
            elif reason := objection(pair):
                funnel.add("dropped", f"possible pairs, rule 6: {reason}")
            else:
                pairs.append(pair)
                used.update(ids)
    if not pairs:
        fix = "Loosen max_days, min_gap or min_similarity."
        raise InputError(f"{options.data}: no two posts make a pair.{funnel.dropped()} {fix}")
    return pairs


def _eligible(
    posts: Sequence[LikedPost], options: LikesOptions, embed: Embed, funnel: Funnel
) -> Iterator[tuple[float, LikedPair]]:
    """One account's pairs that pass the rules, each after its negated similarity."""
    import numpy as np

    def drop(rule: str, count: int) -> None:
        funnel.add("dropped", f"possible pairs, rule {rule}", count)

    times, percentiles = [post.created for post in posts], np.array([post.percentile for post in posts])
    vectors = np.asarray(embed([post.text for post in posts]))
    funnel.add("read", "possible pairs within accounts", len(posts) * (len(posts) - 1) // 2)
    for index, post in enumerate(posts):
        near = np.arange(index + 1, bisect_left(times, post.created + options.max_days * DAY))
        drop(f"1: {options.max_days:g} days or more apart", len(posts) - index - 1 - len(near))
        apart = near[np.abs(percentiles[near] - post.percentile) >= options.min_gap - 1e-9]
        drop(
            f"2: {options.outcome_name} under {options.min_gap:g} percentile points apart",
            len(near) - len(apart),
        )
        cosines = (vectors[apart] @ vectors[index]).round(4)
        similar = cosines >= options.min_similarity
        drop(f"3: cosine under {options.min_similarity:g}", int((~similar).sum()))
        for other, cosine in zip((posts[each] for each in apart[similar]), cosines[similar], strict=True):
            if _content(other) == _content(post):
                drop("4: the same text", 1)
            else:
                yield -float(cosine), LikedPair(*sorted((post, other), key=lambda each: -each.likes))


def _content(post: LikedPost) -> tuple[list[str], str]:
    return post.text.casefold().split(), post.picture.hash if post.picture else ""


def confounds(pairs: Sequence[LikedPair]) -> tuple[Table, list[str]]:
    """How often length or timing alone picks the winner, and a note wherever that is not chance."""
    from arena.scoring.intervals import wilson_interval

    rows: list[tuple[Cell, ...]] = []
    notes = []
    for name, trait in _TRAITS.items():
        if wins := [trait(won) > trait(lost) for won, lost in pairs if trait(won) != trait(lost)]:
            share, low, high = map(float, wilson_interval(sum(wins) / len(wins), len(wins)))
            rows.append((name, share, low, high, len(wins)))
            if not low <= 0.5 <= high:
                notes.append(f"A confound: the post that is {name} wins {share:.0%} of {len(wins)} pairs.")
    table = Table(
        key="confounds",
        title="Length and timing as confounds",
        columns=("the post that is", "wins", "low", "high", "pairs"),
        rows=tuple(rows),
        note="Over all mined pairs whose posts differ in that way, with 95% Wilson intervals. Chance is 0.5.",
        headline=True,
    )
    return table, notes
