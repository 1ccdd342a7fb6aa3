"""What a reply tells of the labels and traits behind it. A reply that can't be read tells nothing."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v2.cues import Cues
from arena.agents.persuadees.grounded.v2.minds import EMOTIONS, INTENTS, MOVES, Minds
from arena.agents.persuadees.grounded.v2.phrasebook import BLANK, Flags, Group, find, phrasebook, signs_of
from arena.agents.persuadees.grounded.v2.plain_voice import restated
from arena.core.persona import Persona

_QUOTED = re.compile(r"“[^“”]*”")
_SLIP = 0.003
"""The weight of a person who could not have said a phrase. Not 0: a persona may be unlike any drawn."""
_HINT = 4.0
"""How much likelier a cue word is under the labels that it hints at."""


def _hint(words: str, **labels: tuple[str, ...]) -> tuple[re.Pattern[str], Group]:
    return re.compile(rf"\b(?:{words})", re.IGNORECASE), Group.model_validate({"say": (), **labels})


_HINTS = (
    _hint(
        r"(?:good|fair|valid) point|fair enough|you're right|you are right|i (?:agree|concede|admit|grant)|"
        r"that's (?:true|fair)|makes sense|hadn't (?:thought|considered)",
        belief=("concede_point", "revise", "reverse"),
    ),
    _hint(r"changed my (?:mind|view)|i was wrong|convinced me|i overstated", belief=("revise", "reverse")),
    _hint(
        r"not (?:convinced|persuaded|buying)|i (?:disagree|still think|still believe|stand by)|"
        r"doesn't (?:change|convince)|i don't (?:see|agree|buy)",
        belief=("harden", "hold"),
    ),
    _hint(r"thank|appreciate|well (?:put|said)", emotion=("appreciative",)),
    _hint(r"ridiculous|absurd|nonsense|come on\b|annoy|tiresome|seriously\?", emotion=("irritated",)),
    _hint(r"interesting|curious|i wonder", emotion=("curious",)),
    _hint(r"wow\b|didn't (?:know|realize|realise|expect)|surpris", emotion=("surprised",)),
    _hint(r"worr(?:y|ie)|afraid|uncomfortable|unsettl|nervous", emotion=("uneasy",)),
    _hint(r"(?:can|could) you \w+|do you have (?:a|any)|sources?\?", intent=("inquire",)),
    _hint(r"what i (?:mean|meant)|my point (?:is|was)|to clarify|i'm not saying", intent=("clarify",)),
)


def likelihood(reply: str, minds: Minds, cues: Cues, persona: Persona) -> Floats:
    """Up to a factor, by person, move, emotion and intent. It says nothing of an axis of length 1."""
    own = _QUOTED.sub("“”", reply).replace("’", "'")
    heard = {
        name: (group, phrase)
        for name, part in phrasebook().items()
        for group in part.groups
        for phrase in group.say
        if find(phrase, own) is not None
    }
    # Anyone might hit on one of the plain voice's phrases.
    factors = _by_phrases(heard, reply, minds, cues, persona) if len(heard) > 1 else _by_cue_words(own)
    found = np.ones((1, 1, 1, 1))
    for factor in sorted(factors, key=np.size):
        found = found * factor
    return found


def _by_phrases(
    heard: dict[str, tuple[Group, str]], reply: str, minds: Minds, cues: Cues, persona: Persona
) -> Iterator[Floats]:
    signs = signs_of(minds, cues)

    def fits(group: Group) -> Flags:
        return _labels_of(group) & group.holds(signs)[:, None, None, None]

    for name, part in phrasebook().items():
        if name in heard:
            group, phrase = heard[name]
            yield np.where(_labels_of(group), 1, _SLIP)
            yield np.where(group.holds(signs), 1, _SLIP)[:, None, None, None]
            if "{key}" in phrase and (named := _reasons_in(reply[find(phrase, reply) or 0 :], persona)):
                yield np.where(np.isin(minds.key_reason, named), 1, _SLIP)[:, None, None, None]
        elif part.repeats and not any(BLANK.search(phrase) for group in part.groups for phrase in group.say):
            # Nothing but chance kept this part out, had it fitted.
            fitted = np.zeros((1, 1, 1, 1), dtype=bool)
            for group in part.groups:
                fitted = fitted | fits(group)
            yield np.where(fitted, max(1 - part.chance, _SLIP), 1)


def _by_cue_words(reply: str) -> Iterator[Floats]:
    return (np.where(_labels_of(group), _HINT, 1) for words, group in _HINTS if words.search(reply))


def _reasons_in(text: str, persona: Persona) -> list[int]:
    said = (restated(persona, reason) for reason in range(len(persona.reasons)))
    return [reason for reason, words in enumerate(said) if words and words in text]


def _labels_of(group: Group) -> Flags:
    def among(labels: Sequence[str], listed: Sequence[str]) -> Flags:
        return np.array([True] if listed == labels else [label in listed for label in labels])

    moves, emotions = among(MOVES, group.belief), among(EMOTIONS, group.emotion)
    return (moves[:, None, None] & emotions[:, None] & among(INTENTS, group.intent))[None]
