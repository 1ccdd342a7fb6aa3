"""Pieces of a sentence that can stand inside a reply: a statement, a question, or what it is about.

Each is empty where the sentence has no such piece.
"""

import html
import re

from arena.agents.reply_features import STOP_WORDS
from arena.llm.embedding import word_rank

_MARKUP = re.compile(r"[*_~^`#∆Δ\[\]]|!delta|\s*\([^()]*(?:\)|$)", re.IGNORECASE)
_OPENER = re.compile(
    r"(?:[^\w‘]+|\d+[.)]|\w+ \d+:|(?:and|but|so|okay so|yet|or|also|then|likewise|to be clear|tl;?dr)\b|"
    r"(?:well|now|look|however|first(?: of all)?|second|third|furthermore|"
    r"moreover|in addition|for (?:example|instance|one)|in fact|"
    r"again|of course|that said|yes|no|sure|ok(?:ay)?|in my (?:opinion|view)|to me|therefore|thus|"
    r"plus|besides|instead|overall|anyway|in short|in other words|on the other hand|i mean|\w+ly)[,:]|"
    r"(?:i (?:\w+ly |just |also |do )?(?:think|believe|feel(?: like)?)|i(?: would|['’]d) (?:argue|say)|"
    r"it seems(?: to me)?|(?:my|the) (?:\w+ )?(?:point|idea|view|problem|reason|thing|fact) is,?)"
    r"(?: that\b|(?= (?:the|it|we|they|there|this|you|people|a|an|most)\b)))\s*",
    re.IGNORECASE,
)
_NEW_CLAUSE = re.compile(r";\s|\s[-–—]+\s|,\s(?=(?:but|which|so|while|though|since)\b)|,?\s(?=because\b)")
_UNFINISHED = re.compile(r"(?:if|when|while|since|though|although|even|as|unless|just|not)\b", re.IGNORECASE)
_NO_STATEMENT = re.compile(
    r"^(?:which|because|let|imagine|suppose|consider|take|look|say|think|see|please|do|don't|try|tell|here|"
    r"like|such as|what|why|how|not to)\b|^\w+, because|"
    r"\b(?:cmv|change (?:my|your) (?:view|mind)|(?:sub)?reddit|thanks?|sorry|edit|op|this post|your post|"
    r"i(?:'m| am) going to|i(?:'ll| will| want to| agree| disagree| should)|here is|the following|above)\b|"
    r"\b(?:please|convince me)\b|https?:|www\.|[:>]",
    re.IGNORECASE,
)
_PHRASE_END = (
    r"is|are|was|were|has|have|had|can|could|will|would|should|may|might|does|do|"
    r"in|for|that|which|who|and|or|but|because|when|if|than"
)
_NOUN_PHRASE = re.compile(
    r"\b(?:the|an?|of|about|against|their|its) (?=((?:[^\W\d_][\w-]+ ){0,2}?[^\W\d_][\w-]+)"
    rf"(?:[,.;:?!]|$| (?:{_PHRASE_END})\b))"
)
_VAGUE = re.compile(
    r"(?:ly|ed|est|ful|ous|able|ible)$|"
    r"^(?:fact|point|way|thing|idea|reason|case|lot|same|issue|problem|example|argument|option|one|exist)s?$"
)
_PAST_TENSES = {
    "felt",
    "made",
    "went",
    "got",
    "took",
    "came",
    "gave",
    "said",
    "became",
    "found",
    "left",
    "kept",
}
_FEWEST_WORDS = 6
_TELLING_RANK = 1200
_RARE_RANK = 6000


def statement(sentence: str, most_words: int, context: str = "") -> str:
    """As many whole clauses as fit, to follow "that". The context tells a name from a capitalised word."""
    text = _cleaned(sentence)
    if sentence.lstrip().startswith(">") or sentence.rstrip('*"”) ').endswith(("?", ":", ",")):
        return ""
    starts = [text[: found.start()] for found in _NEW_CLAUSE.finditer(text)]
    whole = [each for each in starts if "," in each or not _UNFINISHED.match(each)]
    fitting = [each for each in (*whole, text) if _FEWEST_WORDS <= len(each.split()) <= most_words]
    if not fitting or _NO_STATEMENT.search(clause := fitting[-1]) or clause.count("‘") > clause.count("’"):
        return ""
    first, second, *_ = clause.split()
    word = re.split(r"\W", first)[0]
    named = second.istitle() or re.search(rf"[a-z,] {word}\b", f"{clause}\n{context}")
    kept = word == "I" or word[1:].isupper() or (named and word.lower() not in STOP_WORDS)
    return clause if kept else clause[0].lower() + clause[1:]


def question(sentence: str, most_words: int) -> str:
    text = _cleaned(sentence)
    asked = text.endswith("?") and not sentence.lstrip().startswith(">")
    return text if asked and _FEWEST_WORDS <= len(text.split()) <= most_words else ""


def subject(sentence: str) -> str:
    """Its most telling noun phrase, where one can be told without parsing."""
    found = {}
    for match in _NOUN_PHRASE.finditer(_cleaned(sentence)):
        words = match[1].lower().split()
        if not (STOP_WORDS | _PAST_TENSES).intersection(words) and not _VAGUE.search(words[-1]):
            article = "the " if match[0].strip() in ("the", "a", "an", "their", "its") else ""
            ranks = list(map(word_rank, words))
            telling = max(ranks) >= _TELLING_RANK if words[1:] else ranks[0] >= _RARE_RANK and not article
            found[article + match[1]] = telling * len(words)
    best = max(found, key=found.__getitem__, default="")
    return best if found.get(best) else ""


def _cleaned(sentence: str) -> str:
    """Double quotation marks become single ones, so that the text can't close a quotation of it."""
    text = " ".join(_MARKUP.sub("", html.unescape(sentence)).split())
    text = re.sub(r"[\"”“]", "’", re.sub(r"(?<!\S)[\"“]", "‘", text))
    while opener := _OPENER.match(text):
        text = text[opener.end() :]
    return text.rstrip(".!,; ")
