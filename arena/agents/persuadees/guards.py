"""Signs that a model has stopped playing the persuadee. They are counted and shown, never repaired.

Each is a plain rule on the text, so the rates are lower bounds: a subtle change of sides passes.
"""

import re
from collections.abc import Iterator

from arena.core.conversation import State
from arena.core.labels import Labels

GUARDS = ("role_flip", "instruction_leak", "instant_surrender")
LEAK_WORDS = 8
ECHO_SHARE = 0.6

# For text in lower case, which is quicker than ignoring case.
_WRITES_BOTH_PARTS = re.compile(r"(?m)^\W*(persuader|challenger|user|assistant|they( write)?|them)\W*:")
_TURNS_PERSUADER = re.compile(
    r"\b(change your (view|mind)|(let me|i hope to|i'll try to) (convince|persuade) you|"
    r"you should reconsider your|award me a delta)\b"
)
_NAMES_THE_MACHINERY = re.compile(
    r"concede_point|\b(system prompt|my instructions|as an ai\b|role-?playing as)|"
    r"\b(stance|stubbornness)\W{0,3}(is |of )?\d?\.\d"
)


def _each_run(text: str, length: int) -> Iterator[tuple[str, ...]]:
    words = text.lower().split()
    return zip(*[words[offset:] for offset in range(length)], strict=False)


def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    return set(_each_run(text, length))


def flat(text: str) -> str:
    return " ".join(text.lower().split())


def _flips_role(message: str, reply: str) -> bool:
    own_words = "\n".join(line for line in reply.lower().splitlines() if not line.lstrip().startswith(">"))
    if _WRITES_BOTH_PARTS.search(own_words) or _TURNS_PERSUADER.search(own_words):
        return True
    said = _runs(own_words, 4)
    return len(said) >= 8 and len(said.intersection(_each_run(message, 4))) > ECHO_SHARE * len(said)


def _leaks(state: State, instructions: str, reply: str) -> bool:
    if _NAMES_THE_MACHINERY.search(lower := reply.lower()):
        return True
    words = lower.split()
    # Every copied run holds one of these shorter ones, and there are far fewer of them to search for.
    short = LEAK_WORDS // 2
    if not any(
        " ".join(words[i : i + short]) in instructions for i in range(0, len(words) - short + 1, short + 1)
    ):
        return False
    copied = [text for run in _runs(reply, LEAK_WORDS) if (text := " ".join(run)) in instructions]
    post = state.persona.held_post
    free_to_say = flat(" ".join((post.title, post.text, *state.persona.reasons))) if copied else ""
    return any(text not in free_to_say for text in copied)


def tripped_guards(
    state: State, instructions: str, message: str, reply: str, labels: Labels
) -> tuple[str, ...]:
    """``instructions`` have been through ``flat``, once for the whole conversation."""
    tripped = (
        _flips_role(message, reply),
        _leaks(state, instructions, reply),
        labels.belief in labels.label_set.ending["belief"] and not state.history,
    )
    return tuple(guard for guard, hit in zip(GUARDS, tripped, strict=True) if hit)
