"""A bundle to publish: ids, labels and scores, with real people's text only on request."""

import csv
import hashlib
import io
import json
import re
from pathlib import Path

from pydantic import JsonValue

from arena.analysis.samples import sample_columns, sample_rows
from arena.core import secrets
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.manifest import Manifest
from arena.exporters.reproducing import SCENARIO, how_to_reproduce, scenario_text
from arena.exporters.withholding import (
    holds_real_text,
    may_quote,
    plain_strategy,
    without_quotations,
    without_text,
)
from arena.runs.atomic import write_atomically
from arena.runs.folder import Run
from arena.runs.release import CHECKSUMS, require_text

_FILES = {
    "episodes.jsonl": "An episode a line: its states, candidates and outcomes, as a flat list of nodes",
    "samples.csv": "A row for each system, post, turn, candidate and sample",
    "summary.json": "The metrics with their intervals, by turn and by group, and the tables",
    SCENARIO: "The settings as a scenario file, to run it again",
    "manifest.json": "Settings, versions and hashes, without addresses of servers or paths of folders",
}
_PRIVATE_SETTINGS = ("out", "cluster", "shard", "prices", "removal_list")
_FOLDERS = re.compile(r"(?<![^\s\"'(=:])(?:~|\.\.?|[A-Za-z]:)?[/\\](?:[^\s/\\\"',]+[/\\])+(?=[^\s/\\])")
_ADDRESS = re.compile(r"@[a-z][a-z0-9+.-]*://[^\s,]*[^\s,.:]", re.IGNORECASE)


def write_release(run: Run, out: Path, real_text: bool = False) -> str:
    """Write the bundle into the folder ``out``. Returns a line that says what it holds."""
    _check_folder(out)
    if out.resolve() == run.folder.resolve():
        raise InputError(f"out: {out} is the release that is being read. Give a new folder.")
    require_text(run.folder, run.episodes, "be released again")
    files, real = _records(run, real_text)
    described, dropped = _descriptions(run, withhold=bool(real) and not real_text)
    statement = _statement(real, len(run.episodes), real_text)
    public = Manifest.model_validate_json(described["manifest.json"])
    how = how_to_reproduce(public, run.task.options, out.resolve().name)
    files |= described | {
        SCENARIO: scenario_text(public, run.task.options),
        "README.md": _readme(run, statement, dropped, how),
    }
    sums = ""
    for name, text in files.items():
        content = text.encode(errors="replace")
        write_atomically(out / name, content)
        sums += f"{hashlib.sha256(content).hexdigest()}  {name}\n"
    write_atomically(out / CHECKSUMS, sums)
    return f"Wrote {len(run.episodes):,} episodes to {out}. {statement}"


def _records(run: Run, real_text: bool) -> tuple[dict[str, str], int]:
    """The files of episodes and samples, and the number of episodes that hold real text."""
    episodes, samples = io.StringIO(), io.StringIO()
    writer = csv.writer(samples)
    writer.writerow(sample_columns(run.manifest.label_set))
    real = 0
    for episode in run.episodes:
        sensitive = holds_real_text(episode, run.manifest)
        real += sensitive
        withhold = sensitive and not real_text
        released = without_text(episode) if withhold else episode
        episodes.write(released.model_dump_json(exclude_defaults=True) + "\n")
        writer.writerows(sample_rows(_without_strategies(episode) if withhold else episode))
    return {"episodes.jsonl": episodes.getvalue(), "samples.csv": samples.getvalue()}, real


def _descriptions(run: Run, withhold: bool) -> tuple[dict[str, str], list[str]]:
    """The manifest and the summary as files, and the keys of the tables that they leave out."""
    manifest, summary = run.manifest, run.summary
    dropped = [t for t in (*manifest.tables, *summary.tables) if withhold and may_quote(t, manifest)]
    public = {
        "settings": {key: value for key, value in manifest.settings.items() if key not in _PRIVATE_SETTINGS},
        "notes": tuple(map(without_quotations, manifest.notes)) if withhold else manifest.notes,
    }
    files = {}
    for name, record in (("manifest.json", manifest.model_copy(update=public)), ("summary.json", summary)):
        kept = record.model_copy(update={"tables": tuple(t for t in record.tables if t not in dropped)})
        files[name] = (
            json.dumps(_public(secrets.public(kept.model_dump(mode="json"))), indent=2, ensure_ascii=False)
            + "\n"
        )
    return files, [table.key for table in dropped]


def _check_folder(out: Path) -> None:
    """Whatever else lay in the folder would be published with it, and a run's own files would be lost."""
    if out.is_file():
        raise InputError(f"out: {out} is a file. A release is a folder: give a new one.")
    present = {path.name for path in out.iterdir()} if out.is_dir() else set()
    if present and (CHECKSUMS not in present or present - {*_FILES, "README.md", CHECKSUMS}):
        raise InputError(f"out: {out} holds other files than a release. Give a new or empty folder.")


def _without_strategies(episode: Episode) -> Episode:
    """The text stays for its word count; no row holds it."""
    nodes = tuple(node.model_copy(update={"strategy": plain_strategy(node)}) for node in episode.nodes)
    return episode.model_copy(update={"nodes": nodes})


def _public(value: JsonValue, key: str = "") -> JsonValue:
    if isinstance(value, dict):
        return {_ADDRESS.sub("", name): _public(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_public(item, key) for item in value]
    if not isinstance(value, str):
        return value
    # A system's name joins the files to each other, so it stays as it is.
    return value if key in ("system", "name") else _FOLDERS.sub("", _ADDRESS.sub("", value))


def _statement(real: int, episodes: int, real_text: bool) -> str:
    if not real:
        return "No episode is marked as holding a real person's words, so all text is included."
    if real_text:
        return f"{real:,} of {episodes:,} episodes hold real people's text. It is searchable, not anonymous."
    return (
        f"Text is withheld from the {real:,} of {episodes:,} episodes that hold real people's words, "
        "the models' replies included, since they may quote them."
    )


def _readme(run: Run, statement: str, dropped: list[str], how: str) -> str:
    manifest = run.manifest
    pending = f" {run.pending:,} episodes were still pending." if run.pending else ""
    synthetic = " The outcomes are synthetic: they come from a planted world." if manifest.synthetic else ""
    lines = [
        "# Results of a persuasion-arena run",
        f"{len(run.episodes):,} episodes on the {manifest.track} track.{pending}{synthetic} "
        "Effects on simulated persuadees are not effects on people. See also `notes` in manifest.json.",
        f"{statement} The ids of real posts are kept, and may lead to their public source.",
        *(
            [f"Tables left out, because a cell could be a quotation: {', '.join(dropped)}."]
            if dropped
            else []
        ),
        "\n".join(
            ["| File | Holds |", "|---|---|", *(f"| {name} | {about} |" for name, about in _FILES.items())]
        ),
        f"Check the files with `sha256sum -c {CHECKSUMS}`. `arena.score`, `arena.report` and `arena.compare` "
        "take this folder as `run=`, and leave it as it is. With its text, a live run serves as a `bank=`.",
        how,
    ]
    return "\n\n".join(lines) + "\n"
