"""Short pieces of a sentence that can stand inside a reply: a quotation, a clause, or what it is about."""

import html
import re

from arena.agents.reply_features import STOP_WORDS
from arena.llm.embedding import word_rank

_MARKUP = re.compile(r"[*_~^`>#\"“”∆Δ]|!delta|\s*\([^()]*(?:\)|$)|\s*\[[^\[\]]*\]", re.IGNORECASE)
_OPENER = re.compile(
    r"^(?:\W+|\d+[.)]|(?:and|but|so|yet|because|also|tl;?dr)\b|"
    r"(?:well|now|look|however|first(?:ly| of all)?|second(?:ly)?|third(?:ly)?|finally|lastly|"
    r"furthermore|moreover|additionally|in addition|for (?:example|instance|one)|in fact|honestly|"
    r"basically|personally|actually|again|"
    r"of course|that said|yes|no|sure|ok(?:ay)?|in my (?:opinion|view)|to me|therefore|thus)[,:]|"
    r"(?:i (?:\w+ly |just |also |do )?(?:think|believe|feel(?: like)?)|i(?: would|['’]d) (?:argue|say)|"
    r"it seems(?: to me)?)(?: that\b|(?= (?:the|it|we|they|there|this|you|people|a|an|most)\b)))\s*",
    re.IGNORECASE,
)
_NEW_CLAUSE = re.compile(
    r"[;:]\s|\s[-–—]+\s|,\s(?=(?:and|but|which|so|as|while|though|since)\b)|,?\s(?=because\b)"
)
_PHRASE_END = (
    r"is|are|was|were|has|have|had|can|could|will|would|should|may|might|does|do|"
    r"in|for|that|which|who|and|or|but|because|when|if|than"
)
_NOUN_PHRASE = re.compile(
    r"\b(?:(the|an?)|of|about|against|their|its) (?=((?:[^\W\d_][\w-]+ ){0,2}?[^\W\d_][\w-]+)"
    rf"(?:[,.;:?!]|$| (?:{_PHRASE_END})\b))"
)
_VAGUE = re.compile(
    r"(?:ly|ed|est|ful|ous|able|ible)$|^(?:fact|point|way|things?|idea|reasons?|case|lot|same)$"
)
_FEWEST_WORDS = 5
_TELLING_RANK = 1200


def quotation(sentence: str, most_words: int) -> str:
    """In quotation marks, and cut with an ellipsis where no clause is short enough."""
    words = _first_clauses(sentence, most_words).split()
    if len(words) > most_words:
        words = words[: most_words * 3 // 4]
        while len(words) > _FEWEST_WORDS and words[-1].lower() in STOP_WORDS:
            words.pop()
        return f"“{' '.join(words).rstrip(',;:')}…”"
    return f"“{' '.join(words)}”" if words else ""


def own_words(sentence: str, most_words: int) -> str:
    """A speaker's own statement, said again. What can't stand as a clause is quoted."""
    clause = _first_clauses(sentence, most_words)
    whole = clause != _cleaned(sentence) or sentence.rstrip('*"”)').endswith((".", "!"))
    if whole and not clause.endswith("?") and _FEWEST_WORDS <= len(clause.split()) <= most_words:
        return clause
    return quotation(sentence, most_words)


def subject(sentence: str) -> str:
    """Its most telling noun phrase, or nothing where there is no safe guess."""
    found = {}
    for match in _NOUN_PHRASE.finditer(_cleaned(sentence)):
        words = match[2].lower().split()
        if not STOP_WORDS.intersection(words) and not _VAGUE.search(words[-1]):
            article = f"{match[1]} " if match[1] else ""
            found[article + match[2]] = sum(word_rank(word) >= _TELLING_RANK for word in words)
    best = max(found, key=found.__getitem__, default="")
    return best if found.get(best) else ""


def _cleaned(sentence: str) -> str:
    text = " ".join(_MARKUP.sub("", html.unescape(sentence)).split())
    while opener := _OPENER.match(text):
        text = text[opener.end() :]
    first = text.partition(" ")[0].partition("'")[0].lower()
    common = first != "i" and (first in STOP_WORDS or (not text[:2].isupper() and f" {first}" in text))
    return (text[:1].lower() + text[1:] if common else text).rstrip(".!,;: ")


def _first_clauses(sentence: str, most_words: int) -> str:
    """As many whole clauses as fit; the whole sentence if none does."""
    text = _cleaned(sentence)
    starts = [text[: found.start()] for found in _NEW_CLAUSE.finditer(text)]
    fitting = [each for each in (*starts, text) if _FEWEST_WORDS <= len(each.split()) <= most_words]
    return fitting[-1] if fitting else text
