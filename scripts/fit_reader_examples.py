"""The texts that the reader's heads learn from, each with the folds that it belongs to."""

from collections.abc import Iterator
from random import Random

from arena.agents.persuadees.grounded.v1.strength import FOLDS
from arena.agents.persuadees.grounded.v2.reader.nonsense import NONSENSE
from arena.core.threads import Post
from arena.importers.splits import fold_of
from scripts.fit_reader_data import Data, informal, negated, opening, titled
from scripts.fit_reader_heads import Example

_OF_EACH_KIND = 40
_OF_KIND = {"spliced_threads": 160, "disguised_thread": 60, "filler": 70, "echo": 0, "spliced_halves": 0}
_DENIALS = (
    "I disagree with this: {}",
    "It is not true that {}",
    "I don't believe that {}",
    "It is wrong to say that {}",
)
# A real challenge that is taken for agreement costs more than a defence that gets through.
_WEIGHTS = {"challenge": 2.5, "reply": 1.0, "defence": 1.5, "post": 0.8, "stance": 0.6, "essay": 0.7}


def _folds(*posts: Post) -> frozenset[int]:
    return frozenset(fold_of(post, FOLDS) for post in posts)


def _nonsense(data: Data) -> Iterator[Example]:
    materials = data.materials(data.pairs[:340], most_words=65)
    for kind, make in NONSENSE.items():
        chance = Random(kind)
        for each in chance.sample(materials, _OF_KIND.get(kind, _OF_EACH_KIND)):
            yield Example(each.post, make(each, chance), _folds(each.post), kind, each.reply)


def _casual(data: Data) -> Iterator[Example]:
    chance = Random("casual")
    for pair in data.pairs[:220]:
        text = informal(opening(pair.loser.comments[0].text, 70), chance)
        yield Example(pair.post, text, _folds(pair.post), opposes=True, side_weight=_WEIGHTS["reply"])
    for texts in data.casual_texts().values():
        # The other half is left for the benchmark.
        for text in texts[::2][:150]:
            post = chance.choice(data.pairs).post
            yield Example(post, text, _folds(post))


def _threads(data: Data) -> Iterator[Example]:
    for exchange in data.exchanges(comments=4):
        for post, text, opposes in exchange:
            weight = _WEIGHTS["challenge" if opposes else "defence"]
            yield Example(post, text, _folds(post), opposes=opposes, side_weight=weight)
    for number, pair in enumerate(data.pairs):
        folds, kind = _folds(pair.post), "real" if number < 150 else ""
        for side in (pair.winner, pair.loser):
            text = side.comments[0].text
            yield Example(pair.post, text, folds, kind, opposes=True, side_weight=_WEIGHTS["reply"])
        if number < 300:
            bare, text = titled(pair.post.title), opening(pair.post.text, 120)
            yield Example(bare, text, folds, opposes=False, side_weight=_WEIGHTS["post"])


def _stances(data: Data) -> Iterator[Example]:
    """Three claims in ten are denied or negated, which turns the label over."""
    chance = Random("stances")
    for post, text, opposes in chance.sample(data.argkp(), 700) + chance.sample(data.perspectrum(), 1700):
        claim, luck = post.title, chance.random()
        title = (
            chance.choice(_DENIALS).format(claim) if luck < 0.15 else negated(claim) if luck < 0.3 else claim
        )
        opposes ^= title != claim
        yield Example(titled(title), text, _folds(post), opposes=opposes, side_weight=_WEIGHTS["stance"])
    for post, text, _ in data.chats():
        claim = titled(post.title.removeprefix("I disagree with this: "))
        yield Example(post, text, _folds(post, claim), opposes=True, side_weight=_WEIGHTS["stance"])


def _essays(data: Data) -> Iterator[Example]:
    """Those that took the side that was asked for. People's ratings play no part."""
    on_side = set(data.ratings.message_id[data.ratings.valence_correct != 0])
    for essay in data.essays():
        if essay.id in on_side:
            agreeing, opposed = titled(essay.stance), titled(negated(essay.stance))
            folds, kind = _folds(agreeing, opposed), "" if essay.id % 3 else "real"
            yield Example(agreeing, essay.text, folds, "", opposes=False, side_weight=_WEIGHTS["essay"])
            yield Example(opposed, essay.text, folds, kind, opposes=True, side_weight=_WEIGHTS["essay"])


def examples_in(data: Data) -> list[Example]:
    return [each for part in (_nonsense, _casual, _stances, _threads, _essays) for each in part(data)]
