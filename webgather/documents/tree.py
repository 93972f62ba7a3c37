"""A page's tree, within the limits on its shape."""

from time import thread_time

import turbohtml
from turbohtml import IncrementalParser, XPath

from webgather.documents.nesting import flattened
from webgather.errors import Unreadable

Tree = turbohtml.Document

MAX_TAGS = 2_000_000
# The parser nests this deep. Past it a script's code becomes text, and each tag costs more than the last.
MAX_DEPTH = 512
# A page within either of these takes a few seconds at worst, so it is parsed with no look beforehand.
HARMLESS_CHARACTERS = 2**18
HARMLESS_TAGS = 20_000
PIECE_CHARACTERS = 2**15
MAX_PIECE_SECONDS = 1

_UNUSUALLY_DEEP = XPath("/*" * 48)  # quicker to rule out
_TOO_DEEP = XPath("/*" * MAX_DEPTH)


def tree_of(markup: str) -> Tree:
    """Without what `template` elements hold, as in a browser. Raises Unreadable."""
    tree = _parsed_at_once(markup)
    if tree is None or _is_too_deep(tree):
        tree = _parsed_in_pieces(flattened(markup))
        if tree is None or _is_too_deep(tree):
            raise Unreadable(f"tags nested more than {MAX_DEPTH} deep")
    return tree.remove("template") if tree.select("template") else tree  # looking is quicker


def check_tag_count(count: int) -> None:
    if count > MAX_TAGS:
        raise Unreadable(f"more than {MAX_TAGS:,} tags")


def _parsed_at_once(markup: str) -> Tree | None:
    """None for a page that is not harmless."""
    if len(markup) > HARMLESS_CHARACTERS and (count := markup.count("<")) > HARMLESS_TAGS:
        check_tag_count(count)
        return None
    return turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)


def _parsed_in_pieces(markup: str) -> Tree | None:
    """None once a piece takes hundreds of times too long, which is how depth shows before the end."""
    parser = IncrementalParser(positions=False)
    for start in range(0, len(markup), PIECE_CHARACTERS):
        started = thread_time()
        parser.feed(markup[start : start + PIECE_CHARACTERS])
        if thread_time() - started > MAX_PIECE_SECONDS:
            return None
    return parser.close()


def _is_too_deep(tree: Tree) -> bool:
    return bool(_UNUSUALLY_DEEP(tree) and _TOO_DEEP(tree))
