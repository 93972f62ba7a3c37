"""scrapy-redis's scheduler, with the frontier as its queue."""

import asyncio
import json
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request
from scrapy.core.engine import EngineState, ExecutionEngine
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy_redis.queue import Base
from scrapy_redis.scheduler import Scheduler

from webgather.crawl.outages import RETRY_SECONDS
from webgather.errors import Unavailable
from webgather.frontier.records import Download, Grant, Outcome

if TYPE_CHECKING:
    from webgather.crawl.spider import WebSpider

MAX_ERRANDS = 256
TICK_SECONDS = 0.25


def wake(engine: ExecutionEngine) -> None:
    """Left alone, an engine that was given no request sleeps for five seconds. It has no public alarm."""
    if engine._slot:
        engine._slot.nextcall.schedule()


class LeaseQueue(Base):
    """Turns leases into requests, and carries the ends of downloads and the outcomes back."""

    spider: "WebSpider"

    def __init__(self, server: Any, spider: "WebSpider", key: str, serializer: Any) -> None:
        super().__init__(server, spider, key, serializer)
        self.worker = spider.worker
        self.errands = 0  # leases that have no verdict yet
        self._requests: deque[Request] = deque()
        self._ended: list[Download] = []
        self._outcomes: list[Outcome] = []
        self.finished = False
        self._has_news = True  # something has ended, or it is time to look again
        self._asking: asyncio.Future[None] | None = None
        self._thread = ThreadPoolExecutor(1, "frontier")
        self._timer = asyncio.get_event_loop().call_later(TICK_SECONDS, self._tick)
        spider.queue = self

    def __len__(self) -> int:
        return len(self._requests) + len(self._outcomes)

    def push(self, request: Request) -> None:
        """A middleware's further request under the same lease."""
        self._requests.append(request)

    def pop(self, timeout: float = 0) -> Request | None:
        # While there is work enough, news is saved up: one large exchange costs far less than many small.
        if self._has_news and not self._requests and not self.worker.describer.is_behind:
            self._ask_once(0 if self.spider.writer.is_behind else MAX_ERRANDS - self.errands)
        return self._requests.popleft() if self._requests else None

    def release(self, download: Download) -> None:
        """Free a host before its lease is settled."""
        self._ended.append(download)
        self.ask_soon()

    def end_errand(self) -> None:
        self.errands -= 1
        self.ask_soon()

    def settle(self, outcomes: list[Outcome]) -> None:
        self._outcomes += outcomes
        self.ask_soon()

    def ask_soon(self) -> None:
        self._has_news = True
        if not self.worker.describer.is_behind:
            wake(self.spider.crawler.engine)

    def close(self) -> None:
        """Leases that are granted meanwhile go back when the worker resigns."""
        if self._asking:
            self._asking.cancel()
        self._timer.cancel()
        self._thread.shutdown()
        with self._reporting_trouble():
            self._exchange(room=0)

    async def _ask(self, room: int) -> None:
        wait_seconds = RETRY_SECONDS
        with self._reporting_trouble():
            grant = await asyncio.get_running_loop().run_in_executor(self._thread, self._exchange, room)
            self._take(grant)
            wait_seconds = grant.wait_seconds if room else TICK_SECONDS
        self._asking = None
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(wait_seconds, self._tick)
        if self._requests or self._has_news or self.finished:
            wake(self.spider.crawler.engine)

    def _ask_once(self, room: int) -> None:
        if not self._asking:
            self._has_news = False
            self._asking = asyncio.ensure_future(self._ask(room))

    def _exchange(self, room: int) -> Grant:
        """On a thread, so that pages are read while Redis works. The lists may grow meanwhile."""
        frontier, outcomes, ended = self.worker.frontier, self._outcomes[:], self._ended[:]
        if outcomes:
            # Settling releases a host too, but knows nothing of how long it took to answer.
            settled = {outcome.lease.ticket for outcome in outcomes}
            if any(download.lease.ticket in settled for download in ended):
                frontier.lease(0, ended)
                del self._ended[: len(ended)]
                ended = []
            frontier.settle(outcomes)
            del self._outcomes[: len(outcomes)]
        grant = frontier.lease(room, ended, busy=self.errands)
        del self._ended[: len(ended)]
        return grant

    def _take(self, grant: Grant) -> None:
        self.finished = grant.finished
        self.errands += len(grant.leases)
        self._requests += map(self.spider.request_for, self.worker.errands_for(grant.leases))
        self.worker.follow_revisions()
        if not self.errands:  # nothing more is coming for the batch, and its links may be all there is
            self.spider.writer.hurry()

    @contextmanager
    def _reporting_trouble(self) -> Iterator[None]:
        try:
            yield
        except Unavailable as error:
            self.worker.outages.report(error)
        except Exception as error:
            self.spider.stop_for(error)

    def _tick(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)
        if self.spider.crawler.engine.state is EngineState.SPIDER_CLOSING:
            self.spider.stop()
            self._ask_once(room=0)  # the engine asks no more, and written pages are still to be settled
        elif self.worker.describer.is_behind:
            self._ask_once(room=0)
        self.ask_soon()


class FrontierScheduler(Scheduler):
    """The frontier knows what was seen, keeps its queue on exit, and pickles nothing."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        server = crawler.spider.server  # type: ignore[union-attr]
        return cls(server, persist=True, queue_cls=LeaseQueue, dupefilter=BaseDupeFilter(), serializer=json)

    def has_pending_requests(self) -> bool:
        """While any worker holds a lease or any host is resting, more may come."""
        return bool(len(self) or self.spider.waits or not self.queue.finished)

    def close(self, reason: str) -> None:
        self.queue.close()
