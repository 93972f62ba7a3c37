"""A few stored pages, parsed as if there were no templates."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from webgather.documents.parse import parse
from webgather.errors import Unreadable
from webgather.ingest.templates.finding import newest_urls, pages_of_host
from webgather.records.capture import Capture
from webgather.records.document import Document
from webgather.store.clauses import Term
from webgather.store.interface import Store
from webgather.templates.clustering import distance_to
from webgather.templates.layout import SAME, layout_of, symbols_of
from webgather.templates.making import address_shape
from webgather.templates.template import Template

SAMPLE_PAGES = 12  # of one template
MAX_TRIED = 200  # pages parsed to find one


def laid_out(capture: Capture | None) -> Document | None:
    """The parsed page, if it is searchable HTML."""
    with suppress(Unreadable):
        if capture and (document := parse(capture)).tree is not None and not document.refusal:
            return document
    return None


def stored_documents(store: Store, urls: Iterable[str]) -> Iterator[Document]:
    return filter(None, (laid_out(store.capture(url)) for url in urls))


def spread(urls: list[str], count: int) -> list[str]:
    """Evenly spaced, since neighbours share a section, a day and a sidebar."""
    return urls if len(urls) <= count else [urls[at * len(urls) // count] for at in range(count)]


def samples_of(store: Store, template: Template, count: int = SAMPLE_PAGES) -> list[Document]:
    """Its labelled pages, and others of its layout, whether or not they are yet stored as following it."""
    members = spread(newest_urls(store, Term("template", template.id)), count)
    symbols = [symbols_of(layout) for layout in template.layouts]

    def candidates() -> Iterator[str]:
        yield from members
        others = spread(newest_urls(store, pages_of_host(template.host)), 5 * MAX_TRIED)
        others.sort(key=lambda url: address_shape(url) not in template.addresses)
        yield from (url for url in others[:MAX_TRIED] if url not in members)

    unlabelled = stored_documents(store, (url for url in candidates() if url not in template.examples))
    alike = (page for page in unlabelled if distance_to(symbols_of(layout_of(page)), symbols) <= SAME)
    return [*stored_documents(store, template.examples), *islice(alike, count)]
