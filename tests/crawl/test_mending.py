"""Answers that break HTTP's rules, and that browsers show all the same."""

import asyncio
import gzip

import pytest

from tests.support.crawls import in_turn, page, paths
from webgather.crawl.client import Client
from webgather.crawl.failures import FetchFailed

BODY = b"<p>All of it</p>"
OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
LENGTH = b"Content-Length: %d\r\n" % len(BODY)
CHUNKED = b"Transfer-Encoding: chunked\r\n"


def chunk(data):
    return b"\r\n%x\r\n%b\r\n" % (len(data), data)


def sending(answer, piece_bytes=2**20):
    def write(handler):
        for start in range(0, len(answer), piece_bytes):
            handler.wfile.write(answer[start : start + piece_bytes])

    return write


@pytest.fixture
def get(website, settings):
    async def run(url):
        async with Client(settings) as client:
            return await client.get(url, trusted=True)

    return lambda *answer: asyncio.run(run(website({"/": sending(*answer)}).url + "/"))


@pytest.mark.parametrize("piece_bytes", [7, 2**20])
@pytest.mark.parametrize(
    "line",
    [
        *(b"PHP Warning\r\n", b"Powered By: a\r\n", b"Server : a\r\n", b": a\r\n", b"Server: a\0\r\n"),
        *("名字: a\r\n".encode(), b"HTTP/1.1 200 OK\r\n", LENGTH),
        pytest.param(b"Set-Cookie: a=b\r\n" * 200, id="many"),
    ],
)
def test_a_faulty_header_line_costs_only_itself(get, line, piece_bytes):
    reply = get(OK + line + LENGTH + b"ETag: 1\r\n\r\n" + BODY, piece_bytes)
    assert (reply.body, reply.headers["ETag"], reply.unfinished) == (BODY, "1", False)


@pytest.mark.parametrize(
    "rest",
    [
        LENGTH + b"\r\n" + BODY + b"stray",
        b"Content-Length: 3\r\n" + CHUNKED + chunk(BODY) + b"0\r\n\r\n",
        CHUNKED + chunk(BODY),
        CHUNKED + chunk(BODY) + b"0\r\n",
        CHUNKED + b"Content-Encoding: gzip\r\n" + chunk(gzip.compress(BODY, mtime=0)),
    ],
)
def test_a_body_with_a_faulty_end_is_read(get, rest):
    assert get(OK + rest).body == BODY


@pytest.mark.parametrize(
    "rest", [CHUNKED + chunk(BODY)[:-5], LENGTH + b"\r\n<p>", LENGTH + b"Content-Length: 3\r\n\r\n" + BODY]
)
def test_a_body_that_is_cut_or_has_two_lengths_fails(get, rest):
    with pytest.raises(FetchFailed, match="broken answer"):
        get(OK + rest)


def test_an_answer_with_no_last_chunk_is_tried_again_unless_it_looks_whole(crawls):
    def unfinished(text):
        return sending(OK + CHUNKED + chunk(text.encode()))

    site = crawls.site(
        {
            "/": page("Home", "/whole", "/once", "/always"),
            "/whole": unfinished(page("Whole")),
            "/once": in_turn(unfinished("<title>Half</title><p>It be"), page("Recovered")),
            "/always": unfinished("<title>Open</title><p>This page has no closing tags."),
        }
    )
    crawls.run("crawl", site.url)
    profiles = crawls.profiles()
    assert paths(profiles, site) == {"/", "/whole", "/once", "/always"}
    assert len(site.requests("/whole")) == 1 and profiles[f"{site.url}/once"].title == "Recovered"


def test_half_a_page_does_not_replace_a_good_copy(crawls):
    site = crawls.site(
        {"/": in_turn(page("Whole"), sending(OK + CHUNKED + chunk(b"<title>Whole</title><p>Th")))}
    )
    crawls.run("crawl", site.url)
    crawls.run("refresh", "--all")
    assert len(site.requests("/")) > 3 and "nothing else" in crawls.profiles()[f"{site.url}/"].text
