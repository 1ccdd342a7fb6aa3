"""A message as the encoder meets it: its own sentences, in passages that each end with the post's claim."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.agents.persuadees.grounded.v1.sentences import split_sentences
from arena.agents.reply_features import words
from arena.core.threads import Post
from arena.llm.entailment.distances import MAX_TOKENS
from arena.llm.entailment.encoder import tokens_of

_CLAIM_TOKENS = 48
_PASSAGE_TOKENS = MAX_TOKENS - _CLAIM_TOKENS - 3
_SENTENCE_TOKENS = 128
_WORD_TOKENS = 12
_MOST_PASSAGES = 6
_WORDS_OF_A_QUOTE = 5
_SPACE_THAT_JOINS = "\ue000"
_ABBREVIATION = re.compile(r"(\b(?:(?:[A-Za-z]\.){2,}|(?:Mrs?|Ms|Dr|St|vs?)\.)) (?!The\b|This\b|It\b)")
_MARKUP = re.compile(r"[*_#>~^`|\\]+")


class Word(NamedTuple):
    text: str
    tokens: tuple[int, ...]


Passage = tuple[tuple[Word, ...], ...]
"""Its sentences."""


def own_sentences(post: Post, message: str) -> list[str]:
    """The different sentences of a message, but for marked quotations and copies from the post."""
    found = split_sentences(as_one_text([message]))
    sentences = [as_written(sentence.text) for sentence in found]
    return [sentence for sentence in sentences if not _quotes(post, sentence)]


def as_one_text(sentences: Sequence[str]) -> str:
    """A text for version 1 to split, in which no abbreviation ends a sentence."""
    return "\n".join(_ABBREVIATION.sub(rf"\1{_SPACE_THAT_JOINS}", sentence) for sentence in sentences)


def as_written(sentence: str) -> str:
    return sentence.replace(_SPACE_THAT_JOINS, " ")


def _quotes(post: Post, sentence: str) -> bool:
    said = words(sentence)
    copied = len(said) >= _WORDS_OF_A_QUOTE and f" {' '.join(said)} " in _wording(post.text)
    return copied or sentence.startswith(">")


@lru_cache(maxsize=512)
def _wording(text: str) -> str:
    return f" {' '.join(words(text))} "


def claim_tokens(claim: str) -> tuple[int, ...]:
    return tuple(token for word in _words_of(claim, _CLAIM_TOKENS) for token in word.tokens)


def passages_of(sentences: Sequence[str]) -> list[Passage]:
    """The sentences in order, as many as six passages hold."""
    passages: list[list[tuple[Word, ...]]] = []
    room = 0
    for sentence in sentences:
        said = tuple(_words_of(sentence, _SENTENCE_TOKENS))
        size = sum(len(word.tokens) for word in said)
        if size > room or not passages:
            passages.append([])
            room = _PASSAGE_TOKENS
        passages[-1].append(said)
        room -= size
    return [tuple(passage) for passage in passages[:_MOST_PASSAGES]]


def _words_of(sentence: str, room: int) -> Iterator[Word]:
    """Markup and shouting say nothing about sense or side, and the tokenizer makes a mess of both."""
    plain = _MARKUP.sub(" ", sentence).replace("’", "'").strip()
    if sum(map(str.isupper, plain)) > len(plain) / 2:
        plain = plain.capitalize()
    for text in (plain + "." * plain[-1:].isalnum()).split():
        tokens = tokens_of(text[:80])[:_WORD_TOKENS]
        if (room := room - len(tokens)) < 0:
            return
        if tokens:
            yield Word(text, tokens)
