"""How like a category's examples a page is.

A classifier only tells its categories apart, so it has an answer for any page. This says whether to take it.
"""

from collections.abc import Mapping
from math import hypot

from msgspec import Struct

LENGTH_POWER = 0.25


class Typical(Struct, frozen=True):
    """What the examples of one category have in common. Each of the two has a length of one, or is empty."""

    words: dict[str, float]
    leanings: dict[str, float]  # to the categories of the knowledge base

    def likeness(self, words: Mapping[str, float], word_count: int, leanings: Mapping[str, float]) -> float:
        """The cosine of the words, lessened as far as the page leans where the examples do not."""
        agreement = (1 + _product(leanings, self.leanings)) / (1 + hypot(*leanings.values()))
        return _product(words, self.words) * agreement / float(max(word_count, 1) ** LENGTH_POWER)


def typical_of(words: Mapping[str, float], leanings: Mapping[str, float]) -> Typical:
    """From their sums over the examples."""
    return Typical(_direction(words), _direction(leanings))


def _product(own: Mapping[str, float], usual: Mapping[str, float]) -> float:
    return sum([value * usual[name] for name, value in own.items() if name in usual])


def _direction(sums: Mapping[str, float]) -> dict[str, float]:
    length = hypot(*sums.values())
    names = sorted(sums, key=sums.__getitem__, reverse=True)
    return {name: round(sums[name] / length, 4) for name in names if sums[name] > 0}
