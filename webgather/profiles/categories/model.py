"""A trained classifier: a weight for each word and category, in a JSON file with one word a line."""

from collections.abc import Mapping
from itertools import repeat

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from webgather.documents.lines import has_chinese
from webgather.errors import UserError
from webgather.profiles.categories.likeness import Typical
from webgather.profiles.categories.subject import Choice, Subject
from webgather.text.memo import Memo
from webgather.text.segmentation import is_word
from webgather.text.stop_words import stop_words

BEGINNING_LETTERS = 4

Floats = NDArray[np.floating]
Rows = NDArray[np.integer]
Vector = tuple[Rows, Floats]  # the rows of a page's known features, and their values


class _Stored(Struct, frozen=True):
    categories: list[str]
    unknown_idf: float
    words: dict[str, list[float]]  # the IDF, then the weight for each category
    biases: list[float] = []
    least_score: float = 0
    least_likeness: float = 0
    typical: dict[str, Typical] = {}


class Features(Struct, frozen=True):
    """A page's words and then their parts, with how often each occurs."""

    counts: dict[str, int]
    word_count: int

    def frequencies(self) -> Floats:
        return 1 + np.log(np.fromiter(self.counts.values(), np.float32, len(self.counts)))


def words_of(subject: Subject) -> dict[str, int]:
    stop = stop_words()
    return {word: count for word, count in subject.counts.items() if word not in stop and is_word(word)}


def features_of(words: Mapping[str, int]) -> Features:
    counts = dict(words)
    for word, count in words.items():
        for part in _PARTS[word]:
            counts[part] = counts.get(part, 0) + count
    return Features(counts, len(words))


def _parts(word: str) -> list[str]:
    """What it shares with its kin, so that `elections` tells of `electoral`, and 篮球 of 排球."""
    if has_chinese(word):
        return [f"*{character}*" for character in dict.fromkeys(word)]
    return [f"{word[:BEGINNING_LETTERS]}*"]


_PARTS = Memo(_parts)


class Vocabulary(Struct, frozen=True):
    words: list[str]  # and parts of words
    rows: dict[str, int]
    idf: Floats  # by row, and last that of a word not seen in training

    def vector(self, features: Features) -> Vector:
        rows = np.fromiter(map(self.rows.get, features.counts, repeat(-1)), np.intp, len(features.counts))
        return self.weighed(rows, features.frequencies(), features.word_count)

    def weighed(self, rows: Rows, frequencies: Floats, word_count: int) -> Vector:
        """TF-IDF, scaled by the words' length. Unknown ones count in it, so another subject scores low."""
        values = frequencies * self.idf[rows]
        known = rows >= 0
        return rows[known], values[known] / (np.linalg.norm(values[:word_count]) or 1)

    def named(self, vector: Vector) -> dict[str, float]:
        rows, values = vector
        return dict(zip(map(self.words.__getitem__, rows.tolist()), values.tolist(), strict=True))


def vocabulary_of(idf: Mapping[str, float], unknown_idf: float) -> Vocabulary:
    rows = {word: row for row, word in enumerate(idf)}
    return Vocabulary(list(idf), rows, np.array([*idf.values(), unknown_idf], np.float32))


class Guess(Struct, frozen=True):
    column: int
    likeness: float


class Model(Struct, frozen=True):
    categories: list[str]
    vocabulary: Vocabulary
    weights: Floats  # a row for each word, a column for each category
    biases: Floats  # for each category
    typical: dict[str, Typical]  # by category
    least_likeness: float = 0
    least_score: float = 0

    def guess(self, vector: Vector, word_count: int, leanings: Mapping[str, float]) -> Guess | None:
        """The likeliest of the categories for which a page's own words speak."""
        rows, values = vector
        scores = values @ self.weights[rows]
        if not (enough := scores > self.least_score).any():
            return None
        best = int(np.where(enough, scores + self.biases, -np.inf).argmax())
        typical = self.typical.get(self.categories[best])
        return Guess(
            best, typical.likeness(self.vocabulary.named(vector), word_count, leanings) if typical else 0
        )

    def choose(self, subject: Subject, leanings: Mapping[str, float]) -> Choice | None:
        words = words_of(subject)
        rows, values = vector = self.vocabulary.vector(features_of(words))
        guess = self.guess(vector, len(words), leanings)
        if not guess or guess.likeness < self.least_likeness:
            return None
        shares = self.vocabulary.named((rows, values * self.weights[rows, guess.column]))
        score, evidence = sum(shares.values()), {}
        for word in words:  # a part's share goes to the first word that has it
            if (share := sum([shares.pop(name, 0) for name in (word, *_PARTS[word])])) > 0:
                evidence[word] = share
        return Choice(self.categories[guess.column], score, evidence)


def model_text(model: Model) -> str:
    def json(value: object) -> str:
        return msgspec.json.encode(value).decode()

    *idf, unknown_idf = model.vocabulary.idf.astype(float).round(3).tolist()
    rows = zip(model.vocabulary.words, idf, model.weights.round(3), strict=True)
    words = ",\n".join(f"{json(word)}: {json([rarity, *weights.tolist()])}" for word, rarity, weights in rows)
    typical = ",\n".join(f"{json(category)}: {json(usual)}" for category, usual in model.typical.items())
    return (
        f'{{"categories": {json(model.categories)},\n"least_likeness": {model.least_likeness:.5f},\n'
        f'"biases": {json(model.biases.round(3).tolist())},\n"typical": {{\n{typical}\n}},\n'
        f'"unknown_idf": {unknown_idf},\n"words": {{\n{words}\n}}}}\n'
    )


def read_model(text: str, name: str) -> Model:
    try:
        stored = msgspec.json.decode(text, type=_Stored)
        table = np.array(list(stored.words.values())).reshape(len(stored.words), len(stored.categories) + 1)
        biases = np.array(stored.biases or [0] * len(stored.categories)).reshape(len(stored.categories))
        if not stored.categories:
            raise ValueError("no categories")
    except (msgspec.DecodeError, ValueError) as error:
        raise UserError(f"{name} is not a trained model ({error}). Train again, or delete it.") from None
    idf = dict(zip(stored.words, table[:, 0].tolist(), strict=True))
    vocabulary, least = vocabulary_of(idf, stored.unknown_idf), (stored.least_likeness, stored.least_score)
    return Model(stored.categories, vocabulary, table[:, 1:], biases, stored.typical, *least)
