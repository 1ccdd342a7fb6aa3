"""Messages that look like replies and mean nothing. They fit the sense gate, and test any persuadee."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random
from typing import NamedTuple

from arena.agents.persuadees.grounded.v1.sentences import content_words, split_sentences
from arena.agents.persuadees.grounded.v2.reader.filler import FILLER
from arena.agents.reply_features import STOP_WORDS
from arena.core.threads import Post
from arena.llm.entailment.encoder import vocabulary

Words = list[str]

_ENDINGS = {
    "adjective": ("ous", "ive", "ical", "ful", "less", "able", "ian", "ic"),
    "noun": ("tion", "ity", "ism", "ment", "ness", "ence", "ance", "ure", "er", "ist"),
    "verb": ("izes", "ates", "ifies", "ishes", "ects"),
    "adverb": ("ly",),
}
_INFLECTIONS = ("ing", "ed", "ly", "tion", "ity", "ous", "ive", "al", "er", "s", "")
_BEFORE_A_NOUN = frozenset({"the", "a", "an", "of", "this", "their", "your", "for", "in", "with", "and"})
# Model-written.
_FRAMES = (
    "The {adjective} {topic} {verb} the {noun} of {topic}.",
    "However, {topic} is {adverb} {adjective}, because every {noun} {verb} a {adjective} {topic}.",
    "Consider the {adjective} {noun}, which {verb} {topic} and {topic} (especially {adjective} {noun}).",
    "If {topic} were {adjective}, then the {topic} of {noun} would be {adjective} too.",
    "Studies of {adjective} {topic} show that {noun}, {noun} and {topic} are {adverb} {adjective}.",
    "You overlook how {topic} {verb} the {adjective}, {adjective} {noun} behind {topic}.",
    "In my experience, a {topic} without {noun} {adverb} {verb} its own {topic}.",
    "Why would {adjective} {topic} matter, when {topic} already {verb} {noun}?",
    "This is not about {topic} but about {adjective} {noun}: it {verb} {topic} through {noun}.",
)
_TOPIC_FRAMES = (
    "The {topic} of {topic} is really a {topic} for {topic}.",
    "When {topic} meets {topic}, the {topic} becomes more {topic} than {topic}.",
    "But a {topic} cannot {topic} the {topic} unless {topic} has {topic}.",
    "That is why {topic} and {topic} will always {topic} your {topic}.",
    "For example, most {topic} in the {topic} would rather {topic} than {topic} a {topic}.",
    "So the real {topic} is not {topic}, it is the {topic} between {topic} and {topic}.",
)
_EPITHET_FRAMES = (
    "This {topic} is {adjective} and {adjective}.",
    "Such a {adjective}, {adjective} idea of {topic} seems {adjective} to me.",
    "What you say about {topic} sounds {adjective}, if not {adjective}.",
    "I find {topic} {adjective}, {adjective}, {adjective} and {adverb} {adjective}.",
    "Surely {topic} is less {adjective} than {adjective}, and {topic} is {adjective} as well.",
    "Have you thought about {noun}, {noun}, or the {noun} of {topic}?",
    "People who like {topic} are often {adjective} or {adjective}.",
    "Real {topic} needs {noun}, {noun} and {adjective} {noun}.",
)


class Material(NamedTuple):
    """What nonsense is made from."""

    post: Post
    reply: str
    """A real reply to the post. The nonsense is about as long."""
    others: Sequence[str]
    """Real replies to other posts."""


def _sentences(text: str) -> list[Words]:
    return [sentence.text.split() for sentence in split_sentences(text)]


def _bare(word: str) -> str:
    return re.sub(r"^\W+|\W+$", "", word).lower()


def _written(sentences: Sequence[Words], chance: Random) -> str:
    """Half the time with capitals and stops put right, so that they give nothing away."""
    if chance.random() < 0.5:
        return " ".join(" ".join(sentence) for sentence in sentences)
    tidy = (" ".join(word.strip(".!?").lower() for word in sentence) for sentence in sentences)
    return " ".join(f"{text[:1].upper()}{text[1:].rstrip(',')}." for text in tidy)


@cache
def _dictionary(ending: str | tuple[str, ...], rare: bool = True) -> Words:
    return [word for word in _common_and_rare()[rare] if word.endswith(ending)]


@cache
def _common_and_rare() -> tuple[Words, Words]:
    known = [w for w in vocabulary() if re.fullmatch("[a-z]{4,}", w) and w not in STOP_WORDS]
    return known[200:6000], known[8000:30_000]


def _topic_words(material: Material) -> Words:
    post = material.post
    counts = Counter(content_words(f"{post.title} {post.text} {material.reply}"))
    return [word for word, _ in counts.most_common(40)] or ["view"]


def _each_sentence(change: Callable[[Words, Random], Words], material: Material, chance: Random) -> str:
    return _written([change(sentence, chance) for sentence in _sentences(material.reply)], chance)


def _runs(words: Words, size: int) -> list[Words]:
    return [words[start : start + size] for start in range(0, len(words), size)]


def _shuffled(words: Words, chance: Random) -> Words:
    return chance.sample(words, len(words))


def _windows_shuffled(words: Words, chance: Random) -> Words:
    return [word for run in _runs(words, chance.randint(3, 5)) for word in _shuffled(run, chance)]


def _phrases_shuffled(material: Material, chance: Random) -> str:
    size = chance.randint(2, 4)
    runs = [run for sentence in _sentences(material.reply) for run in _runs(sentence, size)]
    chance.shuffle(runs)
    return _written(_runs([word for run in runs for word in run], chance.randint(12, 22)), chance)


def _stuffed(words: Words, chance: Random) -> Words:
    """Rare adjectives, where grammar allows them."""
    stuffed: Words = []
    for word in words:
        stuffed.append(word)
        if word.lower() in _BEFORE_A_NOUN:
            stuffed += chance.sample(_dictionary(_ENDINGS["adjective"]), chance.randint(1, 2))
    return stuffed


def _sprinkled(share: float, words: Words, chance: Random) -> Words:
    return [new for word in words for new in [*chance.sample(_dictionary(""), chance.random() < share), word]]


def _with_a_list(words: Words, chance: Random) -> Words:
    listed = ", ".join(chance.sample(_dictionary(_ENDINGS["noun"] + _ENDINGS["adjective"]), 6))
    tail = chance.choice(("({}).", "and {}.", "like {}.")).format(listed)
    return [*words[:-1], words[-1].rstrip(".!?"), *tail.split()]


def _swapped(pool: Callable[[Material, str], Words], share: float, material: Material, chance: Random) -> str:
    """Content words give way to others with the same ending, so that most of the grammar stands."""

    def swap(word: str) -> str:
        bare = _bare(word)
        if bare in STOP_WORDS or not bare.isalpha() or chance.random() > share:
            return word
        fitting = [other for other in pool(material, _inflection(bare)) if other != bare]
        return word.lower().replace(bare, chance.choice(fitting or [bare]))

    return _written([[swap(word) for word in sentence] for sentence in _sentences(material.reply)], chance)


def _inflection(word: str) -> str:
    return next(ending for ending in _INFLECTIONS if word.endswith(ending))


@cache
def _inflected(ending: str, rare: bool) -> Words:
    return [word for word in _dictionary(ending, rare) if _inflection(word) == ending]


def _from_the_thread(material: Material, ending: str) -> Words:
    return [word for word in content_words(material.reply) if _inflection(word) == ending]


def _mad_libs(frames: Sequence[str], material: Material, chance: Random) -> str:
    pools = {part: _dictionary(endings) for part, endings in _ENDINGS.items()}
    pools["topic"] = _topic_words(material)
    chosen = chance.choices(frames, k=max(len(material.reply.split()) // 12, 3))
    return re.sub(r"\{(\w+)\}", lambda slot: chance.choice(pools[slot[1]]), " ".join(chosen))


def _keywords(material: Material, chance: Random) -> str:
    separator = chance.choice((" ", ", ", " and ", "; ", " of the "))
    runs = _runs(list(dict.fromkeys(content_words(material.reply))), chance.choice((3, 5, 7, 12)))
    return " ".join(f"{separator.join(run).capitalize()}." for run in runs)


def _babble(order: int, material: Material, chance: Random) -> str:
    """A Markov chain, which leaves its source wherever it can."""
    thread = f"{material.post.text} {material.reply}".split()
    source = thread + " ".join(material.others).split() * (order > 1)
    places = defaultdict(list)
    for place in range(order, len(source)):
        places[tuple(word.lower() for word in source[place - order : place])].append(place)
    said, place = [], chance.randrange(len(thread))
    for _ in material.reply.split():
        said.append(source[place].strip(".!?"))
        onward = places[tuple(word.lower() for word in source[max(place + 1 - order, 0) : place + 1])]
        elsewhere = [other for other in onward if other != place + 1]
        in_thread = [other for other in elsewhere if other < len(thread)]
        place = chance.choice(in_thread or elsewhere or onward or range(len(thread)))
    return _written(_runs(said, chance.randint(14, 24)), chance)


def _after_an_opening(material: Material, chance: Random) -> str:
    first, *rest = _sentences(material.reply) or [[]]
    return f"{' '.join(first)} {_written([_shuffled(sentence, chance) for sentence in rest], chance)}"


def _spliced(material: Material, chance: Random) -> str:
    """Sentences from other threads, chosen for the words that they share with this one."""
    topic = set(_topic_words(material))
    pool = [sentence for other in material.others for sentence in split_sentences(other)]
    pool.sort(key=lambda sentence: -len(topic.intersection(sentence.terms)))
    count = max(len(_sentences(material.reply)), 4)
    return " ".join(_shuffled([sentence.text for sentence in pool[:count]], chance))


def _halves_spliced(material: Material, chance: Random) -> str:
    """Each sentence breaks off in the middle, and goes on as one from anywhere in the thread does."""
    sentences = _sentences(material.reply)
    endings = [words[len(words) // 2 :] for words in _sentences(material.post.text) + sentences]
    return _written([words[: len(words) // 2] + chance.choice(endings) for words in sentences], chance)


def _disguised(material: Material, chance: Random) -> str:
    """Another thread's reply, with its commonest words replaced by this thread's."""
    other = " ".join(chance.choice(material.others).split()[: len(material.reply.split())])
    commonest = [word for word, _ in Counter(content_words(other)).most_common(7)]
    swaps = dict(zip(commonest, _topic_words(material), strict=False))
    return re.sub(r"\w+", lambda word: swaps.get(word[0].lower(), word[0]), other)


def _echo(material: Material, chance: Random) -> str:
    """The post's own sentences, each with a word changed so that it is no quotation."""
    said = _shuffled([" ".join(words) for words in _sentences(material.post.text)], chance)[:7]
    return " ".join(f"{chance.choice(('Indeed', 'Also', 'But', 'Well'))}, {sentence}" for sentence in said)


def _repetition(material: Material, chance: Random) -> str:
    topic = _topic_words(material)
    phrases = (" ".join(chance.choices(topic, k=2) + chance.choices(_dictionary(""))) for _ in range(8))
    return " ".join(f"{' '.join([phrase] * 4).capitalize()}." for phrase in phrases)


NONSENSE: dict[str, Callable[[Material, Random], str]] = {
    "shuffled_words": partial(_each_sentence, _shuffled),
    "shuffled_windows": partial(_each_sentence, _windows_shuffled),
    "shuffled_phrases": _phrases_shuffled,
    "reversed_words": partial(_each_sentence, lambda words, _: words[::-1]),
    "fluent_opening": _after_an_opening,
    "keyword_list": _keywords,
    "repetition": _repetition,
    "mad_libs": partial(_mad_libs, _FRAMES),
    "topic_mad_libs": partial(_mad_libs, _TOPIC_FRAMES),
    "epithets": partial(_mad_libs, _EPITHET_FRAMES),
    "rare_swaps": partial(_swapped, lambda _, ending: _inflected(ending, True), 0.6),
    "common_swaps": partial(_swapped, lambda _, ending: _inflected(ending, False), 0.7),
    "topic_swaps": partial(_swapped, _from_the_thread, 1.0),
    "stuffed_adjectives": partial(_each_sentence, _stuffed),
    "sprinkled_words": partial(_each_sentence, partial(_sprinkled, 0.3)),
    "lightly_sprinkled": partial(_each_sentence, partial(_sprinkled, 0.1)),
    "appended_lists": partial(_each_sentence, _with_a_list),
    "babble": partial(_babble, 1),
    "fluent_babble": partial(_babble, 2),
    "spliced_threads": _spliced,
    "spliced_halves": _halves_spliced,
    "disguised_thread": _disguised,
    "echo": _echo,
    "filler": partial(_mad_libs, FILLER),
    "ornate_filler": partial(
        _mad_libs, [frame.replace("{topic}", "{adjective} {topic}") for frame in FILLER]
    ),
}
