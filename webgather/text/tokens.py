"""Folded text as the tokens of an index. Pages and queries go through the same functions."""

import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from operator import add

import numpy as np
from msgspec import Struct
from Stemmer import Stemmer

from webgather.text.memo import Memo

# Scripts written without spaces, as the inside of a character class: Han with its extension planes,
# and kana, bopomofo and Hangul, which are searched the same way.
HAN = (
    "\u3005\u3007\u3041-\u3096\u30a1-\u30fa\u30fc\u3105-\u312f\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff"
)
_LETTER = rf"[^\W_{HAN}]"  # or digit

# Stands between blocks, so that no phrase runs from one into the next. No query can produce it.
BARRIER = "¶"

# The signs that are part of a name, as in c++ and c#. Each alternative opens with its sign, to scan quickly.
_SIGN = re.compile(r"\+(?<=[a-z]\+)\+(?![a-z+])|#(?<=[a-z]#)(?<![a-z0-9]..)(?![a-z0-9])")
UNIT = re.compile(rf"[{HAN}]+|{_LETTER}+(?:{_SIGN.pattern})?")  # a run of Han, or another word
HAN_RUN = re.compile(rf"[{HAN}]+")
_AROUND_HAN = re.compile(rf"([{HAN}][{HAN}]*)")
_TWO_LETTERS = re.compile(rf"{_LETTER}{{2}}")
_CAPITALS = re.compile(r"[A-Z](?<![A-Za-z0-9][A-Z])[A-Z]{1,11}(?![A-Za-z0-9])")
_PLANES_WITH_WORDS = 0x40000

_of_thread = threading.local()


class Split(Struct, frozen=True):
    """The units of a text, found for all of it at once: a page has too many to match one by one."""

    between: list[str]  # what is before, between and after the runs: words, spaces and line breaks
    runs: list[str]  # of Han

    def words(self) -> list[str]:
        """Those that are not Han."""
        return " ".join(self.between).split()

    def sequence(self) -> str:
        """Tokens for a field with positions, with spaces between: `5g网络化` is `5g 网 网络 络化 化`.

        A run opens and closes with a single character, so a phrase can enter or leave it at either end.
        """
        pieces = self.between + self.runs
        pieces[::2] = self.between
        pieces[1::2] = _chained(self.runs)
        return " ".join(pieces).replace("\n", f" {BARRIER} ")


def _chained(runs: list[str]) -> list[str]:
    """Writing each character twice, with a space between, makes the bigrams: `网 网` `络 络` `化 化`."""
    if not runs:
        return []
    codes = np.frombuffer("\n".join(runs).encode("utf-32-le"), dtype="<u4").repeat(3)
    codes[1::3] = ord(" ")
    chains = str(codes.data, "utf-32-le").split("\n \n")
    return [chain if len(chain) > 3 else chain[0] for chain in chains]


def split(folded: str) -> Split:
    if not folded:
        return Split([""], [])
    codes = np.frombuffer(folded.encode("utf-32-le"), dtype="<u4")
    kept = _kept_characters().take(codes, mode="clip")
    for sign in _SIGN.finditer(folded) if "++" in folded or "#" in folded else ():
        kept[sign.start() : sign.end()] = ord(sign[0][0])
    spaced = str(kept.data, "utf-32-le").replace("++", "++ ").replace("#", "# ")
    pieces = [spaced] if spaced.isascii() else _AROUND_HAN.split(spaced)
    return Split(pieces[::2], pieces[1::2])


@cache
def _kept_characters() -> np.ndarray:
    """By code point: the character itself if a unit can have it, and otherwise a space."""
    codes = np.arange(_PLANES_WITH_WORDS + 1, dtype="<u4")
    is_kept = np.strings.isalnum(codes.view("<U1")) | (codes == ord("\n"))
    for first, last in re.findall("(.)-(.)", HAN):  # with those too new for this Python to know
        is_kept[ord(first) : ord(last) + 1] = True
    codes[~is_kept] = ord(" ")
    return codes


def units(folded: str) -> list[str]:
    """Runs of Han and other words, in order."""
    return UNIT.findall(folded)


def atoms(folded: str) -> list[str]:
    """Single Han characters and other words, in order."""
    return [atom for unit in units(folded) for atom in (unit if is_han(unit) else (unit,))]


def han_characters(folded: str) -> set[str]:
    return set("".join(HAN_RUN.findall(folded)))


def is_han(unit: str) -> bool:
    return unit >= "\u3005" and HAN_RUN.match(unit) is not None


def continues_word(text: str, place: int) -> bool:
    """Whether a cut before this character would fall inside a word that is not Han."""
    return place > 0 and _TWO_LETTERS.match(text, place - 1) is not None


def bigrams(run: str) -> Iterable[str]:
    return map(add, run, run[1:])


def phrase(units: Sequence[str]) -> tuple[str, ...]:
    """The tokens that a sequence has wherever these units occur, even as the ends of longer runs."""
    if len(units) == 1:  # as nearly every word of a query is
        return tuple(bigrams(units[0]) if is_han(units[0]) and len(units[0]) > 1 else units)
    tokens = split(" ".join(units)).sequence().split()
    starts_inside, ends_inside = (is_han(unit) and len(unit) > 1 for unit in (units[0], units[-1]))
    return tuple(tokens[starts_inside : len(tokens) - ends_inside])


def stems(words: Iterable[str]) -> list[str]:
    """English stems. Other words come back as they are."""
    return list(map(stem, words))


def _stem(word: str) -> str:
    if not hasattr(_of_thread, "stemmer"):  # PyStemmer's objects must not be shared between threads
        _of_thread.stemmer = Stemmer("english", maxCacheSize=0)
    stemmed: str = _of_thread.stemmer.stemWord(word)
    return word if stemmed == word else stemmed  # one string is remembered, and not two


stem = Memo(_stem).__getitem__


def capitals(text: str) -> list[str]:
    """The words written in capitals, such as WHO. No folded token equals one."""
    return _CAPITALS.findall(text)
