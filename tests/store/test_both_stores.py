"""The promises of the store interface, held against both engines."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from msgspec import convert
from msgspec.structs import replace

from tests.support.pages import NOON, address, page
from webgather.profiles.terms import TEXT, VOCABULARY, WORDS
from webgather.records.card import Card
from webgather.store.clauses import AnyOf, Boolean, Boost, Everything, Phrase, Prefix, Range, Term
from webgather.store.interface import Citation, Inlinks, Record, Referrer, Withdrawal
from webgather.store.opening import open_store

LATER = NOON + timedelta(days=1)


@pytest.fixture
def store(either_store):
    with open_store(either_store) as opened:
        yield opened


def ranked(store, clause, **options):
    store.flush()
    return [hit.url.rpartition("/")[2] for hit in store.search(clause, 100, **options).hits]


def found(store, word):
    return sorted(ranked(store, Term(TEXT, word)))


def test_each_clause_matches_what_it_says(store):
    assert store.search(Everything(), 10, facets=["category"]).facets == {"category": {}}
    store.write(
        [
            page("a", "red fox jumps", category="animals"),
            page("b", "fox red 招生办公室", category="animals", at=LATER),
            page("c", "red quick wine c++", category="food"),
        ]
    )
    red, fox, wine = (Term(TEXT, word) for word in ("red", "fox", "wine"))
    midnight = int(LATER.timestamp())
    expected = [
        (Everything(), "abc"),
        (fox, "ab"),
        (Term("category", "food"), "c"),
        (Phrase(TEXT, ("red", "fox")), "a"),
        (Phrase(TEXT, ("fox",)), "ab"),
        (Phrase(TEXT, ("招生", "生办")), "b"),
        (Phrase(TEXT, ("red", "wine"), slop=1), "c"),
        (Phrase(TEXT, ("red", "fox"), slop=2), "ab"),
        (Prefix(TEXT, "jum"), "a"),
        (Prefix(TEXT, "招"), "b"),
        (Prefix(TEXT, "c+"), "c"),
        (Prefix(TEXT, "r.d"), ""),
        (AnyOf("id", ("a", "c", "z")), "ac"),
        (AnyOf(TEXT, ()), ""),
        (Range("updated", low=midnight), "b"),
        (Range("updated", high=midnight), "ac"),
        (Range("updated"), "abc"),
        (Boolean(must=(red,), must_not=(fox,)), "c"),
        (Boolean(must_not=(wine,)), "ab"),
        (Boolean(should=(fox, wine)), "abc"),
        (Boolean(should=(wine,), must_not=(fox,)), "c"),
        (Boolean(should=(wine,), filters=(fox,)), "ab"),
        (Boolean(must=(fox,), should=(Boolean(must_not=(red,)),)), "ab"),
        (Boolean(should=tuple(Term(TEXT, word) for word in ["wine", *map(str, range(900))])), "c"),
    ]
    for clause, names in expected:
        assert "".join(sorted(ranked(store, clause))) == names, clause
        assert store.count(clause) == len(names), clause
        assert "".join(sorted(profile.id for profile in store.matching(clause))) == names, clause


def test_scores_order_totals_facets_and_vocabulary(store):
    store.write(
        [
            page("often", "tea tea tea milk", category="food", fingerprint="f1"),
            page("once", "tea with toast today", category="food", at=LATER),
            page("other", "coffee with toast today", category="news", restricted=True),
        ]
    )
    tea, coffee = Term(WORDS, "tea"), Term(TEXT, "coffee")
    assert ranked(store, tea) == ["often", "once"]
    assert ranked(store, tea, descending="updated") == ["once", "often"]
    assert ranked(store, Boolean(should=(tea, Boost(coffee, 0.01)))) == ["often", "once", "other"]
    assert ranked(store, Boolean(should=(tea, Boost(coffee, 100))))[0] == "other"

    best = store.search(tea, 1, facets=["category"])
    assert (best.total, best.facets) == (2, {"category": {"food": 2}})
    assert [(hit.fingerprint, hit.restricted) for hit in best.hits] == [("f1", False)]
    assert store.search(coffee, 1).hits[0].restricted
    assert store.search(tea, 0).hits == []
    silent = Boolean(must=(tea, Term("category", "food"), Prefix(TEXT, "t")), filters=(Term(TEXT, "milk"),))
    assert store.search(silent, 1).hits[0].score == pytest.approx(best.hits[0].score)

    assert store.frequencies(VOCABULARY, "to") == {"toast": 2, "today": 2}
    assert store.frequencies(VOCABULARY, "t.") == {}
    assert list(store.frequencies(VOCABULARY, limit=4).values()) == [2, 2, 2, 2]
    assert store.page_counts(WORDS, ["tea", "milk", "beer"]) == {"tea": 2, "milk": 1, "beer": 0}


def test_a_page_comes_back_as_it_was_written(store):
    published = datetime.fromisoformat("2026-01-01T00:00+08:00")
    written = page(
        "页?a=%2F", "你好", links={"b": "乙"}, fields={"a.b": "1", "": "2"}, published_at=published
    )
    feed = replace(page("feed" + "x" * 2000, links={"b": ""}), entry=None)
    store.write([written, feed])
    store.flush()
    urls = [written.capture.url, feed.capture.url, address("unknown")]
    assert store.profiles(urls) == {urls[0]: written.entry.profile}
    assert store.visits(urls) == {urls[0]: written.visit, urls[1]: feed.visit}
    assert [store.capture(url) for url in urls] == [written.capture, feed.capture, None]
    assert list(store.all_profiles()) == [written.entry.profile]
    assert list(store.all_captures(address("feed"))) == [(feed.capture, feed.visit)]
    assert dict(store.all_links()) == {written.visit: written.links, feed.visit: feed.links}
    assert store.count(Everything()) == 1
    assert store.profiles(urls)[urls[0]].published_at.isoformat() == published.isoformat()
    assert store.size_bytes() > 0


def test_a_card_is_part_of_the_profile_as_it_is_now(store):
    store.write([page("a", "tea"), page("gone", "tea"), replace(page("feed"), entry=None)])
    store.annotate([Inlinks(address("a"), 1, ("menu",))])
    store.withdraw([address("gone")], "404")
    urls = [address(name) for name in ("a", "gone", "feed", "unknown")]
    card = convert(store.profiles(urls)[urls[0]], Card, from_attributes=True)
    assert store.cards(urls) == {urls[0]: card}
    assert card.anchors == ("menu",)


def test_a_page_fetched_again_keeps_its_first_sight_and_its_anchors(store):
    store.write([page("a", "winter")])
    store.annotate([Inlinks(address("a"), 3, ("timetable",)), Inlinks(address("unknown"), 1, ())])
    assert found(store, "timetable") == ["a"]
    store.write([page("a", "summer", at=LATER)])
    assert [found(store, word) for word in ("winter", "summer", "timetable")] == [[], ["a"], ["a"]]
    [profile] = store.all_profiles()
    assert (profile.first_seen_at, profile.last_visit_at, profile.inlinks) == (NOON, LATER, 3)
    assert store.search(Everything(), 1).hits[0].inlinks == 3
    assert store.count(Range("first_seen", low=int(LATER.timestamp()))) == 0


def test_a_page_that_turns_public_leaves_its_restricted_anchors_behind(store):
    store.write([page("a", "plan", restricted=True)])
    store.annotate([Inlinks(address("a"), 1, ("secret",))])
    store.write([page("a", "plan", at=LATER)])
    assert found(store, "secret") == []
    assert store.profiles([address("a")])[address("a")].anchors == ()


def test_an_unchanged_visit_shows_in_the_profile(store):
    store.write([page("a", "tea")])
    store.touch([replace(page(name, at=LATER).visit, ttl_seconds=90) for name in ("a", "unknown")])
    assert found(store, "tea") == ["a"]
    [profile] = store.profiles([address("a"), address("unknown")]).values()
    assert (profile.first_seen_at, profile.last_visit_at, profile.ttl_seconds) == (NOON, LATER, 90)


def test_a_withdrawn_page_can_come_back_until_it_is_purged(store):
    pages = [page(name, "tea", links={"z": name}) for name in "abcd"]
    a, b, c, d = urls = [each.capture.url for each in pages]
    store.write(pages)
    store.withdraw([a, b, c, address("unknown")], "404", NOON)
    assert found(store, "tea") == ["d"]
    assert (list(store.profiles(urls)), list(store.visits(urls)), store.capture(a)) == ([d], [d], None)
    assert store.referrers(address("z"), 10) == [Referrer(d, "d")]
    gone = Withdrawal(a, "404", NOON)
    assert store.withdrawals([a, d]) == {a: gone}
    assert Record(pages[0].capture, pages[0].visit, pages[0].links, pages[0].entry.profile, gone) in list(
        store.all_records()
    )

    store.reinstate([b])
    store.write([pages[2]])
    assert found(store, "tea") == ["b", "c", "d"]
    assert len(store.referrers(address("z"), 10)) == 3
    assert list(store.all_withdrawals()) == [gone]
    assert (store.purge(NOON), store.purge(LATER)) == (0, 1)
    store.reinstate([a])
    assert found(store, "tea") == ["b", "c", "d"]


def test_links_are_found_by_their_target(store):
    store.write(
        [
            page("hub", links={"hub": "myself"}),
            page("a", links={"hub": "首页 Home", "unfetched": "soon"}),
            page("b", links={"hub": "首页 Home"}),
            page("c", links={"hub": "inside"}, restricted=True),
        ]
    )
    store.flush()
    hub = address("hub")
    cited = store.citations([hub, address("a"), address("unfetched")])
    assert set(cited.pop(hub)) == {Citation("首页 Home", False, 2), Citation("inside", True, 1)}
    assert cited == {address("a"): [], address("unfetched"): [Citation("soon", False, 1)]}
    assert store.referrers(address("unfetched"), 5) == [Referrer(address("a"), "soon")]
    assert len(store.referrers(hub, 2)) == 2
    assert store.referrers(hub, 1, address("c")) == [Referrer(address("c"), "inside")]

    assert hub in next(store.relinked())  # not taken to its end, so not forgotten
    assert hub in [url for batch in store.relinked() for url in batch]
    assert list(store.relinked()) == []
    store.write([page("a", links={"hub": "首页 Home"})])
    assert list(store.relinked()) == [[address("a"), address("unfetched")]]
    assert store.referrers(address("unfetched"), 5) == []


def test_a_rebuild_leaves_no_gap_and_undoes_no_other_write(store):
    names = ["kept", "refetched", "withdrawn", "withdrawn-late", "refused"]
    store.write([page(name, "old tea") for name in names])

    def revised():
        store.write([page("refetched", "fresh tea", at=LATER)])
        store.withdraw([address("withdrawn")], "404")
        yield [page(name, "new tea") for name in names[:4]] + [replace(page("refused"), entry=None)]
        assert {"kept", "refetched"} <= set(found(store, "tea"))
        store.write([page("added", "fresh tea")])
        store.withdraw([address("withdrawn-late")], "404")

    store.rebuild(revised())
    assert found(store, "tea") == ["added", "kept", "refetched"]
    assert (found(store, "new"), found(store, "old")) == (["kept"], [])


def test_writers_at_once_lose_nothing(either_store):
    def write(number):
        with open_store(either_store) as store:
            for step in range(3):
                store.write([page(f"{number}-{step}", "tea"), page("shared", "tea")])

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3)))
    with open_store(either_store) as store:
        assert len(found(store, "tea")) == 10
