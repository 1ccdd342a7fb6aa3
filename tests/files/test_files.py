import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.files.archives import zstd
from arena.files.records import read_records
from arena.files.tables import read_table
from arena.importers import load_posts, load_threads
from tests.support.cmv_files import ALL_FORMATS, COMMENTS, POST, TITLE, jsonl, save, submission, table

DUMP = jsonl([submission(), *COMMENTS]).encode()
ROWS = [["title", "text"], [TITLE, POST], ['Tea, "black"; hot', "Yes"]]


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._data", b"\0\5")
        archive.writestr("set/data", content)
    return buffer.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, body in (("./README", b"About"), ("./set/data", content)):
            member = tarfile.TarInfo(name)
            member.size = len(body)
            archive.addfile(member, io.BytesIO(body))
    return buffer.getvalue()


def long_window(content):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28}, level=None)
    return packer.compress(content) + packer.flush()


def workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(["These are my notes"])
    sheet = book.create_sheet("Posts")
    for row in rows:
        sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": long_window,
    "zip": zipped,
    "tar": tarred,
    "bz2 in tar.bz2": lambda content: bz2.compress(tarred(bz2.compress(content))),
    "zip in tar.gz": lambda content: gzip.compress(tarred(zipped(content))),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_packing_changes_nothing(tmp_path, packer):
    assert load_threads(save(tmp_path, PACKERS[packer](DUMP))) == load_threads(save(tmp_path, DUMP))


@pytest.mark.parametrize("packer", [name for name in PACKERS if name != "tar"])
@pytest.mark.parametrize("missing", [1, 9, 150])
def test_a_truncated_archive_is_refused_even_when_bad_lines_are_skipped(tmp_path, packer, missing):
    with pytest.raises(InputError, match="cut short or damaged"):
        load_threads(save(tmp_path, PACKERS[packer](DUMP)[:-missing], skip_bad_lines=True))


@pytest.mark.parametrize("size", [1024, 1100, 1800, 1536 + -(-len(DUMP) // 512) * 512])
def test_a_tar_cut_anywhere_before_its_end_marker_is_refused(tmp_path, size):
    with pytest.raises(InputError, match="cut short or damaged"):
        load_threads(save(tmp_path, tarred(DUMP)[:size]))


SAVED = {
    "semicolons": table(ROWS, delimiter=";"),
    "tabs": table(ROWS, delimiter="\t"),
    "pipes": table(ROWS, delimiter="|"),
    "sep line": "sep=;\r\n" + table(ROWS, delimiter=";"),
    "bom": table(ROWS).encode("utf-8-sig"),
    "utf-16": table(ROWS, delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": table(ROWS).encode("utf-16-le"),
    "windows-1252": table(ROWS).encode("cp1252"),
    "old line ends": table(ROWS, lineterminator="\n").replace("\n", "\r"),
    "a title above": "Title\nPosts, as of May\n\n" + table(ROWS),
    "case and spaces": table([[" TITLE ", "Text"], *ROWS[1:]]),
    "empty rows and columns": table([[], *(["", *row, ""] for row in ROWS), ["", "", "", ""]]),
    "joined files": table([*ROWS[:2], ROWS[0], ROWS[2]]),
    "xlsx": workbook([["My posts"], [], *ROWS]),
    "zipped xlsx": zipped(workbook(ROWS)),
    "json": json.dumps([{"Title": title, "Text": text} for title, text in ROWS[1:]], indent=2),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_gives_the_same_posts(tmp_path, form):
    posts = load_posts(save(tmp_path, SAVED[form])).items
    assert sorted([post.title, post.text] for post in posts) == ROWS[1:]
    assert posts == load_posts(save(tmp_path, table(ROWS))).items


def test_another_encoding_can_be_named(tmp_path):
    options = save(tmp_path, "title\nКошки лучше\n".encode("cp1251"), encoding="cp1251")
    assert load_posts(options).items[0].title == "Кошки лучше"


def test_a_single_column_keeps_its_commas(tmp_path):
    assert load_posts(save(tmp_path, "title\nCats, not dogs\n")).items[0].title == "Cats, not dogs"


def test_rows_and_records_know_their_lines(tmp_path):
    rows = read_table(save(tmp_path, 'Sheet\nItem ID,Note\n1,"a\nb"\n\n2,c\n').data, ["item id"])
    assert [(row.line, row) for row in rows] == [
        (3, {"item_id": "1", "note": "a\nb"}),
        (6, {"item_id": "2", "note": "c"}),
    ]
    records = read_records(save(tmp_path, '[\n{"a": 1},\n\n{"a":\n2}\n]').data)
    assert [(record.line, record) for record in records] == [(2, {"a": 1}), (4, {"a": 2})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('title,text\nA,b\nC,"cut off', "line 3: not a valid row"),
        ("title,text\nA,b\nC,d,e\n", "line 3: 3 cells under 2 columns"),
        ("title,text\nA,b\n,d\n", "line 3: the title is empty"),
        ("title,Title\nA,b\n", "two columns are called"),
        ('[{"title": "A"},\n{"title": "B"}', "line 2: not valid JSON"),
        ('{"title": ' + "[" * 100_000 + "}", "line 1: nested more deeply"),
        (json.dumps({"title": "x" * 1_000_001}), "longer than the limit"),
        (b"\xd0\xcf\x11\xe0\0\0", "old Excel file"),
        ("", "no records"),
    ],
    ids=range(9),
)
def test_bad_input_names_its_place_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load_posts(save(tmp_path, content))


def test_line_length_and_archive_depth_have_limits(tmp_path, monkeypatch):
    content = DUMP
    for _ in range(7):
        content = gzip.compress(content)
    with pytest.raises(InputError, match="layers of archives"):
        load_posts(save(tmp_path, content))
    monkeypatch.setattr("arena.files.text.MAX_LINE", 50)
    with pytest.raises(InputError, match="line 1: longer than the limit"):
        load_posts(save(tmp_path, DUMP))


def test_a_mistyped_path_or_column_gets_a_suggestion(tmp_path):
    options = save(tmp_path, "item,scores\n1,2\n", "posts.csv")
    with pytest.raises(InputError, match=r'Did you mean "posts\.csv"'):
        load_posts(DataOptions(data=str(tmp_path / "post.csv")))
    with pytest.raises(InputError, match=r'no column "score"\. Did you mean "scores"'):
        list(read_table(options.data, ["item", "score"]))


FILES = [content.encode() for files in ALL_FORMATS.values() for content in files.values()]


@given(st.sampled_from(FILES), st.floats(0, 1), st.integers(0, 30), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path_factory, content, where, length, junk):
    cut = int(where * len(content))
    options = save(tmp_path_factory.getbasetemp(), content[:cut] + junk + content[cut + length :], "damaged")
    try:
        assert load_threads(options).items
    except InputError as error:
        assert "damaged" in str(error) and "\n" not in str(error)
