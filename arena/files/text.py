"""From bytes to text with plain line ends."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from arena.core.errors import InputError
from arena.files.located import Decoding, NotData

MAX_LINE = 64 * 2**20
_CHUNK = 2**16
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# A few accents can't tell one Latin code page from another. Whole words of another script can.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}")
_WESTERN = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_text(path: Path) -> str:
    """The whole of a small file."""
    try:
        with path.open("rb") as stream:
            return "".join(text_lines(str(path), stream, Decoding()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def text_lines(name: str, stream: IO[bytes], decoding: Decoding) -> Iterator[str]:
    """A file has one encoding, which is settled where it first holds more than ASCII."""
    encoding, number, size = None, 1, 0
    decoder = codecs.getincrementaldecoder("ascii")()
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    while True:
        chunk = stream.read(_CHUNK)
        if not encoding and (decoding.encoding or not chunk.isascii() or b"\0" in chunk):
            chunk += stream.read(_CHUNK)
            encoding = _encoding(name, chunk, decoding)
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            *lines, rest = line_ends.decode(decoder.decode(chunk, not chunk), not chunk).split("\n")
        except UnicodeError as error:
            number += getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n")
            raise InputError(
                f"{name}, line {number}: this is not {_shown(encoding)} text, as the rest of the file is. "
                "Retype the odd character, or save the file as UTF-8."
            ) from None
        if lines:
            lines[0], size = "".join([*unfinished, lines[0]]), 0
            unfinished.clear()
        unfinished.append(rest)
        if max(size := size + len(rest), len(lines[0]) if lines else 0) > MAX_LINE:
            raise InputError(
                f"{name}, line {number}: longer than the limit of {MAX_LINE >> 20} MB. "
                "Write one record a line."
            )
        number += len(lines)
        yield from (line.lstrip("\ufeff") + "\n" for line in lines)
        if not chunk:
            break
    if last := "".join(unfinished).lstrip("\ufeff"):
        yield last


def _encoding(name: str, sample: bytes, decoding: Decoding) -> str:
    if decoding.encoding and not sample.startswith(_MARKS):
        try:
            "".encode(decoding.encoding)
        except (LookupError, ValueError):
            raise InputError(f'unknown encoding "{decoding.encoding}". Try one such as cp1250.') from None
        return decoding.encoding
    if _is_mostly_utf_8(sample):
        return "utf-8"
    import chardet

    offered = None if _OTHER_SCRIPT.search(sample) else _WESTERN
    found = chardet.detect(sample, include_encodings=offered, prefer_superset=True, compat_names=False)
    if not (encoding := found["encoding"]):
        raise NotData(f"{name}: this is not text ({found['mime_type']}).")
    advice = (
        ""
        if encoding.startswith("utf")
        else " If that is wrong, save it as UTF-8, or add encoding= to data=."
    )
    decoding.note(f"{name} is not UTF-8, and was read as {_shown(encoding)}.{advice}")
    return encoding


def _is_mostly_utf_8(sample: bytes) -> bool:
    """A stray byte is then an error at its line. Taken for another encoding, it would garble the rest."""
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample, len(sample) < 2 * _CHUNK)
    stray = len(text) - len(text.encode("utf-8", "ignore").decode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    return sound >= stray and 5 * sample.strip(b"\0").count(0) <= len(sample)


def _shown(encoding: str | None) -> str:
    return str(encoding).upper().replace("CP125", "Windows-125")
