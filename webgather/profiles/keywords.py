"""A page's keywords: its words weighed by frequency, level and rarity, and filtered by part of speech."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, compress
from operator import mul

from webgather.profiles.passages import HEADINGS, Passage
from webgather.profiles.watch import find_word
from webgather.text.folding import fold
from webgather.text.lexicon import RARE_IDF, idf, is_common_english
from webgather.text.memo import Memo
from webgather.text.segmentation import Segmenter, is_word
from webgather.text.stop_words import stop_words
from webgather.text.tokens import stems

KEYWORDS = 10
_CANDIDATES = 2 * KEYWORDS  # some are forms of one word

# How many times a word counts besides its place in the text.
_TITLE_EXTRA = 3
_HEADING_EXTRA = 2
_MARKED_EXTRA = 1  # links, bold and italic

# By jieba's tags. Nouns, names and abbreviations name a subject; verbs and set phrases less often do.
_WEIGHT_OF_TAG = {
    **dict.fromkeys(["n", "vn", "j", "x", "eng"], 1.0),
    **dict.fromkeys(["l", "an"], 0.7),
    **dict.fromkeys(["v", "i", "b"], 0.45),
}
_LATIN_TERM = re.compile(r"\d?[a-z][a-z0-9._+#&-]{0,28}[a-z0-9+#]|\d[a-z]")
_ADVERB = re.compile(r".{3,}ly(?<!mily|pply|mbly|maly|poly)(?<!fly)")  # not `family` or `supply`


def count_words(title: str, passages: Sequence[Passage], segmenter: Segmenter) -> Counter[str]:
    """How often each piece occurs, where one at a higher level counts several times."""
    runs = [segmenter.words(title) * _TITLE_EXTRA]
    marked: list[str] = []
    for passage in passages:
        block = passage.block
        runs.append(passage.pieces)
        if block.tag in HEADINGS:
            runs.append(passage.pieces * _HEADING_EXTRA)
        elif block.text in block.anchors:
            runs.append(passage.pieces * _MARKED_EXTRA)
        else:
            marked += block.anchors + block.stressed
    runs.append(segmenter.words("\n".join(marked)) * _MARKED_EXTRA)
    return Counter(chain.from_iterable(runs))


class KeywordPicker:
    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._weight = Memo(self._look_up)

    def pick(self, counts: Counter[str], title: str, passages: Sequence[Passage]) -> tuple[str, ...]:
        """The best words first, in the page's own script and spelling."""
        # Most of a page's different words occur once, and on a long page none of those can be among the best.
        best, last_score = self._best({word: count for word, count in counts.items() if count > 1})
        if len(best) < _CANDIDATES or last_score <= RARE_IDF:
            best, _ = self._best(counts)
        forms: dict[str, str] = {}
        for stem, word in zip(stems(best), best, strict=True):
            forms.setdefault(stem, word)  # `index` or `indexes`, not both
        text = "\n".join([*[passage.block.text for passage in passages], title])
        folded = "\n".join([*[passage.folded for passage in passages], fold(title)])
        return tuple(_as_written(word, text, folded) for word in list(forms.values())[:KEYWORDS])

    def _best(self, counts: Mapping[str, int]) -> tuple[list[str], float]:
        """The candidates in order, and the score of the last."""
        scores = list(map(mul, counts.values(), map(self._weight.__getitem__, counts)))
        ranked = sorted(compress(range(len(scores)), scores), key=scores.__getitem__, reverse=True)[
            :_CANDIDATES
        ]
        return list(map(list(counts).__getitem__, ranked)), scores[ranked[-1]] if ranked else 0

    def _look_up(self, word: str) -> float:
        if len(word) < 2 or word in stop_words():
            return 0
        if word.isascii():
            is_term = _LATIN_TERM.fullmatch(word) and not (is_common_english(word) or _ADVERB.fullmatch(word))
            return idf(word) * (0.45 if word.endswith("ed") else 1) if is_term else 0
        tag = self._segmenter.tag_of(word)
        return _WEIGHT_OF_TAG.get("n" if tag.startswith("n") else tag, 0) * idf(word) if is_word(word) else 0


def _as_written(word: str, text: str, folded: str) -> str:
    start = find_word(folded, word)
    if start < 0:
        start = folded.find(word)
    written = text[start : start + len(word)]
    # A capital that only begins a heading or a sentence is not part of the spelling.
    return word if written.istitle() and f" {word}" in text else written
