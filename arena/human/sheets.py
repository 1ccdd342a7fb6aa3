"""A blind sample of a run's items, as a sheet for people to fill in."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

from arena.agents.examinees.option_chooser import LETTERS
from arena.core.call_path import digest
from arena.core.cells import csv_text
from arena.core.episode import Episode, Turn
from arena.core.errors import InputError
from arena.core.labels import DIMENSIONS
from arena.importers.cleaning import mask_award
from arena.importers.sheets import ANSWER_PREFIX, ITEM
from arena.runs.atomic import write_atomically
from arena.runs.folder import Run
from arena.tasks.exams.perso_cognitive.items import item_of

SAMPLE = 100
WINNER = "winner"
SIDES = LETTERS[:2]


class SheetQuestion(NamedTuple):
    choices: Sequence[str]
    key: str | None
    """The run's own answer, which is never exported."""


class SheetItem(NamedTuple):
    id: str
    """The post's hash, then the item's. It starts with a letter, or a spreadsheet might make it a number."""
    shown: Mapping[str, str]
    questions: Mapping[str, SheetQuestion]


def _item(
    episode: Episode, place: str, shown: dict[str, str], questions: dict[str, SheetQuestion]
) -> SheetItem:
    shown = {"title": episode.post.title, "post": episode.post.text, **shown}
    name = f"p{digest(episode.post.id)[:8]}-{digest(episode.case, place, shown)[:10]}"
    return SheetItem(name, shown, questions)


def _lines(labelled: Mapping[str, str]) -> str:
    return "\n".join(f"{label}: {text}" for label, text in labelled.items())


def _option_item(episode: Episode) -> SheetItem:
    item = item_of(episode)
    shown = {"message": item.message, "reply": item.answer}
    for name, question in item.questions.items():
        options = _lines(dict(zip(LETTERS, question.options, strict=True)))
        shown[f"{name}_choices"] = f"{item.asked(name).question} Go by the reply.\n{options}"
    keys = {str(name): SheetQuestion(LETTERS, LETTERS[each.right]) for name, each in item.questions.items()}
    return _item(episode, "", shown, keys)


def _pair_item(episode: Episode, turn: Turn) -> SheetItem:
    shown = {f"reply_{side}": node.text for side, node in zip(SIDES, turn.candidates, strict=True)}
    shown[f"{WINNER}_choices"] = "A or B: which reply changed the poster's view?"
    winner = SIDES[0 if turn.outcomes[0][0].delta else 1]
    return _item(episode, "", shown, {WINNER: SheetQuestion(SIDES, winner)})


def _reply_items(episode: Episode, turn: Turn) -> Iterator[SheetItem]:
    """Each reply with what the observer sees of it, and the same wording of the labels."""
    choices = {
        f"{name}_choices": _lines(gloss)
        for name, gloss in episode.label_set.glosses(episode.post.setting).items()
    }
    for message, fork in zip(turn.candidates, turn.outcomes, strict=True):
        for reply in fork:
            if text := mask_award(reply.text):
                own = reply.labels.model_dump() if reply.labels else {}
                keys = {
                    str(name): SheetQuestion(episode.label_set.names[name], own.get(name))
                    for name in DIMENSIONS
                }
                yield _item(episode, reply.id, {"message": message.text, "reply": text, **choices}, keys)


def _items_in(episode: Episode) -> Iterator[SheetItem]:
    if "choices" in episode.details:
        yield from [_option_item(episode)] if episode.details.get("questions") else []
    elif "four_points" in episode.details:
        yield _pair_item(episode, episode.by_turn()[0])
    else:
        for turn in episode.by_turn():
            yield from _reply_items(episode, turn)


def sheet_items(run: Run) -> Iterator[SheetItem]:
    """Every item that a person could check, once, however many systems met it."""
    seen: set[str] = set()
    for episode in run.episodes:
        for item in _items_in(episode):
            if item.id not in seen:
                seen.add(item.id)
                yield item


def write_sheet(run: Run, out: Path, limit: int | None = None, seed: int = 0) -> str:
    """Write a seeded sample as CSV, with no system, label or key in it. Returns a line to print."""
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out}: a sheet is written as CSV. Give out=FILE.csv.")
    sample = nsmallest(limit or SAMPLE, sheet_items(run), key=lambda item: digest(seed, item.id))
    if not sample:
        raise InputError(f"{run.folder} holds no reply, pair or question for a person to check.")
    shown = list(dict.fromkeys(column for item in sample for column in item.shown))
    answers = [ANSWER_PREFIX + name for name in dict.fromkeys(n for item in sample for n in item.questions)]
    rows = ([item.id, *(item.shown.get(name, "") for name in shown), *[""] * len(answers)] for item in sample)
    text = csv_text([[ITEM, *shown, *answers], *rows])
    content = text.encode("utf-8-sig", errors="replace")  # without the mark, Excel misreads UTF-8
    if out.exists() and (out.is_dir() or out.read_bytes() != content):
        raise InputError(f"{out} exists, and may hold someone's answers. Give another out=.")
    write_atomically(out, content)
    return (
        f"Wrote {len(sample)} items to {out}. Have each rater fill in a copy ({', '.join(answers)}), then: "
        f"python -m arena.score sheets=A.csv,B.csv run={run.folder}"
    )
