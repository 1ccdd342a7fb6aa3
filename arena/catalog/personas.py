"""Loading persona files."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.catalog.folders import YAML_SUFFIXES, available, find, yaml_files
from arena.catalog.persona_tables import LISTS, persona_fields, table_rows
from arena.catalog.validation import InvalidFields, Location, validate
from arena.catalog.yaml_files import Document, as_document, load_yaml, read_yaml
from arena.core.errors import InputError
from arena.core.persona import Persona
from arena.files.located import located
from arena.files.records import Record
from arena.files.wrappers import is_index, keyed

_TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
_MOST_BYTES_OF_ONE = 100_000


def load_persona(path: Path) -> Persona:
    """From a YAML file that holds one."""
    document = read_yaml(path)
    return _persona(document.fields, document.place)


def load_personas(names_or_paths: Sequence[str]) -> list[Persona]:
    """Each entry is a name, a file of one persona or of many, a folder of YAML files, or ``all``."""
    paths = dict.fromkeys(path.resolve() for entry in names_or_paths for path in _paths(entry))
    personas: dict[str, tuple[str, Persona]] = {}
    for path in map(_as_typed, paths):
        for place, persona in _personas_in(path):
            if persona.name in personas:
                raise InputError(
                    f'{place}: {personas[persona.name][0]} is also named "{persona.name}". Rename one.'
                )
            personas[persona.name] = place, persona
    return [persona for _, persona in personas.values()]


def holds_many(path: Path) -> bool:
    """Whether it is anything but a YAML file of one persona, scenario or judge."""
    if path.suffix.lower() not in YAML_SUFFIXES:
        return True
    return not isinstance(_rows_or_document(path), Document)


def _personas_in(path: Path) -> list[tuple[str, Persona]]:
    """Each with its place. Every bad row is among the error's problems."""
    rows = _rows_or_document(path)
    if isinstance(rows, Document):
        return [(str(path), _persona(rows.fields, rows.place))]
    personas, problems = [], []
    for number, row in enumerate(rows, 1):
        try:
            personas.append((row.place, _of_row(row, number)))
        except InvalidFields as error:
            problems += error.problems
    if problems or not personas:
        raise InvalidFields(list(dict.fromkeys(problems)) or [f"{path}: it holds no personas."])
    return personas


def _rows_or_document(path: Path) -> Iterable[Record] | Document:
    if path.suffix.lower() not in YAML_SUFFIXES:
        return _valid_document(path) or table_rows(path)
    content, lines = load_yaml(path)
    at: Location = ()
    if isinstance(content, dict) and len(content) == 1 and (name := next(iter(content))) in LISTS:
        content, at = content[name], (name,)
    if is_index(content) and Persona.model_fields.keys().isdisjoint(content):
        entries: Iterable[tuple[str | int, Any]] = zip(map(str, content), keyed(content), strict=True)
    elif isinstance(content, list):
        entries = enumerate(content)
    else:
        return as_document(path, content, lines)
    rows = []
    for key, entry in entries:
        line = lines.get((*at, key), 1)
        if not isinstance(entry, dict):
            raise InputError(f'{path}, line {line}: expected a persona, as in "- name: example".')
        rows.append(located(entry, str(path), line))
    return rows


def _valid_document(path: Path) -> Document | None:
    """One persona, in YAML or JSON, is read the same whatever its file is called."""
    with suppress(InputError):
        if path.suffix.lower() not in _TABLES and path.stat().st_size < _MOST_BYTES_OF_ONE:
            document = as_document(path, *load_yaml(path))
            _persona(document.fields, document.place)
            return document
    return None


def _of_row(row: Record, number: int) -> Persona:
    try:
        return _persona(persona_fields(row, number), lambda _: row.place)
    except RecursionError:
        raise InputError(f"{row.place}: nested too deeply. Write its facts as a flat object.") from None


def _persona(fields: dict[str, Any], place: Callable[[Location], str]) -> Persona:
    post = fields.get("post")
    if isinstance(post, str):
        title, _, text = post.strip().partition("\n")
        post = {"title": title, "text": text.strip()}
    if isinstance(post, dict):
        fields = fields | {"post": {"id": f"post-of-{fields.get('name')}", "origin": "persona"} | post}
    return validate(Persona, fields, place, noun="field")


def _as_typed(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _paths(entry: str) -> list[Path]:
    named = available("persona")
    if entry == "all":
        return list(named.values())
    if entry not in named and Path(entry).is_dir():
        if files := yaml_files(Path(entry)):
            return files
        raise InputError(f"{entry}: this folder holds no .yaml file.")
    return [find("persona", entry)]
