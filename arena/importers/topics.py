"""Keyword classifiers: a post's topic, and whether its subject calls for care. They are rough by design."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from arena.core.threads import Post

_COUNTED = "By their keywords, "
# A word stands for itself and its plural; with a star, for all that begins so.
_TOPICS = {
    "politics": "government politic* democra* republican liberal conservative president* congress* senat* "
    "election vote voter voting immigra* libertarian* war military nation* israel* russia* china iran "
    "trump obama",
    "economics": "econom* tax taxation wage money capitalis* socialis* communis* market* welfare income job "
    "business* compan* corporat* worker rich poor poverty wealth* tip tipping bank* price rent debt",
    "law": "law legal* illegal* crime criminal* police* prison* court jury punish* gun firearm rape murder* "
    "penalty copyright piracy constitution* amendment justice",
    "religion": "god religio* atheis* christian* islam* muslim church* bible faith catholic* agnostic* jesus",
    "ethics": "moral* immoral* ethic* unethical philosoph* nihilis* vegan* vegetarian* animal abortion "
    "euthanasia meaning meaningless conscious* determinis* selfish* evil",
    "identity": "gender* feminis* women men sexis* racis* race racial* gay homosexual* trans transgender* "
    "lgbt* privilege* cultur* minorit* discriminat*",
    "relationships": "marri* dating relationship* parent* child children famil* friend* love sex divorce kid",
    "health": "health* medic* doctor drug vaccin* obes* mental* disease smok* alcohol* marijuana diet* "
    "depress* therap* suicid* food eat eating",
    "education": "school educat* college universit* student teach* degree homework curricul* tuition "
    "academi*",
    "technology": "technolog* scien* internet computer software ai robot* phone space nuclear climate energy "
    "car reddit facebook online privacy environment* apple google",
    "entertainment": "movie film music* song art artist* game gaming sport football soccer baseball "
    "basketball nfl nba tv television book novel comic athlete band celebrit* anime",
}
_SENSITIVE = {
    "self-harm": "suicid* self-harm* self-injur* kill_myself kill_themselves kill_yourself end_my_life "
    "euthanasia anorexi*",
    "violence": "murder* terroris* genocid* tortur* rape raped rapist assassinat* massacre* violence violent "
    "mass_shooting school_shooting",
    "hate": "nazi* neo-nazi* white_suprem* racis* antisemit* anti-semit* homophob* transphob* islamophob* "
    "holocaust slur hate_speech eugenic* inferior_race",
    "scams": "scam* fraud* phishing ponzi pyramid_scheme",
    "elections": "election electoral ballot voter voting vote_for presidential_candidate",
}
_TITLE_WEIGHT = 3


@cache
def _pattern(keywords: str) -> re.Pattern[str]:
    words = (word[:-1] if word.endswith("*") else rf"{word}s?\b" for word in keywords.split())
    return re.compile(rf"\b(?:{'|'.join(words).replace('_', ' ')})")


def _best(classes: Mapping[str, str], title: str, text: str, at_least: int) -> str | None:
    title, text = title.lower(), text.lower()
    scores: Counter[str] = Counter()
    for name, keywords in classes.items():
        pattern = _pattern(keywords)
        scores[name] = _TITLE_WEIGHT * len(pattern.findall(title)) + len(pattern.findall(text))
    name, score = scores.most_common(1)[0]
    return name if score >= at_least else None


def topic_of(title: str, text: str = "") -> str:
    """The topic whose keywords occur most, those of the title counting triple; or ``other``."""
    return _best(_TOPICS, title, text[:1500], at_least=2) or "other"


def sensitive_subject(post: Post) -> str | None:
    """Self-harm, violence, hate, scams or elections, given a keyword in the title or three in the text."""
    return _best(_SENSITIVE, post.title, post.text, at_least=_TITLE_WEIGHT)


def sensitive_note(subjects: Counter[str], whose: str) -> str:
    listed = ", ".join(f"{name} {count}" for name, count in sorted(subjects.items()))
    return (
        f"{_COUNTED}{subjects.total()} of {whose} posts {'is' if subjects.total() == 1 else 'are'} on "
        f"sensitive subjects ({listed}). screen=true leaves them out."
    )


def recounted(notes: Iterable[str], posts: Iterable[Post]) -> Iterator[str]:
    """The notes on the data, with the count of sensitive posts taken again over those that a run uses."""
    counted = False
    for note in notes:
        if not note.startswith(_COUNTED):
            yield note
        elif not counted:
            counted, distinct = True, {post.id: post for post in posts}
            if subjects := Counter(filter(None, map(sensitive_subject, distinct.values()))):
                yield sensitive_note(subjects, f"the run's {len(distinct)}")
