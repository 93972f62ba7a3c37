import tracemalloc

import pytest

from webgather.frontier.robots import MAX_BYTES, Robots, robots_text

RULES = "# 请勿抓取本站的内部资料\r\nUser-agent: *\r\nDisallow: /内部/\r\n"


@pytest.mark.parametrize(
    ("encoding", "path"),
    [("gbk", "%C4%DA%B2%BF"), *((each, "%E5%86%85%E9%83%A8") for each in ("gbk", "utf-16", "utf-8-sig"))],
)
def test_a_rule_binds_however_it_was_saved(encoding, path):
    robots = Robots(robots_text(RULES.encode(encoding)))
    assert not robots.allow(f"http://a.test/{path}/1")
    assert robots.allow("http://a.test/news/1")


@pytest.mark.parametrize(
    ("agent", "is_ours"),
    [("webgather", True), ("WebGather/0.1", True), ("Web", False), ("WebGatherer", False)],
)
def test_a_group_is_ours_only_if_it_names_our_whole_token(agent, is_ours):
    rules = f"User-agent: *\rDisallow: /\rUser-agent: {agent}\rAllow: /"
    assert Robots(robots_text(rules.encode())).allow("http://a.test/") == is_ours


def test_a_rule_that_the_size_limit_cuts_is_dropped():
    cut = b"\nUser-agent: *\nDisallow: /\nAllow: /".rjust(MAX_BYTES, b"#")
    assert not Robots(robots_text(cut)).allow("http://a.test/")


def test_a_rule_for_one_gbk_name_does_not_bind_another():
    robots = Robots(robots_text(RULES.encode("gbk")))
    assert not robots.allow("http://a.test/%c4%da%b2%bf/")
    # Read as UTF-8, both are three characters, of which only the second can be decoded.
    assert robots.allow("http://a.test/%B9%DA%B2%BF/")


def test_a_sitemaps_address_keeps_its_escapes():
    assert Robots("Sitemap: http://a.test/%C4%DA.xml").sitemaps == ["http://a.test/%C4%DA.xml"]


def test_memory_does_not_grow_with_agents_times_rules():
    agents = "".join(f"User-agent: bot{number}\n" for number in range(1000))
    rules = "".join(f"Disallow: /{number}/\n" for number in range(1000))
    tracemalloc.start()
    try:
        robots = Robots(f"{agents}User-agent: *\n{rules}")
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
    assert not robots.allow("http://a.test/999/")
