"""An item, its saved form, and the episode that answers to it make. All of it is pure but the reading."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints, ValidationError

from arena.agents.examinees.option_chooser import LETTERS, Asked
from arena.agents.examinees.option_writer import OPTIONS, QUESTIONS
from arena.core.episode import ROOT, Episode, Node, opening_node
from arena.core.errors import ANSWERED, InputError, Status
from arena.core.frozen import Frozen
from arena.core.labels import Dimension
from arena.core.probes import ForecastProbe, Probe, ValueProbe
from arena.core.systems import System
from arena.files.text import read_text
from arena.tasks.protocol import Case

ITEMS_FILE = "items.jsonl"
_FIX = f"Give the {ITEMS_FILE} of a perso_cognitive run."
_UNIFORM = (1 / OPTIONS,) * OPTIONS


class OptionQuestion(Frozen):
    options: tuple[Annotated[str, StringConstraints(pattern=r"\S")], ...] = Field(
        min_length=OPTIONS, max_length=OPTIONS
    )
    right: int = Field(ge=0, lt=OPTIONS)


class Item(Case):
    """A line of items.jsonl. Before the writer has run, it has no writer and no question."""

    message: str
    answer: str
    """The OP's real one, with the award masked. No examinee sees it."""
    delta: bool = False
    writer: System | None = None
    questions: dict[Dimension, OptionQuestion] = Field(default_factory=dict)
    unwritten: dict[Dimension, Status] = Field(default_factory=dict)
    """Why the writer gave no question."""

    def asked(self, dimension: Dimension) -> Asked:
        return Asked(self.post, self.message, QUESTIONS[dimension], self.questions[dimension].options)


class Choice(Frozen):
    probabilities: tuple[float, ...] = _UNIFORM
    """In the order of the options. A failure leaves them uniform."""
    status: Status = "ok"


def read_items(path: Path) -> list[Item]:
    """From items.jsonl, or the run folder that holds it."""
    path = path.expanduser()
    file = path / ITEMS_FILE if path.is_dir() else path
    items = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            items += [Item.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
            raise InputError(f"{file}, line {number}: not an item ({cause}). {_FIX}") from None
    if not any(item.questions for item in items):
        raise InputError(f"{file}: it holds no question. {_FIX}")
    return items


def item_episode(item: Item, system: str, choices: Mapping[Dimension, Choice]) -> Episode:
    """A question without a choice is not scored."""
    written = item.model_dump(
        mode="json", include={"writer", "questions", "unwritten"}, exclude_defaults=True
    )
    chosen = {str(dimension): choice.model_dump(mode="json") for dimension, choice in choices.items()}
    message = Node(
        id=f"{ROOT}/c0", kind="candidate", turn=1, speaker="persuader", text=item.message, on_path=True
    )
    answer = Node(
        id=f"{message.id}/f0",
        kind="outcome",
        turn=1,
        speaker="persuadee",
        text=item.answer,
        sample=0,
        delta=item.delta,
    )
    nodes = opening_node(item.post), message, answer
    return Episode(
        system=system, case=item.id, post=item.post, nodes=nodes, details=written | {"choices": chosen}
    )


def item_of(episode: Episode) -> Item:
    _, message, answer = episode.nodes
    written = {key: value for key, value in episode.details.items() if key != "choices"}
    shown = {"message": message.text, "answer": answer.text, "delta": answer.delta}
    return Item.model_validate({"id": episode.case, "post": episode.post, **shown, **written})


def measure_item(episode: Episode) -> Iterator[Probe]:
    item, choices = item_of(episode), episode.details["choices"]
    for dimension, question in item.questions.items():
        if isinstance(choices, dict) and dimension in choices:
            choice = Choice.model_validate(choices[dimension])
            valid = choice.status in ANSWERED
            yield ForecastProbe(dimension, LETTERS, choice.probabilities, (question.right,), valid=valid)
    if asked := len(item.questions) + len(item.unwritten):
        yield ValueProbe("writer_failure_rate", len(item.unwritten) / asked)
