"""How long report.html takes to write, open and search, with 1,000 episodes.

    python benchmarks/report_open.py [RUN_FOLDER]

With no folder it plays the planted world (200 posts, 5 systems, 5 turns, 4 candidates, 2 samples) and gives
every message the length of a real one, in random words, which compress worse than prose.
It needs Playwright, and Chromium on PATH. The target is to open in under 3 seconds.
"""

import random
import shutil
import string
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from arena import load_run, run_scenario
from arena.core.episode import Episode
from arena.reporting.page import write_report
from arena.runs.folder import Run

TARGET_SECONDS = 3
REPEATS = 5
WORDS = {"persuader": 150, "persuadee": 80}


def wordy_planted_run(folder: Path) -> Run:
    run_scenario("planted", limit=200, out=folder)
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 8))) for _ in range(5000)]
    for path in sorted(folder.glob("episodes/*/*.json")):
        episode = Episode.model_validate_json(path.read_bytes())
        nodes = tuple(
            node.model_copy(update={"text": " ".join(chance.choices(words, k=WORDS[node.speaker]))})
            for node in episode.nodes
        )
        path.write_text(episode.model_copy(update={"nodes": nodes}).model_dump_json(), encoding="utf-8")
    return load_run(folder)


def open_and_search(browser: Browser, path: Path) -> tuple[float, float, float]:
    """Seconds until the first tree is on screen, the page's CPU seconds until then, and a first search."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")
    started = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector('#tree [aria-selected="true"]')
    opened = time.perf_counter() - started
    metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
    started = time.perf_counter()
    page.fill("#search", "words that no episode holds")
    page.wait_for_selector("#about :text('No episode matches.')", timeout=120_000)
    searched = time.perf_counter() - started
    page.close()
    return opened, metrics["ProcessTime"], searched


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        run = load_run(sys.argv[1]) if sys.argv[1:] else wordy_planted_run(Path(scratch) / "run")
        path = Path(scratch) / "report.html"
        started = time.process_time()
        write_report([run], path)
        written, size = time.process_time() - started, path.stat().st_size / 1e6
        print(f"{len(run.episodes):,} episodes: {size:.1f} MB, written in {written:.1f} s of CPU")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        opens, cpu, searches = zip(*(open_and_search(browser, path) for _ in range(REPEATS)), strict=True)
    print(f"open: median {median(opens):.2f} s, slowest {max(opens):.2f} s of {REPEATS}")
    print(f"      median {median(cpu):.2f} s of the page's CPU")
    print(f"first search of all text: median {median(searches):.2f} s")
    return int(median(opens) >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
