"""From captured bytes to the page that a store keeps."""

from webgather.documents.parse import parse
from webgather.ingest.hooks import run_hooks
from webgather.profiles.describe import describe
from webgather.profiles.knowledge import Knowledge
from webgather.profiles.terms import index_terms
from webgather.records.capture import Capture, Visit
from webgather.records.document import Document
from webgather.records.page import Entry, Page
from webgather.records.profile import Profile


def read(capture: Capture, knowledge: Knowledge) -> Document:
    """Parse the bytes and apply the site's template. Raises Unreadable."""
    return knowledge.templates.apply(parse(capture), capture.fetched_at)


def profile_of(
    document: Document,
    capture: Capture,
    visit: Visit,
    knowledge: Knowledge,
    *,
    anchors: tuple[str, ...] = (),
    inlinks: int = 0,
) -> Profile | None:
    """None for a page that is refused, or that a hook keeps out of search."""
    if document.refusal:
        return None
    described = describe(document, capture, visit, knowledge, anchors=anchors, inlinks=inlinks)
    return run_hooks(described, knowledge.hook_names)


def entry_of(profile: Profile | None, knowledge: Knowledge) -> Entry | None:
    return Entry(profile, index_terms(profile, knowledge)) if profile else None


def page_of(document: Document, capture: Capture, visit: Visit, knowledge: Knowledge) -> Page:
    profile = profile_of(document, capture, visit, knowledge)
    return Page(capture, visit, document.links, entry_of(profile, knowledge))


def make_page(capture: Capture, visit: Visit, knowledge: Knowledge) -> Page:
    return page_of(read(capture, knowledge), capture, visit, knowledge)
