"""Search as the site, the API, the command and the mailbox use it."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from webgather.profiles.knowledge import load_knowledge
from webgather.query.lexer import well_formed
from webgather.query.limits import MAX_DEPTH
from webgather.records.profile import Profile
from webgather.search.completion import completions
from webgather.search.listing import Lister, Listing
from webgather.search.marks import Marker, Span
from webgather.search.matching import all_of, any_of
from webgather.search.passages import Scanner
from webgather.search.pins import Pins
from webgather.search.plan import Plan
from webgather.search.rarity import Rarity
from webgather.search.records import Answer, Request, Result
from webgather.search.relaxing import FEW_MATCHES, relaxed
from webgather.search.requests import QueryReader
from webgather.search.results import results_of
from webgather.search.similar import similar_urls
from webgather.search.spelling import corrected
from webgather.search.synonyms import Synonyms
from webgather.search.visibility import View
from webgather.search.vocabulary import Vocabulary
from webgather.settings.model import Settings
from webgather.store.clauses import Clause, Range
from webgather.store.interface import Hit, Store


class Searcher:
    """Safe to share between threads. It is cheap to make, so new settings get a new one."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._vocabulary = Vocabulary(store)
        self._pins = Pins(settings.search.pins)
        segmenter, synonyms = load_knowledge(settings).segmenter, Synonyms(settings.language.synonyms)
        self._reader = QueryReader(segmenter, synonyms, self._vocabulary)

    def search(self, request: Request) -> Answer:
        """Pinned pages, then full matches, then in fuzzy mode partial ones if those were few."""
        view = View(self._store, insider=request.insider)
        plan = self._reader.plan(request, view)
        pinned, pinned_pages = self._pinned(request, plan, view)
        lister, full_match = Lister(request, plan, view), plan.full_match
        found = lister.listing(any_of([full_match, *pinned_pages]), pinned)
        if found.total >= FEW_MATCHES or not plan.plain:
            return _answer(found, request, lister, pinned)

        suggestion = self._suggestion(request, plan, found.total, view)
        full = [hit for group in found.groups for hit in group]
        if request.mode == "fuzzy":
            meant = self._reader.words_only(suggestion).plain if suggestion else ()
            if meant:
                lister = Lister(
                    request, replace(plan, wanted=tuple(dict.fromkeys(plan.wanted + meant))), view
                )
            if (wider := relaxed(plan, meant, lister.rarity, view)) != full_match:
                found = lister.listing(any_of([wider, *pinned_pages]), full, partial=True)
        return _answer(found, request, lister, pinned, full, suggestion)

    def matching(self, request: Request, since: datetime | None = None) -> Iterator[Profile]:
        """Every full match, in no order. `since` keeps the pages that are new or changed since then."""
        view = View(self._store, insider=request.insider)
        clauses = [self._reader.plan(request, view).full_match]
        if since:
            clauses.append(
                any_of(Range(field, int(since.timestamp())) for field in ("first_seen", "updated"))
            )
        return view.matching(all_of(clauses))

    def complete(self, typed: str, insider: bool = False, limit: int = 8) -> list[str]:
        """Whole queries that begin with what has been typed so far."""
        return completions(
            well_formed(typed), self._reader, self._vocabulary, View(self._store, insider=insider), limit
        )

    def similar(self, url: str, insider: bool = False, limit: int = 10) -> list[Result]:
        view = View(self._store, insider=insider)
        profile = view.profile(url)
        urls = similar_urls(profile, view, limit) if profile else []
        cards, no_words = view.cards(urls), self._reader.words_only("")
        marker, scanner = Marker(no_words), Scanner(no_words, Rarity(view, no_words))
        return results_of([cards[url] for url in urls if url in cards], marker, scanner)

    def marks(self, query: str, text: str) -> list[Span]:
        """Where the query's terms are in any text, in order and without overlaps."""
        return Marker(self._reader.words_only(query)).spans(text)

    def warm_up(self) -> None:
        """Load the dictionaries, so that the first visitor does not wait for them."""
        self._reader.words_only("天网计划")
        self._vocabulary.words().prepare()

    def _pinned(self, request: Request, plan: Plan, view: View) -> tuple[list[Hit], list[Clause]]:
        """A pinned page has to pass the filters, and in exact mode to have the words too."""
        pages = self._pins.pages(plan.wording, view) if request.sort == "relevance" else {}
        if not pages:
            return [], []
        clause = all_of(
            [any_of(pages.values()), *([plan.full_match] if request.mode == "exact" else plan.strict)]
        )
        hits = {hit.url: hit for hit in view.search(clause, len(pages)).hits}
        return [hits[url] for url in pages if url in hits], [clause]

    def _suggestion(self, request: Request, plan: Plan, total: int, view: View) -> str | None:
        def count(query: str) -> int:
            meant = self._reader.words_only(query, request.mode).plain
            return view.count(replace(plan, plain=meant).full_match)

        return corrected(well_formed(request.query), plan, total, self._vocabulary, view, count)


def _answer(
    found: Listing,
    request: Request,
    lister: Lister,
    pinned: list[Hit],
    full: list[Hit] | None = None,
    suggestion: str | None = None,
) -> Answer:
    """`full` are all the full matches, or None where there are no others."""
    end = request.page * request.limit
    groups = found.groups[end - request.limit : end]
    cards = lister.cards([hit for hit, *_ in groups])
    copies = {hit.url: tuple(copy.url for copy in others) for hit, *others in groups if hit.url in cards}
    pinned_urls, full_urls = {hit.url for hit in pinned}, {hit.url for hit in full or ()}
    results = [
        replace(
            result,
            partial=full is not None and result.url not in full_urls,
            pinned=result.url in pinned_urls,
            duplicates=copies[result.url],
        )
        for result in results_of([cards[url] for url in copies], Marker(lister.plan), lister.scanner)
    ]
    has_more = len(found.groups) > end and end + request.limit <= MAX_DEPTH
    return Answer(found.total, results, suggestion, dict(found.facets), has_more)
