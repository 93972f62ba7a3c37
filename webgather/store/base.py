"""The part of the interface that is the same for both engines, over three primitives."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal, Self

from msgspec import Struct

from webgather.profiles.privacy import mask_ids
from webgather.records.capture import Capture, Visit
from webgather.records.document import Link
from webgather.records.page import Page, Terms
from webgather.records.profile import Profile
from webgather.store import standing as rules
from webgather.store.batches import batched
from webgather.store.interface import Inlinks, Record, Referrer, Store, Withdrawal
from webgather.store.packing import unpack
from webgather.store.standing import Change, Standing

Part = Literal["capture", "links", "profile"]
Decision = Callable[[Standing | None], Change | None]
TermsOf = Callable[[Profile], Terms]

PARTS: dict[Part, Any] = {"capture": Capture, "links": tuple[Link, ...], "profile": Profile}
RELINKED_BATCH_URLS = 100_000


class Loaded(Struct, frozen=True):
    """A stored page, with only the parts that were asked for."""

    url: str
    standing: Standing
    capture: Capture | None = None
    links: tuple[Link, ...] = ()
    profile: Profile | None = None

    def referrer_of(self, url: str) -> Referrer | None:
        return next(
            (Referrer(self.url, mask_ids(link.anchor)) for link in self.links if link.url == url), None
        )


def loaded(standing: Standing, packed: Mapping[Part, bytes | None]) -> Loaded:
    parts: dict[str, Any] = {part: unpack(blob, PARTS[part]) for part, blob in packed.items() if blob}
    if "profile" in parts:
        parts["profile"] = standing.over(parts["profile"])
    return Loaded(standing.visit.url, standing, **parts)


class BaseStore(Store):
    @abstractmethod
    def _change(self, decisions: Mapping[str, Decision]) -> None:
        """Apply each address's decision to its standing, with no other write in between."""

    @abstractmethod
    def _load(self, urls: Sequence[str], *parts: Part) -> Iterator[Loaded]: ...

    @abstractmethod
    def _scan(self, url_prefix: str, *parts: Part) -> Iterator[Loaded]: ...

    def write(self, pages: Sequence[Page]) -> None:
        self._change({page.capture.url: partial(rules.written, page=page) for page in pages})

    def revise(self, pages: Sequence[Page]) -> None:
        self._change(revisions(pages))

    def annotate(self, inlinks: Sequence[Inlinks]) -> None:
        self._change({each.url: partial(rules.annotated, inlinks=each) for each in inlinks})

    def touch(self, visits: Sequence[Visit]) -> None:
        self._change({visit.url: partial(rules.touched, visit=visit) for visit in visits})

    def withdraw(self, urls: Sequence[str], reason: str, at: datetime | None = None) -> None:
        at = at or datetime.now(UTC)
        for batch in batched(urls, 200):
            self._change({u: partial(rules.withdrawn, withdrawal=Withdrawal(u, reason, at)) for u in batch})

    def reinstate(self, urls: Sequence[str]) -> None:
        for batch in batched(urls, 200):
            self._change(dict.fromkeys(batch, rules.reinstated))

    def profiles(self, urls: Sequence[str]) -> dict[str, Profile]:
        return {page.url: page.profile for page in _live(self._load(urls, "profile")) if page.profile}

    def inlinks(self, urls: Sequence[str]) -> dict[str, Inlinks]:
        return {
            page.url: Inlinks(page.url, page.standing.inlinks, page.standing.anchors)
            for page in self._load(urls)
            if page.standing.searchable
        }

    def visits(self, urls: Sequence[str]) -> dict[str, Visit]:
        return {page.url: page.standing.visit for page in _live(self._load(urls))}

    def capture(self, url: str) -> Capture | None:
        return next((page.capture for page in _live(self._load([url], "capture"))), None)

    def withdrawals(self, urls: Sequence[str]) -> dict[str, Withdrawal]:
        return {page.url: page.standing.withdrawal for page in self._load(urls) if page.standing.withdrawal}

    def all_profiles(self, url_prefix: str = "") -> Iterator[Profile]:
        return (page.profile for page in _live(self._scan(url_prefix, "profile")) if page.profile)

    def all_visits(self, url_prefix: str = "") -> Iterator[Visit]:
        return (page.standing.visit for page in _live(self._scan(url_prefix)))

    def all_captures(self, url_prefix: str = "") -> Iterator[tuple[Capture, Visit]]:
        pages = _live(self._scan(url_prefix, "capture"))
        return ((page.capture, page.standing.visit) for page in pages if page.capture)

    def all_links(self) -> Iterator[tuple[Visit, tuple[Link, ...]]]:
        return ((page.standing.visit, page.links) for page in _live(self._scan("", "links")))

    def all_withdrawals(self, url_prefix: str = "") -> Iterator[Withdrawal]:
        return (page.standing.withdrawal for page in self._scan(url_prefix) if page.standing.withdrawal)

    def all_records(self) -> Iterator[Record]:
        for page in self._scan("", "capture", "links", "profile"):
            assert page.capture
            yield Record(
                page.capture, page.standing.visit, page.links, page.profile, page.standing.withdrawal
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def revisions(pages: Sequence[Page]) -> dict[str, Decision]:
    return {page.capture.url: partial(rules.revised, page=page) for page in pages}


def _live(pages: Iterable[Loaded]) -> Iterator[Loaded]:
    return (page for page in pages if not page.standing.withdrawal)
