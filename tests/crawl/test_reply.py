from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from multidict import CIMultiDict

from webgather.crawl.cookies import MAX_COOKIES, cookie_header, remember
from webgather.crawl.middlewares.browsing import referer_for
from webgather.crawl.reply import (
    Reply,
    capture_of,
    file_name,
    location,
    retry_after_seconds,
    robots_tags,
    validators,
)

NOW = datetime(2024, 5, 1, tzinfo=UTC)
NOON, A_MINUTE_PAST = "Mon, 01 Jan 2018 12:00:00 GMT", "Mon, 01 Jan 2018 12:01:00 GMT"
SITE = "http://www.example.edu.cn"


def reply(headers, status=200):
    return Reply(f"{SITE}/", status, CIMultiDict(headers), b"")


def raw(text, encoding):
    return text.encode(encoding).decode(errors="surrogateescape")


@pytest.mark.parametrize(
    "disposition",
    [
        'attachment; filename="招生简章.pdf"',
        raw("attachment;filename=招生简章.pdf", "gbk"),
        "attachment; filename=%E6%8B%9B%E7%94%9F%E7%AE%80%E7%AB%A0.pdf",
        "attachment; filename=\"a.pdf\"; filename*=GBK''%D5%D0%C9%FA%BC%F2%D5%C2.pdf",
        'attachment; filename="=?UTF-8?B?5oub55Sf566A56ugLnBkZg==?="',
    ],
)
def test_a_file_name_is_read_however_the_server_writes_it(disposition):
    assert file_name(CIMultiDict({"Content-Disposition": disposition})) == "招生简章.pdf"


def test_a_redirect_in_raw_gbk_keeps_its_bytes():
    assert location(reply({"Location": raw("/s?k=招生", "gbk")}, 302)) == "/s?k=%D5%D0%C9%FA"


@pytest.mark.parametrize(
    ("value", "seconds"), [("120", 120), (A_MINUTE_PAST, 60), ("-5", 0), ("nan", 0), ("9" * 400, 86400)]
)
def test_retry_after_is_seconds_or_a_date_by_the_servers_clock(value, seconds):
    assert retry_after_seconds(reply({"Retry-After": value, "Date": NOON}), NOW) == seconds


def test_a_last_modified_of_this_very_second_is_no_validator():
    assert validators(reply({"Last-Modified": NOON, "Date": NOON})) == ("", "")
    assert validators(reply({"Last-Modified": NOON, "Date": A_MINUTE_PAST})) == ("", NOON)


@pytest.mark.parametrize(
    ("value", "noindex"),
    [
        ("NOINDEX", True),
        ("none", True),
        ("otherbot: nofollow, noindex", False),
        ("otherbot: nofollow, webgather: noindex", True),
        ("unavailable_after: 25 Jun 2099 15:00:00 PST, noindex", True),
        ("max-image-preview: none", False),
    ],
)
def test_x_robots_tag_binds_those_it_names(value, noindex):
    assert ("noindex" in robots_tags(reply({"X-Robots-Tag": value}))) == noindex


PIECES = ["filename", "*=", "=", ";", '"', "'", "%", "Max-Age=", "Expires=", NOON, "9999999999999", ":", "a"]


@given(
    st.lists(
        st.sampled_from(PIECES) | st.binary(max_size=4).map(lambda b: b.decode(errors="surrogateescape"))
    )
)
def test_no_header_breaks_its_reader_or_yields_text_that_cannot_be_stored(pieces):
    value = "".join(pieces)
    names = ["Content-Type", "Content-Disposition", "Location", "Last-Modified", "ETag", "Retry-After"]
    answer = reply(dict.fromkeys([*names, "X-Robots-Tag"], value), 302)
    capture, cookies = capture_of(answer, NOW), cookie_header(remember((), SITE, [value], 0), SITE, 0)
    robots_tags(answer)
    assert 0 <= retry_after_seconds(answer, NOW) <= 86400
    assert "".join([capture.content_type, capture.file_name, *validators(answer), "."]).encode()
    assert location(answer).isascii() and cookies.isprintable()


def test_cookies_keep_to_their_path_scheme_and_time():
    lines = ["a=1; Path=/", "b=2", "c=3; Path=/; Secure", "d=4; Path=/; Max-Age=10", f"e=5; Expires={NOON}"]
    now = NOW.timestamp()
    jar = remember((), f"{SITE}/app/login", lines, now)
    assert cookie_header(jar, f"{SITE}/app/x", now) == "b=2; a=1; d=4"
    assert cookie_header(jar, "https://www.example.edu.cn/apple", now + 11) == "a=1; c=3"


def test_a_server_can_replace_and_delete_its_cookies_but_not_pile_them_up():
    jar = remember((), f"{SITE}/", ["a=1", "b=1", "a=2", "b=; Max-Age=0"], 0)
    assert cookie_header(jar, f"{SITE}/", 0) == "a=2"
    assert len(remember(jar, f"{SITE}/", (f"c{number}=1" for number in range(999)), 0)) == MAX_COOKIES


def test_referer_tells_another_site_only_the_origin_and_plain_http_nothing_of_https():
    assert referer_for(f"{SITE}/b", f"{SITE}/a?x=1") == f"{SITE}/a?x=1"
    assert referer_for(f"{SITE}.example/", f"{SITE}/a?x=1") == f"{SITE}/"
    assert referer_for(f"{SITE}/b", "https://www.example.edu.cn/a") == ""
