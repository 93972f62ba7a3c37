"""Workers that share a crawl: started by `scrapy crawl web`, or kept in the background as `serve` does."""

import os
from collections import Counter

import pytest

from tests.support.crawls import finish, page, paths, until
from tests.support.relay import Relay
from webgather.crawl.crew import plan
from webgather.crawl.orders import Effort
from webgather.crawl.supervisor import keep_fresh
from webgather.frontier.records import Run
from webgather.frontier.reports import progress, workers
from webgather.settings.file import load_settings
from webgather.store.clauses import Everything
from webgather.store.opening import open_store


def share(crawls, *names):
    crawls.variables |= {f"WEBGATHER_{name}": os.environ[f"WEBGATHER_{name}"] for name in names}


def test_two_workers_fetch_each_page_once_through_an_outage_of_the_store(crawls, elasticsearch, keyspace):
    relay = crawls.enter_context(Relay(elasticsearch))
    share(crawls, "REDIS_URL", "NAMESPACE")
    crawls.variables["WEBGATHER_ELASTICSEARCH_URL"] = relay.url
    pages = {f"/{number}": page(f"Page {number}", "/") for number in range(80)}

    def home(handler):
        until(lambda: len(workers(keyspace)) == 2)
        return page("Home", *pages)

    def cut(handler):
        relay.is_cut = True
        return page("Cut")

    crawls.configure("fetch.silence_seconds = 90")
    site = crawls.site({"/": home, **pages, "/40": cut})
    command = ("crawl", "web", "-L", "WARNING", "-a", f"seeds={site.url}")
    pair = [crawls.start(*command, program="scrapy") for _ in range(2)]
    until(lambda: all(map(site.requests, pages)))
    assert progress(keyspace).leased > 0
    relay.is_cut = False
    for worker in pair:
        finish(worker)

    assert max(Counter(hit.path for hit in site.log).values()) == 1
    with open_store(load_settings()) as store:
        assert store.count(Everything()) == len(pages) + 1


def test_a_waiting_worker_takes_pushed_urls_and_keeps_to_its_scope(crawls, keyspace):
    share(crawls, "REDIS_URL", "NAMESPACE")
    south = crawls.site({"/": page("South")}, host="127.0.0.2")
    north = crawls.site({"/": page("North", south.url), "/pushed": page("Pushed")})
    crawls.configure(f'scopes.north.seeds = ["{north.url}"]\nscopes.south.seeds = ["{south.url}"]')
    worker = crawls.start(
        "crawl", "web", "-L", "WARNING", "-a", "scope=north", "-a", "wait=true", program="scrapy"
    )
    until(lambda: progress(keyspace).fetched == 1)
    keyspace.redis.lpush(keyspace.start_urls, f"{north.url}/pushed")
    until(lambda: progress(keyspace).fetched == 2)
    worker.terminate()
    finish(worker)
    assert paths(crawls.profiles(), north) == {"/", "/pushed"}
    assert not south.log


def test_a_mistake_in_a_workers_arguments_is_one_line(crawls):
    (line,) = crawls.run("crawl", "web", "-a", "seed=x", program="scrapy", status=1).splitlines()
    assert "seeds=" in line


class Messages(list):
    say = list.append

    def show(self, progress):
        pass


def test_the_background_crawl_starts_empty_and_follows_the_settings(crawls, keyspace):
    site, messages = crawls.site({"/": page("Home", text="昨夜发生地震，没有人受伤。")}), Messages()
    with keep_fresh(load_settings(), Effort(), messages):
        until(lambda: workers(keyspace))
        crawls.configure("crawl.seedz = []")
        until(lambda: any("earlier settings" in message for message in messages))
        crawls.configure(f'crawl.seeds = ["{site.url}"]\nfocus.watch_words = ["地震"]')
        until(lambda: progress(keyspace).fetched)
    assert not workers(keyspace)
    assert crawls.profiles()[f"{site.url}/"].watch_words == ("地震",)


@pytest.mark.parametrize(
    ("run", "hosts", "expected"),
    [(Run(), 1, 1), (Run(), 90, 3), (Run(), 999, 4), (Run("", None, 0, 4), 1, 2)],
)
def test_there_are_as_many_workers_as_cores_and_hosts_can_use(settings, monkeypatch, run, hosts, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert len(plan(settings, run, None, hosts)) == expected


def test_a_scope_that_asks_for_workers_has_its_own(configure):
    settings = configure("scopes.north.workers = 2\nscopes.south.seeds = []")
    assert Counter(scope for scope, _ in plan(settings, Run(), None, 1)) == {"": 1, "north": 2, "south": 1}
