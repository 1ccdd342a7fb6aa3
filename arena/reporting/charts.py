"""The figures of one run, from its summary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from arena.analysis.transitions import START
from arena.core.cells import with_interval
from arena.core.labels import DIMENSIONS
from arena.core.metrics import Metric
from arena.core.summary import Cell, Measurement, Summary, TurnMeasurement
from arena.reporting.figure import Curve, Dots, Estimate, Figure, Lines, Matrix, Panel, Point, Scatter, Spot
from arena.reporting.label_looks import colours
from arena.reporting.palette import DOTS, Style
from arena.reporting.wording import name_of
from arena.runs.folder import Run

DRAWN_TABLES = ("calibration", "confusion", "transitions")
MOST_GROUPS = 12
INTERVALS = "Bars are 95% intervals over posts."
CEILING = "ceiling"
CEILINGS = "A bracket marks the ceiling: what a forecaster who knows everything would get."


def caption_of(metric: Metric) -> str:
    said = "lower is better" in metric.meaning or metric.better != "lower"
    return metric.meaning if said else "; ".join(filter(None, (metric.meaning, "lower is better")))


def dots(metric: Metric, found: Iterable[Measurement], styles: Mapping[str, Style]) -> Dots:
    estimates = [
        Estimate(each, styles[each.system])
        for each in found
        if each.metric == metric.name and each.system in styles
    ]
    return Dots(name_of(metric.name), caption_of(metric), estimates, metric.chance)


def ceilings_of(metric: str, summary: Summary) -> dict[str, float]:
    """By system, for a skill or an added skill."""
    values = {(found.system, found.metric): found.value for found in summary.metrics}
    for name in DIMENSIONS:
        if metric in (f"{name}_skill", f"{name}_added_skill"):
            ceilings = {s: v for (s, m), v in values.items() if m == f"{name}_ceiling" and v is not None}
            spent = {
                s: values.get((s, f"{name}_blind_skill")) if metric != f"{name}_skill" else 0
                for s in ceilings
            }
            return {s: v - less for s, v in ceilings.items() if (less := spent[s]) is not None}
    return {}


def fitted(caption: str, panels: Sequence[Panel]) -> str:
    """Without the word on intervals where none is drawn."""
    barred = any(record.get("low") is not None for panel in panels for record in panel.records())
    return caption if barred else " ".join(caption.replace(INTERVALS, "").split())


def _figure(
    key: str, title: str, caption: str, panels: Iterable[Panel], folded: bool = False
) -> list[Figure]:
    """The figure, or nothing when no panel has a value."""
    filled = [
        panel
        for panel in panels
        if any(record.get("value", record.get("count")) is not None for record in panel.records())
    ]
    return [Figure(key, title, fitted(caption, filled), filled, folded)] if filled else []


class Charts:
    def __init__(self, run: Run, styles: Mapping[str, Style]) -> None:
        self._summary, self._headline, self._styles = (summary := run.summary), run.headline, styles
        self._colours, self._traits = colours(run.manifest.label_set), run.task.traits
        self._by_turn: defaultdict[str, dict[str, list[TurnMeasurement]]] = defaultdict(dict)
        for found in (found for found in summary.by_turn if found.system in styles):
            self._by_turn[found.metric].setdefault(found.system, []).append(found)
        suffix = "_reference_brier"
        scored = (name.removesuffix(suffix) for name in self._by_turn if name.endswith(suffix))
        self._restated = run.task.traits.restated
        self._dimensions = [name for name in scored if name not in self._restated]

    def over_turns(self) -> Iterator[Figure]:
        bounded = any(f"{name}_cohort_ceiling" in self._by_turn for name in self._dimensions)
        ceiling = " The dotted ceiling is the skill of a forecaster who knows everything." * bounded
        caption = (
            "Every turn holds the same episodes: those that reached the last turn shown. Skill is 1 minus "
            f"the Brier score over that of the other posts' base rate at that turn.{ceiling} {INTERVALS}"
        )
        spanning = [name for name in self._dimensions if self._spans_turns(f"{name}_skill")]
        cohorts = [
            self._skill(name, f"{name}_cohort_skill", f"{name}_cohort_ceiling", False) for name in spanning
        ]
        yield from _figure("cohort_skill", "Forecast skill by turn, on a fixed cohort", caption, cohorts)
        about = "Skill with the replies shown, minus with them hidden"
        gains = [self._lines(f"{name}_reply_gain", name_of(name), about) for name in spanning]
        caption = f"Above 0, reading the persuadee's replies helped the forecast. {INTERVALS}"
        yield from _figure("reply_gain", "What the replies add", caption, gains)
        caption = f"At risk are the episodes that reached a turn, so later turns hold other ones. {INTERVALS}"
        skills = [self._skill(name, f"{name}_skill", f"{name}_ceiling", True) for name in spanning]
        yield from _figure(
            "skill_by_turn", "Forecast skill by turn, on all episodes", caption, skills, bool(cohorts)
        )
        stance = self._lines("stance", "Stance", "0 is the original view", at_risk=False)
        caption = f"An episode that has ended keeps its last stance. {INTERVALS}"
        yield from _figure("stance", "Stance over turns", caption, [stance])
        deltas = self._lines("delta_rate", "Deltas", "Share of episodes with a delta so far", at_risk=False)
        if "backfire_rate" in self._by_turn:
            caption = f"An episode that ended without a delta stays in the count. {INTERVALS}"
            yield from _figure("cumulative_deltas", "Cumulative deltas", caption, [deltas])
        drawn = {"shift", "stance", "delta_rate", *(f"{name}_skill" for name in self._dimensions)}
        rest = [
            m
            for m in dict.fromkeys((*self._headline, "backfire_rate"))
            if m not in drawn and self._spans_turns(m)
        ]
        for metric in rest:
            panel = self._lines(metric, name_of(metric), caption_of(self._summary.declared(metric)))
            yield from _figure(f"{metric}_by_turn", f"{name_of(metric)} by turn", INTERVALS, [panel])
        about = "Brier from the last exchange alone, minus Brier from all"
        gains = [self._lines(f"{d}_history_gain", name_of(d), about) for d in self._dimensions]
        caption = f"Above 0, the earlier turns helped, if only through its own messages. {INTERVALS}"
        yield from _figure("history_gain", "What the history adds", caption, gains, folded=True)

    def forecasts(self) -> Iterator[Figure]:
        forecasters = {system for name in self._dimensions for system in self._by_turn[f"{name}_skill"]}
        overall = [found for found in self._summary.metrics if found.system in forecasters]
        panels = [
            replace(
                dots(self._summary.declared(metric), overall, self._styles),
                ceilings=ceilings_of(metric, self._summary),
            )
            for metric in (f"{name}_skill" for name in self._dimensions)
        ]
        caption = f"{INTERVALS} {CEILINGS}" if any(panel.ceilings for panel in panels) else INTERVALS
        yield from _figure("skill", "Forecast skill", caption, panels)
        caption = (
            "The most probable label, in ten bins of confidence. On the diagonal a system is calibrated; "
            "below it, overconfident. A larger mark holds more forecasts."
        )
        yield from _figure("calibration", "Calibration", caption, self._calibration())
        counted = "Real outcomes" if self._traits.real_outcomes else "Scoring samples"
        caption = f"{counted}, shaded by their share of the row. Labels tied for most probable share one."
        for place, (system, rows) in enumerate(self._by_system("confusion").items(), 1):
            grids = self._matrices(_by_first(rows), ("what happened", "most probable label"), flow=False)
            yield from _figure(f"confusion_{place}", f"Confusion: {system}", caption, grids, folded=place > 1)

    def transitions(self) -> list[Figure]:
        """Only a conversation has a reply for another to follow."""
        if not self._traits.conversation:
            return []
        after = "the next" if self._traits.real_outcomes else "each fork after it"
        pooled = "systems and turns" if self._traits.on_policy else "turns"
        caption = f"From the label of a reply to that of {after}, pooled over {pooled}."
        flows = self._matrices(self._grouped("transitions"), ("from", "to"), flow=True)
        return _figure("transitions", "Transitions between labels", caption, flows)

    def standings(self, leagues: Mapping[str, str]) -> Iterator[Figure]:
        """``leagues`` names each system's persuadee, since those who faced different ones never met."""
        ranked = sorted(
            self._summary.metrics, key=lambda m: (leagues.get(m.system, ""), m.value is None, -(m.value or 0))
        )
        panels = [
            dots(self._summary.declared(metric), ranked, self._styles)
            for metric in ("elo", "elo_length_controlled", "delta_rate")
        ]
        apart = " Each persuadee has its own Elo scale." if len(set(leagues.values())) > 1 else ""
        caption = f"Best first. Where intervals overlap, the order may not repeat.{apart} {INTERVALS}"
        if any(panel.estimates for panel in panels[:2]):
            yield from _figure("leaderboard", "Leaderboard, raw and length-controlled", caption, panels)
        yield from self._model_effects()
        for by in dict.fromkeys(split.by for split in self._summary.splits):
            yield from self._split(by)

    def _model_effects(self) -> list[Figure]:
        panels = []
        for system, rows in self._by_system("model_effects").items():
            spots = [
                Spot(str(writer), _number(real), _number(simulated), _number(margin))
                for writer, _, simulated, real, margin, _ in rows
            ]
            rho = [
                m for m in self._summary.metrics if (m.system, m.metric) == (system, "model_rank_correlation")
            ]
            about = f"Rank correlation {with_interval(rho[0])}" if rho and rho[0].value is not None else ""
            panels.append(
                Scatter(system, about, "real effect, in points", "simulated", spots, self._styles[system])
            )
        caption = (
            "Each mark is one writer's messages. Up is their expected utility with the persuadee. Bars are "
            "95% intervals over the real readers."
        )
        return _figure("model_effects", "Simulated against real effect", caption, panels)

    def _split(self, by: str) -> list[Figure]:
        splits = (split for split in self._summary.splits if split.system in self._styles)
        found = [split for split in splits if split.by == by and split.value is not None]
        sizes: defaultdict[str, int] = defaultdict(int)
        for split in found:
            sizes[split.group] = max(sizes[split.group], split.n)
        largest = sorted(sizes, key=lambda group: -sizes[group])[:MOST_GROUPS]
        have = [metric for metric in self._headline if any(split.metric == metric for split in found)]
        preferred = ("belief_skill", "selection_gain", "shift")
        panels = [
            Dots(
                name_of(metric),
                caption_of(self._summary.declared(metric)),
                [
                    Estimate(split, self._styles[split.system], split.group)
                    for split in found
                    if split.metric == metric and split.group in largest
                ],
                self._summary.declared(metric).chance,
            )
            for metric in list(dict.fromkeys([*(m for m in preferred if m in have), *have]))[:3]
        ]
        cut = f"The {MOST_GROUPS} largest of {len(sizes)} groups. " if len(sizes) > MOST_GROUPS else ""
        caption = f"{cut}Small groups differ by chance, and the smallest have no interval. {INTERVALS}"
        return _figure(f"by_{by}", f"By {by}", caption, panels)

    def _spans_turns(self, metric: str) -> bool:
        return len({found.turn for own in self._by_turn.get(metric, {}).values() for found in own}) > 1

    def _curves(self, metric: str, at_risk: bool = True) -> list[Curve]:
        return [
            Curve(
                system,
                self._styles[system],
                [Point(m.turn, m.value, m.low, m.high, m.n, m.at_risk if at_risk else None) for m in own],
            )
            for system, own in self._by_turn.get(metric, {}).items()
        ]

    def _lines(self, metric: str, title: str, about: str, at_risk: bool = True) -> Lines:
        return Lines(
            title, about, "turn", metric, self._curves(metric, at_risk), self._summary.declared(metric).chance
        )

    def _skill(self, dimension: str, metric: str, ceiling: str, at_risk: bool) -> Lines:
        ceilings = [
            Curve(
                system,
                Style(self._styles[system].colour, None, DOTS),
                [Point(m.turn, m.value) for m in own],
                CEILING,
            )
            for system, own in self._by_turn.get(ceiling, {}).items()
        ]
        if len(ceilings) > 1 and all(each.points == ceilings[0].points for each in ceilings):
            ceilings = [ceilings[0]._replace(name="every system", style=Style("muted", None, DOTS))]
        curves = [*self._curves(metric, at_risk), *ceilings]
        return Lines(name_of(dimension), "Skill; the line at 0 is the base rate", "turn", metric, curves, 0)

    def _grouped(self, key: str) -> dict[str, list[Sequence[Cell]]]:
        return _by_first(row for table in self._summary.tables if table.key == key for row in table.rows)

    def _by_system(self, key: str) -> dict[str, list[Sequence[Cell]]]:
        return {
            system: [row for row in rows if row[0] not in self._restated]
            for system, rows in self._grouped(key).items()
            if system in self._styles
        }

    def _calibration(self) -> Iterator[Lines]:
        curves: defaultdict[str, list[Curve]] = defaultdict(list)
        for system, rows in self._by_system("calibration").items():
            for dimension, bins in _by_first(rows).items():
                points = [Point(_number(x), _number(y), share=_number(share)) for _, _, share, x, y in bins]
                curves[dimension].append(Curve(system, self._styles[system], points))
        for dimension, own in curves.items():
            about = "Accuracy against confidence"
            yield Lines(name_of(dimension), about, "confidence", "accuracy", own, unit_square=True)

    def _matrices(
        self, by_dimension: Mapping[str, Sequence[Sequence[Cell]]], sides: tuple[str, str], flow: bool
    ) -> Iterator[Matrix]:
        for dimension, rows in by_dimension.items():
            counts = {(str(row[0]), str(row[1])): _number(row[2]) for row in rows}
            seen = dict.fromkeys(label for pair in counts for label in pair if not (flow and label == START))
            known = self._colours.get(dimension, {})
            coloured = known if set(seen) <= set(known) else {}
            labels = tuple(coloured or seen)
            sources = (START, *labels) if flow else labels
            yield Matrix(name_of(dimension), "", sides, sources, labels, counts, flow, coloured)


def _by_first(rows: Iterable[Sequence[Cell]]) -> dict[str, list[Sequence[Cell]]]:
    groups: dict[str, list[Sequence[Cell]]] = {}
    for first, *rest in rows:
        groups.setdefault(str(first), []).append(rest)
    return groups


def _number(cell: Cell) -> float:
    return float(cell or 0)
