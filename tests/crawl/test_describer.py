"""Pages are examined in a worker's second process, and what happens there costs no other page."""

import signal
import sys

import psutil
import pytest

from tests.support.crawls import all_ended, finish, page, paths, until

# A hook that acts on the pages named for it. Files beside it are its memory and its signals.
HOOK = """
    import os, pathlib, re, time

    def hook(profile):
        here = pathlib.Path(__file__).parent
        if profile.title == "Crash" and not (here / "crashed").exists():
            (here / "crashed").touch()
            os.kill(os.getpid(), 9)
        while profile.title == "Slow" and not (here / "go on").exists():
            time.sleep(0.02)
        if profile.title == "Stuck":
            (here / "stuck").write_text(f"{os.getpid()} {os.environ.get('WEBGATHER_CONFIG')}")
            re.match("(a+)+$", "a" * 34 + "b")
        if profile.title == "Faulty":
            raise KeyError
        print("Seen:", profile.title)
        return profile
"""


def with_hook(crawls):
    crawls.stand_in(HOOK)
    crawls.configure('hooks = ["sitecustomize:hook"]')


def test_a_crash_there_has_the_page_fetched_again_and_an_error_costs_one_page(crawls):
    pages = {"/crash": page("Crash"), "/faulty": page("Faulty"), "/plain": page("Plain")}
    site = crawls.site({"/": page("Home", *pages), **pages})
    with_hook(crawls)
    said = crawls.run("crawl", site.url, "--workers", 1)
    assert "Another takes its place" in said and "raised KeyError" in said and "Seen: Crash" in said
    assert paths(crawls.profiles(), site) == {"/", "/crash", "/plain"}


def test_fetching_goes_on_while_a_page_is_examined(crawls):
    pages = {f"/{number}": page("Slow") for number in range(5)}
    site = crawls.site({"/": page("Home", *pages), **pages})
    with_hook(crawls)
    command = crawls.start("crawl", site.url, "--workers", 1)
    until(lambda: all(map(site.requests, pages)))
    (crawls.data / "go on").touch()
    finish(command)
    assert paths(crawls.profiles(), site) == {"/", *pages}


def stuck_crawl(crawls):
    """The command, its describer, and the settings file as the hook sees it."""
    with_hook(crawls)
    command = crawls.start("crawl", crawls.site({"/": page("Stuck")}).url)
    note = crawls.data / "stuck"
    pid, config = until(lambda: note.exists() and note.read_text()).split(" ", 1)
    return command, psutil.Process(int(pid)), config


def test_ctrl_c_ends_a_hook_that_never_returns(crawls):
    command, describer, config = stuck_crawl(crawls)
    command.send_signal(signal.SIGINT)
    finish(command, 130)
    until(lambda: all_ended([describer]), 10)
    assert config == str(crawls.data / "webgather.toml")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends once the hook returns")
def test_a_hook_that_never_returns_ends_with_its_killed_worker(crawls):
    _, describer, _ = stuck_crawl(crawls)
    describer.parent().kill()
    until(lambda: all_ended([describer]), 10)
