from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from tests.support import campus
from tests.support.pages import NOON, address, knowledge, page
from tests.templates.news_sites import article, portal
from webgather.profiles.terms import index_terms
from webgather.records.page import Entry

ATOM = "{http://www.w3.org/2005/Atom}"


def story(number, host="example.edu.cn", hours=0, html=None, text=None, **fields):
    """An article that is `number` hours old."""
    written, url = article(number), f"http://{host}/{number}"
    known = {"title": written.title, "published_at": NOON - timedelta(hours=number + hours), "url": url}
    made = page(str(number), text or written.values["text"], **known | fields)
    capture = replace(made.capture, url=url, body=(html or portal(written)).encode())
    profile = made.entry.profile
    entry = Entry(profile, index_terms(profile, knowledge()))
    return replace(made, capture=capture, visit=replace(made.visit, url=url), entry=entry)


@pytest.fixture
def reader(settings):
    """Store some pages, and get a function that asks for a path."""
    with campus.application(settings) as app:

        def having(*pages):
            app.extensions["backend"].store.write(pages)
            app.extensions["backend"].store.flush()
            return app.test_client().get

        yield having


def headlines(response):
    return [link.text() for link in LexborHTMLParser(response.text).css(".story h2 a")]


def test_the_newest_articles_come_first_and_by_category_and_source(reader):
    get = reader(
        story(2, category="sports"),
        story(1, "other.example"),
        story(3, published_at=None),
        story(4, published_at=datetime.now(UTC) + timedelta(days=30)),
    )
    assert headlines(get("/reader/")) == [article(1).title, article(2).title]
    assert headlines(get("/reader/?category=sports")) == [article(2).title]
    assert headlines(get("/reader/?site=other.example")) == [article(1).title]


def test_a_story_that_several_sites_carry_has_one_entry_and_a_namesake_has_its_own(reader):
    reprint = story(1, "other.example", title="转载", text=article(1).values["text"] + "\n责任编辑：某某")
    response = reader(story(1, hours=2), reprint, story(8, "third.example", title=article(1).title))(
        "/reader/"
    )
    assert headlines(response) == [article(1).title] * 2
    assert [link.text() for link in LexborHTMLParser(response.text).css(".story .facts a")] == [
        "other.example"
    ]


def test_paging_shows_each_story_once_even_when_its_copy_is_on_the_next_page(reader):
    get = reader(
        *(story(number, title=f"第{number}篇") for number in range(45)), story(15, "other.example", hours=9)
    )
    seen, path = [], "/reader/"
    while path:
        tree = LexborHTMLParser(get(path).text)
        seen += [link.attributes["href"].rpartition("/")[2] for link in tree.css(".story h2 a")]
        path = (older := tree.css_first("[rel=next]")) and older.attributes["href"]
    assert seen == [str(number) for number in range(45)]


def test_an_article_is_text_with_its_pictures_in_place_and_sends_no_referrer(reader):
    html = '<p>First &lt;script&gt; words</p><img src="/a.png"><p>Last words</p>'
    images = (address("a.png"), "javascript:alert(1)")
    get = reader(story(1, html=html, text="First <script> words\nLast words", images=images))
    response = get("/reader/article", query_string={"url": address("1")})
    shown = LexborHTMLParser(response.text).css(".words > *")
    assert [each.attributes.get("src") or each.text() for each in shown] == [
        "First <script> words",
        address("a.png"),
        "Last words",
    ]
    assert response.headers["Referrer-Policy"] == "no-referrer"


def test_a_site_that_forbids_copies_is_only_linked_to(reader):
    get = reader(story(1, html='<meta name="robots" content="noarchive">'))
    text = get("/reader/article", query_string={"url": address("1")}).text
    assert article(1).paragraphs[0] not in text
    assert f'href="{address("1")}"' in text


def test_the_feed_has_the_stories_and_outsiders_get_nothing_restricted(reader):
    get = reader(story(1, title="A & B\x0b"), story(2, "inner.example", restricted=True))
    outsider = {"environ_overrides": {"REMOTE_ADDR": "203.0.113.9"}}

    def titles(**visitor):
        feed = ElementTree.fromstring(get("/reader/feed.atom", **visitor).data)
        return [entry.findtext(f"{ATOM}title") for entry in feed.iter(f"{ATOM}entry")]

    assert titles() == ["A & B", article(2).title]
    assert titles(**outsider) == ["A & B"]
    assert "inner.example" not in get("/reader/", **outsider).text
    assert get("/reader/article?url=http://inner.example/2", **outsider).status_code == 404


@pytest.mark.parametrize("path", ["/reader/article", "/cached"])
def test_a_stored_page_that_cannot_be_read_is_only_linked_to(reader, path):
    whole, damaged_gzip = story(1), b"\x1f\x8b\x08" + b"\xff" * 40
    get = reader(replace(whole, capture=replace(whole.capture, body=damaged_gzip)))
    answer = get(path, query_string={"url": address("1")})
    assert answer.status_code == 200 and f'href="{address("1")}"' in answer.text
    assert article(1).paragraphs[0] not in answer.text
