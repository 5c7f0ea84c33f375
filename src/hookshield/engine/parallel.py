"""Spreading files over processes. Threads would not help: ast-grep holds the GIL."""

from __future__ import annotations

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

_T = TypeVar("_T")
_CHUNK = 12
_WORTH_A_POOL_SECONDS = 0.15

# Forked workers inherit this, so neither the work nor the files have to be pickled.
_work: Callable[[int], Any]
_is_worker = False


def map_over(
    work: Callable[[int], _T], count: int, progress: Callable[[int, int], None] | None
) -> list[_T]:
    """`work(n)` for each n below `count`, in order."""
    results: list[_T] = []
    for chunk in _in_chunks(work, count):
        results += chunk
        if progress:
            progress(len(results), count)
    return results


def _in_chunks(work: Callable[[int], _T], count: int) -> Iterator[list[_T]]:
    chunks = [range(at, min(at + _CHUNK, count)) for at in range(0, count, _CHUNK)]
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    # A fork copies only the calling thread, and any lock that another one holds stays held.
    can_fork = cores > 1 and threading.active_count() == 1 and hasattr(os, "fork")
    started = time.perf_counter()
    for done, chunk in enumerate(chunks, 1):
        yield [work(number) for number in chunk]
        expected = (time.perf_counter() - started) / done * (len(chunks) - done)
        if can_fork and not _is_worker and expected > _WORTH_A_POOL_SECONDS:
            yield from _in_pool(work, chunks[done:], cores)
            return


def _in_pool(work: Callable[[int], _T], chunks: list[range], cores: int) -> Iterator[list[_T]]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    global _work
    _work = work
    quiet_on_interrupt = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(
        min(cores, len(chunks)), get_context("fork"), signal.signal, quiet_on_interrupt
    )
    try:
        yield from pool.map(_run_chunk, chunks)
    finally:
        pool.shutdown(cancel_futures=True)


def _run_chunk(chunk: range) -> list[Any]:
    # Work that is itself spread out stays in this worker: a second pool would replace `_work`.
    global _is_worker
    _is_worker = True
    return [_work(number) for number in chunk]
