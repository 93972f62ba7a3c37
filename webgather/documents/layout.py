"""One walk of a page's tree, giving its visible text as blocks and the boxes that hold them."""

import re
from functools import lru_cache

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from webgather.documents.lines import one_line

MAX_PATH_CHARACTERS = 1000
MIN_HIDDEN_ARTICLE_CHARACTERS = 100

_BOX, _LINK, _STRESS, _BREAK, _PICTURE, _UNSEEN, _INLINE = range(7)
_LEVELS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "li", "th", "td", "caption", "pre"))
_TAGS = {
    _BOX: "address article aside blockquote body button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main marquee menu "
    "nav ol p pre section summary table td th tr ul",
    _LINK: "a",
    _STRESS: "b strong i em",
    _BREAK: "br hr",
    _PICTURE: "img",
    _UNSEEN: "script style noscript template title svg iframe select datalist textarea audio video canvas "
    "noembed rt rp annotation",
}
BLOCK_TAGS = frozenset(_TAGS[_BOX].split())
UNSEEN_TAGS = frozenset(_TAGS[_UNSEEN].split())
_HIDING_STYLE = re.compile(r"display\s{0,9}:\s{0,9}none|visibility\s{0,9}:\s{0,9}hidden", re.I)


class Box(Struct, eq=False, gc=False):
    """An element that starts a line. It holds the runs from `start` up to `end`."""

    parent: "Box | None"
    tag: str
    classes: str
    names: str  # its classes, id and role
    level: str  # the tag that gives its text a level
    path: str
    start: int
    end: int = 0


class Run(Struct, eq=False, gc=False):
    """A block, before it is known whether it is main text."""

    text: str
    box: Box
    anchors: tuple[str, ...]
    stressed: tuple[str, ...]


class Layout(Struct):
    runs: list[Run] = []
    boxes: list[Box] = []  # those with text, each after the boxes inside it
    anchors: list[tuple[dict[str, str | None], str]] = []  # each link's attributes and text
    pictures: list[tuple[int, dict[str, str | None]]] = []  # with the number of runs before each
    hidden: list[LexborNode] = []


def lay_out(body: LexborNode) -> Layout:
    hidden = {
        node.mem_id
        for node in body.css("[hidden], [style*=none i], [style*=hidden i]")
        if "hidden" in (attributes := node.attributes) or _HIDING_STYLE.search(attributes["style"] or "")
    }
    layout = _walk([body], hidden)
    # Some sites hide the whole article until a script has run.
    return _walk([body], set()) if layout.hidden and _mostly_hidden(layout) else layout


def hidden_texts(layout: Layout) -> list[str]:
    """What a click or a script would bring up, such as the other tabs, less what is shown anyway."""
    if not layout.hidden:
        return []
    shown = {run.text for run in layout.runs}
    return list(dict.fromkeys(run.text for run in _walk(layout.hidden, set()).runs if run.text not in shown))


def _mostly_hidden(layout: Layout) -> bool:
    shown = sum(len(run.text) for run in layout.runs if not run.anchors)
    least = max(2 * shown, MIN_HIDDEN_ARTICLE_CHARACTERS)
    return shown < 400 and any(len(one_line(node.text())) > least for node in layout.hidden)


def _kinds() -> dict[int, tuple[int, str]]:
    """Comparing lexbor's numbers for tags is much quicker than asking for their names."""
    element = LexborHTMLParser("").create_node
    return {element(tag).tag_id: (kind, tag) for kind, tags in _TAGS.items() for tag in tags.split()}


_KINDS = _kinds()


def _box_of(node: LexborNode, tag: str, parent: Box, start: int) -> Box:
    level = tag if tag in _LEVELS else parent.level
    if not (attributes := node.attributes):
        return Box(parent, tag, "", "", level, _path(parent.path, tag), start)
    classes = (attributes.get("class") or "")[:200]
    if "id" in attributes or "role" in attributes:
        names, step = _named(tag, (attributes.get("id") or "")[:100], classes, attributes.get("role") or "")
    else:
        names, step = _classed(tag, classes)
    return Box(parent, tag, classes, names, level, _path(parent.path, step), start)


def _named(tag: str, identifier: str, classes: str, role: str) -> tuple[str, str]:
    """A box's names, and its step in a path."""
    step = ".".join([f"{tag}#{identifier}" if identifier else tag, *classes.split()]).replace("/", "")
    # Manuals make a section's id from its heading, which says nothing of its part in the page.
    if identifier.isupper() or (tag == "section" and "-" in identifier):
        identifier = ""
    return f"{classes} {identifier.rstrip('0123456789.')} {role[:20]}".rstrip(), step


@lru_cache(4096)
def _classed(tag: str, classes: str) -> tuple[str, str]:
    return _named(tag, "", classes, "")


@lru_cache(4096)
def _path(parent_path: str, step: str) -> str:
    """Remembered so that the cells of a long table share one string."""
    if len(parent_path) > MAX_PATH_CHARACTERS:
        return parent_path
    return f"{parent_path}/{step}" if parent_path else step


def _walk(roots: list[LexborNode], hidden: set[int]) -> Layout:
    """This loop sees every node of every page, so it is written flat, with its state in locals."""
    layout = Layout()
    runs = layout.runs
    box = Box(None, "html", "", "", "p", "", 0)
    pieces: list[str] = []  # of the run being read
    anchors: list[str] = []
    stressed: list[str] = []
    link_from = stress_from = -1  # where in `pieces` the open link or stress began
    link: dict[str, str | None] = {}
    link_text = ""
    kinds, inline = _KINDS, (_INLINE, "")

    def end_run() -> None:
        nonlocal link_from, stress_from, link_text
        if link_from >= 0:
            if piece := one_line("".join(pieces[link_from:])):
                anchors.append(piece)
                link_text = max(link_text, piece, key=len)
            link_from = 0
        if stress_from >= 0:
            if piece := one_line("".join(pieces[stress_from:])):
                stressed.append(piece)
            stress_from = 0
        text = "".join(pieces)
        pieces.clear()
        if box.level == "pre":
            runs.extend(_preformatted(text, box, anchors, stressed))
        elif not (anchors or stressed):
            if text := one_line(text):
                runs.append(Run(text, box, (), ()))
            return
        elif anchors and text.strip() == anchors[0]:  # a menu's item, already clean
            runs.append(Run(anchors[0], box, (anchors[0],), tuple(stressed)))
        elif text := one_line(text):
            runs.append(Run(text, box, tuple(anchors), tuple(stressed)))
        anchors.clear()
        stressed.clear()

    open_elements: list[tuple[LexborNode, int]] = []
    waiting = roots[::-1]
    node: LexborNode | None = None
    while True:
        while node is not None:
            if text := node.text_content:
                if pieces or not text.isspace():
                    pieces.append(text)
                node = node.next
                continue
            kind, tag = kinds.get(node.tag_id, inline)
            if hidden and node.mem_id in hidden and kind != _UNSEEN:
                layout.hidden.append(node)
                kind = _UNSEEN
            if kind == _BOX:
                if pieces:
                    end_run()
                box = _box_of(node, tag, box, len(runs))
            elif kind == _LINK:
                if link_from < 0 and "href" in (attributes := node.attributes):
                    link_from, link_text, link = len(pieces), "", attributes
                else:
                    kind = _INLINE
            elif kind == _STRESS:
                if stress_from < 0:
                    stress_from = len(pieces)
                else:
                    kind = _INLINE
            elif kind != _INLINE:
                if kind == _PICTURE:
                    layout.pictures.append((len(runs), attributes := node.attributes))
                    if link_from >= 0:
                        link_text = link_text or one_line(attributes.get("alt") or "")
                elif kind == _BREAK and pieces:
                    end_run()
                node = node.next
                continue
            # Most elements hold one text and nothing else, which is taken without another turn of the loop.
            child = node.first_child
            if child is not None and child.next is None and (text := child.text_content):
                pieces.append(text)
                if kind == _INLINE:
                    node = node.next
                    continue
                child = None
            open_elements.append((node, kind))
            node = child

        if not open_elements:
            if not waiting:
                return layout
            root = waiting.pop()
            open_elements.append((root, _BOX))
            box, node = _box_of(root, root.tag or "", box, len(runs)), root.first_child
            continue
        node, kind = open_elements.pop()
        if kind == _BOX:
            if pieces:
                end_run()
            box.end = len(runs)
            if box.end > box.start:
                layout.boxes.append(box)
            box = box.parent or box
        elif kind == _LINK:
            if (piece := one_line("".join(pieces[link_from:]))) == "¶":  # shown only under the pointer
                del pieces[link_from:]
            elif piece:
                anchors.append(piece)
            layout.anchors.append((link, piece if len(piece) > len(link_text) else link_text))
            link_from = -1
        elif kind == _STRESS:
            if piece := one_line("".join(pieces[stress_from:])):
                stressed.append(piece)
            stress_from = -1
        node = node.next if open_elements else None


def _preformatted(text: str, box: Box, anchors: list[str], stressed: list[str]) -> list[Run]:
    lines = [line for line in map(one_line, text.splitlines()) if line]
    if not (anchors or stressed):
        return [Run(line, box, (), ()) for line in lines]
    waiting = anchors[::-1], stressed[::-1]

    def take(line: str, marked: list[str]) -> tuple[str, ...]:
        """The marked pieces come in the order of the text, so each line takes its own from the front."""
        taken, at = [], 0
        while marked and (at := line.find(marked[-1], at)) >= 0:
            at += len(marked[-1])
            taken.append(marked.pop())
        return tuple(taken)

    return [Run(line, box, take(line, waiting[0]), take(line, waiting[1])) for line in lines]
