"""Typed text as the terms of a query: cut into words, without noise, and with other ways to say them."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from webgather.search.regional import other_regions, other_script
from webgather.search.synonyms import Synonyms, Wording
from webgather.text.folding import fold
from webgather.text.segmentation import Segmenter
from webgather.text.stop_words import stop_words, word_list
from webgather.text.tokens import UNIT, capitals, is_han, stem, units

MAX_SYNONYM_WORDS = 4

_JOINERS = ("_", ".", "@")  # pg_dump, 3.14 and www.example.org are one word each, matched as a phrase


class Word(Struct, frozen=True):
    """A segmented Han word, matched as a substring; another word, matched by its stem; or a phrase."""

    units: Wording
    typed: str
    is_noise: bool = False

    @property
    def is_han(self) -> bool:
        return len(self.units) == 1 and is_han(self.units[0])

    @property
    def is_capitals(self) -> bool:
        return capitals(self.typed) == [self.typed]


class Concept(Struct, frozen=True):
    """A page has it when it has all of the words, or one of the alternatives."""

    words: tuple[Word, ...]
    alternatives: tuple[Wording, ...] = ()


def words_of(text: str, segmenter: Segmenter) -> list[Word]:
    folded, end = fold(text), 0
    words: list[Word] = []
    for found in UNIT.finditer(folded):
        start, between = found.start(), folded[end : found.start()]
        if is_han(found[0]):
            for piece in segmenter.cut(found[0]).pieces:
                words.append(Word((piece,), text[start : start + len(piece)], _is_listed_noise(piece)))
                start += len(piece)
        elif words and not words[-1].is_han and between in _JOINERS:
            words[-1] = Word((*words[-1].units, found[0]), words[-1].typed + text[end : found.end()])
        else:
            word = Word((found[0],), text[start : found.end()])
            is_noise = (
                _is_listed_noise(found[0]) and not word.is_capitals and not _is_name(folded, *found.span())
            )
            words.append(replace(word, is_noise=is_noise))
        end = found.end()
    return words


def _is_listed_noise(unit: str) -> bool:
    return unit in stop_words() or unit in word_list("asking") or stem(unit) in word_list("noise_stems")


def _is_name(folded: str, start: int, end: int) -> bool:
    """As in A股, it行业 and vitamin d, but not in don't."""
    before, after = folded[start - 1 : start], folded[end : end + 1]
    is_lone_letter = (
        end - start == 1 and before not in ("'", "’") and (folded[start] not in "ai" or not after)
    )
    return is_han(before) or is_han(after) or is_lone_letter


def exact_concepts(words: Sequence[Word]) -> list[Concept]:
    """Every Chinese word counts, since the cut of a fragment says little of what is noise in it."""
    kept = [word for word in words if word.is_han or not word.is_noise] or words
    return [Concept((word,), _scripts(word)) for word in kept]


def fuzzy_concepts(words: Sequence[Word], synonyms: Synonyms) -> list[Concept]:
    concepts = list(_grouped(words, synonyms))
    return [found for found in concepts if found.alternatives or not found.words[0].is_noise] or concepts


def _grouped(words: Sequence[Word], synonyms: Synonyms) -> Iterator[Concept]:
    """Neighbours that have a synonym together are one concept, the longest first."""
    start = 0
    while start < len(words):
        first, longest = words[start], min(len(words), start + MAX_SYNONYM_WORDS)
        for end in range(longest if synonyms.may_begin_with(first.units) else start + 1, start, -1):
            if alternatives := synonyms.of([unit for word in words[start:end] for unit in word.units]):
                break
        if end == start + 1 and first.is_han and len(first.typed) > 1 and not first.is_noise:
            regional = sorted(other_regions(first.typed))
            alternatives += [*_scripts(first), *(tuple(units(form)) for form in regional if len(form) > 1)]
        yield Concept(tuple(words[start:end]), tuple(dict.fromkeys(alternatives)))
        start = end


def _scripts(word: Word) -> tuple[Wording, ...]:
    return tuple((form,) for form in sorted(other_script(word.units[0]))) if word.is_han else ()
