"""Telling an attachment's format from its bytes, and reading it up to a limit."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from io import BytesIO
from itertools import groupby
from zipfile import ZipFile

from msgspec.structs import replace
from olefile import OleFileIO

from webgather.documents.attachments import office_xml, pdf, sheets, word97
from webgather.documents.attachments.contents import Contents
from webgather.documents.attachments.hidden_cells import hidden_in_xls, hidden_in_xlsx
from webgather.documents.decoding import decode
from webgather.documents.lines import has_chinese, one_line
from webgather.documents.wanted import container_of
from webgather.records.document import Block

MAX_CHARACTERS = 5_000_000
CUT_SHORT = f"only the first {MAX_CHARACTERS:,} characters of an attachment were read"
UNKNOWN_FORMAT = "an attachment is in a format that is not read"


def contents_of(body: bytes) -> Contents:
    readers = {"pdf": _pdf, "zip": _office_xml, "ole": _office_97, "office": _office_2003}
    return readers[container_of(body)](body)


def _pdf(body: bytes) -> Contents:
    with pdf.opened(body) as document:
        return _gathered("pdf", pdf.blocks(document), *pdf.properties(document))


def _office_xml(body: bytes) -> Contents:
    with ZipFile(BytesIO(body)) as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
        for folder, filetype, blocks in (
            ("word", "docx", office_xml.word_blocks(archive)),
            ("ppt", "pptx", office_xml.slide_blocks(archive)),
            ("xl", "xlsx", sheets.blocks(body, hidden_in_xlsx(archive))),
        ):
            if folder in folders:
                return _gathered(filetype, blocks, *office_xml.properties(archive))
    return Contents(problem=UNKNOWN_FORMAT)


def _office_2003(body: bytes) -> Contents:
    return _gathered(*office_xml.exported_blocks(body), "", "", None)


def _office_97(body: bytes) -> Contents:
    with OleFileIO(BytesIO(body)) as storage:
        if storage.exists("WordDocument"):
            filetype, blocks = "doc", word97.blocks(storage)
        elif name := next(filter(storage.exists, ("Workbook", "Book")), None):
            filetype, blocks = "xls", sheets.blocks(body, hidden_in_xls(storage.openstream(name).read()))
        else:
            return Contents(problem=UNKNOWN_FORMAT)
        summary = storage.get_metadata()
        label = f"cp{(summary.codepage or 0) & 0xFFFF}"
        title, author = (
            decode(value, label).text if isinstance(value, bytes) else str(value or "")
            for value in (summary.title, summary.author)
        )
        saved = summary.last_saved_time
        return _gathered(filetype, blocks, title, author, saved and saved.replace(tzinfo=UTC))


def _gathered(
    filetype: str, blocks: Iterable[Block], title: str, author: str, saved_at: datetime | None
) -> Contents:
    plausible = saved_at and saved_at.year >= 1980 and saved_at <= datetime.now(UTC)
    contents = Contents(
        filetype, [], one_line(title), one_line(author)[:100], saved_at if plausible else None
    )
    room = MAX_CHARACTERS
    for block in _with_upright_lines(blocks):
        if len(block.text) > room:
            contents.problem = CUT_SHORT
            break
        contents.blocks.append(block)
        room -= len(block.text)
    return contents


def _with_upright_lines(blocks: Iterable[Block]) -> Iterator[Block]:
    """A form's narrow cell has one character to a line. Those from 男 or 女 on are a roster's cells."""
    for is_single, group in groupby(blocks, lambda block: len(block.text) == 1 and has_chinese(block.text)):
        if is_single:
            lines = list(group)
            upright = replace(lines[0], text="".join([line.text for line in lines]))
            yield from lines if lines[0].text in "男女" else [upright]
        else:
            yield from group
