"""Keeping a trained model away from the posts that it was trained on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from arena.core.errors import InputError
from arena.core.spec import Kind, parse_spec
from arena.core.threads import Post
from arena.importers.splits import thread_key
from arena.llm.hf.folders import TrainingRecord, model_folder, read_record
from arena.tasks.protocol import Cases


def check_trained_posts(specs: Iterable[str], posts: Sequence[Post], allowed: bool) -> list[str]:
    """Raises InputError or, where such posts are allowed, returns what every reader has to be told."""
    notes = []
    for spec in dict.fromkeys(specs):
        if not (known := _trained_on(spec, posts)):
            continue
        fact = f"{spec} was trained on {len(known)} of this run's {len({post.id for post in posts})} posts"
        if not allowed:
            raise InputError(
                f"{fact}, such as {min(known)}. Use held-out posts (split=test, other data, or another seed "
                "of the planted world), or add leave_out_trained=true or allow_trained_posts=true."
            )
        notes.append(f"{fact}, so its results are not held out.")
    return notes


def without_trained_posts(specs: Iterable[str], cases: Cases[Any]) -> Cases[Any]:
    """For every system alike, so that they still meet the same posts."""
    posts = [case.post for case in cases.items]
    gone = {post for spec in dict.fromkeys(specs) for post in _trained_on(spec, posts)}
    total = len({post.id for post in posts})
    if not gone:
        return cases
    if len(gone) == total:
        raise InputError(f"all {total:,} of this run's posts were trained on. Use split=test, or other data.")
    note = f"{len(gone):,} of {total:,} posts were left out, since a model of this run was trained on them."
    kept = [case for case in cases.items if case.post.id not in gone]
    return replace(cases, items=kept, notes=[*cases.notes, note])


def _trained_on(spec: str, posts: Sequence[Post]) -> set[str]:
    if (record := _record_of(spec)) is None:
        return set()
    ids, threads = set(record.posts), set(record.threads)
    # One thread has different ids in different data sets.
    return {post.id for post in posts if post.id in ids or thread_key(post.title) in threads}


def _record_of(spec: str) -> TrainingRecord | None:
    parsed = parse_spec(spec)
    if parsed.kind is Kind.FORECASTER:
        from arena.agents.trained_forecaster.folder import forecaster_folder

        return read_record(forecaster_folder(parsed.name))
    folder = model_folder(parsed.name) if parsed.kind is Kind.HF else None
    return read_record(folder) if folder else None
