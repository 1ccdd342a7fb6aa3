"""python -m arena.export: a stored run, or real pairs, in a form that other tools read."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from arena.cli.command import complain, run_command
from arena.core.cells import terminal_safe
from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.core.labels import Dimension

if TYPE_CHECKING:
    from arena.runs.folder import Run

_TRAINING_KEYS = {"limit", "seed", "split", "split_share", "split_date"}
_PAIR_KEYS = {*_TRAINING_KEYS, "margin", *DataOptions.model_fields}
_KEYS = {
    "preferences": _PAIR_KEYS,
    "sft": _PAIR_KEYS,
    "ratings": _PAIR_KEYS,
    "forecasts": _TRAINING_KEYS,
    "outcomes": _TRAINING_KEYS,
    "profiles": _TRAINING_KEYS,
    "graphml": {"transitions"},
    "node_link": {"transitions"},
    "release": {"real_text", "data"},
    "sheet": {"limit", "seed"},
}
"""The keys that each format heeds, besides run, format and out."""


class Options(DataOptions):
    """Write a stored run as training data, a graph, a bundle to publish or a sheet for people to label.

    python -m arena.export run=DIR format=NAME out=PATH
    python -m arena.export data=PAIRS format=preferences out=PATH

    preferences  a better and a worse message from one state, for DPO
    sft          each turn's best message, to fine-tune a writer
    ratings      whether a message did better than its rivals, to fine-tune a rater
    forecasts    the labels of each sampled reply, to fine-tune a language model as a forecaster
    outcomes     each turn with what came of its candidates, to train a small forecaster
    profiles     conversations with the persona's true profile, for GRPO
    graphml      every conversation tree in one file; node_link is the same in JSON
    release      a folder of ids, labels and scores, without real people's text
    sheet        a CSV file of replies for people to label blind
    """

    run: Path | None = None
    """The run folder."""
    data: str | None = None
    """Real pairs or threads in any supported format, in place of a run; or to fill in a release's text."""
    format: Literal[
        "preferences",
        "sft",
        "ratings",
        "forecasts",
        "outcomes",
        "profiles",
        "graphml",
        "node_link",
        "release",
        "sheet",
    ]
    """What to write."""
    out: Path
    """Where to. For training data, FILE.jsonl holds every row, and a FOLDER the splits and a card."""
    margin: float = Field(default=0.25, ge=0)
    """The least gap in mean utility that counts as better; 0.25 is one conceded point. Ties never count."""
    limit: int | None = Field(default=None, ge=1)
    """How many posts, or rows of a sheet: a seeded sample."""
    seed: int = Field(default=0, ge=0)
    """Fixes the sample."""
    transitions: Dimension | None = None
    """Write the pooled graph of this dimension's labels in place of the trees."""
    real_text: bool = False
    """Keep real people's text in a release."""


def export(options: Options) -> None:
    _check_keys(options)
    out, run = options.out.expanduser(), None
    if options.run:
        from arena.runs.folder import load_run

        run = load_run(options.run)
    if run and "split" not in _KEYS[options.format]:
        print(terminal_safe(_write_view(run, out, options)))
    else:
        _write_training_data(run, out, options)


def _check_keys(options: Options) -> None:
    heeded = _KEYS[options.format]
    if idle := sorted(options.model_fields_set - heeded - {"run", "format", "out"}):
        users = ", ".join(name for name, keys in _KEYS.items() if idle[0] in keys)
        raise InputError(f'format={options.format} takes no "{idle[0]}", which is for: {users}.')
    if not (options.run or options.data):
        other = ", or data=PATH for real pairs" if "split" in heeded else ""
        raise InputError(f'"run" is missing. Add run=DIR, a run folder{other}.')
    reading = options.model_fields_set & DataOptions.model_fields.keys() - _TRAINING_KEYS
    if options.format == "release" and not options.run:
        raise InputError('"run" is missing. Add run=DIR, a run folder.')
    if options.run and reading and options.format != "release":
        raise InputError(f'a run has read its data already. Leave out "{min(reading)}", or "run".')


def _write_view(run: "Run", out: Path, options: Options) -> str:
    if options.format == "sheet":
        from arena.core.pictures import require_no_pictures
        from arena.human.sheets import write_sheet
        from arena.runs.release import require_text

        require_text(run.folder, run.episodes, "give a sheet")
        require_no_pictures(run.folder, run.manifest.hashes, "give a sheet")
        return write_sheet(run, out, options.limit, options.seed)
    if options.format == "release":
        from arena.exporters.release import write_release

        if not options.data:
            return write_release(run, out, options.real_text)
        from arena.exporters.refilling import refilled

        with TemporaryDirectory() as scratch:
            return write_release(refilled(run, options.data, Path(scratch)), out, real_text=True)
    from arena.exporters.graphs import write_graphml, write_node_link

    return (write_graphml if options.format == "graphml" else write_node_link)(run, out, options.transitions)


def _write_training_data(run: "Run | None", out: Path, options: Options) -> None:
    from arena.exporters.training_data.sources import pairs_source, run_source
    from arena.exporters.training_data.writing import write_training_data

    if options.data and out.is_file():
        from arena.importers.corpus import Corpus
        from arena.importers.writing import check_destination

        check_destination(out, Corpus(options).paths())
    sample = options.limit, options.seed
    source = run_source(run, *sample) if run else pairs_source(options, *sample)
    written = write_training_data(source, options.format, out, options.margin, options)
    print(terminal_safe(written.news))
    for warning in written.warnings:
        complain(f"warning: {warning}")


def main() -> int:
    return run_command(Options, export)


if __name__ == "__main__":
    sys.exit(main())
