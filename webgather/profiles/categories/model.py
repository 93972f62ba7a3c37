"""A trained classifier: a weight for each word and category, in a JSON file with one word a line."""

from collections.abc import Mapping
from itertools import repeat

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from webgather.documents.lines import has_chinese
from webgather.errors import UserError
from webgather.profiles.categories.likeness import Typical, bearing_of
from webgather.profiles.categories.scoring import Tally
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
    typical: list[dict[str, Typical]] = []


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


class Model(Struct, frozen=True):
    categories: list[str]
    vocabulary: Vocabulary
    weights: Floats  # a row for each word, a column for each category
    biases: Floats  # for each category
    typical: list[dict[str, Typical]]  # for each category, by language
    least_score: float = 0

    def best_column(self, vector: Vector) -> int | None:
        """The likeliest of the categories for which a page's own words speak."""
        rows, values = vector
        scores = values @ self.weights[rows]
        enough = scores > self.least_score
        return int(np.where(enough, scores + self.biases, -np.inf).argmax()) if enough.any() else None

    def typical_in(self, column: int, language: str) -> Typical | None:
        by_language = self.typical[column]
        return by_language.get(language) or next(iter(by_language.values()), None)

    def choose(self, subject: Subject, tally: Tally) -> Choice | None:
        words = words_of(subject)
        rows, values = vector = self.vocabulary.vector(features_of(words))
        if (best := self.best_column(vector)) is None:
            return None
        bearing = bearing_of(subject, tally)
        if (typical := self.typical_in(best, bearing.language)) and (
            typical.likeness(self.vocabulary.named(vector), len(words), bearing) < typical.least_likeness
        ):
            return None
        shares = self.vocabulary.named((rows, values * self.weights[rows, best]))
        score, evidence = sum(shares.values()), {}
        for word in words:  # a part's share goes to the first word that has it
            if (share := sum([shares.pop(name, 0) for name in (word, *_PARTS[word])])) > 0:
                evidence[word] = share
        return Choice(self.categories[best], score, evidence)


def model_text(model: Model) -> str:
    def json(value: object) -> str:
        return msgspec.json.encode(value).decode()

    *idf, unknown_idf = model.vocabulary.idf.astype(float).round(3).tolist()
    rows = zip(model.vocabulary.words, idf, model.weights.round(3), strict=True)
    words = ",\n".join(f"{json(word)}: {json([rarity, *weights.tolist()])}" for word, rarity, weights in rows)
    typical = ",\n".join(map(json, model.typical))
    return (
        f'{{"categories": {json(model.categories)},\n'
        f'"biases": {json(model.biases.round(3).tolist())},\n"typical": [\n{typical}\n],\n'
        f'"unknown_idf": {unknown_idf},\n"words": {{\n{words}\n}}}}\n'
    )


def read_model(text: str, name: str) -> Model:
    try:
        stored = msgspec.json.decode(text, type=_Stored)
        table = np.array(list(stored.words.values())).reshape(len(stored.words), len(stored.categories) + 1)
        biases = np.array(stored.biases or [0] * len(stored.categories)).reshape(len(stored.categories))
        if not stored.categories:
            raise ValueError("no categories")
        if len(typical := stored.typical or [{} for _ in stored.categories]) != len(stored.categories):
            raise ValueError("`typical` does not have a line for each category")
    except (msgspec.DecodeError, ValueError) as error:
        raise UserError(f"{name} is not a trained model ({error}). Train again, or delete it.") from None
    idf = dict(zip(stored.words, table[:, 0].tolist(), strict=True))
    vocabulary = vocabulary_of(idf, stored.unknown_idf)
    return Model(stored.categories, vocabulary, table[:, 1:], biases, typical, stored.least_score)
