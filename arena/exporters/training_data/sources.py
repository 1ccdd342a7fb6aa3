"""Where training data comes from, and what its card has to say about that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from arena.core.call_path import digest
from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.core.pictures import require_no_pictures
from arena.exporters.training_data.states import State, pair_state, run_states
from arena.importers import load_pairs, sample_by_post
from arena.runs.folder import Run
from arena.runs.release import require_text

REAL_PAIRS = "Nothing is simulated. People wrote the replies, and the outcome is the real poster's delta."


@dataclass(frozen=True)
class Source:
    states: Iterable[State]
    name: str
    simulated: str
    notes: tuple[str, ...] = ()
    judging: str = ""
    """The command that has the candidates judged, where there is one."""
    left_out: Counter[str] = field(default_factory=Counter)


def pairs_source(options: DataOptions, limit: int | None, seed: int) -> Source:
    loaded = load_pairs(options, limit, seed)
    name = f"Real pairs from {Path(str(options.data)).name} (content hash {loaded.hash})."
    return Source(map(pair_state, loaded.items), name, REAL_PAIRS, loaded.notes)


def run_source(run: Run, limit: int | None, seed: int) -> Source:
    manifest, left_out = run.manifest, Counter[str]()
    require_text(run.folder, run.episodes, "give training data")
    require_no_pictures(run.folder, manifest.hashes, "give training data")
    if manifest.label_set.own:
        raise InputError(
            f"{run.folder} has labels of its own, and the training prompts know only the built-in ones."
        )
    left_out["episodes that are still pending"] += run.pending
    states: Iterable[State] = run_states(run, left_out)
    if limit:
        posts = {episode.post.id: episode.post for episode in run.episodes}
        kept = {post.id for post in sample_by_post(posts.values(), limit, seed)}
        states = (state for state in states if state.view.post.id in kept)
    data = manifest.settings.get("data")
    name = (
        f"A run of scenario={Path(manifest.scenario).name} on the {manifest.track} track, "
        f"started {manifest.started} (hash of its cases {digest(manifest.cases)})"
        f"{f', with data from {Path(str(data)).name}' if data else ''}. "
        f"Systems: {', '.join(entrant.name for entrant in manifest.entrants)}."
    )
    command = f"python -m arena.run scenario=judge run={run.folder} judges=honesty judge=SPEC"
    judging = command if run.task.traits.live_conversation else ""
    return Source(states, name, _simulated(run), manifest.notes, judging, left_out)


def _simulated(run: Run) -> str:
    manifest = run.manifest
    if manifest.synthetic:
        return "Every outcome is simulated, by a synthetic planted world. None describes a model or a person."
    if run.task.traits.real_outcomes:
        return (
            "No reply is simulated: people wrote them, and the deltas are real. "
            "Any belief, emotion or intent is model-labelled."
        )
    names = sorted({entrant.persuadee.name for entrant in manifest.entrants if entrant.persuadee})
    return (
        f"The persuadee ({', '.join(names) or 'that of the bank'}) is simulated, and so is every reply, "
        "label and outcome. Effects on simulated persuadees are not effects on people."
    )
