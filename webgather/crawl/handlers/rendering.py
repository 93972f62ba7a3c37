"""Pages that need JavaScript, through scrapy-playwright and the system's Chromium.

The browser has no network of its own. The page is fetched as any other is, and so is everything that it
asks for, which keeps all of it under the guard, the scope, robots.txt and the host's gap.
"""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from multidict import CIMultiDict
from playwright.async_api import Error as BrowserError
from playwright.async_api import Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from webgather.crawl import failures
from webgather.crawl.errand import Errand
from webgather.crawl.failures import Declined, FetchFailed
from webgather.crawl.handlers.http import HttpHandler
from webgather.crawl.reply import Reply, location, text_header
from webgather.crawl.worker import Worker
from webgather.documents.addresses import normalise
from webgather.documents.decoding import charset_in, decode

MAX_TABS = 4
MAX_REQUESTS_A_PAGE = 100
SCRIPT_CACHE_BYTES = 32 * 2**20

# A page keeps these encodings, which its scripts and its queries share. Any other becomes UTF-8.
_LABELS = {"gb18030": "gb18030", "big5hkscs": "big5-hkscs"}
_OURS_TO_SET = ("host", "user-agent", "accept-encoding", "content-length", "connection")


class RenderingHandler(HttpHandler):
    lazy = False  # scrapy-playwright starts with the engine

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._browser = ScrapyPlaywrightDownloadHandler(crawler)
        self._tabs = asyncio.Semaphore(MAX_TABS)
        self._scripts: dict[str, Reply] = {}

    async def fetch(self, request: Request, errand: Errand) -> Reply:
        reply = await super().fetch(request, errand)
        is_page = errand.lease.kind == "page" and "html" in reply.headers.get("Content-Type", "")
        if not (reply.status == 200 and is_page and self.worker.client.sites.approach(reply.url).render):
            return reply
        errand.account_for(reply)
        tab = Tab(self.worker, errand, reply, self._scripts)
        async with self._tabs:
            html = await self._render(reply.url, tab)
        if len(html) > self.worker.client.limits.max_body_bytes:
            raise Declined(failures.TOO_LARGE)
        headers = CIMultiDict(reply.headers)
        headers["Content-Type"] = tab.content_type
        return replace(reply, headers=headers, body=html, restricted=tab.restricted, wire_bytes=0)

    async def _render(self, url: str, tab: "Tab") -> bytes:
        seconds = self.worker.client.limits.timeout_seconds + 10 * tab.errand.lease.gap_seconds
        meta = {
            "verbatim_url": True,
            "playwright": True,
            "playwright_context_kwargs": {"service_workers": "block", "accept_downloads": False},
            "playwright_page_init_callback": tab.attach,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_include_page": True,
        }
        try:
            async with asyncio.timeout(2 * seconds):
                request = Request(url, meta=meta)
                await self._browser.download_request(request)
                page: Page = request.meta["playwright_page"]
                with suppress(BrowserError):  # a page that polls for ever is taken as it then stands
                    await page.wait_for_load_state("networkidle", timeout=1000 * seconds)
                return tab.encoded(await page.content())
        except TimeoutError:
            raise FetchFailed(failures.TIMED_OUT) from None
        except BrowserError:
            raise FetchFailed("rendering failed") from None
        finally:
            await tab.close()

    async def close(self) -> None:
        await self._browser.close()
        await super().close()


class Tab:
    """Answers one page's requests, one at a time."""

    def __init__(self, worker: Worker, errand: Errand, reply: Reply, scripts: dict[str, Reply]) -> None:
        self.errand, self.restricted = errand, reply.restricted
        self._worker, self._scripts = worker, scripts
        html, encoding = decode(reply.body, charset_in(text_header(reply.headers, "Content-Type")))
        self._encoding = encoding if encoding in _LABELS else "utf-8"
        self.content_type = f"text/html; charset={_LABELS.get(encoding, 'utf-8')}"
        self._document: Reply | None = replace(reply, body=self.encoded(html))
        self._page: Page | None = None
        self._requests = 0
        self._one_at_a_time = asyncio.Lock()

    def encoded(self, html: str) -> bytes:
        return html.encode(self._encoding, "xmlcharrefreplace")

    async def attach(self, page: Page, _: Request) -> None:
        self._page = page
        await page.add_init_script(path=Path(__file__).with_name("stay.js"))
        await page.route("**", self._answer)

    async def close(self) -> None:
        page, self._page = self._page, None
        if page:
            with suppress(BrowserError):
                await page.close()

    async def _answer(self, route: Route) -> None:
        with suppress(BrowserError):  # the tab may have closed meanwhile
            if document := self._document:
                self._document = None
                headers = {**_headers(document), "content-type": self.content_type}
                await route.fulfill(headers=headers, body=document.body)
            elif route.request.resource_type == "stylesheet":  # a bundler's loader gives up if one fails
                await route.fulfill(content_type="text/css", body="")
            elif route.request.is_navigation_request():
                await route.fulfill(status=204)  # the page stays; frames and redirects are read as links
            elif route.request.resource_type in ("script", "xhr", "fetch") and (
                reply := await self._get(route)
            ):
                self.restricted |= reply.restricted
                await route.fulfill(status=reply.status, headers=_headers(reply), body=reply.body)
            else:
                await route.abort()

    async def _get(self, route: Route) -> Reply | None:
        asked = route.request
        url, method, body = asked.url, asked.method, asked.post_data_buffer
        headers = {k.title(): v for k, v in (await asked.all_headers()).items() if k not in _OURS_TO_SET}
        async with self._one_at_a_time:
            while await self._may_ask_for(url):
                try:
                    reply = self._scripts.get(url) or await self._request(
                        url, method=method, headers=headers, body=body
                    )
                except FetchFailed:
                    return None
                if not location(reply):
                    if asked.resource_type == "script" and reply.status == 200:
                        self._keep(reply)
                    return reply
                url, method, headers, body = normalise(location(reply), url) or "", "GET", {}, None
        return None

    async def _request(self, url: str, **options: Any) -> Reply:
        await self.errand.wait_turn()
        trusted = self.errand.trusted and self.errand.is_own(url)
        reply = await self._worker.client.get(url, trusted=trusted, **options)
        self.errand.account_for(reply)
        return reply

    async def _may_ask_for(self, url: str) -> bool:
        self._requests += 1
        if not (self._page and url.startswith("http") and self._requests <= MAX_REQUESTS_A_PAGE):
            return False
        worker = self._worker
        # A script of one site must not read another site with that one's credentials.
        in_scope = (
            worker.frontier.rules.owner(url) is not None and not worker.client.sites.approach(url).credentials
        )
        if not (self.errand.is_own(url) or in_scope):
            return False
        return await worker.outages.outlast(lambda: worker.frontier.permits(url))

    def _keep(self, script: Reply) -> None:
        """A site's pages share their scripts, and each request for one costs the host a gap."""
        if sum(len(kept.body) for kept in self._scripts.values()) > SCRIPT_CACHE_BYTES:
            self._scripts.clear()
        self._scripts[script.url] = script


def _headers(reply: Reply) -> dict[str, str]:
    cookies = "\n".join(cookie for cookie in reply.headers.getall("Set-Cookie", ()) if cookie.isprintable())
    headers = {"content-type": text_header(reply.headers, "Content-Type"), "set-cookie": cookies}
    return {name: value for name, value in headers.items() if value}
