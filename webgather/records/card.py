"""The part of a profile that a search reads."""

from datetime import datetime

from msgspec import Struct

from webgather.records.capture import Source


class Card(Struct, frozen=True, kw_only=True):
    """Enough to rank a page again and show it as a result. Each field is the one of `Profile`."""

    url: str
    id: str
    title: str
    text: str
    body: str
    summary: str = ""
    language: str = ""
    category: str | None = None
    size: int = 0
    updated_at: datetime
    source: Source = "web"
    filetype: str = "html"
    site_name: str = ""
    published_at: datetime | None = None
    anchors: tuple[str, ...] = ()
    restricted: bool = False
