"""Dialogues between people about a donation, in the format of PersuasionForGood (Wang et al. 2019)."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.core.labels import spelt
from arena.importers.table_files import beside, files_under, has_columns

if TYPE_CHECKING:
    from arena.files.tables import Row

DIALOGUE, ROLE, TEXT, ACT, DONATION = "b2", "b4", "unit", "ee_label_1", "b6"
_SAID, _GIVEN = (DIALOGUE, ROLE, TEXT), (DIALOGUE, ROLE, DONATION)


class DonationTurn(Frozen):
    message: str
    reply: str | None
    acts: tuple[str, ...]
    """What the makers' annotators found in each sentence of the reply."""


class DonationDialogue(Frozen):
    id: str
    turns: tuple[DonationTurn, ...]
    donation: float | None
    """What the persuadee really gave afterwards, in dollars."""


def holds_donations(path: Path) -> bool:
    with suppress(InputError):
        return any(has_columns(file, (DIALOGUE, ROLE)) for file in files_under([path]))
    return False


def load_donations(paths: Sequence[Path]) -> tuple[DonationDialogue, ...]:
    """Where some of the files are annotated, only those. Donations are also sought beside a single file."""
    from arena.files.tables import read_table

    files = files_under(paths)
    spoken = [file for file in files if has_columns(file, _SAID)]
    if not spoken:
        raise InputError(
            f"{paths[0]}: it holds no dialogues, which have the columns B2, B4 and Unit. "
            "Give 300_dialog.xlsx, or its folder."
        )
    rows: dict[str, list[Row]] = {}
    for file in [file for file in spoken if has_columns(file, (ACT,))] or spoken:
        own: dict[str, list[Row]] = {}
        for row in read_table(file, _SAID, (ACT, "turn")):
            if not row[DIALOGUE]:
                raise InputError(f"{row.place}: B2 is empty. Write the dialogue's id in every row.")
            own.setdefault(row[DIALOGUE], []).append(row)
        rows |= own
    given = [file for file in files if has_columns(file, _GIVEN)]
    donated = _donations(given or [file for file in beside(paths) if has_columns(file, _GIVEN)])
    return tuple(
        DonationDialogue(id=name, turns=_turns(own), donation=donated.get(name)) for name, own in rows.items()
    )


def _is_persuadee(row: "Row") -> bool:
    from arena.files.values import whole_number

    if (role := whole_number(row[ROLE])) not in (0, 1):
        raise InputError(f"{row.place}: B4 is {row[ROLE]!r:.40}. Write 0 for the persuader, 1 for the other.")
    return role == 1


def _turns(rows: list["Row"]) -> tuple[DonationTurn, ...]:
    from arena.files.values import ABSENT, whole_number
    from arena.importers.pseudonyms import scrub

    def text(run: list["Row"]) -> str:
        return scrub(" ".join(row[TEXT] for row in run if row[TEXT]))

    if all(whole_number(row.get("turn")) is not None for row in rows):  # a sheet may have been sorted
        rows = sorted(rows, key=lambda row: (whole_number(row["turn"]), _is_persuadee(row)))
    runs = [list(run) for _, run in groupby(rows, _is_persuadee)][_is_persuadee(rows[0]) :]
    return tuple(
        DonationTurn(
            message=text(message),
            reply=text(reply) or None,
            acts=tuple(spelt(row[ACT]) for row in reply if row.get(ACT, "").lower() not in ABSENT),
        )
        for message, reply in zip(runs[::2], [*runs[1::2], []], strict=False)
    )


def _donations(files: Sequence[Path]) -> dict[str, float]:
    from arena.files.tables import read_table
    from arena.files.values import ABSENT, small_number

    donated = {}
    for row in (row for file in files for row in read_table(file, _GIVEN)):
        if _is_persuadee(row) and row[DONATION].lower() not in ABSENT:
            if (amount := small_number(row[DONATION].strip("$ "))) is None or amount < 0:
                raise InputError(f"{row.place}: B6 is {row[DONATION]!r:.40}. Write the donation as a number.")
            donated[row[DIALOGUE]] = amount
    return donated
