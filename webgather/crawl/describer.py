"""A worker's second process, which examines pages while the first goes on fetching and writing."""

import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import traceback
from collections import deque
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial

from webgather.crawl.examining import Delivery, Findings, examine
from webgather.errors import Unreadable, UserError
from webgather.ingest.parallel import serve_parent
from webgather.profiles.knowledge import Knowledge

BATCH_PAGES = 12
BATCH_BYTES = 2**20
BATCHES_AHEAD = 3  # so that it has work while the worker is busy with something else
BACKLOG_PAGES = 48
BACKLOG_BYTES = 8 * 2**20

Answer = Findings | Exception

_knowledge = Knowledge.from_files({})  # of the second process


class Describer:
    """Make it before any thread, file or connection: it is forked, so as to share the dictionary's memory."""

    def __init__(self) -> None:
        _knowledge.segmenter.cut("")
        gc.freeze()
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _start)
        self._pool.submit(_prepare)
        self._waiting: deque[tuple[Delivery, asyncio.Future[Findings]]] = deque()
        self._batches = self._pages = self._bytes = 0  # that have no answer yet

    @property
    def is_behind(self) -> bool:
        """Pages fetched now would only wait, and better links may come meanwhile."""
        return self._pages >= BACKLOG_PAGES or self._bytes >= BACKLOG_BYTES

    def learn(self, knowledge_files: dict[str, str]) -> None:
        self._pool.submit(_learn, knowledge_files)

    async def examine(self, delivery: Delivery) -> Findings:
        """Raises what `examine` does."""
        loop = asyncio.get_running_loop()
        findings: asyncio.Future[Findings] = loop.create_future()
        self._waiting.append((delivery, findings))
        self._pages, self._bytes = self._pages + 1, self._bytes + len(delivery.capture.body)
        if len(self._waiting) == 1:
            loop.call_soon(self._send)  # with those that arrive in the same turn
        try:
            return await findings
        finally:
            self._pages, self._bytes = self._pages - 1, self._bytes - len(delivery.capture.body)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _send(self) -> None:
        while self._waiting and self._batches < BATCHES_AHEAD:
            deliveries, futures, size_bytes = [], [], 0
            while self._waiting and len(deliveries) < BATCH_PAGES and size_bytes < BATCH_BYTES:
                delivery, findings = self._waiting.popleft()
                deliveries.append(delivery)
                futures.append(findings)
                size_bytes += len(delivery.capture.body)
            self._batches += 1
            asyncio.ensure_future(self._ask(deliveries)).add_done_callback(partial(self._hand_out, futures))

    async def _ask(self, deliveries: list[Delivery]) -> list[Answer]:
        try:
            return await asyncio.wrap_future(self._pool.submit(_examine_all, deliveries))
        except BrokenExecutor:
            # The two die together, so that the frontier counts it against the page that may be the cause.
            print("The process that describes pages has died, and its worker ends too.", file=sys.stderr)
            os._exit(1)
        except Exception as error:  # such as a hook's result that cannot be sent
            return [error] * len(deliveries)

    def _hand_out(self, futures: list[asyncio.Future[Findings]], asked: asyncio.Future[list[Answer]]) -> None:
        self._batches -= 1
        for findings, answer in zip(futures, () if asked.cancelled() else asked.result(), strict=False):
            with suppress(asyncio.InvalidStateError):  # nobody waits any longer
                if isinstance(answer, Exception):
                    findings.set_exception(answer)
                else:
                    findings.set_result(answer)
        self._send()


def _start() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the worker still needs it while it stops
    serve_parent()
    gc.set_threshold(20_000)


def _prepare() -> None:
    """While the worker imports Scrapy."""
    from webgather.text.lexicon import idf

    idf("天网")


def _learn(knowledge_files: dict[str, str]) -> None:
    global _knowledge
    _knowledge = _knowledge.revised(knowledge_files)


def _examine_all(deliveries: list[Delivery]) -> list[Answer]:
    answers: list[Answer] = []
    for delivery in deliveries:
        try:
            answers.append(examine(delivery, _knowledge))
        except (Unreadable, UserError) as error:
            answers.append(error)
        except Exception:
            answers.append(RuntimeError(traceback.format_exc()))
    return answers
