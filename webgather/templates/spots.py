"""Every place on a page where a value could be: its elements, runs of text and pictures."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from turbohtml import Element, Text

from webgather.documents.layout import BLOCK_TAGS, UNSEEN_TAGS
from webgather.documents.pictures import picture_address
from webgather.records.document import Document
from webgather.templates.steps import MAX_DEPTH, only_tags, stable_step

TEXT = "text()"  # the last step to a run of text
MAX_SPOTS = 100_000

_SPACE = re.compile(r"[\s\u200b\ufeff]+")


@dataclass(eq=False, slots=True)
class Spot:
    kind: str  # a tag, or a tag and `/text()`
    step: str
    path: str
    parent: "Spot | None"
    node: Any
    start: int  # in the sheet's text
    end: int = 0
    children: list["Spot"] = field(default_factory=list)
    clues: frozenset[str] = frozenset()  # filled when first needed

    def ancestors(self) -> list["Spot"]:
        """Itself first."""
        chain = [self]
        while parent := chain[-1].parent:
            chain.append(parent)
        return chain


class Sheet:
    """A page's text, with a line for each block, and the spots that span it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.spots: list[Spot] = []  # in reading order
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""  # the white space owed before the next text
        if document.tree and (body := document.tree.select_one("body")):
            self._read(body, None, 0)
        if document.full_title:
            self._gap = "\n"
            self._add_text(document.full_title, Spot("title", "title", "title", None, None, self._length))
        self.text = "".join(self._pieces)
        self.runs = [spot for spot in self.spots if spot.step == TEXT]
        self.by_kind: dict[str, list[Spot]] = defaultdict(list)
        self.by_tags: dict[str, list[Spot]] = defaultdict(list)
        for spot in self.spots:
            if spot.end > spot.start or spot.kind == "img":
                spot.start += spot.kind != "img" and self.text[spot.start].isspace()
                self.by_kind[spot.kind].append(spot)
                self.by_tags[only_tags(spot.path)].append(spot)

    def shown(self, spot: Spot) -> str:
        """Its text, or a picture's address."""
        if spot.kind == "img":
            return picture_address(spot.node, self.document.base or self.document.url) or ""
        return self.text[spot.start : spot.end]

    def _read(self, node: Element, parent: Spot | None, depth: int) -> None:
        tag = node.tag
        step = _step(node) if parent else "body"
        spot = Spot(tag, step, f"{parent.path}/{step}" if parent else step, parent, node, self._length)
        self._keep(spot)
        if breaks := tag in BLOCK_TAGS or tag == "br":
            self._gap = "\n"
        if depth > 2 * MAX_DEPTH or len(self.spots) > MAX_SPOTS:
            self._add_text(" ".join(node.strings), spot)
        else:
            for child in node:
                if isinstance(child, Text):
                    self._add_text(child.data, spot)
                elif isinstance(child, Element) and child.tag not in UNSEEN_TAGS:
                    self._read(child, spot, depth + 1)
        if breaks:
            self._gap = "\n"
        spot.end = self._length

    def _add_text(self, raw: str, parent: Spot) -> None:
        spaced = _SPACE.sub(" ", raw)
        if spaced.startswith(" "):
            self._gap = self._gap or " "
        if text := spaced.strip():
            start = self._length + len(self._gap)
            self._pieces += self._gap, text
            self._length = start + len(text)
            self._gap = " " if spaced.endswith(" ") else ""
            self._keep(
                Spot(
                    f"{parent.kind}/{TEXT}", TEXT, f"{parent.path}/{TEXT}", parent, None, start, self._length
                )
            )

    def _keep(self, spot: Spot) -> None:
        self.spots.append(spot)
        if spot.parent:
            spot.parent.children.append(spot)


def _step(node: Element) -> str:
    names = f"{node.attr('itemprop') or ''} {node.attr('class') or ''}".replace("/", "-").split()
    identity = (node.attr("id") or "").replace("/", "-")
    return stable_step(".".join([f"{node.tag}#{identity}" if identity else node.tag, *names]))
