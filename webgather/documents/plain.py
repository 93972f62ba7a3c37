"""Documents without markup: text files, rows of JSONL, and files known only by name."""

import re
from datetime import datetime

import msgspec

from webgather.documents.decoding import charset_in, decode
from webgather.documents.lines import clean_lines, one_line, text_blocks
from webgather.documents.links import resolve
from webgather.documents.names import file_name, file_title, name_blocks
from webgather.documents.wanted import suffix_of
from webgather.errors import Unreadable
from webgather.records.capture import Capture
from webgather.records.document import Block, Document, Link

_ADDRESS = re.compile(r"(?:(?:https?|ftp)://|\bnews:)[!#-&(-;=?-\[\]-_a-z~]++")


class _TextRecord(msgspec.Struct):
    title: str = ""
    text: str = ""
    author: str = ""
    published_at: datetime | None = None
    fields: dict[str, str] = {}
    filetype: str = "txt"


def read_plain_text(capture: Capture) -> Document:
    text = decode(capture.body, charset_in(capture.content_type)).text
    name, suffix = file_name(capture), suffix_of(file_name(capture))
    blocks = tuple(map(Block, clean_lines(text))) if suffix in ("csv", "tsv") else text_blocks(text)
    return Document(
        url=capture.url,
        title=file_title(capture, "", blocks),
        blocks=(*blocks, *name_blocks(capture)),
        links=links_in_text(text, capture.url),
        filetype=suffix if suffix in ("md", "rst", "csv", "tsv", "xml") else "txt",
        full_title=name,
    )


def read_text_record(capture: Capture) -> Document:
    try:
        record = msgspec.json.decode(capture.body, type=_TextRecord)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Unreadable("not a text record") from error
    return Document(
        url=capture.url,
        title=one_line(record.title),
        blocks=tuple(map(Block, clean_lines(record.text))),
        filetype=record.filetype,
        published_at=record.published_at,
        author=record.author,
        fields=record.fields,
    )


def by_name_alone(capture: Capture, filetype: str = "", note: str = "") -> Document:
    """A file whose text was not fetched, or cannot be read, is still found by its name and path."""
    name = file_name(capture)
    return Document(
        url=capture.url,
        title=file_title(capture, "", ()) if capture.link_text else name or capture.url,
        blocks=name_blocks(capture, main=True),
        filetype=filetype or suffix_of(name),
        full_title=name,
        notes=(note,) if note else (),
    )


def links_in_text(text: str, url: str) -> tuple[Link, ...]:
    """An address in a sentence ends before the sentence's own punctuation."""
    addresses = (found.rstrip(".,;:!?]" if "(" in found else ".,;:!?])") for found in _ADDRESS.findall(text))
    return resolve(((address, "", "link") for address in addresses), url, "")
