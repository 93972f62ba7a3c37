"""The store on a search server."""

import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from elasticsearch.dsl import Q, Search
from msgspec import convert

from webgather.records.card import Card
from webgather.records.page import Page
from webgather.records.profile import Profile
from webgather.settings.model import Settings
from webgather.store.base import RELINKED_BATCH_URLS, BaseStore, Decision, Loaded, Part, TermsOf
from webgather.store.batches import batched
from webgather.store.clauses import Clause, Prefix, Term
from webgather.store.elastic import bulk
from webgather.store.elastic.connection import Connection
from webgather.store.elastic.documents import page_of, profile_of, unchanged
from webgather.store.elastic.indexes import Document, Index
from webgather.store.elastic.queries import path_of, query_of
from webgather.store.elastic.writer import Writer
from webgather.store.interface import MAX_FACET_VALUES, Citation, Hit, Matches, Referrer
from webgather.store.packing import unpack

MAX_HITS = 10_000  # index.max_result_window
MAX_BUCKETS = 60_000  # search.max_buckets is 65,535 or 65,536
MAX_WORDINGS = 50  # of the links to one page


class ElasticStore(BaseStore):
    def __init__(self, settings: Settings, terms_of: TermsOf) -> None:
        self._connection = Connection(settings)
        self._pages, self._relinked, self._profiles = (
            Index(self._connection, name, f"{settings.namespace}-{name}")
            for name in ("pages", "relinked", "profiles")
        )
        self._writer = Writer(self._connection, self._pages, self._relinked, terms_of)
        for index in (self._pages, self._relinked):
            if not index.exists():
                index.create()
        if not self._profiles.exists():
            if next(self._scan(""), None) and not self._profiles.exists():
                self.rebuild(iter(()))
            else:
                self._profiles.create()

    def _change(self, decisions: Mapping[str, Decision]) -> None:
        self._writer.change(decisions, self._profiles)

    def _load(self, urls: Sequence[str], *parts: Part) -> Iterator[Loaded]:
        return map(page_of, self._pages.get(urls, ("standing", *parts)).values())

    def _scan(self, url_prefix: str, *parts: Part) -> Iterator[Loaded]:
        self._pages.refresh()
        request = Search().source(["standing", *parts])
        if url_prefix:
            request = request.filter("prefix", url=url_prefix)
        return map(page_of, self._pages.scan(request, 25 if "capture" in parts else 200))

    def purge(self, withdrawn_before: datetime) -> int:
        self._pages.refresh()
        request = Search().filter("range", withdrawn_at={"lt": withdrawn_before.isoformat()})
        expired = self._pages.scan(request.source(False).extra(seq_no_primary_term=True))
        return sum(self._delete(self._pages, batch) for batch in batched(expired, 500))

    def flush(self) -> None:
        self._pages.refresh()
        self._profiles.refresh()

    def rebuild(self, revised: Iterator[Sequence[Page]]) -> None:
        self._writer.renew(self._profiles, revised)

    def search(
        self, clause: Clause, limit: int, *, facets: Sequence[str] = (), descending: str | None = None
    ) -> Matches:
        request = Search().query(query_of(clause)).extra(size=min(limit, MAX_HITS), track_total_hits=True)
        request = request.source(["url", "inlinks", "fingerprint", "restricted"])
        if descending:
            request = request.sort({path_of(descending): {"order": "desc", "unmapped_type": "long"}})
        for field in facets:
            request.aggs.bucket(field, "terms", field=path_of(field), size=MAX_FACET_VALUES)
        reply = self._profiles.search(request)
        return Matches(
            reply["hits"]["total"]["value"],
            [Hit(score=hit["_score"] or 0.0, **hit["_source"]) for hit in reply["hits"]["hits"]],
            {field: _counts(reply["aggregations"][field]) for field in facets},
        )

    def count(self, clause: Clause) -> int:
        return self.search(clause, 0).total

    def matching(self, clause: Clause) -> Iterator[Profile]:
        return map(profile_of, self._profiles.scan(Search().filter(query_of(clause))))

    def profiles(self, urls: Sequence[str]) -> dict[str, Profile]:
        # From the profiles index, where the server need not read past each page's bytes.
        found = self._profiles.get(urls, Profile.__struct_fields__)
        return {url: profile_of(document) for url, document in found.items()}

    def cards(self, urls: Sequence[str]) -> dict[str, Card]:
        found = self._profiles.get(urls, Card.__struct_fields__)
        return {url: convert(document["_source"], Card) for url, document in found.items()}

    def frequencies(self, field: str, start: str = "", limit: int | None = None) -> dict[str, int]:
        request = Search().extra(size=0)
        if start:
            request = request.filter(query_of(Prefix(field, start)))
        pattern = re.sub(r"(\W)", r"\\\1", start) + ".*"
        size = min(limit or MAX_BUCKETS, MAX_BUCKETS)
        request.aggs.bucket("tokens", "terms", field=path_of(field), include=pattern, size=size)
        return _counts(self._profiles.search(request)["aggregations"]["tokens"])

    def page_counts(self, field: str, tokens: Sequence[str]) -> dict[str, int]:
        counts: dict[str, int] = {}
        for batch in batched(tokens, 500):
            request = Search().extra(size=0)
            request.aggs.bucket("tokens", "filters", filters={t: query_of(Term(field, t)) for t in batch})
            buckets = self._profiles.search(request)["aggregations"]["tokens"]["buckets"]
            counts |= {token: bucket["doc_count"] for token, bucket in buckets.items()}
        return counts

    def referrers(self, url: str, limit: int, url_prefix: str = "") -> list[Referrer]:
        request = Search().filter("nested", path="edges", query=Q("term", edges__target=url))
        if url_prefix:
            request = request.filter("prefix", url=url_prefix)
        reply = self._pages.search(request.source(["standing", "links"]).extra(size=min(limit, MAX_HITS)))
        return [referrer for hit in reply["hits"]["hits"] if (referrer := page_of(hit).referrer_of(url))]

    def citations(self, urls: Sequence[str]) -> dict[str, list[Citation]]:
        cited: dict[str, list[Citation]] = {url: [] for url in urls}
        for batch in batched(list(cited), MAX_BUCKETS // (2 * MAX_WORDINGS + 3)):
            to_them = Q("terms", edges__target=batch)
            request = Search().filter("nested", path="edges", query=to_them).extra(size=0)
            chosen = request.aggs.bucket("edges", "nested", path="edges").bucket("chosen", "filter", to_them)
            targets = chosen.bucket("targets", "terms", field="edges.target", size=len(batch))
            kinds = targets.bucket("kinds", "terms", field="edges.restricted")
            kinds.bucket("anchors", "terms", field="edges.anchor", size=MAX_WORDINGS)
            for target in self._pages.search(request)["aggregations"]["edges"]["chosen"]["targets"][
                "buckets"
            ]:
                cited[target["key"]] = [each for kind in target["kinds"]["buckets"] for each in _cited(kind)]
        return cited

    def relinked(self) -> Iterator[list[str]]:
        self._relinked.refresh()
        notes = self._relinked.scan(Search().extra(seq_no_primary_term=True))
        while True:
            urls: set[str] = set()
            taken = []
            while len(urls) < RELINKED_BATCH_URLS and (note := next(notes, None)):
                urls.update(unpack(b64decode(note.pop("_source")["urls"]), list[str]))
                taken.append(note)
            if not taken:
                return
            self._pages.refresh()
            yield sorted(urls)
            self._delete(self._relinked, taken)

    def size_bytes(self) -> int:
        return self._pages.size_bytes() + self._profiles.size_bytes()

    def close(self) -> None:
        self._connection.client.close()

    def _delete(self, index: Index, documents: list[Document]) -> int:
        """Those that have not changed since they were read."""
        actions = [bulk.action("delete", index.alias, each["_id"], **unchanged(each)) for each in documents]
        return sum(result.get("result") == "deleted" for result in bulk.send(self._connection, actions))


def _counts(terms: Document) -> dict[str, int]:
    return {bucket["key"]: bucket["doc_count"] for bucket in terms["buckets"]}


def _cited(kind: Document) -> list[Citation]:
    pages = Counter(_counts(kind["anchors"]))
    pages[""] += kind["anchors"]["sum_other_doc_count"]  # rare wordings still count as links
    return [Citation(anchor, bool(kind["key"]), count) for anchor, count in pages.items() if count]
