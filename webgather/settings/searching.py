"""What an administrator may change about results."""

from pydantic import Field

from webgather.settings.section import Phrase, Section


class Search(Section):
    pins: dict[Phrase, list[str]] = Field({}, description="For a query, the addresses to show first.")
