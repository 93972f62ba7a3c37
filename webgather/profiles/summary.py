"""A summary of whole sentences: the page's first, and those of its opening that have most keywords."""

from collections.abc import Iterator, Sequence
from itertools import islice

from webgather.profiles.passages import HEADINGS, Passage
from webgather.records.document import Document
from webgather.text.sentences import is_whole, sentences

# A Chinese character is three bytes and says about as much as three letters, so one limit serves both.
SUMMARY_BYTES = 400
MAX_SENTENCE_BYTES = 900
_CANDIDATES = 6
_MIN_SENTENCE_BYTES = 18


def summarise(document: Document, passages: Sequence[Passage], keywords: Sequence[str]) -> str:
    opening = list(dict.fromkeys(islice(_whole_sentences(document.title, passages), _CANDIDATES)))
    if not opening:
        return _opening_lines(document, passages)
    first, *rest = opening
    chosen, room = {first}, SUMMARY_BYTES - _size(first)
    for sentence in sorted(rest, key=lambda sentence: -sum(map(sentence.__contains__, keywords))):
        if _size(sentence) <= room:
            chosen.add(sentence)
            room -= _size(sentence)
    return _joined([sentence for sentence in opening if sentence in chosen])


def _whole_sentences(title: str, passages: Sequence[Passage]) -> Iterator[str]:
    """A notice's sentence may go on over the lines of a list: after "如下：", and between semicolons."""
    begun = ""
    for passage in passages:
        block = passage.block
        if block.tag in HEADINGS or block.text == title or block.text in block.anchors:
            begun = ""
            continue
        for piece in sentences(block.text):
            sentence = begun + piece if begun.endswith("；") else piece
            if is_whole(piece) and _MIN_SENTENCE_BYTES <= _size(sentence) <= MAX_SENTENCE_BYTES:
                yield sentence
            if piece.endswith("；"):
                begun = begun[-MAX_SENTENCE_BYTES:] + piece
            else:
                begun = piece if piece.endswith("：") and "，" in piece else ""


def _opening_lines(document: Document, passages: Sequence[Passage]) -> str:
    """For a list or a table, which has no sentences: what the page says of itself, or else how it begins."""
    lines = [passage.block.text for passage in passages[:30] if passage.block.text != document.title]
    text = document.description or " ".join(line[:SUMMARY_BYTES] for line in lines)
    if _size(text) <= SUMMARY_BYTES:
        return text
    cut = text.encode()[:SUMMARY_BYTES].decode(errors="ignore")
    return (cut.rpartition(" ")[0] if " " in cut[-30:] else cut) + "…"


def _joined(chosen: Sequence[str]) -> str:
    return "".join(sentence + " " * sentence[-1].isascii() for sentence in chosen).rstrip()


def _size(text: str) -> int:
    return len(text.encode())
