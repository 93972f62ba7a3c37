"""What an administrator may change about results."""

from pydantic import Field

from webgather.settings.section import Section, Wording


class Search(Section):
    pins: dict[Wording, list[str]] = Field({}, description="For a query, the addresses to show first.")
