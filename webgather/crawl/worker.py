"""What one worker process holds, and shares among its Scrapy components."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from time import sleep
from typing import TYPE_CHECKING, Self, cast

from scrapy.crawler import Crawler

from webgather.crawl.client import Client
from webgather.crawl.describer import Describer
from webgather.crawl.errand import Errand
from webgather.crawl.orders import Orders
from webgather.crawl.outages import RETRY_SECONDS, Outages
from webgather.crawl.recall import recall
from webgather.errors import Unavailable
from webgather.frontier.connection import connect
from webgather.frontier.frontier import Frontier
from webgather.frontier.publishing import is_published, published_knowledge
from webgather.frontier.records import Lease
from webgather.ingest.rules import apply_rules
from webgather.profiles.knowledge import Knowledge
from webgather.settings.model import Settings
from webgather.store.opening import open_store

if TYPE_CHECKING:
    from webgather.crawl.spider import WebSpider


class Worker:
    def __init__(self, settings: Settings, orders: Orders, describer: Describer, exits: ExitStack) -> None:
        self.settings, self.describer = settings, describer
        self.knowledge = Knowledge.from_files({})
        self.client = Client(settings)
        self.outages = Outages()
        self.error: BaseException | None = None  # what stopped it
        self.keyspace = exits.enter_context(connect(settings))
        self.store = exits.enter_context(open_store(settings, lambda: self.knowledge))
        if not is_published(self.keyspace):
            apply_rules(settings, self.keyspace, self.store)
        self.frontier = exits.enter_context(
            Frontier(self.keyspace, settings, self.store, orders.scope, orders.run)
        )
        self._revisions = ("", "")
        self.follow_revisions()

    def follow_revisions(self) -> None:
        """Take up the rules and the knowledge that were last published."""
        rules, knowledge = revisions = self.frontier.rules.revision, self.frontier.knowledge_revision
        if rules != self._revisions[0]:
            self.client.limits = self.frontier.rules.fetch
            self.client.guard.open(self.frontier.rules.private_networks)
        if knowledge != self._revisions[1]:
            files = published_knowledge(self.keyspace)
            self.knowledge = self.knowledge.revised(files)
            self.describer.learn(files)
        self._revisions = revisions

    def errands_for(self, leases: Sequence[Lease]) -> list[Errand]:
        if not leases:
            return []
        recalled = asyncio.ensure_future(self.outages.outlast(partial(recall, self.store, leases)))
        # An errand that fails never asks for it, and asyncio would complain of an error left unread.
        recalled.add_done_callback(lambda done: done.cancelled() or done.exception())
        return [Errand(lease, dict(lease.notes), recalled) for lease in leases]

    async def note(self, errand: Errand, name: str, text: str) -> None:
        """Tell the other workers something about the errand's host."""
        errand.notes[name] = text
        await self.outages.outlast(lambda: self.frontier.note(errand.lease.host, {name: text}))


@contextmanager
def open_worker(settings: Settings, orders: Orders, describer: Describer) -> Iterator[Worker]:
    """A supervisor has reached the services already, so its workers take their absence for an outage."""
    outages = Outages()
    while True:
        with ExitStack() as exits:
            try:
                worker = Worker(settings, orders, describer, exits)
            except Unavailable as error:
                if not orders.supervised:
                    raise
                outages.report(error)
            else:
                yield worker
                return
        sleep(RETRY_SECONDS)


class Component:
    """A middleware, a download handler or an item pipeline of the `web` spider."""

    def __init__(self, crawler: Crawler) -> None:
        self.spider = cast("WebSpider", crawler.spider)
        self.worker = self.spider.worker

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
