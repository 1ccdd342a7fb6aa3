"""Reading a YAML file within limits, and remembering the line of every field."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel
from ruamel.yaml import YAML, events, nodes
from ruamel.yaml.error import YAMLError

from arena.catalog.validation import Location, validate
from arena.core.errors import InputError
from arena.files.text import read_text

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 30
MAX_VALUES = 50_000
"""Counted with every alias expanded."""

ModelT = TypeVar("ModelT", bound=BaseModel)


@dataclass(frozen=True)
class Document:
    path: Path
    fields: dict[str, Any]
    lines: dict[Location, int]

    def place(self, location: Location) -> str:
        """The file and the line of a field, or of the nearest field around it."""
        known = (location[:end] for end in range(len(location), 0, -1))
        line = next((self.lines[prefix] for prefix in known if prefix in self.lines), None)
        return f"{self.path}, line {line}" if line else str(self.path)

    def as_model(self, model: type[ModelT]) -> ModelT:
        return validate(model, self.fields, self.place, noun="field")


def read_yaml(path: Path) -> Document:
    """A file of ``field: value`` lines. A field left blank counts as not given."""
    return as_document(path, *load_yaml(path))


def as_document(path: Path, fields: Any, lines: dict[Location, int]) -> Document:
    if not isinstance(fields, dict):
        raise InputError(f'{path}, line 1: expected "field: value" lines, such as "name: example".')
    return Document(path, {str(key): value for key, value in fields.items() if value is not None}, lines)


def load_yaml(path: Path) -> tuple[Any, dict[Location, int]]:
    """Whatever the file holds, and the line of each part."""
    text = read_text(path).replace("\u00a0", " ")  # text pasted from a web page has no-break spaces
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: more than the limit of {MAX_CHARACTERS:,} characters.")
    try:
        _check_limits(path, text)
        fields = YAML(typ="safe", pure=True).load(text)
        tree = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, ValueError, TypeError) as error:
        raise InputError(_syntax_message(path, error)) from None
    return fields, _lines(tree, ())


def _syntax_message(path: Path, error: Exception) -> str:
    mark = getattr(error, "problem_mark", None)
    place = f"{path}, line {mark.line + 1}" if mark else str(path)
    problem = " ".join(str(getattr(error, "problem", None) or error).split())
    if "duplicate key" in problem:
        return f"{place}: {problem.partition(' with value')[0]}. Keep one of the two."
    if "'`'" in problem:
        return f"{place}: a backtick can't start a line or a value. Remove code fences, and quote other text."
    if "'\\t'" in problem:
        return f"{place}: a tab, which YAML does not allow here. Use spaces."
    return f'{place}: not valid YAML: {problem}. Check the indentation, and quote any text that holds ": ".'


def _check_limits(path: Path, text: str) -> None:
    """Walks the parser's events, so that a file built to blow up is refused before it is expanded."""
    anchored: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    values = characters = 0
    for event in YAML(typ="safe", pure=True).parse(text):
        size = (1, len(getattr(event, "value", "")))
        if isinstance(event, events.AliasEvent):
            size = anchored.get(event.anchor, size)
        elif isinstance(event, events.ScalarEvent):
            anchored[event.anchor] = size
        elif isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            anchored[event.anchor] = (MAX_VALUES, 0)  # an alias inside its own anchor never ends
        elif isinstance(event, events.CollectionEndEvent):
            anchor, values_before, characters_before = opened.pop()
            anchored[anchor] = (values - values_before, characters - characters_before)
        values, characters = values + size[0], characters + size[1]
        place = f"{path}, line {event.start_mark.line + 1}"
        if len(opened) > MAX_DEPTH:
            raise InputError(f"{place}: nested deeper than the limit of {MAX_DEPTH} levels.")
        if values > MAX_VALUES or characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise InputError(f"{place}: more than the limit of {limits}, aliases expanded.")


def _lines(node: Any, location: Location) -> dict[Location, int]:
    children: list[tuple[str | int, Any, Any]] = []
    if isinstance(node, nodes.MappingNode):
        children = [(str(key.value), key, value) for key, value in node.value]
    elif isinstance(node, nodes.SequenceNode):
        children = [(index, value, value) for index, value in enumerate(node.value)]
    lines: dict[Location, int] = {}
    for name, marked, child in children:
        lines[(*location, name)] = marked.start_mark.line + 1
        lines |= _lines(child, (*location, name))
    return lines
