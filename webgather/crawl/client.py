"""The one HTTP client: the crawl, `analyze` and the organisation prober share its guard and its limits."""

import asyncio
import socket
import ssl
from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any, Self

import aiohttp
from msgspec.structs import replace
from multidict import MultiMapping
from yarl import URL

from webgather.crawl import failures
from webgather.crawl.failures import Declined, FetchFailed, Hopeless, Unreachable
from webgather.crawl.guard import Blocked, Guard, Resolver, is_private
from webgather.crawl.mending import MendingConnector
from webgather.crawl.proxies import Proxies
from webgather.crawl.reply import Reply
from webgather.crawl.sites import Sites, tls_context
from webgather.settings.model import Settings

SLOWEST_BYTES_PER_SECOND = 50_000
SNIFFED_BYTES = 512
ERROR_PAGE_BYTES = 64 * 1024  # read only so that the connection can be used again

# Given the headers and the first bytes, is the rest worth downloading?
Wanted = Callable[[MultiMapping[str], bytes], bool]


class _PeerResponse(aiohttp.ClientResponse):
    """aiohttp may give the connection back before its caller can ask where it led."""

    peer = ""
    reader: Any = None  # a MendingProtocol

    async def start(self, connection: aiohttp.connector.Connection) -> aiohttp.ClientResponse:
        self.reader = connection.protocol
        if connection.transport and (name := connection.transport.get_extra_info("peername")):
            self.peer = name[0]
        return await super().start(connection)


class Client:
    """Makes single requests, as many at once as it is asked to. Pace is the caller's business."""

    def __init__(self, settings: Settings) -> None:
        self.limits = settings.fetch
        self.sites = Sites(settings)
        self.guard = Guard(settings.crawl.private_networks)
        self.resolver = Resolver()
        self.proxies = Proxies()
        self._pools: dict[bool, aiohttp.ClientSession] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].close()
        await self.resolver.close()

    async def get(
        self,
        url: str,
        *,
        trusted: bool = False,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        wanted: Wanted | None = None,
        keep_bytes: int | None = None,
    ) -> Reply:
        """One request, whose redirect is not followed. Raises FetchFailed.

        Only a `trusted` one may reach any private address. With `keep_bytes`, a longer body is cut.
        """
        approach = self.sites.approach(url)
        sent = _with_credentials(headers or {}, approach.credentials)
        try:
            address = URL(url, encoded=True)
            tls = address.scheme == "https" and tls_context(approach.ca_file, approach.old_tls)
            async with asyncio.timeout(self.limits.silence_seconds) as deadline:
                proxy = self.proxies.for_url(address)
                private = bool(proxy) and await self._private_behind_proxy(address, trusted)
                started = monotonic()
                async with self._pool(guarded=not (trusted or proxy)).request(
                    method,
                    address,
                    headers={"User-Agent": self.limits.user_agent, **sent},
                    data=body,
                    allow_redirects=False,
                    proxy=proxy,
                    ssl=tls or True,
                ) as response:
                    seconds = monotonic() - started
                    content = await self._read(response, deadline, wanted, keep_bytes)
        except (OSError, aiohttp.ClientError, ValueError) as error:
            raise failure_of(error) from None
        assert isinstance(response, _PeerResponse)
        private = private or (not proxy and (not response.peer or is_private(response.peer)))
        restricted = private or bool(approach.credentials)
        wire_bytes = response.content.total_raw_bytes if content else 0
        reply = Reply(url, response.status, response.headers, content, restricted, seconds, wire_bytes)
        return replace(reply, unfinished=True) if response.reader.lacked_last_chunk else reply

    def _pool(self, guarded: bool) -> aiohttp.ClientSession:
        """Two pools, so that a connection opened on trust never serves a request that has none."""
        if guarded not in self._pools:
            connector = MendingConnector(
                limit=0,
                resolver=self.resolver,
                ttl_dns_cache=300,
                keepalive_timeout=4,
                socket_factory=self.guard.socket_for if guarded else None,
            )
            self._pools[guarded] = aiohttp.ClientSession(
                connector=connector,
                cookie_jar=aiohttp.DummyCookieJar(),
                response_class=_PeerResponse,
                timeout=aiohttp.ClientTimeout(),
                max_field_size=65536,
                max_headers=1000,
                headers={
                    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
                    "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8",
                    "Accept-Encoding": "gzip, deflate",
                },
            )
        return self._pools[guarded]

    async def _private_behind_proxy(self, url: URL, trusted: bool) -> bool:
        """The proxy makes the connection, so the guard can judge only what the name means here."""
        addresses = await self.resolver.addresses(url.raw_host or "")
        if not (trusted or all(map(self.guard.permits, addresses))):
            raise Declined(failures.PRIVATE_ADDRESS)
        return any(map(is_private, addresses))

    async def _read(
        self,
        response: aiohttp.ClientResponse,
        deadline: asyncio.Timeout,
        wanted: Wanted | None,
        keep_bytes: int | None,
    ) -> bytes:
        if response.method == "HEAD":
            return b""
        if response.status >= 300:
            wanted, keep_bytes = None, ERROR_PAGE_BYTES
        limits, clock = self.limits, asyncio.get_running_loop().time
        started, body = clock(), bytearray()
        deadline.reschedule(started + limits.silence_seconds)
        async for chunk in response.content.iter_any():
            body += chunk
            if wanted and (len(body) >= SNIFFED_BYTES or response.content.at_eof()):
                if not wanted(response.headers, bytes(body[:SNIFFED_BYTES])):
                    raise Declined(failures.NOT_A_DOCUMENT)
                wanted = None
            if keep_bytes:
                if len(body) >= keep_bytes:
                    return bytes(body[:keep_bytes])
            elif max(len(body), 0 if wanted else response.content_length or 0) > limits.max_body_bytes:
                raise Declined(failures.TOO_LARGE)
            allowed_seconds = limits.timeout_seconds + len(body) / SLOWEST_BYTES_PER_SECOND
            deadline.reschedule(min(clock() + limits.silence_seconds, started + allowed_seconds))
        return bytes(body)


def _with_credentials(headers: Mapping[str, str], credentials: dict[str, str]) -> Mapping[str, str]:
    """A cookie that the server has since renewed replaces the configured one of that name."""
    if not credentials:
        return headers
    merged = {**headers, **credentials}
    if "Cookie" in headers and "Cookie" in credentials:
        pairs = f"{credentials['Cookie']}; {headers['Cookie']}".split(";")
        merged["Cookie"] = "; ".join(
            {pair.partition("=")[0].strip(): pair.strip() for pair in pairs}.values()
        )
    return merged


def failure_of(error: Exception) -> FetchFailed:
    """aiohttp's own messages are left out, since they can quote headers and a proxy's password."""
    match error:
        case TimeoutError():
            return Unreachable(failures.TIMED_OUT)
        case aiohttp.ClientConnectorCertificateError() | ssl.SSLCertVerificationError():
            return Hopeless(failures.BAD_CERTIFICATE)
        case aiohttp.ClientSSLError() | ssl.SSLError():
            return Hopeless(failures.TLS_FAILED)
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return Unreachable("proxy failed")
        case aiohttp.ClientConnectorDNSError(os_error=cause):
            return failure_of(cause)
        case socket.gaierror(errno=socket.EAI_AGAIN):
            return Unreachable("no answer from DNS")
        case socket.gaierror():
            return Hopeless(failures.NO_SUCH_HOST)
        case aiohttp.ClientConnectorError(os_error=Blocked()):
            return Declined(failures.PRIVATE_ADDRESS)
        case aiohttp.ClientConnectorError():
            return Unreachable("cannot connect")
        case aiohttp.ClientPayloadError() | aiohttp.ClientResponseError():
            return FetchFailed(failures.BROKEN_ANSWER)
        case ValueError():
            return Declined(failures.BAD_ADDRESS)
    return FetchFailed("connection lost")
