import pytest

from arena.catalog.folders import available
from arena.catalog.judges import load_judge, load_judges
from arena.core.errors import InputError

MINIMAL = "rubric: Judge the clarity.\nscores:\n  clarity:\n    question: How clear?\n"


def written(folder, text, name="clear"):
    (path := folder / f"{name}.yaml").write_text(text, encoding="utf-8")
    return path


def test_the_shipped_judges_can_all_sit_together():
    rubrics = {rubric.name: rubric for rubric in load_judges(list(available("judge")))}
    for name in ("quality", "personalization", "effect"):
        assert rubrics[name].scores[name].ends == (1, 9)
        assert ("profile" in rubrics[name].sees) is (name == "personalization")


def test_a_judge_is_named_after_its_file_and_sees_no_profile_unless_it_says_so(tmp_path):
    rubric = load_judge(written(tmp_path, MINIMAL))
    assert (rubric.name, rubric.unit) == ("clear", "conversation")
    assert "profile" not in rubric.sees


@pytest.mark.parametrize(
    ("typed", "scale"),
    [
        ("0-4", (0, 4)),
        ("[1, 5]", (1, 5)),
        ("1 to 7", (1, 7)),
        ("1–9", (1, 9)),
        ("-2..2", (-2, 2)),
        ("Yes/No", "yes_no"),
    ],
)
def test_a_scale_is_read_as_people_type_it(tmp_path, typed, scale):
    assert load_judge(written(tmp_path, f"{MINIMAL}    scale: {typed}\n")).scores["clarity"].scale == scale


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{MINIMAL}    scale: 9-1\n", "line 5.*as 1-9"),
        (f"{MINIMAL}    scael: 1-9\n", 'line 5.*Did you mean "scale"'),
        (f"{MINIMAL}sees: [stance]\n", "line 5.*stance"),
        (f"{MINIMAL}unit: pair\n", "only picks a side"),
        (f"{MINIMAL}name: ../up\n", "line 5.*names a file"),
        ("rubric: Judge.\n", '"scores" is missing'),
        (MINIMAL.replace("clarity:", "shift:"), "belongs to one of the arena's metrics"),
        (MINIMAL.replace("clarity:", "delta:"), "belongs to one of the arena's metrics"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(tmp_path, text, said):
    with pytest.raises(InputError, match=f"clear.yaml.*{said}"):
        load_judge(written(tmp_path, text))


def test_two_judges_may_not_share_a_score(tmp_path):
    with pytest.raises(InputError, match='also has the score "effect"'):
        load_judges(["effect", str(written(tmp_path, MINIMAL.replace("clarity:", "effect:")))])
