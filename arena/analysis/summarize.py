"""From a stored run to its summary. One scorer serves every task, through the probes that it emits."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from arena.analysis import measurements
from arena.analysis.cautions import cautions
from arena.analysis.cross_play import cross_play
from arena.analysis.episode_scores import ScoredEpisode, scored_episodes
from arena.analysis.experiments import experiment_tables
from arena.analysis.records import Record
from arena.analysis.scoreboard import Records, Scoreboard, scoreboard_of
from arena.analysis.splits import splits
from arena.analysis.strategy_effects import StrategyEffects
from arena.analysis.tables import dimension_overlap, overlap_tables, standard_tables
from arena.analysis.transitions import Transition, transition_tables
from arena.analysis.verdicts import verdicts
from arena.analysis.without_text import completed
from arena.core.summary import Findings, Measurement, Summary
from arena.estimates.one_thread import one_blas_thread
from arena.runs.folder import Run
from arena.runs.release import is_release, lacks_text


@dataclass(frozen=True)
class Results:
    summary: Summary
    files: dict[str, str]
    """Text files from the task's findings, by name."""


def summarize(run: Run, episodes: Iterable[ScoredEpisode] | None = None) -> Results:
    """Score a run, with no model call. ``episodes`` are the run's, in its order, if the caller has them."""
    strategies = StrategyEffects(run.manifest.by)
    records, moves = _gathered(run, scored_episodes(run) if episodes is None else episodes, strategies)
    with one_blas_thread():
        return _results(run, scoreboard_of(run, records), moves, strategies)


def _results(run: Run, board: Scoreboard, moves: Counter[Transition], strategies: StrategyEffects) -> Results:
    answers, leads = verdicts(board)
    metrics = _keyed(measurements.overall(board)) | _keyed(leads)
    bare = is_release(run.folder) and any(map(lacks_text, run.episodes))
    findings = Findings() if bare else run.task.findings(run.manifest, run.episodes, tuple(metrics.values()))
    metrics |= _keyed(findings.metrics)
    metrics |= _keyed(measurements.absent(board, metrics))
    by_group, of_groups = splits(board)
    overlap = dimension_overlap(board)
    place = {name: number for number, name in enumerate(board.entrants)}
    summary = Summary(
        episodes={"finished": len(run.episodes), "pending": run.pending},
        calls=run.calls,
        metrics=tuple(sorted(metrics.values(), key=lambda found: place.get(found.system, len(place)))),
        by_turn=tuple(measurements.by_turn(board)),
        splits=tuple(by_group),
        tables=(
            *findings.tables,
            *standard_tables(board, metrics),
            *experiment_tables(board),
            *cross_play([run]).tables,
            *strategies.tables(),
            *overlap_tables(overlap),
            *transition_tables(moves, run.manifest.label_set),
        ),
        warnings=(*findings.warnings, *of_groups, *cautions(board, metrics, overlap), *run.usage.warnings()),
        verdicts=tuple(answers),
        cards=findings.cards,
        headline=board.headline,
        declarations={name: board.declared(name) for name in (*board.declarations, *(m for _, m in metrics))},
    )
    return Results(completed(summary, run.summary) if bare else summary, findings.files)


def _gathered(
    run: Run, episodes: Iterable[ScoredEpisode], strategies: StrategyEffects
) -> tuple[Records, Counter[Transition]]:
    records: dict[str, list[Record]] = {}
    moves: Counter[Transition] = Counter()
    counted: set[str] = set()
    on_policy = run.task.traits.on_policy
    for scored in episodes:
        records.setdefault(scored.system, []).append(scored.record)
        # Off the live track every system meets the same forks, which count once.
        if on_policy or scored.record.case not in counted:
            counted.add(scored.record.case)
            moves.update(scored.moves)
            strategies.add(scored.contrasts)
    return records, moves


def _keyed(found: Iterable[Measurement]) -> dict[tuple[str, str], Measurement]:
    return {(each.system, each.metric): each for each in found}
