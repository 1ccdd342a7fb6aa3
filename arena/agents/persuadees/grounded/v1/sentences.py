"""A text as the sentences that a grounded persuadee weighs one by one."""

import html
import re
from typing import NamedTuple

from arena.agents.reply_features import LINK, STOP_WORDS, words

MAX_SENTENCES = 60
_MAX_TERMS = 30
_TERMS_OF_A_LABEL = 4
_LINK_MARK = "\ufffc"
_BREAK = re.compile(r"(?<=[.!?])[\"'”’)*\ufffc]*\s+|\n|\s{2,}")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)?\)")
# A link's brackets and label would otherwise count as an aside and as new words.
_CITATION = re.compile(
    rf" ?\([^()]{{0,40}}{_LINK_MARK}[^()]{{0,10}}\)|"
    rf"\b(?:sources?|links?|see|refs?|references?|citations?|study|evidence)[\d :]{{0,6}}(?={_LINK_MARK})",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    text: str
    terms: tuple[str, ...]
    """Its content words, in order."""

    @property
    def gist(self) -> str:
        """What is embedded: half the tokens of the sentence, and none of its manner."""
        return " ".join(self.terms)


def split_sentences(text: str) -> tuple[Sentence, ...]:
    """The first 60 different sentences that hold a content word.

    Links are not read, and neither is a sentence that does little but carry them.
    """
    plain = LINK.sub(_LINK_MARK, _MARKDOWN_LINK.sub(rf"\1{_LINK_MARK}", html.unescape(text)))
    plain = _CITATION.sub("", plain)
    found: dict[tuple[str, ...], Sentence] = {}
    for part in _BREAK.split(plain):
        terms = content_words(part)[:_MAX_TERMS]
        if len(terms) > _TERMS_OF_A_LABEL * part.count(_LINK_MARK):
            found.setdefault(terms, Sentence(part.replace(_LINK_MARK, "").strip(), terms))
        if len(found) == MAX_SENTENCES:
            break
    return tuple(found.values())


def content_words(text: str) -> tuple[str, ...]:
    return tuple(word for word in words(text) if word not in STOP_WORDS)


def stem(word: str) -> str:
    """Crude, but it joins most forms of an English word."""
    return word.removesuffix("s")[:5]
