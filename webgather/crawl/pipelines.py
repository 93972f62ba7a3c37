"""Item pipelines. An Errand is screened, described and written; any stage may end it early with a Verdict."""

import asyncio
import logging
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace
from scrapy import signals

from webgather.crawl import verdicts
from webgather.crawl.errand import Errand
from webgather.crawl.examining import Delivery, Findings, examine
from webgather.crawl.middlewares.addresses import pass_on_trust
from webgather.crawl.middlewares.missing_pages import missing_page_of
from webgather.crawl.recall import link_text
from webgather.crawl.reply import capture_of, robots_tags, text_header
from webgather.crawl.stand_ins import homes_above, is_home_page, is_replaced
from webgather.crawl.verdicts import Verdict
from webgather.crawl.worker import Component
from webgather.documents import refusals
from webgather.documents.wanted import is_attachment
from webgather.errors import Unreadable, UserError
from webgather.frontier.idle_parameters import IDLE_PARAMETERS, Witness, idle_in, plain_links
from webgather.frontier.records import Failed, Located, Redirected, Returned, Skipped
from webgather.ingest.anchors import anchors_of
from webgather.ingest.pipeline import entry_of
from webgather.records.document import Document
from webgather.records.page import Page
from webgather.records.profile import Profile

ATTACHMENTS_AT_ONCE = 2

logger = logging.getLogger(__name__)


class Stage(Component, ABC):
    """Whatever goes wrong with an item, it goes on as a Verdict, since its lease has to be settled."""

    @abstractmethod
    async def advance(self, errand: Errand) -> Errand | Verdict: ...

    async def process_item(self, item: Errand | Verdict) -> Errand | Verdict:
        if isinstance(item, Verdict):
            return item
        try:
            return await self.advance(item)
        except Unreadable as reason:
            return Verdict(Failed(item.lease, str(reason)))
        except UserError as error:
            self.spider.stop_for(error)
            return Verdict(Returned(item.lease))
        except Exception:
            logger.exception("Could not read %s", item.lease.url)
            return Verdict(Failed(item.lease, "internal error"))


class Screen(Stage):
    """Most revisits, and every redirect and error, need only their headers."""

    async def advance(self, errand: Errand) -> Errand | Verdict:
        lease = errand.lease
        if lease.kind == "lookup":
            return Verdict(Located(lease, errand.address))
        assert errand.reply, "a download handler sets it"
        errand.reply = replace(errand.reply, url=lease.url)  # without any session id that a redirect added
        verdict = verdicts.of_headers(lease, errand.reply, errand.previous, datetime.now(UTC))
        if verdict and isinstance(verdict.outcome, Redirected):
            await pass_on_trust(self.worker, errand, [verdict.outcome.target])
        return verdict or errand


class Describe(Stage):
    async def open_spider(self) -> None:
        await self.worker.describer.connect()
        # An attachment is read by a child of its own, and a slow one must keep no other page waiting.
        threads = ThreadPoolExecutor(ATTACHMENTS_AT_ONCE, "attachment")
        self._in_thread = partial(asyncio.get_running_loop().run_in_executor, threads)
        self._witness = Witness()

    async def advance(self, errand: Errand) -> Verdict:
        worker, lease, delivery = self.worker, errand.lease, await self._delivery(errand)
        # If it is revised meanwhile, the terms must still name the revision that described the page.
        capture, knowledge = delivery.capture, worker.knowledge
        if is_attachment(capture.body):
            findings = await self._in_thread(partial(examine, delivery, knowledge))
        else:
            findings = await worker.describer.run(partial(examine, delivery))
        document = await self._in_context(errand, findings, delivery.good_copy)
        await pass_on_trust(worker, errand, (link.url for link in document.links if link.kind == "redirect"))
        for note in document.notes:
            await worker.outages.outlast(partial(worker.frontier.remark, f"{lease.url}: {note}"))
        if verdict := verdicts.of_refusal(lease, document, errand.previous, capture.fetched_at):
            return verdict
        page = Page(capture, delivery.visit, document.links, entry_of(findings.profile, knowledge))
        return verdicts.of_page(lease, page, document.refusal)

    def close_spider(self) -> None:
        self.worker.describer.disconnect()

    async def _in_context(self, errand: Errand, findings: Findings, good_copy: Profile | None) -> Document:
        """The document, in the light of other pages of its host."""
        worker, lease, document, profile = self.worker, errand.lease, findings.document, findings.profile
        if profile and good_copy and is_replaced(good_copy, profile):
            homes = await worker.outages.outlast(partial(worker.store.profiles, homes_above(lease.url)))
            if any(is_home_page(profile, home, good_copy) for home in homes.values()):
                document = replace(document, refusal=refusals.NOT_FOUND)
        idle = {*idle_in(errand.notes)}
        if profile and (proven := self._witness.proven_by(lease, profile, document.links) - idle):
            idle |= proven
            await worker.note(errand, IDLE_PARAMETERS, " ".join(sorted(idle)))
        return replace(document, links=plain_links(lease, document.links, idle)) if idle else document

    async def _delivery(self, errand: Errand) -> Delivery:
        lease, reply, previous, now = errand.lease, errand.reply, errand.previous, datetime.now(UTC)
        assert reply
        cited = (await errand.recalled).citations
        citations = cited.get(lease.url, [])
        # A link to a download script names the file that it redirects to.
        naming = citations or (cited.get(lease.referrer, []) if lease.redirects else [])
        capture = capture_of(reply, now, link_text(naming, reply.restricted))
        stored = {}
        if previous and not verdicts.past_grace(previous, now):
            stored = await self.worker.outages.outlast(partial(self.worker.store.profiles, [lease.url]))
        return Delivery(
            capture,
            verdicts.new_visit(lease, reply, capture, previous),
            *anchors_of(citations, capture.restricted),
            robots_tags(reply),
            text_header(reply.headers, "Refresh"),
            missing_page_of(errand),
            stored.get(lease.url),
        )


class Write(Component):
    def open_spider(self) -> None:
        self._writing = asyncio.ensure_future(self._write())
        self.spider.crawler.signals.connect(self._dropped, signals.item_dropped)
        self.spider.crawler.signals.connect(self._dropped, signals.item_error)

    def process_item(self, verdict: Verdict) -> Verdict:
        if verdict.needs_store:
            self.spider.writer.add(verdict)
        else:
            self.spider.queue.settle([verdict.outcome])
        self.spider.queue.end_errand()
        return verdict

    async def close_spider(self) -> None:
        self.spider.writer.close()
        await self._writing

    def _dropped(self, item: Errand | Verdict) -> None:
        """A pipeline of the user's own kept it from us. Left unsettled, its lease would hold up the end."""
        lease = item.outcome.lease if isinstance(item, Verdict) else item.lease
        self.process_item(Verdict(Skipped(lease, "dropped by a pipeline")))

    async def _write(self) -> None:
        try:
            await self.spider.writer.run(self.spider.queue.settle)
        except Exception as error:  # a full disk, say: the batch's leases go back unsettled
            self.spider.stop_for(error)
