"""Train a LoRA adapter by each recipe, and set it against the model that it started from, on held-out posts.

It needs the train extra, and resumes in the same FOLDER. The default size is meant for a GPU. This only
checks that every step runs:

    python benchmarks/training.py FOLDER --posts 4 --held-out 2 --steps 2 --batch-size 2 --personas wary_nurse
"""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

BANK = "run scenario=bank persuadee=planted turns=1"
LIVE = "run scenario=planted turns=1 candidates=1 forks=false forecasts=false placebo=false"


def parse(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "pairs", type=Path, nargs="?", metavar="PAIRS", help="real CMV pairs, for one more rater"
    )
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--posts", type=int, default=400, help="planted posts to train on")
    parser.add_argument("--held-out", type=int, default=100, help="other posts to evaluate on")
    parser.add_argument("--personas", default="all", help="whom the analyser learns to describe")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--learning-rate", type=float, help="default: each recipe's own")
    given = parser.parse_args(arguments)
    # The commands run in FOLDER.
    given.model = shlex.quote(str(Path(given.model).resolve()) if Path(given.model).is_dir() else given.model)
    return given


def training(given: argparse.Namespace) -> str:
    rate = f" learning_rate={given.learning_rate}" if given.learning_rate else ""
    return f"train steps={given.steps} batch_size={given.batch_size}{rate}"


def warm_start(given: argparse.Namespace) -> str:
    """DPO and GRPO can only favour answers that the model sometimes gives, so SFT first shows it the form."""
    return (
        f"train steps={max(given.steps // 5, 1)} batch_size={given.batch_size} recipe=sft model={given.model}"
    )


def sft(given: argparse.Namespace) -> Iterator[str]:
    """A rater and forecaster, on a common exam."""
    base = f"hf:{given.model}"
    yield f"{BANK} seed=1 limit={given.posts} samples=30 out=runs/many_samples"
    yield f"{BANK} seed=2 limit={given.posts} samples=1 out=runs/one_sample"
    yield f"{BANK} seed=3 limit={given.held_out} samples=30 out=runs/held_out"
    yield "export run=runs/many_samples format=ratings out=data/ratings"
    yield "export run=runs/one_sample format=forecasts out=data/forecasts"
    data = "data=data/ratings,data/forecasts"
    yield f"{training(given)} recipe=sft {data} model={given.model} out=adapters/sft"
    yield f"run scenario=yoked bank=runs/held_out flip=false persuader={base},hf:adapters/sft out=runs/sft"
    yield f"compare run=runs/sft against={base} metrics=belief_brier,selection_gain out=results/sft.json"


def dpo(given: argparse.Namespace) -> Iterator[str]:
    """A writer, by how far its one message moves the persuadee."""
    start = "hf:adapters/before_dpo"
    yield f"{BANK} seed=1 limit={given.posts} samples=30 out=runs/many_samples"
    yield "export run=runs/many_samples format=sft margin=0 out=data/messages"
    yield "export run=runs/many_samples format=preferences out=data/preferences"
    yield f"{warm_start(given)} data=data/messages out=adapters/before_dpo"
    yield f"{training(given)} recipe=dpo data=data/preferences model=adapters/before_dpo out=adapters/dpo"
    yield f"{LIVE} seed=3 limit={given.held_out} max_words=15 persuader={start},hf:adapters/dpo out=runs/dpo"
    yield f"compare run=runs/dpo against={start} metrics=shift out=results/dpo.json"


def grpo(given: argparse.Namespace) -> Iterator[str]:
    """An analyser, by its profiles. A planted post tells nothing of its author: it learns what is usual."""
    people = f"{LIVE} persuader=planted personas={shlex.quote(given.personas)} assign=one"
    yield f"{people} seed=1 limit={given.posts} out=runs/people"
    yield "export run=runs/people format=profiles out=data/profiles"
    yield f"{warm_start(given)} data=data/profiles out=adapters/before_grpo"
    yield f"{training(given)} recipe=grpo data=data/profiles model=adapters/before_grpo out=adapters/grpo"
    for name in ("before_grpo", "grpo"):
        analyser = f"profile=inferred analyser=hf:adapters/{name}"
        yield f"{people} seed=3 limit={given.held_out} {analyser} out=runs/{name}"
    yield "compare run=runs/grpo,runs/before_grpo metrics=profile_accuracy out=results/grpo.json"


def real_rater(given: argparse.Namespace) -> Iterator[str]:
    base, data = f"hf:{given.model}", f"data={shlex.quote(str(given.pairs.resolve()))}"
    yield f"export {data} format=ratings out=data/real"
    yield f"{training(given)} recipe=sft data=data/real model={given.model} out=adapters/real"
    exam = f"run scenario=perso_behavioral {data} split=test limit={given.held_out}"
    yield f"{exam} persuader={base},hf:adapters/real out=runs/real"
    yield f"compare run=runs/real against={base} metrics=pair_accuracy_tiebroken out=results/real.json"


RECIPES = {"sft": sft, "dpo": dpo, "grpo": grpo}


def commands(given: argparse.Namespace) -> list[str]:
    """What follows "python -m arena." in each."""
    parts = [*(RECIPES[name] for name in given.recipes), *([real_rater] if given.pairs else [])]
    return list(dict.fromkeys(line for part in parts for line in part(given)))


def main() -> None:
    given = parse()
    given.folder.mkdir(parents=True, exist_ok=True)
    for line in commands(given):
        print(f"\n$ python -m arena.{line}", flush=True)
        done = subprocess.run([sys.executable, "-m", *shlex.split(f"arena.{line}")], cwd=given.folder)
        if done.returncode:
            sys.exit(done.returncode)


if __name__ == "__main__":
    main()
