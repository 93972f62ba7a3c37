"""Pages that answer one question resemble each other, even where they word it differently.

So a hit gains by its likeness to the best hits. This is for English sentences: a word or two name no
subject clearly enough, and Chinese wordings of one thing already share characters.
"""

from collections import Counter
from collections.abc import Sequence
from math import hypot, log

from webgather.records.card import Card
from webgather.search.plan import Plan
from webgather.text.folding import fold
from webgather.text.stop_words import stop_words
from webgather.text.tokens import stems, units

MIN_WORDS = 4
BEST_HITS = 5
READ_CHARACTERS = 1500


def likeness_to_best(plan: Plan, cards: Sequence[Card], scores: Sequence[float]) -> list[float]:
    """For hits in the order of their scores, a number between 0 and 1 each."""
    if len(plan.plain) < MIN_WORDS or any(concept.words[0].is_han for concept in plan.plain):
        return [0.0] * len(cards)
    counts = [_word_counts(card) for card in cards]
    pages = Counter(word for found in counts for word in found)
    rarity = {word: log(1 + len(counts) / count) for word, count in pages.items()}
    vectors = [_unit({word: (1 + log(n)) * rarity[word] for word, n in found.items()}) for found in counts]
    best: dict[str, float] = {}
    for vector, score in zip(vectors[:BEST_HITS], scores, strict=False):
        for word, weight in vector.items():
            best[word] = best.get(word, 0.0) + weight * score**2 / BEST_HITS
    return [sum(vector[word] * best[word] for word in vector.keys() & best.keys()) for vector in vectors]


def _word_counts(card: Card) -> Counter[str]:
    words = units(fold(f"{card.title}\n{card.text[:READ_CHARACTERS]}"))
    noise = stop_words()
    return Counter(stems([word for word in words if word not in noise]))


def _unit(vector: dict[str, float]) -> dict[str, float]:
    length = hypot(*vector.values())
    return {word: weight / length for word, weight in vector.items()}
