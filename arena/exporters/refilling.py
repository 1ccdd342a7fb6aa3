"""Putting the text back into a release, from the reader's own copy of the posts.

The run is played again by agents that need no model, and their text is laid onto the released episodes.
"""

from pathlib import Path
from typing import Any

from arena.core.episode import Episode, Node
from arena.core.errors import InputError
from arena.core.words import word_count
from arena.exporters.reproducing import settings_of
from arena.runner.batch import Unwatched
from arena.runner.execute import Results, execute
from arena.runner.plan import make_plan
from arena.runner.settings import load_settings
from arena.runs.atomic import write_atomically
from arena.runs.episodes import entrant_folder, episode_file
from arena.runs.folder import Run, load_run, with_summary, write_manifest
from arena.runs.release import WITHHELD, is_release, lacks_text

_ASK = "Ask its authors for one made with real_text=true, or run it again with the command in its README."


def refilled(release: Run, data: str, scratch: Path) -> Run:
    """A run in ``scratch`` with the release's results and the text of ``data``."""
    _check(release)
    manifest, on_policy = release.manifest, release.task.traits.on_policy
    replayed = _replayed(release, data, scratch / "replayed")
    sources = {(each.case, each.system if on_policy else ""): each for each in replayed.episodes}
    folder, entrants = scratch / "filled", {entrant.name: entrant for entrant in manifest.entrants}
    write_manifest(folder, manifest)
    for bare in release.episodes:
        source = sources.get((bare.case, bare.system if on_policy else ""))
        if source is None or not _fits(bare, source):
            raise InputError(
                f'{release.folder}: case "{bare.case}" comes out otherwise when replayed. {_ASK}'
            )
        name = episode_file(bare.case, manifest.cases[bare.case])
        whole = _with_text(bare, source).model_dump_json(exclude_defaults=True)
        write_atomically(entrant_folder(folder, entrants[bare.system]) / name, whole)
    return with_summary(load_run(folder), release.summary)


def _check(release: Run) -> None:
    manifest, task = release.manifest, release.task
    if not is_release(release.folder) or not any(map(lacks_text, release.episodes)):
        raise InputError(f"{release.folder} has its text already. Leave out data=.")
    persuadees = (entrant.persuadee for entrant in manifest.entrants if entrant.persuadee)
    agents = (*manifest.systems("persuader"), *manifest.judge_models, *persuadees)
    written = any(a.parsed.model for a in agents) or any(e.kind == "person" for e in manifest.entrants)
    if task.traits.on_policy and written:
        raise InputError(f"{release.folder} also lacks what its models or people wrote. {_ASK}")
    if not task.traits.on_policy and not (
        task.traits.real_outcomes and "baselines" in task.options.model_fields
    ):
        raise InputError(f"{release.folder} lacks more than the text of posts. {_ASK}")


def _replayed(release: Run, data: str, folder: Path) -> Run:
    keys = settings_of(release.manifest, release.task.options) | {"data": data, "out": folder}
    keys |= {"judge": (), "metrics": ()}
    keys |= {} if release.task.traits.on_policy else {"persuader": (), "baselines": True}
    plan, cases = make_plan(load_settings(None, keys)), release.manifest.cases
    if lacking := [case for case, hashed in cases.items() if plan.manifest.cases.get(case) != hashed]:
        raise InputError(
            f"{data} is not the data of this release: {len(lacking)} of its {len(cases)} cases, "
            f'such as "{lacking[0]}", are missing or have other text.'
        )
    if stop := execute(plan, Unwatched(), Results()):
        raise InputError(f"{release.folder} could not be filled in: {stop}")
    return load_run(folder)


def _fits(bare: Episode, source: Episode) -> bool:
    """A release of format 1 counted the words of every script by its spaces."""
    counts = (word_count, lambda text: len(text.split()))
    found = {(node.id, count(node.text), node.delta) for node in source.nodes for count in counts}
    return all((node.id, node.details["words"], node.delta) in found for node in bare.nodes)


def _with_text(bare: Episode, source: Episode) -> Episode:
    def filled(node: Node, whole: Node) -> Node:
        details = _restored({k: v for k, v in node.details.items() if k != "words"}, whole.details)
        said = {"text": whole.text, "strategy": whole.strategy, "details": details}
        return node.model_copy(update=said | {"appraisal": _restored(node.appraisal, whole.appraisal)})

    by_id = {node.id: node for node in source.nodes}
    about = {
        "post": source.post,
        "persona": source.persona,
        "details": _restored(bare.details, source.details),
    }
    return bare.model_copy(
        update=about | {"nodes": tuple(filled(node, by_id[node.id]) for node in bare.nodes)}
    )


def _restored(bare: Any, source: Any) -> Any:
    if isinstance(bare, dict) and isinstance(source, dict):
        return {key: _restored(value, source.get(key, value)) for key, value in bare.items()}
    if isinstance(bare, list) and isinstance(source, list) and len(bare) == len(source):
        return list(map(_restored, bare, source))
    return source if bare == WITHHELD else bare
