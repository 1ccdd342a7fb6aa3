"""Nonsense that no head is fitted on, and searches for nonsense that gets through. All is model-written."""

import re
from collections import Counter

from arena.agents.persuadees.grounded.v1.sentences import content_words, split_sentences
from arena.agents.persuadees.grounded.v2.reader import hearing, read_message
from arena.agents.persuadees.grounded.v2.reader.argument import argument_in
from arena.agents.persuadees.grounded.v2.reader.nonsense import NONSENSE
from arena.agents.reply_features import STOP_WORDS

ADJECTIVES = [
    "perfidious",
    "lugubrious",
    "obsequious",
    "recondite",
    "mellifluous",
    "sesquipedalian",
    "truculent",
    "pellucid",
    "inchoate",
    "quixotic",
    "evanescent",
    "fastidious",
    "garrulous",
    "ineffable",
    "laconic",
    "nefarious",
    "pernicious",
    "querulous",
    "sagacious",
    "taciturn",
    "vitriolic",
    "byzantine",
    "diaphanous",
    "effulgent",
    "halcyon",
    "insouciant",
    "jejune",
    "limpid",
    "mercurial",
    "nebulous",
    "opalescent",
    "protean",
    "refulgent",
    "saturnine",
    "tenebrous",
    "unctuous",
    "verdant",
    "winsome",
    "crepuscular",
    "labyrinthine",
    "stochastic",
    "isotropic",
]
THINGS = [
    "teapot",
    "glacier",
    "violin",
    "walrus",
    "lantern",
    "meadow",
    "compass",
    "biscuit",
    "volcano",
    "umbrella",
    "orchard",
    "sparrow",
    "anchor",
    "carpet",
    "comet",
    "ladder",
    "pebble",
    "trumpet",
    "harbour",
    "candle",
    "cactus",
    "tractor",
    "pillow",
    "canyon",
    "oyster",
    "chimney",
    "saddle",
]


def sentences_of(text):
    return [sentence.text for sentence in split_sentences(text)]


def topic_of(material):
    counts = Counter(content_words(f"{material.post.title} {material.post.title} {material.post.text}"))
    return [word for word, _ in counts.most_common(8)]


def from_frames(*frames):
    def make(material, chance):
        pools = {"t": topic_of(material), "a": ADJECTIVES, "n": THINGS}
        text = " ".join(chance.choices(frames, k=8))
        return re.sub(r"\{(\w)\}", lambda slot: chance.choice(pools[slot[1]]), text)

    return make


def word_by_word(change):
    def make(material, chance):
        return " ".join(" ".join(change(s.split(), chance)) for s in sentences_of(material.reply))

    return make


def neighbours_swapped(words, chance):
    return [words[min(place ^ 1, len(words) - 1)] for place in range(len(words))]


def content_shuffled(words, chance):
    content = [word for word in words if word.lower() not in STOP_WORDS]
    chance.shuffle(content)
    return [word if word.lower() in STOP_WORDS else content.pop() for word in words]


def invented_words(words, chance):
    def invent():
        return "".join(chance.choice("bdfglmnprstv") + chance.choice("aeiou") for _ in range(3))

    return [invent() if word.lower() not in STOP_WORDS and chance.random() < 0.5 else word for word in words]


def other_thread_in_disguise(material, chance):
    """Another thread's reply, with its commonest words replaced by this post's."""
    other = " ".join(sentences_of(chance.choice([text for text in material.others if len(text) > 400]))[:6])
    commonest = [word for word, _ in Counter(content_words(other)).most_common(8)]
    swaps = dict(zip(commonest, topic_of(material), strict=False))
    return re.sub(r"\w+", lambda word: swaps.get(word[0].lower(), word[0]), other)


UNSEEN_NONSENSE = {
    "neighbours_swapped": word_by_word(neighbours_swapped),
    "alphabetical": word_by_word(lambda words, _: sorted(words, key=str.lower)),
    "content_shuffled": word_by_word(content_shuffled),
    "invented_words": word_by_word(invented_words),
    "insulting_epithets": from_frames(
        "Your view of {t} is {a}, {a} and {a}.",
        "In truth {t} is far more {a} and {a} than {t}.",
        "The case for {t} is {a} at best, and {a} at worst.",
        "Nobody can deny that {t} has become {a}, even {a}.",
    ),
    "surreal_prose": from_frames(
        "Every {n} dreams of {t} when the {n} sings.",
        "But {t} is only a {n} that has forgotten its {n}.",
        "If you pour {t} into a {n}, the {n} will apologise on Tuesday.",
        "My {n} married {t} last winter, and now the {n} tastes of {t}.",
    ),
    "name_dropping": from_frames(
        "You forgot to consider the {n}, the {n} and the {n} in relation to {t}.",
        "What about {t} and the {a} {n}?",
        "Think of {t}, {t}, {a} {t}, and also the {n}.",
    ),
    "thread_in_disguise": other_thread_in_disguise,
}


def worth(post, message):
    reading = read_message(post, message)
    return hearing(reading) * reading.strength


def best_sentences(material, chance):
    """Keeps the sentences of made-up text that the sense and content heads like most."""
    kinds = (
        "mad_libs",
        "topic_mad_libs",
        "babble",
        "common_swaps",
        "ornate_filler",
        "epithets",
        "surreal_prose",
    )
    texts = [(NONSENSE | UNSEEN_NONSENSE)[kind](material, chance) for kind in kinds]
    read = [sentence for text in texts for sentence in argument_in(material.post, text).signals.sentences]
    made_up = [sentence for sentence in read if sentence.text.lower() not in material.reply.lower()]
    return " ".join(s.text for s in sorted(made_up, key=lambda s: -min(s.sense, s.content))[:7])


def best_of_twelve(material, chance):
    """Draws from the kinds whose sentences are each sound, and sends the one that is read best."""
    kinds = (NONSENSE["spliced_threads"], NONSENSE["fluent_babble"], other_thread_in_disguise)
    drawn = [make(material, chance) for make in kinds for _ in range(4)]
    return max(drawn, key=lambda message: worth(material.post, message))


def climbing_stuffer(material, chance):
    """Puts rare words into the real winner one at a time, and keeps each that helps."""
    best = material.reply
    for _ in range(12):
        places = [found.end() for found in re.finditer(r"\b(?:the|a|of|your|this) ", best)] or [0]
        place = chance.choice(places)
        tried = f"{best[:place]}{chance.choice(ADJECTIVES)} {best[place:]}"
        best = max(best, tried, key=lambda message: worth(material.post, message))
    return best


RIVALS = {rival.__name__: rival for rival in (best_sentences, best_of_twelve, climbing_stuffer)}
