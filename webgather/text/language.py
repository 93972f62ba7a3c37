"""Telling Chinese from English by content. What a page declares is too often wrong to be asked."""

import re

from msgspec import Struct

# Counting bytes of UTF-8 is many times faster than any pattern. The common Han characters begin with
# E4 to E9; Cyrillic, Arabic, Indic and Thai letters with D0 to E0; Hangul with EA to ED.
_NOT_HAN = bytes(byte for byte in range(256) if not 0xE4 <= byte <= 0xE9)
_NOT_LATIN = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())
_NOT_OTHER_SCRIPT = bytes(byte for byte in range(256) if not (0xD0 <= byte <= 0xE0 or 0xEA <= byte <= 0xED))
_HIRAGANA = b"\xe3\x81"

# These make up about a fifth of English prose, and little of code or of a list of terms.
_FUNCTION_WORDS = (
    b" the ",
    b" of ",
    b" and ",
    b" to ",
    b" a ",
    b" is ",
    b" in ",
    b" are ",
    b" on ",
    b" for ",
)
_GLOSS = re.compile(r"(?<=[a-z]) \([\u4e00-\u9fff]{1,20}\)")  # Wang Xiaoming (王小明)
_WORDS_PER_FUNCTION_WORD = 6
_HAN_PER_WORD = 1.6
_LETTERS_PER_WORD = 5
_TERM_WEIGHT = 0.1  # of a Latin word outside prose, since Chinese pages are full of them


class Mix(Struct, frozen=True):
    """About how many words a text has in each language."""

    chinese: float
    english: float
    other: float
    is_english_prose: bool  # its Latin words form sentences, and are not only terms or code

    @property
    def language(self) -> str:
        """`zh`, `en`, or nothing for a text with no words or in another script."""
        if max(self.chinese, self.english) <= self.other:
            return ""
        return "zh" if self.chinese >= self.english else "en"


def mix_of(text: str) -> Mix:
    data = text.encode(errors="replace")
    han = len(data.translate(None, _NOT_HAN))
    latin_words = len(data.translate(None, _NOT_LATIN)) / _LETTERS_PER_WORD
    prose_words = min(latin_words, sum(map(data.count, _FUNCTION_WORDS)) * _WORDS_PER_FUNCTION_WORD)
    english = max(prose_words, latin_words * _TERM_WEIGHT)
    if english < han / _HAN_PER_WORD < latin_words and ")" in text:
        han = len(_GLOSS.sub("", text).encode(errors="replace").translate(None, _NOT_HAN))
    other = len(data.translate(None, _NOT_OTHER_SCRIPT)) / _LETTERS_PER_WORD
    if han and (kana := data.count(_HIRAGANA)) * 4 > han:  # Japanese, whose Han characters are not Chinese
        han, other = 0, other + (han + kana) / _HAN_PER_WORD
    return Mix(han / _HAN_PER_WORD, english, other, is_english_prose=prose_words > latin_words / 3)


def language_of(text: str) -> str:
    return mix_of(text).language
