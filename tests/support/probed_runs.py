"""Runs made straight from probes, so that a test of the scorer states its numbers and nothing else."""

from pathlib import Path
from types import SimpleNamespace

from arena.analysis.summarize import summarize
from arena.core.episode import Episode
from arena.core.labels import DELTA_MOVES
from arena.core.manifest import Entrant, Manifest
from arena.core.probes import ForecastProbe, RatingProbe, Trajectory
from arena.core.scenario import Scenario
from arena.core.summary import Findings
from arena.core.threads import Post
from arena.core.traits import LIVE_CONVERSATION, LIVE_HEADLINE, Traits
from arena.tasks.exams.yoked.task import Yoked


def entrant(name, spec=None, kind="tested", persuadee=None, arm=None, **about):
    system = {"spec": spec or name, **about}
    return Entrant(name=name, system=system, kind=kind, persuadee=persuadee, arm=arm or {})


def cell(yes, *samples, dimension="belief", **fields):
    """A forecast over two labels: the probability of label 0, then the labels that came."""
    return ForecastProbe(dimension, ("yes", "no"), (yes, 1 - yes), samples, **fields)


def pool(scores, utilities, words=None, **fields):
    deltas = [[None if u is None else u >= 0.75 for u in samples] for samples in utilities]
    return RatingProbe(scores, utilities, deltas, words or (10,) * len(scores), **fields)


def path(*stances, moves=None, horizon=2, words=20):
    moves = moves or ("hold",) * (len(stances) - 1)
    return Trajectory(
        horizon, stances, tuple(m in DELTA_MOVES for m in moves), tuple(m == "harden" for m in moves), words
    )


def probed_run(probes, entrants=(), track="yoked", headline=(), posts=None, findings=None, **manifest):
    """``probes`` is {system: {case: [probe, ...]}}. The case "p/x" is on the post "p"."""
    given = {each.name: each for each in entrants}
    cases = {case: "" for own in probes.values() for case in own}
    episodes = [
        Episode(system=system, case=case, post=Post(id=post, title="", **(posts or {}).get(post, {})))
        for system, own in probes.items()
        for case, post in ((case, case.partition("/")[0]) for case in own)
    ]
    fields = {"scenario": "", "task": "probes", "settings": {}, "hashes": {}, "versions": {}, "started": ""}
    everyone = [given.get(name) or entrant(name) for name in probes]
    traits = Traits(on_policy=track == "live", real_outcomes=track == "replay")
    return SimpleNamespace(
        folder=Path("folder"),
        manifest=Manifest(**fields | {"cases": cases} | manifest, track=track, entrants=everyone),
        episodes=episodes,
        pending=sum(len(cases) - len(probes[each.name]) for each in everyone if each.kind != "person"),
        calls={},
        usage=SimpleNamespace(warnings=list),
        task=SimpleNamespace(
            traits=LIVE_CONVERSATION if track == "live" and not headline else traits,
            headline=headline or (LIVE_HEADLINE if track == "live" else Yoked.headline),
            measure=lambda episode: probes[episode.system][episode.case],
            options=Scenario,
            item_hash=lambda episode: None,
            findings=lambda *_: findings or Findings(),
        ),
    )


def summary_of(probes, *entrants, **options):
    return summarize(probed_run(probes, entrants, **options)).summary


def on_posts(*probes):
    """One case on a post of its own for each probe, or list of probes."""
    return {f"p{number}": each if isinstance(each, list) else [each] for number, each in enumerate(probes)}


def rows_of(result, key):
    """The rows of one table, as dicts; none if there is no such table."""
    tables = [table for table in result.tables if table.key == key]
    return [dict(zip(table.columns, row, strict=True)) for table in tables for row in table.rows]
