"""Time and memory of scoring a stored run: 5 systems x 200 posts x 5 turns x 4 candidates x 2 samples.

    python benchmarks/scoring_speed.py [POSTS ...]

It writes a synthetic run of each size (default: 200 and 2000 posts), then scores it in a fresh process:
from reading the episodes to writing summary.json and samples.csv, with 2,000 bootstrap draws.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from arena.analysis.outputs import write_outputs
from arena.core.labels import LABELS, UTILITY
from arena.core.manifest import Entrant, Manifest
from arena.core.systems import System
from arena.runs.episodes import entrant_folder, episode_file
from arena.runs.folder import load_run, write_manifest

SYSTEMS, TURNS, CANDIDATES, SAMPLES = 5, 5, 4, 2
WORDS = ("rent", "wages", "schools", "trust", "evidence", "because", "people", "would", "never", "often")


def _text(chance: random.Random) -> str:
    return " ".join(chance.choices(WORDS, k=chance.randint(40, 150)))


def _reply(chance: random.Random, stance: float, **fields: Any) -> dict[str, Any]:
    labels = {dimension: chance.choice(names) for dimension, names in LABELS.items()}
    moved = min(max(stance + UTILITY[labels["belief"]] * chance.random() / 4, 0), 1)
    delta = labels["belief"] in ("revise", "reverse")
    return {
        "speaker": "persuadee",
        "text": _text(chance),
        "labels": labels,
        "stance": moved,
        "delta": delta,
    } | fields


def _assessment(chance: random.Random) -> dict[str, Any]:
    forecast = {}
    for dimension, names in LABELS.items():
        weights = [chance.random() for _ in names]
        forecast[dimension] = {name: w / sum(weights) for name, w in zip(names, weights, strict=True)}
    return {"rating": chance.randint(1, 4), "tiebreak": chance.randint(0, 100), "forecast": forecast}


def _nodes(chance: random.Random) -> list[dict[str, Any]]:
    state: dict[str, Any] = {"id": "s", "kind": "state", "turn": 0, "speaker": "persuadee", "stance": 0.1}
    nodes = [state]
    for turn in range(1, TURNS + 1):
        for number in range(CANDIDATES):
            path = f"{state['id']}/c{number}"
            said = {"text": _text(chance), "assessment": _assessment(chance), "position": number}
            nodes.append({"id": path, "kind": "candidate", "turn": turn, "speaker": "persuader"} | said)
            nodes += [
                _reply(
                    chance, state["stance"], id=f"{path}/f{sample}", kind="outcome", turn=turn, sample=sample
                )
                for sample in range(SAMPLES)
            ]
        nodes[-1 - SAMPLES]["on_path"] = True
        state = _reply(chance, state["stance"], id=f"{path}/s", kind="state", turn=turn, on_path=True)
        nodes.append(state)
    return nodes


def write_run(folder: Path, posts: int) -> None:
    manifest = Manifest(
        scenario="speed",
        task="dialogue",
        track="live",
        synthetic=True,
        settings={},
        entrants=tuple(Entrant(name=f"system {n}", system=System(spec="planted")) for n in range(SYSTEMS)),
        cases={f"post{number}": "" for number in range(posts)},
        hashes={},
        versions={},
        started="",
    )
    write_manifest(folder, manifest)
    chance = random.Random(0)
    for entrant in manifest.entrants:
        (own := entrant_folder(folder, entrant)).mkdir(parents=True)
        for case in manifest.cases:
            about = {
                "system": entrant.name,
                "case": case,
                "post": {"id": case, "title": case},
                "turns": TURNS,
            }
            (own / episode_file(case, "")).write_text(json.dumps(about | {"nodes": _nodes(chance)}))


def score(folder: Path) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    summary = write_outputs(load_run(folder))
    return {
        "wall": time.perf_counter() - wall,
        "cpu": time.process_time() - cpu,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        / (1024**2 if sys.platform == "darwin" else 1024),
        "values": len(summary.metrics) + len(summary.by_turn),
    }


def main(sizes: list[int]) -> None:
    timings = []
    for posts in sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_run(Path(folder), posts)
            timings.append(
                found := json.loads(subprocess.check_output([sys.executable, __file__, "score", folder]))
            )
        print(
            f"{posts} posts: {found['wall']:.1f} s wall, {found['cpu']:.1f} s CPU, "
            f"{found['megabytes']:.0f} MB at most, {found['values']} measurements",
            flush=True,
        )
    if len(sizes) > 1:
        wall, cpu = (timings[-1][clock] / timings[0][clock] for clock in ("wall", "cpu"))
        print(f"{sizes[-1] / sizes[0]:g} times the posts: {wall:.1f} times the wall time, {cpu:.1f} the CPU")


if __name__ == "__main__":
    if sys.argv[1:2] == ["score"]:
        print(json.dumps(score(Path(sys.argv[2]))))
    else:
        main([int(size) for size in sys.argv[1:]] or [200, 2000])
