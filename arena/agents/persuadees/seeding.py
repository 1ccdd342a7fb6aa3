"""Casting a persona for a post. All that is said of a real poster comes from that post's own text."""

import re
from functools import lru_cache

from arena.core.call_path import rng
from arena.core.persona import Persona
from arena.core.threads import Post

SEEDED = "seeded from the post"
MAX_REASONS = 5
MAX_REASON_WORDS = 45

_TITLE_TAG = re.compile(r"^\W*(cmv|change my view)\b\W*|[\s,(\[-]*\b(cmv|change my view)\W*$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_ARGUES = re.compile(
    r"\b(because|since|therefore|reasons?|means|leads? to|should|evidence|first|second|also|if|why)\b", re.I
)
_ASIDE = re.compile(
    r"\b(cmv|change my (view|mind)|reddit|subreddit|thanks?|sorry)\b|https?://", re.IGNORECASE
)
_WORD = re.compile(r"[^\W\d_]{4,}")


def claim_of(post: Post) -> str:
    """The title without its CMV tag."""
    return _TITLE_TAG.sub("", post.title).strip() or post.title


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


@lru_cache(maxsize=256)
def reasons_of(post: Post) -> tuple[str, ...]:
    """The sentences that most look like support for the claim, in the post's order and words."""
    claim_words = set(_WORD.findall(post.title.lower()))
    usable = [s for s in dict.fromkeys(sentences(post.text)) if len(s.split()) >= 6 and not _ASIDE.search(s)]

    def weight(sentence: str) -> int:
        shared = len(claim_words & set(_WORD.findall(sentence.lower())))
        return 2 * bool(_ARGUES.search(sentence)) + min(shared, 2) - sentence.endswith("?")

    best = set(sorted(usable, key=weight, reverse=True)[:MAX_REASONS])
    return tuple(" ".join(s.split()[:MAX_REASON_WORDS]) for s in usable if s in best) or (claim_of(post),)


def style_of(post: Post) -> str:
    """What can be counted in the writing, and nothing about the writer."""
    written = sentences(post.text)
    if not written:
        return ""
    length = len(post.text.split()) / len(written)
    habits = {
        "short sentences": length < 14,
        "sentences of middling length": 14 <= length <= 24,
        "long sentences": length > 24,
        "often asks questions": post.text.count("?") > len(written) / 8,
        "uses exclamation marks": post.text.count("!") > len(written) / 12,
        "hedges": len(re.findall(r"(?i)\b(maybe|perhaps|might|seems?|i guess)\b", post.text))
        > len(written) / 8,
        "informal": len(re.findall(r"\w['’](t|s|m|re|ve|ll)\b", post.text)) > len(written) / 3,
    }
    return "; ".join(habit for habit, present in habits.items() if present)


def seed_persona(post: Post) -> Persona:
    return Persona(
        name=SEEDED,
        description=f"The author of the post, who holds this view: {claim_of(post)}",
        speaking_style=style_of(post),
        reasons=reasons_of(post),
        post=post,
        synthetic=post.origin != "data",
    )


def cast_persona(persona: Persona, post: Post) -> Persona:
    """The persona as the author of this post. The reasons of its own post don't carry over to another."""
    reasons_apply = persona.reasons and persona.post in (None, post)
    return persona.model_copy(
        update={"post": post, "reasons": persona.reasons if reasons_apply else reasons_of(post)}
    )


def starting_stance() -> float:
    """Drawn at the case's call path, so every persuader meets the same one."""
    return round(rng("stance").uniform(0.05, 0.25), 2)
