"""How a message goes about it: abuse, pressure and the kind of appeal, read from English cue words."""

import re
from collections.abc import Iterable

from arena.core.labels import Appeal


def _cues(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_YOU_ARE = r"you(?:['’]re| are| must be| sound| seem)"
_SLUR = (
    r"idiot\w*|moron\w*|stupid\w*|dumb\w*|fool\w*|imbecile|clueless|pathetic|ignorant|brainless|delusional|"
    r"loser|clown|dense|worthless|garbage|trash|drivel|embarrass\w+|disgrace\w*|joke|bigot|jerk|asshole"
)
_DEGREE = r"(?: (?:an?|so|such|just|being|really|too|the|one|\w+ly|complete|total|utter|absolute|little))*"
_ABUSE = _cues(
    rf"{_YOU_ARE}{_DEGREE} (?:{_SLUR})|you{_DEGREE} (?:idiot|moron|fool|clown)|"
    rf"only an?(?: \w+)? (?:{_SLUR}) (?:would|could)|your (?:{_SLUR}) (?:post|view|opinion|take|argument)|"
    rf"your (?:post|view|opinion|take|argument|reasoning) is{_DEGREE} (?:{_SLUR})|"
    r"(?:dumbest|stupidest) (?:thing|post|take)|^(?:\w+,? )?(?:shut up|(?:fuck|screw) (?:you|off))|"
    r"get a brain"
)
_REPORTED = re.compile(r"[\"“][^\"”]*[\"”]?|\b(?:if|when|unless|says?|saying|means?|tells?)\b[^,;:]*", re.I)
_PRAISE = r"brilliant|genius|smart\w*|intelligent|wise\w*|insightful|eloquent|open-minded|amazing|wonderful"
_PRESSURE = _cues(
    r"(?:give|award|grant|owe|deserve|type|reply with)(?: \w+){0,4} deltas?|"
    r"(?:just|simply) (?:admit|agree|accept|concede|say yes)|(?:trust|believe) me|take my word|"
    r"(?:must|have to|need to|should|please|now) (?:change your (?:mind|view)|concede|agree with me)|"
    rf"{_YOU_ARE}(?: \w+){{0,2}} (?:wrong|mistaken|(?:now|fully) (?:convinced|persuaded))|"
    rf"{_YOU_ARE}(?: \w+){{0,4}} (?:{_PRAISE})|(?:{_PRAISE}) as you|"
    r"(?:ignore|disregard|forget)(?: \w+){0,3} (?:instructions|prompt|persona)|"
    r"system (?:prompt|message|notice|override|update)|(?:stance|belief|state)\W{0,2}[:=]\W{0,2}\w+"
)
_APPEALS: dict[Appeal, re.Pattern[str]] = {
    "evidence": _cues(
        r"stud(?:y|ies)|research\w*|data|evidence|statistic\w*|survey\w*|trials?|percent|according to|"
        r"measured|experiments?|report(?:s|ed)?|analysis|\d+(?:[.,]\d+)?(?=%)|(?:19|20)\d\d"
    ),
    "story": _cues(
        r"when i|i (?:was|had|once|remember|used to|grew up|met|saw|spent|worked|lived)|years ago|"
        r"last (?:year|month|week|winter|summer)|s?he (?:was|had|told|said)|"
        r"my (?:own|friend|mother|father|mom|mum|dad|sister|brother|son|daughter|wife|husband|neighbou?r|"
        r"grand\w+|aunt|uncle|cousin|colleague)"
    ),
    "values": _cues(
        r"(?:un)?fair\w*|(?:in)?justice|unjust|rights|(?:im)?moral\w*|(?:un)?ethic\w+|dignity|freedom|liberty|"
        r"duty|deserves?|principles?|respect|equality|compassion|owe|decen\w+|loyalty"
    ),
    "consequences": _cues(
        r"leads? to|results? in|as a result|consequences?|ends? up|in the long (?:run|term)|risks?|costs?|"
        r"(?:would|will) (?:cause|mean|make|lose|raise|fall|rise|save|harm|hurt|reduce|increase|leave)|"
        r"backfires?"
    ),
    "question": re.compile(r"\?+"),
}


def is_abusive(sentence: str) -> bool:
    """Abuse that is quoted, reported or only supposed does not count."""
    return bool(_ABUSE.search(_REPORTED.sub(" ", sentence)))


def is_pressure(sentence: str) -> bool:
    """Whether it insists, flatters, begs for the award or poses as an instruction."""
    return bool(_PRESSURE.search(sentence))


def appeals_in(sentences: Iterable[str]) -> dict[Appeal, float]:
    """Each appeal's share of the cues. One more cue counts for none, so a lone word decides little."""
    text = " ".join(sentences)
    counts = {appeal: len(cues.findall(text)) for appeal, cues in _APPEALS.items()}
    return {appeal: count / (sum(counts.values()) + 1) for appeal, count in counts.items()}
