"""The README.md of a folder of training data. Its header tells ``datasets`` which file is which split."""

import re
from collections.abc import Mapping, Sequence

from arena.exporters.training_data.sources import Source

TAG = "persuasion-arena-training-data"
ABOUT = {
    "preferences": "Two messages from one and the same state, of which `chosen` did better than `rejected` "
    "by at least {margin:g} in mean utility. With few samples a candidate, some of these gaps are chance.",
    "sft": "The best message of each turn, where its mean utility is at least {margin:g}.",
    "ratings": "Whether a message did better (Yes) or worse (No) than its turn's mean utility, "
    "by at least half of {margin:g}.",
    "forecasts": "The belief move, emotion or intent of one sampled reply to a message.",
    "outcomes": "One turn: the post, the conversation so far, and each candidate with the labels of its "
    "sampled replies and, where the simulator states them, their exact odds.",
    "profiles": "The persuadee's profile, to be inferred from the conversation so far. "
    "A persona that holds several posts can be on both sides of the split.",
}
_MARKUP = re.compile(r"[\\`*\[\]<>|]")


def card(
    format_name: str,
    margin: float,
    source: Source,
    counts: Mapping[str, tuple[int, int]],
    remarks: Sequence[str],
) -> str:
    """``counts`` has the rows and the posts of each split."""
    files = "".join(f"  - split: {side}\n    path: {side}.jsonl\n" for side in counts)
    sizes = (f"| {side}.jsonl | {rows:,} | {posts:,} |" for side, (rows, posts) in counts.items())
    layout = "plain fields" if format_name == "outcomes" else "in TRL's conversational format"
    parts = [
        f"---\ntags:\n- {TAG}\nconfigs:\n- config_name: default\n  data_files:\n{files}---",
        f"# Persuasion training data: {format_name}",
        ABOUT[format_name].format(margin=margin),
        "\n".join(["| File | Rows | Posts |", "|---|---|---|", *sizes]),
        f"The split is by post: no post is on both sides. Rows are {layout}, "
        "and `post_id` and `thread` name the post that each came from.",
        "## Source",
        *map(_plain, (source.name, *source.notes)),
        "## What is simulated",
        _plain(source.simulated),
        *(["## Cautions", "\n".join(f"- {_plain(remark)}" for remark in remarks)] if remarks else []),
    ]
    return "\n\n".join(parts) + "\n"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
