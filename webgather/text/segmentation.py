"""Cutting text into words, with jieba's dictionary of words and idioms and the user's own.

Text is folded first, so Traditional Chinese is cut as well as Simplified. Folding keeps every offset,
which leads from a word back to the way that the page writes it.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, filterfalse
from sys import intern
from typing import TYPE_CHECKING

from msgspec import Struct

from webgather.text.dictionaries import Entry
from webgather.text.folding import fold
from webgather.text.lexicon import words_changed_by_folding

if TYPE_CHECKING:
    from rjieba import Jieba

_LONG_TEXT_CHARACTERS = 100_000


class Segmented(Struct, frozen=True):
    folded: str
    pieces: list[str]  # words, spaces and punctuation, which joined are `folded`


def is_word(piece: str) -> bool:
    return piece[0].isalnum() or (len(piece) > 1 and any(map(str.isalnum, piece)))


class Segmenter:
    """Takes text as it is written. The dictionary is loaded on first use."""

    def __init__(self, entries: Sequence[Entry] = ()) -> None:
        self._entries = entries

    def cut(self, text: str) -> Segmented:
        folded = fold(text)
        if len(folded) <= _LONG_TEXT_CHARACTERS:
            return Segmented(folded, self._jieba.cut(folded))
        # Line by line, and with one copy of each word, a very long text takes a fraction of the memory.
        lines = map(self._jieba.cut, folded.splitlines(keepends=True))
        return Segmented(folded, list(map(intern, chain.from_iterable(lines))))

    def words(self, text: str) -> list[str]:
        """The folded words, without spaces and punctuation."""
        return list(filter(is_word, self._jieba.cut(fold(text))))

    def han_words(self, runs: Sequence[str]) -> list[str]:
        """The words of folded runs of Han."""
        return list(filterfalse(str.isspace, self._jieba.cut(" ".join(runs)))) if runs else []

    def tagged(self, text: str) -> list[tuple[str, str]]:
        """The words as they are written, each with its part of speech in jieba's notation."""
        tagged, start = [], 0
        for piece, tag in self._jieba.tag(fold(text)):
            if is_word(piece):
                tagged.append((text[start : start + len(piece)], tag))
            start += len(piece)
        return tagged

    def tag_of(self, word: str) -> str:
        """The part of speech of one folded word. What jieba cuts differently on its own is a new name."""
        tagged = self._jieba.tag(word)
        return tagged[0][1] if len(tagged) == 1 else "nz"

    @cached_property
    def _jieba(self) -> "Jieba":
        if not self._entries:
            return _general_jieba()
        from rjieba import Jieba

        jieba = _for_folded_text(Jieba())
        for entry in self._entries:
            # A word that jieba knows keeps its tag; a professional term is otherwise taken for a noun.
            tag = entry.tag or (None if jieba.has_word(entry.word) else "nz")
            jieba.add_word(entry.word, entry.frequency, tag)
        return jieba


@cache
def _general_jieba() -> "Jieba":
    """The segmenter that importing rjieba builds. Another would cost as much time and memory again."""
    from rjieba import _DEFAULT_JIEBA

    return _for_folded_text(_DEFAULT_JIEBA)


def _for_folded_text(jieba: "Jieba") -> "Jieba":
    for entry in words_changed_by_folding():
        if not jieba.has_word(entry.word) or (entry.frequency or 0) > jieba.suggest_freq(entry.word):
            jieba.add_word(entry.word, entry.frequency, entry.tag)
    return jieba
