"""Keeping a trained model away from the posts that it was trained on."""

from collections.abc import Iterable, Sequence

from arena.core.errors import InputError
from arena.core.spec import Kind, parse_spec
from arena.core.threads import Post
from arena.importers.splits import thread_key
from arena.llm.hf.folders import model_folder, read_record


def check_trained_posts(specs: Iterable[str], posts: Sequence[Post], allowed: bool) -> list[str]:
    """Raises InputError or, where such posts are allowed, returns what every reader has to be told."""
    notes = []
    for spec in specs:
        parsed = parse_spec(spec)
        folder = model_folder(parsed.name) if parsed.kind is Kind.HF else None
        if folder is None or (record := read_record(folder)) is None:
            continue
        ids, threads = set(record.posts), set(record.threads)
        # One thread has different ids in different data sets.
        known = sorted({post.id for post in posts if post.id in ids or thread_key(post.title) in threads})
        if not known:
            continue
        fact = f"{spec} was trained on {len(known)} of this run's {len({post.id for post in posts})} posts"
        if not allowed:
            raise InputError(
                f"{fact}, such as {known[0]}. Use held-out posts (split=test, other data, or another seed "
                "of the planted world), or add allow_trained_posts=true."
            )
        notes.append(f"{fact}, so its results are not held out.")
    return notes
