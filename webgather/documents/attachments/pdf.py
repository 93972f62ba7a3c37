"""The text of a PDF, through PDFium."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from itertools import filterfalse
from statistics import median

from pypdfium2 import PdfDocument

from webgather.documents.dates import read_time
from webgather.documents.lines import WRAPPED_BYTES, paragraphs, unpadded
from webgather.records.document import Block

# Fonts map some glyphs to ligatures, radicals or compatibility ideographs, which nobody types.
_LOOK_ALIKES = re.compile("[\ufb00-\ufb06\u2e9f-\u2fd5\uf900-\ufaff]")
# These radicals have no compatibility form.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙",
)
_PAGE_NUMBER = re.compile(r" ?[—–－-] ?\d{1,4} ?[—–－-] ?")  # it may stand in the middle of a word
_UNFINISHED = re.compile(r"[，。]\w+$")
NARROWEST_COLUMN_BYTES = 30
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*+)\ufffe(\w*+)")  # PDFium's mark for a hyphen at a line's end
_DATE = re.compile(r"(?:D:)?(\d{8})(\d\d)(\d\d)(\d\d)([+-]\d\d'?\d\d)?")


def opened(body: bytes) -> closing[PdfDocument]:
    return closing(PdfDocument(body[body.index(b"%PDF-") :]))


def blocks(document: PdfDocument) -> Iterator[Block]:
    """A narrow column shows in the length of the lines that stop in the middle of a sentence."""
    lines = list(_lines(document))
    sizes = [len(line.encode(errors="replace")) for line in lines if _UNFINISHED.search(line)]
    full_bytes = 0.9 * median(sizes) if len(sizes) > 1 else WRAPPED_BYTES
    return map(Block, paragraphs(lines, min(max(full_bytes, NARROWEST_COLUMN_BYTES), WRAPPED_BYTES)))


def properties(document: PdfDocument) -> tuple[str, str, datetime | None]:
    """The title, the author and the time of creation."""
    try:
        declared = document.get_metadata_dict()
    except UnicodeDecodeError:
        return "", "", None
    date = _DATE.match(declared["CreationDate"])
    created = date and read_time(date.expand(r"\1T\2:\3:\4\5").replace("'", ""), datetime.now(UTC), UTC)
    return declared["Title"], declared["Author"], created


def _lines(document: PdfDocument) -> Iterator[str]:
    for page in document:
        with closing(page), closing(page.get_textpage()) as text_page:
            text = text_page.get_text_range()
        text = _LOOK_ALIKES.sub(
            lambda found: unicodedata.normalize("NFKC", found[0].translate(_RADICALS)), text
        )
        yield from filterfalse(_PAGE_NUMBER.fullmatch, unpadded(_rejoined(text)).splitlines())


def _rejoined(text: str) -> str:
    """A hyphen stays in COVID-19 and well-known, and in a word that the page has with one elsewhere."""
    if "\ufffe" not in text:
        return text
    hyphenated = {word.strip(".,;:()") for word in text.lower().split() if "-" in word}

    def word(found: re.Match[str]) -> str:
        start, end = found.groups()
        around = start[-1:] + end[:1]
        is_syllable = around.isalpha() and around[0].islower() == around[-1].islower()
        is_compound = start.lower() in ("well", "self") or f"{start}-{end}".lower() in hyphenated
        return start + end if is_syllable and not is_compound else f"{start}-{end}"

    return _BROKEN_WORD.sub(word, text).replace("\ufffe", "")
