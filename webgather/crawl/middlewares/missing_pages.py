"""Soft 404s: learning what a host answers for an address that cannot exist."""

import asyncio
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from posixpath import splitext
from time import time
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from webgather.crawl.errand import Errand, errand_of
from webgather.crawl.failures import FetchFailed
from webgather.crawl.reply import capture_of
from webgather.crawl.stand_ins import likeness
from webgather.crawl.worker import Component
from webgather.documents.parse import parse
from webgather.errors import Unreadable

# A host's note: when it was probed, and the digest of its soft 404 if it has one.
MISSING_PAGE = "missing page"
LIFETIME_SECONDS = 24 * 3600
MAX_PROBE_BYTES = 2**20


class MissingPageProbe(Component):
    """Makes one request a day to a host, while holding the lease of a page that might be a soft 404."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._probes: dict[str, asyncio.Future[str]] = {}

    async def process_response(self, request: Request, response: Response) -> Response:
        errand = errand_of(request)
        host, probed_at = errand.lease.host, float(errand.notes.get(MISSING_PAGE, "0").split()[0])
        if time() - probed_at < LIFETIME_SECONDS or response.status != 200 or not _is_suspect(errand):
            return response
        if host not in self._probes:
            self._probes[host] = asyncio.ensure_future(self._probe(errand))
            self.spider.side_requests.add(self._probes[host])
            # Leases granted before the note was written still come here for it.
            asyncio.get_running_loop().call_later(600, self._probes.pop, host)
        errand.notes[MISSING_PAGE] = await self._probes[host]
        return response

    async def _probe(self, errand: Errand) -> str:
        # Beside the page and of its type, so that the same program answers.
        suffix = splitext(urlsplit(errand.lease.url).path)[1]
        url, digest = urljoin(errand.lease.url, f"no-such-page-{secrets.token_hex(6)}{suffix}"), ""
        if await self.worker.outages.outlast(lambda: self.worker.frontier.permits(url)):
            with suppress(FetchFailed, Unreadable):
                await errand.wait_turn()
                cookies = {name: value for name, value in errand.headers.items() if name == "Cookie"}
                reply = await self.worker.client.get(
                    url, trusted=errand.trusted, headers=cookies, keep_bytes=MAX_PROBE_BYTES
                )
                errand.account_for(reply)
                if reply.status == 200:
                    digest = likeness(parse(capture_of(reply, datetime.now(UTC))))
        note = f"{time():.0f} {digest}"
        await self.worker.note(errand, MISSING_PAGE, note)
        return note


def missing_page_of(errand: Errand) -> str:
    """The likeness of the host's soft 404, if it has one and this page could be it."""
    known = errand.notes.get(MISSING_PAGE, "").partition(" ")[2]
    return known if known and _is_suspect(errand) else ""


def _is_suspect(errand: Errand) -> bool:
    """Some sites answer every missing address with their home page, which is itself no soft 404."""
    lease, reply = errand.lease, errand.reply
    if lease.seed or lease.kind != "page" or not reply or reply.source != "web":
        return False
    is_home = splitext(lease.url.split("/", 3)[3])[0].lower() in ("", "index", "default")
    return not is_home and "html" in reply.headers.get("Content-Type", "html")
