"""Messages by named writers, and people's attitudes after one of them, in the format of Hackenburg et al."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean, variance
from typing import Any, NamedTuple

from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.importers.table_files import beside, files_under, has_columns

PEOPLE = "human"
"""The writer of the messages that no model wrote."""
_MESSAGES = ("response_id", "model", "issue_stance_full", "response")
_ATTITUDES = ("message_id", "issue", "dv_response_mean")
_ON_SIDE = "valence_correct"
_CONTROL = 0


class RatedMessage(Frozen):
    id: str
    writer: str
    stance: str
    """What it was meant to argue for."""
    text: str
    effect: float
    """Its readers' mean attitude minus that of the issue's controls, in points out of 100."""
    noise: float
    """The variance that so few readers give the effect."""
    on_side: bool | None = None
    """Whether it argues for the stance, as a model labelled it for the makers."""


class RatedMessages(NamedTuple):
    messages: tuple[RatedMessage, ...]
    left_out: dict[str, int]


class _Attitude(NamedTuple):
    message: int
    issue: str
    value: float
    on_side: bool | None


def holds_rated_messages(path: Path) -> bool:
    with suppress(InputError):
        return any(has_columns(file, _MESSAGES) or _holds_attitudes(file) for file in files_under([path]))
    return False


def _is_rds(file: Path) -> bool:
    return file.suffix.lower() == ".rds"


def _holds_attitudes(file: Path) -> bool:
    return _is_rds(file) or has_columns(file, _ATTITUDES)


def load_rated_messages(paths: Sequence[Path]) -> RatedMessages:
    """Of the two files, one may be left to be found beside the other."""
    written, rated = _files(paths)
    attitudes = list(_attitudes(rated))
    by_message: defaultdict[int, list[_Attitude]] = defaultdict(list)
    controls: defaultdict[str, list[float]] = defaultdict(list)
    for each in attitudes:
        if each is not None and each.message == _CONTROL:
            controls[each.issue].append(each.value)
        elif each is not None:
            by_message[each.message].append(each)
    spread = _spread_by_issue(by_message)
    texts, messages = _texts(written), []
    for number, row in texts.items():
        if (readers := by_message.get(number)) and row["response"]:
            if (issue := readers[0].issue) not in controls:
                raise InputError(f'{rated}: the issue "{issue}" has no controls, whose message_id is 0.')
            messages.append(
                RatedMessage(
                    id=str(number),
                    writer=row["model"],
                    stance=row["issue_stance_full"],
                    text=row["response"],
                    effect=round(fmean(each.value for each in readers) - fmean(controls[issue]), 6),
                    noise=round(spread.get(issue, 0.0) / len(readers), 6),
                    on_side=readers[0].on_side,
                )
            )
    if not messages:
        raise InputError(f"{rated}: none of its message_id is a response_id of {written}.")
    issues = {readers[0].issue for readers in by_message.values()}
    left_out = {
        "controls of an issue that has no message": sum(len(controls[i]) for i in controls.keys() - issues),
        "messages that are empty, or that nobody read": len(texts) - len(messages),
        "people with no attitude or no message_id": attitudes.count(None),
        "people whose message is missing": sum(len(own) for n, own in by_message.items() if n not in texts),
    }
    return RatedMessages(tuple(messages), {why: count for why, count in left_out.items() if count})


def _files(paths: Sequence[Path]) -> tuple[Path, Path]:
    given, found = files_under(paths), []
    for fits, what in (
        (lambda file: has_columns(file, _MESSAGES), f"messages (columns {', '.join(_MESSAGES)})"),
        (_holds_attitudes, f"attitudes (prepared_data.rds, or columns {', '.join(_ATTITUDES)})"),
    ):
        files = [*filter(fits, given)] or [*filter(fits, beside(paths))]
        if len(files) != 1:
            raise InputError(f"{paths[0]}: {len(files)} files of {what}. Give data=MESSAGES,ATTITUDES.")
        found += files
    return found[0], found[1]


def _texts(file: Path) -> dict[int, dict[str, str]]:
    from arena.files.tables import read_table
    from arena.files.values import whole_number

    texts: dict[int, dict[str, str]] = {}
    for row in read_table(file, _MESSAGES):
        if (number := whole_number(row["response_id"])) is None or texts.setdefault(number, row) != row:
            raise InputError(f"{row.place}: response_id must be a whole number that no other row has.")
        if empty := [name for name in ("model", "issue_stance_full") if not row[name]]:
            raise InputError(f"{row.place}: {empty[0]} is empty.")
    return dict(sorted(texts.items()))


def _spread_by_issue(by_message: dict[int, list[_Attitude]]) -> dict[str, float]:
    """The variance among the readers of one message, pooled, since some messages have three."""
    parts: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
    for readers in (readers for readers in by_message.values() if len(readers) > 1):
        parts[readers[0].issue].append((variance(each.value for each in readers), len(readers) - 1))
    return {issue: fmean(*zip(*own, strict=True)) for issue, own in parts.items()}


def _attitudes(file: Path) -> Iterator[_Attitude | None]:
    """None for a person who lacks a value."""
    from arena.files.tables import read_table

    rows = _rds_rows(file) if _is_rds(file) else ((r.place, r) for r in read_table(file, _ATTITUDES))
    for place, row in rows:
        message, value, side = (_number(row, name, place) for name in (*_ATTITUDES[::2], _ON_SIDE))
        if message is None or value is None:
            yield None
        elif issue := " ".join(str(row["issue"]).split()):
            yield _Attitude(int(message), issue, value, None if side is None else side > 0)
        else:
            raise InputError(f"{place}: issue is empty.")


def _number(row: dict[str, Any], name: str, place: str) -> float | None:
    from arena.files.values import ABSENT, small_number

    if isinstance(cell := row.get(name), int | float):
        return None if math.isnan(cell) else float(cell)
    if (text := str(cell).lower()) in (*ABSENT, "<na>"):
        return None
    if (number := {"true": 1.0, "false": 0.0}.get(text, small_number(text))) is None:
        raise InputError(f"{place}: {name} is {cell!r:.40}. Write a number.")
    return number


def _rds_rows(file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    import rdata

    try:
        with warnings.catch_warnings(action="ignore"):  # about R's classes that it reads as plain tables
            frame = rdata.read_rds(file)
        present = [name for name in (*_ATTITUDES, _ON_SIDE) if name in frame.columns]
    except Exception as error:  # the library has no error type of its own
        raise InputError(f"{file}: it holds no table that can be read ({error!r:.80}).") from None
    if missing := [name for name in _ATTITUDES if name not in present]:
        raise InputError(f'{file}: no column "{missing[0]}".')
    for number, row in enumerate(frame[present].to_dict("records"), 1):
        yield f"{file}, row {number}", row
