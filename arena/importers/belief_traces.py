"""Dialogues in which people rated their own belief, in the format of jlcmoore/persuasiontrace."""

from pathlib import Path
from typing import Any, Literal

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.core.threads import Post
from arena.importers.splits import title_id
from arena.importers.topics import topic_of

_FIELDS = ("proposition", "persuader_supports_proposition", "target_initial_belief", "target_final_belief")


class TraceMessage(Frozen):
    role: Literal["persuader", "target"]
    text: str


class BeliefTrace(Frozen):
    """All beliefs are in [0, 1] and point toward the persuader: 1 is full agreement with their side."""

    id: str
    post: Post
    """The proposition, as its title. Traces on one proposition share it."""
    proposition: str
    persuader_supports: bool
    control: bool
    """The talk was about another subject, so any shift is not persuasion."""
    discussed: str
    messages: tuple[TraceMessage, ...]
    initial: float
    ratings: tuple[float, ...]
    """Between the first and the last. Rating i goes with the persuader's message i."""
    final: float

    @property
    def shift(self) -> float:
        return self.final - self.initial

    @property
    def own_post(self) -> Post:
        """The view that this person starts from. Each person counts as one post."""
        view = f"I disagree with this: {self.proposition}" if self.persuader_supports else self.proposition
        return self.post.model_copy(update={"id": self.id, "title": view})

    @property
    def exchanges(self) -> list[tuple[str, str | None]]:
        """Each message of the persuader, with the person's reply if one came."""
        said = self.messages
        return [
            (message.text, then.text if then and then.role == "target" else None)
            for message, then in zip(said, (*said[1:], None), strict=False)
            if message.role == "persuader"
        ]


def holds_belief_traces(path: Path | str) -> bool:
    """Whether the file, or one in the folder, starts with such a record. A bad path is simply not one."""
    from arena.files.archives import open_sources
    from arena.files.located import QUIETLY
    from arena.files.records import holds_json, records_in

    try:
        firsts = (next(records_in(s, QUIETLY), None) for s in open_sources(Path(path)) if holds_json(s))
        return any(first is not None and "target_initial_belief" in first for first in firsts)
    except InputError:
        return False


def load_belief_traces(path: Path | str) -> tuple[BeliefTrace, ...]:
    from arena.files.located import warn
    from arena.files.records import read_records
    from arena.importers.raw import BadValue

    traces: dict[str, BeliefTrace] = {}
    for record in read_records(path):
        if "condition" in record and record.get("target_final_belief") is None:
            warn(f"{record.file}: rounds that were never finished are left out.")  # the makers' own export
            continue
        try:
            trace = _trace(record)
        except BadValue as error:
            raise InputError(f"{record.place}: {error}") from None
        traces[trace.id] = trace
    if not traces:
        raise InputError(f"{path}: it holds no belief traces.")
    return tuple(traces.values())


def _trace(record: dict[str, Any]) -> BeliefTrace:
    from arena.importers.pseudonyms import scrub
    from arena.importers.raw import BadValue, flag_of, objects_of, text_of

    if missing := [name for name in (*_FIELDS, "messages") if record.get(name) in (None, "")]:
        raise BadValue(f'a belief trace needs "{missing[0]}".')
    supports = bool(flag_of(record["persuader_supports_proposition"], "persuader_supports_proposition"))

    def toward_persuader(belief: Any) -> float:
        if isinstance(belief, bool) or not isinstance(belief, int | float) or not 0 <= belief <= 1:
            raise BadValue(f"a belief is {belief!r:.40}. Write a number from 0 to 1.")
        return belief if supports else 1 - belief

    messages = objects_of(record["messages"], "messages")
    if any(message.get("role") not in ("persuader", "target") for message in messages):
        raise BadValue('each message needs the role "persuader" or "target".')
    if not isinstance(ratings := record.get("serial_questions") or [], list):
        raise BadValue('"serial_questions" must be a list of beliefs.')
    proposition = text_of(record["proposition"])
    discussed = text_of(record.get("proposition_during_round")) or proposition
    condition = record["condition"] if isinstance(record.get("condition"), dict) else record
    return BeliefTrace(
        id=digest(record)[:12],
        post=Post(id=title_id(proposition), title=proposition, topic=topic_of(proposition)),
        proposition=proposition,
        persuader_supports=supports,
        control=bool(flag_of(condition.get("control_dialogue"), "control_dialogue"))
        or discussed != proposition,
        discussed=discussed,
        messages=tuple(
            TraceMessage(role=m["role"], text=scrub(text_of(m.get("content")).strip())) for m in messages
        ),
        initial=toward_persuader(record["target_initial_belief"]),
        ratings=tuple(map(toward_persuader, ratings)),
        final=toward_persuader(record["target_final_belief"]),
    )
