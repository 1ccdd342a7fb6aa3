"""Writing a run's scores into its folder."""

import csv
import io

from arena.analysis.samples import sample_columns, sample_rows
from arena.analysis.summarize import summarize
from arena.core.summary import Summary
from arena.runs.atomic import write_atomically
from arena.runs.folder import Run


def write_outputs(run: Run) -> Summary:
    """Write samples.csv, the task's own files and, last, summary.json. Each appears whole or not at all."""
    samples = io.BytesIO()
    text = io.TextIOWrapper(samples, encoding="utf-8", errors="replace", newline="", write_through=True)
    writer = csv.writer(text)
    writer.writerow(sample_columns(run.manifest.label_set))
    results = summarize(run, visit=lambda episode: writer.writerows(sample_rows(episode)))
    write_atomically(run.folder / "samples.csv", samples.getvalue())
    for name, content in results.files.items():
        write_atomically(run.folder / name, content)
    write_atomically(run.folder / "summary.json", results.summary.model_dump_json(indent=2) + "\n")
    return results.summary
