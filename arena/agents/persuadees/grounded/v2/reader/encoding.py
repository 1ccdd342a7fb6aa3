"""The encoder's states of a message, pooled into the vectors that the fitted heads read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v1.sentences import content_words
from arena.agents.persuadees.grounded.v2.reader.passages import claim_tokens, passages_of
from arena.llm.entailment.encoder import encode, entailment

# The middle layers know whether a word belongs where it stands. Only the last ones know about the claim.
_WORDING_LAYERS = (6, 10)
_CLAIM_LAYER = 12
# Who speaks, and of whose view.
_VOICE_CUES = tuple(
    re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)
    for pattern in (
        r"i|me",
        r"my",
        r"you",
        r"your",
        r"my (?:\w+ )?(?:view|post|op|point|argument|claim|position|opinion|question|cmv|mind|premise|title)",
        r"your (?:\w+ )?(?:view|post|op|claim|position|opinion|cmv|mind|premise|title)",
        r"i (?:don't|do not|still|just don't)",
        r"i (?:agree|see|understand|guess|suppose)|(?:good|fair|interesting) (?:point|argument)",
        r"convinc\w+|persuad\w+",
        r"i (?:said|mean|meant|mentioned|stated)|i'm (?:not )?(?:saying|arguing|talking)",
    )
)


class EncodedSentence(NamedTuple):
    text: str
    tokens: int
    vector: Floats
    words: dict[str, Floats]
    """Its content words."""


class EncodedPassage(NamedTuple):
    sentences: tuple[EncodedSentence, ...]
    against_the_claim: Floats
    wording: Floats
    cues: Floats
    entailed: float

    @property
    def tokens(self) -> int:
        return sum(sentence.tokens for sentence in self.sentences)

    @property
    def vector(self) -> Floats:
        return np.concatenate([self.against_the_claim, self.wording, self.cues])


def encoded(claim: str, sentences: Sequence[str]) -> list[EncodedPassage]:
    """Sentences that have no room in a passage are left out."""
    passages, texts = [], iter(sentences)
    for passage in passages_of(sentences):
        premise = [token for sentence in passage for word in sentence for token in word.tokens]
        states = encode(premise, claim_tokens(claim))
        wording = np.hstack([states[layer] for layer in _WORDING_LAYERS])
        found, end = [], 1
        for sentence, text in zip(passage, texts, strict=False):
            start = end
            words: dict[str, Floats] = {}
            for word in sentence:
                vector = wording[end : end + len(word.tokens)].mean(axis=0)
                words |= dict.fromkeys(content_words(word.text), vector)
                end += len(word.tokens)
            if end > start:
                found.append(EncodedSentence(text, end - start, wording[start:end].mean(axis=0), words))
        if found:
            last, said = states[_CLAIM_LAYER], " ".join(w.text for sentence in passage for w in sentence)
            against = np.concatenate([last[0], last[end + 1 :].mean(axis=0)])
            cues = np.log1p([len(cue.findall(said)) for cue in _VOICE_CUES], dtype=np.float32)
            whole = wording[1:end].mean(axis=0)
            passages.append(EncodedPassage(tuple(found), against, whole, cues, entailment(states)))
    return passages
