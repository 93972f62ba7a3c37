"""A linear support vector machine over TF-IDF, fitted to examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log

import numpy as np
from msgspec import Struct

from webgather.profiles.categories.likeness import Bearing, Typical, typical_of
from webgather.profiles.categories.model import Floats, Model, Rows, Vector, Vocabulary, vocabulary_of

MAX_WORDS = 50_000
MAX_WEIGHTS = 5_000_000  # of all words for all categories, so that the file stays under its limit
TYPICAL_WORDS = 1000

_COST = 1.0
_PASSES = 8
# A category with more examples scores higher on every page. So much of that lead is taken back.
_EVENING_SHARE = 0.6
_SMOOTHING = 0.3  # pages that each category is taken to have with any word


class Numbered(Struct, frozen=True):
    """An example with a number for each feature, which takes far less memory than a dictionary."""

    category: str
    numbers: Rows
    frequencies: Floats
    word_count: int
    bearing: Bearing
    digest: int


def fit(examples: Sequence[Numbered], categories: list[str], names: list[str]) -> tuple[Model, Rows]:
    """The model, and for each feature's number its row there, or -1."""
    pages = np.bincount(np.concatenate([example.numbers for example in examples]), minlength=len(names))
    room = min(MAX_WORDS, MAX_WEIGHTS // len(categories), np.count_nonzero(pages))
    kept = np.argsort(-pages, kind="stable")[:room]
    rows = np.full(len(names), -1, np.int32)
    rows[kept] = np.arange(len(kept))
    labels = np.array([example.category for example in examples])[:, None] == np.array(categories)
    seen = np.zeros((len(kept) + 1, len(categories)))  # the last row takes those that are not kept
    for example, column in zip(examples, labels.argmax(axis=1), strict=True):
        seen[rows[example.numbers], column] += 1
    idf, unknown_idf = _scaled_idf(seen[:-1], labels.sum(axis=0))
    vocabulary = vocabulary_of(dict(zip([names[number] for number in kept], idf, strict=True)), unknown_idf)
    vectors = [vector_of(example, vocabulary, rows) for example in examples]
    weights, biases = _support_vector_weights(vectors, np.where(labels, 1.0, -1.0), len(kept))
    # Centred, a word that tells nothing weighs nothing, and a page of another subject scores near zero.
    weights -= weights.mean(axis=1, keepdims=True)
    usual = sum(values @ weights[own] for own, values in vectors) / len(vectors) + biases
    groups: dict[str, dict[str, list[tuple[Numbered, Vector]]]] = defaultdict(lambda: defaultdict(list))
    for example, vector in zip(examples, vectors, strict=True):
        groups[example.category][example.bearing.language].append((example, vector))
    typical = [
        {language: _typical(group, vocabulary, rows) for language, group in groups[category].items()}
        for category in categories
    ]
    return Model(categories, vocabulary, weights, biases - _EVENING_SHARE * usual, typical), rows


def vector_of(example: Numbered, vocabulary: Vocabulary, rows: Rows) -> Vector:
    return vocabulary.weighed(rows[example.numbers], example.frequencies, example.word_count)


def _typical(examples: Iterable[tuple[Numbered, Vector]], vocabulary: Vocabulary, rows: Rows) -> Typical:
    """By whole words, since pages on any subject have the same parts."""
    sums = np.zeros(len(vocabulary.words))
    leanings: Counter[str] = Counter()
    for example, (own, values) in examples:
        whole = np.count_nonzero(rows[example.numbers[: example.word_count]] >= 0)
        sums[own[:whole]] += values[:whole]
        leanings.update(example.bearing.leanings)
    heaviest = np.argsort(-sums, kind="stable")[:TYPICAL_WORDS]
    return typical_of(vocabulary.named((heaviest, sums[heaviest])), leanings)


def _scaled_idf(seen: Floats, sizes: Rows) -> tuple[list[float], float]:
    """Each feature's and an unknown one's, scaled by how unevenly it is used: one less its entropy.

    `seen` has the number of examples with each feature in each category, and `sizes` the categories' own.
    """
    known, total = len(seen), sizes.sum()
    seen = np.vstack([seen, np.eye(len(sizes))])  # for each category, a word seen only there and only once
    shares = seen / sizes * total / len(sizes) + _SMOOTHING
    shares /= shares.sum(axis=1, keepdims=True)
    unevenness = np.maximum(1 + (shares * np.log(shares)).sum(axis=1) / log(len(sizes)), 0) ** 0.25
    idf = (1 + np.log((1 + total) / (1 + seen.sum(axis=1)))) * unevenness
    return idf[:known].tolist(), float((1 + log(1 + total)) * np.median(unevenness[known:]))


def _support_vector_weights(
    vectors: Sequence[Vector], signs: Floats, word_count: int
) -> tuple[Floats, Floats]:
    """Dual coordinate descent on the squared hinge loss, for all the categories at once.

    Each example has a multiplier for each category, and each step solves for one example's exactly.
    The biases are the weights of a feature that every example has once.
    """
    weights, multipliers = np.zeros((word_count, signs.shape[1])), np.zeros(signs.shape)
    biases = np.zeros(signs.shape[1])
    ridge = 1 / (2 * _COST)
    shuffler = np.random.default_rng(0)
    for _ in range(_PASSES):
        for example in shuffler.permutation(len(vectors)):
            rows, values = vectors[example]
            sign, multiplier, touched = signs[example], multipliers[example], weights.take(rows, axis=0)
            gradient = sign * (values @ touched + biases) - 1 + ridge * multiplier
            step = np.maximum(-multiplier, -gradient / (values @ values + 1 + ridge))
            multiplier += step
            weights[rows] = touched + np.outer(values, step * sign)
            biases += step * sign
    return weights, biases
