"""How far the people who filled in sheets agree, with each other and with a run's own answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena import scoring
from arena.agents.examinees.option_chooser import LETTERS
from arena.analysis.tables import Row, printed, table
from arena.core.errors import InputError
from arena.core.labels import BUILT_IN
from arena.core.metrics import Metric
from arena.core.summary import Findings
from arena.estimates.series import measurement
from arena.human.sheets import SIDES, WINNER, sheet_items
from arena.importers.sheets import FilledSheet, read_sheets
from arena.runs.folder import Run
from arena.scoring.arrays import FloatArray

RUN = "the run"
MEAN = "mean of pairs"
_COLUMNS = ("dimension", "rater", "against", "items", "agreement", "kappa", "low", "high")
_OUR_ID = re.compile(r"(p[0-9a-f]{8})-[0-9a-f]{10}")

_Answers = Mapping[str, str]
"""By item."""


class _Shared(NamedTuple):
    """Two raters' answers on the items that both answered."""

    items: list[str]
    first: list[str]
    second: list[str]


def sheet_agreement(paths: Sequence[Path], run: Run | None = None) -> Findings:
    """Cohen's kappa for each two sheets and each dimension; with the run, against its labels or key too."""
    if len(paths) < 2 and run is None:
        raise InputError("kappa needs two raters. Give sheets=A,B, or add run=DIR to compare with the run.")
    labels = (run.manifest.label_set if run else BUILT_IN).names
    asked = {WINNER: SIDES} | {str(name): (*own, *LETTERS) for name, own in labels.items()}
    sheets = read_sheets(paths, list(asked))
    for sheet in sheets:
        for dimension, choices in asked.items():
            sheet.check(dimension, [choice.lower() for choice in choices])
    keys = _keys(run, sheets) if run else {}
    dimensions = dict.fromkeys(dimension for sheet in sheets for dimension in sheet.answers)
    rows = [row for name in dimensions for row in _rows(name, sheets, keys.get(name, {}))]
    if not rows:
        raise InputError("no item was answered on two sheets. Give each rater a copy of the same sheet.")
    note = "Cohen's kappa on the items that both answered. Intervals resample posts. A dash is undefined."
    tables = printed(table("sheet_agreement", "Agreement", _COLUMNS, rows, note))
    return Findings(tables=tuple(tables), warnings=tuple(_blanks(sheets, list(dimensions))))


def _keys(run: Run, sheets: Sequence[FilledSheet]) -> dict[str, dict[str, str]]:
    wanted = {item for sheet in sheets for answers in sheet.answers.values() for item in answers}
    known = {item.id: item.questions for item in sheet_items(run) if item.id in wanted}
    keys: dict[str, dict[str, str]] = {}
    for dimension, answers in (each for sheet in sheets for each in sheet.answers.items()):
        for item, entry in answers.items():
            if item not in known:
                raise InputError(f"{entry.place}: {run.folder} has no item {item}. Give the sheet's own run.")
            question = known[item].get(dimension)
            if question and entry.value not in map(str.lower, question.choices):
                fix = f"Choose from: {', '.join(question.choices)}."
                raise InputError(f'{entry.place}: "{entry.value}" is no answer for {dimension}. {fix}')
            if question and question.key:
                keys.setdefault(dimension, {})[item] = question.key.lower()
    return keys


def _shared(first: _Answers, second: _Answers) -> _Shared:
    items = sorted(first.keys() & second.keys())
    return _Shared(items, [first[item] for item in items], [second[item] for item in items])


def _rows(dimension: str, sheets: Sequence[FilledSheet], key: _Answers) -> Iterator[Row]:
    raters = {s.rater: {i: entry.value for i, entry in s.answers.get(dimension, {}).items()} for s in sheets}
    pairs = {
        (a, b): both for a, b in combinations(raters, 2) if (both := _shared(raters[a], raters[b])).items
    }
    for names, both in pairs.items():
        yield (dimension, *names, *_agreement([both]))
    if len(pairs) > 1:
        yield (dimension, MEAN, "", *_agreement(list(pairs.values())))
    for name, answers in raters.items():
        if (both := _shared(answers, key)).items:
            yield (dimension, name, RUN, *_agreement([both]))


def _post_of(item: str) -> str:
    ours = _OUR_ID.fullmatch(item)
    return ours[1] if ours else item


def _agreement(pairs: Sequence[_Shared]) -> Row:
    """The items, and the means over the pairs of raw agreement and of kappa, with its interval."""
    items = {item for pair in pairs for item in pair.items}
    posts = sorted(set(map(_post_of, items)))
    values = sorted({value for pair in pairs for value in (*pair.first, *pair.second)})
    coded = [
        (
            *np.searchsorted(values, [pair.first, pair.second]),
            np.searchsorted(posts, [*map(_post_of, pair.items)]),
        )
        for pair in pairs
    ]

    def kappa(weights: FloatArray) -> FloatArray:
        each = [scoring.cohen_kappa(first, second, weights[:, post]) for first, second, post in coded]
        return np.asarray(np.mean(each, axis=0), dtype=np.float64)

    (interval,) = scoring.bootstrap_intervals(kappa, len(posts), items=len(items))
    found = measurement("", Metric(name="kappa", bounds=(-1, 1)), interval, len(posts), "")
    raw = float(np.mean([np.mean(first == second) for first, second, _ in coded]))
    return len(items), raw, found.value, found.low, found.high


def _blanks(sheets: Sequence[FilledSheet], dimensions: Sequence[str]) -> Iterator[str]:
    for dimension in dimensions:
        answered = {item for sheet in sheets for item in sheet.answers.get(dimension, {})}
        for sheet in sheets:
            if blank := len(answered - sheet.answers.get(dimension, {}).keys()):
                yield f"{sheet.rater} gave no {dimension} for {blank} of {len(answered)} items."
