"""The one filter that keeps restricted pages, and their words, from outsiders."""

from collections.abc import Iterator, Sequence

from webgather.profiles.terms import RESTRICTED
from webgather.records.capture import Capture
from webgather.records.card import Card
from webgather.records.profile import Profile
from webgather.store.clauses import Boolean, Clause, Term
from webgather.store.interface import Matches, Store

RESTRICTED_PAGES = Term("flag", RESTRICTED)


class View:
    """The store as one visitor may see it. Whatever is shown to a visitor is read through here."""

    def __init__(self, store: Store, *, insider: bool) -> None:
        self._store = store
        self._insider = insider

    def search(
        self, clause: Clause, limit: int, *, facets: Sequence[str] = (), descending: str | None = None
    ) -> Matches:
        return self._store.search(self._narrowed(clause), limit, facets=facets, descending=descending)

    def count(self, clause: Clause) -> int:
        return self._store.count(self._narrowed(clause))

    def hides_pages(self) -> bool:
        return not self._insider and self._store.count(RESTRICTED_PAGES) > 0

    def page_counts(self, field: str, tokens: Sequence[str]) -> dict[str, int]:
        """Restricted pages count too, so these may weigh words and must not be shown."""
        return self._store.page_counts(field, tokens)

    def matching(self, clause: Clause) -> Iterator[Profile]:
        return filter(self._may_see, self._store.matching(self._narrowed(clause)))

    def profiles(self, urls: Sequence[str]) -> dict[str, Profile]:
        # Checked again here, since the index may be a second behind a page that has become restricted.
        return {url: found for url, found in self._store.profiles(urls).items() if self._may_see(found)}

    def cards(self, urls: Sequence[str]) -> dict[str, Card]:
        return {url: found for url, found in self._store.cards(urls).items() if self._may_see(found)}

    def profile(self, url: str) -> Profile | None:
        return self.profiles([url]).get(url)

    def capture(self, url: str) -> Capture | None:
        """The cached copy of a searchable page."""
        return self._store.capture(url) if self.profile(url) else None

    def _may_see(self, page: Profile | Card) -> bool:
        return self._insider or not page.restricted

    def _narrowed(self, clause: Clause) -> Clause:
        return clause if self._insider else Boolean(must=(clause,), must_not=(RESTRICTED_PAGES,))
