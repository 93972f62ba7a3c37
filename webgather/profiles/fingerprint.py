"""Recognising copies of a page.

A mirror or a print version has the same lines, give or take a few that it adds. Two notices from one
form have a line that *differs*, in a date or a name, and a similarity hash cannot tell that from an
added line. So the lines are dealt into buckets by their hash, and a fingerprint keeps each bucket's
count and checksum: lines were only added if every bucket that differs is fuller on the same side.
"""

import re
from collections.abc import Sequence
from datetime import datetime

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from webgather.documents.wanted import DOCUMENT_SUFFIXES, suffix_of
from webgather.records.document import Document
from webgather.text.folding import fold

BUCKETS = 24
MAX_ADDED_SHARE = 0.15  # of the longer page's characters
MAX_ADDED_LINES = 4
MAX_CAPTION_CHARACTERS = 100  # a page with no more text than this says the rest in its pictures
ATTACHMENT_LINES = 10  # after the main text

_PRINT_MARK = re.compile(
    r"\W{0,3}(?:打印|列印|print(?:able|er-?friendly)?)(?:版本?|预览|页|本页|version|view)?\W{0,3}"
)
_VIEW_COUNTER = re.compile(r"(?:浏览|阅读|点击|访问|点阅|views|hits)(?:次数|人次|量|数|率)?:\[?\d+")
_MAX_COUNTER_LINE_CHARACTERS = 80


def fingerprint(folded_title: str, folded_lines: Sequence[str], published_at: datetime | None) -> str:
    """Of a page's headline and main text. A page with no text has none, and is a copy of nothing."""
    lines = "\n".join(folded_lines).encode().translate(None, b" ").split(b"\n")
    if not any(lines):
        return ""
    title = folded_title.replace(" ", "")
    lines = [_PRINT_MARK.sub("", title).encode(), *filter(title.encode().__ne__, lines)]
    for edge in {*range(min(4, len(lines))), *range(max(0, len(lines) - 3), len(lines))}:
        # A byline, whose counter grows with each visit.
        if b":" in lines[edge] and len(line := lines[edge].decode()) <= _MAX_COUNTER_LINE_CHARACTERS:
            lines[edge] = _VIEW_COUNTER.sub("", line).encode()
    buckets = bytearray(3 * BUCKETS)
    counts, checksums = [0] * BUCKETS, [0] * BUCKETS
    for digest in map(xxh3_64_intdigest, lines):
        bucket = digest % BUCKETS
        counts[bucket] += 1
        checksums[bucket] += digest >> 32
    buckets[0::3] = [count & 255 for count in counts]
    buckets[1::3] = [checksum & 255 for checksum in checksums]
    buckets[2::3] = [checksum >> 8 & 255 for checksum in checksums]
    text = b"".join(lines)
    day = published_at.date().isoformat() if published_at else ""
    return ":".join([xxh3_64_hexdigest(text), day, str(len(text.decode())), str(len(lines)), buckets.hex()])


def enclosures(document: Document) -> list[str]:
    """Lines for what else tells two notices from one form apart: their attachments, or their posters."""
    main = [at for at, block in enumerate(document.blocks) if block.main]
    if not main:
        return []
    names = [
        fold(anchor)
        for block in document.blocks[main[-1] + 1 : main[-1] + 1 + ATTACHMENT_LINES]
        for anchor in block.anchors
        if block.text.startswith("附件") or suffix_of(anchor) in DOCUMENT_SUFFIXES
    ]
    if document.images and sum([len(document.blocks[at].text) for at in main]) <= MAX_CAPTION_CHARACTERS:
        names += [image.split("/", 3)[-1] for image in document.images]  # a mirror has another host
    return names


def are_duplicates(first: str, second: str) -> bool:
    """Whether two fingerprints are of the same text, or of one text and the same with a few more lines."""
    if not first or not second:
        return False
    digest, day, size, lines, buckets = first.split(":")
    other_digest, other_day, other_size, other_lines, other_buckets = second.split(":")
    if day and other_day and day != other_day:
        return False
    if digest == other_digest:
        return True
    added_lines = int(other_lines) - int(lines)
    if added_lines < 0:
        return are_duplicates(second, first)
    return (
        0 < added_lines <= MAX_ADDED_LINES
        and 0 < int(other_size) - int(size) <= MAX_ADDED_SHARE * int(other_size)
        and _only_grew(bytes.fromhex(buckets), bytes.fromhex(other_buckets))
    )


def _only_grew(before: bytes, after: bytes) -> bool:
    return all(
        before[at : at + 3] == after[at : at + 3] or 0 < (after[at] - before[at]) % 256 <= MAX_ADDED_LINES
        for at in range(0, len(before), 3)
    )
