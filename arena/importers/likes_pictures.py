"""The pictures of a table of likes. A table can reach no file outside the folders that the user has named."""

import os
import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath

from arena.core.errors import InputError
from arena.core.pictures import Picture
from arena.files.located import warn
from arena.files.pictures import BadPicture, read_picture
from arena.importers.raw import BadValue

SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".heic")
_URL = re.compile(r"[a-z][a-z0-9+.-]+://|data:|www\.", re.IGNORECASE)
_FLAGS = ("0", "1", "true", "false", "yes", "no")
_MOST_NAMED = 5


def could_name_a_file(cell: str | None) -> bool:
    """Exports often have a column "image" of addresses or of flags, which holds no picture to show."""
    return bool(cell and not _URL.match(cell) and cell.lower() not in _FLAGS)


def _absolute(path: Path) -> Path:
    """Without a look at the disk, where a path could lead to another machine."""
    return Path(os.path.normpath(path.absolute()))


class PictureFiles:
    """Reads each file once."""

    def __init__(self, data: Path, image_folder: Path | None) -> None:
        self._data, self._named = data, image_folder and image_folder.expanduser()
        if self._named and not self._named.is_dir():
            raise InputError(f"image_folder: {image_folder} is not a folder.")
        folders = filter(None, (data if data.is_dir() else data.parent, self._named))
        self._allowed = {form for folder in folders for form in (_absolute(folder), folder.resolve())}
        self._read: dict[Path, Picture] = {}

    def in_cell(self, cell: str, table: str) -> Picture:
        """The cell is a path from the folder of its table, with either slash. Raises BadValue."""
        folder = (Path(table) if self._data.is_dir() else self._data).parent
        try:
            if _URL.match(cell):
                raise BadPicture("is an address, and nothing is downloaded. Save it beside the table")
            return self._picture(folder / cell.replace("\\", "/"), PureWindowsPath(cell).drive)
        except BadPicture as error:
            raise BadValue(
                f'the picture "{cell[:120]}" {error}. images=false leaves all pictures out.'
            ) from None

    def under(self, folder: Path) -> list[Picture]:
        """Every picture in the folder and below it, but for hidden ones."""
        pictures = []
        for file in sorted(folder.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
            if file.suffix.lower() in SUFFIXES and not hidden:
                try:
                    pictures.append(self._picture(file))
                except BadPicture as error:
                    raise InputError(f"image_folder: {file} {error}.") from None
        return pictures

    def _picture(self, path: Path, drive: str = "") -> Picture:
        try:
            foreign = drive and not path.drive
            if foreign or not self._allows(_absolute(path)) or not self._allows(file := path.resolve()):
                raise BadPicture(
                    "lies outside the table's folder. If the models may see it, name its folder with "
                    "image_folder=PATH"
                )
            if not file.exists():
                beside = {each.name.casefold(): each.name for each in file.parent.glob("*")}
                close = get_close_matches(file.name.casefold(), beside, n=1, cutoff=0.8)
                raise BadPicture("does not exist" + "".join(f', but "{beside[name]}" does' for name in close))
        except (OSError, ValueError, RuntimeError):  # too long, a null byte, a loop of links
            raise BadPicture("is not a path that can be followed") from None
        if file not in self._read:
            self._read[file] = read_picture(file)
        return self._read[file]

    def _allows(self, file: Path) -> bool:
        return not self._allowed.isdisjoint(file.parents)


def announce(pictures: Iterable[Picture]) -> None:
    """On the terminal only, since a run's notes are published with it."""
    files = {Path(picture.file) for picture in pictures}
    folders = sorted({str(file.parent) for file in files})
    more = f" and {len(folders) - _MOST_NAMED:,} more folders" if folders[_MOST_NAMED:] else ""
    named = f"{', '.join(folders[:_MOST_NAMED])}{more}"
    warn(f"any model in this run is shown pictures, {len(files):,} in all, from {named}.")
