"""Writing verdicts to the store in bulk. A lease is settled only when its write has returned."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from webgather.crawl.outages import Outages
from webgather.crawl.verdicts import Verdict
from webgather.frontier.records import Outcome
from webgather.store.interface import Store

BATCH_PAGES = 100
BATCH_BYTES = 2**19  # of bodies, whose profiles and terms take several times as much
BATCH_SECONDS = 0.25


class Writer:
    def __init__(self, store: Store, outages: Outages) -> None:
        self._store, self._outages = store, outages
        self._batch: list[Verdict] = []
        self._bytes = 0
        self._due = asyncio.Event()
        self._closing = False

    @property
    def is_behind(self) -> bool:
        """While it is, nothing more is leased: this bounds memory when the store is slow or away."""
        return len(self._batch) >= 3 * BATCH_PAGES or self._bytes >= 8 * BATCH_BYTES

    def add(self, verdict: Verdict) -> None:
        if not self._batch:
            self._alarm = asyncio.get_running_loop().call_later(BATCH_SECONDS, self.hurry)
        self._batch.append(verdict)
        self._bytes += len(verdict.page.capture.body) if verdict.page else 0
        if len(self._batch) >= BATCH_PAGES or self._bytes >= BATCH_BYTES:
            self.hurry()

    def hurry(self) -> None:
        if self._batch:
            self._due.set()

    def close(self) -> None:
        """Let `run` end once the rest is written."""
        self._closing = True
        self._due.set()

    async def run(self, settle: Callable[[list[Outcome]], None]) -> None:
        while self._batch or not self._closing:
            await self._due.wait()
            self._due.clear()
            batch, self._batch, self._bytes = self._batch, [], 0
            if batch:
                self._alarm.cancel()
                await self._outages.outlast(partial(_write, self._store, batch))
                settle([verdict.outcome for verdict in batch])


def _write(store: Store, batch: list[Verdict]) -> None:
    if pages := [verdict.page for verdict in batch if verdict.page]:
        store.write(pages)
    if visits := [verdict.touch for verdict in batch if verdict.touch]:
        store.touch(visits)
    withdrawn = defaultdict(list)
    for verdict in batch:
        if verdict.withdrawal:
            withdrawn[verdict.withdrawal].append(verdict.outcome.lease.url)
    for reason, urls in withdrawn.items():
        store.withdraw(urls, reason)
