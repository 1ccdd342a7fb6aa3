"""Downloads a model and converts it, once, into the user's cache folder."""

import os
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from arena.core.caches import cache_folder
from arena.core.call_path import digest
from arena.core.errors import InputError, RunStopped
from arena.llm.local.checkpoint import TEXT_FILES, WEIGHT_FILES, check_checkpoint, read_shape
from arena.llm.local.download_bar import progress_bar

CONVERSION_VERSION = 2
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_REVISION_FILE = "revision.txt"


def own_folder(name: str) -> Path | None:
    """The folder that a name points to, or None for a name on the hub. Anything else is an InputError."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib raises on an unknown user)
    if name and path.is_dir():
        return path.resolve()
    if path.is_file():
        raise InputError(f"local:{name} is a file. Name the folder that holds config.json and the weights.")
    if not _HUB_NAME.fullmatch(name):
        raise InputError(
            f"local:{name} is neither a folder nor a name on the Hugging Face hub, "
            "such as local:HuggingFaceTB/SmolLM2-1.7B-Instruct."
        )
    return None


def converted(name: str) -> Path:
    """The folder of the converted model. Only the first call for a name uses the network."""
    source = own_folder(name)
    version = _fingerprint(source) if source else digest(name)

    def fill(target: Path) -> None:
        checkpoint = source or download(name)
        _convert(name, checkpoint, target, revision=version if source else checkpoint.name)

    return stored(f"local:{name}", f"{(source or Path(name)).name}-{version}-v{CONVERSION_VERSION}", fill)


def stored(name: str, folder: str, fill: Callable[[Path], None]) -> Path:
    """A folder of the cache that ``fill`` makes once among all processes, and whole or not at all."""
    from filelock import FileLock

    target = cache_folder() / "models" / folder
    if target.is_dir():
        return target
    unfinished = Path(f"{target}.unfinished")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.is_dir():
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                try:
                    fill(unfinished)
                    unfinished.rename(target)
                finally:
                    shutil.rmtree(unfinished, ignore_errors=True)
    except OSError as error:
        raise RunStopped(f"{name} can't be stored: {error}. ARENA_CACHE sets the folder.") from None
    return target


def revision(folder: Path) -> str:
    """Of a converted model: the hub's commit, or a fingerprint of the user's files."""
    return (folder / _REVISION_FILE).read_text(encoding="utf-8")


def download(name: str) -> Path:
    """A checkpoint's folder in the hub's cache. The architecture is checked before the weights come."""
    from huggingface_hub import hf_hub_download, snapshot_download

    patterns = [*TEXT_FILES, WEIGHT_FILES]
    try:
        read_shape(Path(hf_hub_download(name, "config.json", tqdm_class=progress_bar(0))).parent)
        if size := _bytes_to_fetch(name, patterns):
            tell(f"Downloading {name} from the Hugging Face hub: {size / 1e9:.2f} GB, once.")
        return Path(snapshot_download(name, allow_patterns=patterns, tqdm_class=progress_bar(size)))
    except InputError:
        raise
    except Exception as error:  # the hub's client lets its transport's errors through
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
        raise RunStopped(
            f"local:{name} is no folder here, and can't be fetched from the Hugging Face hub: {cause}. "
            "Check the name and the connection."
        ) from None


def _bytes_to_fetch(name: str, patterns: list[str]) -> int:
    from huggingface_hub import snapshot_download

    try:
        files = snapshot_download(name, allow_patterns=patterns, dry_run=True, tqdm_class=progress_bar(0))
    except Exception:  # offline, the hub's cache may still hold it all; if not, the download says why
        return 0
    return sum(file.file_size or 0 for file in files if file.will_download)


def _convert(name: str, source: Path, target: Path, revision: str) -> None:
    from arena.llm.local.convert import convert

    check_checkpoint(source)
    tell(f"Quantising {name}, once, into {target.parent}")
    convert(source, target)
    for file in TEXT_FILES:
        if (source / file).is_file():
            shutil.copyfile(source / file, target / file)
    (target / _REVISION_FILE).write_text(revision, encoding="utf-8")


def _fingerprint(folder: Path) -> str:
    """Changes when the model is saved again, without reading gigabytes."""
    paths = [*sorted(folder.glob(WEIGHT_FILES)), *(folder / file for file in TEXT_FILES)]
    return digest(folder, [(p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in paths if p.is_file()])


def tell(news: str) -> None:
    print(news, file=sys.stderr, flush=True)
