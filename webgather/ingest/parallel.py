"""Describing many pages on all cores, in order and in bounded memory."""

import fcntl
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from webgather.profiles.knowledge import Knowledge
from webgather.store.batches import batched_by_size

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_ITEMS = 100
BATCH_BYTES = 2**21

_knowledge: Knowledge  # of a child process


def in_parallel(
    work: Callable[[Item, Knowledge], Result],
    items: Iterable[Item],
    knowledge_files: dict[str, str],
    size_bytes: Callable[[Item], int],
    cores: int | None = None,
) -> Iterator[list[Result]]:
    """Yield the results of `work`, a module-level function, in batches fit for one write."""
    batches = batched_by_size(items, size_bytes, BATCH_ITEMS, BATCH_BYTES)
    head = list(islice(batches, 3))
    cores = cores or usable_cores()
    if cores == 1 or len(head) < 3:  # so few are done sooner than processes could start
        knowledge = Knowledge.from_files(knowledge_files)
        yield from ([work(item, knowledge) for item in batch] for batch in chain(head, batches))
        return
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start, (knowledge_files,))
    running: deque[Future[list[Result]]] = deque()
    try:
        for batch in chain(head, batches):
            running.append(pool.submit(_run, work, batch))
            if len(running) > 2 * cores:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def serve_parent() -> None:
    """For a process that describes pages: leave Ctrl-C to the parent, and end with it however it ends."""
    gc.freeze()
    gc.set_threshold(20_000)  # a page makes thousands of objects, and hardly a cycle
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _start(knowledge_files: dict[str, str]) -> None:
    global _knowledge
    serve_parent()
    _knowledge = Knowledge.from_files(knowledge_files)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        if sys.platform == "linux":  # the pipe's closing then sends a fatal signal, which needs no GIL
            fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
        parent.join()
        os._exit(1)


def _run(work: Callable[[Item, Knowledge], Result], batch: list[Item]) -> list[Result]:
    return [work(item, _knowledge) for item in batch]
