"""The pages, as HTML."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from search_ui.site.advanced import compose
from search_ui.site.markup import page_pieces, render
from search_ui.wording import file_size
from tests.support import campus
from tests.support.campus import ARTICLE, ID_NUMBER, LIBRARY
from webgather.documents.tree import tree_of


def tree(response):
    assert response.status_code == 200
    return LexborHTMLParser(response.text)


def texts(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def test_an_empty_index_says_so(settings):
    with campus.application(settings) as app:
        assert "nothing to search yet" in app.test_client().get("/").text
        for path in ("/?q=a", "/categories", "/directory", "/advanced", "/api/search.atom"):
            assert app.test_client().get(path).status_code == 200


def test_a_misspelling_gets_a_suggestion_and_flagged_results(visit):
    page = tree(visit("/", q="chemistyr"))
    assert texts(page, ".meant a") == ["chemistry"]
    assert texts(page, ".result .caution") == ["Partial match"]


def test_an_ftp_file_shows_its_size_and_date(visit):
    assert texts(tree(visit("/", q="campusmap", source="ftp")), ".facts > *")[:2] == ["2019-03-08", "700 MB"]


def test_sizes_are_short():
    assert [*map(file_size, (0, 999, 1536, 20_000, 2**50))] == ["0 B", "999 B", "1.5 KB", "20 KB", "1024 TB"]


def test_an_organisations_name_brings_its_card_on_the_first_page_only(visit):
    assert texts(tree(visit("/", q="Example University")), ".card h2") == ["Example University 示例大学"]
    assert not tree(visit("/", q="Example University", page=2)).css(".card")


def test_a_category_leads_to_its_pages(visit):
    titles = {result["title"] for result in visit("/api/search", category="education").json["results"]}
    link = tree(visit("/categories", ui="zh-Hant")).css_first("h2 a[href*=education]")
    assert link.text() == "教育"
    assert set(texts(tree(visit(link.attributes["href"])), ".result h2")) == titles != set()


def test_the_cached_copy_masks_and_marks_across_tags(visit):
    page = tree(visit("/cached", url=LIBRARY, q="圖書館"))
    assert texts(page, ".copy td") == ["张三", ID_NUMBER[:6] + "*" * 12]
    assert texts(page, ".copy p mark") == ["图", "书", "馆"]
    assert ID_NUMBER[8:] not in visit("/cached", url=LIBRARY, view="text").text


def test_a_page_that_says_noarchive_has_no_copy(visit):
    for view in ("", "text"):
        text = visit("/cached", url="https://www.example.edu.cn/shy.html", view=view).text
        assert "not to show a copy" in text and "Ephemeral" not in text


def test_pages_and_articles_lead_to_each_other(visit):
    copy = tree(visit("/cached", url=LIBRARY))
    linked, relative = (link.attributes["href"] for link in copy.css(".copy a"))
    assert relative == "https://lib.example.edu.cn/rules.html"
    assert linked in [link.attributes["href"] for link in copy.css(".headlines a")]
    article = tree(visit(linked))
    assert texts(article, "h1") == ["周末闭馆吗"]
    assert texts(article, ".details dd") == ["Li Ming", "cn.campus", "2026-05-01"]
    assert texts(article, ".quoted") == ["周末开门吗"]
    assert article.css_first(".copy a").attributes["href"] == LIBRARY
    assert "liming@" not in article.html
    assert visit("/cached", url=ARTICLE).location == linked


def test_the_copy_shows_what_the_page_does_and_an_article_that_waits_for_a_script():
    def copied(markup):
        return "".join(piece.text for piece in page_pieces(tree_of(markup), lambda href: href)).split()

    tabs = "<p>open<p hidden>a<p style='DISPLAY: none'>b<p style='visibility:hidden'>c"
    assert copied(tabs) == ["open"]
    assert copied(f"<p>Loading<div style='display:none'>{'word ' * 50}</div>") == ["Loading", *["word"] * 50]


def test_the_copy_parts_links_side_by_side_and_has_none_to_an_address_with_an_id_number():
    markup = f"<a href=/a>Home</a><a href='/%E4%B8%89{ID_NUMBER}.pdf'>Staff</a>"
    copy = render(list(page_pieces(tree_of(markup), lambda href: href)), lambda _: [])
    assert copy == '<a href="/a" rel="nofollow">Home</a> Staff'


FRAGMENTS = [
    *("<p>", "</p>", "<b>", "</b>", "<table><td colspan='2\"'>", "<svg>", "<math>", "<pre>", "<!--", "-->"),
    *(
        "<a href='\"><i onclick=x>'>",
        "<script>",
        "</script>",
        "<xmp>",
        "<img src=x>",
        "&lt;img&gt;",
        "字",
        "a",
    ),
]


@given(st.lists(st.sampled_from(FRAGMENTS)), st.lists(st.integers(0, 30), unique=True))
def test_any_page_is_copied_with_its_text_and_harmless_tags_alone(fragments, cuts):
    pieces = list(page_pieces(tree_of("".join(fragments)), lambda href: href))
    cuts.sort()
    copy = LexborHTMLParser(str(render(pieces, lambda _: list(zip(cuts[::2], cuts[1::2], strict=False)))))
    assert copy.body.text() == "".join(piece.text for piece in pieces if not piece.tag)
    for node in copy.css("body *"):
        assert node.tag in ("p", "b", "table", "tbody", "tr", "td", "pre", "a", "mark")
        assert set(node.attributes) <= {"href", "rel", "id"}


def test_the_advanced_form_writes_a_query():
    fields = {
        "q": "a b",
        "phrase": '“c” "d',
        "any": "e OR",
        "none": "f g-h",
        "title": "通知",
        "site": " x.cn ",
    }
    assert compose(fields) == 'a b "c d" (e OR "OR") title:通知 -f -"g-h" site:x.cn'


@pytest.mark.parametrize("arrives_with", ["", "/find"])
def test_every_link_keeps_the_path_prefix(visit, configure, arrives_with):
    configure('[serve]\npublic_url = "https://example.edu.cn/find/"')
    waiting, seen = ["/find/", "/find/?q=图书馆"], set()
    while waiting:
        response = visit(arrives_with + waiting.pop().removeprefix("/find"))
        assert response.status_code in (200, 302)
        for node in LexborHTMLParser(response.text).css("[href^='/'], [src], [action]"):
            link = next(filter(None, map(node.attributes.get, ("href", "src", "action")))).partition("#")[0]
            assert link.startswith("/find/")
            if (path := link.partition("?")[0]) not in seen and not path.startswith("/find/admin"):
                seen.add(path)
                waiting.append(link)
    assert {"/find/cached", "/find/article", "/find/api/search.csv", "/find/advanced/search"} <= seen


def test_a_changed_setting_needs_no_restart(visit, configure):
    assert visit("/api/search", q="natatorium").json["total"] == 0
    configure('[serve]\ntitle = "Campus search"\n[language]\nsynonyms = [["natatorium", "pool"]]')
    assert visit("/api/search", q="natatorium").json["total"] == 2
    assert texts(tree(visit("/")), "h1") == ["Campus search"]
