"""The matches of one query in their final order, as deep as a page of results needs."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from webgather.profiles.terms import FACET_FIELDS
from webgather.query.limits import MAX_DEPTH
from webgather.records.card import Card
from webgather.search.collapsing import collapsed
from webgather.search.passages import Scanner
from webgather.search.plan import Plan
from webgather.search.ranking import rerank, score_with_inlinks
from webgather.search.rarity import Rarity
from webgather.search.records import Request
from webgather.search.scoring import scored
from webgather.search.visibility import View
from webgather.store.clauses import Clause
from webgather.store.interface import Hit
from webgather.text.tokens import stem

# How many of the best hits are ordered again by in-links, and how many of those then by their text.
# Neither depends on the page that is asked for, so paging is stable.
BEST_HITS = 15  # partial matches are all read
BEST_FULL_MATCHES = 10  # the store ranks these well, and a first page loads ten in any case
LONG_QUERY_CONCEPTS = 4
MAX_HITS = 3 * MAX_DEPTH  # however many of them are copies


class Listing(Struct, frozen=True):
    total: int
    facets: Mapping[str, dict[str, int]]
    groups: list[list[Hit]]  # a hit to show, and its near-duplicates


class Lister:
    """Lists the pages of a clause as one plan ranks them."""

    def __init__(self, request: Request, plan: Plan, view: View) -> None:
        self._request, self._view = request, view
        self.plan = plan
        self.rarity = Rarity(view, plan)
        self.scanner = Scanner(plan, self.rarity)
        self._cards: dict[str, Card] = {}

    def listing(self, match: Clause, first: Sequence[Hit], *, partial: bool = False) -> Listing:
        """One group more than the request's page needs, if there are so many. `first` lead in any case."""
        request, view = self._request, self._view
        if not partial and self._is_unlikely() and not view.count(match):
            return Listing(0, {field: {} for field in FACET_FIELDS}, [])
        order = "date" if request.sort == "date" or not self.plan.wanted else None
        clause = match if order else scored(match, self.plan, self.rarity, partial=partial)
        needed = request.page * request.limit + 1
        to_read = BEST_HITS if partial else BEST_FULL_MATCHES
        depth = max(BEST_HITS, needed + needed // 4)
        matches = view.search(clause, depth, facets=FACET_FIELDS, descending=order)
        hits = matches.hits
        best = [] if order else self._best(hits[:BEST_HITS], to_read)
        while True:
            in_order = {hit.url: hit for hit in (*first, *best, *hits)}.values()
            groups = collapsed(in_order, needed) if request.collapse else [[hit] for hit in in_order]
            if len(groups) >= needed or depth >= min(matches.total, MAX_HITS):
                return Listing(matches.total, matches.facets, groups)
            depth = min(4 * depth, MAX_HITS)
            hits = view.search(clause, depth, descending=order).hits

    def cards(self, hits: Sequence[Hit]) -> Mapping[str, Card]:
        """At least those of these hits that can still be shown. None is loaded twice."""
        if missing := [hit.url for hit in hits if hit.url not in self._cards]:
            self._cards |= self._view.cards(missing)
        return self._cards

    def _is_unlikely(self) -> bool:
        """Whether there may well be no full match, which counting tells sooner than ranking."""
        plain = self.plan.plain
        return len(plain) >= LONG_QUERY_CONCEPTS or any(
            not self.rarity.pages(stem(unit)) for concept in plain for unit in concept.words[0].units
        )

    def _best(self, hits: list[Hit], to_read: int) -> list[Hit]:
        best = sorted(hits, key=score_with_inlinks, reverse=True)
        return rerank(best[:to_read], self.cards(best[:to_read]), self.plan, self.scanner) + best[to_read:]
