"""Pages as results, each with a snippet chosen around the query."""

from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from webgather.records.card import Card
from webgather.search.marks import Marker
from webgather.search.passages import Passage, Scanner
from webgather.search.records import Result
from webgather.text.folding import fold
from webgather.text.tokens import HAN_RUN, continues_word

# About two lines on a desktop, in either script.
HAN_SNIPPET_CHARACTERS = 110
SNIPPET_CHARACTERS = 220


def results_of(cards: Sequence[Card], marker: Marker, scanner: Scanner) -> list[Result]:
    titles = [card.title or unquote(card.url) for card in cards]
    marked_titles = marker.html(titles)
    snippets = marker.html([_snippet(card, scanner) or card.title for card in cards])
    return [
        Result(
            url=card.url,
            id=card.id,
            title=title,
            marked_title=marked_title,
            snippet=snippet,
            site=_host(*card.url.split("/", 3)[:3]),
            site_name=card.site_name,
            source=card.source,
            filetype=card.filetype,
            language=card.language,
            category=card.category,
            size=card.size,
            published_at=card.published_at,
            updated_at=card.updated_at,
            restricted=card.restricted,
        )
        for card, title, marked_title, snippet in zip(cards, titles, marked_titles, snippets, strict=True)
    ]


@lru_cache(maxsize=4096)
def _host(*before_path: str) -> str:
    return urlsplit("/".join(before_path)).hostname or ""


def _snippet(card: Card, scanner: Scanner) -> str:
    """Around the query in the main text, or the summary if the title has it, or around it in a menu."""
    scanned = scanner.scan(card)
    if scanned.in_text:
        return _around(scanned.in_text, card.text)
    if not scanned.in_title and (passage := scanner.best_passage(fold(card.body))):
        return _around(passage, card.body, between_blocks=" · ")
    return _cut(card.summary or card.text, 0)


def _around(passage: Passage, text: str, between_blocks: str = " ") -> str:
    length = _length(text, passage.place)
    if passage.place - passage.sentence_start <= length // 2:
        return _cut(text, passage.sentence_start, between_blocks)
    start = passage.place - length // 3
    while continues_word(text, start):
        start += 1
    return "…" + _cut(text, start, between_blocks)


def _cut(text: str, start: int, between_blocks: str = " ") -> str:
    end = longest = start + _length(text, start)
    while continues_word(text, end) and end > longest - 20:
        end -= 1
    return text[start:end].strip().replace("\n", between_blocks) + ("…" if end < len(text) else "")


def _length(text: str, place: int) -> int:
    sample = text[place : place + 60]
    is_han = not sample.isascii() and len("".join(HAN_RUN.findall(sample))) > 15
    return HAN_SNIPPET_CHARACTERS if is_han else SNIPPET_CHARACTERS
