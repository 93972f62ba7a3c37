"""What a classifier is shown of a page, and what it answers."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from webgather.profiles.keywords import count_words
from webgather.profiles.passages import Passage, passages_of
from webgather.records.document import Block
from webgather.text.folding import fold
from webgather.text.segmentation import Segmenter


class Subject(Struct, frozen=True):
    """All folded."""

    url: str
    title: str
    text: str
    counts: Counter[str]  # of its words, by level


class Choice(Struct, frozen=True):
    category: str
    score: float
    evidence: dict[str, float]  # each word or rule that spoke for the category, with its part of the score

    def reasons(self, limit: int = 12) -> list[tuple[str, float]]:
        return sorted(self.evidence.items(), key=lambda reason: -reason[1])[:limit]


def subject_of(url: str, title: str, prose: Sequence[Passage], segmenter: Segmenter) -> Subject:
    text = "\n".join([passage.folded for passage in prose])
    return Subject(url.lower(), fold(title), text, count_words(title, prose, segmenter))


def subject_of_text(title: str, text: str, segmenter: Segmenter) -> Subject:
    return subject_of("", title, passages_of([Block(" ".join(text.split()))], segmenter), segmenter)
