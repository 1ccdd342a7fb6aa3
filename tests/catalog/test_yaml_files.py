import codecs

import pytest

from arena.catalog.folders import available
from arena.catalog.personas import load_persona, load_personas
from arena.core.errors import InputError

CLEAN = (
    "name: zoë\ndescription: Says “no” a lot – ${oc.env:HOME} {{ 7 * 7 }}\ntraits: [no, on]\nbackground:\n"
)


def persona_from(tmp_path, content):
    path = tmp_path / "p.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_persona(path)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(": ", ":\u00a0").encode(),
        f"---\n\n{CLEAN}\n".replace("[no, on]", "no, on").encode(),
    ],
)
def test_a_persona_reads_the_same_however_it_was_saved(tmp_path, saved):
    persona = persona_from(tmp_path, saved)
    assert (persona.name, persona.traits, persona.background) == ("zoë", ("no", "on"), "")
    assert persona.description == "Says “no” a lot – ${oc.env:HOME} {{ 7 * 7 }}"


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "name: a\ndescription: b\nstuborness: 1\n",
            'line 3: unknown field "stuborness". Did you mean "stubbornness"',
        ),
        ("name: a\ndescription: b\nstubbornness: 7\n", 'line 3: stubbornness can\'t be "7"'),
        ("name: a\n", 'the field "description" is missing'),
        ("name: a\nname: b\n", "line 2: found duplicate key"),
        ("name: a\ndescription: one: two\n", "line 2: not valid YAML"),
        (
            "name: a\ndescription: b\npost:\n  titel: c\n",
            'line 4: unknown field "post.titel". Did you mean "title"',
        ),
        ("name: !!python/object/apply:len [[]]\n", "line 1: not valid YAML"),
        ("", "line 1: expected"),
        ("a: " + "[" * 5000, "nested deeper than the limit"),
        ("a: &a [*a]\n", "aliases expanded"),
        (BOMB, "aliases expanded"),
        (f"a: &a {'word ' * 2000}\nb: [{'*a, ' * 200}]", "1,000,000 characters, aliases expanded"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_named_with_its_line_and_cause(tmp_path, content, message):
    with pytest.raises(InputError) as raised:
        persona_from(tmp_path, content)
    assert str(raised.value).startswith(str(tmp_path / "p.yaml"))
    assert message in str(raised.value)


def test_the_users_own_folder_comes_before_the_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "personas").mkdir()
    (tmp_path / "personas" / "wary_nurse.yml").write_text("name: mine\ndescription: Mine.\n")
    assert [persona.name for persona in load_personas(["wary_nurse", "personas"])] == ["mine"]


def test_a_dozen_synthetic_personas_ship():
    personas = load_personas(["all"])
    assert len(personas) == len(available("persona")) >= 12
    assert all(persona.synthetic for persona in personas)
