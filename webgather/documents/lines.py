"""Text as clean single lines."""

import re
from collections.abc import Iterable

from webgather.accents import with_joined_accents
from webgather.records.document import Block

_WIDE = "[\u2e80-\u9fff\uff00-\uffef]"
# CSS Text §4.1.3: a line break in the source between two Chinese characters is no space.
_BREAK_IN_CHINESE = re.compile(rf"\n(?<={_WIDE}\n)\s*+(?={_WIDE})")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;?]{0,40}[A-Za-z]|\x1b\\(B|"  # a terminal's colours (ECMA-48 §5.4)
    "[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
_HAN = re.compile("[\u4e00-\u9fff]")
# A space between two characters that each stand alone. A roster's 男 or 女 is a word by itself.
_ALONE = "(?![男女])[\u4e00-\u9fff]"
_PADDING = rf" (?<=(?<![\u4e00-\u9fff]){_ALONE} )(?={_ALONE}(?![\u4e00-\u9fff]))"  # slow to compile
WRAPPED_BYTES = 60


def one_line(text: str) -> str:
    """Collapse white space, join accents to their letters, and drop what shows nothing but splits a word."""
    text = (text if text.isascii() else with_joined_accents(text)).strip()
    if text.isprintable() and "  " not in text:  # no white space is printable but the space
        return text
    if "\n" in text and not text.isascii():
        text = _BREAK_IN_CHINESE.sub("", text)
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def clean_lines(text: str) -> list[str]:
    """Those that show something."""
    return [line for line in map(one_line, text.splitlines()) if line]


def unpadded(line: str) -> str:
    """Rosters pad a name to line it up (张 伟), and headings are spaced out (通 知)."""
    return line if line.isascii() else re.sub(_PADDING, "", line)


def has_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def paragraphs(lines: Iterable[str], wrapped_bytes: float = WRAPPED_BYTES) -> list[str]:
    """Join lines that were wrapped at a margin, so that a word or phrase across two is still found."""
    groups: list[list[str]] = []
    wrapped = False
    for line in lines:
        if not (text := one_line(line)):
            wrapped = False
            continue
        if wrapped and not re.match(
            r"[\u3000\t]|[-*•] |\d{1,3}[.、)]\D|[（(]?[一二三四五六七八九十]+[、）)]", line[:9]
        ):
            groups[-1].append(text)
        else:
            groups.append([text])
        wrapped = len(text.encode()) >= wrapped_bytes and not text.endswith(tuple("。！？：；.!?:"))
    return [one_line("\n".join(group)) for group in groups]


def text_blocks(text: str) -> tuple[Block, ...]:
    return tuple(map(Block, paragraphs(text.splitlines())))
