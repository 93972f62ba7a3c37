"""A query as a row of leaves and signs. Whatever is not well-formed syntax comes out as text."""

import re
from collections.abc import Iterator

from webgather.accents import with_joined_accents
from webgather.query.limits import MAX_PROXIMITY, BadQuery
from webgather.query.periods import first_day
from webgather.query.sizes import byte_range
from webgather.query.tree import Filter, Fuzzy, Near, Node, Quoted, Start, Text
from webgather.text.folding import fold
from webgather.text.tokens import UNIT

Token = Node | str  # a leaf, or one of ( ) - AND OR NOT title:

MAX_EDITS = 2

_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {ord("〜"): ord("~"), ord("−"): ord("-")}
_FIELD = r"(?<![A-Za-z0-9])(?i:site|filetype|lang|category|source|after|before|size):"
_TITLE = r"(?<![A-Za-z0-9])(?i:(?:in)?title):"
_SPACED_SIZE = r"(?i:(?<=size:)(?:[<>=0-9.]+[ ]?[kmgt]i?b){1,2}(?![^\s()]))"  # as results show it: 4.2 MB
_TOKEN = re.compile(
    rf"""
      (?P<quoted> ["“”][^"“”]*["“”] | 「[^」]*」 | 『[^』]*』 ) (?: ~(?P<distance>[0-9]+) )?
    | (?P<field> {_FIELD} ) \s? (?P<value> {_SPACED_SIZE} | ["“][^"“”]+["”] | [^\s()"“”]+ )
    | (?P<title> {_TITLE} )
    | (?P<sign> [()] | (?<![^\s(]) - (?=[\w("“「『]|[^\x00-\x7f]) )
    | (?P<text> . (?: (?!{_FIELD}|{_TITLE}) [^\s()"“”「『] )* )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_VALUE_READERS = {"after": first_day, "before": first_day, "size": byte_range}
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT) ", re.ASCII)
_MINUS_AFTER_BRACKET = re.compile(r"(\([^() ]*+\)-)|\)-")
_FUZZY = re.compile(r"(.*[^~])~([0-9]?)")


def tokens(query: str) -> list[Token]:
    plain = " ".join(well_formed(query).translate(_NARROW).split())
    if _OPERATOR.search(plain):  # `(a OR b)-c` excludes c, while `(R)-limonene` is only a name
        plain = _MINUS_AFTER_BRACKET.sub(lambda found: found[1] or ") -", plain)
    return _paired([token for found in _matches(plain) for token in _read(found)])


def well_formed(typed: str) -> str:
    """With accents joined to their letters, as in a page's text, and without lone surrogates.

    Those are how Python holds the bytes of an argument that it cannot decode.
    """
    return with_joined_accents(typed.encode(errors="replace").decode())


def _matches(plain: str) -> Iterator[re.Match[str]]:
    position = 0
    while found := _TOKEN.match(plain, position + plain.startswith(" ", position)):
        yield found
        position = found.end()


def _read(found: re.Match[str]) -> Iterator[Token]:
    if found["sign"]:
        yield found["sign"]
    elif found["title"]:
        yield "title:"
    elif found["field"]:
        name, value = found["field"][:-1].lower(), found["value"].strip('"“”')
        is_sound = name not in _VALUE_READERS or _VALUE_READERS[name](value)
        yield Filter(name, value) if is_sound else Text(found[0])
    elif found["text"] in ("AND", "OR", "NOT"):
        yield found["text"]
    elif UNIT.search(fold(found["quoted"] or found["text"])):
        yield _quoted(found["quoted"][1:-1], found["distance"]) if found["quoted"] else _bare(found["text"])


def _quoted(text: str, distance: str | None) -> Node:
    if distance is None:
        return Quoted(text)
    if int(distance) > MAX_PROXIMITY:
        raise BadQuery(f"The distance after ~ can be at most {MAX_PROXIMITY}.")
    return Near(text, int(distance))


def _bare(text: str) -> Node:
    if text.endswith("*"):
        return Start(text.rstrip("*"))
    fuzzy = _FUZZY.fullmatch(text)
    # A tilde after a sentence is a flourish, and one between numbers is a range.
    if fuzzy and fuzzy[1].isalpha() and (fuzzy[1].isascii() or len(fuzzy[1]) <= 4):
        return Fuzzy(fuzzy[1], min(int(fuzzy[2]), MAX_EDITS) if fuzzy[2] else None)
    return Text(text)


def _paired(row: list[Token]) -> list[Token]:
    """Without the parentheses that lack a partner."""
    opened: list[int] = []
    stray = set()
    for place, token in enumerate(row):
        if token == "(":
            opened.append(place)
        elif token == ")" and opened:
            opened.pop()
        elif token == ")":
            stray.add(place)
    stray.update(opened)
    return [token for place, token in enumerate(row) if place not in stray]
