"""The rows and columns that a workbook hides, by hand or by a filter. Its reader does not tell."""

import re
from collections.abc import Iterable, Iterator
from struct import unpack_from
from zipfile import ZipFile

from msgspec import Struct

from webgather.documents.attachments.office_xml import attribute, part_of

MAX_COLUMNS = 2**14

_HIDDEN_TAG = re.compile(rb'<(?:\w+:)?(?:row|col)\s(?=[^<>]*?\bhidden="[1t])[^<>]*')
_PLACE = re.compile(rb'\b(r|min|max)="(\d{1,9})"')
# [MS-XLS] §2.3.2
_SHEET, _ROW, _COLUMNS, _END = 0x85, 0x208, 0x7D, 0x0A

Cell = tuple[int, int]  # row and column


class Hidden(Struct):
    """Of one sheet, counted from zero."""

    rows: set[int] = set()
    columns: set[int] = set()
    spared: set[Cell] = set()

    def shows(self, row: int, column: int) -> bool:
        return not (row in self.rows or column in self.columns) or (row, column) in self.spared

    def spare(self, merged: Iterable[tuple[Cell, Cell]]) -> None:
        """The first cells of the merged ranges that can still be seen."""
        self.spared = {
            (top, left)
            for (top, left), (bottom, right) in merged
            if any(row not in self.rows for row in range(top, bottom + 1))
            and any(column not in self.columns for column in range(left, right + 1))
        }


def hidden_in_xlsx(archive: ZipFile) -> Iterator[Hidden]:
    """For each sheet, in order."""
    paths = {link.get("Id"): link.get("Target") for link in part_of(archive, "xl/_rels/workbook.xml.rels")}
    for sheet in part_of(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        path = "xl/" + paths.get(attribute(sheet, "id"), "").removeprefix("/").removeprefix("xl/")
        source = archive.read(path) if path in archive.NameToInfo else b""
        hidden = Hidden()
        for tag in _HIDDEN_TAG.findall(source) if b'hidden="' in source else ():
            places = {name: int(number) - 1 for name, number in _PLACE.findall(tag)}
            hidden.rows.add(places.get(b"r", -1))
            hidden.columns.update(range(places.get(b"min", 0), min(places.get(b"max", -1) + 1, MAX_COLUMNS)))
        yield hidden


def hidden_in_xls(stream: bytes) -> Iterator[Hidden]:
    """For each sheet, in order."""
    for start in [unpack_from("<I", stream, at)[0] for kind, at in _records(stream, 0) if kind == _SHEET]:
        hidden = Hidden()
        for kind, at in _records(stream, start):
            if kind == _ROW and stream[at + 12] & 0x20:
                hidden.rows.update(unpack_from("<H", stream, at))
            elif kind == _COLUMNS and stream[at + 8] & 1:
                first, last = unpack_from("<HH", stream, at)
                hidden.columns.update(range(first, min(last + 1, MAX_COLUMNS)))
        yield hidden


def _records(stream: bytes, at: int) -> Iterator[tuple[int, int]]:
    """Each one's kind and where its data starts, up to the end of the substream."""
    while at + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, at)
        if kind == _END:
            return
        yield kind, at + 4
        at += 4 + size
