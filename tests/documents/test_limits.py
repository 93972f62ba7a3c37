import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.captures import main_texts, parsed, texts
from webgather.documents.feeds import MAX_ENTRIES, TOO_MANY_ENTRIES
from webgather.documents.parse import MAX_TEXT_BYTES
from webgather.documents.tree import HARMLESS_CHARACTERS, MAX_TAGS
from webgather.errors import Unreadable


@pytest.mark.parametrize(
    "tag",
    [
        "<div>",
        "<b>",
        "<ul><li>",
        "<table><tr><td>",
        "<div/>",
        "<div></span>",
        "<span><div></span>",
        "<li><dd>",
        "<path/>",
        '<div title="<!--">',
    ],
)
def test_endless_nesting_is_made_shallow_and_read(tag):
    document = parsed(tag * 50_000 + "<script>code()</script><a href=/a>深处</a>")
    assert (texts(document), document.links[0].anchor) == (["深处"], "深处")


@pytest.mark.parametrize("lines", [1, 1_000_000])  # the parser alone would take an hour over the second
def test_nesting_that_its_tags_do_not_show_keeps_its_text_and_links(lines):
    entry = "<span><p>第<b>{0}</b>号<a href=/{0}>详情</a></span></p>"
    document = parsed("".join(map(entry.format, range(600))) + "<script>x</script>" + "<br>" * lines)
    assert texts(document) == [f"第{n}号详情" for n in range(600)]
    assert len(document.links) == 600


def test_formatting_that_would_be_copied_into_every_paragraph_is_left_out():
    document = parsed("<p>" + "".join(f"<b id={n}>" for n in range(400)) + "</p>" + "<p>x" * 70_000)
    assert (len(document.blocks), document.tree.select("b")) == (70_000, [])


def test_a_large_page_that_only_seems_deep_is_read_as_it_is():
    rows = "".join(f"<table><tr><td>Smith</td><td>{n}</td></tr>" for n in range(7000))
    assert texts(parsed(rows)) == [text for n in range(7000) for text in ("Smith", str(n))]


@pytest.mark.parametrize("lines", [1, HARMLESS_CHARACTERS])
def test_a_tag_left_open_for_browsers_without_scripts_ends_with_their_part(lines):
    document = parsed(
        "<body><noscript><center>No scripts <a href=/plain>here</noscript>正文" + "<br>" * lines
    )
    assert (texts(document), [link.anchor for link in document.links]) == (["正文"], ["here"])


def test_unclosed_formatting_is_copied_only_a_few_deep():
    document = parsed("<p>" + "".join(f"<b id={n}>" for n in range(400)) + "</p>" + "<p>x</p>" * 5000)
    assert len(document.blocks) == 5000
    assert len(document.tree.select("b")) < 20 * 5000


def test_too_many_tags_are_refused():
    with pytest.raises(Unreadable, match="tags"):
        parsed("<br>" * (MAX_TAGS + 1))


@pytest.mark.parametrize("pattern", [" a{}=1", "><body a{}", "><br><x{0}></x{0}"])
def test_a_page_with_endless_new_names_is_read(pattern):
    assert texts(parsed("<p" + "".join(map(pattern.format, range(40_000))) + ">正文")) == ["正文"]


@pytest.mark.parametrize(
    "entry",
    [
        "<div>{}",
        "<font size=2><p>{}</p>",
        "<p><FONT color=red>{}</p>\r\r\n",
        "<div><font color=red>{}</div>\n",
        "<span><font color=red>{}</span><br>\n",
        "<b><div>{}</b>",
        "<div><table><tr><td>{}</table>",
        "<table><tr><td>{}",
        "<ul><li>{}",
    ],
)
def test_a_list_that_leaves_a_tag_open_in_each_entry_is_read_like_a_short_one(entry):
    inside = "<script>hit({0})</script><a href='/{0}'>第<b>{0}</b>号İ😀</a>"
    document = parsed("".join(entry.format(inside.format(n)) for n in range(900)))
    assert texts(document) == [f"第{n}号İ😀" for n in range(900)]
    assert [link.anchor for link in document.links] == texts(document)


def test_what_surrounds_a_deep_list_keeps_its_meaning():
    lines = [f"line {n}" for n in range(900)]
    document = parsed(
        "<table><tr><td><pre>" + "".join(f"<font color=red>{line}\n" for line in lines) + "</pre>"
        "<tr><td>Alice<td>1234</table><section hidden>" + "<div>secret" * 600 + "</section>"
    )
    assert texts(document) == [*lines, "Alice", "1234", "secret"]
    assert "secret" not in main_texts(document)


def test_deep_nesting_that_is_properly_closed_ends_where_it_should():
    document = parsed("<div hidden>" + "<div>" * 900 + "a" + "</div>" * 900 + "b</div>" + "正文。" * 200)
    assert main_texts(document) == ["正文。" * 200]


WRAPPERS = ["div", "span", "font", "b", "center", "ul", "blockquote"]


@given(st.lists(st.sampled_from([*WRAPPERS, *(f"/{tag}" for tag in WRAPPERS), "li", "br"]), max_size=6))
def test_no_text_is_lost_or_moved_however_an_entry_nests(tags):
    entry = "".join(f"<{tag}>\n" for tag in tags)
    document = parsed("".join(f"{entry}<script>x</script>{n};" for n in range(600)))
    assert "".join(texts(document)).replace(" ", "") == "".join(f"{n};" for n in range(600))


def test_noindex_is_obeyed_in_the_part_for_browsers_without_scripts():
    assert parsed("<noscript><META name=robots content=noindex></noscript>正文").refusal == "noindex"


def test_what_a_template_element_holds_is_no_part_of_the_page():
    document = parsed(
        "<template><meta name=robots content=noindex><input type=password><a href=/x>x</a></template>正文"
    )
    assert (texts(document), document.links, document.refusal) == (["正文"], (), "")


def test_a_long_list_with_unclosed_tags_is_read_whole():
    assert len(parsed("<ul>" + "<li><span>王小明" * 5000).blocks) == 5000


def test_deep_but_real_nesting_is_read():
    assert texts(parsed("<div><font>" * 900 + "深处" + "<br>" * 5000)) == ["深处"]


def test_a_long_table_with_unclosed_tags_is_read_whole():
    rows = "".join(f"<tr><td><font size=2>{n}<td><span>王小明" for n in range(10_000))
    assert len(parsed(f"<table>{rows}</table>").blocks) == 20_000


def test_a_compressed_bomb_is_refused():
    with pytest.raises(Unreadable, match="MB"):
        parsed(gzip.compress(b" " * (MAX_TEXT_BYTES + 10), 1))


def test_an_overlong_sitemap_is_cut_and_says_so():
    document = parsed(
        "<urlset>" + "<url><loc>/a</loc></url>" + "<url/>" * MAX_ENTRIES + "</urlset>", "text/xml"
    )
    assert (len(document.links), document.notes) == (1, (TOO_MANY_ENTRIES,))


TAGS = ["p", "/p", "a href=x", "/a", "b", "/b", "pre", "h1", "td", "table", "br", "title", "/title", "li"]
TAGS += ["svg", "frameset", "rss", "item", "article", "footer", "div hidden", "img src=x"]
PIECES = [*(f"<{tag}>" for tag in TAGS), *"_-¶\0\n \u200b", "通知。", "2023-10-08", "&nbsp;", "免责声明"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.sampled_from(["text/html", "text/plain", "message/rfc822"]),
)
def test_any_markup_gives_clean_blocks(markup, content_type):
    try:
        document = parsed(markup, content_type)
    except Unreadable:
        return
    assert document.title
    for block in document.blocks:
        assert block.text == " ".join(block.text.split()) != ""
        assert all(piece in block.text for piece in block.anchors + block.stressed)
