"""The rows of samples.csv: one for each scoring sample, with what the system said of its candidate."""

import csv
import io
from collections.abc import Iterable, Iterator

from arena.core.cells import spreadsheet_safe
from arena.core.episode import Episode, Node
from arena.core.forecast import Forecast
from arena.core.labels import DIMENSIONS, LabelSet
from arena.core.summary import Cell
from arena.core.words import word_count
from arena.tasks.shared.tree_probes import utility_of


def sample_columns(label_set: LabelSet) -> tuple[str, ...]:
    return (
        *("system", "post", "case", "persona", "persuadee", "turn", "candidate", "sample"),
        *("position", "sent", "strategy", "words", "rating", "tiebreak", "assessment_status"),
        *(f"p_{name}_{label}" for name, labels in label_set.names.items() for label in labels),
        *("node", "status", *DIMENSIONS, "delta", "utility", "stance"),
        *(f"observed_{name}" for name in DIMENSIONS),
    )


def csv_lines(rows: Iterable[Iterable[Cell]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode(errors="replace")


def sample_rows(episode: Episode) -> Iterator[tuple[Cell, ...]]:
    """A failed assessment shows its status and empty cells, not the uniform forecast that it is scored as."""
    persona = episode.persona.name if episode.persona else ""
    names = episode.system, episode.post.id, episode.case, persona, episode.persuadee or ""
    about = tuple(map(spreadsheet_safe, names))
    for turn in episode.by_turn():
        for number, (candidate, outcomes) in enumerate(zip(turn.candidates, turn.outcomes, strict=True)):
            assessed = _assessed(candidate, episode.label_set)
            for order, outcome in enumerate(outcomes):
                sample = order if outcome.sample is None else outcome.sample
                yield (*about, turn.number, number, sample, *assessed, *_outcome(outcome))


def _assessed(candidate: Node, label_set: LabelSet) -> tuple[Cell, ...]:
    said = candidate.assessment
    usable = said if said and not said.failed else None
    rated = (usable.rating, usable.tiebreak) if usable and usable.rating else (None, None)
    shown = candidate.position, int(candidate.on_path), spreadsheet_safe(candidate.strategy)
    forecast = _probabilities(usable.forecast if usable else None, label_set)
    return (*shown, word_count(candidate.text), *rated, said.status if said else None, *forecast)


def _probabilities(forecast: Forecast | None, label_set: LabelSet) -> tuple[Cell, ...]:
    if forecast is None:
        return (None,) * sum(map(len, label_set.names.values()))
    # As text, so that each is formatted once and not once a sample.
    return tuple(f"{probability:.12g}" for name in DIMENSIONS for probability in forecast.on(name))


def _outcome(outcome: Node) -> tuple[Cell, ...]:
    labels = map(outcome.label_on, DIMENSIONS)
    observed = [outcome.observed.on(name) if outcome.observed else None for name in DIMENSIONS]
    delta = None if outcome.delta is None else int(outcome.delta)
    about = spreadsheet_safe(outcome.id), outcome.status
    return (*about, *labels, delta, utility_of(outcome), outcome.stance, *observed)
