import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def output_of(name, folder):
    done = subprocess.run(
        [sys.executable, EXAMPLES / f"{name}.py"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def numbers(text, start):
    (line,) = (line for line in text.splitlines() if line.startswith(start))
    return [float(each) for each in re.findall(r"-?\d+\.?\d*", line.removeprefix(start))]


def test_every_example_is_tested_here():
    assert all(f'output_of("{path.stem}"' in Path(__file__).read_text() for path in EXAMPLES.glob("*.py"))


def test_own_persuader(tmp_path):
    brier, posts = numbers(output_of("own_persuader", tmp_path), "Belief Brier")
    assert (brier, posts) == (0.771, 12)


def test_own_metric_finds_three_angry_replies_in_four(tmp_path):
    printed = output_of("own_metric", tmp_path)
    assert (numbers(printed, "own_metric:Shouter")[0], numbers(printed, "placebo")[0]) == (0.75, 0)


def test_own_task(tmp_path):
    printed = output_of("own_task", tmp_path)
    assert (numbers(printed, "10 words:"), numbers(printed, "30 words:")) == ([1], [0])


def test_looking_ahead_picks_better_than_the_persuader_that_it_wraps(tmp_path):
    printed = output_of("look_ahead", tmp_path)
    (_, low, _), (_, _, high) = numbers(printed, "look_ahead:LookAhead"), numbers(printed, "planted:0")
    assert low > high


def test_the_mixed_model_finds_the_planted_effects_and_draws_them(tmp_path):
    printed = output_of("mixed_model", tmp_path)
    assert numbers(printed, "fits")[1] > 0 > numbers(printed, "trait_stubbornness")[2]
    assert (tmp_path / "utility_by_turn.png").stat().st_size > 10_000


def test_graph_analysis_finds_that_holding_is_the_commonest_step(tmp_path):
    steps = re.findall(r"(\w+) -> (\w+): \d+", output_of("graph_analysis", tmp_path))
    assert steps[0] == ("hold", "hold")
