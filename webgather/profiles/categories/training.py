"""Learning categories from examples, by TF-IDF and a linear support vector machine."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, islice
from math import log
from unicodedata import normalize

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from webgather.errors import UserError
from webgather.profiles.categories.model import (
    Features,
    Floats,
    Model,
    Rows,
    Vector,
    Vocabulary,
    best_column,
    features_of,
    vocabulary_of,
    words_of,
)
from webgather.profiles.categories.subject import subject_of_text
from webgather.profiles.privacy import mask_ids
from webgather.text.folding import fold
from webgather.text.segmentation import Segmenter

MAX_CATEGORIES = 200
MAX_EXAMPLES = 200_000
MAX_NAME_CHARACTERS = 64
MAX_WORDS = 50_000
MIN_EXAMPLES = 2  # of each category: one to learn from while the other is tested
FOLDS = 5

# A page's title counts several times. An example without one opens with what would have been its title.
_OPENING_WORDS = 8
_OPENING_EXTRA = 3
_COST = 1.0
_PASSES = 8
# A category with more examples scores higher on every page. So much of that lead is taken back.
_EVENING_SHARE = 0.6
_SMOOTHING = 0.3  # pages that each category is taken to have with any word
# A page must score this share of what all but the weakest held-out examples did.
_LEAST_SCORE_SHARE = 0.4
_WEAKEST_PERCENT = 5


class Example(Struct, frozen=True):
    category: str
    features: Features


class _Numbered(Struct, frozen=True):
    """An example with a number for each feature, which takes far less memory than a dictionary."""

    category: str
    numbers: Rows
    frequencies: Floats
    word_count: int
    digest: int


class Trained(Struct, frozen=True):
    model: Model
    examples: Counter[str]  # by category
    right: Counter[str]  # those of them that a model which had not seen them got right

    @property
    def accuracy(self) -> float:
        return self.right.total() / self.examples.total()


def example_of(row: Mapping[str, object], segmenter: Segmenter) -> Example:
    """From `category`, `text` and optionally `title`. Raises ValueError with what the row lacks."""
    category, text, title = row.get("category"), row.get("text"), row.get("title")
    name = normalize("NFC", " ".join(str(category).split())) if isinstance(category, str | int) else ""
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or not name.isprintable():
        raise ValueError(f"no `category` that is one name of up to {MAX_NAME_CHARACTERS} characters")
    title, text = (mask_ids(value) if isinstance(value, str) else "" for value in (title, text))
    if not (words := words_of(subject_of_text(title, text, segmenter))):
        raise ValueError("no `text` with words in it")
    for word in islice(words, 0 if title else _OPENING_WORDS):
        words[word] += _OPENING_EXTRA
    return Example(name, features_of(words))


def train(given: Iterable[Example]) -> Trained:
    """Fit a model to all the examples, and measure it by stratified cross-validation."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    examples = [_numbered(example, numbers) for example in islice(given, MAX_EXAMPLES + 1)]
    if len(examples) > MAX_EXAMPLES:
        raise UserError(f"Training takes up to {MAX_EXAMPLES:,} examples. A sample of them does as well.")
    examples = _tidied(examples)
    sizes = Counter(example.category for example in examples)
    _check(sizes)
    categories, names = list(sizes), list(numbers)
    held_out: list[tuple[str, Floats, Floats]] = []  # with the scores, and their model's biases
    for turn in range(FOLDS):
        shown = [example for place, example in enumerate(examples) if place % FOLDS != turn]
        model, rows = _fit(shown, categories, names)
        for example in examples[turn::FOLDS]:
            scores = model.scores(_vector(example, model.vocabulary, rows))
            held_out.append((example.category, scores, model.biases))
    weakest = np.percentile([scores.max() for _, scores, _ in held_out], _WEAKEST_PERCENT)
    least = float(weakest) * _LEAST_SCORE_SHARE
    right = Counter(
        category
        for category, scores, biases in held_out
        if best_column(scores, biases, least) == categories.index(category)
    )
    model, _ = _fit(examples, categories, names)
    return Trained(replace(model, least_score=least), sizes, right)


def _numbered(example: Example, numbers: Mapping[str, int]) -> _Numbered:
    features = example.features
    own = np.fromiter(map(numbers.__getitem__, features.counts), np.int32, len(features.counts))
    digest = hash(frozenset(features.counts))
    return _Numbered(example.category, own, features.frequencies(), features.word_count, digest)


def _tidied(examples: Sequence[_Numbered]) -> list[_Numbered]:
    """By category, each under its usual spelling, and without copies, which would flatter the accuracy."""
    spellings = Counter(example.category for example in examples).most_common()
    names = {fold(name): name for name, _ in reversed(spellings)}
    distinct = {}
    for example in examples:
        name = names[fold(example.category)]
        distinct[name, example.digest] = replace(example, category=name)
    return sorted(distinct.values(), key=lambda example: example.category)


def _check(sizes: Counter[str]) -> None:
    if not 2 <= len(sizes) <= MAX_CATEGORIES:
        raise UserError(
            f"Training needs 2 to {MAX_CATEGORIES} categories, and the examples have {len(sizes)}."
        )
    if scarce := [category for category, size in sizes.items() if size < MIN_EXAMPLES]:
        raise UserError(
            f"Each category needs at least {MIN_EXAMPLES} different examples. "
            f"Add more for {', '.join(scarce[:10])}, or check the spelling."
        )


def _fit(examples: Sequence[_Numbered], categories: list[str], names: list[str]) -> tuple[Model, Rows]:
    """The model, and for each feature's number its row there, or -1."""
    pages = np.bincount(np.concatenate([example.numbers for example in examples]), minlength=len(names))
    kept = np.argsort(-pages, kind="stable")[: min(MAX_WORDS, np.count_nonzero(pages))]
    rows = np.full(len(names), -1, np.int32)
    rows[kept] = np.arange(len(kept))
    labels = np.array([example.category for example in examples])[:, None] == np.array(categories)
    seen = np.zeros((len(kept) + 1, len(categories)))  # the last row takes those that are not kept
    for example, column in zip(examples, labels.argmax(axis=1), strict=True):
        seen[rows[example.numbers], column] += 1
    idf, unknown_idf = _scaled_idf(seen[:-1], labels.sum(axis=0))
    vocabulary = vocabulary_of(dict(zip([names[number] for number in kept], idf, strict=True)), unknown_idf)
    vectors = [_vector(example, vocabulary, rows) for example in examples]
    weights, biases = _support_vector_weights(vectors, np.where(labels, 1.0, -1.0), len(kept))
    # Centred, a word that tells nothing weighs nothing, and a page of another subject scores near zero.
    weights -= weights.mean(axis=1, keepdims=True)
    usual = sum(values @ weights[own] for own, values in vectors) / len(vectors) + biases
    return Model(categories, vocabulary, weights, biases - _EVENING_SHARE * usual), rows


def _vector(example: _Numbered, vocabulary: Vocabulary, rows: Rows) -> Vector:
    return vocabulary.weighed(rows[example.numbers], example.frequencies, example.word_count)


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
