"""“Did you mean”: misspelled words, pinyin, and characters that only sound right."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from webgather.search.matching import ANYWHERE, has_word
from webgather.search.pinyin import typed_sound
from webgather.search.plan import Plan
from webgather.search.visibility import View
from webgather.search.vocabulary import Vocabulary, Words, as_written
from webgather.text.folding import fold
from webgather.text.lexicon import is_common_english
from webgather.text.stop_words import stop_words
from webgather.text.tokens import HAN_RUN, han_characters

MIN_WORD_LENGTH = 4
MAX_SHORT_QUERY_CONCEPTS = 6  # a longer query lacks a full match for other reasons than a slip
MAX_TRIES = 4
MAX_SOUND_LETTERS = 30
TIMES_COMMONER = 20  # than what was typed, which some page may have for a good reason
COMMON_PAGES = 500  # a word on more pages is no slip

_PINYIN = re.compile(r"(?<![a-z0-9])[a-z]+(?:[ '][a-z]+)*(?![a-z0-9])")
_NOT_PINYIN = re.compile(r"[bdfhj-mpqtwxy](?![aeiouv])|[csz](?![aehiou])")  # consonants that end no syllable


def corrected(
    query: str, plan: Plan, total: int, vocabulary: Vocabulary, view: View, count: Callable[[str], int]
) -> str | None:
    """`total` is the number of full matches of the query, and `count` gives that of another."""
    if len(plan.plain) <= MAX_SHORT_QUERY_CONCEPTS:
        by_sound = chain(_pinyin(plan, vocabulary), () if total else _homophones(plan, vocabulary))
        for typed, meant in islice(by_sound, MAX_TRIES):
            if count(_replaced(query, typed, "".join(meant))) > TIMES_COMMONER * total:
                written = [as_written(word, view) or "" for word in meant]
                if all(written):
                    return _replaced(query, typed, "".join(written))
    respelled = query
    for typed, written_word in _by_spelling(plan, vocabulary, view):
        respelled = _replaced(respelled, typed, written_word)
    return respelled if respelled != query else None


def _by_spelling(plan: Plan, vocabulary: Vocabulary, view: View) -> Iterator[tuple[str, str]]:
    for word in (word for concept in plan.plain for word in concept.words):
        typed = word.units[0]
        if word.is_han or len(word.units) > 1 or len(typed) < MIN_WORD_LENGTH or not typed.isalpha():
            continue
        if word.is_noise or is_common_english(typed):
            continue
        words = vocabulary.words()
        if words.pages.get(typed, 0) > COMMON_PAGES:
            continue
        least = TIMES_COMMONER * view.count(has_word([typed], ANYWHERE))
        if least and len(plan.plain) > MAX_SHORT_QUERY_CONCEPTS:
            continue
        others = (other for other in words.respellings(typed) if words.pages[other] > least)
        if written := next(filter(None, (as_written(other, view) for other in others)), None):
            yield typed, written


def _pinyin(plan: Plan, vocabulary: Vocabulary) -> Iterator[tuple[str, list[str]]]:
    """Runs of letters in the query, each with the Chinese words that it spells."""
    for letters in _PINYIN.findall(fold(plan.wording)):
        if not _NOT_PINYIN.search(letters) and (
            meant := _read_pinyin(typed_sound(letters), vocabulary.words())
        ):
            yield letters, meant


def _homophones(plan: Plan, vocabulary: Vocabulary) -> Iterator[tuple[str, list[str]]]:
    """Pieces of the query, each with a word that sounds like it, the likeliest first."""
    pieces = list(_pieces(fold(plan.wording)))
    if not pieces:
        return
    words = vocabulary.words()
    # Characters that make a known word, or ask the question, are doubted only as that whole word.
    known = [word.units[0] for word in plan.words if word.units[0] in words.pages]
    doubtful = han_characters(" ".join(plan.units)) - han_characters(" ".join(known))
    slips = [
        (piece, other)
        for piece, other in words.homophones(pieces)
        if (set(piece) - set(other) <= doubtful or piece in known)
        and words.pages[other] > TIMES_COMMONER * words.pages.get(piece, 0)
        and other not in stop_words()
        and other not in pieces  # whoever typed both knows the difference
    ]
    # A slip of the keyboard usually leaves some of the word right.
    slips.sort(key=lambda slip: (slip[0] in known, -sum(map(str.__eq__, *slip)), -words.pages[slip[1]]))
    for piece, other in slips:
        yield piece, [other]


def _pieces(wording: str) -> Iterator[str]:
    for run in HAN_RUN.findall(wording):
        for length in (4, 3, 2):
            yield from (run[start : start + length] for start in range(len(run) - length + 1))


def _read_pinyin(letters: str, words: Words) -> list[str]:
    """The fewest words that sound like all of the letters, or none."""
    readings: dict[int, list[str]] = {0: []}
    for end in range(1, len(letters) + 1):
        options = [
            [*readings[start], found[0]]
            for start in range(max(0, end - MAX_SOUND_LETTERS), end)
            if start in readings and (found := words.sounding(letters[start:end]))
        ]
        if options:
            readings[end] = min(options, key=len)
    return readings.get(len(letters), [])


def _replaced(query: str, folded_piece: str, meant: str) -> str:
    """The rest stays as it was typed."""
    if HAN_RUN.match(folded_piece):
        start = fold(query).find(folded_piece)
    else:
        found = re.search(rf"(?<![a-z0-9:.]){re.escape(folded_piece)}(?![a-z0-9:])", fold(query))
        start = found.start() if found else -1
    return query[:start] + meant + query[start + len(folded_piece) :] if start >= 0 else query
