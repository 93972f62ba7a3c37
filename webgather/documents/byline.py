"""When a page was published, and by whom."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, tzinfo
from itertools import islice, pairwise

from turbohtml import Element

from webgather.documents.dates import read_time
from webgather.documents.declared import AUTHOR, PUBLISHED, Declared
from webgather.documents.layout import Run

MAX_BYLINE_CHARACTERS = 120
MAX_DATE_CHARACTERS = 20
RUNS_UNDER_HEADLINE = 14
ENTRY_BYTES = 24  # a link this long names a page, and not a source or a button
EARLIEST_YEAR = 1980

_HAS_TIME = re.compile(r"(?:19|20|1[01])\d\d|\d[月:]|[前日]|ago\b")
_PUBLISHED_LABEL = re.compile(
    r"[发發](?:[布佈表稿文]|[帖貼])(?:[时時][间間]|日期|[于於])|[Pp]ublished|[Pp]osted"
)
_PUBLICATION = re.compile(rf"(?:{_PUBLISHED_LABEL.pattern})\W{{0,3}}\d")
_OPENS_BYLINE = re.compile(rf"(?:{_PUBLISHED_LABEL.pattern}|[来來]源|作者) ?[:：]")
_SIGNED_MONTH = re.compile(r"(?:19|20)\d\d年\d\d?月(?=[号號刊]?$)")  # as a periodical's issue is named
_SIGNATURE = re.compile(
    r"年\w{1,2}月|作者|[记記]者|[发發][布佈表]|[撰供]稿|文[/／]|Posted|Published|^20\d\d\W\d\d?\W\d\d?$"
)
_MINUTE = re.compile(r"\d \d\d?:\d\d")  # a post's time, where a banner would have a weekday
_NO_PERSON = re.compile(r"/|\.(?:com|cn|net|org)|[网網]|公司|^[a-z]+$")
_OTHER_TIME = re.compile(
    r"今天是|今日是|[当當]前[时時][间間]|today is|截止|deadline|©|copyright|joined|注册|註冊|出生"
    r"|(?:[会會][议議]|[讲講]座|活[动動]|[报報][告名]|考[试試])[时時][间間]",
    re.I,
)
_SENTENCE = re.compile(
    r"[，；](?!(?:[\w，]{2,12} )?\w{2,4}[:：])|[。！？]|[a-z]{2} [a-z]+ [a-z]+ [a-z]+ [a-z]"
)
_DATE_IN_ADDRESS = re.compile(r"[/t_-]((?:19|20)\d\d)[/-]?([01]\d)[/-]?([0-3]\d)(?:[/_.-]|$)")
# A name may be missing, or run into the label after it.
_NEXT_LABEL = (
    r"(?:文章|信息|稿件|新[闻聞])?[来來]源|[发發][布佈表]|(?:更新|添加|[录錄]入)?(?:[时時][间間]|日期)"
    r"|[点點][击擊]|[浏瀏][览覽]|[阅閱][读讀]|[审審]核|[摄攝]影|[访訪][问問]|供稿|出[处處]"
    r"|(?:[责責]任|[见見实實][习習])?[编編][辑輯]|[责責][编編]"
)
_NAME = (
    rf" ?(?!{_NEXT_LABEL})([A-Z][a-z]+(?: [A-Z][a-z]+){{1,2}}|[^\0-\x7f\W] [^\0-\x7f\W]|[\w·、]{{2,20}}?)"
    rf"(?=$|[^\w·、]|{_NEXT_LABEL}|[报報][道導])"
)
_CHINESE_AUTHOR = re.compile(
    rf"(?:(?:作者|撰稿人?|撰文|供稿|[记記]者) ?[:：/／]|(?<!\w)文(?: ?[/／|｜]|(?<!^\w 文)：)"
    rf"|(?:[记記]者|通[讯訊][员員]) |(?<!答)[记記]者(?=\w{{2,4}}[/／])){_NAME}"
)
_POSTER = re.compile(rf"[发發][布佈][者人] ?[:：]{_NAME}")
_ENGLISH_AUTHOR = re.compile(
    r"(?:^|\b(?:[Ww]ritten|[Pp]osted) |^(?:Posted|Published) .{1,30}? |[|·•] )"
    r"(?:[Bb][Yy]:?|Author:) "
    r"((?:(?![A-Z][a-z]+\.? \d\d?\b,? 20)[A-ZÀ-Þ][\w.'’-]*+(?: and | |$|(?=,))){1,6})"
)


def byline_texts(runs: list[Run], main: list[bool], headline_at: int) -> list[str]:
    """The short lines where a byline may be, the likeliest first."""
    if not runs:
        return []
    shown = [at for at, is_main in enumerate(main) if is_main] or [max(headline_at, 0)]
    first, last = shown[0], shown[-1]
    under = headline_at + 1 if headline_at >= 0 else max(first - 3, 0)
    opening = [runs[at] for at in shown[:8]]
    if sum(len("".join(run.anchors).encode()) > ENTRY_BYTES and _is_entry(run) for run in opening) >= 3:
        return []  # a list, whose dates are its entries'
    # Once the text is under way, a date is something that it speaks of.
    sentences = (at for at in shown if at >= under and runs[at].text.endswith(("。", ".")))
    begun = next(islice(sentences, 1, None), len(runs))
    places = [
        *range(under, min(under + RUNS_UNDER_HEADLINE, begun)),
        *range(max(first - 5, under), first + 2),
    ]
    # A forum has no headline, and each post's label follows it.
    places += islice(
        (at for at in shown[:60] if headline_at < 0 and _PUBLISHED_LABEL.search(runs[at].text)), 1
    )
    closing = range(max(last - 2, under), min(last + 4, len(runs)))
    places += (
        at for at in closing if not main[at] or _SIGNATURE.search(runs[at].text[:MAX_BYLINE_CHARACTERS])
    )
    if headline_at > 0 and _dates_what_follows(runs[headline_at - 1], runs[headline_at]):
        places.append(headline_at - 1)
    nearby = (runs[at] for at in dict.fromkeys(places) if at < len(runs))
    return _tabled_date(runs, headline_at) + [
        run.text
        for run in nearby
        if len(run.text) <= MAX_BYLINE_CHARACTERS and not _is_entry(run) and run.box.level != "pre"
    ]


def dates_a_publication(text: str) -> bool:
    """As an article's byline does, and neither a column's heading nor a lecture's time."""
    return _PUBLICATION.search(text, 0, MAX_BYLINE_CHARACTERS) is not None


def _dates_what_follows(line: Run, headline: Run) -> bool:
    """As opposed to today's date in a site's banner."""
    text, around = line.text[:MAX_BYLINE_CHARACTERS], line.box.parent
    in_article = around is not None and around is headline.box.parent and around.tag in ("article", "header")
    return bool(
        _MINUTE.search(text)
        or _PUBLISHED_LABEL.match(text)
        or (in_article and len(text) <= MAX_DATE_CHARACTERS and not line.anchors)
    )


def _tabled_date(runs: list[Run], headline_at: int) -> list[str]:
    """An official document has a table of facts by its headline, with each label in a cell of its own."""
    near = runs[max(headline_at - RUNS_UNDER_HEADLINE, 0) : headline_at + 2 * RUNS_UNDER_HEADLINE]
    rows = [
        label.text + value.text
        for label, value in pairwise(near)
        if len(label.text) < 7
        and label.text[0] in "发發"
        and _PUBLISHED_LABEL.match(label.text)
        and value.text[0].isdigit()
    ]
    return sorted(rows, key=lambda row: row[1] == "文")[:1]  # 发文 is its issue, which may be earlier


def _is_entry(run: Run) -> bool:
    """A date in a list of links is another page's."""
    anchor = max(run.anchors, key=len, default="")
    if not anchor or _HAS_TIME.search(anchor) or anchor.startswith("http") or _OPENS_BYLINE.match(run.text):
        return False
    return run.box.level == "li" or (len(anchor.encode()) > ENTRY_BYTES and len(anchor) * 3 > len(run.text))


def publication_time(
    time_tags: list[Element], declared: Declared, bylines: list[str], url: str, now: datetime, zone: tzinfo
) -> datetime | None:
    def first_time(texts: Iterable[str]) -> datetime | None:
        times = (read_time(text[:MAX_BYLINE_CHARACTERS], now, zone) for text in texts)
        latest = now + timedelta(days=1)
        return next((time for time in times if time and time.year >= EARLIEST_YEAR and time <= latest), None)

    dated = [text for text in bylines if _HAS_TIME.search(text) and not _OTHER_TIME.search(text)]
    own_parts = (_OTHER_TIME.split(text, 1)[0] for text in bylines)
    labelled = [
        text[found.start() :]
        for text in own_parts
        if (found := _PUBLISHED_LABEL.search(text)) and _HAS_TIME.search(text)
    ]
    shown = first_time(labelled[:1]) or first_time([text for text in dated if not _SENTENCE.search(text)])
    stated = first_time(declared.all_of(PUBLISHED))
    if shown and not stated and time_tags:
        marked = first_time(_marked_times(time_tags, ""))
        stated = marked if marked and marked.date() == shown.date() else None
    if stated and shown and stated.date() == shown.date() and not (stated.hour or stated.minute):
        return shown  # the same day, with its hour
    months = (f"{found[0]}1日" for text in dated if (found := _SIGNED_MONTH.search(text)))
    return stated or shown or first_time(_marked_times(time_tags, url)) or first_time(months)


def author_of(declared: Declared, bylines: list[str], full_title: str) -> str:
    """The `author` meta often names the site or its maker, so a byline comes before it."""
    if structured := declared.first_of(AUTHOR[:1]):
        return structured[:MAX_BYLINE_CHARACTERS]
    for text in bylines:
        if found := (not text.isascii() and _CHINESE_AUTHOR.search(text)) or _ENGLISH_AUTHOR.search(text):
            return found[1].removesuffix(" and ").strip()
    if poster := _POSTER.search("|".join(bylines)):
        return poster[1]
    maker = declared.get("generator", "").partition(" ")[0]
    names = (
        name
        for name in declared.all_of(AUTHOR)
        if name not in full_title and not _NO_PERSON.search(name) and not (maker and maker in name)
    )
    return next(names, "")[:MAX_BYLINE_CHARACTERS]


def _marked_times(times: list[Element], url: str) -> Iterator[str]:
    if len(times) <= 2:  # more of them date the items of a list
        yield from (node.attr("datetime") or node.text for node in times)
    if found := _DATE_IN_ADDRESS.search(url):
        yield "-".join(found.groups())
