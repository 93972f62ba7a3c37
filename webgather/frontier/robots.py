"""robots.txt by RFC 9309. Its text is kept in Redis, and each worker parses it once."""

import re
from codecs import BOM_UTF8
from functools import lru_cache
from urllib.parse import quote

from protego import Protego

from webgather.documents.decoding import decode
from webgather.frontier.keyspace import Keyspace

AGENT = "WebGather"
REFUSAL = "robots.txt"  # the Lua script knows this reason by its word

MAX_BYTES = 512 * 1024  # §2.5 asks for at least 500 KiB
MAX_CRAWL_DELAY_SECONDS = 3600

_ESCAPES = {0xDC00 + byte: f"%{byte:02X}" for byte in range(128, 256)}
_AGENT_LINE = re.compile(r"(?im)((?:^|(?<=\r))[ \t]*+user-agent[ \t]*+:[ \t]*+)([a-z_-]++)[^\r\n]*+")
_OTHER_AGENT = re.compile(
    rf"(?i)^(\s*+user[- ]?agent[\s:]++)(?!\*++\s*+(?:#|$)|\**+{AGENT}\**+\s*+(?:#|$)).+"
)
_BEYOND_ASCII = re.compile(r"(?i)[^\x00-\x7f\s]++|%[89a-f][0-9a-f]")


def robots_text(body: bytes) -> str:
    """The file as Protego has to be given it."""
    if len(body) >= MAX_BYTES:  # the download may have stopped within a rule
        body = body[: max(body.rfind(b"\n", 0, MAX_BYTES), body.rfind(b"\r", 0, MAX_BYTES), 0)]
    return _AGENT_LINE.sub(_named_exactly, _decoded(body))


def _named_exactly(line: re.Match[str]) -> str:
    """§2.2.1 compares whole product tokens. Protego would take `Web` for us, and not `WebGather/1.0`."""
    token = line[2].lower()
    if token == AGENT.lower():
        return line[1] + AGENT
    return f"{line[1]}another" if AGENT.lower().startswith(token) else line[0]


def _decoded(body: bytes) -> str:
    """§2.3 says UTF-8. A rule in another encoding is kept twice: for links in its own bytes, and in UTF-8."""
    text, encoding = decode(body)
    if encoding.startswith("utf-16") or body.isascii():
        return text
    lines: list[str] = []
    for line in body.removeprefix(BOM_UTF8).splitlines():
        escaped = line.decode(errors="surrogateescape").translate(_ESCAPES)
        lines += dict.fromkeys([escaped, escaped if BOM_UTF8 in line else decode(line, encoding).text])
    return "\n".join(lines)


class Robots:
    """What a `robots_text` says to us."""

    def __init__(self, text: str) -> None:
        # Protego copies a group's rules to each of its agents, so all others are given one name.
        lines = (_OTHER_AGENT.sub(r"\1another", line) for line in text.splitlines())
        self._rules = Protego.parse(
            "\n".join(line if line.lstrip()[:4].lower() == "site" else _by_octets(line) for line in lines)
        )
        self.sitemaps = list(self._rules.sitemaps)
        self.crawl_delay_seconds = min(self._rules.crawl_delay(AGENT) or 0.0, MAX_CRAWL_DELAY_SECONDS)

    def allow(self, url: str) -> bool:
        return bool(self._rules.can_fetch(_by_octets(url), AGENT))


def _by_octets(text: str) -> str:
    """§2.2.2 compares octets. Protego reads escapes as UTF-8, and so takes one GBK name for another."""
    if text.isascii() and "%" not in text:
        return text
    return _BEYOND_ASCII.sub(lambda found: quote(found[0], "%").upper().replace("%", "~"), text)


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


class KnownRobots:
    def __init__(self, keyspace: Keyspace) -> None:
        self._keyspace = keyspace
        self._parsed = lru_cache(maxsize=2048)(self._read)

    def allow(self, url: str, digest: str | None = None) -> bool:
        """With a lease's digest this seldom needs Redis. An origin not yet asked allows everything."""
        if digest == "":
            return True
        robots = (self._parsed if digest else self._read)(origin_of(url), digest)
        return robots.allow(url)

    def _read(self, origin: str, _digest: str | None) -> Robots:
        return Robots((self._keyspace.redis.hget(self._keyspace.key("robots"), origin) or b"").decode())
