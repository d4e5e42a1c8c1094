"""This machine's cores, and work on another of them."""

import os
import threading
from collections.abc import Callable, Iterator
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_background(work: Callable[[], T]) -> Callable[[], T]:
    """Returns what waits for the result. Unlike an executor's, the thread never delays an exit."""
    ended: SimpleQueue[T | BaseException] = SimpleQueue()

    def run() -> None:
        try:
            ended.put(work())
        except BaseException as error:
            ended.put(error)

    def wait() -> T:
        if isinstance(result := ended.get(), BaseException):
            raise result
        return result

    threading.Thread(target=run, daemon=True).start()
    return wait


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Makes each item in the background while the one before it is in use."""
    fetch = partial(next, items, None)
    coming = in_background(fetch)
    while (item := coming()) is not None:
        coming = in_background(fetch)
        yield item
