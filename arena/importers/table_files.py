"""Finding the tables of a data set that comes as several files, by their columns."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from arena.core.errors import InputError


def files_under(paths: Iterable[Path]) -> list[Path]:
    from arena.files.archives import files_at

    return [file for path in paths for file in files_at(path)]


def has_columns(file: Path, columns: Sequence[str]) -> bool:
    """A file that can't be read has none."""
    from arena.files.archives import open_sources
    from arena.files.located import QUIETLY
    from arena.files.records import holds_json
    from arena.files.tables import tables_in

    with suppress(InputError):
        for source in open_sources(file):
            if source.kind == "parquet" or holds_json(source):
                return False  # and a large archive of threads is not unpacked twice
            for rows in tables_in(source, QUIETLY, columns):
                with suppress(InputError):
                    if set(columns) <= next(rows, {}).keys():
                        return True
    return False


def beside(paths: Sequence[Path]) -> list[Path]:
    """The other files in the folders of those that were named one by one."""
    folders = dict.fromkeys(path.parent for path in paths if path.is_file())
    return [file for folder in folders for file in sorted(folder.iterdir()) if file.is_file()]
