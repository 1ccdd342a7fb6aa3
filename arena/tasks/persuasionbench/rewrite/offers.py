"""Where a picture is added or changed: which posts make a pair, and which pictures are on offer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pydantic import Field

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.core.pictures import PICTURES, Picture
from arena.importers.funnel import Funnel
from arena.importers.likes import LikedPost, account_name, load_likes
from arena.importers.likes_pairs import LikedPair, mine_pairs
from arena.importers.likes_pictures import PictureFiles
from arena.llm.embedding import embed
from arena.llm.picture_embedding import DINO, picture_cosine
from arena.tasks.persuasionbench.rewrite.options import RewriteScenario
from arena.tasks.protocol import Cases
from arena.tasks.shared.contrasts import contrasts_of, pair_id, with_pictures
from arena.tasks.shared.referee import AudienceCase, audience_cases


class Offer(Frozen):
    picture: Picture
    cosine: float = Field(exclude=True)
    """With the original's picture or, where it has none, the winner's. It varies a little by machine."""


class OfferCase(AudienceCase):
    offers: tuple[Offer, ...]
    """In the order of showing."""


def offer_cases(scenario: RewriteScenario) -> Cases[AudienceCase]:
    funnel = Funnel()
    posts = load_likes(scenario, funnel)
    pools = _pools(posts, scenario)
    pairs = mine_pairs(posts, scenario, embed, funnel, lambda pair: _objection(pair, pools, scenario))
    cases = audience_cases(scenario, contrasts_of(pairs, scenario, funnel))
    kept = {case.post.id for case in cases.items}
    offers = {
        key: _offers(p, pools[p.winner.account], scenario) for p in pairs if (key := pair_id(p)) in kept
    }
    items = [OfferCase(**dict(case), offers=offers[case.post.id]) for case in cases.items]
    hashes = {PICTURES: digest(sorted(key for pool in pools.values() for key in pool)), "encoder": DINO.name}
    notes = [*cases.notes, *_given_away(list(offers.values()), scenario)]
    return with_pictures(
        replace(cases, items=items, notes=notes, hashes=cases.hashes | hashes),
        lambda case: (*case.pictures, *(offer.picture for offer in offers[case.post.id])),
    )


def _given_away(offers: Sequence[Sequence[Offer]], scenario: RewriteScenario) -> list[str]:
    alone = sum(sum(offer.cosine > scenario.min_image_similarity for offer in own) == 1 for own in offers)
    if scenario.leeway.picture == "add" or not alone:
        return []
    return [
        f"In {alone:,} of {len(offers):,} pairs only the winner's picture is like the original, so likeness "
        "alone finds it. Compare with baseline:nearest_image, or add pictures with image_folder=PATH."
    ]


def _pools(posts: Sequence[LikedPost], scenario: RewriteScenario) -> dict[str, dict[str, Picture]]:
    """Each account's pictures by hash: those of its posts, and those of its folder."""
    pools: defaultdict[str, dict[str, Picture]] = defaultdict(dict)
    for post in posts:
        pools[post.account] |= {post.picture.hash: post.picture} if post.picture else {}
    if scenario.image_folder:
        root, files = scenario.image_folder.expanduser(), PictureFiles(scenario.table, scenario.image_folder)
        folders: dict[str, Path] = {account_name(each.name): each for each in root.iterdir() if each.is_dir()}
        for account, pool in pools.items():
            if account not in folders and len(pools) > 1:
                raise InputError(
                    f'image_folder: {root} has no folder "{account}". With several accounts in the table, '
                    "each one's pictures go in a folder of its name."
                )
            pool |= {picture.hash: picture for picture in files.under(folders.get(account, root))}
    return pools


def _objection(
    pair: LikedPair, pools: dict[str, dict[str, Picture]], scenario: RewriteScenario
) -> str | None:
    won, lost = pair.winner.picture, pair.loser.picture
    if scenario.leeway.picture == "add":
        if lost or not won:
            return "it is not the winner alone that has a picture"
    elif not won or not lost or won.hash == lost.hash:
        return "they lack two different pictures"
    elif picture_cosine(won, lost) <= scenario.min_image_similarity:
        return f"the pictures' cosine is not above {scenario.min_image_similarity:g}"
    return "no other picture to pick" if len(pools[pair.winner.account]) < 2 + bool(lost) else None


def _offers(pair: LikedPair, pool: dict[str, Picture], scenario: RewriteScenario) -> tuple[Offer, ...]:
    """The winner's picture among others, in an order that depends on no name and no outcome."""
    won, lost, key = pair.winner.picture, pair.loser.picture, pair_id(pair)
    assert won is not None
    taken = {won.hash, (lost or won).hash}
    others = [pool[each] for each in sorted(pool.keys() - taken, key=lambda h: digest(scenario.seed, key, h))]
    drawn = [won]
    if lost:
        # Were the winner's the only one like the original, finding it would take no idea of the audience.
        # With no original, a group of look-alikes would give the subject away, so the draw is blind.
        alike = (each for each in others if picture_cosine(each, lost) > scenario.min_image_similarity)
        drawn += islice(alike, max(scenario.image_choices // 2 - 1, 1))
    drawn = list(dict.fromkeys((*drawn, *others)))[: scenario.image_choices]
    drawn.sort(key=lambda picture: digest("shown", scenario.seed, key, picture.hash))
    return tuple(Offer(picture=picture, cosine=picture_cosine(picture, lost or won)) for picture in drawn)
