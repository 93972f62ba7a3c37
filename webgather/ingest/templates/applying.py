"""Describing stored pages again, so that they have what their templates now give."""

from collections.abc import Iterable, Iterator

from webgather.ingest.parallel import in_parallel
from webgather.ingest.reindex import described
from webgather.ingest.templates.finding import pages_of_host
from webgather.profiles.knowledge import Knowledge, knowledge_files
from webgather.records.capture import Capture, Visit
from webgather.records.page import Page
from webgather.settings.model import Settings
from webgather.store.batches import batched
from webgather.store.interface import Store


def apply_templates(settings: Settings, store: Store, hosts: Iterable[str]) -> int:
    """Describe these hosts' pages again, on all cores, and say how many they were."""
    urls = (profile.url for host in hosts for profile in store.matching(pages_of_host(host)))
    count = 0
    stored = _stored(store, urls)
    for pages in in_parallel(described, stored, knowledge_files(settings), lambda item: len(item[0].body)):
        store.revise([page for page in pages if isinstance(page, Page)])
        count += len(pages)
    store.flush()
    return count


def describe_again(store: Store, urls: Iterable[str], knowledge: Knowledge) -> None:
    pages = (described(item, knowledge) for item in _stored(store, urls))
    store.revise([page for page in pages if isinstance(page, Page)])


def _stored(store: Store, urls: Iterable[str]) -> Iterator[tuple[Capture, Visit]]:
    for batch in batched(urls, 100):
        for url, visit in store.visits(batch).items():
            if capture := store.capture(url):
                yield capture, visit
