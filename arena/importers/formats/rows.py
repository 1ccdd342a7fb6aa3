"""Reading one table's rows, or flat JSON objects, by what their columns turn out to hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from arena.core.data_options import DataOptions
from arena.files.records import Record
from arena.files.values import seconds_of, whole_number
from arena.importers.formats import flat
from arena.importers.formats.chains import ChainRows
from arena.importers.formats.columns import Layout, layout_of
from arena.importers.formats.dialogues import DialogueRows
from arena.importers.funnel import Funnel
from arena.importers.raw import Raw, label_of

_PARSED = (("created", seconds_of, "YYYY-MM-DD"), ("score", whole_number, "a whole number"))
# Version 1 of the rules leaves such a date out.
_TIMED_BUT_NOT_ISO = re.compile(r"(?!\d{4}[-/]\d\d[-/]\d\d).*\d:\d\d")


class RowReader:
    def __init__(self, options: DataOptions, funnel: Funnel, start: Sequence[Record]) -> None:
        self._options, self._funnel, self._start = options, funnel, start
        self._dialogues, self._chains = DialogueRows(), ChainRows()
        self.layouts: dict[tuple[str, ...], Layout | None] = {}
        self.taken: list[Any] = []
        """What was read of the latest row, beyond the texts of the items that came out."""

    def layout(self, record: Record) -> Layout | None:
        names = tuple(record)
        if names not in self.layouts:
            alike = [record, *(other for other in self._start if other.keys() == record.keys())]
            layout = self.layouts[names] = layout_of(alike, self._options.columns, self._options.data_rules)
            for note in flat.cautions(layout, names) if layout else ():
                self._funnel.note(note)
        return self.layouts[names]

    def holds_bare_texts(self) -> bool:
        """Many a file has a column of text. Among other files, that alone does not make it one of posts."""
        layouts = filter(None, self.layouts.values())
        return all(each.kind == "posts" and not each.columns.keys() & {"title", "post"} for each in layouts)

    def read(self, record: Record) -> Iterable[Raw]:
        layout, rules = self.layout(record), self._options.data_rules
        assert layout is not None
        cells = {role: record[name] for role, name in layout.columns.items()}
        self.taken = [cells.get(role) for role in ("created", "label", "author")]
        if rules == 1 and _TIMED_BUT_NOT_ISO.match(str(cells.get("created"))):
            cells["created"] = "unread"
        for role, parse, form in _PARSED:
            if label_of(cells.get(role)) and parse(cells[role]) is None:
                self._funnel.add("repaired", f"rows: {layout.columns[role]} is not {form}, and was left out")
        match layout.kind:
            case "posts":
                return [flat.post_of(cells)]
            case "pairs":
                return flat.read_pair(cells, layout)
            case "comments":
                return flat.read_comment(cells, rules)
            case "dialogues":
                self.taken += self._dialogues.add(cells, record.place)
            case "chains":
                self.taken += self._chains.add(cells)
        return ()

    def finish(self) -> Iterator[Raw]:
        """What could not be told before the last row."""
        return chain(self._dialogues.finish(), self._chains.finish())
