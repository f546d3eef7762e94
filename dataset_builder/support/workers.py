"""Spreads work over processes, without changing any result."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from itertools import islice
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any, Self, TypeVar

from dataset_builder.support.garbage import collect_garbage_seldom
from dataset_builder.support.interrupts import interrupt_deferred

T = TypeVar("T")
R = TypeVar("R")

_MOST_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more workers there."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """An ordered, lazy `map`. With one worker it runs in this process; otherwise processes start on first use."""

    def __init__(self, count: int = 1) -> None:
        self.count = count
        self._pool: ProcessPoolExecutor | None = None
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self._exits.__exit__(*exception)

    def map(self, function: Callable[[T], R], items: Iterable[T], at_once: int = 1) -> Iterator[R]:
        """Yields the function's result for each item, in order.

        A worker is sent `at_once` items at a time. More than one pays where each takes only milliseconds.
        """
        if self.count == 1:
            yield from map(function, items)
            return
        self._pool = self._pool or self._exits.enter_context(process_pool(self.count))
        # A short queue keeps memory flat when `items` is a stream.
        pending: deque[Future[list[R]]] = deque()
        waiting = iter(items)
        while batch := list(islice(waiting, at_once)):
            pending.append(self._pool.submit(_each, function, batch))
            if len(pending) > 2 * self.count:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _each(function: Callable[[T], R], items: list[T]) -> list[R]:
    return list(map(function, items))


class _Pool(ProcessPoolExecutor):
    def submit(self, *arguments: Any, **options: Any) -> Future[Any]:
        # Workers start here, and until one has run its initializer, Ctrl-C would make it print a traceback.
        with interrupt_deferred(), _script_hidden():
            return super().submit(*arguments, **options)


@contextmanager
def _script_hidden() -> Iterator[None]:
    """Hides the user's script from the processes that are started in the block.

    A spawned process runs its parent's script again, and most scripts have no `if __name__ == "__main__"` to stop that.
    Our workers need only what they can import.
    """
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


@contextmanager
def process_pool(count: int) -> Iterator[ProcessPoolExecutor]:
    """A pool whose processes end at once when the block does, or when this process is killed, even in the middle of a
    job.
    """
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
    pool = _Pool(count, context, initializer=_live_while_open, initargs=(lifeline,))
    try:
        yield pool
    except BrokenProcessPool as error:
        raise ChildProcessError(
            "A worker process ended abruptly, perhaps for lack of memory. "
            "Run this again, or with fewer --workers or num_proc"
        ) from error
    finally:
        held.close()
        pool.shutdown(cancel_futures=True)
        lifeline.close()


def _live_while_open(lifeline: Connection) -> None:
    """Sets a worker up, so that it exits as soon as the parent's end of the pipe is closed."""
    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.

    def exit_when_closed() -> None:
        wait([lifeline])
        os._exit(0)

    threading.Thread(target=exit_when_closed, daemon=True).start()
