"""One system's probes over all of its episodes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from arena.analysis.message_features import Messages
from arena.analysis.records import Cells, Pools, Record, stacked
from arena.core.metric_table import declared
from arena.core.metrics import Metric
from arena.estimates.series import Grid
from arena.scoring.arrays import IntArray


class Sheet:
    def __init__(self, grid: Grid, row_of_case: Mapping[str, int], records: Sequence[Record]) -> None:
        self.grid = grid
        self.records = sorted(records, key=lambda record: record.case)
        self.case = np.array([row_of_case[record.case] for record in self.records], dtype=np.int64)

    def rows(self) -> list[tuple[int, Record]]:
        """Each record with its row of the grid."""
        return list(zip(self.case.tolist(), self.records, strict=True))

    @cached_property
    def labels(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        for record in self.records:
            for dimension, labels in record.labels.items():
                if found.setdefault(dimension, labels) != labels:
                    raise ValueError(f'the probes of dimension "{dimension}" must all have the same labels')
        return found

    @cached_property
    def cells(self) -> dict[str, tuple[IntArray, Cells]]:
        """By dimension: the case of each cell, and the cells."""
        found = {}
        for dimension in self.labels:
            blocks = [(row, each.cells[dimension]) for row, each in self.rows() if dimension in each.cells]
            found[dimension] = _cases(blocks), Cells(*map(stacked, zip(*(b for _, b in blocks), strict=True)))
        return found

    @cached_property
    def pools(self) -> tuple[IntArray, Pools] | None:
        """The case of each rated pool, and the pools."""
        blocks = [(row, record.pools) for row, record in self.rows() if record.pools]
        if not blocks:
            return None
        return _cases(blocks), Pools(*map(stacked, zip(*(block for _, block in blocks), strict=True)))

    @property
    def messages(self) -> tuple[IntArray, Messages] | None:
        """The case of each candidate, and what is known of it without a reply. Too large to keep."""
        blocks = [(row, record.messages) for row, record in self.rows() if record.messages]
        if not blocks:
            return None
        return _cases(blocks), Messages(*map(stacked, zip(*(block for _, block in blocks), strict=True)))

    @cached_property
    def associations(self) -> dict[tuple[Metric, str], list[tuple[int, float, float, int]]]:
        """By metric and statistic: each item's post, prediction, truth and stratum."""
        found = defaultdict(list)
        for row, record in self.rows():
            for item in record.associations:
                told = int(self.grid.post[row]), item.predicted, item.truth, item.stratum
                found[declared(item.metric), str(item.statistic)].append(told)
        return dict(found)

    def at_risk(self, turn: int) -> int:
        return sum(record.reached >= turn for record in self.records)


def _cases(blocks: Sequence[tuple[int, Cells | Pools | Messages]]) -> IntArray:
    return np.repeat([row for row, _ in blocks], [len(block.turn) for _, block in blocks])
