"""The saved templates at a glance."""

from msgspec import Struct

from webgather.ingest.templates.finding import counts_by
from webgather.store.clauses import Everything
from webgather.store.interface import Store
from webgather.templates.library import Templates


class Listed(Struct, frozen=True):
    id: str
    host: str
    pages: int  # that are stored as following it
    fields: list[str]
    offer: str  # another site's template whose rules may suit it


def by_size(store: Store, templates: Templates) -> list[Listed]:
    pages = counts_by(store, "template", Everything())
    rows = [
        Listed(name, template.host, pages.get(name, 0), list(template.rules), offered.id if offered else "")
        for name, template in templates.by_id.items()
        for offered in [templates.offered_to(template)]
    ]
    return sorted(rows, key=lambda row: (-row.pages, row.id))
