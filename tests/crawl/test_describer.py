"""Pages are examined in a worker's second process, and what happens there costs no other page."""

from tests.support.crawls import finish, page, paths, until

# A hook that acts on the pages named for it. Files beside it are its memory and its signals.
HOOK = """
    import os, pathlib, time

    def hook(profile):
        here = pathlib.Path(__file__).parent
        if profile.title == "Crash" and not (here / "crashed").exists():
            (here / "crashed").touch()
            os.kill(os.getpid(), 9)
        while profile.title == "Slow" and not (here / "go on").exists():
            time.sleep(0.02)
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
