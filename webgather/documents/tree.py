"""A page's tree, and the limits on its shape."""

import re
from itertools import islice

import turbohtml
from turbohtml import Element, XPath

from webgather.errors import Unreadable

Tree = turbohtml.Document

MAX_TAGS = 2_000_000
MAX_DEPTH = 2000
MAX_REOPENED = 500_000
HARMLESS_TAGS = 300_000  # too few to fill memory, however often the parser copies them

# The parser nests this deep. Past it elements are left empty, so a script's code would become text.
_PARSER_DEPTH = 512
_UNUSUALLY_DEEP = XPath("/*" * 48)  # quicker to rule out
_DEEPEST = XPath("/*" * _PARSER_DEPTH)
_ENTRY_DEPTH = 32  # the most that one entry of a list nests
_TABLE_PARTS = frozenset(("caption", "tbody", "td", "tfoot", "th", "thead", "tr"))
_FORMATTING = frozenset(
    ["b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"]
)
_TAG = re.compile(
    r"<(?:(script|style|textarea)[\s>](?:[^<]++|<(?!/\1))*+(?:</\1)?|!--.*?(?:-->|\Z)"
    r"""|(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))*+))""",
    re.S,
)


def tree_of(markup: str) -> Tree:
    """Raises Unreadable."""
    if len(markup) > HARMLESS_TAGS * len("<p>") and (count := markup.count("<")) > HARMLESS_TAGS:
        check_tag_count(count)
        _check_reopened(markup, count)
    tree = _parsed(markup)
    if not _too_deep(tree):
        return tree
    tree, *others = map(_parsed, _shallow_parts(markup))
    if body := tree.select_one("body"):
        body.extend([node for other in others for rest in other.select("body") for node in rest])
    return tree


def check_tag_count(count: int) -> None:
    if count > MAX_TAGS:
        raise Unreadable(f"more than {MAX_TAGS:,} tags")


def _parsed(markup: str, located: bool = False) -> Tree:
    """Without what `template` elements hold, which a browser keeps out of the page too."""
    return turbohtml.parse(
        markup, positions=False, source_locations=located, allow_declarative_shadow_roots=False
    ).remove("template")


def _too_deep(tree: Tree) -> Element | None:
    found = _UNUSUALLY_DEEP(tree) and _DEEPEST(tree)
    return found[0] if isinstance(found, list) and found and isinstance(found[0], Element) else None


def _shallow_parts(markup: str) -> list[str]:
    """A long list that leaves a tag open in each entry is cut between entries."""
    rest = markup.replace("\r\n", "\n")  # as the parser counts offsets
    parts: list[str] = []
    while deepest := _too_deep(_parsed(rest, located=True)):
        starts = (
            place.start_tag.start_offset
            for holder in islice(deepest.ancestors, _ENTRY_DEPTH, None)
            if isinstance(holder, Element)
            and holder.tag not in _TABLE_PARTS
            and (place := holder.source_location)
        )
        if len(parts) == MAX_DEPTH // (_PARSER_DEPTH - _ENTRY_DEPTH):
            raise Unreadable(f"tags nested more than {MAX_DEPTH:,} deep")
        cut = next(starts, 0)
        parts.append(rest[:cut])
        rest = "<body>" + rest[cut:]
    return [*parts, rest]


def _check_reopened(markup: str, count: int) -> None:
    """HTML copies formatting that was never closed into each paragraph after it."""
    unclosed: dict[tuple[str, str], None] = {}
    reopened = 0
    for found in _TAG.finditer(markup.lower()):
        _, closing, name, attributes = found.groups()
        if name in _TABLE_PARTS:
            unclosed.clear()
        elif name not in _FORMATTING:
            reopened += len(unclosed)
        elif not closing:
            unclosed[name, attributes] = None
        elif unclosed:
            unclosed.popitem()
    if reopened > MAX_REOPENED + 2 * count:
        raise Unreadable("too many unclosed formatting tags")
