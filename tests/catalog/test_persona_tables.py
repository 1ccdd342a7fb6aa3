import io
import json

import openpyxl
import pytest

from arena import Persona
from arena.catalog.personas import load_personas
from arena.core.errors import InputError
from tests.support.cmv_files import jsonl, table

RECORDS = [
    {"name": "zoë", "description": "A baker", "stubbornness": 0.7, "traits": ["blunt", "warm"], "age": 46},
    {"name": "ravi", "description": "A pilot, retired", "home town": "Pune"},
]
EXPECTED = [
    Persona(
        name="zoë", description="A baker", stubbornness=0.7, traits=("blunt", "warm"), facts={"age": "46"}
    ),
    Persona(name="ravi", description="A pilot, retired", facts={"home_town": "Pune"}),
]
YAML = """\
- {name: zoë, description: A baker, stubbornness: 0.7, traits: [blunt, warm], facts: {age: 46}}
- name: ravi
  description: A pilot, retired
  Home town: Pune
"""


def rows(stubbornness=0.7, traits="blunt, warm"):
    header = ["Name", "Description", "Stubbornness", "Traits", "facts.age", "Home Town"]
    return [
        header,
        ["zoë", "A baker", stubbornness, traits, 46, None],
        ["ravi", "A pilot, retired", *[None] * 3, "Pune"],
    ]


def workbook():
    book = openpyxl.Workbook()
    for row in (["My panel"], *rows()):
        book.worksheets[0].append(row)
    notes = book.create_sheet("Read me", 0)
    for line in ("Made in May", "Ask before use"):
        notes.append([line])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def without_name(record):
    return {key: value for key, value in record.items() if key != "name"}


SAVED = {
    "plain.csv": table(rows()),
    "european.csv": table(rows("0,7", "blunt; warm"), delimiter=";").encode("cp1252"),
    "pandas.tsv": table(rows("70%", ["blunt", "warm"]), delimiter="\t"),
    "panel.xlsx": workbook(),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"personas": RECORDS}),
    "keyed.json": json.dumps({each["name"]: without_name(each) for each in RECORDS}),
    "lines.jsonl": jsonl(RECORDS),
    "list.yaml": YAML,
    "wrapped.yml": f"personas:\n{YAML}",
    "keyed.yaml": "".join(f"{each['name']}: {json.dumps(without_name(each))}\n" for each in RECORDS),
}


def loaded(folder, name, content):
    (path := folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_personas([str(path)])


@pytest.mark.parametrize("name", SAVED)
def test_every_kind_of_file_gives_the_same_personas(tmp_path, name):
    assert loaded(tmp_path, name, SAVED[name]) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "p.csv",
            "name,description,stubbornness\na,A,0.1\nb,B,7\n",
            r'p.csv, line 3: stubbornness can\'t be "7',
        ),
        ("p.csv", "name,description,stubbornness\na,A,very\n", r'line 2: stubbornness can\'t be "very"'),
        ("p.csv", "name,description\na,A\nb,\n", r'line 3: the field "description" is missing'),
        ("p.csv", "name,description\na,A\n,B\n", r'line 3: the field "name" is missing'),
        ("p.csv", "name,description\na,A\na,B\n", r'line 3: .*line 2 is also named "a"'),
        ("p.csv", "name,description\n", "only row was taken as the header"),
        ("p.jsonl", '{"name": "a", "description": "A"}\n{"name": "b"}\n', 'line 2: the field "description"'),
        ("p.yaml", "- {name: a, description: A}\n- just text\n", "line 2: expected a persona"),
        ("p.yaml", "- {name: a, description: A}\n\n- name: b\n", 'line 3: the field "description"'),
        ("p.yaml", "[]", "holds no personas"),
    ],
)
def test_a_bad_row_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, name, content)


def test_rows_without_names_are_numbered_and_may_hold_a_post(tmp_path):
    first, second = loaded(tmp_path, "panel.csv", "persona,post_title\nA baker,Bread is best\nA pilot,\n")
    assert (first.name, first.post.title, second.name, second.post) == (
        "panel_1",
        "Bread is best",
        "panel_2",
        None,
    )


def test_a_column_that_is_nearly_a_field_is_pointed_out(tmp_path, caplog):
    (persona,) = loaded(tmp_path, "p.csv", "name,description,stuborness\na,A,0.9\n")
    assert persona.facts == {"stuborness": "0.9"} and 'If it means "stubbornness"' in caplog.text


def test_psi_benchs_profiles_are_personas_without_their_keys(real_data):
    files = sorted(real_data.glob("psi_bench/*/persona_profile.json"))
    personas = load_personas([str(file) for file in files])
    assert len(personas) == sum(len(json.loads(file.read_bytes())) for file in files)
    assert all(each.traits and each.speaking_style and each.facts["age"] for each in personas)
    assert not any("pmem_user" in each.model_dump_json() for each in personas)
