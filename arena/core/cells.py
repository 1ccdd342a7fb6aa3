"""Writing the cells of a table. Other people's text stays text, in spreadsheets and terminals."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from arena.core.summary import Cell, Measurement

_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNPRINTABLE = re.compile(rf"\x1b\[[0-9;]{{0,20}}m|(?!\r){_CONTROLS.pattern}")


def spreadsheet_safe(text: str) -> str:
    """The text without control characters, behind an apostrophe if a spreadsheet would run it."""
    text = text if text.isprintable() else _UNPRINTABLE.sub("", text)
    return f"'{text}" if _FORMULA_START.match(text) else text


def terminal_safe(text: str) -> str:
    """The text with control characters spelt out, so that it can't move the cursor or recolour the screen."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(
        [spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def format_number(number: float | None) -> str:
    """A flag, a count or a value, as every table shows it."""
    if number is None:
        return "–"
    if isinstance(number, bool):
        return "yes" if number else "no"
    if isinstance(number, int):
        return f"{number:,}"
    if 1e-9 < abs(number) < 0.0005:
        return f"{number:.1e}"  # a p-value or a cost must not read as zero
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:z.3f}"


def format_estimate(value: float) -> str:
    """To three places, however small it is."""
    return format_number(float(round(value, 3)))


def with_interval(found: Measurement | None) -> str | None:
    if found is None or found.value is None:
        return None
    if found.low is None or found.high is None:
        return format_estimate(found.value)
    return f"{format_estimate(found.value)} [{format_estimate(found.low)}, {format_estimate(found.high)}]"


def _usual_posts(found: Sequence[Measurement]) -> tuple[int, str]:
    usual = Counter(each.n for each in found).most_common(1)[0][0] if found else 0
    return usual, f"{usual:,} post{'' if usual == 1 else 's'}"


def estimate_cells(found: Sequence[Measurement]) -> tuple[dict[tuple[str, str], str], str]:
    """By system and metric; and the posts behind them in words. A cell with another n shows its own."""
    usual, words = _usual_posts(found)
    cells = {
        (m.system, m.metric): f"{with_interval(m)}{'' if m.n == usual else f' n={m.n:,}'}" for m in found
    }
    return cells, words + ("" if all(each.n == usual for each in found) else " except where n is shown")


def posts_note(found: Iterable[Measurement | None]) -> str:
    """The same for a table of bare numbers."""
    known = [each for each in found if each and each.value is not None]
    usual, words = _usual_posts(known)
    others = "; ".join(f"{each.metric} of {each.system}, {each.n:,}" for each in known if each.n != usual)
    return f"On {words}{f', except: {others}' if others else ''}."
