"""Telling the formats apart by their content, and reading a file's records with the right reader."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arena.core.data_options import DataOptions
from arena.core.errors import InputError, suggest
from arena.files.archives import open_sources
from arena.files.located import Decoding, NotData
from arena.files.records import Record
from arena.files.rows import parts_of
from arena.files.tables import column_key
from arena.files.wrappers import is_index, records_inside
from arena.importers.formats import convokit, native, nested, pair_task, reddit
from arena.importers.formats.columns import check_roles, known_names, layout_of
from arena.importers.formats.rows import RowReader
from arena.importers.funnel import Funnel
from arena.importers.raw import BadValue, Raw, Skipped
from arena.importers.unread import Unread, texts_in

_Reader = Callable[[Record], Iterable[Raw]]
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
_MOST_WRAPPINGS = 3
_DETECT_WITHIN = 20
_BAD_LINES_NAMED = 5


class Detector:
    """Reads paths into raw items, each with the record it came from."""

    def __init__(self, options: DataOptions, funnel: Funnel) -> None:
        check_roles(options.columns)
        self._options, self._funnel, self._rules = options, funnel, options.data_rules
        self._known = known_names(options.columns)
        self._formats = (
            _JSON_FORMATS if self._rules == 1 else ((nested.is_thread, nested.read_thread), *_JSON_FORMATS)
        )
        self._columns_seen: set[str] = set()

    def read(self, paths: Sequence[Path]) -> Iterator[tuple[Raw, Record]]:
        passed_over: dict[str, bool] = {}
        decoding = Decoding(self._options.encoding, self._bad_line, self._funnel.note)
        for source in chain.from_iterable(map(open_sources, paths)):
            for records, is_json in parts_of(source, decoding, self._known):
                try:
                    if source.kind == "parquet" and self._rules == 1:
                        raise NotData(f"{source.name}: data_rules=1 reads no Parquet.")
                    yield from self._read_part(source.name, records, is_json, Path(source.name) in paths)
                except NotData as reason:
                    passed_over[str(reason)] = source.name.endswith(convokit.SIDE_FILES)
        self._check_chosen_columns()
        if not self._funnel.count("read", "files"):
            raise InputError(next(iter(passed_over), f"{self._options.data}: there is no data in it."))
        for message in (message for message, expected in passed_over.items() if not expected):
            self._funnel.add("dropped", "files of no known format")
            self._funnel.note(f"Passed over {message}")

    def _read_part(
        self, name: str, records: Iterator[Record], is_json: bool, given_by_name: bool
    ) -> Iterator[tuple[Raw, Record]]:
        unread = Unread()
        if is_json and (given_by_name or not name.endswith(convokit.SIDE_FILES)):
            records = (inner for record in records for inner in self._unwrapped(record, unread))
        if not (start := list(islice(records, _DETECT_WITHIN if is_json else 1))):
            raise NotData(f"{name}: it holds no records.")
        if not is_json and layout_of(start, self._options.columns, self._rules):
            start += islice(records, _DETECT_WITHIN)
        self._columns_seen.update(column_key(key) for record in start for key in record)
        rows, file = RowReader(self._options, self._funnel, start), start[0].file
        readers = [self._reader(record, is_json, rows) for record in start]
        if not any(readers):
            raise NotData(f"{file}: {_unknown(start[0])}")
        if not given_by_name and all(each == rows.read for each in readers) and rows.holds_bare_texts():
            raise NotData(f"{file}: it has texts but no titles. If they are posts, add columns.post=NAME.")
        self._funnel.add("read", "files")
        for record in chain(start, records):
            try:
                items = self._items(record, self._reader(record, is_json, rows), rows, unread)
            except BadValue as error:
                self._bad_line(f"{record.place}: {error}")
            else:
                for item in items:
                    yield item, record
        yield from ((item, start[0]) for item in rows.finish())
        self._columns_seen.update(column_key(key) for names in rows.layouts for key in names)
        for note in unread.notes(file):
            self._funnel.note(note)

    def _unwrapped(self, record: Record, unread: Unread, depth: int = 0) -> list[Record]:
        """The records inside ``{"data": [...]}``, an object keyed by id and the like, or else the record."""
        kinds = dict | list if self._rules > 1 else list
        wraps = len(record) <= 6 and any(isinstance(record.get(key), kinds) for key in _WRAPPERS)
        indexes = self._rules > 1 and all(isinstance(each, kinds) for each in record.values())
        if not (indexes or (wraps and "title" not in record and "id" not in record)):
            return [record]
        if depth == _MOST_WRAPPINGS or self._json_reader(record):
            return [record]
        inner = list(records_inside(record, self._known, _WRAPPERS))
        unread.look(record, {text for each in inner for _, text in texts_in(each)})
        return [found for each in inner for found in self._unwrapped(each, unread, depth + 1)]

    def _items(self, record: Record, reader: _Reader | None, rows: RowReader, unread: Unread) -> list[Raw]:
        wanted = self._options.subreddit
        if wanted and str(record.get("subreddit", wanted)).lower() not in (wanted.lower(), _bare(wanted)):
            return [Skipped("records of other subreddits")]
        if reader is None:
            raise BadValue(_unknown(record))
        items = list(reader(record))
        unread.look(record, {each for each in chain(rows.taken, *items) if isinstance(each, str)})
        return items

    def _json_reader(self, record: Record) -> _Reader | None:
        if not any(name in record for name in self._options.columns.values()):
            for recognises, reader in self._formats:
                if recognises(record):
                    return reader
        return None

    def _reader(self, record: Record, is_json: bool, rows: RowReader) -> _Reader | None:
        if is_json and (reader := self._json_reader(record)):
            return reader
        if is_index(record):  # a user may well be called "title"
            return None
        if rows.layout(record):
            return rows.read
        return reddit.read_stub if is_json and reddit.is_stub(record) else None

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


def _unknown(record: Record) -> str:
    if is_index(record):
        return "expected a list of records or one a line, found an object of objects."
    names = ", ".join(repr(name[:30])[1:-1] for name in islice(record, 12)) or "none"
    return (
        f"no posts, pairs or comments recognised in the fields: {names}. Name them, as in "
        "columns.title=NAME columns.post=NAME. Pairs also need winner and loser (or first, second and "
        "label); comments need thread and text."
    )
