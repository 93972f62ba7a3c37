"""The user's professional word lists, in jieba's format: a word, then optionally a frequency and a tag."""

import re

from msgspec import Struct

from webgather.accents import with_joined_accents
from webgather.errors import UserError
from webgather.text.folding import fold

MAX_WORD_CHARACTERS = 100
MAX_FREQUENCY = 10**9

# A spreadsheet saves the three columns with commas, semicolons or tabs, and sometimes in quotes.
_FIELD = re.compile(r'[^\s,;"\ufeff\u200b]+')
_FREQUENCY = re.compile(r"[0-9]{1,18}(?:\.00?)?|[0-9](?:\.[0-9]+)?e\+?[0-9]{1,2}")  # 2.000 may mean 2000
_TAG = re.compile(r"[a-z]{1,4}")
_COLUMN_NAMES = frozenset(["word", "term", "词", "词语", "词条", "词汇", "术语"])


class Entry(Struct, frozen=True):
    word: str  # folded
    frequency: int | None = None  # None for just enough to keep the word whole
    tag: str | None = None


def read_dictionary(text: str, name: str) -> list[Entry]:
    """Raises UserError, naming the line, for one that is not an entry."""
    entries: list[Entry] = []
    for number, line in enumerate(fold(with_joined_accents(text)).splitlines(), 1):
        fields = _FIELD.findall(line)
        if not fields or fields[0].startswith(("#", "```", "sep=")) or _is_header(fields):
            continue
        try:
            entries.append(_entry(fields))
        except ValueError as error:
            raise UserError(
                f"{name}, line {number}: {error}. Write one word a line, "
                "then if you wish a frequency and a tag, as in: 心肌梗死 100 n"
            ) from None
    return entries


def _is_header(fields: list[str]) -> bool:
    return fields[0] in _COLUMN_NAMES and len(fields) > 1 and fields[1].startswith(("freq", "词频", "频"))


def _entry(fields: list[str]) -> Entry:
    tag = fields.pop() if len(fields) > 1 and _TAG.fullmatch(fields[-1]) else None
    frequency = None
    if len(fields) > 1 and _FREQUENCY.fullmatch(fields[-1]):
        frequency = min(int(float(fields.pop())), MAX_FREQUENCY)
    word = " ".join(fields)
    if len(word) > MAX_WORD_CHARACTERS:
        raise ValueError(f"a word has at most {MAX_WORD_CHARACTERS} characters")
    if (len(fields) > 1 and not word.isascii()) or not word.isprintable():
        raise ValueError(f"{word!r} is not one word")
    return Entry(word, frequency, tag)
