"""Ranking, pins, collapsing and paging."""

from datetime import timedelta

from tests.support.pages import NOON, page
from webgather.profiles.fingerprint import fingerprint
from webgather.search import scoring

FILLER = "Some other matters are set out at length here. " * 4
NOTICE = "seminar on glaciers in hall three"


def copy(name, text):
    return page(name, text, fingerprint=fingerprint("", [text], None))


def pages():
    return [
        page("in-text", f"{FILLER}\nquartz", title="Minerals"),
        page("in-heading", f"{FILLER}\nquartz", title="Minerals", descriptor={"level1": ["quartz"]}),
        page("in-title", f"{FILLER}\nminerals", title="Quartz"),
        page("in-menu", FILLER, title="Minerals", body=f"quartz\n{FILLER}"),
        page("apart", f"{FILLER}Granite is hard. {FILLER}A quarry is deep."),
        page("together", f"{FILLER}A granite quarry is deep. {FILLER}It is hard."),
        page("tags", "板蓝根 感冒药 中成药 颗粒剂 网上药店 热门商品 今日推荐 健康专题 品牌大全 最新活动"),
        page(
            "explained",
            "板蓝根是一味中药，性寒，味苦，常用来清热，也用来利咽，孕妇服用之前，应当问医生，不宜久服。",
        ),
        page("lonely", "basalt columns"),
        page("cited", "basalt pillars", inlinks=200),
        page("unlinked", "marble floors"),
        page("anchored", "marble stairs", anchors=("the marble",)),
        page("", "欢迎光临", id="home", title="首页", site_name="物理学院", body="物理学院\n欢迎光临"),
        page("news", "物理学院举办了讲座，物理学院的师生参加。", title="物理学院举办讲座"),
        *(
            page(f"menu{n}", f"通知{n}", body=f"物理学院\n通知{n}", at=NOON - timedelta(days=n))
            for n in range(45)
        ),
        *(copy(f"mirror{n}", NOTICE) for n in range(40)),
        copy("other-hall", NOTICE.replace("three", "four")),
    ]


def test_a_title_outranks_a_heading_the_text_and_a_menu(engine):
    assert engine.ranked("quartz") == ["in-title", "in-heading", "in-text", "in-menu"]


def test_words_close_together_rank_higher(engine):
    assert engine.ranked("quarry granite") == ["together", "apart"]


def test_inlinks_and_anchors_lift_a_page(engine):
    assert engine.ranked("basalt") == ["cited", "lonely"]
    assert engine.ranked("marble") == ["anchored", "unlinked"]


def test_the_page_that_the_query_names_comes_before_mentions(engine):
    assert engine.ranked("物理学院")[:2] == ["home", "news"]


def test_date_order_is_newest_first(engine):
    assert engine.ranked("物理学院 通知", sort="date", limit=45) == [f"menu{n}" for n in range(45)]


def test_pages_of_any_size_give_one_order_without_gaps_or_repeats(engine):
    whole = engine.ranked("物理学院", limit=100)
    assert len(set(whole)) == 47
    answers = [engine.answer("物理学院", limit=7, page=number) for number in range(1, 9)]
    assert [result.id for answer in answers for result in answer.results] == whole
    assert [answer.has_more for answer in answers] == [True] * 6 + [False] * 2


def test_copies_collapse_but_are_counted_and_can_be_shown(engine):
    answer = engine.answer("glaciers")
    assert answer.total == 41
    assert sorted(len(result.duplicates) for result in answer.results) == [0, 39]
    assert not answer.has_more
    assert len(engine.ranked("glaciers", collapse=False, limit=50)) == 41


def test_pins_come_first_in_their_order_and_obey_filters(engine):
    urls = ["http://example.edu.cn/lonely", "http://example.edu.cn/gone", "HTTP://example.edu.cn/in-menu"]
    pinning = engine.configured("search", pins={"Quartz": urls})
    answer = pinning.answer("ＱＵＡＲＴＺ")
    assert [(result.id, result.pinned) for result in answer.results[:3]] == [
        ("lonely", True),
        ("in-menu", True),
        ("in-title", False),
    ]
    assert answer.total == len(answer.results) == 5
    assert pinning.ranked("quartz -basalt")[0] == pinning.ranked("quartz", mode="exact")[0] == "in-menu"


def test_sentences_come_before_a_list_of_tags(engine):
    assert engine.ranked("板蓝根") == ["explained", "tags"]


def test_characters_too_common_to_score_cost_no_partial_match(engine, monkeypatch):
    question = "板蓝根的服用禁忌"
    before = engine.ranked(question)
    monkeypatch.setattr(scoring, "COMMON_PAGES", 0)
    monkeypatch.setattr(scoring, "COMMON_SHARE", 0)
    assert engine.ranked(question) == before == ["explained", "tags"]
