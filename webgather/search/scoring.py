"""The first ranking, which the store does: a weighted sum of BM25 over several fields."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from webgather.profiles.terms import ANCHORS, HEADING, NAMES, TEXT, TITLE, WORDS, name_token
from webgather.search.matching import ANYWHERE, has_word
from webgather.search.plan import Plan
from webgather.search.rarity import Rarity
from webgather.search.words import Word
from webgather.store.clauses import Boolean, Boost, Clause, Phrase, Term
from webgather.text.folding import fold
from webgather.text.tokens import HAN_RUN, bigrams, han_characters, is_han, stems

STEM = 2.0
HAN_WORD = 0.4
HAN_CHARACTER = 1.0  # a word of one character
BIGRAM_INSIDE_WORD = 0.3  # finds the word where the page's text was cut differently
BIGRAM_ACROSS_WORDS = 0.5  # rewards the query's own order
PHRASE = 1.0
LOOSE_CHARACTER = 0.7  # one that may be in another word
NEIGHBOURS = 0.5  # two English words side by side
CAPITALS = 4.0
NAME = 4.0
ALTERNATIVE = 0.4
TITLE_SHARE = 0.3
ANCHOR_SHARE = 0.3

MAX_PAIRED_WORDS = 3
MAX_CLAUSES = 400
# A loose character on more pages than both of these tells little, and would take most of the time.
COMMON_PAGES, COMMON_SHARE = 10_000, 0.2


def scored(match: Clause, plan: Plan, rarity: Rarity, *, partial: bool) -> Clause:
    """The same pages, with scores. What both selects and scores, such as a phrase, is looked for once."""
    boosts = _boosts(plan, rarity, partial=partial)
    parts = match.filters if isinstance(match, Boolean) else ()
    must: list[Clause] = []
    filters: list[Clause] = []
    for required in parts if parts and match == Boolean(filters=parts) else (match,):
        if required in boosts:
            must.append(boosts.pop(required))
        elif any(way in boosts for way in _ways(required)):
            must.append(Boolean(should=tuple(boosts.pop(way, Boost(way, 0.0)) for way in _ways(required))))
        else:
            filters.append(required)
    return Boolean(tuple(must), tuple(boosts.values()), tuple(filters))


def _ways(clause: Clause) -> tuple[Clause, ...]:
    """The parts of a clause that only asks for any one of them."""
    parts = clause.should if isinstance(clause, Boolean) else ()
    return parts if clause == Boolean(should=parts) else ()


def _boosts(plan: Plan, rarity: Rarity, *, partial: bool) -> dict[Clause, Boost]:
    """Scoring a token takes time for each page that has it, so loose characters are for partial matches."""
    evidence = list(_evidence(plan))
    if partial:
        most = max(COMMON_PAGES, COMMON_SHARE * rarity.all_pages)
        loose = (each for each in sorted(han_characters(" ".join(plan.units))) if rarity.pages(each) <= most)
        evidence += ((Term(WORDS, character), LOOSE_CHARACTER) for character in loose)
    weights: dict[Clause, float] = defaultdict(float)
    for clause, weight in evidence:
        weights[clause] = max(weights[clause], weight)
    return {clause: Boost(clause, weight) for clause, weight in islice(weights.items(), MAX_CLAUSES)}


def _evidence(plan: Plan) -> Iterator[tuple[Clause, float]]:
    words = plan.words
    for word in words:
        yield from _of_word(word)
    inside = {bigram for word in words if word.is_han for bigram in bigrams(word.units[0])}
    for run in HAN_RUN.findall(fold(plan.wording)):
        for bigram in bigrams(run):
            yield Term(TEXT, bigram), BIGRAM_INSIDE_WORD if bigram in inside else BIGRAM_ACROSS_WORDS
            yield Term(TITLE, bigram), TITLE_SHARE * BIGRAM_ACROSS_WORDS
    if len(words) <= MAX_PAIRED_WORDS:
        for first, second in pairwise(plan.units):
            if not is_han(first) and not is_han(second):
                yield Phrase(TEXT, (first, second)), NEIGHBOURS
    for concept in plan.wanted:
        for wording in concept.alternatives:
            yield has_word(wording, ANYWHERE), ALTERNATIVE
    if name := name_token(plan.wording):
        yield Term(NAMES, name), NAME


def _of_word(word: Word) -> Iterator[tuple[Clause, float]]:
    if len(word.units) > 1:
        yield has_word(word.units, ANYWHERE), PHRASE
    if word.is_capitals:
        yield Term(WORDS, word.typed), CAPITALS
    for token in stems(word.units):
        weight = STEM if not is_han(token) else HAN_WORD if len(token) > 1 else HAN_CHARACTER
        weight /= len(word.units)
        yield Term(WORDS, token), weight
        yield Term(ANCHORS, token), weight * ANCHOR_SHARE
        if len(token) == 1 or not is_han(token):  # longer Han words are in the title as bigrams
            yield Term(HEADING, token), weight * TITLE_SHARE
