"""However a crawl ends, it says why, leaves no process behind, and loses nothing."""

import signal
import socket
import threading
from collections import Counter
from random import Random

import psutil
import pytest

from tests.support.crawls import RESOLVER, all_ended, finish, in_turn, page, paths, until
from tests.support.website import Reply

CRAMPED_DISK = """
    import sqlite3

    def connect(*arguments, roomy=sqlite3.connect, **options):
        db = roomy(*arguments, **options)
        db.execute(f"PRAGMA max_page_count = {2**20 // db.execute('PRAGMA page_size').fetchone()[0]}")
        return db

    sqlite3.connect = connect
"""

# Small batches, and a store that refuses every write but the seed's until the file `back` exists.
# Each refusal adds a dot to the file `away`.
ABSENT_STORE = """
    import pathlib, sys

    if "webgather.crawl" in sys.orig_argv:
        from webgather.crawl import scheduler, writer
        from webgather.errors import Unavailable
        from webgather.store.local.store import LocalStore

        scheduler.MAX_ERRANDS = writer.BATCH_PAGES = 4
        away = pathlib.Path(__file__).with_name("away")

        def write(store, pages, present=LocalStore.write):
            if not away.with_name("back").exists() and not pages[0].capture.url.endswith("/"):
                away.write_text(away.read_text() + ".")
                raise Unavailable("The store is away.")
            present(store, pages)

        LocalStore.write = write
"""

# A store that a worker can open only at its third try.
LATE_STORE = """
    import sys

    if "webgather.crawl" in sys.orig_argv:
        from webgather.errors import Unavailable
        from webgather.store.local.store import LocalStore

        def opening(store, *arguments, present=LocalStore.__init__, refusals=[1, 2]):
            if refusals and refusals.pop():
                raise Unavailable("The store is away.")
            present(store, *arguments)

        LocalStore.__init__ = opening
"""


@pytest.fixture
def hang(crawls):
    over = threading.Event()
    crawls.callback(over.set)

    def never_answer(handler):
        over.wait()

    return never_answer


def test_any_signal_stops_everything_and_only_the_interrupted_page_is_fetched_again(crawls, hang):
    signals = {signal.SIGINT: 130, signal.SIGTERM: 130, signal.SIGKILL: -signal.SIGKILL}
    site = crawls.site({"/": page("Home", "/slow"), "/slow": in_turn(*[hang] * len(signals), page("Slow"))})
    for attempt, (number, status) in enumerate(signals.items(), 1):
        command = crawls.start("crawl", site.url)
        until(lambda attempt=attempt: len(site.requests("/slow")) == attempt)
        family = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(number)
        finish(command, status)
        until(lambda family=family: all_ended(family))

    crawls.run("crawl", site.url)
    assert paths(crawls.profiles(), site) == {"/", "/slow"}
    assert len(site.requests("/")) == 1


def test_a_dead_worker_is_replaced_and_its_page_fetched_again(crawls, hang):
    site = crawls.site({"/": page("Home", "/slow"), "/slow": in_turn(hang, page("Slow"))})
    command = crawls.start("crawl", site.url, "--workers", 1)
    until(lambda: site.requests("/slow"))
    (worker,) = (
        each for each in psutil.Process(command.pid).children() if "webgather.crawl" in each.cmdline()
    )
    worker.kill()
    assert "Another takes its place" in finish(command)
    assert paths(crawls.profiles(), site) == {"/", "/slow"}


def test_a_full_disk_stops_the_crawl_and_nothing_is_missing_once_there_is_room(crawls):
    noise = Random(1).randbytes
    pages = {f"/{number}": page(number, head=f"<!--{noise(40_000).hex()}-->") for number in range(60)}
    site = crawls.site({"/": page("Home", *pages), **pages})
    crawls.stand_in(CRAMPED_DISK)
    assert "is full" in crawls.run("crawl", site.url, status=1).splitlines()[-1]
    assert "/" in paths(crawls.profiles(), site)
    crawls.stand_in("")
    crawls.run("crawl")
    assert paths(crawls.profiles(), site) == {"/", *pages}


def test_while_the_store_is_away_fetching_halts_and_nothing_is_lost(crawls):
    pages = {f"/{number}": page(number) for number in range(100)}
    site, away = crawls.site({"/": page("Home", *pages), **pages}), crawls.data / "away"
    crawls.stand_in(ABSENT_STORE)
    away.touch()
    command = crawls.start("crawl", site.url, "--workers", 1)
    until(lambda: len(away.read_text()) >= 5)
    assert len(site.log) < 40
    away.with_name("back").touch()
    assert finish(command).count("The store is away.") == 1
    assert paths(crawls.profiles(), site) == {"/", *pages}
    assert max(Counter(hit.path for hit in site.log).values()) == 1


def test_a_worker_that_starts_during_an_outage_waits_for_its_end(crawls):
    site = crawls.site({"/": page("Home")})
    crawls.stand_in(LATE_STORE)
    assert crawls.run("crawl", site.url, "--workers", 1).count("The store is away.") == 1
    assert paths(crawls.profiles(), site) == {"/"}


def test_seeds_that_all_fail_each_say_why(crawls, tls):
    crawls.stand_in(RESOLVER)
    shell = '<html><body><div id="app"></div><script src="/app.js"></script></body></html>'
    forbidding = {"/robots.txt": Reply("User-agent: *\nDisallow: /", content_type="text/plain")}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        causes = {
            f"http://127.0.0.1:{deaf.getsockname()[1]}": "cannot connect",
            crawls.site(forbidding).url: "robots.txt",
            crawls.site({"/": shell}).url: "render = true",
            "http://nowhere.test": "DNS",
            crawls.site({"/": page("Secure")}, tls=tls).url: "certificate",
            crawls.site({}).url: "HTTP 404",
        }
        lines = crawls.run("crawl", *causes, status=1).splitlines()
    told = Counter(
        cause for seed, cause in causes.items() for line in lines if f"{seed}/: " in line and cause in line
    )
    assert set(told) == set(causes.values()), lines


def test_a_crawl_without_seeds_says_how_to_give_one(crawls):
    assert "webgather crawl https://" in crawls.run("crawl", status=1)
