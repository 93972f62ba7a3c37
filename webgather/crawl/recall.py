"""What the store already knows of leased addresses, read for a whole grant while its downloads run."""

from collections.abc import Sequence

from msgspec import Struct

from webgather.frontier.records import Lease
from webgather.records.capture import Visit
from webgather.store.interface import Citation, Store


class Recalled(Struct, frozen=True):
    visits: dict[str, Visit]
    # A page described with its anchors from the start need not be indexed again by the anchors pass.
    citations: dict[str, list[Citation]]


def recall(store: Store, leases: Sequence[Lease]) -> Recalled:
    revisited = [lease.url for lease in leases if lease.revisit]
    pages = [lease.url for lease in leases if lease.kind == "page"]
    cited = list({*pages, *(lease.referrer for lease in leases if lease.redirects)})
    return Recalled(store.visits(revisited) if revisited else {}, store.citations(cited) if cited else {})


def link_text(citations: Sequence[Citation], restricted: bool) -> str:
    """The commonest anchor, which often names a file best. What a restricted page calls it is secret."""
    usable = [each for each in citations if each.anchor and (restricted or not each.restricted)]
    return max(usable, key=lambda each: (each.pages, len(each.anchor))).anchor if usable else ""
