"""Which of a page's runs are its main text.

Prose counts for a box, and links and furniture count against it. The best box near the headline
holds the text, which is then cleared of what clings to its edges.
"""

import re
from itertools import compress

from webgather.documents.boxes import Box
from webgather.documents.byline import dates_a_publication
from webgather.documents.layout import Layout
from webgather.documents.measures import SENTENCE_END, Page, measured

LIST_PROSE_BYTES = 600  # the most that a list says besides its entries
MENU_ITEM_BYTES = 20
SHORT_LINE_WORTH = 0.2
CLUTTER_COST = 0.5
MAX_CLUTTER_BYTES = 60  # a longer run costs no more
HALVING_DISTANCE = 600  # so much clutter between the headline and a box halves the box's worth

# A bare date is a byline, but "时间：…" alone may be that of the lecture which the page announces.
_BYLINE = re.compile(
    r"^(?:19|20)\d\d ?[-/.年][\d\s:/.月日上下午-]*+$"
    r"|[发發][布佈表稿]\w{1,2}[:： ]|[来來]源[:： ]|作者[:：]|字[体體号號][:：︰]"
    r"|(?:[点點][击擊]|[浏瀏][览覽]|[阅閱][读讀])\w{0,2}[:：]|\d ?\d\d:\d\d:\d\d"
    r"|^[Bb]y [A-Z]|^(?:[A-Z][a-z]+\W+){1,3}\d\d?, 20\d\d"
)
_FURTHER_READING = re.compile(r"相[关關]|推[荐薦]|[热熱][门門点點]|最新|友情|Related|More ")


def main_runs(layout: Layout, headline_at: int) -> list[bool]:
    if not layout.runs:
        return []
    page = measured(layout, headline_at)
    main = [False] * len(page.runs)
    for at in page.messages or _article_or_listing(page, layout.boxes):
        main[at] = True
    return main


def _article_or_listing(page: Page, boxes: list[Box]) -> list[int]:
    places = _article(page, _with_fellow_paragraphs(page, _best_box(page, boxes)))
    if not _is_list(page, places):
        return places + _contents_after(page, places)
    return _wordless_notice(page) or _listing(page)


def _best_box(page: Page, boxes: list[Box]) -> Box:
    worth = cost = 0.0
    worth_before, cost_before = [worth], [cost]
    for size, prose, clutter in zip(page.sizes, page.prose, page.clutter, strict=True):
        if clutter:
            charge = (size if size < MAX_CLUTTER_BYTES else MAX_CLUTTER_BYTES) * CLUTTER_COST
            worth, cost = worth - charge, cost + charge
        else:
            worth += prose or size * SHORT_LINE_WORTH
        worth_before.append(worth)
        cost_before.append(cost)
    totals = [worth_before[box.end] - worth_before[box.start] for box in boxes]
    richest = totals.index(max(totals))
    if (headline_at := page.headline_at) < 0 or totals[richest] <= 0:
        return boxes[richest]

    def score(at: int) -> float:
        if boxes[at].end <= headline_at + 1:
            return totals[at] / 5
        distance = cost_before[boxes[at].start] - cost_before[headline_at]
        return totals[at] / (1 + max(distance, 0) / HALVING_DISTANCE)

    least = score(richest)  # no box scores more than its total
    return boxes[max([at for at, total in enumerate(totals) if total >= least], key=score)]


def _with_fellow_paragraphs(page: Page, box: Box) -> Box:
    """Many attachments may cost a notice more than all its paragraphs but one are worth."""
    if box.tag != "p" or not box.parent:
        return box
    beside = (at for at in (box.start - 1, box.end) if 0 <= at < len(page.runs))
    is_among = any(
        page.prose[at] and not page.clutter[at] and page.runs[at].box.parent is box.parent for at in beside
    )
    return box.parent if is_among else box


def _article(page: Page, box: Box) -> list[int]:
    start, end = box.start, box.end
    if start <= page.headline_at < end - 1:
        above, below = sum(page.prose[start : page.headline_at]), sum(page.prose[page.headline_at + 1 : end])
        if above * 2 <= below:
            start = page.headline_at + 1
    end = _end_of_text(page, start, end)
    own = [at for at in range(start, end) if not page.clutter[at] and at != page.headline_at]
    bylines = {page.headline_at, *(at for at in own[:4] if _is_byline(page.runs[at].text))}
    first = next((at for at in own if at not in bylines), None)
    if first is None:
        return []
    return [
        at
        for at in range(first, own[-1] + 1)
        if at not in bylines
        and not page.furniture[at]
        and (not page.linked[at] or _belongs_in_text(page, at))
    ]


def _end_of_text(page: Page, start: int, end: int) -> int:
    """After the last paragraph that is set like most of the text, the first clutter ends it."""
    if True not in page.clutter[start:end]:
        return end
    said = [at for at in compress(range(start, end), page.prose[start:end]) if not page.clutter[at]]
    settings = [_setting(page.runs[at].box) for at in said]
    sizes = dict.fromkeys(settings, 0)
    for at, setting in zip(said, settings, strict=True):
        sizes[setting] += page.prose[at]
    usual = sum(sizes.values()) / 4
    last = max(
        (at for at, setting in zip(said, settings, strict=True) if sizes[setting] >= usual), default=end
    )
    for at in range(last + 1, end - 1):
        if page.furniture[at] or (
            page.clutter[at] and page.clutter[at + 1] and not _belongs_in_text(page, at)
        ):
            return at
    return end


def _setting(box: Box) -> tuple[str, ...]:
    parent = box.parent or box
    return parent.tag, parent.classes(), box.tag, box.classes()


def _belongs_in_text(page: Page, at: int) -> bool:
    """A link inside the text is part of it when it is a cell, a line of code or a heading over prose."""
    level = page.runs[at].box.level
    if level in ("td", "th"):
        return page.sizes[at] < 2 * MENU_ITEM_BYTES and not all(page.linked[max(at - 1, 0) : at + 2])
    return level == "pre" or (level.startswith("h") and not page.clutter[at + 1] and not page.linked[at - 1])


def _is_byline(text: str) -> bool:
    short = len(text) < 100 and text[-1] not in SENTENCE_END and "，" not in text
    return short and _BYLINE.search(text) is not None


def _is_list(page: Page, article: list[int]) -> bool:
    """A list or a home page has links where an article would have its text."""
    size = sum(page.sizes[at] for at in article)
    first_prose = next((at for at in article if page.prose[at]), -1)
    if size > LIST_PROSE_BYTES or (
        0 <= page.headline_at < first_prose and sum(page.linked[page.headline_at : first_prose]) < 8
    ):
        return False
    listed = sum(
        size
        for size, clutter, aside in zip(page.sizes, page.clutter, page.furniture, strict=True)
        if clutter and not aside and size >= MENU_ITEM_BYTES
    )
    return not article or listed > 3 * size


def _contents_after(page: Page, article: list[int]) -> list[int]:
    """A few undated words straight before many links introduce them, as in a table of contents."""
    start = article[-1] + 1
    end = next((at for at in range(start, len(page.runs)) if page.furniture[at]), len(page.runs))
    following = page.clutter[start : min(start + 10, end)]
    listed, said = sum(page.sizes[start:end]), sum(page.sizes[at] for at in article)
    if len(following) < 4 or following.count(False) > 2 or listed < 2 * said:
        return []
    opening = page.runs[max(min(page.headline_at, article[0]), 0) : start + 2]
    return (
        []
        if any(_is_byline(run.text) or _FURTHER_READING.match(run.text) for run in opening)
        else list(range(start, end))
    )


def _wordless_notice(page: Page) -> list[int]:
    """A headline and a byline over a picture, a PDF or attachments, with other pages' links beside it."""
    if (at := page.headline_at) < 0:
        return []
    labels = [place for place, run in enumerate(page.runs) if dates_a_publication(run.text)]
    if len(labels) != 1 or not at < labels[0] <= at + 3 or True in page.linked[at : labels[0] + 1]:
        return []
    following = range(labels[0] + 1, (page.runs[at].box.parent or page.runs[at].box).end)
    own = []
    for place in following:
        if page.furniture[place] or _FURTHER_READING.match(page.runs[place].text):
            break
        own.append(place)
    return [place for place in own if not _is_byline(page.runs[place].text)] or [at]


def _listing(page: Page) -> list[int]:
    """All but the furniture, and the menus of short links at the top and bottom."""
    places = [at for at, aside in enumerate(page.furniture) if not aside] or list(range(len(page.runs)))
    entries = [
        at
        for at in places
        if len(max(page.runs[at].anchors, key=len, default="").encode()) >= MENU_ITEM_BYTES
    ]
    if len(entries) < 3:
        return places
    return [at for at in places if entries[0] <= at <= entries[-1] + 1 or page.prose[at]]
