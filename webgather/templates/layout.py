"""A page as a sequence of tag symbols, and how far apart two pages are."""

import zlib
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from rapidfuzz.distance import LCSseq

from webgather.records.document import Document
from webgather.templates.steps import is_named, only_tags, stable_path, tag_of
from webgather.templates.template import Layout

SAME = 0.4  # pages at most this far apart follow one template
SAME_TAGS = 0.15  # or this far by tags alone, which say less
AKIN = 0.7  # at most this far, they may, if its rules find their values
COMMON_SYMBOLS = 4  # a wrapper, a menu and a footer, which unlike pages share too
MAX_PATHS = 400
HEART_SHARE = 0.6
HEART_EDITS = 15  # charged when neither page has the element that holds the other's main text
# Optional blocks only insert symbols, while another template replaces them.
INSERTION_COST = 0.2
# Below the last named element, markup is soon the author's and no longer the template's.
UNNAMED_STEPS = 2


class Symbols(Struct, frozen=True):
    """A layout made ready for comparing, with a character for each element."""

    named: str
    heart: str
    tags: str  # the same by tags alone, for sites that generate all their names
    paragraphs: str
    listing: bool


def layout_of(document: Document) -> Layout:
    characters: dict[str, int] = {}  # of main text, by path in reading order
    linked, last_path, path = 0, None, ""
    for block in document.blocks:
        if block.path is not last_path:
            last_path, path = block.path, stable_path(block.path)
            characters.setdefault(path, 0)
        if block.main:
            characters[path] += len(block.text)
            if block.anchors:
                linked += sum(map(len, block.anchors))
    paragraphs = only_tags(max(characters, key=characters.__getitem__, default=""))
    is_listing = 2 * linked > sum(characters.values())
    return Layout(tuple(characters)[:MAX_PATHS], _heart(characters), paragraphs, is_listing)


def symbols_of(layout: Layout) -> Symbols:
    named, tags = _outline_symbols(layout.outline)
    return Symbols(named, _symbols(layout.heart)[0][-1:], tags, layout.paragraphs, layout.listing)


def distance(one: Symbols, other: Symbols) -> float:
    """Edits for each symbol of the shorter page. A list of links is never near a page of prose."""
    if one.listing != other.listing:
        return 1
    shares_heart = one.heart in other.named or other.heart in one.named
    gap = edits(one.named, other.named, 0 if shares_heart else HEART_EDITS)
    if gap > SAME and one.paragraphs == other.paragraphs and edits(one.tags, other.tags) <= SAME_TAGS:
        return SAME
    return gap


def is_akin(one: Symbols, other: Symbols) -> bool:
    """Near enough to try a template's rules on, wherever the main text seems to be."""
    return edits(one.named, other.named) <= AKIN or edits(one.tags, other.tags) <= SAME


def edits(one: str, other: str, extra: int = 0) -> float:
    shorter, longer = sorted((len(one), len(other)))
    replaced = shorter - LCSseq.similarity(one, other)
    cost = replaced + INSERTION_COST * (longer - shorter) + extra
    return cost / max(shorter - COMMON_SYMBOLS, 0.7 * shorter, 1)


def _heart(characters: dict[str, int]) -> str:
    """The deepest named element that holds most of the main text."""
    held: dict[str, int] = {}
    for path, count in characters.items():
        for holder in _holders(path) if count else ():
            held[holder] = held.get(holder, 0) + count
    enough = HEART_SHARE * sum(characters.values())
    return max((holder for holder, count in held.items() if count >= enough), key=len, default="")


@lru_cache(maxsize=2**12)
def _holders(path: str) -> tuple[str, ...]:
    steps = path.split("/")
    return tuple("/".join(steps[: end + 1]) for end, step in enumerate(steps) if is_named(step))


@lru_cache(maxsize=2**10)
def _outline_symbols(outline: tuple[str, ...]) -> tuple[str, str]:
    spelled = list(map(_symbols, outline))
    return _once("".join([named for named, _ in spelled])), _once("".join([tags for _, tags in spelled]))


@lru_cache(maxsize=2**12)
def _symbols(path: str) -> tuple[str, str]:
    steps = path.split("/")
    named = [depth for depth, step in enumerate(steps) if is_named(step)]
    return _spelled(steps[: named[-1] + 1 + UNNAMED_STEPS] if named else steps), _spelled(map(tag_of, steps))


def _spelled(steps: Iterable[str]) -> str:
    """A named element is known by its name, even inside a new wrapper; any other, by the way to it."""
    checksum, symbols = 0, []
    for step in filter(None, steps):
        checksum = zlib.crc32(f"/{step}".encode(errors="replace"), 0 if is_named(step) else checksum)
        symbols.append(chr(0x10000 + checksum % 0x100000))
    return "".join(symbols)


def _once(symbols: str) -> str:
    return "".join(dict.fromkeys(symbols))
