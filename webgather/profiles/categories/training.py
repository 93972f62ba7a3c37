"""Learning categories from a user's examples, and measuring how well that went."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, islice
from unicodedata import normalize

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from webgather.accents import with_joined_accents
from webgather.errors import UserError
from webgather.profiles.categories.fitting import Numbered, fit, vector_of
from webgather.profiles.categories.likeness import Bearing, bearing_of, least_likeness
from webgather.profiles.categories.model import Features, Model, features_of, words_of
from webgather.profiles.categories.subject import subject_of_text
from webgather.profiles.knowledge import Knowledge
from webgather.profiles.privacy import mask_ids
from webgather.text.folding import fold

MAX_CATEGORIES = 200
MAX_EXAMPLES = 200_000
MAX_NAME_CHARACTERS = 64
MIN_EXAMPLES = 2  # of each category: one to learn from while the other is tested
FOLDS = 5

# A page's title counts several times. An example without one opens with what would have been its title.
_OPENING_WORDS = 8
_OPENING_EXTRA = 3


class Example(Struct, frozen=True):
    category: str
    features: Features
    bearing: Bearing


class Trained(Struct, frozen=True):
    model: Model
    examples: Counter[str]  # by category
    right: Counter[str]  # those of them that a model which had not seen them got right

    @property
    def accuracy(self) -> float:
        return self.right.total() / self.examples.total()


def example_of(row: Mapping[str, object], knowledge: Knowledge) -> Example:
    """From `category`, `text` and optionally `title`. Raises ValueError with what the row lacks."""
    category, text, title = row.get("category"), row.get("text"), row.get("title")
    name = normalize("NFC", " ".join(str(category).split())) if isinstance(category, str | int) else ""
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or not name.isprintable():
        raise ValueError(f"no `category` that is one name of up to {MAX_NAME_CHARACTERS} characters")
    title, text = (
        mask_ids(with_joined_accents(value)) if isinstance(value, str) else "" for value in (title, text)
    )
    subject = subject_of_text(title, text, knowledge.segmenter)
    if not (words := words_of(subject)):
        raise ValueError("no `text` with words in it")
    for word in islice(words, 0 if title else _OPENING_WORDS):
        words[word] += _OPENING_EXTRA
    return Example(name, features_of(words), bearing_of(subject, knowledge.categories.scorer.tally(subject)))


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
    held_out = _held_out(examples, categories, names)
    model, _ = fit(examples, categories, names)
    right: Counter[str] = Counter()
    for (column, language), results in held_out.items():
        # One example's every word would be typical, even "Monday", and none is left to test that on.
        if len(results) < MIN_EXAMPLES < sizes[categories[column]]:
            del model.typical[column][language]
            continue
        least = least_likeness([likeness for _, likeness in results])
        model.typical[column][language] = replace(model.typical[column][language], least_likeness=least)
        right[categories[column]] += sum(guessed and likeness >= least for guessed, likeness in results)
    return Trained(model, sizes, right)


def _held_out(
    examples: list[Numbered], categories: list[str], names: list[str]
) -> dict[tuple[int, str], list[tuple[bool, float]]]:
    """By column and language: whether a model that had not seen an example guessed it, and its likeness."""
    results = defaultdict(list)
    for turn in range(FOLDS):
        shown = [example for place, example in enumerate(examples) if place % FOLDS != turn]
        model, rows = fit(shown, categories, names)
        for example in examples[turn::FOLDS]:
            column, bearing = categories.index(example.category), example.bearing
            vector = vector_of(example, model.vocabulary, rows)
            typical = model.typical_in(column, bearing.language)
            words = model.vocabulary.named(vector)
            likeness = typical.likeness(words, example.word_count, bearing) if typical else 0
            results[column, bearing.language].append((model.best_column(vector) == column, likeness))
    return results


def _numbered(example: Example, numbers: Mapping[str, int]) -> Numbered:
    features = example.features
    own = np.fromiter(map(numbers.__getitem__, features.counts), np.int32, len(features.counts))
    digest = hash(frozenset(features.counts))
    return Numbered(
        example.category, own, features.frequencies(), features.word_count, example.bearing, digest
    )


def _tidied(examples: Sequence[Numbered]) -> list[Numbered]:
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
