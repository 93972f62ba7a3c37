"""An article's paragraphs, with its pictures where the original has them."""

from collections import defaultdict
from typing import NamedTuple

from search_ui.site.markup import read_stored
from webgather.records.capture import Capture
from webgather.records.profile import Profile
from webgather.templates.spots import Sheet

MAX_PARSED_BYTES = 300_000  # the pictures of a larger page come after its text
MAX_TEXT_CHARACTERS = 200_000
OPENING_CHARACTERS = 12  # of the line before a picture


class Passage(NamedTuple):
    text: str = ""
    picture: str = ""
    is_heading: bool = False


def pictures_of(profile: Profile) -> list[str]:
    return [address for address in profile.images if address.startswith(("http://", "https://"))]


def passages(profile: Profile, capture: Capture | None) -> list[Passage] | None:
    """None if the site asks that no copy be shown."""
    opening, forbids_archive = read_stored(capture if profile.filetype == "html" else None, MAX_PARSED_BYTES)
    if forbids_archive:
        return None
    text = (
        profile.text if len(profile.text) <= MAX_TEXT_CHARACTERS else profile.text[:MAX_TEXT_CHARACTERS] + "…"
    )
    lines = [line for line in text.split("\n") if line and line != profile.title]
    document = opening if capture and len(capture.body) <= MAX_PARSED_BYTES else None
    headings = {block.text for block in document.blocks if block.tag[0] == "h"} if document else set()
    pictures = pictures_of(profile)
    positions = _positions(Sheet(document), lines) if document and pictures else {}
    before: dict[int, list[Passage]] = defaultdict(list)
    for address in pictures:
        before[positions.get(address, len(lines))].append(Passage(picture=address))
    shown = [
        each for at, line in enumerate(lines) for each in (*before[at], Passage(line, "", line in headings))
    ]
    return shown + before[len(lines)]


def _positions(sheet: Sheet, lines: list[str]) -> dict[str, int]:
    """For each picture, how many of the lines come before it."""
    starts, position = [], 0
    for line in lines:
        position = max(position, sheet.text.find(line[:OPENING_CHARACTERS], position))
        starts.append(position)
    return {
        sheet.shown(spot): sum(start < spot.start for start in starts)
        for spot in reversed(sheet.by_kind["img"])
    }
