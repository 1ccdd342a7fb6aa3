"""Running async work from plain code, also inside a notebook, whose own event loop is already running."""

import asyncio
import signal
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import Context
from typing import Any, TypeVar

T = TypeVar("T")


terminated = threading.Event()
"""Set while work winds down after SIGTERM."""


def interrupt_on_sigterm() -> None:
    """Schedulers and `kill` send it. SIGINT can't stand in for it, since a background job ignores that."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


async def _until_terminated(work: Coroutine[Any, Any, T]) -> T:
    """An exception raised from the signal could land in the middle of a commit, so cancel instead."""
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not (task and in_main_thread and signal.getsignal(signal.SIGTERM) is signal.default_int_handler):
        return await work

    def wind_down(*_: object) -> None:
        if not terminated.is_set():  # it may be sent to the process and to its group
            terminated.set()
            loop.call_soon_threadsafe(task.cancel)

    signal.signal(signal.SIGTERM, wind_down)
    try:
        return await work
    finally:
        interrupt_on_sigterm()
        terminated.clear()


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def run_to_end(work: Coroutine[Any, Any, T]) -> T:
    """Like ``asyncio.run``, starting from an empty call path."""
    if not _loop_is_running():
        try:
            return Context().run(asyncio.run, _until_terminated(work))
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
    started: Future[asyncio.Task[T]] = Future()

    async def cancellable() -> T:
        task = asyncio.ensure_future(work)
        started.set_result(task)
        return await task

    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(Context().run, asyncio.run, cancellable())
        try:
            return outcome.result()
        except KeyboardInterrupt:
            task = started.result()
            task.get_loop().call_soon_threadsafe(task.cancel)
            raise
