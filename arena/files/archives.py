"""From a path to the plain files in it, through folders, archives and compression, as streams."""

import bz2
import gzip
import io
import lzma
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal, Self

from arena.core.errors import InputError, suggest

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_LAYERS = 6
_PUSHSHIFT_WINDOW_LOG = 31
_DAMAGE = (
    EOFError,
    OSError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
_NOT_DATA = (".", "__macosx", "~$", "readme", "license", "licence")
_DOCUMENTS = (".md", ".py", ".ipynb", ".r", ".sh", ".html", ".yaml", ".yml", ".bib", ".log")


@dataclass(frozen=True)
class Source:
    """One plain file. Its stream is valid until the next source is asked for."""

    name: str
    stream: IO[bytes]
    head: bytes
    kind: Literal["text", "workbook", "parquet"] = "text"


def open_sources(path: Path) -> Iterator[Source]:
    """Every file at or under the path, unpacked. The content says how, never the file's name."""
    for file in files_at(path):
        try:
            stream = file.open("rb")
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}.") from None
        with stream:
            yield from _unpack(str(file), stream, 0)


def files_at(path: Path) -> list[Path]:
    try:
        if path.is_dir():
            files = (file for file in path.rglob("*") if file.is_file())
            return sorted(file for file in files if _may_be_data(file.relative_to(path).as_posix()))
        if path.exists():
            return [path]
        beside = [file.name for file in path.parent.glob("*")]
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}.") from None
    hint = suggest(path.name, beside)
    raise InputError(
        f"{path}: no such file or folder. {hint if hint.startswith('Did') else 'Check the path.'}"
    )


def _may_be_data(name: str) -> bool:
    parts = [part for part in PurePosixPath(name.lower()).parts if part != ".."]
    return not any(part.startswith(_NOT_DATA) for part in parts) and not name.lower().endswith(_DOCUMENTS)


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{name}: the file is cut short or damaged ({error}). Get a fresh copy.") from None


class _Checked(io.RawIOBase):
    """Turns a failure to unpack into an InputError, wherever the reading happens."""

    def __init__(self, name: str, stream: Any) -> None:
        self._name, self._stream = name, stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _reporting_damage(self._name):
            chunk = self._stream.read(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)


class _WholeTarInfo(tarfile.TarInfo):
    """tarfile takes a missing or broken header for the end of the archive; only the end marker is."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise EOFError("the archive has no end marker") from None


def _unpack(name: str, raw: Any, layers: int) -> Iterator[Source]:
    if layers > MAX_LAYERS:
        raise InputError(f"{name}: more than {MAX_LAYERS} layers of archives. Unpack it first.")
    stream = io.BufferedReader(_Checked(name, raw), 1 << 16)
    head = stream.peek(4096)[:4096]
    if (inner := _decompressed(head, stream)) is not None:
        with inner:
            yield from _unpack(name, inner, layers + 1)
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield from _zip_members(name, stream, layers)
    elif head[257:263] in (b"ustar\x00", b"ustar "):
        yield from _tar_members(name, stream, layers)
    elif head.startswith(b"PAR1"):
        with _seekable(stream) as copy:
            yield Source(name, copy, b"", "parquet")
    else:
        yield Source(name, stream, head)


@contextmanager
def _seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Zip and Parquet keep their index at the end."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield copy


def _decompressed(head: bytes, stream: IO[bytes]) -> Any:
    if head.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream, mode="rb")
    if head.startswith(b"BZh") and head[3:4].isdigit():
        return bz2.BZ2File(stream)
    if head.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(stream)
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        window: dict[int, int] = {zstd.DecompressionParameter.window_log_max: _PUSHSHIFT_WINDOW_LOG}
        return zstd.ZstdFile(stream, options=window)
    return None


def _zip_members(name: str, stream: IO[bytes], layers: int) -> Iterator[Source]:
    with _reporting_damage(name), _seekable(stream) as copy:
        try:
            with zipfile.ZipFile(copy) as archive:
                if "xl/workbook.xml" in archive.namelist():
                    yield Source(name, copy, b"", "workbook")
                    return
                for member in sorted(archive.infolist(), key=lambda info: info.filename):
                    if _may_be_data(member.filename) and not member.filename.endswith("/"):
                        with archive.open(member) as inner:
                            yield from _unpack(f"{name}/{member.filename}", inner, layers + 1)
        except (RuntimeError, ValueError) as error:  # a password, an unknown method, a broken name
            raise InputError(f"{name}: this zip cannot be read ({error}). Unpack it first.") from None


def _tar_members(name: str, stream: IO[bytes], layers: int) -> Iterator[Source]:
    with _reporting_damage(name), tarfile.open(fileobj=stream, mode="r|", tarinfo=_WholeTarInfo) as archive:
        for member in archive:
            if member.isfile() and _may_be_data(member.name):
                yield from _unpack(f"{name}/{member.name}", archive.extractfile(member), layers + 1)
    while stream.read(1 << 16):  # the checksum of a compressed tar comes after the end marker
        pass
