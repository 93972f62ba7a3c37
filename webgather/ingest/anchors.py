"""The pass that tells pages what the links to them say."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice

from msgspec.structs import replace

from webgather.documents.lines import unpadded
from webgather.profiles.knowledge import Knowledge
from webgather.profiles.privacy import mask_ids
from webgather.profiles.terms import searchable_text
from webgather.records.profile import Profile
from webgather.settings.model import Settings
from webgather.store.batches import batched
from webgather.store.interface import Citation, Inlinks, Store
from webgather.store.opening import open_store
from webgather.text.folding import fold
from webgather.text.tokens import UNIT, is_han, units

MAX_ANCHORS = 20
BATCH_PAGES = 100
COUNT_TOLERANCE = 0.1  # ranking cannot tell a smaller change in the number of in-links


def update_anchors(store: Store) -> int:
    """Look at the pages whose in-links changed since the last pass, and say how many were updated."""
    updated = 0
    for urls in store.relinked():
        for batch in batched(urls, BATCH_PAGES):
            known = store.inlinks(batch)
            cited = store.citations(list(known))
            # A page that nothing links to, or ever did, need not be loaded.
            profiles = store.profiles([url for url in known if cited[url] or known[url].count])
            changes = [change for url in profiles if (change := inlinks_of(profiles[url], cited[url]))]
            store.annotate(changes)
            updated += len(changes)
    return updated


def update_stored_anchors(settings: Settings, knowledge: Knowledge) -> None:
    """The same, for a process that has no store open."""
    with open_store(settings, lambda: knowledge) as store:
        update_anchors(store)


def anchors_of(citations: Iterable[Citation], restricted: bool) -> tuple[int, tuple[str, ...]]:
    """The number of a page's in-links, and their texts. A public page gets none from restricted ones."""
    pages_by_anchor: Counter[str] = Counter()
    for citation in citations:
        if restricted or not citation.restricted:
            pages_by_anchor[citation.anchor] += citation.pages
    commonest = sorted(pages_by_anchor, key=lambda anchor: (-pages_by_anchor[anchor], anchor))
    telling = islice(filter(_words, commonest), MAX_ANCHORS)
    return pages_by_anchor.total(), tuple(sorted({mask_ids(unpadded(anchor)) for anchor in telling}))


def inlinks_of(profile: Profile, citations: Iterable[Citation]) -> Inlinks | None:
    """What a profile should say of its in-links, or None if it is near enough already."""
    count, anchors = anchors_of(citations, profile.restricted)
    if anchors != profile.anchors:
        return Inlinks(profile.url, count, anchors, _changes_words(profile, anchors))
    if abs(count - profile.inlinks) > COUNT_TOLERANCE * profile.inlinks:
        return Inlinks(profile.url, count, anchors, new_words=False)
    return None


def _changes_words(profile: Profile, anchors: tuple[str, ...]) -> bool:
    """Whether the page gains or loses a word by which it can be found."""
    before, after = (_besides(profile.title, each) for each in (profile.anchors, anchors))
    if not (changed := before ^ after):
        return False
    text = fold(searchable_text(replace(profile, anchors=())))
    return not all(_occurs(word, text) for word in changed)


def _besides(title: str, anchors: tuple[str, ...]) -> set[str]:
    """Most links give the title, some with a "Next:" before it."""
    return {word for anchor in anchors for word in _words(anchor.replace(title, " ") if title else anchor)}


@lru_cache(maxsize=10_000)
def _words(anchor: str) -> frozenset[str]:
    """Words, and whole runs of Han. None for a page number or a "more", which could lead anywhere."""
    found = units(fold(anchor))
    if all(unit in _empty_words() or (unit.isdigit() and len(unit) < 4) for unit in found):
        return frozenset()
    return frozenset(found)


def _occurs(word: str, folded: str) -> bool:
    if is_han(word):
        return word in folded
    start = folded.find(word)
    while start >= 0 and word not in UNIT.findall(folded, max(0, start - 1), start + len(word) + 1):
        start = folded.find(word, start + 1)
    return start >= 0


@cache
def _empty_words() -> frozenset[str]:
    listed = files(__package__).joinpath("empty_anchors.txt").read_text(encoding="utf-8")
    return frozenset(fold(listed).split())
