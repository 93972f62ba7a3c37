"""Making a deep page shallow before it is parsed. A list that leaves a tag open in each entry is one.

Which elements are open is estimated from the tags. The outer ones are the page's frame, and the inner
ones an entry's own. Those between them only add depth, so they are closed as soon as they are opened.
"""

import re
from itertools import chain

from msgspec import Struct

# Together they are a quarter of what the parser takes, since each table brings three elements more.
OUTER_LEVELS = 64
INNER_LEVELS = 48
MAX_REOPENED = 500_000
_COPIED_AT_ONCE = 16  # the most that the parser reopens

_TAG = re.compile(
    r"<(?:(script|noscript|style|textarea)[\s>](?:[^<]++|<(?!/\1))*+(?:</\1)?|!--.*?(?:-->|\Z)"
    r"""|(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))*+)>?)""",
    re.S | re.I | re.A,
)
_CELLS = frozenset(("td", "th", "tr"))
_NEVER_NESTED = _CELLS | {
    *("area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta", "param", "source"),
    *("track", "wbr", "a", "body", "caption", "colgroup", "head", "html", "optgroup", "option", "p", "rb"),
    *("rp", "rt", "tbody", "tfoot", "thead"),
}
_FORMATTING = frozenset(
    ("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
)
_ITEMS = frozenset(("li", "dt", "dd"))
_WALLS = frozenset(("table", "object", "marquee", "applet", "template"))  # no end tag reaches past one
_CONTAINERS = {
    *_WALLS,
    *_ITEMS,
    *("article", "blockquote", "center", "dir", "div", "dl", "fieldset", "menu", "ol", "pre", "section"),
    *("svg", "ul"),
}
_LIST_WALLS = frozenset(_CONTAINERS - {"div"})
_INLINE = _FORMATTING | {"abbr", "cite", "label", "mark", "span", "sub", "sup", "time", "wbr"}
_BARE = frozenset(("a", "area", "base", "embed", "iframe", "img", "input", "link", "meta", "title"))


def bare(markup: str) -> str:
    """Only its lines, its links and what it declares, for a page that `flattened` cannot mend."""

    def kept(tag: re.Match[str]) -> str:
        name = (tag[3] or "").lower()
        return tag[0] if not name or name in _BARE else "<wbr>" if name in _INLINE else "<br>"

    return _TAG.sub(kept, markup)


def flattened(markup: str) -> str | None:
    """None for a page whose unclosed formatting the parser would copy without end."""
    nest = _Nest()
    unclosed: dict[tuple[str, str], None] = {}  # formatting that is copied into each new paragraph
    reopened = 0
    for tag in _TAG.finditer(markup):
        _, closing, name, attributes = tag.groups()
        if not name:
            continue
        if (name := name.lower()) in _CELLS:
            unclosed.clear()
            nest.end_cell()
        elif name == "table" and closing:
            unclosed.clear()
        elif name not in _FORMATTING:
            reopened += min(len(unclosed), _COPIED_AT_ONCE) if unclosed else 0
        elif not closing:
            unclosed[name, attributes] = None
        elif unclosed:
            unclosed.popitem()
        if name in _NEVER_NESTED:
            continue
        if closing:
            nest.close(name, tag)
        elif not (attributes.endswith("/") and nest.find("svg", _WALLS) >= 0):
            nest.open(name, tag)
    if reopened > MAX_REOPENED + 2 * markup.count("<"):
        return None
    pieces: list[str] = []
    done = 0
    for at, added in sorted(nest.additions):
        pieces += markup[done:at], added
        done = at
    return "".join([*pieces, markup[done:]])


class _Open(Struct, gc=False):
    name: str
    inside_at: int  # the offset after its start tag
    emptied: bool = False


class _Nest:
    """The open elements, and the tags to add so that those in the middle hold nothing."""

    def __init__(self) -> None:
        self.additions: list[tuple[int, str]] = []  # each with its offset
        self._open: list[_Open] = []

    def open(self, name: str, tag: re.Match[str]) -> None:
        if name in _ITEMS:  # an item ends the one before it
            for alike in ("li",) if name == "li" else ("dt", "dd"):
                if (at := self.find(alike, _LIST_WALLS)) >= 0:
                    self._end_from(at)
        self._open.append(_Open(name, tag.end()))
        if (
            len(self._open) > OUTER_LEVELS + INNER_LEVELS
            and not (middle := self._open[-INNER_LEVELS - 1]).emptied
        ):
            middle.emptied = True
            self.additions.append((middle.inside_at, f"</{middle.name}>"))

    def close(self, name: str, tag: re.Match[str]) -> None:
        is_innermost = self._open and self._open[-1].name == name  # as in any well-formed page
        if (at := len(self._open) - 1 if is_innermost else self.find(name, _WALLS)) < 0:
            return
        if self._open[at].emptied:  # its end tag would close another
            self.additions.append((tag.start(), f"<{name}>"))
        if is_innermost or name not in _CONTAINERS:
            del self._open[at]
        elif name in _WALLS:
            del self._open[at:]
        else:
            self._end_from(at)

    def end_cell(self) -> None:
        if self._open and self._open[-1].name != "table" and (at := self.find("table", _WALLS)) >= 0:
            del self._open[at + 1 :]

    def find(self, name: str, walls: frozenset[str]) -> int:
        depth = len(self._open)
        inner_from = max(depth - INNER_LEVELS, 0)
        for at in chain(reversed(range(inner_from, depth)), reversed(range(min(inner_from, OUTER_LEVELS)))):
            if (found := self._open[at].name) == name:
                return at
            if found in walls:
                break
        return -1

    def _end_from(self, at: int) -> None:
        """The parser opens formatting again after the element that cut it short."""
        self._open[at:] = [
            element for element in self._open[at:] if element.name in _FORMATTING and not element.emptied
        ]
