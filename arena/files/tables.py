"""Rows from CSV, TSV and xlsx files as people save them."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from arena.core.errors import InputError, suggest
from arena.files.archives import Source, open_sources
from arena.files.located import Decoding, Located, NotData, located
from arena.files.text import text_lines
from arena.files.workbooks import Cells, sheets_in

Row = Located[str]

MAX_CELL = 2**24
PROSE = re.compile(r"[^\W\d]{2}[,.;:!?]? +[^\W\d]|[\u3040-\u9fff]{4}")
"""Finds words, as against an id, a number or a link."""
_HEADER_WITHIN = 30
_SAMPLE_CHARACTERS = 2**18
_DELIMITERS = ",;\t|"
_QUOTED = re.compile(rf'(?<![^{_DELIMITERS}\n]) *"(?:[^"]|"")*+"(?=[{_DELIMITERS}\n]|$)')
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old Excel file, or one with a password. Save it as xlsx or CSV",
    rb"\W{0,8}<(?:\?xml|!doctype|[a-z][\w:-]*(?: [\w:-]+=[^>]*)?>\s*<)": "XML or HTML. Give CSV or JSON",
    rb"(?:```|//).*\s+[\[{]": "JSON under a code fence or a comment. Remove those",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with git lfs pull",
}


def read_table(path: Path | str, required: Sequence[str] = (), optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows of a table: dicts of stripped text with ``.line`` and ``.place``.

    Keys are in the form of ``column_key``. The column names given help to find the header under a
    title, and a missing required one is an error. A workbook gives every sheet that has them.
    """
    needed = [column_key(name) for name in required]
    known = {*needed, *map(column_key, optional)}
    problems, found = [], False
    for source in open_sources(Path(path)):
        for rows in tables_in(source, Decoding(), known):
            try:
                if (first := next(rows, None)) is None:
                    continue
            except NotData as reason:
                problems.append(str(reason))
                continue
            if missing := [name for name in needed if name not in first]:
                problems.insert(0, f'{first.file}: no column "{missing[0]}". {suggest(missing[0], first)}')
                continue
            found = True
            yield from chain([first], rows)
    if not found:
        raise InputError(problems[0] if problems else f"{path}: there is no table in it.")


def column_key(name: str) -> str:
    """One spelling for ``Op Title``, ``op-title``, ``opTitle`` and ``OP_TITLE``: ``op_title``."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.sub(r"[\W_]+", "_", spaced.casefold()).strip("_")


def tables_in(source: Source, decoding: Decoding, known: Collection[str]) -> Iterator[Iterator[Row]]:
    """The one table of a text file, or one for each sheet of a workbook. One without rows raises NotData."""
    if source.kind == "workbook":
        for name, cells in sheets_in(source, decoding):
            yield _rows(name, cells, decoding, known, delimited=False)
    else:
        yield _rows(source.name, _delimited(source, decoding, known), decoding, known, delimited=True)


def _rows(
    name: str, cells: Iterator[Cells], decoding: Decoding, known: Collection[str], delimited: bool
) -> Iterator[Row]:
    filled = ((line, row) for line, row in cells if any(row.values()))
    if not (top := list(islice(filled, _HEADER_WITHIN))):
        raise NotData(f"{name}: it holds no records.")
    index = _header_index([row.values() for _, row in top], known)
    header_line, header = top[index]
    if index == len(top) - 1 < _HEADER_WITHIN - 1:
        raise NotData(
            f"{name}: its {'last' if index else 'only'} row was taken as the header, so it holds no records. "
            "Put a row of column names first."
        )
    if index:
        decoding.note(f"{name}: the header is on line {header_line}, and the text above it was not read.")
    keys = {column: key for column, cell in header.items() if (key := column_key(cell))}
    if twice := [key for key, count in Counter(keys.values()).items() if count > 1 and key in known]:
        raise InputError(f'{name}, line {header_line}: two columns are called "{twice[0]}". Rename one.')
    used = {key: column for column, key in keys.items()}
    accounted = set(used.values())
    for line, row in chain(top[index + 1 :], filled):
        if delimited and any(row[column] for column in range(len(header), len(row))):
            decoding.bad_line(
                f"{name}, line {line}: {len(row)} cells under {len(header)} columns. "
                "Put quotes around text that holds the separator."
            )
        elif row != header:  # joined files repeat their header
            for column in (each for each in row.keys() - accounted if PROSE.search(row[each])):
                accounted.add(column)
                decoding.note(
                    f"{name}: column {column + 1} has no name of its own, so its text was not read."
                )
            if any((values := {key: row.get(column, "") for key, column in used.items()}).values()):
                yield located(values, name, line)


def _header_index(rows: Sequence[Collection[str]], known: Collection[str]) -> int:
    """The first row with the most known names; failing that, the first that is about as wide as any."""
    widths = [sum(map(bool, row)) for row in rows]
    matches = [_matches(row, known) for row in rows]
    wide = next((index for index, width in enumerate(widths) if width > max(widths) / 2), 0)
    best = matches.index(max(matches))
    # One known word further down, in a table of several columns, is a value and not a header.
    return best if matches[best] > 1 or (matches[best] and (best <= wide or max(widths) == 1)) else wide


def _delimited(source: Source, decoding: Decoding, known: Collection[str]) -> Iterator[Cells]:
    for opening, kind in _OTHER_FORMATS.items():
        if re.match(opening, source.head.replace(b"\0", b""), re.IGNORECASE):
            raise NotData(f"{source.name}: this is {kind}.")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    lines = text_lines(source.name, source.stream, decoding)
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS:
            break
    if sample and re.fullmatch(r'"?sep=."?\s*', sample[0], re.IGNORECASE):
        sample[0] = "\n"
    delimiter = _delimiter("".join(sample), known)
    bare = delimiter == "\t" and _has_bare_quotes(sample)
    reader = csv.reader(
        chain(sample, lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        strict=True,
        skipinitialspace=True,
    )
    while True:
        number = reader.line_num + 1
        try:
            yield number, dict(enumerate(map(str.strip, next(reader))))
        except StopIteration:
            return
        except csv.Error as error:
            cause = "a quote is never closed" if "end of data" in str(error) else str(error)
            raise InputError(
                f"{source.name}, line {number}: not a valid row ({cause}). "
                'Is the file whole, and is each " inside a cell doubled?'
            ) from None


def _delimiter(sample: str, known: Collection[str]) -> str:
    """Prose is full of commas, so the sniffer is offered only the marks that set off most known names."""
    unquoted = _QUOTED.sub(lambda cell: column_key(cell[0][:100]), sample)
    lines = [line for line in unquoted.split("\n") if line.strip()][:_HEADER_WITHIN]
    named = {
        mark: max((_matches(line.split(mark), known) for line in lines if mark in line), default=0)
        for mark in _DELIMITERS
    }
    if not any(named.values()) and _matches(lines, known):
        return "\t"  # one column
    offered = [mark for mark in _DELIMITERS if named[mark] == max(named.values()) and mark in unquoted]
    if len(offered) < 2:
        return offered[0] if offered else "\t"
    from clevercsv import Detector

    dialect = Detector().detect("\n".join(lines)[: 2**14], delimiters=offered)
    return str((dialect and dialect.delimiter) or "\t")


def _matches(row: Iterable[str], known: Collection[str]) -> int:
    return len({key for cell in row if len(cell) < 100 and (key := column_key(cell)) in known})


def _has_bare_quotes(sample: list[str]) -> bool:
    """Many programs write TSV with no quoting, so that a cell may start with a quotation."""
    try:
        list(csv.reader(sample, delimiter="\t", strict=True, skipinitialspace=True))
    except csv.Error as error:
        return "end of data" not in str(error)  # the sample may stop inside a cell
    return False
