"""A site that needs JavaScript, in a real Chromium. One crawl serves all these tests."""

from itertools import pairwise
from types import SimpleNamespace

import pytest

from tests.support.crawls import page, paths, redirect
from tests.support.services import program
from tests.support.website import Reply

SHELL = '<meta charset="gbk"><title>应用</title><div id="app"></div><script src="/app.js"></script>'
SCRIPT = """
const outside = "OUTSIDE";
for (const url of [outside + "/fetch", "/away", "/forbidden"]) fetch(url).catch(() => {});
new WebSocket(outside.replace("http", "ws") + "/socket");
new Image().src = outside + "/picture";
document.head.insertAdjacentHTML("beforeend", `<link rel="prefetch" href="${outside}/prefetch">`);
const style = Object.assign(document.createElement("link"), {rel: "stylesheet", href: "/view.css"});
style.onload = () => fetch("/data" + location.pathname).then(reply => reply.text())
  .then(html => app.innerHTML = html + "<p>欢迎光临</p>");
document.head.append(style);
"""


@pytest.fixture(scope="module")
def crawl(shared_crawls):
    program("chromium")
    outside = shared_crawls.site({"*": page("Outside")}, host="127.0.0.2")
    site = shared_crawls.site(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /forbidden", content_type="text/plain"),
            "/": Reply(SHELL.encode("gbk")),
            "/news": Reply(SHELL.encode("gbk")),
            "/app.js": Reply(
                SCRIPT.replace("OUTSIDE", outside.url).encode("gbk"), content_type="text/javascript"
            ),
            "/data/": '<p>图书馆今天开放。</p><a href="/news">新闻</a><a href="/leaving">旧址</a>',
            "/data/news": '<p>运动会明天举行。</p><a href="/list?t=新闻">更多</a>',
            "/leaving": '<p>我们搬家了。</p><script>setTimeout(() => location = "/ne" + "w")</script>',
            "/new": page("New home"),
            "/away": redirect(f"{outside.url}/redirected"),
        }
    )
    shared_crawls.configure('crawl.allow = ["*"]\nsites."127.0.0.1".render = true')
    shared_crawls.run("crawl", site.url, "--delay", 0.1, "--workers", 1)
    return SimpleNamespace(site=site, outside=outside, profiles=shared_crawls.profiles())


def test_what_scripts_write_is_stored_and_followed(crawl):
    assert paths(crawl.profiles, crawl.site) >= {"/", "/news"}
    news = crawl.profiles[f"{crawl.site.url}/news"]
    assert "运动会明天举行" in news.body and news.title == "应用"


def test_scripts_and_queries_are_in_the_pages_own_encoding(crawl):
    assert "欢迎光临" in crawl.profiles[f"{crawl.site.url}/news"].body
    assert crawl.site.requests("/list?t=%D0%C2%CE%C5")


def test_where_a_script_sends_the_browser_is_crawled_under_its_own_address(crawl):
    found = [url for url, profile in crawl.profiles.items() if profile.title == "New home"]
    assert found == [f"{crawl.site.url}/new"]


def test_the_browser_reaches_nothing_that_the_guard_or_robots_txt_forbids(crawl):
    assert crawl.site.requests("/away")
    assert not crawl.outside.log and not crawl.site.requests("/forbidden")


def test_the_browsers_requests_keep_the_gap_and_share_their_scripts(crawl):
    assert min(later.at - hit.at for hit, later in pairwise(crawl.site.log)) >= 0.099
    assert len(crawl.site.requests("/app.js")) == len(crawl.site.requests("/")) == 1
