"""A Chinese word as the other script or another region writes it, where folding alone cannot tell."""

import json
from functools import cache, lru_cache
from importlib.resources import files
from tempfile import NamedTemporaryFile

from opencc import OpenCC

from webgather.text.folding import fold

# Everyday characters that Traditional Chinese also writes for another one, but only in some words:
# 計畫 is 计划, while 畫家 is 画家.
_IN_SOME_WORDS = {"划": "畫", "链": "鍊", "沉": "沈", "坯": "坏", "仿": "彷", "里": "哩"}


def other_script(folded: str) -> set[str]:
    """The same text, which every mode must match."""
    if _ambiguous_characters().isdisjoint(folded):
        return set()
    forms = set()
    for simplified, traditional in _IN_SOME_WORDS.items():
        if fold(traditional) in folded:
            forms.add(_simplified(_traditional(folded.replace(fold(traditional), traditional))))
        swapped = folded.replace(simplified, traditional)
        if swapped != folded and _simplified(_traditional(swapped)) == folded:
            forms.add(fold(swapped))
    return forms - {folded}


@lru_cache(maxsize=20_000)
def other_regions(typed: str) -> frozenset[str]:
    """Another word for the same thing: 软件 on the mainland is 軟體 in Taiwan."""
    traditional = _traditional(typed)
    forms = {_converter(table).convert(traditional) for table in ("TWPhrases", "TWPhrasesRev")}
    return frozenset(map(fold, forms - {typed})) - {fold(typed)}


@cache
def _ambiguous_characters() -> frozenset[str]:
    return frozenset([*_IN_SOME_WORDS, *map(fold, _IN_SOME_WORDS.values())])


def _traditional(text: str) -> str:
    converted: str = _converter("STCharacters").convert(text)
    return converted


def _simplified(text: str) -> str:
    return fold(_converter("TSPhrases").convert(text))


@cache
def _converter(table: str) -> OpenCC:
    """For one of OpenCC's tables. Its ready-made chains also load a list that takes a fifth of a second."""
    path = files("opencc") / "clib/share/opencc" / f"{table}.ocd2"
    with NamedTemporaryFile("w", suffix=".json") as config:
        json.dump(
            {"name": table, "conversion_chain": [{"dict": {"type": "ocd2", "file": str(path)}}]}, config
        )
        config.flush()
        return OpenCC(config.name)
