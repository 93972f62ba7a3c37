"""The text of DOCX and PPTX files (ECMA-376), and of the XML that sites export as DOC and XLS."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from html import escape, unescape
from typing import Any
from zipfile import ZipFile

from lxml import etree

from webgather.documents.dates import read_time
from webgather.documents.decoding import decode
from webgather.documents.lines import one_line
from webgather.records.document import Block

Element = Any  # lxml has no type hints

_WORD_PART = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
_SLIDE_PART = re.compile(r"ppt/(slides/slide|diagrams/data)(\d+)\.xml")
_STRAY_ESCAPE = re.compile(r"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!#)(?:\w{1,9};)?", re.S)
_OFF = ("0", "false", "off")
_SPACING = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def word_blocks(archive: ZipFile) -> Iterator[Block]:
    headings = _heading_styles(archive)
    parts = [found for found in map(_WORD_PART.fullmatch, archive.namelist()) if found]
    for part in sorted(parts, key=lambda found: found[1] != "document"):
        for paragraph in _paragraphs(archive, part[0]):
            style = attribute(paragraph.find("{*}pPr/{*}pStyle"))
            tag = headings.get(style) or _plain_tag(paragraph)
            yield from _blocks_of(paragraph, tag, main=part[1] not in ("header", "footer"))


def slide_blocks(archive: ZipFile) -> Iterator[Block]:
    parts = [found for found in map(_SLIDE_PART.fullmatch, archive.namelist()) if found]
    for part in sorted(parts, key=lambda found: (found[1] != "slides/slide", int(found[2]))):
        for paragraph in _paragraphs(archive, part[0]):
            if paragraph.getroottree().getroot().get("show") in _OFF:
                break
            placeholder = paragraph.find("../../{*}nvSpPr/{*}nvPr/{*}ph")
            is_title = placeholder is not None and placeholder.get("type") in ("title", "ctrTitle")
            yield from _blocks_of(paragraph, "h2" if is_title else "p", main=True)


def exported_blocks(body: bytes) -> tuple[str, Iterator[Block]]:
    """The file type and text of Office's XML. A site's template may miss an escape, or write GBK."""
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, huge_tree=True)
    source = _STRAY_ESCAPE.sub(
        lambda found: found[1] or escape(unescape(found[0])), decode(body).text.lstrip()
    )
    root = etree.fromstring(source.encode(), parser)
    return ("xls", _exported_rows(root)) if _name(root) == "Workbook" else ("doc", _exported_paragraphs(root))


def _exported_paragraphs(root: Element) -> Iterator[Block]:
    for paragraph in [each for each in root.iter("{*}p") if next(each.iterancestors("{*}p"), None) is None]:
        yield from _blocks_of(paragraph, _plain_tag(paragraph), main=True)


def _exported_rows(root: Element) -> Iterator[Block]:
    for sheet in root.iter("{*}Worksheet"):
        if "Hidden" not in (sheet.findtext("{*}WorksheetOptions/{*}Visible") or ""):
            for row in sheet.iter("{*}Row"):
                if attribute(row, "Hidden") == "1":
                    continue
                cells = ("".join(data.itertext()) for data in row.iterfind("{*}Cell/{*}Data"))
                if text := one_line(" ".join(cells)):
                    yield Block(text, "td")


def properties(archive: ZipFile) -> tuple[str, str, datetime | None]:
    """The title, the author and the time of saving. That of creation is often a template's."""
    core = part_of(archive, "docProps/core.xml")
    title, author, saved = (core.findtext("{*}" + name) or "" for name in ("title", "creator", "modified"))
    return title, author, read_time(saved[:40], datetime.now(UTC), UTC)


def _paragraphs(archive: ZipFile, name: str) -> Iterator[Element]:
    with archive.open(name) as part:
        for _, paragraph in etree.iterparse(part, tag="{*}p", resolve_entities=False):
            # A text box is written twice, the second time for older programs.
            if next(paragraph.iterancestors("{*}Fallback"), None) is None:
                yield paragraph
            paragraph.clear()


def _plain_tag(paragraph: Element) -> str:
    return "td" if _name(paragraph.getparent()) == "tc" else "p"


def _blocks_of(paragraph: Element, tag: str, main: bool) -> Iterator[Block]:
    for element in list(_unseen_in(paragraph)):
        element.clear()
    pieces = paragraph.iter("{*}t", *("{*}" + name for name in _SPACING))
    text = "".join(_SPACING.get(_name(piece)) or piece.text or "" for piece in pieces)
    return (Block(line, tag, main) for line in map(one_line, text.split("\n")) if line)


def _unseen_in(paragraph: Element) -> Iterator[Element]:
    """Hidden runs, text that a tracked change moved away, and the comments of Word 2003."""
    for mark in paragraph.iter("{*}vanish", "{*}moveFrom", "{*}annotation"):
        if _name(mark) == "vanish":
            if attribute(mark) not in _OFF and _name(run := mark.getparent().getparent()) == "r":
                yield run
        elif _name(mark) == "moveFrom" or attribute(mark, "type") == "Word.Comment":
            yield mark


def _heading_styles(archive: ZipFile) -> dict[str, str]:
    """A style's id is in the author's language, but its name is always English."""
    headings = {}
    for style in part_of(archive, "word/styles.xml").iterchildren("{*}style"):
        if found := re.fullmatch(r"heading ([1-6])|title", attribute(style.find("{*}name")), re.I):
            headings[attribute(style, "styleId")] = f"h{found[1] or 1}"
    return headings


def part_of(archive: ZipFile, name: str) -> Element:
    """A small optional part; empty if it is absent."""
    source = archive.read(name) if name in archive.namelist() else b"<absent/>"
    return etree.fromstring(source, etree.XMLParser(resolve_entities=False))


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str:
    items = () if element is None else element.items()
    return next((value for full_name, value in items if full_name.endswith("}" + name)), "")
