"""What jieba's own files say about words. They are read in place: importing jieba takes most of a second."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import compress
from pathlib import Path

import numpy as np

from webgather.text.dictionaries import Entry
from webgather.text.folding import fold
from webgather.text.stop_words import word_list

# The median of jieba's table, which jieba too gives to unknown words. Rarer words count the same.
RARE_IDF = 11.95
# There is no table for English: a word is common, or about as telling as an ordinary Chinese noun.
_ENGLISH_IDF = 7.0
_COMMON_ENGLISH_IDF = 1.0
_ENGLISH_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er", "est")
# Everyday Simplified characters that folding joins with another: 著名 becomes 着名, and 乾隆 becomes 干隆.
_JOINED_CHARACTERS = "著覆乾藉瞭"


def jieba_file(name: str) -> Path:
    spec = find_spec("jieba")
    assert spec and spec.origin, "jieba is a requirement"
    return Path(spec.origin).parent / name


def words_changed_by_folding() -> Iterator[Entry]:
    """The entries of jieba's dictionary that folded text would no longer match, under their folded forms."""
    lines = jieba_file("dict.txt").read_bytes()
    for character in map(str.encode, _JOINED_CHARACTERS):
        end = 0
        while (place := lines.find(character, end)) >= 0:
            end = lines.index(b"\n", place)
            word, frequency, tag = lines[lines.rfind(b"\n", 0, place) + 1 : end].decode().split()
            if len(word) > 1:
                yield Entry(fold(word), int(frequency), tag)


def idf(word: str) -> float:
    """How rare a folded word is in general text."""
    if word.isascii():
        return _COMMON_ENGLISH_IDF if is_common_english(word) else _ENGLISH_IDF
    hashes, values = _idf_table()
    at = bisect_left(hashes, hash(word), hi=len(hashes) - 1)
    return values[at] if hashes[at] == hash(word) else RARE_IDF


def is_common_english(word: str) -> bool:
    return word in _common_english()


@cache
def _common_english() -> frozenset[str]:
    """With their inflections, some of which drop a final `e` or double the last letter."""
    words = word_list("common_en")
    stems = {stem for word in words for stem in (word, word.removesuffix("e"), word + word[-1])}
    return words.union([stem + ending for stem in stems for ending in _ENGLISH_ENDINGS])


@cache
def _idf_table() -> tuple["array[int]", "array[float]"]:
    """The hashes of the words in order, and their values. A dictionary would take ten times the memory."""
    hashes, values = array("q"), array("d")
    with jieba_file("analyse/idf.txt").open(encoding="utf-8") as file:
        while lines := file.read(2**16) + file.readline():
            fields = lines.split()
            rarities = np.array(fields[1::2], dtype=float)
            is_listed = rarities < RARE_IDF
            hashes.extend(map(hash, fold(" ".join(compress(fields[::2], is_listed.tolist()))).split()))
            values.frombytes(rarities[is_listed].tobytes())
    # Folding joins a few words, such as 著名 and 着名. The commoner one comes first, and speaks for both.
    order = np.lexsort((values, hashes))
    return array("q", np.take(hashes, order).tobytes()), array("d", np.take(values, order).tobytes())
