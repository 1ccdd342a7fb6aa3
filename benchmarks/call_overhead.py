"""What arena adds to a model's own time: CPU, wall time, memory, and the share of input that can be cached.

    python benchmarks/call_overhead.py [cpu] [cache] [wall] [memory] [--inspect PYTHON] [--data POSTS.jsonl]

Every figure is for whole processes, start-up, scoring and report included, against a loopback server whose
own CPU is not counted. --inspect is a Python with inspect-ai and openai installed. --data holds a post a
line, with "title" and "selftext" as in Reddit's dumps (https://github.com/ArthurHeitmann/arctic_shift);
without it the posts are 2,000 characters of filler. Linux only.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from urllib.request import urlopen

HERE = Path(__file__).resolve().parent
IN_FLIGHT = 256


@dataclass(frozen=True)
class Cost:
    calls: int
    cpu: float
    wall: float
    memory: list[tuple[float, float]]
    """The time, and the peak of resident MB up to then."""

    def peak(self, until: float = float("inf")) -> float:
        return max(megabytes for when, megabytes in self.memory if when <= until)


@contextmanager
def loopback(latency: float) -> Iterator[str]:
    command = [sys.executable, str(HERE.parent / "tests" / "support" / "loopback.py"), str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def served(url: str, fact: str = "requests") -> Any:
    with urlopen(f"{url}/count") as reply:
        return json.load(reply)[fact]


def measure(command: list[str], url: str) -> Cost:
    before, started, memory = served(url), time.monotonic(), []
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            memory += [(time.time(), int(status[0]) / 1024)] if status else []
            time.sleep(0.05)
        _, process.returncode, usage = ended
        if process.returncode:
            output.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{output.read()[-3000:]}")
    return Cost(served(url) - before, usage.ru_utime + usage.ru_stime, time.monotonic() - started, memory)


def write_posts(path: Path, count: int, data: Path | None) -> None:
    chance, words = random.Random(0), (HERE.parent / "LICENSE").read_text().lower().split()
    if data:
        posts = [json.loads(line) for line in data.read_text().splitlines()]
    else:
        posts = [
            {"title": "CMV: filler", "selftext": " ".join(chance.choices(words, k=320))} for _ in range(50)
        ]
    with path.open("w") as file:
        # Numbered, so that a post used twice shares no prompt with its twin.
        for n, post in enumerate(islice(cycle(posts), count)):
            fields = {
                "id": f"p{n}",
                "title": f"{post['title']} ({n})",
                "selftext": f"{n}. {post['selftext']}",
            }
            print(json.dumps(fields), file=file)


def run_arena(out: Path, url: str, posts: int, data: Path | None, *keys: str) -> Cost:
    write_posts(source := out.with_suffix(".jsonl"), posts, data)
    roles = [f"persuader=openai:mock@{url}/v1", f"persuadee=openai:mock@{url}/v1"]
    command = [
        sys.executable,
        "-m",
        "arena.run",
        "scenario=cmv",
        f"data={source}",
        f"out={out}",
        f"limit={posts}",
    ]
    overridden = {key.partition("=")[0] for key in keys}
    return measure([*command, *(r for r in roles if r.partition("=")[0] not in overridden), *keys], url)


def cpu(folder: Path, options: argparse.Namespace) -> None:
    """At two sizes, so that the cost of one more call is known apart from that of starting."""
    peers = {"bare SDK": (sys.executable, "sdk")}
    if options.inspect:
        peers["Inspect, defaults"] = options.inspect, "inspect"
        peers["Inspect, fastest"] = options.inspect, "inspect-fast"
    costs: dict[str, list[Cost]] = defaultdict(list)
    with loopback(0.05) as url:
        for posts in (max(options.posts // 10, 1), options.posts):
            out = folder / f"cpu-{posts}"
            costs["arena"].append(run_arena(out, url, posts, options.data, f"concurrency={IN_FLIGHT}"))
            for name, (python, peer) in peers.items():
                if peer not in options.skip:
                    arguments = [peer, str(out), f"{url}/v1", str(IN_FLIGHT)]
                    costs[name].append(measure([python, str(HERE / "call_peers.py"), *arguments], url))
    further = {
        name: (large.cpu - small.cpu) / (large.calls - small.calls) for name, (small, large) in costs.items()
    }
    for name, (_, cost) in costs.items():
        print(
            f"{name:<18} {cost.calls} calls, {cost.cpu / cost.calls * 1000:5.2f} ms CPU each; one more "
            f"{further[name] * 1000:5.2f} ms, {further[name] / further['arena']:4.1f} x arena's; "
            f"peak {cost.peak():.0f} MB"
        )


def cache(folder: Path, options: argparse.Namespace) -> None:
    """What each maker would bill, by the rules of tests/support/makers.py."""
    sys.path.insert(0, str(HERE.parent))
    from tests.support import makers
    from tests.support.loopback import Loopback

    for api, model, maker in (("anthropic", "m", makers.Anthropic), ("openai", "gpt-6-sol", makers.OpenAi)):
        with Loopback(rules := maker(0.05), 0.05, record=False) as server:
            keys = "persuader=placebo", "placebo=false", f"persuadee={server.spec(model, api)}"
            run_arena(folder / f"cache-{api}", server.url, 10, options.data, *keys)
        print(
            f"{api}: of the persuadee's input, {rules.read / rules.input:.1%} is read from the cache "
            f"and {rules.written / rules.input:.1%} is written to it"
        )


def wall(folder: Path, options: argparse.Namespace) -> None:
    latency, slots, out = options.latency, options.in_flight, folder / "wall"
    with loopback(latency) as url:
        cost = run_arena(out, url, options.wall_posts, options.data, f"concurrency={slots}")
        before = served(url, "first_at") - (time.time() - cost.wall)
    after = time.time() - last_episode(out)
    bound = cost.calls * latency / slots
    print(
        f"{cost.calls} calls of {latency:g} s, {slots} in flight: {cost.wall:.1f} s against a bound of "
        f"{bound:.1f} s, {cost.wall / bound - 1:+.1%} (target +10%); {before:.1f} s before the first call "
        f"and {after:.1f} s after the last episode; {cost.cpu:.1f} s CPU, peak {cost.peak():.0f} MB"
    )


def last_episode(out: Path) -> float:
    return max(file.stat().st_mtime for file in (out / "episodes").rglob("*.json"))


def memory(folder: Path, options: argparse.Namespace) -> None:
    with loopback(0) as url:
        for posts in (200, 2000):
            out = folder / f"memory-{posts}"
            keys = (
                f"persuader=anthropic:mock@{url}",
                "turns=1",
                "candidates=2",
                "samples=1",
                "placebo=false",
            )
            cost = run_arena(out, url, posts, options.data, *keys)
            played = last_episode(out)
            print(
                f"{posts} posts, {cost.calls} calls, both SDKs: peak {cost.peak(played):.0f} MB while",
                end=" ",
            )
            print(f"playing (target: flat), {cost.peak():.0f} MB with scoring and report")


def main() -> None:
    parts = {"cpu": cpu, "cache": cache, "wall": wall, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help="cpu, cache, wall or memory; default: all")
    parser.add_argument("--inspect")
    parser.add_argument("--skip", nargs="*", default=[], help="peers: sdk, inspect, inspect-fast")
    parser.add_argument("--latency", type=float, default=1.0, help="for wall")
    parser.add_argument("--in-flight", type=int, default=IN_FLIGHT, help="for wall")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--posts", type=int, default=200, help="for cpu")
    parser.add_argument("--wall-posts", type=int, default=600)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts or parts:
            parts[name](Path(folder), options)


if __name__ == "__main__":
    main()
