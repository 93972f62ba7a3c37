import pytest

from tests.support.captures import parsed, targets
from webgather.documents import refusals
from webgather.documents.links import MAX_ANCHOR_CHARACTERS, UNFOLLOWED_PAGER

TEXT = "<p>" + "学校今天召开了新学期工作会议。" * 20 + "</p>"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<a href="http://[x">a</a><a href="http://a b/">b</a><a href="/good">c</a>', ["/good"]),
        ('<a href="/a#1">a</a><a href="/a?utm_source=x">b</a><a href="#top">c</a><a href>d</a>', ["/a"]),
        ('<base href="/other/"><a href="a.html">a</a>', ["/other/a.html"]),
        ('<a href="?page=2">2</a><a href="../up">up</a>', ["/news/page.html?page=2", "/up"]),
        ('<a href="/a" rel="external NoFollow">a</a><a href="/b">b</a>', ["/b"]),
        ('<meta name="ROBOTS" content="index, nofollow"><a href="/a">a</a>', []),
        ('<ul style="display: none"><li><a href="/tab">a</a></ul><a hidden href="/b">b</a>', ["/tab", "/b"]),
        ("<li onclick=\"window.open('/a')\">a<li onClick=\"location.href='b.htm'\">b", ["/a", "/news/b.htm"]),
        (
            "<a href=\"javascript:go('/view.jsp?id=1')\">a</a><b onclick=\"show('tab')\">b</b>",
            ["/view.jsp?id=1"],
        ),
        ("<b onclick=\"location.href='/view?id=' + id\">b</b>", []),
        ('<select><option value="">-<option value="2">2<option value="/dept/">院系</select>', ["/dept/"]),
        ('<div pdfsrc="/_upload/notice.pdf"></div>', ["/_upload/notice.pdf"]),
        (
            '<iframe src="/pdfjs/viewer.html?file=%2Fa.pdf"></iframe><embed src="/b.pdf">',
            ["/a.pdf", "/b.pdf"],
        ),
        ('<map><area href="/campus"></map>', ["/campus"]),
        (
            '<script>createPageHTML(3, 0, "index", "html");</script>',
            ["/news/index_1.html", "/news/index_2.html"],
        ),
        ('<script>createPageHTML (2, 0, "index", ".htm", "black", 9)</script>', ["/news/index_1.htm"]),
        (
            "<script>createPageHTML('page_div',3, 1,'list','shtml',55)</script>",
            ["/news/list_2.shtml", "/news/list_3.shtml"],
        ),
        ('<script>var n = 2, at = 0; createPageHTML(n, at, "i", "html")</script>', ["/news/i_1.html"]),
        (
            '<script>var countPage = 2//页\nwrite("<a href=\\"index"+"_" + i + "."+"html\\">")</script>',
            ["/news/index_1.html"],
        ),
        (
            "<script>Pager({size:3, current:0, prefix:'index',suffix:'htm'});</script>",
            ["/news/index_1.htm", "/news/index_2.htm"],
        ),
        ('<script>n = 2; Pager({"suffix": "html", "prefix": "i", "size": n})</script>', ["/news/i_1.html"]),
        ('<script>createPage(2, 0, "index", "html")</script>', ["/news/index_1.html"]),
        ('<script>var countPage = 2; write("<a href=t1_7_" + i + ".html>")</script>', ["/news/t1_7_1.html"]),
        ('<script>showPdfFrame("/__local/a.pdf", "100%"); name = "b.pdf"</script>', ["/__local/a.pdf"]),
        ("<script type=text/xml><record><![CDATA[<a href='/a.html'>a</a>]]></record></script>", ["/a.html"]),
        ("""<script>write('<a href="/view/' + id + '">'); write('<a href="/v/{{id}}">')</script>""", []),
        ('<p>a</p><noscript><iframe src="/reviews"></iframe></noscript>', ["/reviews"]),
        ('<p>a</p><noscript><embed src="/a.pdf"></noscript>', ["/a.pdf"]),
        ('<li data-href="/a">a</li><noscript><a href="/b">b</a></noscript>', ["/b", "/a"]),
        (
            '<select><option value="l.action?p=2"><option value="cs/"></select>',
            ["/news/l.action?p=2", "/news/cs/"],
        ),
        ('<script>location.href = "/new/";</script>', ["/new/"]),
        ('<script>function back() { location.href = "/"; }</script>', []),
        ('<script>if (phone) location.href = "/m/";</script>', []),
        ('<noscript><meta http-equiv="refresh" content="0; url=/plain"></noscript>', []),
        ('<a href="news:1@host">an article</a>', ["news:1@host"]),
    ],
)
def test_links_are_found_wherever_pages_put_them(markup, expected):
    document = parsed(markup + TEXT)
    assert (targets(document), document.notes, document.refusal) == (expected, (), "")


@pytest.mark.parametrize(
    "markup",
    [
        '<meta http-equiv="refresh" content="0;url=/home/">',
        "<META CONTENT=\"1; URL='/home/'\" HTTP-EQUIV=Refresh><p>正在跳转……",
        '<script>window.location.href = "/home/";</script>',
        "<script>location.replace('/home/')</script>",
        '<script>var url = "/home/"; location.href = url;</script>',
        '<script>location.href = location.origin + "/home/"</script>',
        '<script>location.href = "/home/?t=" + Math.random();</script>',
        '<script>window.open("\\/home\\/", "_self")</script>',
        "<script>location.href = `/home/`</script>",
        "<body onload=\"location='/home/'\">",
        '<frameset><frame src="/home/"></frameset>',
        '<iframe src="/home/" width="100%"></iframe>',
    ],
)
def test_a_page_that_only_leads_on_stands_for_its_target(markup):
    document = parsed(markup)
    assert (targets(document), document.links[0].kind, document.refusal) == (
        ["/home/"],
        "redirect",
        refusals.REDIRECT,
    )


def test_a_gbk_pages_query_is_sent_in_gbk():
    assert targets(parsed('<a href="/s?k=招生">本科招生</a>'.encode("gbk"))) == ["/s?k=%D5%D0%C9%FA"]


def test_a_target_keeps_its_fullest_anchor():
    document = parsed(
        '<a href=/a><img alt="照片"></a><a href=/a>校运会<b>开幕</b></a>'
        '<a href=/b title="关于放假安排的通知">关于放假...</a><a href=/c><img alt="图书馆"></a>'
    )
    assert [link.anchor for link in document.links] == ["校运会开幕", "关于放假安排的通知", "图书馆"]


def test_a_feed_is_marked_as_one():
    assert parsed('<link rel=alternate type="application/rss+xml" href="/rss">').links[0].kind == "feed"


@pytest.mark.parametrize(
    "pager",
    [
        '<a href="javascript:goPage(2)">下一页</a>',
        '<a onclick="goPage(2)">下一页</a>',
        '<a href="#" onclick="next()">Next »</a>',
        "<script>createPageHTML(total, current, name, suffix)</script>",
        "<script>new Pager({total: 90, onChange: load})</script>",
    ],
)
def test_a_pager_that_cannot_be_followed_is_reported(pager):
    assert parsed(TEXT + pager).notes == (UNFOLLOWED_PAGER,)


def test_canonical_links_that_disagree_count_for_nothing():
    assert parsed("<link rel=canonical href=/a>").canonical == "http://www.example.edu.cn/a"
    assert parsed("<link rel=canonical href=/a><link rel=canonical href=/b>").canonical == ""


def test_a_long_link_text_is_not_cut_in_the_middle_of_a_number():
    words = "公" * (MAX_ANCHOR_CHARACTERS - 16)
    assert parsed(f"<a href=/a>{words}11010519491231002X</a>").links[0].anchor == words
