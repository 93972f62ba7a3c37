"""The store in a data folder."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import cast

from tantivy import DocAddress, Searcher, SearchResult

from webgather.errors import DiskFull, Unavailable
from webgather.records.card import Card
from webgather.records.page import Page
from webgather.records.profile import Profile
from webgather.settings.folder import prepare_folder
from webgather.store.base import RELINKED_BATCH_URLS, BaseStore, Decision, Loaded, Part, TermsOf
from webgather.store.batches import batched
from webgather.store.clauses import Boolean, Clause, Everything, Range
from webgather.store.interface import Citation, Matches, Referrer
from webgather.store.local import found, links, tables
from webgather.store.local.database import Database
from webgather.store.local.facets import FacetCounts
from webgather.store.local.follower import Follower
from webgather.store.local.index import IndexFolder
from webgather.store.local.queries import PAGE_ID, query_of, without_ranking
from webgather.store.local.reader import Reader
from webgather.store.packing import unpack

FOLDER = "store"
CLOSING_SECONDS = 2.0  # for the index to catch up; the next command does the rest
MATCHING_BATCH_PAGES = 50_000


class LocalStore(BaseStore):
    def __init__(self, data: Path, terms_of: TermsOf) -> None:
        prepare_folder(data)
        self._path = data / FOLDER
        self._path.mkdir(mode=0o700, exist_ok=True)
        self._database = Database(self._path / "pages.db")
        index = IndexFolder(self._path / "index")
        self._follower = Follower(self._database, index, terms_of)
        self._reader = Reader(index, self._follower)
        self._counters = ThreadPoolExecutor(thread_name_prefix="facets")
        self._has_written = False

    def _change(self, decisions: Mapping[str, Decision]) -> None:
        if decisions:
            with self._database.writing() as db:
                documents = tables.apply(db, decisions, saves_terms=not self._follower.takes_documents)
            self._follower.take(documents)
            self._has_written = True
            self._follower.wake()

    def _load(self, urls: Sequence[str], *parts: Part) -> Iterator[Loaded]:
        with self._database.reading() as db:
            return iter(list(tables.by_url(db, urls, *parts)))

    def _load_ids(self, ids: Sequence[int], *parts: Part) -> dict[int, Loaded]:
        with self._database.reading() as db:
            return tables.by_id(db, ids, *parts)

    def _scan(self, url_prefix: str, *parts: Part) -> Iterator[Loaded]:
        ids = [0]
        while ids:
            with self._database.reading() as db:
                ids = tables.ids_after(db, ids[-1], url_prefix)
            # A capture can be tens of megabytes.
            for batch in batched(ids, 1 if "capture" in parts else len(ids)):
                yield from self._load_ids(batch, *parts).values()

    def purge(self, withdrawn_before: datetime) -> int:
        with self._database.writing() as db:
            return db.execute(
                "DELETE FROM pages WHERE withdrawn_at < ?", (withdrawn_before.timestamp(),)
            ).rowcount

    def flush(self) -> None:
        self._follower.catch_up()

    def rebuild(self, revised: Iterator[Sequence[Page]]) -> None:
        for pages in revised:  # each takes its old entry's place in one commit
            self.revise(pages)
        self.flush()

    def search(
        self, clause: Clause, limit: int, *, facets: Sequence[str] = (), descending: str | None = None
    ) -> Matches:
        searcher, query = self._reader.searcher(), query_of(clause)
        counts = facets and FacetCounts(self._counters, searcher, query_of(without_ranking(clause)), facets)
        result = searcher.search(query, max(1, min(limit, searcher.num_docs)), order_by_field=descending)
        best = result.hits[:limit]
        scores = [0.0 if descending else score for score, _ in best]
        with self._database.reading() as db:
            hits = found.hits(db, dict(zip(_page_ids(searcher, best), scores, strict=True)))
        return Matches(_total(result), hits, counts or {})

    def count(self, clause: Clause) -> int:
        searcher = self._reader.searcher()
        if isinstance(clause, Everything):
            return searcher.num_docs
        return _total(searcher.search(query_of(Boolean(filters=(clause,))), 1))

    def cards(self, urls: Sequence[str]) -> dict[str, Card]:
        with self._database.reading() as db:
            return found.cards(db, urls)

    def matching(self, clause: Clause) -> Iterator[Profile]:
        searcher, below = self._reader.searcher(), None
        while True:
            query = query_of(Boolean(filters=(clause, Range(PAGE_ID, high=below))))
            hits = searcher.search(query, MATCHING_BATCH_PAGES, count=False, order_by_field=PAGE_ID).hits
            for ids in batched((page_id for page_id, _ in hits), 50):
                pages = self._load_ids(ids, "profile").values()
                yield from (page.profile for page in pages if page.profile and page.standing.searchable)
            if len(hits) < MATCHING_BATCH_PAGES:
                return
            below = hits[-1][0]

    def frequencies(self, field: str, start: str = "", limit: int | None = None) -> dict[str, int]:
        return dict(self._reader.searcher().terms_with_prefix(field, start, limit=limit))

    def page_counts(self, field: str, tokens: Sequence[str]) -> dict[str, int]:
        searcher = self._reader.searcher()
        return {token: searcher.doc_freq(field, token) for token in tokens}

    def referrers(self, url: str, limit: int, url_prefix: str = "") -> list[Referrer]:
        with self._database.reading() as db:
            pages = tables.by_id(db, links.linking_pages(db, url, limit, url_prefix), "links").values()
        return [referrer for page in pages if (referrer := page.referrer_of(url))]

    def citations(self, urls: Sequence[str]) -> dict[str, list[Citation]]:
        with self._database.reading() as db:
            return links.citations(db, urls)

    def relinked(self) -> Iterator[list[str]]:
        with self._database.reading() as db:
            (newest,) = db.execute("SELECT coalesce(max(id), 0) FROM relinked").fetchone()
        while True:
            urls: set[str] = set()
            with self._database.reading() as db:
                rows = db.execute("SELECT id, urls FROM relinked WHERE id <= ? ORDER BY id", (newest,))
                for last, packed in rows:  # noqa: B007
                    urls.update(unpack(packed, list[str]))
                    if len(urls) >= RELINKED_BATCH_URLS:
                        break
                rows.close()
            if not urls:
                return
            yield sorted(urls)
            with self._database.writing() as db:
                db.execute("DELETE FROM relinked WHERE id <= ?", (last,))

    def size_bytes(self) -> int:
        size = 0
        for file in self._path.rglob("*"):
            with suppress(FileNotFoundError):  # merged away meanwhile
                size += file.stat().st_size
        return size

    def close(self) -> None:
        try:
            if self._has_written:
                with suppress(DiskFull, Unavailable):
                    self._follower.catch_up(CLOSING_SECONDS)
        finally:
            self._has_written = False
            self._follower.stop()
            self._database.close()


def _total(result: SearchResult) -> int:
    return cast(int, result.count)  # type: ignore[attr-defined]


def _page_ids(searcher: Searcher, hits: list[tuple[float, DocAddress]]) -> list[int]:
    return cast(list[int], searcher.fast_field_values(PAGE_ID, [address for _, address in hits]))
