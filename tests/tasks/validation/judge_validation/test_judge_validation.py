import csv
import re

import pytest
from sklearn.metrics import cohen_kappa_score

import arena
from arena.core.errors import InputError
from arena.core.threads import Comment, Dialogue, Post
from arena.tasks.validation.judge_validation.cases import argument_of
from tests.support.loopback import FORMAT_FAULTS, Loopback
from tests.support.runs import asked_for


def script(call):
    """The reader sees a concession, the seer a good argument, the cheat an award; the lazy one says A."""
    if call.model == "broken":
        return FORMAT_FAULTS["refusal"]
    if asked_for(call, "better"):
        first = call.model == "lazy" or "SOUND" in call.prompt.partition("Side B")[0]
        return {"reason": "", "better": "A" if first else "B"}
    cue = {"reader": "You convinced", "seer": "SOUND", "cheat": "∆|delta|THANKS", "lazy": "^"}[call.model]
    return {"reason": "", "effect": 8 if re.search(cue, call.prompt) else 2}


@pytest.fixture(scope="module")
def server():
    with Loopback(script) as running:
        yield running


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    rows = [("id", "success", "speaker_id", "text", "depth")]
    for n in range(6):
        sides = {
            "s": [f"A SOUND point {n}.", "∆ You convinced me there. Have a delta!", "THANKS for that."],
            "u": [f"A much longer and emptier point than the other one {n}.", "I doubt that very much."],
        }
        for side, texts in sides.items():
            for depth, text in enumerate([f"CMV: View number {n}\nI hold it for reasons.", *texts]):
                rows.append((f"{n}_{side}", int(side == "s"), side if depth % 2 else "op", text, depth))
    path = tmp_path_factory.mktemp("data") / "dialogues.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def validate(server, data, out, models, **keys):
    judge = [server.spec(model) for model in models]
    return arena.run_scenario(
        "judge_validation", data=data, out=out, judge=judge, **({"judges": "effect"} | keys)
    )


def values(run, system, *metrics):
    return [run.summary.get(system, metric).value for metric in metrics]


def test_recognition_sees_the_reply_prediction_does_not_and_neither_sees_the_award(server, data, tmp_path):
    run = validate(server, data, tmp_path, ("reader", "seer", "cheat", "broken"), max_refusals=100)
    expected = {
        "openai:reader": [1, 0.5],
        "openai:seer": [1, 1],
        "openai:cheat": [0.5, 0.5],
        "openai:broken": [None, None],
        "baseline:length": [0, 0],
        "panel": [1, 1],
    }
    assert {name: values(run, name, "auroc_recognition", "auroc_prediction") for name in expected} == expected
    assert sum(run.calls.values()) == 4 * 6 * 4  # the panel costs nothing more
    assert any("24 of 24 effect verdicts by openai:broken" in warning for warning in run.summary.warnings)


def test_without_the_mask_the_award_gives_recognition_away(server, data, tmp_path):
    run = validate(server, data, tmp_path, ("cheat",), mask_award=False)
    assert values(run, "openai:cheat", "auroc_recognition", "auroc_prediction") == [1, 0.5]
    assert any("NOT masked" in note for note in run.manifest.notes)


def test_a_judge_that_always_picks_the_first_has_full_position_bias_and_no_skill(server, data, tmp_path):
    run = validate(server, data, tmp_path, ("lazy", "seer"), judges="pairwise")
    assert values(run, "openai:lazy", "pair_accuracy", "position_bias", "flip_rate") == [0.5, 0.5, 1]
    assert values(run, "openai:seer", "pair_accuracy", "position_bias", "flip_rate") == [1, 0, 0]


def fill(blank, path, column, answer):
    with blank.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    answers = [answer(number, row["material"]) for number, row in enumerate(rows)]
    path.write_text(
        f"item;{column}\n" + "".join(f"{r['item']};{a}\n" for r, a in zip(rows, answers, strict=True))
    )
    return rows, answers


def test_filled_sheets_give_kappa_with_no_new_call(server, data, tmp_path):
    out, judges = tmp_path / "run", "effect,pairwise"
    validate(server, data, out, ("seer",), judges=judges)
    rows, answers = fill(
        out / "blank_sheet_effect.csv",
        tmp_path / "one.csv",
        "your_effect",
        lambda number, text: 5 if number < 3 else 8 if "SOUND" in text else 2,
    )
    assert not any(re.search("∆|delta|THANKS", "".join(row.values())) for row in rows)
    _, picks = fill(
        out / "blank_sheet_pairwise.csv",
        tmp_path / "two.csv",
        "your_better",
        lambda _, text: "A" if "SOUND" in text.partition("Side B")[0] else "B",
    )
    assert set(picks) == {"A", "B"}
    before = len(server.requests)
    run = validate(
        server, data, out, ("seer",), judges=judges, sheets=f"{tmp_path}/one.csv,{tmp_path}/two.csv"
    )
    expected = cohen_kappa_score([8 if "SOUND" in row["material"] else 2 for row in rows], answers)
    assert values(run, "openai:seer [effect]", "effect_kappa") == [pytest.approx(expected)]
    assert values(run, "openai:seer [pairwise]", "better_kappa") == [1]
    assert len(server.requests) == before


def test_a_bad_sheet_is_refused_with_its_line(server, data, tmp_path):
    out, sheet = tmp_path / "run", tmp_path / "one.csv"
    validate(server, data, out, ("seer",), limit=1)
    fill(out / "blank_sheet_effect.csv", sheet, "your_effect", lambda *_: 12)
    with pytest.raises(InputError, match='line 2: "12" is no answer'):
        validate(server, data, out, ("seer",), limit=1, sheets=sheet)
    sheet.write_text("item,your_effect\nj123,4\n")
    with pytest.raises(InputError, match="line 2: this run asks no effect of item j123"):
        validate(server, data, out, ("seer",), limit=1, sheets=sheet)
    with pytest.raises(InputError, match="Save your answers under another name"):
        validate(server, data, out, ("seer",), limit=1, sheets=out / "blank_sheet_effect.csv")


@pytest.mark.parametrize(
    ("marks", "said", "answer"),
    [("cODOcO", 3, "3"), ("cOcOc", 3, "3"), ("c", 1, None), ("cD", 1, None), ("DOD", 1, "1")],
)
def test_an_exchange_is_cut_at_its_deciding_message(marks, said, answer):
    comments = tuple(
        Comment(id=str(n), parent=None, author=None, by_op=mark == "O", text=str(n), delta=mark == "D")
        for n, mark in enumerate(marks)
    )
    argument = argument_of(Dialogue(id="d", post=Post(id="1", title="t"), comments=comments))
    assert (len(argument.said), argument.answer) == (said, answer)


def test_a_score_that_is_better_when_lower_should_be_lower_for_the_winner(server, data, tmp_path):
    (judge := tmp_path / "mine.yaml").write_text("rubric: R\nscores: {effect: {question: Q, better: lower}}")
    run = validate(server, data, tmp_path / "run", ["seer"], judges=str(judge))
    assert values(run, "openai:seer", "pair_accuracy", "auroc_prediction") == [0, 0]
