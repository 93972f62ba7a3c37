"""What `refresh` does with each answer. One crawl and two refreshes serve all these tests."""

from types import SimpleNamespace

import pytest

from tests.support.crawls import page, paths, redirect
from tests.support.website import Reply

LOGIN = '<title>统一身份认证</title><form><input name="u"><input type="password"></form>'
FIREWALL = "<title>网站防火墙</title><p>您的请求带有不合法参数，已被网站管理员设置拦截！</p>"
SOFT_404 = page("某某大学", text="哎呀，它去火星旅行了，请过些日子再来看看吧。")
LONG_AGO = "Mon, 01 Jan 2018 00:00:00 GMT"


def conditional(validator, condition, value):
    def answer(handler):
        status = 304 if handler.headers.get(condition) == value else 200
        return Reply(page(f"By {validator}"), status, headers={validator: value})

    return answer


def deaf(title, etag):
    """Gives a validator, and ignores conditions."""
    return Reply(page(title), headers={"ETag": etag})


@pytest.fixture(scope="module")
def crawl(shared_crawls):
    later = {
        "/404": Reply("", 404),
        "/410": Reply("", 410),
        "/503": Reply("", 503),
        "/noindex": Reply(page("/noindex"), headers={"X-Robots-Tag": "noindex"}),
        "/changed": page("Changed", "/new"),
        "/same-length": page("/SAME-LENGTH"),
        "/login": LOGIN,
        "/firewall": FIREWALL,
        "/to-login": redirect("/cas/login?service=x", 301),
        "/script": '<script>location.href = "/sso"</script>',
        "/empty": "",
        "/blank": '<script src="/check.js"></script><a href="/" hidden>bait</a>',
        "/unlisted-login": Reply(LOGIN, headers={"X-Robots-Tag": "noindex"}),
        "/unlisted-firewall": f"<meta name=robots content=noindex>{FIREWALL}",
        "/maintenance": page("某某大学", text="系统维护中，暂停访问。"),
        "/crash": "<b>Fatal error</b>: Call to undefined function connect() in /www/a.php on line 3",
        "/damaged": Reply(b"%PDF-1.4\n1 0 obj", content_type="application/pdf"),
        "/amended": page("/amended", text="Sorry, this page is now about something else again."),
        "/soft": SOFT_404,
        "/homesick": page("Home", text="Welcome to our university.</p><p>Today: rain."),
        "/moved": redirect("/elsewhere", 301),
        "/returns": Reply("", 404),
    }
    pages = {
        **{path: page(path) for path in later},
        "/etag": conditional("ETag", "If-None-Match", '"1"'),
        "/date": conditional("Last-Modified", "If-Modified-Since", LONG_AGO),
        "/deaf": deaf("Deaf", '"1"'),
        "/deaf-changed": deaf("Deaf at first", '"1"'),
    }
    pages["/"] = page("Home", *pages, text="Welcome to our university.</p><p>Today: sun.")
    pages |= {
        "/new": page("New"),
        "/elsewhere": page("Elsewhere"),
        "/robots.txt": Reply("", 404),
        "*": SOFT_404,
    }
    site = shared_crawls.site(pages)
    ailing = shared_crawls.site({"/": page("Ailing")}, host="127.0.0.2")
    shared_crawls.run("crawl", site.url, ailing.url)
    first = shared_crawls.profiles()

    pages |= later
    ailing.pages = {"/robots.txt": Reply("", 503)}
    ailing.log.clear()
    shared_crawls.run("refresh", "--all")
    second = shared_crawls.profiles()

    pages |= {
        "/returns": page("/returns"),
        "/deaf-changed": deaf("Deaf at last", '"2"'),
        "/login": page("Open"),
    }
    shared_crawls.run("refresh", "--all")
    titles = {url.removeprefix(site.url): profile.title for url, profile in second.items()}
    third = shared_crawls.profiles()
    return SimpleNamespace(site=site, ailing=ailing, first=first, second=second, titles=titles, third=third)


@pytest.mark.parametrize("path", ["/404", "/410", "/noindex", "/moved"])
def test_a_page_that_is_gone_leaves_search(crawl, path):
    assert path in paths(crawl.first, crawl.site)
    assert path not in crawl.titles


@pytest.mark.parametrize(
    "path",
    [
        *("/503", "/login", "/firewall", "/to-login", "/script", "/empty", "/soft", "/blank"),
        *("/unlisted-login", "/unlisted-firewall", "/maintenance", "/crash", "/damaged", "/homesick"),
    ],
)
def test_trouble_never_replaces_a_good_copy(crawl, path):
    assert len(crawl.site.requests(path)) >= 3
    assert crawl.titles[path] == path
    assert crawl.second[crawl.site.url + path].text == crawl.first[crawl.site.url + path].text


def test_a_short_page_may_come_to_apologise_and_still_be_updated(crawl):
    assert crawl.second[f"{crawl.site.url}/amended"].text.startswith("Sorry")


def test_a_changed_page_is_updated_and_its_new_link_followed(crawl):
    assert (crawl.titles["/changed"], crawl.titles["/new"]) == ("Changed", "New")


def test_equal_length_does_not_mean_unchanged(crawl):
    assert crawl.titles["/same-length"] == "/SAME-LENGTH"


def test_a_moved_page_is_found_at_its_new_address(crawl):
    assert crawl.titles["/elsewhere"] == "Elsewhere"


@pytest.mark.parametrize(("path", "condition"), [("/etag", "If-None-Match"), ("/date", "If-Modified-Since")])
def test_a_revisit_is_conditional_and_304_keeps_the_page(crawl, path, condition):
    assert [condition in hit.headers for hit in crawl.site.requests(path)] == [False, True, True]
    before, after = crawl.first[crawl.site.url + path], crawl.second[crawl.site.url + path]
    assert after.last_visit_at > before.last_visit_at and after.ttl_seconds > before.ttl_seconds


def test_a_server_that_ignores_conditions_is_asked_with_head_first(crawl):
    assert [hit.method for hit in crawl.site.requests("/deaf")] == ["GET", "GET", "HEAD"]
    assert [hit.method for hit in crawl.site.requests("/deaf-changed")] == ["GET", "GET", "HEAD", "GET"]
    assert crawl.third[f"{crawl.site.url}/deaf-changed"].title == "Deaf at last"


def test_a_page_comes_back_when_its_trouble_ends(crawl):
    assert "/returns" not in crawl.titles and "/returns" in paths(crawl.third, crawl.site)
    assert crawl.third[f"{crawl.site.url}/login"].title == "Open"


def test_while_robots_txt_answers_503_nothing_is_fetched_or_removed(crawl):
    assert {hit.path for hit in crawl.ailing.log} == {"/robots.txt"}
    assert paths(crawl.third, crawl.ailing) == {"/"}
