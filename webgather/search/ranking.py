"""The second ranking, of the store's best hits only, by what its scores cannot see."""

from collections.abc import Mapping, Sequence
from math import log1p

from webgather.profiles.terms import name_token, names_of
from webgather.records.card import Card
from webgather.search.feedback import likeness_to_best
from webgather.search.passages import Scanned, Scanner
from webgather.search.plan import Plan
from webgather.store.interface import Hit
from webgather.text.folding import fold
from webgather.text.tokens import capitals

LEAD_CHARACTERS = 12  # this far into the title and text, a word counts half
USUAL_CHARACTERS = 1000
# Prose has a comma or a full stop at least once in so many characters.
HAN_CLAUSE_CHARACTERS, CLAUSE_CHARACTERS = 14, 200
MANY_INLINKS = 1000
INLINKS_GAIN = 0.5  # to the score of a page with that many

# The weights of the signs, each of which is between 0 and 1. The store's own score weighs 1.
SENTENCE = 0.8
CLOSENESS = 0.6
LEAD = 0.6
FREQUENCY = 0.5
PROSE = 0.5
LIKENESS = 2.0
CAPITALS = NAMED = 4.0  # more than all the others


def score_with_inlinks(hit: Hit) -> float:
    return hit.score * (1 + INLINKS_GAIN * min(1.0, log1p(hit.inlinks) / log1p(MANY_INLINKS)))


def rerank(hits: Sequence[Hit], cards: Mapping[str, Card], plan: Plan, scanner: Scanner) -> list[Hit]:
    hits = [hit for hit in hits if hit.url in cards]
    if len(hits) < 2:
        return hits
    name, in_capitals = name_token(plan.wording), {word.typed for word in plan.words if word.is_capitals}
    best_score = score_with_inlinks(hits[0]) or 1.0  # the engines' scales differ
    scores = [score_with_inlinks(hit) / best_score for hit in hits]
    pages = [cards[hit.url] for hit in hits]
    worth = {}
    for card, score, likeness in zip(pages, scores, likeness_to_best(plan, pages, scores), strict=True):
        scanned = scanner.scan(card)
        worth[card.url] = (
            score
            + _worth_of_passages(scanned)
            + _worth_of_occurrences(scanned, scanner.shares)
            + PROSE * _likeness_to_prose(scanned.text)
            + LIKENESS * likeness
            + CAPITALS * _share_in_capitals(in_capitals, card)
            + NAMED * _is_named(name, card, scanned.title)
        )
    return sorted(hits, key=lambda hit: -worth[hit.url])


def _worth_of_passages(scanned: Scanned) -> float:
    sentence = closeness = 0.0
    for passage in (scanned.in_title, scanned.in_text):
        if passage:
            sentence, closeness = max(sentence, passage.sentence_share), max(closeness, passage.close_share)
    # Squared, since the last missing word of a query matters more than the first one found.
    return SENTENCE * sentence**2 + CLOSENESS * closeness**2


def _worth_of_occurrences(scanned: Scanned, shares: Mapping[str, float]) -> float:
    whole = f"{scanned.title}\n{scanned.text}"
    half_count = 1 + len(whole) / USUAL_CHARACTERS
    lead = frequency = 0.0
    for root, share in shares.items():
        if (first := whole.find(root)) >= 0:
            count = whole.count(root, first)
            frequency += share * count / (count + half_count)
            lead += share * LEAD_CHARACTERS / (LEAD_CHARACTERS + first)
    return LEAD * lead + FREQUENCY * frequency


def _likeness_to_prose(folded: str) -> float:
    """Sentences explain a subject. A list of headlines or of tags only repeats its words."""
    opening = folded[:USUAL_CHARACTERS]
    han = (len(opening.encode()) - len(opening)) / 2
    expected = 1 + han / HAN_CLAUSE_CHARACTERS + (len(opening) - han) / CLAUSE_CHARACTERS
    return min(1.0, sum(map(f"{opening} ".count, (",", "。", ". ", ".\n"))) / expected)


def _share_in_capitals(words: set[str], card: Card) -> float:
    return len(words.intersection(capitals(f"{card.title} {card.text}"))) / len(words) if words else 0.0


def _is_named(name: str, card: Card, folded_title: str) -> bool:
    """Most pages lack even the characters of the name, which is quicker to see."""
    characters = folded_title + fold(card.site_name + "".join(card.anchors))
    return all(map(characters.__contains__, name)) and name in names_of(card)
