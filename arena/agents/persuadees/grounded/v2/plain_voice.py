"""Replies built from phrases.yaml around the point that was made and the poster's own reasons."""

from random import Random

from arena.agents.persuadees.grounded.v1.disposition import disposition_of
from arena.agents.persuadees.grounded.v2.phrasebook import (
    BLANK,
    Part,
    Signs,
    find,
    phrasebook,
    signs_of,
    spelt_out,
)
from arena.agents.persuadees.grounded.v2.quoting import question, statement, subject
from arena.agents.persuadees.grounded.v2.reasons import REASON_WORDS
from arena.agents.persuadees.grounded.v2.state import Decision
from arena.core.call_path import rng
from arena.core.persona import Persona

_QUOTED_WORDS = 24
_TERSE_QUOTED_WORDS = 14
_POINTS_TRIED = 4
_PREFERENCE = 12
"""For a phrase that has something of this conversation or of this person in it."""


class PlainVoice:
    async def speak(self, decision: Decision) -> str:
        return " ".join(plain_parts(decision).values())


def plain_parts(decision: Decision) -> dict[str, str]:
    """The reply's sentences, by the name of their part."""
    state, chance = decision.state, rng("wording")
    register = disposition_of(state.persona).register
    formal = register == "formal" and "informal" not in state.persona.speaking_style
    earlier = "\n".join(said.text for said in state.history if said.speaker == "persuadee")
    blanks = _of_the_message(decision, _TERSE_QUOTED_WORDS if register == "terse" else _QUOTED_WORDS)
    blanks |= _of_the_reasons(decision, earlier, chance)
    signs, said = signs_of(state.as_row(), decision.cues), dict[str, str]()
    for name, part in phrasebook().items():
        # Nothing is brought up twice in one reply.
        fresh = {blank for blank, text in blanks.items() if text and text not in " ".join(said.values())}
        fitting = _fitting(part, decision, signs, fresh)
        unused = {phrase: weight for phrase, weight in fitting.items() if find(phrase, earlier) is None}
        if (weights := unused or (fitting if part.repeats else {})) and chance.random() < part.chance:
            (phrase,) = chance.choices(list(weights), list(weights.values()))
            sentence = (spelt_out(phrase) if formal else phrase).format_map(blanks)
            said[name] = sentence[:2].upper() + sentence[2:] if sentence.startswith("“") else sentence
    return said


def restated(persona: Persona, reason: int) -> str:
    """One of the persona's reasons, to follow "that"."""
    return statement(persona.reasons[reason], REASON_WORDS, persona.held_post.text)


def _of_the_message(decision: Decision, most_words: int) -> dict[str, str]:
    if not (main := decision.appraisal.point):
        return {}
    points = (main, *decision.appraisal.reading.points[:_POINTS_TRIED])
    stated = next(filter(None, (statement(point, most_words) for point in points)), "")
    asked = question(main, most_words)
    return {
        "point": stated and f"“{stated}”",
        "asked": asked and f"“{asked}”",
        "topic": next(filter(None, map(subject, points)), ""),
    }


def _of_the_reasons(decision: Decision, earlier: str, chance: Random) -> dict[str, str]:
    """A reason is stated in full once in a conversation, and after that is named by its subject."""
    state, met, blanks = decision.state, decision.appraisal.reason, {}
    unsaid = {
        reason: words
        for reason in range(len(state.persona.reasons))
        if (words := restated(state.persona, reason)) and words not in earlier
    }
    granted = next((each for each in reversed(state.conceded) if each in decision.conceded), None)
    for name, reason in (("met", met), ("taken", decision.taken_back), ("granted", granted)):
        if reason is not None:
            topic = subject(state.persona.reasons[reason])
            blanks[name] = unsaid.get(reason, "") if topic else restated(state.persona, reason)
            blanks[f"{name}_topic"] = topic
    spent = (*decision.conceded, met, decision.taken_back)
    topics = [subject(text) for reason, text in enumerate(state.persona.reasons) if reason not in spent]
    if any(topics) and decision.labels.belief != "reverse":
        blanks["standing_topic"] = chance.choice(list(filter(None, topics)))
    standing = {reason: words for reason, words in unsaid.items() if reason not in spent}
    if standing and decision.labels.belief != "reverse":
        blanks["standing"] = chance.choice(list(standing.values()))
        blanks["key"] = standing.get(state.person.key_reason, "")
    return blanks


def _fitting(part: Part, decision: Decision, signs: Signs, blanks: set[str]) -> dict[str, int]:
    setting = decision.state.persona.held_post.setting
    return {
        phrase: _PREFERENCE if BLANK.search(phrase) or "swayed_by" in " ".join(group.given) else 1
        for group in part.groups
        if setting in group.setting and group.suits(decision.labels) and group.holds(signs).item()
        for phrase in group.say
        if blanks >= set(BLANK.findall(phrase))
    }
