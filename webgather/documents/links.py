"""Every way in which a page leads to another, short of running its scripts."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from turbohtml import Element, Text

from webgather.documents.addresses import normalise
from webgather.documents.layout import Anchor, Layout
from webgather.documents.lines import one_line
from webgather.documents.pagers import numbered_pages
from webgather.documents.scripts import (
    always_leaves,
    click_targets,
    locations_in,
    looks_like_address,
    shown_pdfs,
    written_links,
)
from webgather.documents.tree import Tree, fallback_of
from webgather.records.document import Link, LinkKind

MAX_ANCHOR_CHARACTERS = 200
BARE_PAGE_CHARACTERS = 200
MAX_REMEMBERED_CHARACTERS = 300
UNFOLLOWED_PAGER = "a pager that needs JavaScript"

Reference = tuple[str, str, LinkKind]  # an address as written, its anchor text and its kind

_REFRESH_DELAY = re.compile(r"^[\s\d.]*+[\s;,]*+(?:url\s*+=)?", re.I)
_NEXT_PAGE = re.compile(r"\W{0,3}(?:[下后後]一?[页頁]|next(?: page)?|加[载載]更多|load more)\W{0,3}", re.I)
_remembered = lru_cache(8192)(normalise)
_FOLDER = re.compile(r"https?://[^/?]++/(?:[^/?]*+/)*+")
# Most links within a site, which need only their folder or their site put before them.
_PLAIN_PATH = re.compile(r"/?(?:[\w-][\w.~,+-]*+/?)++", re.A)
_LINKING_TAG = re.compile(r"<(?:a|area|embed|iframe|object)\s", re.I)
_PDF_VIEWER = re.compile(r"viewer\.html\?file=((?:/|%2F|http)[^&#]+)")


def page_links(
    tree: Tree, layout: Layout, url: str, base: str, encoding: str
) -> tuple[tuple[Link, ...], tuple[str, ...]]:
    """The links, and notes on what could not be followed."""
    # Tabs and drop-down menus lead on too.
    unshown = [link for hidden in layout.hidden for link in hidden.iter_elements("a", include_self=True)]
    fallback = fallback_of(tree, _LINKING_TAG)
    unshown += fallback.select("a") if fallback else ()
    anchors = layout.anchors + [
        (link, one_line(link.text[:500])) for link in unshown if link.matches("[href]:not(a a)")
    ]
    handlers = tree.select("[onclick], [onload], [pdfsrc], [data-href]")
    references = [
        *_anchor_references(anchors),
        *_head_references(tree),
        *_embedded_references(tree),
        *(_embedded_references(fallback) if fallback else ()),
        *_control_references(tree.select("option"), handlers + tree.select("iframe")),
    ]
    scripts = [node.text for node in tree.select("script")]
    if sum(len(run.text) for run in layout.runs[:100]) < BARE_PAGE_CHARACTERS:
        scripts += [node.attr("onload") or "" for node in handlers]
        leaving = scripts
    else:  # a page with a text of its own mostly sets `location` on some condition
        leaving = list(filter(always_leaves, scripts))
    references += [(address, "", "redirect") for script in leaving for address in locations_in(script)]
    references += [
        (address, "", "link") for script in scripts for address in written_links(script) + shown_pdfs(script)
    ]
    if not layout.runs:
        references += [
            (_framed_address(node), "", "redirect")
            for node in tree.select("iframe")
            if ".pdf" not in _framed_address(node).lower()
        ]
    pages = numbered_pages(scripts)
    references += [(page, "", "link") for page in pages or ()]
    anchors += [
        (node, _own_text(node))
        for node in handlers
        if "age" in (node.attr("onclick") or "") and node.attr("href") is None
    ]
    stuck = pages is None or (not pages and _has_scripted_pager(anchors))
    return resolve(references, url, base, encoding), (UNFOLLOWED_PAGER,) if stuck else ()


def resolve(
    references: Iterable[Reference], url: str, base: str, encoding: str = "utf-8"
) -> tuple[Link, ...]:
    """Each target once, under its longest anchor. A page's links to itself are dropped."""
    links: dict[str, Link] = {}
    site, folder = _site_and_folder(base)
    target: str | None
    for written, anchor, kind in references:
        if not (written := written.partition("#")[0].strip()):
            continue
        if site and _PLAIN_PATH.fullmatch(written):
            target = (site if written[0] == "/" else folder) + written
        elif written.startswith(("http://", "https://")):
            target = normalise(written, None, encoding)
        elif written[0] == "/" and written[1:2] not in "/\\" and site:
            target = normalise(site + written, None, encoding)
        elif written[0] == "?" or len(written) > MAX_REMEMBERED_CHARACTERS:
            target = normalise(written, base, encoding)
        else:
            target = _remembered(written, folder, encoding)  # a folder's pages share most of their links
        if target and target != url:
            if len(anchor) > MAX_ANCHOR_CHARACTERS:  # a part of an ID number could not be masked
                anchor = anchor[:MAX_ANCHOR_CHARACTERS].rstrip("0123456789")
            known = links.get(target)
            if known is None:
                links[target] = Link(target, anchor, kind)
            elif kind != "link" or len(anchor) > len(known.anchor):
                best = max(known.anchor, anchor, key=len)
                links[target] = Link(target, best, known.kind if kind == "link" else kind)
    return tuple(links.values())


def refresh_target(refresh: str) -> str:
    """The address in `0; url=…`, from a `meta` or from the header of that name."""
    return _REFRESH_DELAY.sub("", refresh).strip("'\" ")


def _site_and_folder(base: str) -> tuple[str, str]:
    found = _FOLDER.match(base)
    folder = found and _remembered(found[0])
    return (folder[: folder.index("/", len("https://"))], folder) if folder else ("", base)


def _anchor_references(anchors: list[Anchor]) -> Iterator[Reference]:
    for node, text in anchors:
        if _is_nofollow(node):
            continue
        if not text or text.endswith(("...", "…")):  # lists cut long headlines short
            text = one_line(node.attr("title") or "") or text
        href = node.attr("href") or ""
        if href[:11].lower() == "javascript:":
            yield from ((address, text, "link") for address in click_targets(href))
        else:
            yield href, text, "link"


def _head_references(tree: Tree) -> Iterator[Reference]:
    for node in tree.select("link"):
        relation, href = (node.attr("rel") or "").lower(), node.attr("href") or ""
        if "alternate" in relation and re.search("rss|atom", node.attr("type") or ""):
            yield href, "", "feed"
        elif relation in ("sitemap", "next"):
            yield href, "", "sitemap" if relation == "sitemap" else "link"
    for node in tree.select("meta"):
        if (node.attr("http-equiv") or "").lower() == "refresh":
            yield refresh_target(node.attr("content") or ""), "", "redirect"


def _embedded_references(tree: Tree) -> Iterator[Reference]:
    yield from ((_framed_address(node), "", "redirect") for node in tree.select("frame"))
    yield from ((_framed_address(node), "", "link") for node in tree.select("iframe"))
    for node in tree.select("embed") + tree.select("object"):
        if ".pdf" in (address := _framed_address(node)).lower():
            yield address, "", "link"
    yield from _anchor_references([(area, one_line(area.attr("alt") or "")) for area in tree.select("area")])


def _control_references(options: list[Element], handlers: list[Element]) -> Iterator[Reference]:
    for node in options:
        value = (node.attr("value") or "").strip()
        if value.startswith("?") or looks_like_address(value):
            yield value, _own_text(node), "link"
    for node in handlers:
        yield node.attr("pdfsrc") or "", "", "link"
        if not _is_nofollow(node):
            if looks_like_address(address := node.attr("data-href") or ""):
                yield address, _own_text(node), "link"
            for address in click_targets(node.attr("onclick") or ""):
                yield address, _own_text(node), "link"


def _own_text(node: Element) -> str:
    return one_line("".join([child.data for child in node if isinstance(child, Text)]))


def _is_nofollow(node: Element) -> bool:
    return "nofollow" in (node.attr("rel") or "").lower()


def _framed_address(node: Element) -> str:
    """A PDF shown through PDF.js is the file, and not the viewer."""
    address = node.attr("src") or node.attr("data") or ""
    found = _PDF_VIEWER.search(address)
    return unquote(found[1]) if found else address


def _has_scripted_pager(anchors: list[Anchor]) -> bool:
    for node, text in anchors:
        if len(text) < 16 and _NEXT_PAGE.fullmatch(text) and (href := node.attr("href") or "#")[0] in "#jJ":
            script = f"{href} {node.attr('onclick') or ''}"
            if re.search(r"(?<!void)\(", script) and not click_targets(script):
                return True
    return False
