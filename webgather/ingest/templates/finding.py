"""Asking the store which pages a host or a template has."""

from webgather.store.clauses import AnyOf, Boolean, Clause, Term
from webgather.store.interface import MAX_FACET_VALUES, Store

MAX_CANDIDATES = 2000  # addresses to choose a sample from

HTML = Term("filetype", "html")


def pages_of_host(host: str) -> Clause:
    return Boolean(filters=(Term("site", host), HTML))


def newest_urls(store: Store, clause: Clause, limit: int = MAX_CANDIDATES) -> list[str]:
    return [hit.url for hit in store.search(clause, limit, descending="updated").hits]


def counts_by(store: Store, field: str, clause: Clause) -> dict[str, int]:
    """The matching pages under each value of a label, however many values there are."""
    counts: dict[str, int] = {}
    while True:
        rest = Boolean(filters=(clause,), must_not=(AnyOf(field, tuple(counts)),) if counts else ())
        found = store.search(rest, 0, facets=[field]).facets[field]
        counts |= found
        if len(found) < MAX_FACET_VALUES:
            return counts
