"""A page's tree, within the limits on its shape."""

import re
from collections.abc import Iterator
from time import thread_time

import turbohtml
from turbohtml import IncrementalParser, XPath

from webgather.documents.nesting import bare, flattened
from webgather.errors import Unreadable

Tree = turbohtml.Document

MAX_TAGS = 2_000_000
# The parser nests this deep. Past it a script's code becomes text, and each tag costs more than the last.
MAX_DEPTH = 512
# A page within either of these takes a few seconds at worst, so it is parsed with no look beforehand.
HARMLESS_CHARACTERS = 2**18
HARMLESS_TAGS = 20_000
PIECE_CHARACTERS = 2**15
# A piece takes a millisecond or two, unless the page is very deep.
HASTY_PIECE_SECONDS, MAX_PIECE_SECONDS = 0.05, 1

_UNUSUALLY_DEEP = XPath("/*" * 48)  # quicker to rule out
_TOO_DEEP = XPath("/*" * MAX_DEPTH)
_NOSCRIPT = re.compile(r"(</?)noscript", re.I)


def tree_of(markup: str) -> Tree:
    """As in a browser, `template` holds nothing and `noscript` only its source. Raises Unreadable."""
    for tree in _attempts(markup):
        if tree and not (_UNUSUALLY_DEEP(tree) and _TOO_DEEP(tree)):
            return tree.remove("template") if tree.select("template") else tree  # looking is quicker
    raise Unreadable(f"tags nested more than {MAX_DEPTH} deep")


def fallback_of(tree: Tree, sought: re.Pattern[str]) -> Tree | None:
    """The parts for a browser that runs no scripts, of those whose source has what is sought."""
    sources = [node.text for tag in ("noscript", "noembed") for node in tree.select(tag)]
    found = "".join(filter(sought.search, sources))
    return tree_of(found) if found else None


def check_tag_count(count: int) -> None:
    if count > MAX_TAGS:
        raise Unreadable(f"more than {MAX_TAGS:,} tags")


def _attempts(markup: str) -> Iterator[Tree | None]:
    """Each keeps less of the page's structure than the last."""
    count = markup.count("<") if len(markup) > HARMLESS_CHARACTERS else 0
    check_tag_count(count)
    if is_harmless := count <= HARMLESS_TAGS:
        yield turbohtml.parse(markup, positions=False, scripting=True, allow_declarative_shadow_roots=False)
    if (shallow := flattened(markup)) is not None:
        seems_deep = shallow != markup  # by an estimate, which the parser may not bear out
        if not is_harmless:
            yield _parsed_in_pieces(markup, HASTY_PIECE_SECONDS if seems_deep else MAX_PIECE_SECONDS)
        if seems_deep:
            yield _parsed_in_pieces(shallow, MAX_PIECE_SECONDS)
    yield _parsed_in_pieces(bare(markup), MAX_PIECE_SECONDS)


def _parsed_in_pieces(markup: str, piece_seconds: float) -> Tree | None:
    """None once a piece takes too long, which is how depth shows before the end."""
    markup = _NOSCRIPT.sub(r"\1noembed", markup)  # this parser has no switch for scripting
    parser = IncrementalParser(positions=False)
    for start in range(0, len(markup), PIECE_CHARACTERS):
        started = thread_time()
        parser.feed(markup[start : start + PIECE_CHARACTERS])
        if thread_time() - started > piece_seconds:
            return None
    return parser.close()
