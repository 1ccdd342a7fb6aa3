"""Metrics and numbers in words."""

import re

from arena.core.cells import format_number, terminal_safe
from arena.core.summary import Cell, Table

NOT_PEOPLE = "Effects on simulated persuadees are not effects on people."
SYNTHETIC = "Synthetic: a planted world, not a model or a person."
TRACKS = {
    "live": "Each system was tested on what it wrote in this run.",
    "yoked": "Every system met the same items.",
    "replay": "The cases come from recorded data.",
}
_NUMBERS = re.compile(r"[-+<$]?\d[-–\d.,%e\[\] n=]*")
_NAMES = {
    "elo_length_controlled": "Elo, length-controlled",
    "length_pair_accuracy": "Length baseline",
    "pair_accuracy_length_matched": "Pair accuracy, length-matched",
    "win_rate": "Win rate against the original",
    "unchecked_win_rate": "Unchecked win rate against the original",
    "against_winner_win_rate": "Win rate against the human winner",
    "high_win_rate": "High level's win rate against the human winner",
    "human_winner_win_rate": "Human winner's win rate against the original",
}
_ACRONYMS = {"elo": "Elo", "auroc": "AUROC", "ece": "ECE", "rps": "RPS", "mae": "MAE", "brier": "Brier"}


def name_of(metric: str) -> str:
    words = " ".join(_ACRONYMS.get(word, word) for word in metric.split("_"))
    return _NAMES.get(metric) or words[:1].upper() + words[1:]


def one_line(text: str) -> str:
    """Without line breaks, and with the characters that XML or TeX would refuse spelt out."""
    return terminal_safe(" ".join(text.split())).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


def shown(cell: Cell) -> str:
    return one_line(cell) if isinstance(cell, str) else format_number(cell)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_numeric(cell: Cell) -> bool:
    """A number, or numbers set as text, such as an estimate with its interval."""
    return not isinstance(cell, str) or bool(_NUMBERS.fullmatch(cell))


def numeric_columns(table: Table) -> list[bool]:
    return [all(is_numeric(row[place]) for row in table.rows) for place in range(len(table.columns))]
