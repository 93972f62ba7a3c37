"""Where Chinese and English sentences end."""

import re
from collections.abc import Iterator

_CLOSERS = "”’\"'」』）)】》"
_MARK = re.compile(rf"[。！？!?.\n][。！？!?.]*[{_CLOSERS}]*")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|No|Fig|Vol|Dept|Univ|Rm|vs|cf|al|e\.g|i\.e|[ap]\.m"
    r"|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)|^[\d.]+)\.\Z"
)
_LONGEST_ABBREVIATION = 12


def sentences(text: str) -> Iterator[str]:
    """Each sentence with its closing marks. A line break ends one too."""
    start = 0
    for mark in _MARK.finditer(text):
        if _ends_sentence(text, start, mark):
            if sentence := text[start : mark.end()].strip():
                yield sentence
            start = mark.end()
    if rest := text[start:].strip():
        yield rest


def first_sentence(text: str) -> str:
    return next(sentences(text), "")


def is_whole(sentence: str) -> bool:
    """Whether it ends as prose does, unlike a heading, a byline or a menu item."""
    return sentence.rstrip(_CLOSERS).endswith(("。", "！", "？", ".", "!", "?"))


def _ends_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    if mark[0][0] in "。！？\n":
        return True
    end = mark.end()
    following = text[end : end + 2]
    if mark[0][0] in "!?" and not following[:1].isascii():
        return True
    if not following[:1].isspace() or following[1:].islower():  # 3.14, example.com, "etc. and"
        return False
    return not _ABBREVIATION.search(text[max(start, end - _LONGEST_ABBREVIATION) : end])
