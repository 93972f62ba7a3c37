"""Fetching a page outside a crawl, under the same guard and limits."""

import asyncio
from datetime import UTC, datetime
from time import time
from urllib.parse import urljoin, urlsplit

from webgather.crawl.client import Client
from webgather.crawl.cookies import Jar, cookie_header, remember
from webgather.crawl.failures import BAD_ADDRESS, TOO_MANY_REDIRECTS, Declined, FetchFailed
from webgather.crawl.reply import Reply, capture_of, location
from webgather.documents.addresses import normalise
from webgather.frontier.robots import Robots, robots_text
from webgather.records.capture import Capture
from webgather.settings.model import Settings


def fetch(url: str, settings: Settings) -> Capture:
    """A page that the user named, who may name a private one. Raises FetchFailed."""

    async def run() -> Capture:
        async with Client(settings) as client:
            private = await client.resolver.is_private_host(urlsplit(_web_address(url)).hostname or "")
            return await capture(client, url, trusted=private, robots=False)

    return asyncio.run(run())


async def capture(client: Client, url: str, *, trusted: bool = False, robots: bool = True) -> Capture:
    """Follow redirects to a page. Trust covers the first host alone. Raises FetchFailed."""
    url = _web_address(url)
    reply = await _follow(client, url, urlsplit(url).hostname if trusted else None, robots)
    if reply.status != 200:
        raise FetchFailed(f"HTTP {reply.status}")
    return capture_of(reply, datetime.now(UTC))


async def _follow(client: Client, url: str, trusted_host: str | None, robots: bool) -> Reply:
    jars: dict[str | None, Jar] = {}
    for _ in range(client.limits.max_redirects + 1):
        if robots:
            await _obey_robots(client, url, trusted_host)
        host = urlsplit(url).hostname
        cookies = cookie_header(jars.get(host, ()), url, time())
        reply = await client.get(
            url, trusted=host == trusted_host, headers={"Cookie": cookies} if cookies else {}
        )
        if not location(reply):
            return reply
        jars[host] = remember(jars.get(host, ()), url, reply.headers.getall("Set-Cookie", ()), time())
        url = _web_address(location(reply), url)
    raise Declined(TOO_MANY_REDIRECTS)


async def _obey_robots(client: Client, url: str, trusted_host: str | None) -> None:
    reply = await _follow(client, urljoin(url, "/robots.txt"), trusted_host, robots=False)
    if reply.status >= 500 or reply.status == 429:  # RFC 9309 §2.3.1.4
        raise FetchFailed(f"robots.txt: HTTP {reply.status}")
    rules = robots_text(reply.body) if 200 <= reply.status < 300 else ""
    if not Robots(rules).allow(url):
        raise Declined("robots.txt")


def _web_address(url: str, base: str | None = None) -> str:
    address = normalise(url, base)
    if not (address and address.startswith(("http://", "https://"))):
        raise Declined(BAD_ADDRESS)
    return address
