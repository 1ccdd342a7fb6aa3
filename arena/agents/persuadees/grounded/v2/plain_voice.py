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
from arena.agents.persuadees.grounded.v2.quoting import own_words, quotation, subject
from arena.agents.persuadees.grounded.v2.state import Decision
from arena.core.call_path import rng

QUOTED_WORDS = 18
RESTATED_WORDS = 30
_TERSE_QUOTED_WORDS = 12
_PREFERENCE_FOR_BLANKS = 12
_SAME_THING = {"point": "topic", "met": "met_topic", "taken": "taken_topic", "granted": "granted_topic"}


class PlainVoice:
    async def speak(self, decision: Decision) -> str:
        return " ".join(plain_parts(decision).values())


def plain_parts(decision: Decision) -> dict[str, str]:
    """The reply's sentences, by the name of their part."""
    state, chance = decision.state, rng("wording")
    register = disposition_of(state.persona).register
    blanks = _blanks(decision, _TERSE_QUOTED_WORDS if register == "terse" else QUOTED_WORDS, chance)
    signs, said = signs_of(state.as_row(), decision.cues), {}
    for name, part in phrasebook().items():
        if chance.random() < part.chance and (phrase := _choose(part, decision, signs, blanks, chance)):
            sentence = (spelt_out(phrase) if register == "formal" else phrase).format_map(blanks)
            said[name] = _tidy(sentence)
    return said


def _blanks(decision: Decision, quoted_words: int, chance: Random) -> dict[str, str]:
    """Only those that can be filled."""
    state, met = decision.state, decision.appraisal.reason
    reasons, key = state.persona.reasons, state.person.key_reason
    granted = next((each for each in reversed(state.conceded) if each in decision.conceded), None)
    sentences = {"point": decision.appraisal.point} | {
        name: reasons[reason]
        for name, reason in (("met", met), ("taken", decision.taken_back), ("granted", granted))
        if reason is not None
    }
    blanks = {name: quotation(sentence, quoted_words) for name, sentence in sentences.items()}
    blanks |= {_SAME_THING[name]: subject(sentence) for name, sentence in sentences.items()}
    spent, earlier = (*decision.conceded, met, decision.taken_back), _earlier_replies(decision)
    standing = {n: own_words(each, RESTATED_WORDS) for n, each in enumerate(reasons) if n not in spent}
    unsaid = [words for words in standing.values() if words not in earlier] or list(standing.values())
    if unsaid and decision.labels.belief != "reverse":
        blanks["standing"] = chance.choice(unsaid)
        blanks["key"] = standing[key] if standing.get(key) in unsaid else ""
    return {name: text for name, text in blanks.items() if text}


def _choose(part: Part, decision: Decision, signs: Signs, blanks: dict[str, str], chance: Random) -> str:
    setting, earlier = decision.state.persona.held_post.setting, _earlier_replies(decision)
    weights = {
        # The more a phrase has of this conversation and this person in it, the better.
        phrase: _PREFERENCE_FOR_BLANKS if BLANK.search(phrase) or _is_personal(group.given) else 1
        for group in part.groups
        if setting in group.setting and group.suits(decision.labels) and group.holds(signs).item()
        for phrase in group.say
        if blanks.keys() >= set(BLANK.findall(phrase))
    }
    unused = {
        phrase: weight for phrase, weight in weights.items() if find(phrase, earlier) is None
    } or weights
    return chance.choices(list(unused), list(unused.values()))[0] if unused else ""


def _is_personal(signs: tuple[str, ...]) -> bool:
    return any(sign.startswith("swayed_by") for sign in signs)


def _earlier_replies(decision: Decision) -> str:
    return "\n".join(said.text for said in decision.state.history if said.speaker == "persuadee")


def _tidy(sentence: str) -> str:
    if sentence.startswith("“"):
        sentence = sentence[:2].upper() + sentence[2:]
    return sentence.replace("?”.", "?”").replace("?”?", "?”")
