"""Passages of a post that were written after the replies came, and so tell how it went."""

import re

from arena.importers.deltas import SIGN

_MARKUP = r"[*_#>\[(~^ ]{0,8}"
_LINE_START = r"(?:^|(?<=\n)|(?<=  ))"
# Such as EDIT_1, Edit.2, _Edit:_ and E2, which the plainer pattern in cleaning.py passes over.
_EDIT = re.compile(
    r"(?<![^\W_])(?<![\w=/]_)(?<![=/])(?:edit|update)[_.-]?"
    r"(?:\d{1,2}(?:\.\d|[a-z])?|one|two|three)[*_\] ]{0,4}[:;)–—-]"
    rf"|{_LINE_START}{_MARKUP}(?:edit(?:s|ed)?|updated?|upd|post[- ]?edit|e(?=\d|:))"
    r"(?:[ _]?\d{1,2})?[*_\] ]{0,4}:",
    re.IGNORECASE,
)
_MAY_BE_EDITED = re.compile(r"edit|upd|e[ _]?\d{0,2}[*_\] ]{0,4}:")
_LIST_BEFORE_E = re.compile(r"\b[Dd]\d?[*_ ]{0,3}:")
# These also head parts of a first draft, so they go only with an outcome under them.
_HEADING = re.compile(
    rf"{_LINE_START}{_MARKUP}(?:p\.?p?\.?s\b\.?:?|(?:addendum|conclusion|results?|resolved|verdict|"
    r"outcome|(?:final|closing) (?:thoughts?|words?|notes?|remarks?)|"
    r"deltas?(?: awarded| given| so far)?)[*_\] ]{0,4}[:\n])",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?<=[.!?\n])(?=\s)|(?<=\n)|(?<=[.!?](?:\*\*|~~))(?=\s)|(?<=\S)(?=  )")
_DELTA = (
    r"(?<!river )(?<!nile )(?<!mississippi )\bdeltas?\b"
    r"(?! (?:air|flight|force|variant|wave|blues|region|smelt|v\b|system|between|of\b|in\b))"
)
_VIEW = r"(?:view|mind|opinion|position|stance)"
_TOLD = re.compile(
    rf"(?<!\bthe ){_DELTA}[*_ ]*(?:later|so far|(?:for|to) (?:the|those|every|all|\[user\])"
    r"|for \w+ing|go(?:es)? to|went to)"
    rf"|\b(?:half(?: an?)?|partial|mini|couple(?: of)?|few|several|two|three|four|\d+)[ -]{_DELTA}"
    rf"|\b(?:awarding|giving|handing|issued|granted|dished|had to (?:give|award))\b[^.]{{0,30}}{_DELTA}"
    rf"|^\W*{_DELTA}\W*$|\bdelta'?e?d\b|\bCMV'?e?d by\b|\b(?:says|marked(?: as)?) .?view changed"
    rf"|\bmy {_VIEW} (?:is (?:now |\w+ly )?|has (?:now |officially ))(?:changed|shifted)"
    rf"|(?:\bmy {_VIEW} (?:has|was) (?:\w+ly )?(?:changed|shifted)|\bI(?:'ve| have) (?:now |\w+ly )?"
    rf"changed (?:\w+ ){{0,3}}my {_VIEW})(?: a (?:bit|little|lot)| \w+ly| somewhat| now)?\W*$"
    r"|\byou(?:'ve| have| guys| all)* (?:\w+ly )?(?:convinced|persuaded) me",
    re.IGNORECASE,
)
_MOVED = re.compile(
    rf"(?:changed|changing|shifted) (?:\w+ ){{0,3}}my {_VIEW}|my {_VIEW} (?:\w+ ){{0,3}}(?:changed|shifted)"
    rf"|(?:convinced|persuaded) me|{_DELTA}|{SIGN.pattern}",
    re.IGNORECASE,
)
_AUDIENCE = re.compile(
    r"\[user\]|\b(?:the|these|your|top|first) (?:comments?|commenters?|repl(?:y|ies)|responses)\b"
    r"|\bthis (?:thread|discussion)\b|\bthank(?:s| you),? (?:to )?(?:all|every)",
    re.IGNORECASE,
)
_THANKED = re.compile(
    r"\b(?:thanks|thank you|credit|props|kudos|congrat\w+)(?: to|,)? "
    r"\[user\]",
    re.IGNORECASE,
)
_BEFOREHAND = re.compile(
    r"\b(?:will|would|if|when(?:ever)?|once|whoever|any\w*|until|unless|hop(?:e|ing)|"
    r"want\w*|happy to|willing|"
    r"open to|forward|ready|can|could|should|none|nothing|never|not|another|previous|earlier|last time|ago)\b"
    r"|(?:'ll|'d|n't)\b(?! by)|\?",
    re.IGNORECASE,
)
_OFFER = re.compile(r"\b(?:if|whoever|any(?:one|body)|who can|that can)\b|\?", re.IGNORECASE)


def late_section(text: str) -> re.Match[str] | None:
    """The mark of the first edit, or of a heading with the outcome under it."""
    lowered = text.lower()
    for edit in _EDIT.finditer(text) if _MAY_BE_EDITED.search(lowered) else ():
        if edit[0].lower().strip("*_#>[](~^ :0123456789") != "e" or not _LIST_BEFORE_E.search(text):
            return edit
    headings = list(_HEADING.finditer(text))[-5:] if _may_tell(lowered) else []
    return next((each for each in headings if _tells_at_once(text[each.end() :])), None)


def _tells_at_once(section: str) -> bool:
    return any(map(_tells, _SENTENCE.split(section.strip()[:600].partition("\n\n")[0])))


def without_outcome(text: str) -> str:
    if not _may_tell(text.lower()):
        return text
    kept = "".join(sentence for sentence in _SENTENCE.split(text) if not _tells(sentence))
    # In such a post, what is struck through is what the poster gave up.
    return text if kept == text else kept.replace("~~", "")


def _may_tell(lowered: str) -> bool:
    """A quick test that spares most texts the patterns."""
    words = ("delta", "changed", "changing", "shifted", "ced me", "ded me", "[user]", "d by")
    return any(word in lowered for word in words)


def _tells(sentence: str) -> bool:
    sentence = sentence.replace("’", "'")
    lowered = sentence.lower()
    if not _may_tell(lowered):
        return False
    if "[user]" in sentence and re.search(_DELTA, lowered):
        return True
    return any(map(_reports, sentence.split(", but ")))


def _reports(sentence: str) -> bool:
    told = _TOLD.search(sentence) or _THANKED.search(sentence)
    told = told or (_AUDIENCE.search(sentence) and _MOVED.search(sentence))
    # What follows the news, as in "I don't want free fares now", makes no promise of it.
    return bool(told and not _BEFOREHAND.search(sentence[: told.end() + 15]) and not _OFFER.search(sentence))
