"""A page's blocks together with their words, from the one segmentation of its text."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from webgather.records.document import Block
from webgather.text.segmentation import Segmenter

HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])


class Passage(Struct, frozen=True, gc=False):
    block: Block
    folded: str
    pieces: list[str]


class Division(NamedTuple):
    main: list[Passage]
    frame: list[Block]  # menus and footers, which are not segmented
    prose: list[Passage]  # what tells the page's subject and language: its main text, less any code samples


def passages_of(blocks: Sequence[Block], segmenter: Segmenter) -> list[Passage]:
    segmented = segmenter.cut("\n".join([block.text for block in blocks]))
    passages, pieces, start = [], [*segmented.pieces, "\n"], 0
    for block, folded in zip(blocks, segmented.folded.split("\n"), strict=False):
        end = pieces.index("\n", start)
        passages.append(Passage(block, folded, pieces[start:end]))
        start = end + 1
    return passages


def divide(blocks: Sequence[Block], segmenter: Segmenter) -> Division:
    frame = [block for block in blocks if not block.main]
    main = passages_of([block for block in blocks if block.main], segmenter)
    prose = [passage for passage in main if passage.block.tag != "pre"]
    # A plain text file or a mailing list's archive is preformatted from end to end.
    if all(passage.block.tag in HEADINGS for passage in prose):
        prose = main or passages_of(frame, segmenter)
    return Division(main, frame, prose)
