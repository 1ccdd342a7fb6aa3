"""Whether two runs may be tested against each other, and what else sets them apart."""

from collections.abc import Iterator

from arena.core.errors import InputError
from arena.runner.resume import fixed_settings
from arena.runs.folder import Run

_ITEM_SETTINGS = ("samples", "turns", "candidates", "unanswered")


def check_same_items(first: Run, second: Run) -> None:
    if cause := next(_mismatches(first, second), None):
        raise InputError(
            f"{first.folder} and {second.folder} can't be compared: {cause}. "
            "Run both on the same items, or compare only the order of their systems with ranks_only=true."
        )


def _mismatches(first: Run, second: Run) -> Iterator[str]:
    one, other = first.manifest, second.manifest
    if (one.task, one.track) != (other.task, other.track):
        yield f"their items differ ({one.task}, {one.track}, against {other.task}, {other.track})"
    if one.synthetic != other.synthetic:
        yield "only one of them is synthetic"
    for key in _ITEM_SETTINGS:
        if (own := one.settings.get(key)) != (theirs := other.settings.get(key)):
            why = "pair accuracy and regret depend on m" if key == "samples" else "their items differ"
            yield f"one has {key}={own} and the other {key}={theirs}, so {why}"
    if lone := one.cases.keys() ^ other.cases.keys():
        yield f'their items differ: the cases in only one of them number {len(lone)}, such as "{min(lone)}"'
    written, rewritten = _written_items(first), _written_items(second)
    for case, content in one.cases.items():
        if case in written and case in rewritten:
            if written[case] != rewritten[case]:
                yield f'a model wrote other questions for case "{case}" (items=DIR reuses those of a run)'
        elif other.cases[case] != content:
            yield f'their items differ: case "{case}" has other content (another seed, data file or bank?)'
    if one.hashes.get("labels") != other.hashes.get("labels"):
        yield "their labels differ"


def _written_items(run: Run) -> dict[str, str]:
    hashes = {}
    for episode in run.episodes:
        if (content := run.task.item_hash(episode)) is None:
            break
        hashes[episode.case] = content
    return hashes


def other_differences(first: Run, second: Run) -> list[str]:
    """A warning, if a setting, prompt or judge could explain a difference as well as the systems could."""
    one, other = first.manifest, second.manifest
    own, theirs = (fixed_settings(first.task.options, manifest) for manifest in (one, other))
    names = [f"{key}=" for key in own if own[key] != theirs.get(key, own[key])]
    names += [f"the {name}" for name, value in one.hashes.items() if other.hashes.get(name, value) != value]
    warning = f"The runs also differ in {', '.join(names)}, so a difference may not be the systems' own."
    return [warning] if names else []
