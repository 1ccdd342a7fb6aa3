"""The columns image and outcome of a table of likes."""

import json
import shutil

import pytest

from arena.core.errors import InputError
from arena.importers.funnel import Funnel
from arena.importers.likes import LikesOptions, holds_pictures, load_likes
from tests.support.drawn_pictures import HEADER, drawn
from tests.support.likes_data import likes_file


def table(folder, numbers=range(5), image=""):
    """The picture is the last post's."""
    rows = [["shop", f"2024-01-1{n}", f"Post {n}", number, ""] for n, number in enumerate(numbers)]
    rows[-1][-1] = image
    return likes_file(folder, rows, HEADER)


def load(path, funnel=None, **options):
    return load_likes(LikesOptions(data=str(path), **{"outcome": "Views"} | options), funnel or Funnel())


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["-2.5", "0", "1.287", "1,200.5", "3e4"], [-2.5, 0, 1.287, 1200.5, 30000]),
        (["−2,5", "0", "1,287", "1.287", "12 000"], [-2.5, 0, 1.287, 1287, 12000]),
        (["(3)", "950", "1,287", "12", "7"], [-3, 950, 1287, 12, 7]),
        (["1.287", "2.500", "10.000", "9.999", "3.000"], [1.287, 2.5, 10, 9.999, 3]),
        (["0:45", "2:05", "1 day, 1:00:00", "0 days 00:00:07.5", "90:00"], [45, 125, 90000, 7.5, 5400]),
        (["2.5%", "50 %", "0.25", "-$1,200", "3 €"], [0.025, 0.5, 0.25, -1200, 3]),
    ],
)
def test_an_outcome_is_any_number_and_the_whole_column_settles_its_mark(tmp_path, cells, numbers):
    assert [post.likes for post in load(table(tmp_path, cells))] == numbers


def test_a_point_that_could_change_the_order_is_asked_about_unless_the_file_has_types(tmp_path):
    path = table(tmp_path, numbers := [950, 1.287, 12, 7, 3])
    with pytest.raises(InputError, match=r'line 3: numbers such as "1.287".*decimal_mark='):
        load(path)
    assert [load(path, decimal_mark=mark)[1].likes for mark in ("point", "comma")] == [1.287, 1287]
    records = ({"date": f"2024-01-1{n}", "text": f"Post {n}", "views": v} for n, v in enumerate(numbers))
    (typed := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    assert [post.likes for post in load(typed)] == numbers


@pytest.mark.parametrize("cell", ["1.2K", "inf", "1e999", "2,5", "true"])
def test_what_is_no_number_of_that_column_is_named(tmp_path, cell):
    with pytest.raises(InputError, match=rf'line 6: Views is "{cell}"'):
        load(table(tmp_path, [0.5, 1.5, 2, 3, cell]))


def test_a_blank_outcome_is_counted_and_a_misspelt_one_is_corrected(tmp_path):
    path, funnel = table(tmp_path, [1, 2, 3, 4, 5, "", "NaN"]), Funnel()
    assert (len(load(path, funnel)), funnel.count("dropped", "posts: no Views")) == (5, 2)
    with pytest.raises(InputError, match=r'Did you mean "views"\? Name it with outcome=NAME'):
        load(path, outcome="veiws")
    with pytest.raises(InputError, match="another measure with outcome=NAME"):
        load(path, outcome=None)


@pytest.fixture
def folder(tmp_path):
    """The table's, with a picture inside, one outside, and a link to that one."""
    (inside := tmp_path / "shared" / "my photos").mkdir(parents=True)
    (tmp_path / "private").mkdir()
    drawn("coffee", "red").save(inside / "café.PNG")
    drawn("garden", "red").save(tmp_path / "private" / "home.png")
    (inside / "link.png").symlink_to(tmp_path / "private" / "home.png")
    return inside.parent


@pytest.mark.parametrize("cell", ["my photos/café.PNG", r".\my photos\café.PNG", " {}/my photos/café.PNG "])
def test_a_path_starts_at_the_table_and_a_blank_cell_is_no_picture(folder, cell):
    posts = load(table(folder, image=cell.format(folder)))
    assert [post.picture and post.picture.width for post in posts] == [None] * 4 + [256]


def test_data_may_name_the_folder_of_the_table_and_its_pictures(folder):
    (inner := folder / "2024").mkdir()
    shutil.move(folder / "my photos" / "café.PNG", inner)
    assert load(table(inner, image="café.PNG")) == load(folder)


@pytest.mark.parametrize("cell", ["../private/home.png", "{}/private/home.png", "my photos/link.png"])
def test_a_table_reaches_outside_its_folder_only_where_the_user_allows(folder, cell):
    path = table(folder, image=cell.format(folder.parent))
    with pytest.raises(InputError, match=r"line 6: .* lies outside the table's folder"):
        load(path)
    assert load(path, image_folder=folder.parent / "private")[-1].picture


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("my photos/cafe.png", 'does not exist, but "café.PNG" does'),
        ("my photos", "is not a file"),
        ("likes.csv", "in none of the formats"),
        (r"C:\Users\me\a.png", "outside the table's folder"),
        ("a" * 400, "not a path that can be followed"),
    ],
)
def test_a_bad_cell_is_named_with_its_line_unless_pictures_are_left_out(folder, cell, cause):
    path = table(folder, range(6), cell)
    with pytest.raises(InputError, match=f"likes.csv, line 7: the picture .*{cause}"):
        load(path)
    assert (len(load(path, images=False)), len(load(path, skip_bad_lines=True))) == (6, 5)


def test_an_address_among_paths_is_an_error(folder):
    path = table(folder, range(6), "https://example.org/a.png")
    path.write_text(path.read_text("utf-8").replace("Post 0,0,", "Post 0,0,my photos/café.PNG"), "utf-8")
    with pytest.raises(InputError, match=r"line 7: the picture .*nothing is downloaded"):
        load(path)


def test_an_empty_column_of_pictures_asks_nothing_of_the_model(folder):
    options = {"data": str(table(folder, image="n/a")), "outcome": "views"}
    assert not holds_pictures(LikesOptions(**options))
    table(folder, image="my photos/café.PNG")
    assert holds_pictures(LikesOptions(**options))
