"""Numbers and dates as people and spreadsheets write them."""

import re
import unicodedata
import warnings
from datetime import UTC, datetime
from typing import Any

ABSENT = frozenset(("", "null", "none", "nan", "na", "n/a", "#n/a", "\\n", "-"))
"""Ways of writing that a cell has no value, in lower case."""
YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)\b.*")

_NUMBERS = {
    mark: re.compile(
        rf"[+-]?[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+(?:[{mark}]\d*)?"
        rf"|[+-]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_LATEST = 2**33
_SPREADSHEET_DAYS = (36_526, 73_051)  # the years 2000 to 2099
_DAY_NUMBER_OF_1970 = 25_569


def number_readings(cell: str) -> dict[str, float]:
    """The number by each decimal mark that fits the text: 1.287 has two readings, and 0.5 has one."""
    text = unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-").replace("’", "'")
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", text)
    return {
        mark: float(re.sub(rf"[^\de+{mark}-]", "", text).replace(",", "."))
        for mark, form in _NUMBERS.items()
        if form.fullmatch(text)
    }


def small_number(cell: str) -> float | None:
    """Where thousands can't be meant, as on a scale: 0.7, 0,7 or 70%."""
    number = min(number_readings(cell.removesuffix("%")).values(), key=abs, default=None)
    return number / 100 if number and cell.endswith("%") else number


def whole_number(value: Any) -> int | None:
    """Also as spreadsheets show one: 1,200 or 1.200, 3,0, (3) or 3-."""
    if value is None or (type(value) is int and abs(value) < 2**53):
        return value
    readings = [float(value)] if isinstance(value, bool | float) else [*number_readings(str(value)).values()]
    return max(
        (int(each) for each in readings if each.is_integer() and abs(each) < 2**53), key=abs, default=None
    )


def seconds_of(value: Any, day_first: bool | None = None) -> float | None:
    """Seconds since 1970 from seconds, milliseconds or a date. 01/02/2024 needs ``day_first``."""
    if value is None:
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return _date(str(value).strip(), day_first)
    if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
        return (number - _DAY_NUMBER_OF_1970) * 86400
    seconds = number / 1000 if number > _LATEST else number
    if 10**8 <= seconds <= _LATEST:
        return seconds
    return _date(str(value), None) if len(str(value)) == len("YYYYMMDD") else None


def _date(text: str, day_first: bool | None) -> float | None:
    from dateutil import parser

    year_last = YEAR_LAST.fullmatch(text)
    if len(text) > 80 or (year_last and day_first is None and year_last[2] != "."):
        return None
    day_first = bool(year_last) and day_first is not False
    try:
        with warnings.catch_warnings(action="error"):  # about a time zone that it would leave out
            # A text that lacks the year, month or day comes out differently under two defaults.
            moment, other = (
                parser.parse(text, default=datetime(1900 + n, n, n), dayfirst=day_first) for n in (1, 3)
            )
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, ArithmeticError, Warning):
        return None
    swapped = year_last and int(year_last[1]) != (moment.day if day_first else moment.month)
    return seconds if moment == other and 1973 < moment.year < 2200 and not swapped else None
