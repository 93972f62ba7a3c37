"""One walk of a page's tree, giving its visible text as blocks and the boxes that hold them."""

import re

from msgspec import Struct
from turbohtml import Element, Text

from webgather.documents.boxes import Box
from webgather.documents.inline import WORD_ENDS, starts_word, stays_on_page
from webgather.documents.lines import clean_lines, one_line
from webgather.documents.tree import Tree

MIN_HIDDEN_ARTICLE_CHARACTERS = 100

_LEVELS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "li", "th", "td", "caption", "pre"))
BLOCK_TAGS = _LEVELS | {
    *("address", "article", "aside", "blockquote", "body", "button", "center", "dd", "details", "dialog"),
    *("dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup"),
    *("legend", "main", "marquee", "menu", "nav", "ol", "p", "section", "summary", "table", "tr", "ul"),
}
UNSEEN_TAGS = {
    *("annotation", "audio", "canvas", "datalist", "iframe", "noembed", "noscript", "rp", "rt", "script"),
    *("select", "style", "svg", "textarea", "title", "video"),
}
_STRESSES = frozenset(("b", "strong", "i", "em"))
_BREAKS = frozenset(("br", "hr"))
_HIDING_STYLE = re.compile(r"display\s{0,9}:\s{0,9}none|visibility\s{0,9}:\s{0,9}hidden", re.I)


Anchor = tuple[Element, str]  # a link and its text


class Run(Struct, eq=False, gc=False):
    """A block, before it is known whether it is main text."""

    text: str
    box: Box
    anchors: tuple[str, ...]
    stressed: tuple[str, ...]


class Layout(Struct):
    runs: list[Run] = []
    boxes: list[Box] = []  # those with text, each after the boxes inside it
    anchors: list[Anchor] = []
    pictures: list[tuple[int, Element]] = []  # with the number of runs before each
    hidden: list[Element] = []


def lay_out(tree: Tree) -> Layout:
    if not (body := tree.find("body")):
        return Layout()
    hidden = {
        element
        for element in body.select("[hidden], [style*=none i], [style*=hidden i]")
        if element.attr("hidden") is not None or _HIDING_STYLE.search(element.attr("style") or "")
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
    shown = sum([len(run.text) for run in layout.runs if not run.anchors])
    least = max(2 * shown, MIN_HIDDEN_ARTICLE_CHARACTERS)
    return shown < 400 and any(len(one_line(node.text)) > least for node in layout.hidden)


def _walk(roots: list[Element], hidden: set[Element]) -> Layout:
    walker = _Walker(hidden)
    runs = walker.runs
    for root in roots:
        box = Box(None, root, root.tag, root.tag if root.tag in _LEVELS else "p", len(runs))
        walker.read(root, box)
        walker.end_run(box)
        if len(runs) > box.start:
            box.end = len(runs)
            walker.boxes.append(box)
    return walker.layout


class _Walker:
    """A layout so far, and the run that is being read."""

    def __init__(self, hidden: set[Element]) -> None:
        self.hidden = hidden
        self.layout = Layout()
        self.runs, self.boxes = self.layout.runs, self.layout.boxes
        self.pieces: list[str] = []
        self.anchors: list[str] = []
        self.stressed: list[str] = []
        self.link_from = self.stress_from = -1  # where in `pieces` the open one began
        self.link_text = ""

    def read(self, parent: Element, box: Box) -> None:
        """This sees every node of every page, so the usual ones cost no further call."""
        pieces, runs = self.pieces, self.runs
        for node in parent:
            if type(node) is Text:
                text = node.text
                if pieces or not text.isspace():
                    pieces.append(text)
            elif type(node) is not Element or (tag := node.tag) in UNSEEN_TAGS:
                continue
            elif node in self.hidden:
                self.layout.hidden.append(node)
            elif tag in BLOCK_TAGS:
                if pieces:
                    self.end_run(box)
                start = len(runs)
                inner = Box(box, node, tag, tag if tag in _LEVELS else box.level, start)
                self.read(node, inner)
                if pieces:
                    self.end_run(inner)
                if (end := len(runs)) > start:
                    inner.end = end
                    self.boxes.append(inner)
            else:
                if (
                    pieces
                    and pieces[-1][-1:] in WORD_ENDS
                    and box.level != "pre"
                    and starts_word(node, pieces[-1])
                ):
                    pieces.append(" ")
                if tag == "a" and self.link_from < 0 and "href" in node.attrs:
                    self.read_link(node, box)
                elif tag in _STRESSES and self.stress_from < 0:
                    self.read_stress(node, box)
                elif tag in _BREAKS:
                    if pieces:
                        self.end_run(box)
                elif tag == "img":
                    self.layout.pictures.append((len(runs), node))
                    if self.link_from >= 0 and not self.link_text:
                        self.link_text = one_line(node.attr("alt") or "")
                else:
                    self.read(node, box)

    def read_link(self, link: Element, box: Box) -> None:
        if len(link) == 1 and type(only := link[0]) is Text:  # as most are
            first = len(self.pieces)
            self.pieces.append(text := only.text)
            text = label = one_line(text)
        else:
            self.link_from, self.link_text = len(self.pieces), ""
            self.read(link, box)
            first, self.link_from = self.link_from, -1
            text = one_line("".join(self.pieces[first:]))
            label = text if len(text) > len(self.link_text) else self.link_text
        if text == "¶":  # shown only under the pointer
            del self.pieces[first:]
        elif text and not (box.level[0] == "h" and stays_on_page(link)):  # a question that opens its answer
            self.anchors.append(text)
        self.layout.anchors.append((link, label))

    def read_stress(self, element: Element, box: Box) -> None:
        self.stress_from = len(self.pieces)
        self.read(element, box)
        if text := one_line("".join(self.pieces[self.stress_from :])):
            self.stressed.append(text)
        self.stress_from = -1

    def end_run(self, box: Box) -> None:
        if self.link_from >= 0 or self.stress_from >= 0:
            self.cut_open_marks()
        pieces, anchors, stressed = self.pieces, self.anchors, self.stressed
        text = "".join(pieces).strip()
        pieces.clear()
        if box.level == "pre":
            self.runs.extend(_preformatted(text, box, anchors, stressed))
        elif (anchors and text == anchors[0]) or (text := one_line(text)):  # a menu's item is already clean
            self.runs.append(Run(text, box, tuple(anchors), tuple(stressed)))
        anchors.clear()
        stressed.clear()

    def cut_open_marks(self) -> None:
        """A link or a stress that spans several runs marks its part of each."""
        if self.link_from >= 0:
            if piece := one_line("".join(self.pieces[self.link_from :])):
                self.anchors.append(piece)
                if len(piece) > len(self.link_text):
                    self.link_text = piece
            self.link_from = 0
        if self.stress_from >= 0:
            if piece := one_line("".join(self.pieces[self.stress_from :])):
                self.stressed.append(piece)
            self.stress_from = 0


def _preformatted(text: str, box: Box, anchors: list[str], stressed: list[str]) -> list[Run]:
    lines = clean_lines(text)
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
