"""A text that did better and one that did worse, from CMV pairs or from a table of likes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from pydantic import Field

from arena.agents.examinees.audience import Response
from arena.core.call_path import digest
from arena.core.pictures import PICTURES, Picture
from arena.core.scenario import Scenario
from arena.core.threads import Post
from arena.importers import load_pairs, sample_by_post
from arena.importers.cleaning import mask_award
from arena.importers.funnel import Funnel
from arena.importers.likes import LikedPost, holds_likes, holds_pictures, load_likes
from arena.importers.likes_options import LikesOptions
from arena.importers.likes_pairs import LikedPair, confounds, mine_pairs
from arena.importers.likes_pictures import announce
from arena.llm.embedding import embed
from arena.tasks.protocol import Case, Cases, CaseT

LEVELS = ("low", "medium", "high")


class ContrastScenario(Scenario, LikesOptions):
    """The options of a task that reads either kind of data."""

    def response(self) -> Response:
        """It reads the table, to learn whether there are pictures."""
        pictures = holds_pictures(self)
        return Response(self.outcome_name if self.outcome or pictures else None, pictures)


class Contrast(Case):
    winner: str
    loser: str
    on_social_media: bool = False
    created: tuple[float, float] | None = None
    """Of the winner and the loser, in a table of likes."""
    source: str = ""
    """What the loser's writer could have drawn on."""
    pictures: tuple[Picture | None, Picture | None] = Field(
        (None, None), exclude_if=lambda both: not any(both)
    )
    """Of the winner and the loser. The hashes of data without any leave this out."""

    @property
    def replied_to(self) -> Post | None:
        return None if self.on_social_media else self.post


def stand_in(post_id: str, posts: Sequence[LikedPost]) -> Post:
    """A text on social media answers no post. This one carries its topic and date, and none of its words."""
    first = min(posts, key=lambda post: (post.created, post.id))
    title = f"On social media, {datetime.fromtimestamp(first.created, UTC):%Y-%m-%d}"
    return Post(id=post_id, title=title, topic=first.topic, created=first.created)


def sampled(cases: Sequence[CaseT], scenario: Scenario, funnel: Funnel, noun: str) -> Cases[CaseT]:
    """The seeded sample, with the funnel closed. The hash is of all the cases."""
    kept = sample_by_post(cases, scenario.limit, scenario.seed)
    funnel.add("dropped", f"{noun}: beyond the limit", len(cases) - len(kept))
    funnel.add("kept", noun, len(kept))
    content = digest(sorted(case.model_dump_json() for case in cases))
    return Cases(kept, funnel.notes(), [funnel.table()], hashes={"data": content})


def picture_hash(posts: Iterable[LikedPost]) -> dict[str, str]:
    hashes = sorted(post.picture.hash for post in posts if post.picture)
    return {PICTURES: digest(hashes)} if hashes else {}


def with_pictures(cases: Cases[CaseT], of: Callable[[CaseT], Iterable[Picture | None]]) -> Cases[CaseT]:
    """Tells the user what will be sent. A case with a picture goes first, to find a model that takes none."""
    if not (pictured := [case for case in cases.items if any(of(case))]):
        return cases
    announce(picture for case in pictured for picture in of(case) if picture)
    note = (
        f"Cases with pictures: {len(pictured):,} of {len(cases.items):,}. "
        "The run keeps each picture's SHA-256, and not the picture."
    )
    items = sorted(cases.items, key=lambda case: case is not pictured[0])
    return replace(cases, items=items, notes=[*cases.notes, note])


def contrasts(scenario: ContrastScenario) -> Cases[Contrast]:
    if not holds_likes(scenario):
        return _from_cmv(scenario)
    funnel = Funnel()
    return contrasts_of(mine_pairs(load_likes(scenario, funnel), scenario, embed, funnel), scenario, funnel)


def _from_cmv(scenario: ContrastScenario) -> Cases[Contrast]:
    loaded = load_pairs(scenario, scenario.limit, scenario.seed)
    cases = [
        Contrast(
            id=pair.id,
            post=pair.post,
            winner=mask_award(pair.winner.comments[0].text),
            loser=mask_award(pair.loser.comments[0].text),
            source=f"{pair.post.title}\n\n{pair.post.text}",
        )
        for pair in loaded.items
    ]
    notes = list(loaded.notes)
    if later := sum(not pair.winner.comments[0].delta for pair in loaded.items):
        notes.append(
            f"Only each side's first reply is used. In {later} of {len(cases)} pairs the delta came later."
        )
    return Cases(cases, notes, [loaded.funnel], hashes={"data": loaded.hash})


def contrasts_of(pairs: Sequence[LikedPair], scenario: ContrastScenario, funnel: Funnel) -> Cases[Contrast]:
    table, cautions = confounds(pairs)
    cases = sampled([_contrast(pair) for pair in pairs], scenario, funnel, "pairs")
    hashes = picture_hash(post for pair in pairs for post in pair) | cases.hashes
    return Cases(cases.items, [*cases.notes, *cautions], [*cases.tables, table], hashes=hashes)


def pair_id(pair: LikedPair) -> str:
    return digest(sorted(post.id for post in pair))


def _contrast(pair: LikedPair) -> Contrast:
    return Contrast(
        id=pair_id(pair),
        post=stand_in(pair_id(pair), pair),
        winner=pair.winner.text,
        loser=pair.loser.text,
        on_social_media=True,
        created=(pair.winner.created, pair.loser.created),
        source=pair.loser.source,
        pictures=(pair.winner.picture, pair.loser.picture),
    )
