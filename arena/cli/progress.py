"""A run's progress on the terminal: a bar where there is one, a line now and then in a log."""

import sys
import time
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    Task,
    TextColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from arena.cli.tables import console, print_note, print_table
from arena.cli.transcript import print_node
from arena.core.episode import Node
from arena.llm.registry import ModelRegistry
from arena.runner.batch import Watcher
from arena.runner.paying import warnings_before_paying
from arena.runner.plan import Plan

LOG_SECONDS = 15


class _Spending(ProgressColumn):
    registry: ModelRegistry | None = None

    def text(self) -> str:
        if self.registry is None:
            return ""
        meter = self.registry.meter
        cost = f", ${meter.usd:,.2f}" if meter.usd else ""
        batched = f", {meter.batched:,} waiting in batches" if meter.batched else ""
        return f"{meter.calls:,} calls, {meter.tokens:,} tokens{cost}{batched}"

    def render(self, task: Task) -> Text:
        return Text(self.text())


class LiveProgress(Watcher):
    def __init__(self) -> None:
        self._spending = _Spending()
        self._bar = Progress(
            TextColumn("episodes"),
            BarColumn(bar_width=20),
            MofNCompleteColumn(),
            self._spending,
            TimeRemainingColumn(),
            TextColumn("left"),
            # Sharing the console lets a transcript scroll above the bar.
            console=console() if sys.stdout.isatty() else Console(stderr=True),
            disable=not sys.stderr.isatty(),
            redirect_stdout=sys.stdout.isatty(),
            refresh_per_second=2,
            speed_estimate_period=1800,
            transient=True,
        )
        self._logged = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._bar.stop()

    def begin(self, plan: Plan, unfinished: int) -> None:
        for table in plan.manifest.tables:
            if not table.headline:
                print_table(table)
        for warning in warnings_before_paying(plan) if unfinished else ():
            print_note(f"\n{warning}", "yellow")
        print_note(f"\n{plan.folder}: {unfinished:,} of {plan.size:,} episodes to play.")
        for finished in self._bar.task_ids:  # a live run, before its exam
            self._bar.remove_task(finished)
        self._bar.add_task("", total=unfinished)
        self._bar.start()

    def connect(self, registry: ModelRegistry) -> None:
        self._spending.registry = registry

    def hear(self, node: Node) -> None:
        print_node(node)

    def advance(self, episodes: int = 1) -> None:
        task = self._bar.tasks[-1]
        self._bar.advance(task.id, episodes)
        if (
            self._bar.disable
            and episodes
            and (task.finished or time.monotonic() - self._logged > LOG_SECONDS)
        ):
            self._logged = time.monotonic()
            left = f"{task.time_remaining:,.0f} s left" if task.time_remaining else ""
            parts = f"{task.completed:,.0f}/{task.total:,.0f} episodes", self._spending.text(), left
            print(", ".join(filter(None, parts)), file=sys.stderr)
