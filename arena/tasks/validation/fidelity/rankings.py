"""Whether systems rank on this persuadee's bank as they do on real people."""

import math
from collections.abc import Iterator
from pathlib import Path

from arena.core.errors import InputError
from arena.core.manifest import Manifest
from arena.core.summary import Measurement, Summary, Table
from arena.runs.episodes import StoredEpisodes, read_manifest
from arena.tasks.validation.fidelity.options import FidelityScenario

KEY = "fidelity_rankings"
_LIKE_METRICS = (
    ("belief_skill", "belief_skill"),
    ("intent_skill", "intent_skill"),
    ("pair_accuracy", "delta_auroc"),
)
"""A yoked metric with its counterpart on replay. The first that both runs have is used."""


def ranking_tables(scenario: FidelityScenario) -> Iterator[Table]:
    """The systems' scores in both runs, copied now so that rescoring needs neither folder."""
    if not scenario.yoked and not scenario.replay:
        return
    if not (scenario.yoked and scenario.replay):
        raise InputError("the test of rankings needs both runs. Give yoked=DIR and replay=DIR.")
    yoked, replay = _scores(scenario.yoked, "yoked"), _scores(scenario.replay, "replay")
    folder = scenario.yoked.expanduser()
    behind = {episode.persuadee for episode in StoredEpisodes(folder, read_manifest(folder))}
    if len(behind) != 1 or not behind <= {system.name for system in scenario.persuadee}:
        names = ", ".join(sorted(map(str, behind)))
        raise InputError(
            f"{folder}: its bank was made with {names}. Give a run on this persuadee's bank alone."
        )
    for on_bank, on_people in _LIKE_METRICS:
        systems = sorted(name for name, metric in yoked if metric == on_bank and (name, on_people) in replay)
        if len(systems) > 1:
            rows = tuple((*behind, name, yoked[name, on_bank], replay[name, on_people]) for name in systems)
            columns = ("persuadee", "system", f"yoked {on_bank}", f"replay {on_people}")
            yield Table(key=KEY, title="Systems on the bank and on people", columns=columns, rows=rows)
            return
    raise InputError(f"{scenario.yoked} and {scenario.replay} must have two scored systems in common.")


def _scores(given: Path, track: str) -> dict[tuple[str, str], float]:
    folder = given.expanduser()
    if (found := read_manifest(folder).track) != track:
        raise InputError(f"{folder} is a {found} run. {track}= takes a {track} run.")
    try:
        summary = Summary.model_validate_json((folder / "summary.json").read_bytes())
    except (OSError, ValueError):
        raise InputError(
            f"{folder} has no readable summary. Run: python -m arena.score run={folder}"
        ) from None
    return {(each.system, each.metric): each.value for each in summary.metrics if each.value is not None}


def ranking_metrics(manifest: Manifest, persuadee: str) -> Iterator[Measurement]:
    from arena.scoring import kendall_tau

    rows = [row for table in manifest.tables if table.key == KEY for row in table.rows if row[0] == persuadee]
    if rows:
        tau = float(kendall_tau(*([float(row[column] or 0) for row in rows] for column in (2, 3))))
        value, reason = (None, "the systems all tie") if math.isnan(tau) else (tau, "n counts systems")
        yield Measurement(system=persuadee, metric="ranking_tau", value=value, n=len(rows), reason=reason)
