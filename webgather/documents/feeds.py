"""Sitemaps, and RSS and Atom feeds: documents that are read for their links."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from lxml import etree

from webgather.documents import refusals
from webgather.documents.addresses import normalise
from webgather.documents.dates import read_time, site_zone
from webgather.documents.decoding import charset_in, decode
from webgather.documents.html import markup_blocks
from webgather.documents.lines import one_line
from webgather.documents.links import MAX_ANCHOR_CHARACTERS
from webgather.documents.tree import check_tag_count
from webgather.errors import Unreadable
from webgather.records.capture import Capture
from webgather.records.document import Block, Document, Link, LinkKind

MAX_ENTRIES = 50_000  # the sitemap protocol's own limit
TOO_MANY_ENTRIES = f"more than {MAX_ENTRIES:,} entries in a sitemap or feed"

Element = Any  # lxml has no type hints

_ROOT = re.compile(
    rb"(?:[\xef\xbb\xbf\xfe\xff\s]|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[[^\]]*+\])?\s*+>)*+"
    rb"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>]",
    re.S,
)
_DECLARED_ENCODING = re.compile(rb"""encoding=["']([\w-]+)""")
# Hand-made feeds leave the & of an address bare, and a recovering parser would drop what follows it.
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w{1,8});)", re.S)
_TIMES = ("lastmod", "updated", "modified", "pubDate", "published", "date")
_TEXTS = ("encoded", "content", "description", "summary")


def is_feed(body: bytes) -> bool:
    return _ROOT.match(body[:4096].replace(b"\0", b"")) is not None


def read_feed(capture: Capture) -> Document:
    root = _root_of(capture)
    name = root.tag.rpartition("}")[2]
    is_sitemap = name in ("urlset", "sitemapindex")
    found = root.iterchildren("{*}url", "{*}sitemap") if is_sitemap else root.iter("{*}item", "{*}entry")
    entries = list(islice(found, MAX_ENTRIES + 1))
    kind: LinkKind = "sitemap" if name == "sitemapindex" else "link"
    links = {link.url: link for entry in entries[:MAX_ENTRIES] if (link := _link_of(entry, kind, capture))}
    # A feed from a folder, or one sent as a page, may be the only copy of its text.
    is_page = not is_sitemap and (
        capture.url.startswith("file:")
        or capture.content_type.lower().startswith(("text/html", "text/plain"))
    )
    return Document(
        url=capture.url,
        title=one_line(root.findtext(".//{*}title") or "") or capture.url,
        blocks=tuple(_blocks_of(root, entries)) if is_page else (),
        links=tuple(links.values()),
        filetype="xml",
        refusal="" if is_page else refusals.SITEMAP if is_sitemap else refusals.FEED,
        notes=(TOO_MANY_ENTRIES,) if len(entries) > MAX_ENTRIES else (),
    )


def _root_of(capture: Capture) -> Element:
    check_tag_count(capture.body.count(b"<"))
    declared = _DECLARED_ENCODING.search(capture.body, 0, 200)
    label = declared[1].decode() if declared else charset_in(capture.content_type)
    text = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", decode(capture.body, label).text.lstrip())
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise Unreadable("damaged XML")
    return root


def _link_of(entry: Element, kind: LinkKind, capture: Capture) -> Link | None:
    written = _child_text(entry, ("loc", "link")) or next(_other_addresses(entry), "")
    url = normalise(written, capture.url) if written else None
    if not url:
        return None
    anchor = one_line(_child_text(entry, ("title",)))[:MAX_ANCHOR_CHARACTERS]
    return Link(url, anchor, kind, _time_of(entry, capture))


def _other_addresses(entry: Element) -> Iterator[str]:
    for link in entry.iterchildren("{*}link"):
        if link.get("rel", "alternate") == "alternate":
            yield link.get("href", "")
    for guid in entry.iterchildren("{*}guid"):
        if guid.get("isPermaLink") != "false" and (guid.text or "").strip().startswith("http"):
            yield guid.text


def _time_of(entry: Element, capture: Capture) -> datetime | None:
    written = _child_text(entry, _TIMES)[:60]
    return read_time(written, capture.fetched_at, site_zone(capture.url, chinese=False)) if written else None


def _blocks_of(root: Element, entries: list[Element]) -> Iterator[Block]:
    yield from markup_blocks(root.findtext("{*}channel/{*}description") or "")
    for entry in entries:
        if next(entry.iterancestors("{*}item", "{*}entry"), None) is None:
            if title := one_line(_child_text(entry, ("title",))):
                yield Block(title, "h2")
            yield from markup_blocks(_child_text(entry, _TEXTS))


def _child_text(entry: Element, names: tuple[str, ...]) -> str:
    """The text of the first of these children that has any."""
    for name in names:
        for child in entry.iterchildren("{*}" + name):
            if text := ("".join(child.itertext()) if len(child) else child.text or "").strip():
                return text
    return ""
