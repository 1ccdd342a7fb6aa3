"""The public experiments on people that ``data=NAME`` downloads, each from one commit of its makers."""

import hashlib
import os
import sys
from functools import cache, partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from pydantic import TypeAdapter

from arena.core.caches import cache_folder
from arena.core.frozen import Frozen
from arena.importers.download import fetch

ADDRESS = "https://raw.githubusercontent.com"
ADDRESS_VARIABLE = "ARENA_PUBLIC_DATA_URL"
BELIEF_TRACES, PERSUASION_FOR_GOOD, SCALING_PERSUASION = (
    "human_belief_traces",
    "persuasion_for_good",
    "scaling_persuasion",
)


class PublicSet(Frozen):
    name: str
    title: str
    licence: str
    citation: str
    repository: str
    commit: str
    files: dict[str, str]
    """The SHA-256 of each path. Nothing else is fetched: other files there hold participants' details."""

    @property
    def credit(self) -> str:
        return (
            f"The data is {self.title}, from github.com/{self.repository} under the {self.licence} licence. "
            f"Cite: {self.citation}"
        )

    def fetch(self) -> Path:
        """The folder that holds its files, in the user's cache."""
        folder = cache_folder() / "data" / f"{self.name}-{self.commit[:12]}"
        base = f"{os.environ.get(ADDRESS_VARIABLE, ADDRESS).rstrip('/')}/{self.repository}/{self.commit}"
        # The makers' paths are too long for some systems, and their files share names.
        targets = {path: folder / f"{sha[:8]}-{PurePosixPath(path).name}" for path, sha in self.files.items()}
        if not all(target.exists() for target in targets.values()):
            print(self.credit, file=sys.stderr)
        for number, (path, target) in enumerate(targets.items(), 1):
            label = f"{self.name}, {number} of {len(targets)}"
            fetch(f"{base}/{quote(path)}", target, label, partial(_check, self.files[path]))
        return folder


def _check(expected: str, file: Path) -> None:
    if hashlib.sha256(file.read_bytes()).hexdigest() != expected:
        raise ValueError("what came has another checksum than the makers' file")


@cache
def public_sets() -> dict[str, PublicSet]:
    listed = Path(__file__).with_suffix(".json").read_bytes()
    return {each.name: each for each in TypeAdapter(list[PublicSet]).validate_json(listed)}


def public_set(data: str) -> PublicSet | None:
    """The set of this name. A file or folder of the same name comes first."""
    named = public_sets().get(data.replace("-", "_"))
    return named if named and not Path(data).exists() else None
