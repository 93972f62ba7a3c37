"""The pictures that belong to a page's main text."""

import re

from turbohtml import Element

from webgather.documents.addresses import normalise
from webgather.documents.layout import Layout

MAX_PICTURES = 50
MIN_SIDE_PIXELS = 80

# A page that loads its pictures late keeps a placeholder in `src`.
_SOURCES = ("data-src", "data-original", "data-lazy-src", "src")
_ORNAMENT = re.compile(r"icon|logo|spacer|blank|avatar|qrcode|emoji|button", re.I)


def picture_address(picture: Element, base: str) -> str | None:
    source = next(filter(None, map(picture.attr, _SOURCES)), "")
    return normalise(source, base) if source and not source.startswith("data:") else None


def main_pictures(layout: Layout, main: list[bool], headline_at: int, base: str) -> tuple[str, ...]:
    addresses: dict[str, None] = {}
    for position, picture in layout.pictures:
        if position <= headline_at or True not in main[max(position - 1, 0) : position + 1]:
            continue
        if (address := picture_address(picture, base)) and not is_ornament(picture, address):
            addresses[address] = None
            if len(addresses) == MAX_PICTURES:
                break
    return tuple(addresses)


def is_ornament(picture: Element, address: str) -> bool:
    sides = ((picture.attr(side) or "").removesuffix("px")[:9] for side in ("width", "height"))
    small = any(side.isdecimal() and int(side) < MIN_SIDE_PIXELS for side in sides)
    return small or _ORNAMENT.search(address.rpartition("/")[2]) is not None
