"""Telling the formats apart by their content, and reading a file's records with the right reader."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arena.core.data_options import DataOptions
from arena.core.errors import InputError, suggest
from arena.files.archives import open_sources
from arena.files.located import Decoding, NotData, located
from arena.files.records import Record
from arena.files.rows import parts_of
from arena.files.tables import column_key
from arena.files.values import seconds_of, whole_number
from arena.importers.formats import convokit, flat, native, pair_task, reddit
from arena.importers.formats.columns import Layout, check_roles, known_names, layout_of
from arena.importers.formats.dialogues import DialogueRows
from arena.importers.funnel import Funnel
from arena.importers.raw import BadValue, Raw, Skipped, label_of

_Reader = Callable[[Mapping[str, Any]], Iterator[Raw]]
_JSON_FORMATS: tuple[tuple[Callable[[Mapping[str, Any]], bool], _Reader], ...] = (
    (reddit.is_comment, reddit.read_comment),
    (reddit.is_submission, reddit.read_submission),
    (reddit.is_thing, reddit.read_thing),
    (native.is_thread, native.read_thread),
    (pair_task.is_tan_pair, pair_task.read_tan_pair),
    (pair_task.is_webis_pair, pair_task.read_webis_pair),
    (convokit.is_utterance, convokit.read_utterance),
    (convokit.is_conversations, convokit.read_conversations),
)
_WRAPPERS = ("data", "posts", "threads", "pairs", "submissions", "comments", "rows", "records", "items")
_DETECT_WITHIN = 20
_BAD_LINES_NAMED = 5


class Detector:
    """Reads paths into raw items, each with the record it came from."""

    def __init__(self, options: DataOptions, funnel: Funnel) -> None:
        check_roles(options.columns)
        self._options, self._funnel = options, funnel
        self._reading = Decoding(options.encoding, self._bad_line, funnel.note)
        self._layouts: dict[tuple[str, ...], Layout | None] = {}
        self._columns_seen: set[str] = set()
        self._dialogues = DialogueRows()

    def read(self, paths: Iterable[Path]) -> Iterator[tuple[Raw, Record]]:
        passed_over: dict[str, bool] = {}
        for source in chain.from_iterable(map(open_sources, paths)):
            for records, is_json in parts_of(source, self._reading, known_names(self._options.columns)):
                try:
                    yield from self._read_part(
                        source.name,
                        chain.from_iterable(map(_unwrapped, records)) if is_json else records,
                        is_json,
                    )
                except NotData as reason:
                    passed_over[str(reason)] = source.name.endswith(convokit.SIDE_FILES)
        self._check_chosen_columns()
        if not self._funnel.count("read", "files"):
            raise InputError(next(iter(passed_over), f"{self._options.data}: there is no data in it."))
        for message in (message for message, expected in passed_over.items() if not expected):
            self._funnel.add("dropped", "files of no known format")
            self._funnel.note(f"Passed over {message}")

    def _read_part(self, name: str, records: Iterator[Record], is_json: bool) -> Iterator[tuple[Raw, Record]]:
        start = list(islice(records, _DETECT_WITHIN if is_json else 1))
        if not start:
            raise NotData(f"{name}: it holds no records.")
        if not any(self._reader(record, is_json) for record in start):
            raise NotData(f"{start[0].file}: {_unknown(start[0])}")
        self._funnel.add("read", "files")
        self._dialogues = DialogueRows()
        for record in chain(start, records):
            try:
                items = self._items(record, is_json)
            except BadValue as error:
                self._bad_line(f"{record.place}: {error}")
            else:
                for item in items:
                    yield item, record
        yield from ((item, start[0]) for item in self._dialogues.finish())

    def _items(self, record: Record, is_json: bool) -> list[Raw]:
        wanted = self._options.subreddit
        if wanted and str(record.get("subreddit", wanted)).lower() not in (wanted.lower(), _bare(wanted)):
            return [Skipped("records of other subreddits")]
        if (reader := self._reader(record, is_json)) is None:
            raise BadValue(_unknown(record))
        return list(reader(record))

    def _reader(self, record: Record, is_json: bool) -> Callable[[Record], Iterator[Raw]] | None:
        chosen = self._options.columns
        if is_json and not (chosen and any(name in record for name in chosen.values())):
            for recognises, reader in _JSON_FORMATS:
                if recognises(record):
                    return reader
        if _is_index(record):
            return None
        if self._layout(record):
            return self._read_flat
        return reddit.read_stub if is_json and reddit.is_stub(record) else None

    def _layout(self, record: Record) -> Layout | None:
        names = tuple(record)
        if names not in self._layouts:
            self._columns_seen.update(map(column_key, names))
            layout = self._layouts[names] = layout_of(names, self._options.columns)
            for note in flat.cautions(layout, names) if layout else ():
                self._funnel.note(note)
        return self._layouts[names]

    def _read_flat(self, record: Record) -> Iterator[Raw]:
        layout = self._layout(record)
        assert layout is not None
        cells = {role: record[name] for role, name in layout.columns.items()}
        for role, parse, form in (
            ("created", seconds_of, "YYYY-MM-DD"),
            ("score", whole_number, "a whole number"),
        ):
            if label_of(cells.get(role)) and parse(cells[role]) is None:
                name = layout.columns[role]
                self._funnel.add("repaired", f"rows: {name} is not {form}, and was left out")
        if layout.kind == "dialogues":
            self._dialogues.add(cells, record.place)
            return iter(())
        if layout.kind == "pairs":
            return flat.read_pair(cells, layout)
        return flat.read_post(cells) if layout.kind == "posts" else flat.read_comment(cells)

    def _bad_line(self, message: str) -> None:
        if not self._options.skip_bad_lines:
            raise InputError(f"{message} To go on without such lines, add skip_bad_lines=true.")
        self._funnel.add("dropped", "bad lines")
        if self._funnel.count("dropped", "bad lines") <= _BAD_LINES_NAMED:
            self._funnel.note(f"Skipped {message}")

    def _check_chosen_columns(self) -> None:
        for role, name in self._options.columns.items():
            if column_key(name) not in self._columns_seen:
                hint = suggest(name, self._columns_seen) if self._columns_seen else "Leave the option out."
                raise InputError(f'{self._options.data}: no column "{name}" for columns.{role}. {hint}')


def _bare(subreddit: str) -> str:
    return subreddit.lower().removeprefix("/").removeprefix("r/")


def _unwrapped(record: Record) -> Iterable[Record]:
    """The records inside ``{"data": [...]}`` and the like, or else the record itself."""
    if len(record) > 6 or "title" in record or "id" in record:
        return (record,)
    lists = [record[key] for key in _WRAPPERS if isinstance(record.get(key), list)]
    items = [item for found in lists for item in found]
    if not items or not all(isinstance(item, dict) for item in items):
        return (record,)
    return [located(item, record.file, record.line) for item in items]


def _is_index(record: Record) -> bool:
    """Whether the keys are ids or user names, not fields. A user may well be called "title"."""
    return bool(record) and all(isinstance(value, dict) for value in record.values())


def _unknown(record: Record) -> str:
    if _is_index(record):
        return "expected a list of records or one a line, found an object of objects."
    names = ", ".join(repr(name[:30])[1:-1] for name in islice(record, 12)) or "none"
    return (
        f"no posts, pairs or comments recognised in the fields: {names}. Name them, as in "
        "columns.title=NAME columns.post=NAME. Pairs also need winner and loser (or first, second and "
        "label); comments need thread and text."
    )
