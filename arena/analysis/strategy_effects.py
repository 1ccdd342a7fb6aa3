"""Which strategy works on whom. Candidates are compared within a fork, where the state is the same."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from arena.analysis.splits import bands
from arena.analysis.strategy_tags import tags_of, taxonomy
from arena.analysis.tables import Row, table
from arena.core.episode import Episode
from arena.core.groups import Value, value_of
from arena.core.metrics import Metric
from arena.core.summary import Table
from arena.core.words import word_count
from arena.estimates.series import mean_of
from arena.scoring.intervals import FEWEST_POSTS
from arena.tasks.shared.tree_probes import message_probes

USUAL_TRAITS = ("swayed_by",)
_COLUMNS = ("strategy", "by", "group", "effect", "low", "high", "posts", "more words")
_NOTE = (
    "The utility of a turn's candidates that use a strategy, minus that of its others, pooled over systems. "
    "Tags come from English cue words (taxonomy {}), and a message can have several. Candidates differ in "
    "other ways too: the last column is how much longer the tagged ones were. No interval is corrected for "
    "the others."
)


class Contrast(NamedTuple):
    """In one turn, the candidates that use a strategy minus the others."""

    strategy: str
    post: str
    values: dict[str, Value | None]
    utility: float
    words: float


def contrasts(episode: Episode, by: tuple[str, ...]) -> Iterator[Contrast]:
    values = {field: value_of(episode, field) for field in by or USUAL_TRAITS}
    for turn in (turn for turn in episode.by_turn() if len(turn.candidates) > 1):
        tried = [
            (tags_of(p.text), p.utility, word_count(p.text))
            for p in message_probes(turn)
            if p.utility is not None
        ]
        for name in {name for tags, _, _ in tried for name in tags}:
            using, others = (
                [each[1:] for each in tried if (name in each[0]) == wanted] for wanted in (True, False)
            )
            if others:
                gaps = (
                    fmean(a) - fmean(b)
                    for a, b in zip(zip(*using, strict=True), zip(*others, strict=True), strict=True)
                )
                yield Contrast(name, episode.post.id, values, *gaps)


class StrategyEffects:
    def __init__(self, by: tuple[str, ...]) -> None:
        self._by = by or USUAL_TRAITS
        self._contrasts: defaultdict[str, list[Contrast]] = defaultdict(list)

    def add(self, found: Iterable[Contrast]) -> None:
        for contrast in found:
            self._contrasts[contrast.strategy].append(contrast)

    def tables(self) -> list[Table]:
        rows = (row for name in taxonomy().strategies for row in self._rows(name))
        return table(
            "strategies",
            "Effects of strategies, within a fork",
            _COLUMNS,
            rows,
            _NOTE.format(taxonomy().version),
        )

    def _rows(self, name: str) -> Iterator[Row]:
        if not (found := self._contrasts.get(name)):
            return
        yield name, "all", "all", *_effect(found)
        for field in self._by:
            # Bands of all strategies' cases, so that a group means the same in every row.
            named = bands(each.values[field] for own in self._contrasts.values() for each in own)
            groups = dict.fromkeys(named.values())
            for group in groups if len(groups) > 1 else ():
                own = [each for each in found if named[each.values[field]] == group]
                if len({each.post for each in own}) >= FEWEST_POSTS:
                    yield name, field, group, *_effect(own)


def _effect(found: list[Contrast]) -> Row:
    effect = mean_of(Metric(name="effect"), [(each.post, each.utility) for each in found])
    return *effect.cells, fmean(each.words for each in found)
