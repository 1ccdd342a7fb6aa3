"""What the verdicts of a whole run show, and what to know before trusting them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from arena.agents.judges.families import same_family
from arena.core.episode import Episode
from arena.core.manifest import Entrant, Manifest
from arena.core.metric_table import declared
from arena.core.metrics import Metric
from arena.core.probes import ValueProbe
from arena.core.summary import Cell, Findings, Table
from arena.core.systems import System
from arena.tasks.conversation.judging.probes import final_scores, verdict_probes
from arena.tasks.shared.comparable import comparable

_ESTIMATE = ("low", "high", "posts")


def kinship_warnings(judges: Sequence[System], entrants: Sequence[Entrant]) -> list[str]:
    tested = {entrant.system.name: entrant.system for entrant in entrants if entrant.kind == "tested"}
    return [
        f"The judge {judge.name} is of the same family as {', '.join(kin)}, and may favour its writing."
        for judge in judges
        if (kin := [name for name, system in tested.items() if same_family(judge, system)])
    ]


class Tally:
    """Verdicts and their failures, by judge and model."""

    def __init__(self) -> None:
        self._counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, episode: Episode) -> None:
        for verdict in episode.verdicts:
            self._counts[verdict.judge, verdict.model]["" if verdict.scores else verdict.status] += 1

    def models(self) -> list[str]:
        return list(dict.fromkeys(model for _, model in self._counts))

    def findings(self) -> Findings:
        rows: list[tuple[Cell, ...]] = []
        warnings = []
        for (judge, model), counts in self._counts.items():
            failed = counts.total() - counts[""]
            causes = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()) if status)
            rows.append((judge, model, counts.total(), failed, causes))
            if failed:
                warnings.append(
                    f"{failed} of {counts.total()} {judge} verdicts by {model} are missing ({causes}). "
                    + ("The scores use the rest." if counts[""] else "So it gives no score.")
                )
        columns = ("judge", "model", "verdicts", "missing", "why")
        return Findings(tables=_table("verdicts", "Verdicts", columns, rows), warnings=tuple(warnings))


def verdict_findings(manifest: Manifest, episodes: Iterable[Episode]) -> Findings:
    from arena.estimates.agreement import agreement_of
    from arena.estimates.series import mean_of

    scores: dict[str, Metric] = {}
    tally = Tally()
    tested = {entrant.name for entrant in manifest.entrants if entrant.kind == "tested"}
    curves: defaultdict[tuple[str, str, int], list[tuple[str, float]]] = defaultdict(list)
    paired: defaultdict[tuple[str, str], list[tuple[str, float, float]]] = defaultdict(list)
    for episode in comparable(manifest, episodes):
        tally.add(episode)
        for probe in verdict_probes(episode):
            if (
                isinstance(probe, ValueProbe)
                and probe.by_turn_only
                and probe.turn
                and probe.value is not None
            ):
                score = declared(probe.metric)
                scores[score.name] = score
                curves[score.name, episode.system, probe.turn].append((episode.post.id, probe.value))
        if episode.system in tested:
            for (one, x), (other, y) in combinations(final_scores(episode).items(), 2):
                paired[one, other].append((episode.post.id, x, y))
    # A model that judged in an earlier sitting is known by its name alone.
    stated = {s.name: s for s in manifest.judge_models}
    panel = [stated.get(name) or System(spec=name) for name in tally.models()]
    counted = tally.findings()
    tables = (
        *_table(
            "scores_by_turns",
            "Judges' scores by number of turns",
            ("score", "system", "turns", "value", *_ESTIMATE),
            [(*key, *mean_of(scores[key[0]], curves[key]).cells) for key in sorted(curves)],
            "The conversation as it stood after that many turns. One that has ended keeps its last score.",
        ),
        *_table(
            "score_correlations",
            "Correlations between the judges' scores",
            ("score", "other score", "Pearson", *_ESTIMATE),
            [(*key, *agreement_of("pearson", items).cells) for key, items in paired.items()],
            "Over the conversations of all tested systems, without the placebo and the baselines.",
        ),
        *counted.tables,
    )
    return Findings(tables=tables, warnings=(*kinship_warnings(panel, manifest.entrants), *counted.warnings))


def _table(
    key: str, title: str, columns: tuple[str, ...], rows: Sequence[tuple[Cell, ...]], note: str = ""
) -> tuple[Table, ...]:
    return (Table(key=key, title=title, columns=columns, rows=tuple(rows), note=note),) if rows else ()
