"""Runs one job at a time off the event loop, in the order that keeps a prefix cache warm."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import takewhile
from operator import eq
from threading import Event, Lock
from typing import Generic, NamedTuple, TypeVar

from arena.core.call_path import current_path

ResultT = TypeVar("ResultT")
_FOLLOW_UP_SECONDS = 0.01


class _Job(NamedTuple, Generic[ResultT]):
    path: list[str]
    work: Callable[[], ResultT]
    outcome: Future[ResultT]


def _shared_steps(path: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(eq, path, other)))


class Worker(Generic[ResultT]):
    """Of the waiting jobs, the one whose call path is nearest to the last one's goes next.

    First come, first served would alternate between all open episodes, each evicting the others' prefixes.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="local-model")
        self._lock = Lock()
        self._waiting: list[_Job[ResultT]] = []
        self._last_path: list[str] = []

    async def run(self, work: Callable[[Callable[[], bool]], ResultT]) -> ResultT:
        """``work`` is given a function that tells whether its caller has stopped waiting."""
        abandoned = Event()
        job = _Job(current_path().split("/"), lambda: work(abandoned.is_set), Future[ResultT]())
        with self._lock:
            self._waiting.append(job)
        self._thread.submit(self._run_nearest)
        try:
            return await asyncio.wrap_future(job.outcome)
        finally:
            abandoned.set()

    def _run_nearest(self) -> None:
        time.sleep(_FOLLOW_UP_SECONDS)  # lets the caller of the last job ask its next question
        with self._lock:
            job = max(self._waiting, key=lambda job: _shared_steps(job.path, self._last_path))
            self._waiting.remove(job)
        if job.outcome.set_running_or_notify_cancel():
            self._last_path = job.path
            try:
                job.outcome.set_result(job.work())
            except Exception as error:
                job.outcome.set_exception(error)
