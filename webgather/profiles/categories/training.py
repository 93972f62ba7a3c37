"""Learning categories from examples, by TF-IDF and a linear support vector machine."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import log
from sys import intern
from unicodedata import normalize

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from webgather.errors import UserError
from webgather.profiles.categories.model import Floats, Model, Vector, Vocabulary, features, vocabulary_of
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

_COST = 4.0
_PASSES = 12
_SMOOTHING = 0.3  # pages that each category is taken to have with any word
# A page must score this share of what all but the weakest held-out examples did.
_LEAST_SCORE_SHARE = 0.4
_WEAKEST_PERCENT = 5


class Example(Struct, frozen=True):
    category: str
    counts: dict[str, int]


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
    if not (counts := features(subject_of_text(title, text, segmenter))):
        raise ValueError("no `text` with words in it")
    return Example(name, {intern(word): count for word, count in counts.items()})


def train(given: Iterable[Example]) -> Trained:
    """Fit a model to all the examples, and measure it by stratified cross-validation."""
    examples = list(islice(given, MAX_EXAMPLES + 1))
    if len(examples) > MAX_EXAMPLES:
        raise UserError(f"Training takes up to {MAX_EXAMPLES:,} examples. A sample of them does as well.")
    examples = _tidied(examples)
    sizes = Counter(example.category for example in examples)
    _check(sizes)
    categories = list(sizes)
    held_out: list[tuple[str, Floats]] = []
    for turn in range(FOLDS):
        model = _fit([it for place, it in enumerate(examples) if place % FOLDS != turn], categories)
        for example in examples[turn::FOLDS]:
            held_out.append((example.category, model.scores(model.vocabulary.vector(example.counts))))
    weakest = np.percentile([scores.max() for _, scores in held_out], _WEAKEST_PERCENT)
    least = float(weakest) * _LEAST_SCORE_SHARE
    right = Counter(
        category
        for category, scores in held_out
        if categories[scores.argmax()] == category and scores.max() > least
    )
    return Trained(replace(_fit(examples, categories), least_score=least), sizes, right)


def _tidied(examples: Sequence[Example]) -> list[Example]:
    """By category, each under its usual spelling, and without copies, which would flatter the accuracy."""
    spellings = Counter(example.category for example in examples).most_common()
    names = {fold(name): name for name, _ in reversed(spellings)}
    distinct = {}
    for example in examples:
        name = names[fold(example.category)]
        distinct[name, hash(frozenset(example.counts.items()))] = Example(name, example.counts)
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


def _fit(examples: Sequence[Example], categories: list[str]) -> Model:
    vocabulary = _vocabulary(examples)
    vectors = [vocabulary.vector(example.counts) for example in examples]
    labels = np.array([example.category for example in examples])
    signs = np.where(labels[:, None] == np.array(categories), 1.0, -1.0)
    weights = _support_vector_weights(vectors, signs, len(vocabulary.words))
    # Centred, a word that tells nothing weighs nothing, and a page of another subject scores near zero.
    return Model(categories, vocabulary, weights - weights.mean(axis=1, keepdims=True))


def _vocabulary(examples: Sequence[Example]) -> Vocabulary:
    """A word's IDF is damped, and scaled by how unevenly the categories use it: one less its entropy."""
    by_category: defaultdict[str, Counter[str]] = defaultdict(Counter)
    pages: Counter[str] = Counter()
    for example in examples:
        by_category[example.category].update(example.counts.keys())
        pages.update(example.counts.keys())
    words = [word for word, _ in pages.most_common(MAX_WORDS)]
    sizes = Counter(example.category for example in examples)
    # A row for each word, and then for each category that of a word seen only there, and only once.
    seen = np.array([[counts.get(word, 0) for word in words] for counts in by_category.values()]).T
    seen = np.vstack([seen, np.eye(len(sizes))])
    shares = seen / np.array([sizes[name] for name in by_category]) * len(examples) / len(sizes) + _SMOOTHING
    shares /= shares.sum(axis=1, keepdims=True)
    unevenness = np.maximum(1 + (shares * np.log(shares)).sum(axis=1) / log(len(sizes)), 0) ** 0.25
    idf = np.sqrt(1 + np.log((1 + len(examples)) / (1 + seen.sum(axis=1)))) * unevenness
    unknown = np.sqrt(1 + log(1 + len(examples))) * np.median(unevenness[len(words) :])
    return vocabulary_of(dict(zip(words, idf.tolist(), strict=False)), float(unknown))


def _support_vector_weights(vectors: Sequence[Vector], signs: Floats, word_count: int) -> Floats:
    """Dual coordinate descent on the squared hinge loss, for all the categories at once.

    Each example has a multiplier for each category, and each step solves for one example's exactly.
    """
    weights, multipliers = np.zeros((word_count, signs.shape[1])), np.zeros(signs.shape)
    ridge = 1 / (2 * _COST)
    shuffler = np.random.default_rng(0)
    for _ in range(_PASSES):
        for example in shuffler.permutation(len(vectors)):
            rows, values = vectors[example]
            sign, multiplier, touched = signs[example], multipliers[example], weights[rows]
            gradient = sign * (values @ touched) - 1 + ridge * multiplier
            step = np.maximum(-multiplier, -gradient / (values @ values + ridge))
            multiplier += step
            weights[rows] = touched + np.outer(values, step * sign)
    return weights
