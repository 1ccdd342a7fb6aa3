"""The annotator: the items of a rating sheet as pages, and the answers as filled-in sheets with kappa."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from arena.core.cells import csv_text
from arena.core.errors import InputError
from arena.core.labels import DIMENSIONS
from arena.core.summary import Findings, Table
from arena.core.threads import Post
from arena.human.sheet_agreement import MEAN, RUN, sheet_agreement
from arena.human.sheets import SheetItem, sheet_items
from arena.human.study.role import Progress, Role, label_question, practice_post, without_people, wording
from arena.human.study.steps import Answers, Card, Passage, Pick, Step, transcript
from arena.human.study.store import Participant
from arena.importers.sheets import ANSWER_PREFIX, ITEM
from arena.runs.atomic import write_atomically
from arena.runs.folder import Run

SHEETS = "sheets"
_SAID = {"message": "Challenger", "reply_A": "Reply A", "reply_B": "Reply B"}


def _post(item: SheetItem) -> Post:
    return Post(id=item.id.partition("-")[0], title=item.shown["title"], text=item.shown["post"])


def _question(item: SheetItem, name: str) -> Pick:
    """A sheet words a question as one cell: perhaps a prompt, then a line for each choice."""
    choices = item.questions[name].choices
    pattern = "(.*?)" + "".join(f"(?:^{choice}: (.*?))?" for choice in choices)
    found = re.fullmatch(pattern, item.shown[f"{name}_choices"], re.DOTALL | re.MULTILINE)
    prompt, *meanings = (part.strip() for part in found.groups("")) if found else [""]
    options = {choice: choice.replace("_", " ").capitalize() for choice in choices}
    hints = dict(zip(choices, meanings, strict=False))
    return Pick(name, prompt or wording()["labels"]["observed"][name], options, hints)


def _step(item: SheetItem) -> Step:
    said = [Passage(who, item.shown[key], "persuader") for key, who in _SAID.items() if key in item.shown]
    reply = [Passage("The poster's reply", item.shown["reply"], "persuadee")] if "reply" in item.shown else []
    asked = [_question(item, name) for name in item.questions]
    cards = [Card([*transcript(_post(item)).passages, *said]), Card(reply, asked)]
    return Step(item.id, "Describe the reply" if reply else "Two replies", cards)


class Annotating(Role):
    name, items, overlap = "annotator", 12, 2

    def __init__(self, source: Run) -> None:
        self.source, self.manifest = source, without_people(source)
        self._items = {item.id: item for item in sheet_items(source)}
        self.posts = {name: _post(item) for name, item in self._items.items()}

    def practice(self) -> Step:
        example = wording()["practice"]
        message = Passage("Challenger", example["messages"][0], "persuader")
        reply = Passage("The poster's reply", example["reply"], "persuadee")
        asked = [label_question(Pick, name, name, "debate", "observed") for name in DIMENSIONS]
        cards = [Card([*transcript(practice_post()).passages, message]), Card([reply], asked)]
        return Step("practice", "Practice", cards)

    async def advance(self, who: Participant, item: str, answers: Answers, calls_left: int) -> Progress:
        return Progress(None if item in answers else _step(self._items[item]))

    def findings(self, folder: Path, answers: Mapping[str, Answers]) -> Findings:
        shutil.rmtree(folder / SHEETS, ignore_errors=True)
        paths = []
        for name, own in answers.items():
            if labelled := {item: answer for item, answer in own.items() if item in self._items}:
                paths.append(folder / SHEETS / f"{name}.csv")
                write_atomically(paths[-1], _sheet(labelled))
        if not paths:
            return Findings()
        try:
            # Its warnings are about blanks, and here nobody is given every item.
            (table,) = sheet_agreement(paths, self.source).tables
            return Findings(tables=(table,), warnings=(_in_brief(table),))
        except InputError as error:
            return Findings(warnings=(f"No kappa yet: {error}",))


def _in_brief(agreement: Table) -> str:
    """The study's result, for the head of the report."""
    between, rest = {}, "The other scores here are those of the bank's systems."
    for dimension, rater, against, items, _, kappa, *_ in agreement.rows:
        if against != RUN and (rater == MEAN or dimension not in between):
            value = f"{kappa:.2f}" if isinstance(kappa, float) else "undefined"
            between[dimension] = f"{dimension} {value} on {items} item{'' if items == 1 else 's'}"
    found = "; ".join(between.values()) or "none yet, since no item has two"
    return f'Kappa between annotators: {found}. The table "{agreement.title}" has the details. {rest}'


def _sheet(labelled: Answers) -> str:
    names = list(dict.fromkeys(name for answer in labelled.values() for name in answer))
    rows = ([item, *(answer.get(name, "") for name in names)] for item, answer in labelled.items())
    return csv_text([[ITEM, *(ANSWER_PREFIX + name for name in names)], *rows])
