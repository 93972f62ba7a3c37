"""What to gather, and in which order."""

from typing import Annotated

from pydantic import Field, StringConstraints

from webgather.settings.admin import Networks
from webgather.settings.section import Joined, Section

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Word = Annotated[Text, Joined]
Weight = Annotated[float, Field(ge=0, le=1_000_000)]


class Scope(Section):
    seeds: list[Text] = Field([], description="Where gathering starts. A seed may hold a range: {1..89}.")
    allow: list[Text] = Field([], description="Host or URL patterns to follow, besides the seeds' hosts.")
    exclude: list[Text] = Field([], description="Host or URL patterns never to fetch or show.")
    depth: int | None = Field(None, ge=0, description="How many links to follow from a seed.")
    workers: int | None = Field(
        None, ge=1, description="Each uses up to two cores; by default, as many as help."
    )


class Crawl(Scope):
    private_networks: Networks = Field(
        [], description="Private networks that links may lead to, such as 10.0.0.0/8."
    )


class Focus(Section):
    guide_words: dict[Word, Weight] = Field({}, description="Words that lead the crawl, with their weights.")
    watch_words: list[Word] = Field(
        [], description="A page with one of these, and its links, go first of all."
    )
    domain_weights: dict[Text, Weight] = Field({}, description="How much each domain matters; 1 is neutral.")
