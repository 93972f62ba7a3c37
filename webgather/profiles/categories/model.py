"""A trained classifier: a weight for each word and category, in a JSON file with one word a line."""

from collections.abc import Mapping
from itertools import repeat

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from webgather.errors import UserError
from webgather.profiles.categories.subject import Choice, Subject
from webgather.text.segmentation import is_word
from webgather.text.stop_words import stop_words

Floats = NDArray[np.float64]
Vector = tuple[NDArray[np.intp], Floats]  # the rows of a page's known words, and their values


class _Stored(Struct, frozen=True):
    categories: list[str]
    least_score: float
    unknown_idf: float
    words: dict[str, list[float]]  # the IDF, then the weight for each category


def features(subject: Subject) -> dict[str, int]:
    stop = stop_words()
    return {word: count for word, count in subject.counts.items() if word not in stop and is_word(word)}


class Vocabulary(Struct, frozen=True):
    words: list[str]
    rows: dict[str, int]
    idf: Floats  # by row, and last that of a word not seen in training

    def vector(self, counts: Mapping[str, int]) -> Vector:
        """TF-IDF of length one. Unknown words take their share, so a page of another subject scores low."""
        rows = np.fromiter(map(self.rows.get, counts, repeat(-1)), np.intp, len(counts))
        values = (1 + np.log(np.fromiter(counts.values(), float))) * self.idf[rows]
        known = rows >= 0
        return rows[known], values[known] / (np.linalg.norm(values) or 1)


def vocabulary_of(idf: Mapping[str, float], unknown_idf: float) -> Vocabulary:
    rows = {word: row for row, word in enumerate(idf)}
    return Vocabulary(list(idf), rows, np.array([*idf.values(), unknown_idf]))


class Model(Struct, frozen=True):
    categories: list[str]
    vocabulary: Vocabulary
    weights: Floats  # a row for each word, a column for each category
    least_score: float = 0

    def scores(self, vector: Vector) -> Floats:
        rows, values = vector
        return values @ self.weights[rows]

    def choose(self, subject: Subject) -> Choice | None:
        rows, values = vector = self.vocabulary.vector(features(subject))
        scores = self.scores(vector)
        best = int(scores.argmax())
        if scores[best] <= self.least_score:
            return None
        parts = zip(rows.tolist(), (values * self.weights[rows, best]).tolist(), strict=True)
        evidence = {self.vocabulary.words[row]: part for row, part in parts if part > 0}
        return Choice(self.categories[best], float(scores[best]), evidence, learned=True)


def model_text(model: Model) -> str:
    def json(value: object) -> str:
        return msgspec.json.encode(value).decode()

    *idf, unknown_idf = model.vocabulary.idf.round(3).tolist()
    rows = zip(model.vocabulary.words, idf, model.weights.round(3), strict=True)
    words = ",\n".join(f"{json(word)}: {json([rarity, *weights.tolist()])}" for word, rarity, weights in rows)
    return (
        f'{{"categories": {json(model.categories)},\n"least_score": {model.least_score:.4f},\n'
        f'"unknown_idf": {unknown_idf},\n"words": {{\n{words}\n}}}}\n'
    )


def read_model(text: str, name: str) -> Model:
    try:
        stored = msgspec.json.decode(text, type=_Stored)
        table = np.array(list(stored.words.values())).reshape(len(stored.words), len(stored.categories) + 1)
        if not stored.categories:
            raise ValueError("no categories")
    except (msgspec.DecodeError, ValueError) as error:
        raise UserError(f"{name} is not a trained model ({error}). Train again, or delete it.") from None
    idf = dict(zip(stored.words, table[:, 0].tolist(), strict=True))
    return Model(stored.categories, vocabulary_of(idf, stored.unknown_idf), table[:, 1:], stored.least_score)
