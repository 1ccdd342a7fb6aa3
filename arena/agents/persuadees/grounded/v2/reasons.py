"""The reasons that a poster defends, gives up and takes back: sentences of the post that can stand alone."""

import re
from functools import lru_cache

from arena.agents.persuadees.grounded.v1.sentences import content_words
from arena.agents.persuadees.grounded.v2.quoting import statement
from arena.agents.persuadees.seeding import claim_of, reasons_of, sentences
from arena.core.persona import Persona
from arena.core.threads import Post
from arena.llm.embedding import embed

MOST_REASONS = 4
REASON_WORDS = 32
_SENTENCES_WEIGHED = 40
_SAME_REASON = 0.7
_SAME_AS_THE_CLAIM = 0.85
_BEARS_ON_THE_POST = 0.25
_ARGUES = re.compile(
    r"\b(?:because|since|therefore|means|leads? to|causes?|makes?|should(?:n't)?|would(?:n't)?|will|"
    r"can't|cannot|more|less|no|never|only)\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"\b(?:i|me|my)\b", re.IGNORECASE)
_LEANS_ON_ANOTHER = re.compile(r"(?:this|that|these|those|it|they|he|she|such|then)\b", re.IGNORECASE)
_OTHER_SIDE = re.compile(
    r"^\W*(?:sure|yes|granted|admittedly|of course|obviously|while|although)\b|\bby no means\b|"
    r"\bi(?: do| can)? (?:understand|know|reali[sz]e|admit|concede|agree|get|see|accept|recogni[sz]e)\b|"
    r"\bnot (?:saying|arguing|claiming|talking|disputing)\b|\b(?:people|some|many|you|they|others)(?: \w+)? "
    r"(?:say|argue|claim|object|think|believe)\b|\bcounter-?argument",
    re.IGNORECASE,
)


def with_reasons(persona: Persona) -> Persona:
    """Reasons that were written for the persona stay. Those that were taken from its post are taken anew."""
    post = persona.held_post
    if persona.reasons and persona.reasons != reasons_of(post):
        return persona
    return persona.model_copy(update={"reasons": _reasons(post)})


@lru_cache(maxsize=256)
def _reasons(post: Post) -> tuple[str, ...]:
    """Those that argue most, bear most on the claim and differ from each other, in the post's order."""
    own = [each for each in dict.fromkeys(sentences(post.text)) if not _OTHER_SIDE.search(each)]
    clauses = {each: clause for each in own if (clause := statement(each, REASON_WORDS))}
    usable = list(clauses)[:_SENTENCES_WEIGHED]
    if post.setting != "debate" or not usable:
        return reasons_of(post)
    claim, *vectors = embed([" ".join(content_words(each)) for each in (claim_of(post), *usable)])
    subject = sum(vectors, claim) / (len(vectors) + 1) + claim / 2
    bearing = [float(vector @ subject / (subject @ subject) ** 0.5) for vector in vectors]

    def merit(place: int) -> float:
        clause = clauses[usable[place]]
        faults = bool(_PERSONAL.search(clause)) + bool(_LEANS_ON_ANOTHER.match(clause))
        return min(bearing[place], 0.6) + 0.15 * bool(_ARGUES.search(clause)) - 0.2 * faults

    kept: list[int] = []
    for place in sorted(range(len(usable)), key=merit, reverse=True):
        new = all(vectors[place] @ vectors[other] < _SAME_REASON for other in kept)
        if new and vectors[place] @ claim < _SAME_AS_THE_CLAIM and bearing[place] > _BEARS_ON_THE_POST:
            kept.append(place)
    return tuple(usable[place] for place in sorted(kept[:MOST_REASONS])) or reasons_of(post)
