"""What every store promises. One suite of tests holds both to it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Protocol, Self

from msgspec import Struct

from webgather.records.capture import Capture, Visit
from webgather.records.card import Card
from webgather.records.document import Link
from webgather.records.page import Page
from webgather.records.profile import Profile
from webgather.store.clauses import Clause

MAX_FACET_VALUES = 1000


class Hit(Struct, frozen=True):
    """Enough to rank and collapse a page without loading its profile."""

    url: str
    score: float
    inlinks: int = 0
    fingerprint: str = ""
    restricted: bool = False


class Matches(Struct, frozen=True):
    total: int  # exact
    hits: list[Hit]
    facets: Mapping[str, dict[str, int]]


class Referrer(Struct, frozen=True):
    url: str
    anchor: str


class Citation(Struct, frozen=True):
    """One wording of the links to a page."""

    anchor: str
    restricted: bool  # the linking pages are
    pages: int


class Inlinks(Struct, frozen=True):
    """What the links to a page say of it."""

    url: str
    count: int
    anchors: tuple[str, ...]
    new_words: bool = True  # False spares indexing the page again


class Withdrawal(Struct, frozen=True):
    url: str
    reason: str
    at: datetime


class Record(Struct, frozen=True):
    """Everything kept for one address."""

    capture: Capture
    visit: Visit
    links: tuple[Link, ...]
    profile: Profile | None
    withdrawal: Withdrawal | None


class Store(Protocol):
    """Safe to use from many threads, and from many processes at once.

    A write that returns is durable. One that raises Unavailable or DiskFull may be repeated.
    Withdrawn pages are left out of every answer unless it says otherwise.
    """

    def write(self, pages: Sequence[Page]) -> None:
        """Add or replace pages. A known page keeps its `first_seen_at`, `anchors` and `inlinks`."""

    def revise(self, pages: Sequence[Page]) -> None:
        """Replace what was made of stored bytes, but not for pages since fetched again or withdrawn."""

    def annotate(self, inlinks: Sequence[Inlinks]) -> None:
        """Set the `anchors` and `inlinks` of stored pages."""

    def touch(self, visits: Sequence[Visit]) -> None:
        """Record visits that found a page unchanged."""

    def withdraw(self, urls: Sequence[str], reason: str, at: datetime | None = None) -> None:
        """Take pages out of search. They stay until purged; `write` or `reinstate` brings them back."""

    def reinstate(self, urls: Sequence[str]) -> None: ...

    def purge(self, withdrawn_before: datetime) -> int:
        """Forget the pages withdrawn before then, and say how many they were."""

    def flush(self) -> None:
        """Return once everything written so far can be found. Without it, that takes a few seconds."""

    def rebuild(self, revised: Iterator[Sequence[Page]]) -> None:
        """Revise every page and renew the index, with no gap in search and while others write."""

    def search(
        self, clause: Clause, limit: int, *, facets: Sequence[str] = (), descending: str | None = None
    ) -> Matches:
        """The best hits, by score or by a number field, and the counts of some label fields."""

    def count(self, clause: Clause) -> int: ...

    def matching(self, clause: Clause) -> Iterator[Profile]:
        """Every match, in no order and in bounded memory."""

    def frequencies(self, field: str, start: str = "", limit: int | None = None) -> dict[str, int]:
        """The vocabulary's commonest tokens with this start: at most 60,000 from Elasticsearch.

        Pages that are gone may still be counted.
        """

    def page_counts(self, field: str, tokens: Sequence[str]) -> dict[str, int]:
        """How many pages have each token. Pages that are gone may still be counted."""

    def profiles(self, urls: Sequence[str]) -> dict[str, Profile]:
        """The profiles of those that are searchable."""

    def cards(self, urls: Sequence[str]) -> dict[str, Card]:
        """The same pages, with only what a search needs of them."""

    def inlinks(self, urls: Sequence[str]) -> dict[str, Inlinks]:
        """What those that are searchable now say of the links to them."""

    def visits(self, urls: Sequence[str]) -> dict[str, Visit]: ...

    def capture(self, url: str) -> Capture | None: ...

    def withdrawals(self, urls: Sequence[str]) -> dict[str, Withdrawal]: ...

    def referrers(self, url: str, limit: int, url_prefix: str = "") -> list[Referrer]:
        """Pages that link to an address, which need not be stored itself. Some may be restricted."""

    def citations(self, urls: Sequence[str]) -> dict[str, list[Citation]]:
        """How each of these is linked to, whether it is stored or not."""

    def relinked(self) -> Iterator[list[str]]:
        """Addresses whose citations may have changed. A batch is forgotten when the next is asked for."""

    def all_profiles(self, url_prefix: str = "") -> Iterator[Profile]: ...

    def all_visits(self, url_prefix: str = "") -> Iterator[Visit]: ...

    def all_captures(self, url_prefix: str = "") -> Iterator[tuple[Capture, Visit]]: ...

    def all_links(self) -> Iterator[tuple[Visit, tuple[Link, ...]]]: ...

    def all_withdrawals(self, url_prefix: str = "") -> Iterator[Withdrawal]: ...

    def all_records(self) -> Iterator[Record]:
        """Withdrawn pages too."""

    def size_bytes(self) -> int: ...

    def close(self) -> None: ...

    def __enter__(self) -> Self: ...

    def __exit__(self, *exception: object) -> None: ...
