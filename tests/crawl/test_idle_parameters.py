"""Sites that put a new session id or the time in every link. One crawl serves all these tests."""

from itertools import count
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.crawls import page, redirect
from tests.support.website import Reply
from webgather.frontier.idle_parameters import without

TITLES = {f"Article {number}" for number in range(30)}
serials = count()


def session_id():
    return f"sid=a{next(serials):05x}"


def timestamp():
    return f"t={1_700_000_000_000 + next(serials)}"


def articles(token, insists=False):
    def answer(handler):
        address = urlsplit(handler.path)
        query = dict(parse_qsl(address.query))
        if address.path not in ("/", "/show"):
            return Reply("", 404)
        if insists and "sid" not in query:
            return redirect(f"/show?id={query.get('id', 0)}&{token()}")
        number = int(query.get("id", 0))
        linked = [0, 1, 2, number, (number + 1) % len(TITLES)]
        return page(f"Article {number}", *(f"/show?id={each}&{token()}" for each in linked))

    return {"*": answer}


def records(one_title=False, withdrawn=range(10, 15)):
    """Here `sid` chooses the page, though several pages in a row are alike."""
    pages = {"/": page("Home", "/show?sid=k0000")}
    for number in range(30):
        title = "Withdrawn" if number in withdrawn else f"Article {number}"
        pages[f"/show?sid=k{number:04}"] = page("College" if one_title else title, text=title).replace(
            "</body>", f'<a href="/show?sid=k{number + 1:04}">Next</a></body>'
        )
    return pages


def sections():
    """Here it chooses a section of one menu, and the first few are empty."""
    menu = "".join(f'<a href="/list?sid=k{number:04}">Section</a>' for number in range(30))
    texts = ["Nothing here yet."] * 8 + [f"The news of section {number}." for number in range(8, 30)]
    pages = {f"/list?sid=k{number:04}": page("College", text=text) for number, text in enumerate(texts)}
    pages["/"] = page("Home")
    return {path: html.replace("</body>", f"<nav>{menu}</nav></body>") for path, html in pages.items()}


@pytest.fixture(scope="module")
def crawl(shared_crawls):
    layouts = {
        "sessions": articles(session_id),
        "timed": articles(timestamp),
        "insisting": articles(session_id, insists=True),
        "records": records(),
        "records of one title": records(one_title=True),
        "records that begin alike": records(withdrawn=range(8)),
        "sections": sections(),
    }
    sites = {
        name: shared_crawls.site(pages, host=f"127.0.0.{number}")
        for number, (name, pages) in enumerate(layouts.items(), 1)
    }
    shared_crawls.run("crawl", *(site.url for site in sites.values()), "--workers", 1, "--max-pages", 600)
    profiles = shared_crawls.profiles().values()
    titles = {
        name: [each.title for each in profiles if each.url.startswith(f"{site.url}/")]
        for name, site in sites.items()
    }
    return SimpleNamespace(sites=sites, titles=titles)


@pytest.mark.parametrize("name", ["sessions", "timed", "insisting"])
def test_a_token_that_is_new_in_every_link_makes_few_copies_and_loses_no_page(crawl, name):
    assert set(crawl.titles[name]) == TITLES
    assert len(crawl.titles[name]) < len(TITLES) + 20
    assert len(crawl.sites[name].log) < 3 * len(TITLES)


@pytest.mark.parametrize("name", ["records", "records of one title", "records that begin alike", "sections"])
def test_a_parameter_that_chooses_the_page_is_kept(crawl, name):
    assert len(crawl.titles[name]) == 31


@pytest.mark.parametrize("query", ["t=12345", "sid=12", "t=1700000000000&sign=9f", "at=1700000000000"])
def test_a_small_number_or_a_signed_time_is_never_dropped(query):
    assert without(f"http://a.test/?{query}", ["t", "sid"]) == f"http://a.test/?{query}"
