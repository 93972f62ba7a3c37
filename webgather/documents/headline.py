"""A page's headline, told from its site's and section's names by what the page shows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webgather.documents.byline import dates_a_publication
from webgather.documents.declared import HEADLINE, SITE_NAME, Declared
from webgather.documents.layout import Run
from webgather.documents.lines import one_line

MAX_TITLE_CHARACTERS = 300
MAX_LINES = 4
MAX_SECTION_CHARACTERS = 5
SEARCHED_RUNS = 1500

# Underscores and bars are surer separators than hyphens, which headlines have too.
_SEPARATORS = (
    re.compile(r"[|｜]|(?<![a-zA-Z\d_])_|_(?![a-zA-Z\d_])"),
    re.compile(
        r"\s[-–—·»>:/]{1,2}\s|(?<=[^\x00-\x7f])(?:-++|[－—](?<!——)(?!—))(?=\D)|-(?<!\d-)(?=[^\x00-\x7f])"
    ),
)
_SITE_ENDINGS = (
    *("大学", "大學", "学院", "學院", "研究所", "政府", "局", "厅", "廳"),
    *("网", "網", "网站", "網站", "公司", "频道", "頻道"),
)
_SECTION = re.compile(
    r"\w{0,2}(?:新[闻聞]|要[闻聞]|[动動][态態]|[资資][讯訊]|快[讯訊])|通知公告|公告通知|最新[消公][息告]"
)
# A heading may open as a label does (学术报告：…), but not with one of a byline's.
_LABELLED = re.compile(r"[:：。]$|^\w{2,4}[:：]")
_LABELLED_HEADING = re.compile(
    r"[:：。]$|^\w{0,2}(?:[来來]源|作者|[编編][辑輯]|[时時][间間]|日期|人|者)[:：]"
)
_BYLINE = re.compile(
    r"(?:[时時][间間]|日期) ?[:：] ?20\d\d|20\d\d\S{4,6} .{0,12}(?:[来來]源|作者|[点點][击擊])"
)
_BREAK = re.compile(r"<br ?/?>", re.I)
_MAKER = re.compile(r" ?[-_|] ?[Pp]owered [Bb]y .*")
_IGNORED = " #'\"‘’“”"
_UNTITLED = re.compile(
    r"[无無][标標][题題](?:文[档檔件])?|Untitled(?: Document| Page)?|New Page \d|新建网页 ?\d|Document"
)
_RANKS = {"h1": 3.0, "h2": 2.0, "h3": 1.6, "h4": 1.4}


class Headline(NamedTuple):
    text: str
    site_name: str
    position: int  # of the run that shows it; -1 when none does


def find_headline(full_title: str, declared: Declared, runs: list[Run]) -> Headline:
    site_name = declared.first_of(SITE_NAME)
    claims = [claim[:MAX_TITLE_CHARACTERS] for claim in declared.all_of(HEADLINE) if claim != site_name]
    claims = [one_line(_BREAK.sub("\n", claim)) for claim in claims]
    title = _own_part(claims[0] if claims else _MAKER.sub("", full_title), site_name)
    title = "" if _UNTITLED.fullmatch(title) else title
    runs = runs[:SEARCHED_RUNS]
    position = _shown_title([*claims, full_title], title, site_name, runs)
    if position >= 0:
        position, title = _with_other_lines(runs, position, [*claims, full_title])
    elif title.endswith(("...", "…")) and len(start := title.rstrip(".…")) > 5:
        uncut = (at for at, run in enumerate(runs) if run.text.startswith(start) and not run.anchors)
        if (position := next(uncut, -1)) >= 0:
            title = runs[position].text
    # Many sites give every page of a section one title.
    if (at := _above_byline(runs)) >= 0 and _is_better(runs, at, title, position):
        position, title = _with_other_lines(runs, at, [])
    elif position < 0:
        position = next((at for at, run in enumerate(runs) if _is_own_h1(run, site_name)), -1)
        if position >= 0 and (title in ("", site_name) or title.endswith(_SITE_ENDINGS)):
            position, title = _with_other_lines(runs, position, [])
    title = title[:MAX_TITLE_CHARACTERS].removesuffix(" #")
    if not site_name and title != full_title:
        parts = [part for piece in _parts(full_title) for part in _parts(piece)]
        site_name = next((part for part in reversed(parts) if part not in title and title not in part), "")
    return Headline(title, site_name, position)


def _is_better(runs: list[Run], at: int, title: str, position: int) -> bool:
    """Whether the heading over a byline beats the title, which is shown at `position`."""
    heading = runs[at].text
    if position >= 0 and abs(at - position) <= 4 and not _SECTION.fullmatch(title):  # it is only a subtitle
        return False
    is_sites_name = title.endswith(_SITE_ENDINGS) and (position < 0 or runs[position].box.level not in _RANKS)
    is_articles = heading not in title and any(dates_a_publication(run.text) for run in runs[at + 1 : at + 5])
    return len(heading) > len(title) or (
        is_sites_name and is_articles and len(heading) > MAX_SECTION_CHARACTERS
    )


def _shown_title(titles: list[str], own_part: str, site_name: str, runs: list[Run]) -> int:
    """The most prominent run that is one of the titles, or a good part of one."""
    titles = [_comparable(title) for title in titles]
    joined, own_part = "\n".join(titles), _comparable(own_part)
    best, best_score, longest = -1, 0.0, max(map(len, titles))
    for at in _like_titles(titles, len(own_part), runs):
        run = runs[at]
        text = run.text
        shown = _comparable(text)
        if len(shown) < 2 or shown not in joined or text == site_name:
            continue
        rank = _RANKS.get(run.box.level) or (1.5 if "tit" in run.box.names() else 1)
        if rank == 1 and len(text) * 2 < len(own_part):
            continue
        leads = any(title.startswith(shown) for title in titles)
        is_whole = (own_part and own_part in shown) or (leads and len(shown) * 2 >= len(own_part))
        if is_whole or (
            rank > 1 and not text.endswith(_SITE_ENDINGS) and (leads or len(shown) >= len(own_part))
        ):
            score = len(shown) * rank * (1 if leads else 0.6) * (0.5 if run.anchors else 1)
            if score > best_score:
                best, best_score = at, score
            if score > _RANKS["h2"] * longest and shown == own_part:  # an `h1` that has it all
                break
    return best


def _like_titles(titles: list[str], own_length: int, runs: list[Run]) -> Iterator[int]:
    """Comparing is slow, so most runs are ruled out first. A short one has to open a title."""
    joined, initials = "\n".join(titles), "".join([title[:1] for title in titles])
    initials += initials.upper() + _IGNORED
    shortest, longest = own_length // 2, 2 * max(map(len, titles))
    return (
        at
        for at, run in enumerate(runs)
        if (length := len(text := run.text)) <= longest
        and (length >= shortest or text[0] in initials)
        and ((opening := text[:5].replace(" ", "").lower()) in joined or not opening.isalnum())
    )


def _with_other_lines(runs: list[Run], at: int, titles: list[str]) -> tuple[int, str]:
    """A long headline is broken over lines by hand. Gives the last of them, and the whole."""

    def go_together(upper: Run, lower: Run) -> bool:
        if not titles:
            return upper.box is lower.box and upper.box.tag in _RANKS
        return any(
            lower.text in title and _comparable(upper.text + lower.text) in _comparable(title)
            for title in titles
        ) and (upper.box.path(), upper.anchors) == (lower.box.path(), lower.anchors)

    first = last = at
    while first > max(at - MAX_LINES, 0) and go_together(runs[first - 1], runs[first]):
        first -= 1
    while last + 1 < min(first + MAX_LINES, len(runs)) and go_together(runs[last], runs[last + 1]):
        last += 1
    return last, one_line("\n".join([run.text for run in runs[first : last + 1]]))


def _above_byline(runs: list[Run]) -> int:
    """The heading just over the first line that gives a date of publication."""
    dated = (
        at
        for at, run in enumerate(runs[:300])
        if not run.text.isascii() and "20" in (opening := run.text[:100]) and _BYLINE.search(opening)
    )
    byline_at = next(dated, 0)
    ranks = {
        at: _RANKS.get(run.box.level)
        or ("tit" in run.box.names().lower()) + (run.stressed == (run.text,)) / 2
        for at in range(max(byline_at - 4, 0), byline_at)
        if not (run := runs[at]).anchors
        and len(run.text) < 100
        and not (_LABELLED_HEADING if run.box.level in _RANKS else _LABELLED).search(run.text)
    }
    ranked = [at for at in reversed(ranks) if ranks[at]]
    return max(ranked, key=lambda at: (not _SECTION.fullmatch(runs[at].text), ranks[at]), default=-1)


def _own_part(title: str, site_name: str) -> str:
    """A title less the names of its section and site, which mostly follow the headline."""
    parts = [part for part in _parts(title) if part != site_name] or [title]
    parts = [part for part in parts if part.lower() not in ("首页", "首頁", "home")] or [site_name or title]
    pages = [part for part in parts if not part.endswith(_SITE_ENDINGS)] or parts
    longest = max(pages, key=len)
    if len(longest) < 2 * len(pages[0]):
        return pages[0]
    if _SEPARATORS[0].search(title):
        return longest
    start = max(title.find(pages[0]), 0)  # what looked like a separator is the headline's own
    return title[start : title.find(longest, start) + len(longest)]


def _parts(title: str) -> list[str]:
    for separator in _SEPARATORS:
        if len(parts := [part for part in map(str.strip, separator.split(title)) if part]) > 1:
            return parts
    return [title]


def _is_own_h1(run: Run, site_name: str) -> bool:
    return (
        run.box.level == "h1" and not run.anchors and run.text != site_name and "logo" not in run.box.path()
    )


def _comparable(text: str) -> str:
    for mark in _IGNORED:
        if mark in text:
            text = text.replace(mark, "")
    return text.lower()
