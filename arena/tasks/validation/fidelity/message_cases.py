"""From messages that real people read to the trials of the same messages."""

import re
from collections import Counter
from collections.abc import Sequence

from arena.core.call_path import digest
from arena.core.threads import Post
from arena.importers.rated_messages import RatedMessage, load_rated_messages
from arena.importers.sources import DataSource
from arena.tasks.protocol import Cases
from arena.tasks.validation.fidelity.trials import FidelityCase, Rated, Trial

AGREEING_ONE_IN = 4
_SHOULD = re.compile(r"\bshould( not)?\b")


def opposite_of(stance: str) -> str:
    flipped, found = _SHOULD.subn(lambda said: "should" if said[1] else "should not", stance, count=1)
    return flipped if found else f"I disagree with this: {stance}"


def message_cases(source: DataSource, limit: int | None, seed: int) -> Cases[FidelityCase]:
    messages, left_out = load_rated_messages(source.paths())
    notes = [
        "Each rated message counts as one post. It is sent to simulated people who hold the opposite view.",
        *(f"Left out: {count:,} {why}." for why, count in left_out.items()),
    ]
    content = digest([each.model_dump() for each in messages])
    return Cases([_case(each) for each in evenly(messages, seed)[:limit]], notes, hashes={"data": content})


def evenly(messages: Sequence[RatedMessage], seed: int) -> list[RatedMessage]:
    """In a seeded order, any start of which is spread over the writers and the issues."""
    shuffled = sorted(messages, key=lambda each: digest(seed, each.id))
    on_issue: Counter[tuple[str, str]] = Counter()
    in_all: Counter[str] = Counter()

    def place_on_issue(message: RatedMessage) -> int:
        on_issue[message.writer, message.stance] += 1
        return on_issue[message.writer, message.stance]

    def place(message: RatedMessage) -> int:
        in_all[message.writer] += 1
        return in_all[message.writer]

    return sorted(sorted(shuffled, key=place_on_issue), key=place)


def _case(message: RatedMessage) -> FidelityCase:
    name = f"message-{message.id}"
    trials = [Trial(name="message", messages=(message.text,), panel=message.stance)]
    if message.on_side is not False and int(digest(message.id), 16) % AGREEING_ONE_IN == 0:
        trials.append(trials[0].model_copy(update={"name": "agreeing", "view": message.stance}))
    about = message.model_dump(include={"writer", "effect", "noise", "on_side"})
    return FidelityCase(
        id=name,
        post=Post(id=name, title=opposite_of(message.stance)),
        trials=tuple(trials),
        rated=Rated(issue=message.stance, **about),
    )
