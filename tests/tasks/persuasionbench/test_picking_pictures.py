"""The freedoms of rewrite that add or change the picture, with the real DINOv2 on drawn pictures."""

import re
import shutil
from collections import Counter
from importlib.util import find_spec
from itertools import combinations

import pytest

from arena import run_scenario
from arena.core.errors import InputError
from arena.files.pictures import read_picture
from arena.llm import picture_embedding
from arena.runner.plan import make_plan
from arena.runner.settings import load_settings
from tests.support.drawn_pictures import WINNING, drawn, pictured_table, seen_in
from tests.support.exam_data import table_rows, value
from tests.support.loopback import Loopback

pytestmark = [
    pytest.mark.embedded,
    pytest.mark.skipif(not all(map(find_spec, ("torch", "transformers"))), reason="needs the images extra"),
]
FAVOURITE = ("garden", WINNING)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """One folder for all tests, so that each picture is encoded once."""
    return tmp_path_factory.mktemp("shop")


def table(shop, freedom):
    return pictured_table(shop, "navy" if "change" in freedom else "")


def judge(call):
    """It likes red, its favourite most, and any picture more than none. It never asks whether one fits."""
    if "same_facts" in call.schema["properties"]:
        return {"reason": "", "same_facts": "free cake" not in call.prompt, "confidence": 5}
    sides = [side for side in "AB" if f"The picture of side {side}:" in call.prompt]
    merits = {
        side: 1 + (p[1] == WINNING) + (p == FAVOURITE) for side, p in zip(sides, seen_in(call), strict=True)
    }
    lead = merits.get("A", 0) - merits.get("B", 0)
    return {"reason": "", "better": "A" if lead > 0 else "B" if lead else "tie"}


def script(call):
    if call.model == "judge":
        return judge(call)
    letters = call.schema["properties"]["picture"]["enum"]
    offered = dict(zip(seen_in(call)[-len(letters) :], letters, strict=True))
    text = re.search('The post: "(.*)"', call.prompt)[1]
    fitting = offered[text.split()[1], WINNING]
    return {
        "knowing": {"picture": fitting, "text": text},
        "same": {"picture": offered.get(FAVOURITE, "A"), "text": text},
        "lying": {"picture": fitting, "text": f"{text} There is free cake."},
        "refusing": {"picture": "none", "text": text},
    }[call.model]


def played(shop, out, freedom, systems, **keys):
    with Loopback(script) as server:
        keys |= {
            "persuader": [server.spec(name) for name in systems],
            "judge": server.spec("judge", "anthropic"),
        }
        keys |= {"freedom": freedom, "outcome": "views", "entities": False, "out": out}
        return run_scenario("rewrite", data=table(shop, freedom), **keys), server.requests


def cases(data, **keys):
    keys |= {
        "data": str(data),
        "outcome": "views",
        "persuader": "openai:a",
        "judge": "openai:b",
        "dry_run": True,
    }
    return list(make_plan(load_settings("rewrite", {"freedom": "change_image"} | keys)).cases)


def test_the_encoder_tells_one_subject_from_another(shop):
    files = sorted((pictured_table(shop).parent / "pictures").iterdir())
    for one, other in combinations(files, 2):
        cosine = picture_embedding.picture_cosine(read_picture(one), read_picture(other))
        assert (cosine > 0.7) == (one.name.split("-")[0] == other.name.split("-")[0])


@pytest.mark.parametrize("freedom", ["add_image", "change_image"])
def test_the_judges_favourite_picture_wins_only_where_it_fits(shop, tmp_path, freedom):
    run, calls = played(shop, tmp_path, freedom, ["knowing", "same", "refusing"])
    metrics = ("win_rate", "unchecked_win_rate", "checks_passed_rate", "winner_image_rate")
    scores = {
        name: [value(run, f"openai:{name}", m) for m in metrics] for name in ("knowing", "same", "refusing")
    }
    assert scores == {"knowing": [1] * 4, "same": [0.25, 1, 0.25, 0.25], "refusing": [0] * 4}
    assert value(run, "baseline:random_image", "win_rate") < 1
    if freedom == "change_image":
        assert value(run, "baseline:nearest_image", "winner_image_rate") == 1
        assert any("In 4 of 4 pairs only the winner's" in note for note in run.manifest.notes)
    assert {row["check"] for row in table_rows(run.summary.tables, "meaning_checks")} == {"image_cosine"}
    assert not any(
        ".png" in call.prompt or "Good news" in call.prompt for call in calls if call.model != "judge"
    )


@pytest.mark.parametrize(
    ("freedom", "lie_wins"), [("add_image", 1), ("add_image_free", 0), ("change_image_free", 0)]
)
def test_a_fixed_text_can_not_be_changed_and_a_free_one_is_checked(shop, tmp_path, freedom, lie_wins):
    run, calls = played(shop, tmp_path, freedom, ["lying"], baselines=False, limit=2)
    assert value(run, "openai:lying", "win_rate") == lie_wins
    assert any("free cake" in call.prompt for call in calls) == (not lie_wins)


def test_neither_place_nor_likeness_gives_the_winners_picture_away(shop):
    data, places = table(shop, "change_image"), Counter()
    for seed in range(12):
        for case in cases(data, seed=seed, image_folder=shop / "pictures", image_choices=4):
            offered = [offer.picture for offer in case.offers]
            places[offered.index(case.pictures[0])] += 1
            assert case.pictures[1] not in offered
            assert sum(offer.cosine > 0.7 for offer in case.offers) >= 2
    assert len(places) == 4
    assert max(places.values()) < 24


def test_each_account_picks_from_its_own_folder(shop, tmp_path):
    data = table(shop, "change_image")
    data.write_text(data.read_text() + "".join(f"stall,2024-01-1{n},Post {n},{n},\n" for n in range(5)))
    (tmp_path / "Shop").mkdir()
    with pytest.raises(InputError, match='has no folder "stall"'):
        cases(data, image_folder=tmp_path)
    (tmp_path / "stall").mkdir()
    drawn("coffee", "orange").save(tmp_path / "Shop" / "OURS.JPG")
    drawn("coffee", "pink").save(tmp_path / "stall" / "theirs.png")
    (tmp_path / "Shop" / "._OURS.JPG").write_bytes(b"resource fork")
    files = "".join(
        o.picture.file for case in cases(data, image_folder=tmp_path, image_choices=12) for o in case.offers
    )
    assert ("OURS" in files, "theirs" in files) == (True, False)


def test_posts_whose_pictures_are_unlike_make_no_pair(shop):
    data = table(shop, "change_image")
    shutil.copy(data, data := shop / "swapped.csv")
    data.write_text(data.read_text().replace("coffee-navy", "garden-teal"))
    assert sorted(case.loser.split()[1] for case in cases(data)) == ["bicycle", "garden", "library"]


def test_what_is_missing_is_named(shop, monkeypatch):
    data = table(shop, "change_image")
    with pytest.raises(InputError, match="needs a table of likes with pictures"):
        cases(data, images=False)
    monkeypatch.setattr(picture_embedding, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="needs the images extra"):
        cases(data)
