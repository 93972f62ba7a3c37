"""The fields of the search index, and a profile as terms for them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import filterfalse
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from webgather.profiles.privacy import mask_ids
from webgather.records.card import Card
from webgather.records.page import Terms
from webgather.records.profile import Profile
from webgather.text.folding import fold
from webgather.text.tokens import BARRIER, Split, capitals, is_han, split, stems, units

if TYPE_CHECKING:
    from webgather.profiles.knowledge import Knowledge
    from webgather.text.segmentation import Segmenter

# Token fields with positions. They hold words as written, and Han as bigrams.
TEXT = "text"  # everything that a query can match
TITLE = "title"
# Token fields with frequencies alone. They hold stems, capitals, and Han as words and characters.
WORDS = "words"  # of the title and the main text; a word counts again at the descriptor's first levels
MARGIN = "margin"  # of the rest of TEXT, each once
HEADING = "heading"  # of the title
ANCHORS = "anchors"  # of the links to the page
NAMES = "names"  # what the page is called, each name one token
# Each word once, as written. It is listed for spelling and suggestions, and never scored.
VOCABULARY = "vocabulary"

POSITION_FIELDS = (TEXT, TITLE)
TOKEN_FIELDS = (*POSITION_FIELDS, WORDS, MARGIN, HEADING, ANCHORS, NAMES, VOCABULARY)
EVERY_PAGE = BARRIER  # a token of WORDS, so that the pages are counted together with the words

FACET_FIELDS = ("source", "category", "language", "site", "filetype", "year")  # at most one value each
LABEL_FIELDS = (
    *FACET_FIELDS,
    "id",
    "domain",  # the site, and each domain above it
    "folder",  # the site with the first steps of the path
    "languages",  # of the page and of its parts
    "template",
    "knowledge",
    "watch_word",
    "flag",
)
RESTRICTED, MASKED_IDS, WATCHED = "restricted", "masked_ids", "watched"  # the values of `flag`

NUMBER_FIELDS = (
    "date",  # of publication, or else of the last change; seconds since 1970, like the next three
    "published",  # absent where the page gives no date
    "updated",
    "first_seen",
    "day",  # the ordinal of `date` in the page's own time zone
    "size",  # in bytes
)

MAX_FOLDER_DEPTH = 6
MAX_NAME_LENGTH = 60
MAX_WORD_LENGTH = 30  # in the vocabulary
MAX_LEVEL_CHARACTERS = 600  # a page that stresses more than this stresses nothing in particular

_HOME = re.compile(r"[a-z]+://[^/]+/((index|main|default)\.\w+)?")


def index_terms(profile: Profile, knowledge: Knowledge) -> Terms:
    date = profile.published_at or profile.updated_at
    times = {
        "date": date,
        "published": profile.published_at,
        "updated": profile.updated_at,
        "first_seen": profile.first_seen_at,
    }
    numbers = {field: int(time.timestamp()) for field, time in times.items() if time}
    tokens = {field: " ".join(found) for field, found in _tokens(profile, knowledge.segmenter).items()}
    numbers |= {"day": date.toordinal(), "size": profile.size}
    return Terms(tokens, _labels(profile, date.year, knowledge.revision), numbers)


def searchable_text(profile: Profile) -> str:
    """Everything that a query can match, a block to a line."""
    return "\n".join((profile.title, profile.body, *_extras(profile)))


def name_token(name: str) -> str:
    """A whole name without its spaces and punctuation."""
    return "".join(units(fold(name)))[:MAX_NAME_LENGTH]


def names_of(profile: Profile | Card) -> set[str]:
    """What the page is called: by its title, by links to it, and for a home page by its site's name."""
    is_home = profile.site_name and _HOME.fullmatch(profile.url)
    names = (profile.title, *profile.anchors, profile.site_name if is_home else "")
    return {name_token(name) for name in names} - {""}


def folder_of(url: str) -> list[str]:
    """The site and the steps of the path, as `site:` compares them."""
    parts = urlsplit(url)
    return [parts.hostname or "", *filter(None, fold(unquote(parts.path)).split("/"))]


def _extras(profile: Profile) -> list[str]:
    address = mask_ids(unquote(urlsplit(profile.url).path)).removesuffix(f".{profile.filetype}")
    return [profile.site_name, profile.author or "", *profile.fields.values(), *profile.anchors, address]


def _tokens(profile: Profile, segmenter: Segmenter) -> dict[str, Iterable[str]]:
    in_main = set(profile.text.split("\n"))
    rest_text = "\n".join([*filterfalse(in_main.__contains__, profile.body.split("\n")), *_extras(profile)])
    title, main, rest = (split(fold(text)) for text in (profile.title, profile.text, rest_text))
    title_sequence, title_words = title.sequence(), _loose(title, segmenter)

    han_words = segmenter.han_words(main.runs)
    spelled = main.words()
    words = stems(spelled) + han_words + title_words + _stressed(profile, in_main, segmenter)
    words += (*capitals(profile.title), *capitals(profile.text), EVERY_PAGE)
    distinct = set(words)
    characters = set("".join(title.runs + main.runs)) - distinct

    rest_spelled = set(rest.words())
    margin = {*stems(rest_spelled), *"".join(rest.runs), *capitals(rest_text)} - distinct - characters
    vocabulary = rest_spelled.union(spelled, title.words(), han_words, filter(is_han, title_words))
    return {
        TEXT: (title_sequence, BARRIER, main.sequence(), BARRIER, rest.sequence()),
        TITLE: (title_sequence,),
        WORDS: words + list(characters),
        MARGIN: margin,
        HEADING: {*title_words, *"".join(title.runs)},
        ANCHORS: _loose(split(fold("\n".join(profile.anchors))), segmenter),
        NAMES: names_of(profile),
        VOCABULARY: [word for word in filter(str.isalpha, vocabulary) if 1 < len(word) <= MAX_WORD_LENGTH],
    }


def _stressed(profile: Profile, in_main: set[str], segmenter: Segmenter) -> list[str]:
    """The words of level 1 twice, and of level 2 once."""
    first = [line for line in profile.descriptor.get("level1", ()) if line != profile.title]
    second = profile.descriptor.get("level2", [])
    if "level4" not in profile.descriptor:  # all of a short page is at level 2, and only bold stands out
        second = list(filterfalse(in_main.__contains__, second))
    texts = ("\n".join(lines)[:MAX_LEVEL_CHARACTERS] for lines in (first, second))
    twice, once = (_loose(split(fold(text)), segmenter) for text in texts)
    return 2 * twice + once


def _loose(text: Split, segmenter: Segmenter) -> list[str]:
    """Stems and Han words."""
    return stems(text.words()) + segmenter.han_words(text.runs)


def _labels(profile: Profile, year: int, revision: str) -> dict[str, tuple[str, ...]]:
    steps = folder_of(profile.url)
    site, names = steps[0], steps[0].split(".")
    flags = {RESTRICTED: profile.restricted, MASKED_IDS: profile.masked_ids, WATCHED: profile.watch_words}
    labels: dict[str, Iterable[str | None]] = {
        "source": [profile.source],
        "category": [profile.category],
        "language": [profile.language],
        "site": [site],
        "filetype": [profile.filetype],
        "year": [str(year)],
        "id": [profile.id],
        "domain": (".".join(names[start:]) for start in range(len(names))),
        "folder": ("/".join(steps[:end]) for end in range(2, min(len(steps), MAX_FOLDER_DEPTH + 1) + 1)),
        "languages": {profile.language, *(part.language for part in profile.parts)},
        "template": [profile.template],
        "knowledge": [revision],
        "watch_word": profile.watch_words,
        "flag": (flag for flag, is_set in flags.items() if is_set),
    }
    return {field: tuple(filter(None, values)) for field, values in labels.items()}
