"""The rows of samples.csv: one for each scoring sample, with what the system said of its candidate."""

import csv
import io
from collections.abc import Iterable, Iterator

from arena.core.cells import spreadsheet_safe
from arena.core.episode import Episode, Node
from arena.core.forecast import Assessment
from arena.core.labels import DIMENSIONS, LabelSet
from arena.core.summary import Cell
from arena.core.words import word_count
from arena.tasks.shared.tree_probes import answered_forecast, utility_of


def assessment_columns(label_set: LabelSet) -> tuple[str, ...]:
    forecast = (f"p_{name}_{label}" for name, labels in label_set.names.items() for label in labels)
    return "rating", "tiebreak", "assessment_status", *forecast


def assessment_cells(said: Assessment | None, label_set: LabelSet) -> tuple[Cell, ...]:
    """A failed assessment shows its status and empty cells, not the uniform forecast that it is scored as."""
    rated = (said.rating, said.tiebreak) if said and said.rating and not said.failed else (None, None)
    if forecast := answered_forecast(said):
        odds: Iterable[Cell] = (probability for name in DIMENSIONS for probability in forecast.on(name))
    else:
        odds = (None,) * sum(map(len, label_set.names.values()))
    return *rated, said.status if said else None, *odds


def sample_columns(label_set: LabelSet) -> tuple[str, ...]:
    return (
        *("system", "post", "case", "persona", "persuadee", "turn", "candidate", "sample"),
        *("position", "sent", "strategy", "words", *assessment_columns(label_set)),
        *("node", "status", *DIMENSIONS, "delta", "utility", "stance"),
        *(f"observed_{name}" for name in DIMENSIONS),
    )


def csv_lines(rows: Iterable[Iterable[Cell]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode(errors="replace")


def sample_rows(episode: Episode) -> Iterator[tuple[Cell, ...]]:
    persona = episode.persona.name if episode.persona else ""
    names = episode.system, episode.post.id, episode.case, persona, episode.persuadee or ""
    about = tuple(map(spreadsheet_safe, names))
    for turn in episode.by_turn():
        for number, (candidate, outcomes) in enumerate(zip(turn.candidates, turn.outcomes, strict=True)):
            assessed = _candidate(candidate, episode.label_set)
            for order, outcome in enumerate(outcomes):
                sample = order if outcome.sample is None else outcome.sample
                yield (*about, turn.number, number, sample, *assessed, *_outcome(outcome))


def _candidate(candidate: Node, label_set: LabelSet) -> tuple[Cell, ...]:
    rating, tiebreak, status, *odds = assessment_cells(candidate.assessment, label_set)
    shown = candidate.position, int(candidate.on_path), spreadsheet_safe(candidate.strategy)
    # As text, so that each is formatted once and not once a sample.
    as_text = [None if probability is None else f"{probability:.12g}" for probability in odds]
    return (*shown, word_count(candidate.text), rating, tiebreak, status, *as_text)


def _outcome(outcome: Node) -> tuple[Cell, ...]:
    labels = map(outcome.label_on, DIMENSIONS)
    observed = [outcome.observed.on(name) if outcome.observed else None for name in DIMENSIONS]
    delta = None if outcome.delta is None else int(outcome.delta)
    about = spreadsheet_safe(outcome.id), outcome.status
    return (*about, *labels, delta, utility_of(outcome), outcome.stance, *observed)
