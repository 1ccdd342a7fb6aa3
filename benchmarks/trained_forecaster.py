"""Train the small forecaster on a bank against grounded, and test it on held-out threads and on real people.

    python benchmarks/trained_forecaster.py FOLDER PAIRS [REAL ...] [--validate] [--posts N]

PAIRS is a file of real CMV pairs, whose replies are the candidates. Each REAL is data for scenario=replay:
CMV dialogues, belief traces or PersuasionForGood. It needs the train extra, and resumes in the same FOLDER.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FORECASTER, CONTROL = "trained-forecaster:models/forecaster", "trained-forecaster:models/control"
VALIDATION_SHARE = 0.4
"""Splits are nested, so with this share the test side is a quarter of the usual training side."""
AGAINST_BLIND = "against=baseline:blind metrics=belief_exact_skill,emotion_exact_skill,intent_exact_skill"


def exam_scenario() -> dict[str, object]:
    changed = [
        {
            "spec": f"benchmarks.reworded_replies:{name}",
            "name": name.lower(),
            "parameters": {"forecaster": FORECASTER},
        }
        for name in ("Reworded", "Stripped")
    ]
    named = [{"spec": FORECASTER, "name": "forecaster"}, {"spec": CONTROL, "name": "control"}]
    systems = [*named, *changed, "baseline:bayes"]
    return {"task": "yoked", "persuader": systems, "flip": False, "history_gain": False}


def commands(given: argparse.Namespace) -> Iterator[str]:
    """What follows "python -m arena." in each."""
    data = f"data={shlex.quote(str(given.pairs.resolve()))}"
    bank = f"run scenario=bank {data} persuader=baseline:real max_words=60 limit={given.posts}"
    split = f" split_share={VALIDATION_SHARE}" if given.validate else ""
    yield f"{bank} split=train samples=1 out=runs/train_bank"
    yield f"export run=runs/train_bank format=outcomes{split} out=data/outcomes"
    yield "train recipe=forecaster data=data/outcomes out=models/forecaster"
    yield "train recipe=forecaster data=data/outcomes shuffle_replies=true out=models/control"
    if given.validate:
        yield f"run scenario=exam.yaml bank=runs/train_bank split=test{split} out=runs/exam"
    else:
        yield f"{bank} split=test samples=4 out=runs/test_bank"
        yield "run scenario=exam.yaml bank=runs/test_bank out=runs/exam"
    yield f"compare run=runs/exam {AGAINST_BLIND},belief_skill out=exam.json"
    for path in () if given.validate else given.real:
        keys = f"data={shlex.quote(str(path.resolve()))} out={shlex.quote(f'runs/replay_{path.stem}')}"
        replay = f"run scenario=replay persuader={FORECASTER} leave_out_trained=true"
        yield f"{replay} limit={given.posts} {keys}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("pairs", type=Path, metavar="PAIRS")
    parser.add_argument("real", type=Path, nargs="*", metavar="REAL")
    parser.add_argument("--posts", type=int, default=1000, help="the most in each bank and each replay")
    parser.add_argument(
        "--validate",
        action="store_true",
        help="to choose a design: test on a part of the training posts, in a FOLDER of its own",
    )
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    (given.folder / "exam.yaml").write_text(json.dumps(exam_scenario(), indent=1), encoding="utf-8")
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    for line in commands(given):
        print(f"\n$ python -m arena.{line}", flush=True)
        command = [sys.executable, "-m", *shlex.split(f"arena.{line}")]
        if status := subprocess.run(
            command, cwd=given.folder, env=os.environ | {"PYTHONPATH": paths}
        ).returncode:
            sys.exit(status)


if __name__ == "__main__":
    main()
