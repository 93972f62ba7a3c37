"""How like a category's examples a page is.

A classifier only tells its categories apart, so it has an answer for any page. This says whether to take it.
"""

from collections.abc import Mapping, Sequence
from math import hypot

import numpy as np
from msgspec import Struct

from webgather.profiles.categories.scoring import Tally
from webgather.profiles.categories.subject import Subject
from webgather.text.language import language_of

_LENGTH_POWER = 0.25  # a longer page has more of any subject's words
_DOUBT = 0.03  # a page of a few words may well have none of the typical ones
# A page needs a share of the likeness that all but the weakest held-out examples had, within bounds.
_LEAST_SHARE = 0.35
_WEAKEST_PERCENT = 25
_LEAST_BOUNDS = (0.002, 0.015)


class Bearing(Struct, frozen=True):
    """What is compared besides a page's words."""

    language: str
    leanings: dict[str, float]  # to the categories of the knowledge base


class Typical(Struct, frozen=True):
    """What a category's examples in one language have in common, as two vectors of length one."""

    least_likeness: float
    leanings: dict[str, float]
    words: dict[str, float]

    def likeness(self, words: Mapping[str, float], word_count: int, bearing: Bearing) -> float:
        """The cosine of the words, lessened as far as the page leans where the examples do not."""
        agreement = (1 + _product(bearing.leanings, self.leanings)) / (1 + hypot(*bearing.leanings.values()))
        count = max(word_count, 1)
        return agreement * (_product(words, self.words) / float(count**_LENGTH_POWER) + _DOUBT / count)


def bearing_of(subject: Subject, tally: Tally) -> Bearing:
    return Bearing("zh" if language_of(f"{subject.title} {subject.text}") == "zh" else "en", tally.leanings())


def typical_of(words: Mapping[str, float], leanings: Mapping[str, float]) -> Typical:
    """From their sums over the examples."""
    return Typical(0, _direction(leanings), _direction(words))


def least_likeness(held_out: Sequence[float]) -> float:
    return round(float(np.clip(np.percentile(held_out, _WEAKEST_PERCENT) * _LEAST_SHARE, *_LEAST_BOUNDS)), 4)


def _product(own: Mapping[str, float], usual: Mapping[str, float]) -> float:
    return sum([value * usual[name] for name, value in own.items() if name in usual])


def _direction(sums: Mapping[str, float]) -> dict[str, float]:
    length = hypot(*sums.values())
    names = sorted(sums, key=sums.__getitem__, reverse=True)
    return {name: round(sums[name] / length, 4) for name in names if sums[name] > 0}
