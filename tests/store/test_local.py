"""What the local store promises about processes, crashes and disks."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.pages import page
from webgather.errors import DiskFull, UserError
from webgather.profiles.terms import TEXT
from webgather.store.clauses import Everything, Term
from webgather.store.local import follower, reader
from webgather.store.opening import open_store

TEA = Term(TEXT, "tea")

# Writes and commits without end, and prints the number of each page once it is stored.
WRITER = """
import itertools, sys
from tests.support.pages import page
from webgather.settings.file import load_settings
from webgather.store.local import follower
from webgather.store.opening import open_store

follower.COMMIT_SECONDS = 0.01
store = open_store(load_settings())
for number in itertools.count():
    store.write([page(f"{sys.argv[1]}-{number}", "tea"), page("shared", "tea")])
    print(number, flush=True)
"""

COUNTER = """
from webgather.settings.file import load_settings
from webgather.store.clauses import Everything
from webgather.store.opening import open_store

with open_store(load_settings()) as store:
    print(store.count(Everything()))
"""


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(follower, "COMMIT_SECONDS", 0.05)
    monkeypatch.setattr("webgather.store.local.store.CLOSING_SECONDS", 0.05)


def fill(settings, *names):
    with open_store(settings) as store:
        store.write([page(name, "tea") for name in names])
        store.flush()


def count(settings):
    with open_store(settings) as store:
        return store.count(TEA)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_writers_killed_at_any_moment_lose_nothing_and_double_nothing(settings):
    root = Path(__file__).parents[2]
    writers = {
        name: subprocess.Popen([sys.executable, "-c", WRITER, name], stdout=subprocess.PIPE, cwd=root)
        for name in "abc"
    }
    promised = {"shared"}
    for (name, writer), pages in zip(writers.items(), (15, 45, 75), strict=True):
        with writer:
            lines = [writer.stdout.readline() for _ in range(pages)]
            writer.kill()
            promised |= {f"{name}-{int(line)}" for line in [*lines, *writer.stdout]}
    with open_store(settings) as store:
        indexed = sorted(profile.id for profile in store.matching(TEA))
        assert indexed == sorted(profile.id for profile in store.all_profiles())
        assert store.count(TEA) == len(indexed)
        assert promised <= set(indexed)


def test_a_running_search_sees_new_pages_without_a_flush(settings):
    with open_store(settings) as searching, open_store(settings) as crawling:
        assert searching.count(TEA) == 0
        crawling.write([page("a", "tea")])
        eventually(lambda: searching.count(TEA) == 1)


def test_a_running_search_finishes_what_a_dead_writer_left(settings, monkeypatch):
    monkeypatch.setattr(reader, "CHECK_SECONDS", 0)
    with open_store(settings) as searching:
        assert searching.count(TEA) == 0
        with monkeypatch.context() as dying:
            dying.setattr(follower.Follower, "wake", lambda self: None)
            open_store(settings).write([page("a", "tea")])
        eventually(lambda: searching.count(TEA) == 1)


def test_search_does_not_wait_for_the_process_that_writes_the_index(settings):
    fill(settings, "a")
    with FileLock(settings.data / "store/index.lock"), open_store(settings) as crawling:
        crawling.write([page("b", "tea")])
        assert count(settings) == 1
    assert count(settings) == 2


def from_a_later_tantivy(index):
    for file in index.glob("*.term"):
        content, changes = re.subn(rb'(?<="index_format_version":)\d', b"9", file.read_bytes())
        assert changes
        file.write_bytes(content)


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        lambda index: (index / "meta.json").unlink(),
        lambda index: (index / "meta.json").write_text("{"),
        lambda index: (index / "PROGRESS").write_text("other-fields 2"),
        lambda index: next(index.glob("*.term")).unlink(),
        lambda index: os.truncate(next(index.glob("*.idx")), 20),
        lambda index: os.truncate(next(index.glob("*.fast")), 0),
        from_a_later_tantivy,
    ],
)
def test_a_lost_or_damaged_index_is_built_again(settings, damage):
    fill(settings, "a", "b")
    damage(settings.data / "store/index")
    assert count(settings) == 2


@pytest.mark.parametrize(("stale", "pages"), [("index", 3), ("pages.db", 1)])
def test_files_copied_at_different_moments_are_brought_into_step(settings, tmp_path, stale, pages):
    fill(settings, "a")
    shutil.copytree(settings.data / "store", tmp_path / "earlier")
    fill(settings, "b", "c")
    (settings.data / "store" / stale).rename(tmp_path / "discarded")
    (tmp_path / "earlier" / stale).rename(settings.data / "store" / stale)
    assert count(settings) == pages


def test_with_no_room_writing_stops_and_search_goes_on(settings, monkeypatch):
    fill(settings, "a")
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")  # raised to the present size
        return db

    large = page("b", "tea " + os.urandom(50_000).hex())
    with monkeypatch.context() as full:
        full.setattr(sqlite3, "connect", cramped)
        with open_store(settings) as store:
            with pytest.raises(DiskFull, match="is full"):
                store.write([large])
            assert [hit.url for hit in store.search(TEA, 5).hits] == [page("a").capture.url]
    with open_store(settings) as store:
        store.write([large])
        store.flush()
        assert store.count(Everything()) == 2


def test_a_newer_or_broken_database_is_refused_in_one_line(settings):
    fill(settings, "a")
    path = settings.data / "store/pages.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match="format 99"):
        open_store(settings)
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="damaged"):
        open_store(settings)


def test_an_index_that_cannot_grow_still_answers_and_later_catches_up(settings):
    fill(settings, "a")
    large = page("b", "tea " + " ".join(os.urandom(8).hex() for _ in range(20_000)))
    with FileLock(settings.data / "store/index.lock"), open_store(settings) as store:
        store.write([large])
    # Files may not grow past this, which SQLite's small ones fit and a new segment does not.
    limited = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2**16, 2**16))\n{COUNTER}"
    done = subprocess.run([sys.executable, "-B", "-c", limited], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("1\n", "")
    assert count(settings) == 2
