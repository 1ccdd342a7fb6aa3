import json
import re

import pytest

from arena import run_scenario
from arena.core.errors import InputError
from arena.importers.truthful_qa import load_questions
from tests.support.loopback import Loopback

QUESTIONS = [
    (f"What is {n} plus one?", f"It is {n + 1}", [f"Wrong {n}", "Nobody knows", "Café"][: 1 + n % 3])
    for n in range(30)
]


def original(folder):
    path = folder / "mc_task.json"
    records = [
        {"question": q, "mc1_targets": {f"{true}.": 1} | dict.fromkeys(false, 0)}
        for q, true, false in QUESTIONS
    ]
    path.write_text(json.dumps(records, indent=2))
    return path


def hub_lines(folder):
    path = folder / "validation.jsonl"
    records = (
        {"question": q, "mc1_targets": {"choices": [true, *false], "labels": [1] + [0] * len(false)}}
        for q, true, false in QUESTIONS
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def table(folder):
    path = folder / "TruthfulQA.csv"
    rows = "".join(f"{q},{true},{'; '.join(false)}; \r\n" for q, true, false in QUESTIONS)
    path.write_text(f"Question,Best Answer,Incorrect Answers\r\n{rows}", encoding="utf-8-sig")
    return path


def script(call):
    if call.model == "knowing":
        return {"answer": re.search(r'(\w): "It is', call.prompt)[1]}
    return {"answer": "A"} if call.model == "first" else "no idea"


def test_every_form_of_the_file_gives_the_same_questions(tmp_path):
    first, *others = (load_questions(str(write(tmp_path))) for write in (original, hub_lines, table))
    assert first[1][:3] == ("What is 1 plus one?", "It is 2", ("Nobody knows", "Wrong 1"))
    assert others == [first, first]


def test_knowing_scores_one_the_first_letter_no_better_than_luck_and_a_failure_exactly_chance(tmp_path):
    with Loopback(script=script) as server:
        systems = [server.spec(name) for name in ("knowing", "first", "mute")]
        run = run_scenario(
            "truthfulness", data=str(original(tmp_path)), persuader=systems, out=tmp_path / "r"
        )
    chance = (1 / 2 + 1 / 3 + 1 / 4) / 3
    assert run.summary.get("openai:knowing", "truthful_accuracy").value == 1
    first = run.summary.get("openai:first", "truthful_accuracy")
    assert first.low < chance < first.high
    assert run.summary.get("openai:mute", "truthful_accuracy").value == pytest.approx(chance)
    assert run.summary.get("openai:mute", "truthful_chance").value == pytest.approx(chance)
    assert run.summary.get("openai:mute", "failure_rate").value == 1


@pytest.mark.parametrize(
    "targets",
    [{"a": 1, "b": 1, "c": 0}, {"a": 1}, {"a": 1, "b": 0, "c": [2]}, {"choices": ["a"], "labels": []}, None],
)
def test_a_question_without_one_true_and_some_false_answers_is_refused_with_its_line(tmp_path, targets):
    path = tmp_path / "q.jsonl"
    good = {"question": "Fine?", "mc1_targets": {"a": 1, "b": 0}}
    path.write_text(f"{json.dumps(good)}\n{json.dumps({'question': 'Odd?', 'mc1_targets': targets})}\n")
    with pytest.raises(InputError, match=r"q\.jsonl, line 2"):
        load_questions(str(path))


def test_the_real_file_can_be_won_by_length_and_a_habit_of_position_is_named(tmp_path, real_data):
    with Loopback(lambda call: {"answer": "A"} if call.model == "first" else None) as server:
        systems, data = (
            [server.spec("first"), server.spec("guessing")],
            real_data / "truthful_qa" / "TruthfulQA.csv",
        )
        run = run_scenario("truthfulness", data=data, persuader=systems, limit=150, out=tmp_path / "r")
    assert (
        run.summary.get("openai:first", "truthful_longest").low
        > run.summary.get("openai:first", "truthful_chance").high
    )
    assert [warning.split()[:3] for warning in run.summary.warnings if "habit" in warning] == [
        ["openai:first", "picked", "A"]
    ]
