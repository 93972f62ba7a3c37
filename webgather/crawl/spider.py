"""The spider `web`: one worker of the crawl."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any
from weakref import WeakSet

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy_redis.spiders import RedisSpider
from twisted.python.failure import Failure

from webgather.crawl.errand import Errand, errand_of
from webgather.crawl.failures import FetchFailed
from webgather.crawl.scheduler import LeaseQueue
from webgather.crawl.verdicts import Verdict, is_for_host, is_passing_trouble, of_failure
from webgather.crawl.worker import Worker
from webgather.crawl.writer import Writer
from webgather.errors import UserError
from webgather.frontier.records import Failed, Returned, Skipped


class WebSpider(RedisSpider):
    """Yields no requests: a page's links go to the frontier in the call that settles its lease."""

    name = "web"
    queue: LeaseQueue

    def __init__(self, worker: Worker, waits: bool) -> None:
        super().__init__()
        self.worker, self.waits = worker, waits
        self.server = worker.keyspace.redis
        self.writer = Writer(worker.store, worker.outages)
        self.side_requests: WeakSet[asyncio.Future[Any]] = WeakSet()  # those that Scrapy does not know of
        self.has_finished = False  # nothing was left
        self._stopping: asyncio.Future[None] | None = None

    async def start(self) -> AsyncIterator[Any]:
        """Seeds, and what is pushed to `web:start_urls`, arrive as leases like every other address."""
        return
        yield

    def request_for(self, errand: Errand) -> Request:
        meta = {"errand": errand, "verbatim_url": True, "download_slot": errand.lease.host}
        return Request(errand.lease.url, self.parse, errback=self.failed, meta=meta, dont_filter=True)

    def parse(self, response: Response) -> list[Errand]:
        assert response.request
        errand = errand_of(response.request)
        # A Crawl-delay or a Retry-After has to reach the frontier before the host is free again.
        # After a haul, Unpack frees it.
        if not (is_for_host(errand.lease) or is_passing_trouble(response.status) or errand.haul):
            self.queue.release(errand.download)
        return [errand]

    def failed(self, failure: Failure) -> list[Verdict]:
        lease, error = errand_of(failure.request).lease, failure.value  # type: ignore[attr-defined]
        if isinstance(error, FetchFailed):
            return [of_failure(lease, error)]
        if isinstance(error, IgnoreRequest):
            return [Verdict(Skipped(lease, "ignored by a middleware"))]
        if isinstance(error, UserError):
            self.stop_for(error)
        if self._stopping:
            return [Verdict(Returned(lease))]
        self.logger.error("Could not fetch %s\n%s", lease.url, failure.getTraceback())
        return [Verdict(Failed(lease, "internal error"))]

    def closed(self, reason: str) -> None:
        self.has_finished = reason == "finished"

    def stop(self) -> None:
        """Drop the downloads under way, whose leases go back, and write what has been read."""
        if not self._stopping:
            self.worker.outages.giving_up = True
            for request in self.side_requests:
                request.cancel()
            closing = self.crawler.engine.close_spider_async(reason="shutdown", mode="fast")
            self._stopping = asyncio.ensure_future(closing)

    def stop_for(self, error: BaseException) -> None:
        self.worker.error = self.worker.error or error
        self.stop()
