import pytest

from arena.analysis.outside_scores import read_outside_scores
from arena.core.errors import InputError


def scores(folder, *cells):
    rows = "".join(f"{name};{cell};X\n" for name, cell in zip("abc", cells, strict=False))
    (file := folder / "scores.csv").write_text(f"model;elo;maker\n{rows}", "utf-8")
    return list(read_outside_scores(file, "abc")[0]["elo"].values())


@pytest.mark.parametrize("cells", [("1.287", "985"), ("1,287", "985"), ("1,287", "2"), ("12.500 ±40", "900")])
def test_a_mark_that_may_group_thousands_is_not_guessed_at(tmp_path, cells):
    with pytest.raises(InputError, match=r"line 2: .* is ambiguous: .* decimal mark .* thousands"):
        scores(tmp_path, *cells)


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (("1.287", "985,5"), [1287, 985.5]),
        (("1,287", "985.5"), [1287, 985.5]),
        (("1.287", "0.985"), [1.287, 0.985]),
        (("1287 ±5", "985 +6/-4"), [1287, 985]),
    ],
)
def test_the_column_settles_its_marks_and_margins_are_left_out(tmp_path, cells, read):
    assert scores(tmp_path, *cells) == read


def test_a_column_of_text_and_a_likely_reading_are_told(tmp_path, caplog):
    assert scores(tmp_path, "4.125", "4") == [4.125, 4]
    assert '"maker" holds text' in caplog.text and "it was read as 4.125" in caplog.text
