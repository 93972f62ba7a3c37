"""Parsing a new body, seeing whether it is what it seems, and describing it. No I/O."""

from msgspec import Struct
from msgspec.structs import replace

from webgather.crawl.stand_ins import is_doubtful, likeness, stands_in_for
from webgather.crawl.verdicts import as_served
from webgather.documents import refusals
from webgather.ingest.pipeline import profile_of, read
from webgather.profiles.knowledge import Knowledge
from webgather.records.capture import Capture, Visit
from webgather.records.document import Document
from webgather.records.profile import Profile


class Delivery(Struct, frozen=True):
    """A new body, with all that its headers, its host and the store have to say about it."""

    capture: Capture
    visit: Visit
    inlinks: int
    anchors: tuple[str, ...]
    robots_tags: set[str]
    refresh: str  # the header
    missing_page: str  # the likeness of the host's soft 404, if this page could be one
    good_copy: Profile | None  # what is stored, while a doubtful page may not replace it


class Findings(Struct, frozen=True):
    document: Document  # without its blocks and its tree
    profile: Profile | None  # None for what is not to be searchable


def examine(delivery: Delivery, knowledge: Knowledge) -> Findings:
    """Raises Unreadable."""
    capture = delivery.capture
    document = as_served(read(capture, knowledge), delivery.robots_tags, delivery.refresh)
    if not document.refusal and (disguise := _disguise(document, delivery)):
        document = replace(document, refusal=disguise)
    profile = profile_of(
        document, capture, delivery.visit, knowledge, anchors=delivery.anchors, inlinks=delivery.inlinks
    )
    return Findings(replace(document, blocks=(), tree=None), profile)


def _disguise(document: Document, delivery: Delivery) -> str:
    """What a page that seems ordinary really is, if it is not."""
    if delivery.missing_page and likeness(document) == delivery.missing_page:
        return refusals.NOT_FOUND
    if delivery.good_copy and is_doubtful(document) and stands_in_for(delivery.good_copy, document):
        return refusals.ERROR
    return ""
