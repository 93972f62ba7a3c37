"""The text of a Word 97-2003 file, by [MS-DOC] §2.4.1, "Retrieving Text"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from struct import unpack_from

from olefile import OleFileIO

from webgather.documents.lines import one_line
from webgather.records.document import Block

# Places in the File Information Block, which begins the WordDocument stream.
_VERSION_AT, _FLAGS_AT, _PIECE_TABLE_AT = 0x02, 0x0A, 0x1A2
_STORY_LENGTHS_AT, _FORMATS_AT = 0x4C, 0xFA
_WORD_97 = 0xC0
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_ONE_BYTE_TEXT = 1 << 30
_PAGE_BYTES = 512
_UNSEEN = (0x0800, 0x083C)  # the properties of a tracked deletion and of hidden text, §2.6.1
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)  # by a property's top three bits; 0 if its first byte tells

# A field is 0x13, its instructions, then 0x14 and what it shows, then 0x15.
_FIELD_INSTRUCTIONS = re.compile("\x13[^\x13\x14\x15]*+")
_PARAGRAPH = re.compile("([^\r\x07\x0b\x0c\x0e]++)(\x07?)")  # 0x07 ends a table's cell


def blocks(storage: OleFileIO) -> Iterator[Block]:
    text = _FIELD_INSTRUCTIONS.sub("", _text(storage)).replace("\x1e", "-")
    for paragraph, ends_cell in _PARAGRAPH.findall(text):
        if line := one_line(paragraph):
            yield Block(line, "td" if ends_cell else "p")


def _text(storage: OleFileIO) -> str:
    stream = bytearray(storage.openstream("WordDocument").read())
    (version,), (flags,) = unpack_from("<H", stream, _VERSION_AT), unpack_from("<H", stream, _FLAGS_AT)
    if version < _WORD_97 or flags & _ENCRYPTED:
        raise ValueError("older than Word 97, or encrypted")
    table = storage.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    for start, end in list(_unseen(stream, table)):
        stream[start:end] = bytes(len(stream[start:end]))  # which shows as nothing
    text = bytearray().join(_pieces(stream, table))
    *before_comments, comments = unpack_from("<3I4xI", stream, _STORY_LENGTHS_AT)
    del text[2 * sum(before_comments) : 2 * (sum(before_comments) + comments)]
    return text.decode("utf-16-le", "replace").replace("\0", "")


def _unseen(stream: bytearray, table: bytes) -> Iterator[tuple[int, int]]:
    """Where the stream has deleted or hidden characters. §2.4.6.2, "Direct Character Formatting"."""
    at, size = unpack_from("<II", stream, _FORMATS_AT)
    count = max(size - 4, 0) // 8
    for number in unpack_from(f"<{count}I", table, at + 4 * (count + 1)) if count else ():
        start = (number & 0x3FFFFF) * _PAGE_BYTES
        page = stream[start : start + _PAGE_BYTES]
        bounds = unpack_from(f"<{page[-1] + 1}I", page)
        for run, half in zip(pairwise(bounds), page[4 * len(bounds) :], strict=False):
            if half and _hides(page[2 * half + 1 : 2 * half + 1 + page[2 * half]]):
                yield run


def _hides(properties: bytearray) -> bool:
    at = 0
    while at + 2 < len(properties):
        kind, operand = unpack_from("<HB", properties, at)
        if kind in _UNSEEN and operand & 1:
            return True
        at += 2 + (_OPERAND_BYTES[kind >> 13] or 1 + operand)
    return False


def _pieces(stream: bytearray, table: bytes) -> Iterator[bytes | bytearray]:
    """In UTF-16, by whose units the file counts."""
    (at,) = unpack_from("<I", stream, _PIECE_TABLE_AT)
    while table[at] == 1:  # formatting, which comes before the pieces
        at += 3 + unpack_from("<H", table, at + 1)[0]
    count = (unpack_from("<I", table, at + 1)[0] - 4) // 12
    bounds = unpack_from(f"<{count + 1}I", table, at + 5)
    descriptors_at = at + 5 + 4 * len(bounds)
    for number in range(count):
        length = bounds[number + 1] - bounds[number]
        (place,) = unpack_from("<I", table, descriptors_at + 8 * number + 2)
        if place & _ONE_BYTE_TEXT:
            start = (place ^ _ONE_BYTE_TEXT) // 2
            yield stream[start : start + length].decode("cp1252", "replace").encode("utf-16-le")
        else:
            yield stream[place : place + 2 * length]
