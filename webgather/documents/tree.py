"""A page's tree, within the limits on its shape."""

import turbohtml
from turbohtml import XPath

from webgather.documents.nesting import flattened
from webgather.errors import Unreadable

Tree = turbohtml.Document

MAX_TAGS = 2_000_000
# The parser nests this deep. Past it a script's code becomes text, and each tag costs more than the last.
MAX_DEPTH = 512
# A page within either of these is too small to be slow, whatever its shape.
HARMLESS_CHARACTERS = 2**18
HARMLESS_TAGS = 20_000

_UNUSUALLY_DEEP = XPath("/*" * 48)  # quicker to rule out
_TOO_DEEP = XPath("/*" * MAX_DEPTH)


def tree_of(markup: str) -> Tree:
    """Raises Unreadable."""
    if len(markup) > HARMLESS_CHARACTERS and (count := markup.count("<")) > HARMLESS_TAGS:
        check_tag_count(count)
    elif tree := _whole_tree(markup):
        return tree
    if tree := _whole_tree(flattened(markup)):
        return tree
    raise Unreadable(f"tags nested more than {MAX_DEPTH} deep")


def check_tag_count(count: int) -> None:
    if count > MAX_TAGS:
        raise Unreadable(f"more than {MAX_TAGS:,} tags")


def _whole_tree(markup: str) -> Tree | None:
    """None if it is too deep. What `template` elements hold is left out, as it is in a browser."""
    tree = turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)
    return None if _UNUSUALLY_DEEP(tree) and _TOO_DEEP(tree) else tree.remove("template")
