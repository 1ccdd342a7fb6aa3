"""Finding a persona, scenario or judge by name: the user's own first, then the shipped ones."""

from pathlib import Path
from typing import Literal

from arena.core.errors import InputError, suggest

Kind = Literal["persona", "scenario", "judge"]
YAML_SUFFIXES = (".yaml", ".yml")

_PACKAGE = Path(__file__).resolve().parents[1]


def shipped_folder(kind: Kind) -> Path:
    bundled = _PACKAGE / "_bundled"
    return (bundled if bundled.is_dir() else _PACKAGE.parent) / f"{kind}s"


def yaml_files(folder: Path) -> list[Path]:
    found = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in found if path.suffix.lower() in YAML_SUFFIXES and path.name[0] != ".")


def available(kind: Kind) -> dict[str, Path]:
    folders = shipped_folder(kind), Path(f"{kind}s")
    return {path.stem: path for folder in folders for path in yaml_files(folder)}


def find(kind: Kind, name_or_path: str) -> Path:
    path = Path(name_or_path).expanduser()
    named = available(kind)
    if name_or_path in named:
        return named[name_or_path]
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{path}: no such {kind} file. {suggest(path.stem, named)}")
    raise InputError(f'unknown {kind} "{name_or_path}". {suggest(name_or_path, named)}')
