"""A profile together with the steps that led to it, for a person to look at."""

from datetime import UTC, datetime

from msgspec import Struct

from webgather.documents.lines import clean_lines
from webgather.documents.names import MAX_FIRST_LINE_CHARACTERS
from webgather.profiles.categories.subject import subject_of
from webgather.profiles.describe import describe, prepared
from webgather.profiles.knowledge import Knowledge
from webgather.profiles.passages import divide
from webgather.records.capture import Capture, Visit
from webgather.records.document import Block, Document
from webgather.records.profile import Descriptor, Part
from webgather.text.sentences import is_whole


class Analysis(Struct, frozen=True):
    title: str
    language: str
    words: list[tuple[str, str]]  # of the main text, each with its part of speech
    keywords: tuple[str, ...]
    summary: str
    descriptor: Descriptor
    parts: tuple[Part, ...]
    category: str | None
    category_reasons: list[tuple[str, float]]  # words and rules, each with its part of the score
    watch_words: tuple[str, ...]
    masked_ids: int


def document_of_text(text: str) -> Document:
    """A short first line that is no sentence is its title."""
    lines = clean_lines(text)
    is_titled = len(lines) > 1 and len(lines[0]) <= MAX_FIRST_LINE_CHARACTERS and not is_whole(lines[0])
    return Document(url="", title=lines[0] if is_titled else "", blocks=tuple(map(Block, lines)))


def analyse(document: Document, knowledge: Knowledge) -> Analysis:
    now = datetime.now(UTC)
    capture, visit = Capture(document.url, b"", "", now), Visit(document.url, now, now, now, 0)
    profile = describe(document, capture, visit, knowledge)
    prose = divide(prepared(document)[0].blocks, knowledge.segmenter).prose
    choice = knowledge.categories.choose(subject_of(profile.url, profile.title, prose, knowledge.segmenter))
    return Analysis(
        title=profile.title,
        language=profile.language,
        words=knowledge.segmenter.tagged(profile.text or profile.body),
        keywords=profile.keywords,
        summary=profile.summary,
        descriptor=profile.descriptor,
        parts=profile.parts,
        category=profile.category,
        category_reasons=choice.reasons() if choice else [],
        watch_words=profile.watch_words,
        masked_ids=profile.masked_ids,
    )
