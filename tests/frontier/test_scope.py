import pytest

from webgather.errors import UserError
from webgather.frontier.explaining import explain
from webgather.frontier.records import Redirected
from webgather.frontier.reports import progress
from webgather.records.document import Link
from webgather.settings.file import load_settings

A, B, C = "http://a.test/", "http://b.test/", "http://c.test/"
SEED = f'[crawl]\nseeds = ["{A}"]\n'


def moved(target):
    return lambda lease: Redirected(lease, target)


def test_the_crawl_stays_on_the_seeds_host_and_counts_every_refusal(rig):
    rig.rules(SEED + 'exclude = ["*/private/*"]')
    rig.robots["a.test"] = b"User-agent: *\nDisallow: /secret"
    refused = [B, B + "x", C, A + "private/x", A + "logo.PNG", A + "secret", A + "x" * 3000]

    assert rig.crawl({A: [A + "1", A + "gone", *refused], A + "1": [A]}, rig.worker()) == [
        A,
        A + "1",
        A + "gone",
    ]

    counts = progress(rig.keyspace)
    assert (counts.fetched, counts.queued, counts.leased, counts.hosts) == (2, 0, 0, 0)
    assert counts.failures == {"HTTP 404": 1}
    assert counts.skipped == {
        "outside the scope": 3, "excluded": 1, "picture": 1, "robots.txt": 1, "address too long": 1,
    }  # fmt: skip
    assert counts.outside == [("b.test", 2), ("c.test", 1)]


def test_a_hub_that_500_pages_link_to_is_fetched_once_by_two_workers(rig):
    rig.rules(SEED)
    pages = [f"{A}p{number}" for number in range(500)]
    asked = rig.crawl(
        {A: pages, "*": [A + "hub", A]}, rig.worker(per_host=8), rig.worker(per_host=8), limit=4
    )
    assert sorted(asked) == sorted([A, A + "hub", *pages])
    assert explain(rig.keyspace, A + "hub").inlinks > 250


def test_a_shorter_path_found_later_reaches_what_was_too_deep_with_no_second_fetch(rig):
    rig.rules(SEED + "depth = 3")
    chain = {A: [A + "1"], A + "1": [A + "2"], A + "2": [A + "3"], A + "3": [A + "4"], A + "4": [A + "5"]}
    worker = rig.worker()
    assert rig.crawl(chain, worker) == [A, A + "1", A + "2", A + "3"]
    assert explain(rig.keyspace, A + "4").rule == "depth = 3"

    worker.push([B])
    assert rig.crawl({**chain, B: [A + "2"]}, worker) == [B, A + "4"]


def test_a_change_of_rules_applies_to_waiting_urls_and_to_links_refused_before(rig):
    rig.rules(SEED)
    worker = rig.worker()
    worker.settle([rig.fetched(rig.take(worker)[0], [A + "old/1", A + "new/1", B])])

    rig.rules(SEED + 'allow = ["b.test"]\nexclude = ["/old/"]')
    assert progress(rig.keyspace).queued == 2
    assert sorted(rig.crawl({"*": []}, worker)) == [A + "new/1", B]
    assert progress(rig.keyspace).outside == []

    rig.rules(SEED)
    assert rig.crawl({"*": []}, worker) == [A + "old/1"]


def test_a_greater_depth_goes_on_where_the_crawl_ended(rig):
    web = {A: [A + "1"], A + "1": [A + "2"], "*": []}
    rig.rules(SEED + "depth = 1")
    worker = rig.worker()
    assert rig.crawl(web, worker) == [A, A + "1"]
    rig.rules(SEED + "depth = 2")
    assert rig.crawl(web, worker) == [A + "2"]


def test_a_seeds_redirects_add_their_target_but_not_as_a_host_that_the_user_named(rig):
    rig.rules(SEED + "depth = 1")
    web = {
        A: moved(B),
        B: [Link(C, kind="redirect")],
        C: [C + "1", C + "2"],
        C + "1": moved("http://d.test/"),
        "*": [],
    }
    worker = rig.worker()
    assert rig.crawl(web, worker) == [A, B, C, C + "1", C + "2"]
    assert worker.rules.is_seed_host(A) and not worker.rules.is_seed_host(C)


@pytest.mark.parametrize(("settings", "requests"), [("", 11), ("[fetch]\nmax_redirects = 1000", 101)])
def test_an_endless_chain_of_redirects_ends(rig, settings, requests):
    rig.rules(f"{SEED}\n{settings}")
    assert len(rig.crawl({"*": lambda lease: Redirected(lease, lease.url + "x")}, rig.worker())) == requests
    assert progress(rig.keyspace).skipped["too many redirects"] == 1


def test_a_link_goes_to_the_scope_that_owns_it(rig):
    rig.rules(SEED + '[scopes.north]\nallow = ["b.test"]\nexclude = ["*/x"]')
    web = {A: [B, A + "x"], B: [A + "back", B + "x"], "*": []}
    assert rig.crawl(web, rig.worker("")) == [A, A + "x"]
    assert progress(rig.keyspace).scopes["north"].queued == 1

    assert rig.crawl(web, rig.worker("north"), rig.worker("")) == [B, A + "back"]
    with pytest.raises(UserError, match="no scope south"):
        rig.worker("south")


def test_the_urls_of_a_scope_that_is_deleted_go_to_their_new_owner(rig):
    rig.rules(f'[scopes.north]\nseeds = ["{A}"]')
    rig.rules(SEED)
    assert rig.crawl({"*": []}, rig.worker("")) == [A]
    assert list(progress(rig.keyspace).scopes) == [""]


def test_seeds_pushed_as_for_scrapy_redis_are_crawled_and_reach_the_settings(rig):
    rig.rules("")
    rig.keyspace.redis.lpush(rig.keyspace.start_urls, A + "{1..2}", f'{{"url": "{B}"}}', "no address")
    assert sorted(rig.crawl({"*": []}, rig.worker())) == [A + "1", A + "2", B]
    assert "no address" in progress(rig.keyspace).remarks[0]

    rig.rules("")
    assert sorted(load_settings().crawl.seeds) == [A + "{1..2}", B]


def test_ftp_stays_in_its_folder_and_news_on_its_server_with_no_robots_txt(rig):
    ftp, news = "ftp://a.test/pub/", "news://a.test/cn.comp.*"
    rig.rules(f'[crawl]\nseeds = ["{ftp}", "{news}"]')
    web = {
        ftp: [ftp + "a.zip", "ftp://a.test/etc/", A],
        news: ["news://a.test/cn.comp.lang", "news:1@x"],
        "*": [],
    }
    assert set(rig.crawl(web, rig.worker())) == {ftp, ftp + "a.zip", news, "news://a.test/cn.comp.lang"}
    assert all(lease.kind == "page" for lease, _ in rig.log)


def test_a_sitemap_named_in_robots_txt_is_followed_however_long(rig):
    rig.rules(SEED)
    rig.robots["a.test"] = b"Sitemap: /map.xml.gz"
    worker = rig.worker()
    worker.settle([rig.fetched(rig.take(worker)[0])])
    (sitemap,) = rig.take(worker)
    assert (sitemap.url, sitemap.kind) == (A + "map.xml.gz", "sitemap")
    worker.settle([rig.fetched(sitemap, [f"{A}{number}" for number in range(2500)])])
    assert progress(rig.keyspace).queued == 2500
