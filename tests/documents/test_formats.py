"""Sitemaps, feeds, plain text, records and news articles."""

import gzip
import json
from base64 import b64encode

import pytest

from tests.support.captures import main_texts, parsed, targets, texts
from webgather.documents import refusals
from webgather.documents.wanted import wanted, wanted_address
from webgather.errors import Unreadable
from webgather.records.capture import TEXT_RECORD

SITEMAP = """<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc> http://www.example.edu.cn/a?x=1&y=2&amp;z=3 </loc><lastmod>2023-10-08T10:00:00Z</lastmod></url>
<url><loc>http://[bad</loc></url><url><loc><![CDATA[/b?x=1&y=2]]></loc></url></urlset>"""
RSS = """<?xml version="1.0" encoding="gb2312"?><rss><channel><title>校园新闻</title><link>/</link>
<item><title>校运会开幕</title><link>/1</link><pubDate>Sun, 08 Oct 2023 10:00:00 +0800</pubDate>
<description>&lt;p&gt;今天开幕。&lt;/p&gt;</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>校运会开幕</title>
<link rel="edit" href="/edit"/><link href="/1"/><updated>2023-10-08T10:00:00+08:00</updated></entry></feed>"""


@pytest.mark.parametrize("body", [SITEMAP, gzip.compress(SITEMAP.encode(), mtime=0), SITEMAP[:-9]])
def test_a_sitemap_gives_its_addresses_and_times(body):
    document = parsed(body, "application/octet-stream")
    assert (targets(document), document.refusal) == (["/a?x=1&y=2&z=3", "/b?x=1&y=2"], refusals.SITEMAP)
    assert document.links[0].modified_at.isoformat() == "2023-10-08T10:00:00+00:00"


def test_a_sitemap_index_leads_to_sitemaps():
    document = parsed("<sitemapindex><sitemap><loc>/1.xml.gz</loc></sitemap></sitemapindex>", "text/xml")
    assert [link.kind for link in document.links] == ["sitemap"]


@pytest.mark.parametrize("body", [RSS.encode("gbk"), ATOM])
def test_a_feed_gives_its_entries(body):
    document = parsed(body, "application/xml")
    assert (targets(document), document.refusal) == (["/1"], refusals.FEED)
    assert (document.links[0].anchor, document.links[0].modified_at.hour) == ("校运会开幕", 10)


def test_an_imported_feed_is_indexed():
    document = parsed(RSS, "", "file:///blog/archive.xml")
    assert (texts(document), document.refusal) == (["校运会开幕", "今天开幕。"], "")


def test_a_feed_cannot_read_a_local_file(tmp_path):
    (tmp_path / "secret").write_text("private words")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "file://{tmp_path}/secret">]>'
    document = parsed(f"{doctype}<rss><item><title>&x;</title><link>/1</link></item></rss>")
    assert targets(document) == ["/1"]
    assert "private" not in repr(document)


def test_plain_text_is_unwrapped_and_keeps_its_angle_brackets():
    text = "使用说明\n\n本程序用于整理学校各部门历年发布的通知和招\n生简章。用 <p> 分段，见 http://example.cn/help。\n"
    document = parsed(text.encode("gbk"), "text/plain", "http://example.cn/1.txt")
    assert document.title == "使用说明"
    assert "招生简章。用 <p> 分段" in main_texts(document)[1]
    assert targets(document) == ["http://example.cn/help"]


def test_the_long_rows_of_a_csv_are_not_joined():
    rows = ["王小明,计算机科学与技术学院,软件工程,推荐免试", "李小红,外国语学院,英语语言文学,统一考试"]
    assert main_texts(parsed("\n".join(rows), "text/csv", "http://www.example.edu.cn/list.csv")) == rows


def test_a_terminals_colours_leave_nothing_behind():
    document = parsed("The build \x1b[1;32mpassed\x1b(B\x1b[m, in [32m] of tape.\x1b[K", "text/plain")
    assert main_texts(document) == ["The build passed, in [32m] of tape."]


def test_a_text_record_is_taken_as_given():
    record = {"title": "404 - Not Found", "text": "<b>one</b>\n\ntwo", "published_at": "2023-10-08T00:00:00Z"}
    document = parsed(json.dumps(record), TEXT_RECORD)
    assert (document.title, texts(document), document.refusal) == (record["title"], ["<b>one</b>", "two"], "")
    assert document.published_at.year == 2023


def test_a_listed_file_is_found_by_name_and_path():
    document = parsed(b"", "", "ftp://host/%C8%ED%BC%FE/linux.iso", source="ftp", listed_size=10**9)
    assert (document.title, texts(document), document.filetype) == ("linux.iso", ["/软件/linux.iso"], "iso")


def test_a_picture_sent_as_a_page_is_unreadable():
    with pytest.raises(Unreadable):
        parsed(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(100))


def test_only_what_may_have_text_is_wanted():
    names = ["a.JPG", "a.zip?v=1", "a.pdf", "download.jsp?file=a.zip", "", "sitemap.xml.gz"]
    assert [wanted_address(f"http://example.zip/{name}") for name in names] == [False, False, *[True] * 4]
    assert wanted("application/octet-stream", "http://h/download.jsp", b"\r\n%PDF-1.4")
    assert wanted("application/zip", "http://h/get", b"PK\3\4" + bytes(26) + b"[Content_Types].xml")
    assert not wanted("application/zip", "http://h/get", b"PK\3\4" + bytes(26) + b"setup.exe")
    assert not wanted("text/html", "http://h/get", b"MZ" + bytes(100))
    assert not wanted("image/svg+xml", "http://h/get", b"<svg>")


def article(headers, body=b"text"):
    return parsed(headers + b"\r\n\r\n" + body, "message/rfc822", "news:2@host", source="news")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "big5", "hz"])
def test_an_article_may_be_in_raw_bytes(encoding):
    subject, name, body = (text.encode(encoding) for text in ("招生消息", "王小明", "今年的招生工作下月"))
    document = article(b"Subject: %s\r\nFrom: %s <wang@example.cn>" % (subject, name), body)
    assert (document.title, document.author, texts(document)) == (
        "招生消息",
        "王小明",
        ["今年的招生工作下月"],
    )


def test_an_article_may_be_in_mime_with_a_character_split_between_words():
    subject = "招生消息".encode()
    headers = b"Subject: Re: =?utf-8?B?%s?=\r\n =?utf-8?B?%s?=\r\n" % (
        b64encode(subject[:4]),
        b64encode(subject[4:]),
    )
    headers += b"Content-Type: multipart/alternative; boundary=b"
    plain = b"Content-Type: text/plain; charset=big5\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    plain += b64encode("請看簡章。".encode("big5"))
    document = article(
        headers, b"--b\r\n%s\r\n--b\r\nContent-Type: text/html\r\n\r\n<p>again\r\n--b--" % plain
    )
    assert (document.title, texts(document)) == ("Re: 招生消息", ["請看簡章。"])


def test_an_article_gives_its_own_words_its_links_and_no_address():
    document = article(
        b"From: li@example.cn\r\nNewsgroups: cn.edu,cn.test\r\n"
        b"Message-ID: <2@host>\r\nReferences: <1@host>\r\n"
        b"Date: Sun, 8 Oct 2023 10:00:00 +0800",
        b"Wang <wang@example.cn> wrote:\r\n> Where is it?\r\n\r\n"
        b"Here (http://example.org/a).\r\n-- \r\nli@example.cn",
    )
    assert (main_texts(document), targets(document)) == (
        ["Here (http://example.org/a)."],
        ["http://example.org/a"],
    )
    assert "Where is it?" in " ".join(texts(document))
    assert "example.cn" not in repr(document)
    assert document.fields == {
        "newsgroups": "cn.edu, cn.test",
        "message_id": "<2@host>",
        "references": "<1@host>",
    }
    assert (document.author, document.published_at.isoformat()) == ("li", "2023-10-08T10:00:00+08:00")


@pytest.mark.parametrize("parts", [(b"X-No-Archive: Yes",), (b"Subject: a", b"x-no-archive: yes\r\ntext")])
def test_an_article_that_asks_not_to_be_kept_is_refused(parts):
    assert article(*parts).refusal == refusals.NO_ARCHIVE
