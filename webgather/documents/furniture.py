"""What surrounds a page's own text: menus, footers, comments, teasers and small print."""

import re
from collections import defaultdict
from functools import lru_cache
from importlib.resources import files
from itertools import accumulate, groupby
from operator import itemgetter

from webgather.documents.boxes import Box
from webgather.documents.layout import Layout

MIN_ARTICLE_BYTES = 400
INSET_RUN_BYTES = 25
MAX_TEASER_RUNS = 6
MAX_TEASER_PROSE_BYTES = 600
MAX_SMALL_PRINT_RUNS = 12

_TAGS = frozenset(("nav", "aside", "footer", "button", "figcaption", "dialog", "menu"))
_WORDS = re.sub("#.*", "", files(__package__).joinpath("furniture.txt").read_text("utf-8")).split()
_LISTED = sorted(word.removesuffix("*") if word.endswith("*") else f"{word} " for word in _WORDS)
# Grouped by their first letters, so that a word is compared with few of them.
_NAME = re.compile(
    " (?:{})".format(
        "|".join(
            f"{first}(?:{'|'.join(word[1:] for word in words)})"
            for first, words in groupby(_LISTED, itemgetter(0))
        )
    ).encode()
)
_BORROWED = re.compile(r"\s(?:tag|category|has|with|no)-\S*")  # blogs copy a post's tags into its classes
_CAPITAL = re.compile("(?<=[a-z])(?=[A-Z])")
_LETTERS = bytes(
    byte if byte in range(ord("a"), ord("z") + 1) else ord(" ") for byte in bytes(range(256)).lower()
)
_FOOTERS = frozenset(("footer", "foot", "site-footer", "copyright", "disclaimer", "contentinfo"))
_COMMENTS = re.compile(r"\s(?:post-?|user-?)?comment(?!ary)")
_LABEL = re.compile(
    r"[【\[(（]?(?:(?P<heading>(?:免[责責]|版[权權]|法律|本[站网網])[声聲]明|Disclaimer|DISCLAIMER)(?:$|[:：】\]])"
    r"|[^\0-\x7f]{0,4}[声聲]明[:：】]|版[权權]所有|Copyright (?:©|\([cC]\)|\d)|©|All [Rr]ights [Rr]eserved"
    r"|(?:[责責]任)?[编編][辑輯] ?[:：]|[责責][编編]|[上下]一[篇条條]"
    r"|分享到|[扫掃]一[扫掃]|打印本[页頁]|[关關][闭閉]窗口)"
)
# Matching is slow, so these are ruled out first. Add here the initial of a new English label.
_OPENS_NO_LABEL = frozenset(map(chr, range(128))) - set("ACD[(")
_LEGAL_WORD = re.compile(
    r"本[网網站]|版[权權]|[转轉][载載]|不承[担擔]|法律[责責]任|[仅僅]供[参參]考|不代表|[书書]面授[权權]|侵[权權]|ICP[备备证備]|[许許]可[证證]"
)
_ENGLISH_LEGAL_WORDS = ("his site", "his website", " liab", " warrant", "ights reserved", "informational")


def furniture_boxes(layout: Layout, prose: list[int], headline_at: int) -> list[Box]:
    """Those whose markup says that they are furniture."""
    before = list(accumulate(prose, initial=0))
    suspects, certain = _suspects(layout.boxes, before, headline_at)

    def said_in(box: Box) -> int:
        return before[box.end] - before[box.start]

    articles = [box for box in layout.boxes if box.tag == "article"]
    own = next((box for box in articles if box.start <= headline_at < box.end), None)
    if own and said_in(own) > MIN_ARTICLE_BYTES:
        certain += [box for box in articles if box.end <= own.start or own.end <= box.start]
    # A wrapper named for a part of it, as "sidebar-layout" is, has the headline or most of the text.
    text_bytes = before[-1] - max(map(said_in, certain), default=0)
    likely = [box for box in suspects if said_in(box) * 2 <= text_bytes]
    if any(map(_is_inset, likely)):
        columns = {run.box.parent for run, size in zip(layout.runs, prose, strict=True) if size}
        likely = [
            box
            for box in likely
            if not (
                _is_inset(box)
                and box.parent in columns
                and said_in(box) > INSET_RUN_BYTES * (box.end - box.start)
            )
        ]
    return certain + likely


def _suspects(boxes: list[Box], prose_before: list[int], headline_at: int) -> tuple[list[Box], list[Box]]:
    """The boxes whose tags or names suggest furniture, and those whose tags or names leave no doubt."""
    suspects, certain = [], []
    settled_from = len(prose_before)  # the many items of a menu or a footer need no look of their own
    for box in reversed(boxes):
        if box.start >= settled_from or box.start <= headline_at < box.end:
            continue
        names = box.names()
        if box.tag not in _TAGS and not (names and _names_furniture(names)):
            continue
        if (
            prose_before[box.start] == prose_before[box.end]
            or box.tag == "footer"
            or not _FOOTERS.isdisjoint(names.split())
            or (prose_before[box.start] and _COMMENTS.search(f" {names.lower()}"))
        ):
            certain.append(box)
            settled_from = box.start
        else:
            suspects.append(box)
    return suspects, certain


def small_print(layout: Layout) -> set[int]:
    """The runs that are credits, disclaimers and the like, by their words."""
    found: set[int] = set()
    for at, run in enumerate(layout.runs):
        if (
            run.text[0] not in _OPENS_NO_LABEL
            and (label := _LABEL.match(run.text))
            and (box := run.box).level != "pre"
        ):
            found.add(at)
            box = box if box.end > at + 1 else box.parent or box
            if label["heading"] and box.start == at and box.end - at <= MAX_SMALL_PRINT_RUNS:
                found.update(range(at, box.end))
    return found


def is_legalese(text: str) -> bool:
    if text.isascii():
        return sum(word in text for word in _ENGLISH_LEGAL_WORDS) >= 2
    return ("本" in text or "ICP" in text or "权" in text) and len(set(_LEGAL_WORD.findall(text))) >= 2


def teasers(layout: Layout, prose: list[int], linked: list[bool], headline_at: int) -> set[int]:
    """The runs of boxes that come three or more in a row, each a link to a page and a taste of it."""
    alike: defaultdict[tuple[Box | None, str], list[Box]] = defaultdict(list)
    for box in layout.boxes:
        start, end = box.start, box.end
        if not 2 <= end - start <= MAX_TEASER_RUNS or not (linked[start] or linked[start + 1]):
            continue
        if not start <= headline_at < end and 0 < sum(prose[start:end]) <= MAX_TEASER_PROSE_BYTES:
            alike[box.parent, box.tag].append(box)
    return {
        at for boxes in alike.values() if len(boxes) >= 3 for box in boxes for at in range(box.start, box.end)
    }


def _is_inset(box: Box) -> bool:
    """Books set boxed notes among their paragraphs, under the name of a site's side column."""
    return box.classes() == "sidebar"


@lru_cache(4096)
def _names_furniture(names: str) -> bool:
    return _has_listed_word(f" {names} ") and _has_listed_word(_BORROWED.sub("", f" {names} "))


def _has_listed_word(names: str) -> bool:
    if not names.islower():
        names = " ".join(_CAPITAL.split(names))
    return _NAME.search(names.encode("ascii", "replace").translate(_LETTERS)) is not None
