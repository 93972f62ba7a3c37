"""What can be said of a spot that may also be true of the same value's spot on another page."""

import re
from pathlib import Path

from webgather.templates.spots import TEXT, Sheet, Spot
from webgather.templates.steps import is_named, only_tags

NEIGHBOUR_CHARACTERS = 40
FULL_STOPS = tuple("。！？”.!?")
# Bylines run these on with no space before them, so only knowing them shows where a value ends.
USUAL_CAPTION = (
    f"(?:{'|'.join(Path(__file__).with_name('captions.txt').read_text('utf-8').split())})[ ]?[:：]"
)

_LOOKS = ("id", "class", "style", "size", "color", "align", "width", "height", "rel", "title")
_DIGITS = re.compile(r"\d+")
_LETTERS = re.compile(r"[^\W\d]+(?: [^\W\d]+)*")
_LAST_WORDS = re.compile(r"[^\n]*\w[^\w]*$")
_CAPTION = re.compile(r"(?:[\u3400-\u9fff]{1,8}|[A-Za-z][A-Za-z0-9 .-]{0,30})\s*[:：]$")
_FIRST_WORDS = re.compile(r"\w[^\n:：]*")
_LINK_START = re.compile(r"(?:\w+://[^/]*)?/?[A-Za-z_-]*")


def clues_of(spot: Spot, sheet: Sheet) -> frozenset[str]:
    """Each is a kind, a colon and a detail."""
    if not spot.clues:
        spot.clues = frozenset([*_place(spot), *_order(spot, sheet), *_wording(spot, sheet), *_looks(spot)])
    return spot.clues


def caption_of(spot: Spot, sheet: Sheet) -> str:
    """The words just before a spot: a caption that ends in a colon, or else the end of their line."""
    found = _LAST_WORDS.search(sheet.text, max(0, spot.start - NEIGHBOUR_CHARACTERS), spot.start)
    words = " ".join(found[0].split()) if found else ""
    caption = _CAPTION.search(words)
    return any_number(caption[0] if caption else words)


def any_number(text: str) -> str:
    """In clues and rules, 0 stands for any run of digits."""
    return _DIGITS.sub("0", text)


def is_numeric(text: str) -> bool:
    return 2 * sum(map(str.isdigit, text)) >= sum(map(str.isalnum, text))


def _place(spot: Spot) -> list[str]:
    steps = spot.path.split("/")
    own = 1 + (spot.step == TEXT)
    named = [step for step in steps[:-own] if is_named(step)]
    return [
        f"path:{spot.path}",
        f"tags:{only_tags(spot.path)}",
        *(f"ends:{'/'.join(steps[-own - extra :])}" for extra in range(3)),
        *(f"within:{step}" for step in named[-3:]),
    ]


def _order(spot: Spot, sheet: Sheet) -> list[str]:
    peers = sheet.by_tags[only_tags(spot.path)]
    clues = ["order:last"] if spot is peers[-1] else []
    if len(peers) <= 50:
        clues.append(f"order:number {peers.index(spot) + 1}")
        if spot is max(peers, key=lambda peer: peer.end - peer.start):
            clues.append("order:longest")
    # In a list of captioned rows, a row's first value is told from its others by its own siblings.
    if spot.parent and len(siblings := spot.parent.children) <= 50:
        clues.append(
            f"order:child {[child for child in siblings if child.step == spot.step].index(spot) + 1}"
        )
    return clues


def _wording(spot: Spot, sheet: Sheet) -> list[str]:
    following = _FIRST_WORDS.search(sheet.text, spot.end, spot.end + NEIGHBOUR_CHARACTERS)
    clues = [
        f"after:{caption_of(spot, sheet)}",
        f"before:{any_number(following[0][:12]) if following else ''}",
    ]
    size = spot.end - spot.start
    if 0 < size <= 300:
        text = sheet.shown(spot)
        clues.append(f"shape:{_LETTERS.sub('a', any_number(text))[:20]}")
        clues.append(f"size:{'a word' if size <= 5 else 'a line'}")
        if size > 3 and text in sheet.document.full_title:
            clues.append("text:part of the page's title")
    elif size:
        clues.append("text:long")
    if sheet.text.endswith(FULL_STOPS, spot.start, spot.end):
        clues.append("text:ends a sentence")
    clues += {f"holds:{child.step}" for child in spot.children[:3] if child.step != TEXT}
    return clues


def _looks(spot: Spot) -> list[str]:
    element = spot.parent if spot.step == TEXT else spot
    if element is None or element.node is None:
        return []
    attribute = element.node.attr
    clues = [f"looks:{name}={value[:80]}" for name in _LOOKS if (value := attribute(name))]
    if link := _LINK_START.match(attribute("href") or attribute("src") or ""):
        clues += [f"links:{link[0]}"] if link[0] else []
    return clues
