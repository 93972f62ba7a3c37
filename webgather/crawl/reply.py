"""A server's answer, and what its headers mean."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache
from urllib.parse import quote, unquote_to_bytes

from msgspec import Struct
from multidict import MultiMapping

from webgather.documents.decoding import decode
from webgather.documents.messages import decoded_header
from webgather.records.capture import Capture, Source

AGENT = "webgather"  # the name that robots.txt and X-Robots-Tag know us by
MAX_RETRY_AFTER_SECONDS = 24 * 3600

_PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))
_FILE_NAME = re.compile(r"""filename(?:\*\s*=\s*"?([\w-]*)'[^']*'|\s*=\s*)("[^"]*"|[^;"]+)""", re.IGNORECASE)
_RULES_WITH_VALUES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")


class Reply(Struct, frozen=True):
    url: str
    status: int
    headers: MultiMapping[str]  # bytes that are not UTF-8 are kept as surrogates
    body: bytes  # decompressed
    restricted: bool = False  # fetched with credentials or from a private address
    response_seconds: float = 0.0  # until the answer began
    wire_bytes: int = 0
    source: Source = "web"
    unfinished: bool = False  # the server hung up between chunks, without saying that it had done


def capture_of(reply: Reply, now: datetime, link_text: str = "") -> Capture:
    return Capture(
        url=reply.url,
        body=reply.body,
        content_type=text_header(reply.headers, "Content-Type"),
        fetched_at=now,
        source=reply.source,
        restricted=reply.restricted,
        link_text=link_text,
        file_name=file_name(reply.headers),
        modified_at=_time(reply, "Last-Modified"),
    )


def text_header(headers: MultiMapping[str], name: str) -> str:
    """A header that should be ASCII, or nothing."""
    value = headers.get(name, "")
    return value if value.isascii() else _bytes(value).decode("ascii", "ignore")


def location(reply: Reply) -> str:
    """Where a redirect points, perhaps relatively. Raw GBK is sent back as the same bytes."""
    if reply.status not in (301, 302, 303, 307, 308):
        return ""
    return quote(_bytes(reply.headers.get("Location", "")), safe=_PRINTABLE)


def file_name(headers: MultiMapping[str]) -> str:
    """From Content-Disposition (RFC 6266), which many servers fill with raw or escaped GBK."""
    names = _FILE_NAME.findall(headers.get("Content-Disposition", ""))
    if not names:
        return ""
    label, name = max(names, key=lambda found: bool(found[0]))
    raw = _bytes(name.strip('" '))
    is_as_in_mail = raw.startswith(b"=?")
    return decoded_header(raw) if is_as_in_mail else decode(unquote_to_bytes(raw), label).text


def validators(reply: Reply) -> tuple[str, str]:
    """The ETag and the Last-Modified that a revisit may rely on."""
    modified_at, sent_at = _time(reply, "Last-Modified"), _time(reply, "Date")
    # RFC 9110 §8.8.2.2: the page could change again within the second that it names.
    settled = modified_at and modified_at != sent_at
    etag = reply.headers.get("ETag", "")
    return etag if etag.isprintable() else "", text_header(reply.headers, "Last-Modified") if settled else ""


def retry_after_seconds(reply: Reply, now: datetime) -> float:
    """RFC 9110 §10.2.3. A date is measured by the server's own clock where it gives one."""
    if until := _time(reply, "Retry-After"):
        seconds = (until - (_time(reply, "Date") or now)).total_seconds()
    else:
        number = re.fullmatch(r"\d+(\.\d+)?", text_header(reply.headers, "Retry-After").strip())
        seconds = float(number[0]) if number else 0
    return min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS)


def robots_tags(reply: Reply) -> set[str]:
    """The rules of X-Robots-Tag for us. `otherbot: noindex, nofollow` binds only that crawler."""
    rules: set[str] = set()
    for header in reply.headers.getall("X-Robots-Tag", ()):
        ours = True
        for part in header.lower().split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and name not in _RULES_WITH_VALUES and " " not in name:
                ours, name = name in (AGENT, "*", "robots"), rest
            if ours:
                rules.update(("noindex", "nofollow") if name == "none" else name.split())
    return rules


def _time(reply: Reply, header: str) -> datetime | None:
    return _parsed_time(reply.headers.get(header, ""))


@lru_cache(maxsize=64)  # the pages of a second share their Date
def _parsed_time(text: str) -> datetime | None:
    try:
        time = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _bytes(header: str) -> bytes:
    return header.encode(errors="surrogateescape")
