"""Masking resident ID numbers (GB 11643), which public notices often leak."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import filterfalse

from msgspec.structs import replace

from webgather.records.document import Block, Document

DIGITS = 18
MAX_GROUPS = 5
KEPT_DIGITS = 6  # the county; the birth date and the serial number identify the person

# People type a number in groups, a narrow cell wraps it, and a form has a cell for each digit.
_GAP = r"[\s\u200b-]*+"
# But a line that opens with a year is far likelier a date or a student number in a column of its own.
_GAP_BEFORE_YEAR = rf"(?![^\S\n]*+\n\s*+\d{{4}}){_GAP}"
_CENTURY = rf"(?:[1１]{_GAP}[89８９]|[2２]{_GAP}[0０])"
_FROM_YEAR = _GAP.join(
    [_CENTURY, r"\d", r"\d", "[01０１]", r"\d", "[0-3０-３]", *[r"\d"] * 4, r"[\dXxＸｘ×Ⅹ]"]
)
# It takes up only its first digit, since one that fails may overlap one that is real.
_CANDIDATE = re.compile(rf"\d(?=((?:{_GAP}\d){{5}}{_GAP_BEFORE_YEAR}{_FROM_YEAR}))")
_PROVINCE = re.compile("9?(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])")  # GB/T 2260
_SIGN = re.compile(r"[^\s\u200b-]")
_GROUP = re.compile(f"{_SIGN.pattern}+")
_DIGIT = re.compile(r"\d")
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_GAP_BYTES = " \t\r\n\u00a0\u2002\u2003\u2009\u200b\u3000-".encode()
_FULL_WIDTH_DIGIT = re.compile(rb"\xef\xbc[\x90-\x99]")  # in UTF-8


def mask_ids(text: str) -> str:
    """The text, at the same length, with stars in place of all but the start of each valid number."""
    masked: list[str] = []
    done = 0
    for _, start, end in _numbers(text):
        hidden_from = max(start + KEPT_DIGITS, done)
        masked += text[done:hidden_from], _SIGN.sub("*", text[hidden_from:end])
        done = end
    return "".join([*masked, text[done:]])


def count_ids(text: str) -> int:
    """How many different valid numbers the text has."""
    return len({digits for digits, _, _ in _numbers(text)})


def mask_document(document: Document) -> tuple[Document, int]:
    """The document with every text masked, and how many numbers that hid."""
    body = "\n".join([block.text for block in document.blocks])
    texts = [document.title, document.description, document.author, document.site_name, *document.images]
    if not (count := count_ids("|".join([*texts, *document.fields, *document.fields.values(), body]))):
        return document, 0
    masked = replace(
        document,
        title=mask_ids(document.title),
        description=mask_ids(document.description),
        author=mask_ids(document.author),
        site_name=mask_ids(document.site_name),
        images=tuple(image for image in document.images if not count_ids(image)),
        fields={mask_ids(name): mask_ids(value) for name, value in document.fields.items()},
        blocks=tuple(_masked_blocks(document.blocks, mask_ids(body))),
    )
    return masked, count


def _masked_blocks(blocks: Sequence[Block], masked_body: str) -> Iterator[Block]:
    start = 0
    for block in blocks:
        text = masked_body[start : start + len(block.text)]
        start += len(text) + 1
        if text == block.text:
            yield block
            continue
        # A link or a bold piece may hold only a part of a number, which could not be recognised by itself.
        anchors, stressed = (
            tuple(filterfalse(_DIGIT.search, pieces)) for pieces in (block.anchors, block.stressed)
        )
        yield replace(block, text=text, anchors=anchors, stressed=stressed)


def _numbers(text: str) -> Iterator[tuple[str, int, int]]:
    """Each valid number's first 17 digits, its start and its end."""
    for candidate in _CANDIDATE.finditer(text) if _has_long_number(text) else ():
        start, end = candidate.start(), candidate.end(1)
        groups = _GROUP.findall(text, start, end)
        if MAX_GROUPS < len(groups) < DIGITS:  # a row of small numbers
            continue
        signs, has_gaps = "".join(groups), len(groups) > 1
        # Columns that only a style sheet keeps apart run together.
        touches_digits = text[start - 1 : start].isdecimal() or text[end : end + 1].isdecimal()
        if (has_gaps and touches_digits) or not _is_valid(digits := f"{int(signs[:-1]):017}", signs[-1]):
            continue
        if not (has_gaps or touches_digits) or _PROVINCE.match(digits):
            yield digits, start, end


def _has_long_number(text: str) -> bool:
    """A test on bytes that spares most pages the far slower pattern."""
    data = text.encode(errors="replace")
    return b"0" * 17 in data.translate(_DIGITS_AS_ZEROS, _GAP_BYTES) or bool(_FULL_WIDTH_DIGIT.search(data))


def _is_valid(digits: str, check: str) -> bool:
    # ISO 7064 MOD 11-2 weighs the digits by powers of 2, and so of 13, modulo 11. X is ten.
    if int(digits + (check if check.isdecimal() else "A"), 13) % 11 != 1 or digits[0] == "0":
        return False
    try:
        return date(int(digits[6:10]), int(digits[10:12]), int(digits[12:14])).year >= 1880
    except ValueError:
        return False
