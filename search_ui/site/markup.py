"""A stored page as harmless HTML. Nothing of the original is copied: every tag is written anew."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from markupsafe import Markup, escape
from msgspec import Struct
from msgspec.structs import replace
from turbohtml import Element, Node, Text

from webgather.documents.declared import declarations
from webgather.documents.inline import WORD_ENDS, starts_word
from webgather.documents.layout import lay_out
from webgather.documents.parse import parse
from webgather.documents.tree import Tree
from webgather.errors import Unreadable
from webgather.profiles.privacy import count_ids, mask_ids
from webgather.records.capture import Capture
from webgather.records.document import Document

Span = tuple[int, int]
Resolve = Callable[[str], str | None]  # from an address as written to where its link may lead, if anywhere

_INLINE = {"b", "strong", "i", "em", "u", "s", "del", "ins", "sub", "sup", "code"}
_KEPT = {"p", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "th", "td"}
# The page around the copy has the only h1.
_HEADINGS = {"h1": "h2", "h2": "h3", "h3": "h4", "h4": "h5", "h5": "h6", "h6": "h6"}
_DIVISIONS = {
    *("div", "section", "article", "main", "nav", "header", "footer", "aside", "address", "center"),
    *("form", "fieldset", "legend", "figure", "figcaption", "details", "summary", "marquee"),
}
_DROPPED = {
    *("script", "style", "template", "noscript", "noembed", "noframes", "title", "iframe", "object"),
    *("svg", "canvas", "audio", "video", "select", "textarea", "button"),
}
_ADDRESS = re.compile(r"((?:https?://|ftp://|news:)[!#-;=?-~]*[\w/=#])", re.ASCII)


class Piece(Struct, frozen=True):
    """A run of text, or a tag. The text of a tag that ends a line is a line break."""

    text: str
    tag: str = ""


class Stored(NamedTuple):
    document: Document | None  # if it is HTML
    forbids_archive: bool


def read_stored(capture: Capture | None, max_bytes: int) -> Stored:
    """The start of a larger page is still read, for what it says about being archived."""
    try:
        document = parse(replace(capture, body=capture.body[:max_bytes])) if capture else None
    except Unreadable:
        return Stored(None, True)  # for all that is known
    if not (document and document.tree):
        return Stored(None, False)
    return Stored(document, declarations(document.tree).forbids("noarchive"))


def page_pieces(tree: Tree, resolve: Resolve) -> Iterator[Piece]:
    """The text and structure of a page."""
    hidden = set(lay_out(tree).hidden)
    # A stack, since pages nest deeper than Python recurses.
    waiting: list[Node | Piece] = [*tree.select("body")]
    before = ""
    while waiting:
        node = waiting.pop()
        if isinstance(node, Piece):
            before = node.text or before
            yield node
        elif isinstance(node, Text):
            yield Piece(before := node.data)
        elif isinstance(node, Element) and node.tag in ("br", "hr"):
            yield Piece(before := "\n", f"<{node.tag}>")
        elif isinstance(node, Element) and node.tag not in _DROPPED and node not in hidden:
            if before[-1:] in WORD_ENDS and starts_word(node, before) and not node.closest("pre"):
                yield Piece(before := " ")
            children: list[Node | Piece] = list(node)
            if tags := _tags(node, resolve):
                children = [tags[0], *children, tags[1]]
            waiting.extend(reversed(children))


def _tags(node: Element, resolve: Resolve) -> tuple[Piece, Piece] | None:
    name = node.tag
    if name == "a":
        href = node.attr("href")
        return _link(resolve(href)) if href and node.text.strip() else None
    if name in _INLINE:
        return Piece("", f"<{name}>"), Piece("", f"</{name}>")
    if not (block := name if name in _KEPT else "div" if name in _DIVISIONS else _HEADINGS.get(name)):
        return None
    spans = "".join(
        f' {span}="{count}"'
        for span in ("colspan", "rowspan")
        if re.fullmatch("[0-9]{1,3}", count := node.attr(span) or "")
    )
    return Piece("\n", f"<{block}{spans}>"), Piece("\n", f"</{block}>")


def line_pieces(text: str, main_text: str, resolve: Resolve) -> Iterator[Piece]:
    """Plain text, with its addresses as links and the lines outside its main text set off."""
    main = set(main_text.splitlines())
    for line in text.splitlines():
        yield Piece("", "<p>" if line in main else '<p class="quoted">')
        for place, run in enumerate(_ADDRESS.split(line)):
            link = _link(resolve(run)) if place % 2 else None
            yield from (link[0], Piece(run), link[1]) if link else (Piece(run),)
        yield Piece("\n", "</p>")


def _link(href: str | None) -> tuple[Piece, Piece] | None:
    if not href or count_ids(unquote(href)):
        return None
    return Piece("", f'<a href="{escape(href)}" rel="nofollow">'), Piece("", "</a>")


def render(pieces: Sequence[Piece], find_marks: Callable[[str], Sequence[Span]]) -> Markup:
    """Mask and mark the text as a whole, so that neither is fooled by a tag in the middle of a word."""
    text = mask_ids("".join(piece.text for piece in pieces))
    marks = list(reversed(find_marks(text)))
    html: list[str] = []
    for piece, end in zip(pieces, accumulate(len(piece.text) for piece in pieces), strict=True):
        if piece.tag:
            html.append(piece.tag)
            continue
        at = end - len(piece.text)
        while marks and marks[-1][0] < end:
            low, high = max(marks[-1][0], at), min(marks[-1][1], end)
            if low < high:
                html += escape(text[at:low]), "<mark>", escape(text[low:high]), "</mark>"
                at = high
            if marks[-1][1] > end:
                break
            marks.pop()
        html.append(escape(text[at:end]))
    return Markup("".join(html).replace("<mark>", '<mark id="match">', 1))
