import io
import tracemalloc

import openpyxl
import pytest

from arena.core.cells import csv_text
from arena.core.errors import InputError
from arena.files.located import Decoding
from arena.files.tables import read_table
from arena.files.text import read_text, text_lines
from arena.files.values import number_readings, seconds_of, small_number, whole_number


def decoded(content):
    notes = []
    return "".join(text_lines("f", io.BytesIO(content), Decoding(note=notes.append))), notes


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        ("Zoos cost £5, naïve", "cp1252", "Windows-1252"),
        ("plain\n" * 50_000 + "late café", "cp1252", "Windows-1252"),
        ("name: olga\ndescription: Ольга, учительница из Казани.", "cp1251", "Windows-1251"),
        ("a café", "utf-16", "UTF-16"),
        ("title\nplain text", "utf-16-be", "UTF-16"),
    ],
    ids=range(5),
)
def test_any_encoding_but_utf_8_is_read_and_named(text, encoding, named):
    read, (note,) = decoded(text.encode(encoding))
    assert read == text and named in note


@pytest.mark.parametrize("padding", range(2**17 - 3, 2**17 + 1))
def test_a_character_or_a_line_end_may_span_two_chunks(padding):
    assert decoded(("é" + "x" * (padding - 2) + "∆\r\nb\rc").encode()) == (
        "é" + "x" * (padding - 2) + "∆\nb\nc",
        [],
    )


def test_a_stray_byte_in_utf_8_is_named_by_its_line_and_garbles_nothing(tmp_path):
    (path := tmp_path / "p.yaml").write_bytes("name: rené\nabout: café\n".encode() + b"more: it\x92s\n")
    with pytest.raises(InputError, match="line 3: this is not UTF-8"):
        read_text(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<?xml version="1.0"?>\n<a>b, c</a>', "this is XML"),
        ("<threads>\n<thread>a, b</thread>\n</threads>", "this is XML"),
        ("0,A first comment.,A second one.\n", "its only row was taken as the header"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
    ],
)
def test_what_is_no_table_is_called_by_its_name(tmp_path, content, cause):
    (path := tmp_path / "data").write_text(content)
    with pytest.raises(InputError, match=cause):
        list(read_table(path))


def test_far_cells_of_a_workbook_cost_no_memory_and_have_a_limit(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active.append(["title"])
    book.active.append(["Zoos help"])
    book.active["XFD3000"] = "x"
    book.save(path := tmp_path / "far.xlsx")
    tracemalloc.start()
    rows = list(read_table(path, ["title"]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert rows == [{"title": "Zoos help"}] and peak < 10 * 2**20
    monkeypatch.setattr("arena.files.workbooks.MAX_CELLS", 10_000)
    with pytest.raises(InputError, match="line 3000: over the limit"):
        list(read_table(path, ["title"]))


def test_a_number_has_a_reading_for_each_decimal_mark_that_fits():
    assert number_readings("1.287") == {".": 1.287, ",": 1287}
    assert (number_readings("0.287"), number_readings("1.287,5")) == ({".": 0.287}, {",": 1287.5})
    assert [whole_number(value) for value in ("1.200E+03", "1.200", 1.287)] == [1200, 1200, None]
    assert number_readings("high") == number_readings("") == number_readings("1.2.3") == {}
    assert {small_number(text) for text in ("0.7", "0,7", "70%", "70 %", ".70")} == {0.7}


@pytest.mark.parametrize("text", ["5", "March", "March 2015", "10:30", "01/02/2024", "14 Mar 2015 10:00 XYZ"])
def test_an_incomplete_or_ambiguous_date_is_not_filled_in(text):
    assert seconds_of(text) is None


def test_an_exported_table_holds_no_control_character_and_none_hides_a_formula():
    assert csv_text([["a\0b\x1b[31m\x07c\td", "\0=1+1"]]) == "abc\td,'=1+1\r\n"
