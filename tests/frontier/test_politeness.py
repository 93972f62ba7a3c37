import time
from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from webgather.frontier import control
from webgather.frontier.explaining import explain
from webgather.frontier.records import Download, Failed, Redirected, RobotsRead
from webgather.frontier.reports import failures, hosts, progress

A, B = "http://a.test/", "http://b.test/"
SEED = f'[crawl]\nseeds = ["{A}"]\n'
FIVE = f'[crawl]\nseeds = ["{A}{{1..5}}"]\n'


def gaps(rig):
    return [later - earlier for (_, earlier), (_, later) in pairwise(rig.log)]


def overloaded(lease, **more):
    return Failed(lease, "HTTP 503", retry=True, host_fault=True, **more)


def test_four_workers_keep_one_gap_between_them_from_robots_txt_on(rig):
    rig.rules(FIVE)
    rig.crawl({"*": []}, *(rig.worker(delay_seconds=0.05) for _ in range(4)), limit=8)
    assert [lease.kind for lease, _ in rig.log] == ["robots"] + ["page"] * 5
    assert min(gaps(rig)) >= 0.05


def test_crawl_delay_holds_even_with_no_delay_and_many_connections(rig):
    rig.rules(FIVE)
    rig.robots["a.test"] = b"User-agent: webgather\nCrawl-delay: 0.06"
    rig.crawl({"*": []}, rig.worker(per_host=8), rig.worker(per_host=8), limit=8)
    assert min(gaps(rig)) >= 0.06


@pytest.mark.parametrize(("delay_seconds", "rests"), [(0.001, True), (0, False)])
def test_a_slow_host_rests_for_twice_its_response_time_unless_the_delay_is_zero(rig, delay_seconds, rests):
    rig.rules(FIVE)
    worker = rig.worker(delay_seconds=delay_seconds)
    worker.lease(0, [Download(rig.take(worker)[0], response_seconds=10)])
    assert (hosts(rig.keyspace)[0].next_at.timestamp() > time.time() + 15) == rests


def test_a_host_is_free_when_the_download_ends_though_the_lease_is_not_settled(rig):
    rig.rules(FIVE)
    worker = rig.worker(per_host=2)
    first = rig.take(worker, 5)
    assert len(first) == 2 and not worker.lease(5).leases
    assert len(worker.lease(5, [Download(first[0])]).leases) == 1
    assert progress(rig.keyspace).leased == 3


def test_thirty_sites_on_one_server_get_four_connections_and_are_all_crawled(rig):
    rig.rules('[crawl]\nseeds = ["http://s{1..30}.test/{1..2}"]')
    rig.addresses = {f"s{number}.test": "192.0.2.1" for number in range(1, 31)}
    worker = rig.worker()
    held = rig.take(worker, 50)
    held += worker.lease(50).leases
    assert len(held) == 4 and not worker.lease(50).leases
    worker.settle([rig.answer(lease, {"*": []}) for lease in held])
    rig.crawl({"*": []}, worker, limit=50)
    assert progress(rig.keyspace).fetched == 60


def test_a_huge_host_starves_no_other(rig):
    rig.rules(f'[crawl]\nseeds = ["{A}{{1..3000}}", "{B}"]')
    web = {B: [B + "1"], B + "1": [B + "2"], "*": []}
    assert B + "2" in rig.crawl(web, rig.worker(max_pages=20), limit=4)


def test_disallowed_urls_do_not_spend_the_hosts_turn(rig):
    rig.rules(f'[crawl]\nseeds = ["{A}no/{{1..100}}", "{A}yes{{1..1}}"]')
    rig.robots["a.test"] = b"User-agent: *\nDisallow: /no/"
    # 100 turns of this length would outlast the rig's patience.
    assert rig.crawl({"*": []}, rig.worker(delay_seconds=0.7)) == [A + "yes1"]


def test_the_cap_on_bytes_holds_for_the_whole_crawl(rig):
    rig.rules(FIVE + "[pace]\nmax_bytes_per_second = 100000")
    worker = rig.worker()
    assert not worker.lease(5, [Download(rig.take(worker)[0], size_bytes=10**7)]).leases
    assert not rig.worker().lease(5).leases


def test_nothing_is_leased_outside_the_crawl_hours(rig):
    def hours(start, end):
        times = (datetime.now().astimezone() + timedelta(hours=each) for each in (start, end))
        return '[pace]\nhours = "{:%H:%M}-{:%H:%M}"'.format(*times)

    rig.rules(SEED + hours(1, -1))
    worker = rig.worker()
    grant = worker.lease(1)
    assert not grant.leases and not grant.finished
    rig.rules(SEED + hours(-1, 1))
    assert rig.crawl({"*": []}, worker) == [A]


def test_max_pages_is_shared_by_a_runs_workers_and_counts_only_pages(rig):
    rig.rules(f'[crawl]\nseeds = ["{A}{{1..50}}"]')
    web = {A + "1": None, A + "2": None, "*": []}
    rig.crawl(web, *(rig.worker(id="one", max_pages=7, per_host=8) for _ in range(2)), limit=3)
    assert progress(rig.keyspace).fetched == 7
    rig.crawl(web, rig.worker(id="two", max_pages=3))
    assert progress(rig.keyspace).fetched == 10


def test_while_robots_txt_fails_nothing_is_fetched_and_the_next_crawl_tries_again(rig):
    rig.rules(f'[crawl]\nseeds = ["{A}", "{B}"]')
    rig.robots["a.test"] = overloaded
    worker = rig.worker()
    assert rig.crawl({"*": []}, worker) == [B]
    assert progress(rig.keyspace).failures == {"HTTP 503": 1}
    assert explain(rig.keyspace, A).state == "stalled" and hosts(rig.keyspace)[0].given_up

    rig.robots["a.test"] = lambda lease: overloaded(lease) if lease.attempts < 2 else RobotsRead(lease, b"")
    control.begin(rig.keyspace)
    assert rig.crawl({"*": []}, worker) == [A]
    assert progress(rig.keyspace).failed == 0


def test_a_seed_that_robots_txt_refused_is_asked_about_again_by_the_next_crawl(rig):
    rig.rules(SEED)
    rig.robots["a.test"] = b"User-agent: *\nDisallow: /"
    worker = rig.worker()
    assert rig.crawl({"*": []}, worker) == []
    rig.robots.clear()
    control.begin(rig.keyspace)
    assert rig.crawl({"*": []}, worker) == [A]


def test_retry_after_rests_the_whole_host_and_the_page_is_then_fetched(rig):
    rig.rules(FIVE)

    def busy_once(lease):
        return rig.fetched(lease) if lease.attempts else overloaded(lease, retry_after_seconds=0.2)

    rig.crawl({A + "1": busy_once, "*": []}, rig.worker())
    assert gaps(rig)[1] >= 0.199 and progress(rig.keyspace).fetched == 5


def test_a_crawl_does_not_stay_for_a_retry_after_of_an_hour_nor_does_the_next_ignore_it(rig):
    rig.rules(FIVE)
    worker = rig.worker()
    assert len(rig.crawl({"*": lambda lease: overloaded(lease, retry_after_seconds=3600)}, worker)) == 1
    control.begin(rig.keyspace)
    assert rig.crawl({"*": []}, worker) == []


def test_a_host_that_dies_in_mid_crawl_is_given_up_after_a_few_requests_and_loses_nothing(rig):
    rig.rules(f'[crawl]\nseeds = ["{A}{{1..200}}"]')
    worker = rig.worker()
    worker.settle([rig.fetched(rig.take(worker)[0])])
    rig.robots["a.test"] = overloaded
    assert len(rig.crawl({"*": overloaded}, worker)) < 15

    rig.robots.clear()
    control.retry(rig.keyspace)
    rig.crawl({"*": []}, worker)
    assert progress(rig.keyspace).fetched == 200


def test_a_few_broken_pages_fail_alone_with_their_referrer_and_can_be_retried(rig):
    rig.rules(SEED)
    broken = [f"{A}broken{number}" for number in range(6)]
    worker = rig.worker()
    asked = rig.crawl({A: [*broken, A + "good"], A + "good": [], "*": overloaded}, worker)
    assert asked.count(broken[0]) == 4 and A + "good" in asked
    assert {(each.url, each.referrer) for each in failures(rig.keyspace)} == {(url, A) for url in broken}

    assert control.retry(rig.keyspace, broken[:2]) == 2
    assert sorted(rig.crawl({"*": []}, worker)) == broken[:2]
    assert len(failures(rig.keyspace)) == 4


def test_a_page_that_timed_out_is_asked_for_again_long_before_one_that_is_missing(rig):
    rig.rules(SEED)
    web = {
        A: [A + "slow", A + "gone"],
        A + "slow": lambda lease: Failed(lease, "timed out", lease.attempts < 1),
    }
    rig.crawl(web, rig.worker())
    slow, gone = (explain(rig.keyspace, A + name) for name in ("slow", "gone"))
    assert [round((each.due_at - each.visited_at) / timedelta(days=1)) for each in (slow, gone)] == [1, 14]


def test_a_redirect_that_comes_back_is_followed_once(rig):
    rig.rules(SEED)
    web = {A: lambda lease: Redirected(lease, A + "gate"), A + "gate": lambda lease: Redirected(lease, A)}
    assert rig.crawl(web, rig.worker()) == [A, A + "gate", A]


def test_a_paused_scope_waits_and_a_stopped_one_ends(rig):
    rig.rules(SEED + f'[scopes.north]\nseeds = ["{B}"]')
    worker = rig.worker()
    control.set_state(rig.keyspace, "paused")
    grant = worker.lease(5)
    assert not grant.leases and not grant.finished

    control.set_state(rig.keyspace, "stopped", "")
    control.set_state(rig.keyspace, "running", "north")
    assert rig.crawl({"*": []}, worker) == [B]
    control.begin(rig.keyspace)
    assert rig.crawl({"*": []}, worker) == [A]


def test_notes_on_a_host_reach_other_workers(rig):
    rig.rules(SEED)
    rig.worker().note("a.test", {"cookies": "a=1", "gone": ""})
    assert rig.take(rig.worker())[0].notes == {"cookies": "a=1"}


def test_a_busy_worker_leaves_freed_connections_to_an_idle_one(rig):
    rig.rules(f'[crawl]\nseeds = ["{A}{{1..40}}"]\n')
    first, second = rig.worker(per_host=8), rig.worker(per_host=8)
    held = rig.take(first, 8)
    assert len(held) == 8 and not second.lease(100, busy=0).leases
    assert not first.lease(100, [Download(lease, 0, 1000) for lease in held], busy=8).leases
    assert len(second.lease(100, busy=0).leases) == 8


@pytest.mark.parametrize(("status", "days"), [(403, 1), (404, 14)])
def test_a_stored_page_that_is_refused_is_asked_for_again_the_next_day(rig, status, days):
    rig.rules(SEED)
    worker, web = rig.worker(), {A: [A + "page"], A + "page": []}
    rig.crawl(web, worker)
    control.queue_revisits(rig.keyspace, everything=True)
    rig.crawl({**web, A + "page": lambda lease: Failed(lease, f"HTTP {status}")}, worker)
    page = explain(rig.keyspace, A + "page")
    assert round((page.due_at - page.visited_at) / timedelta(days=1)) == days
