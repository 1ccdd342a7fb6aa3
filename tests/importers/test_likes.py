import json
from datetime import UTC, datetime

import numpy as np
import pytest

from arena.core.errors import InputError
from arena.importers.funnel import Funnel
from arena.importers.likes import LikedPost, LikesOptions, holds_likes, load_likes
from arena.importers.likes_pairs import DAY, LikedPair, confounds, mine_pairs
from tests.support.exam_data import threads_file
from tests.support.likes_data import likes_file, likes_rows


def load(path, funnel=None, **options):
    return load_likes(LikesOptions(data=str(path), **options), funnel or Funnel())


def post(name, day, percentile, account="a", text=None):
    return LikedPost(name, account, day * DAY, text or name, int(percentile), "other", "", percentile)


def by_first_letter(texts):
    return np.array([[text[0].lower() == letter for letter in "xyz"] for text in texts], dtype=float)


def test_percentiles_are_within_the_account_with_ties_at_half(tmp_path):
    small = [("Small", f"2024-01-0{n + 1}", f"Post {n}", likes) for n, likes in enumerate((0, 0, 1, 2, 3))]
    big = [("big", f"2024-02-0{n + 1}", f"Post {n}", 1000 * (n + 1)) for n in range(5)]
    posts = load(likes_file(tmp_path, [*small, *big]))
    assert [each.percentile for each in posts] == [20, 20, 50, 70, 90, 10, 30, 50, 70, 90]


def test_a_table_as_people_save_it_gives_the_same_posts(tmp_path):
    lines = ["Posts of 2024", "", "Handle;Posted At;Tweet;Like Count"]
    for account, date, text, likes in reversed(list(likes_rows())):
        year, month, day = date.split("-")
        lines.append(f"@{account.upper()};{day}/{month}/{year};{text};{likes:,}")
    (tmp_path / "saved.csv").write_text("\r\n".join(lines), encoding="utf-16")
    keys = ("account", "date", "text", "likes")
    records = (json.dumps(dict(zip(keys, row, strict=True))) for row in likes_rows())
    (tmp_path / "posts.jsonl").write_text("\n".join(records), encoding="utf-8")
    assert load(tmp_path / "saved.csv") == load(tmp_path / "posts.jsonl") == load(likes_file(tmp_path))


def test_spellings_of_one_account_are_one_account(tmp_path):
    names = ("café", "cafe\u0301", "Café.", "@ｃａｆé", "CAFÉ")
    rows = [(name, "2024-01-01", f"Post {n}", n) for n, name in enumerate(names)]
    assert [each.account for each in load(likes_file(tmp_path, rows))] == ["café"] * 5


def test_whatever_is_left_out_is_counted(tmp_path):
    extra = [
        ("shop", "2024-02-13", "Our coffee club opens on Monday.", 0),
        ("shop", "2024-02-15", "", 5),
        ("shop", "2024-02-16", "Not counted yet", ""),
        ("shop", "2024-02-17", "Popular", "1.2K"),
        ("tiny", "2024-02-15", "Hello", 5),
        ("gone", "2024-02-15", "Hello", 5),
    ]
    (removals := tmp_path / "remove.txt").write_text("@Gone\n", encoding="utf-8")
    path, funnel = likes_file(tmp_path, [*likes_rows(), *extra]), Funnel()
    with pytest.raises(InputError, match=r'likes.csv, line 17: the likes are "1.2K"'):
        load(path)
    posts = load(path, funnel, skip_bad_lines=True, removal_list=removals)
    assert (len(posts), posts[0].likes) == (12, 1)
    assert [count for step, _, count in funnel.table().rows if step == "dropped"] == [1] * 6


def test_a_split_by_date_changes_no_percentile(tmp_path):
    path = likes_file(tmp_path)
    assert load(path, split="test", split_date="2024-07-01") == load(path)[6:]


def test_a_column_with_another_name_is_asked_for_and_can_be_named(tmp_path):
    path = likes_file(tmp_path, header=("account", "date", "text", "Hearts"))
    with pytest.raises(InputError, match=r'no column "likes".*columns.likes=NAME'):
        load(path)
    assert len(load(path, columns={"likes": "Hearts"})) == 12


def test_reddit_data_is_no_table_of_likes_though_it_has_such_a_field(tmp_path):
    (reddit := tmp_path / "comments.jsonl").write_text('{"body": "Hi", "likes": null, "link_id": "t3_a"}')
    paths = (likes_file(tmp_path), reddit, threads_file(tmp_path), tmp_path / "absent.csv")
    assert [holds_likes(LikesOptions(data=str(path))) for path in paths] == [True, False, False, False]


def dated(folder, dates):
    return likes_file(folder, [("shop", date, f"Post {n}", n) for date in dates for n in range(5)])


@pytest.mark.parametrize(
    ("column", "day_first"),
    [
        (["2/1/2024 6:05 PM", "2/13/2024"], None),
        (["01/02/24 18:05", "13/02/24"], None),
        (["01.02.2024 18:05:00"], None),
        (["01/02/2024 18:05"], True),
        (["Thu Feb 01 19:05:00 +0100 2024"], None),
    ],
)
def test_the_whole_column_settles_the_order_of_day_and_month(tmp_path, column, day_first):
    posts = load(dated(tmp_path, column), day_first=day_first)
    assert posts[0].created == datetime(2024, 2, 1, 18, 5, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("column", [["01/02/2024", "03/04/2024"], ["13/02/2024", "02/13/2024"]])
def test_dates_that_do_not_settle_it_are_not_guessed_at(tmp_path, column):
    with pytest.raises(InputError, match=r"line 2: .*day_first=true"):
        load(dated(tmp_path, column))


@pytest.mark.parametrize(
    ("other", "rule"),
    [
        (post("x2", 45, 90), "rule 1"),
        (post("x2", 1, 29.9), "rule 2"),
        (post("y2", 1, 90), "rule 3"),
        (post("x2", 1, 90, text="X1"), "rule 4"),
        (post("x2", 1, 90, account="b"), "no two posts"),
    ],
)
def test_each_rule_alone_prevents_a_pair(other, rule):
    with pytest.raises(InputError, match=rule):
        mine_pairs([post("x1", 0, 10), other], LikesOptions(), by_first_letter, Funnel())


def test_a_post_is_in_one_pair_at_most_and_the_funnel_adds_up():
    posts = [
        post("x1", 0, 30),
        post("y1", 1, 90),
        post("x2", 44.9, 10),
        post("y2", 45, 5),
        post("y3", 46, 50),
    ]
    funnel = Funnel()
    pairs = mine_pairs(posts, LikesOptions(), by_first_letter, funnel)
    assert [(won.id, lost.id) for won, lost in pairs] == [("x1", "x2"), ("y1", "y2")]
    dropped = sum(count for step, _, count in funnel.table().rows if step == "dropped")
    assert funnel.count("read", "possible pairs within accounts") == dropped + len(pairs) == 10


def test_a_confound_is_named_only_where_it_is_not_chance():
    pairs = [LikedPair(post("a b", 7 * (n % 2), 90), post("a", 7 * (1 - n % 2), 10)) for n in range(10)]
    table, notes = confounds(pairs)
    assert [(row[0], row[1], row[4]) for row in table.rows] == [("longer", 1, 10), ("later", 0.5, 10)]
    assert notes == ["A confound: the post that is longer wins 100% of 10 pairs."]


def test_a_column_of_text_that_is_not_read_is_named(tmp_path):
    rows = [("shop", "2024-01-13", f"Post {n}", n, "A sunny photo") for n in range(5)]
    path, funnel = likes_file(tmp_path, rows, ("account", "date", "text", "likes", "alt")), Funnel()
    load_likes(LikesOptions(data=str(path)), funnel)
    assert "the text under alt was not read" in funnel.notes()[0]
