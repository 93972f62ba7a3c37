import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.services import SHARED
from webgather.documents.addresses import normalise
from webgather.errors import UserError
from webgather.frontier.patterns import compile_patterns
from webgather.frontier.robots import AGENT, Robots, robots_text


@pytest.mark.parametrize(
    ("pattern", "covered", "not_covered"),
    [
        ("*.pku.edu.cn", "https://a.b.pku.edu.cn:8080/x", "http://notpku.edu.cn/"),
        ("*.pku.edu.cn", "http://pku.edu.cn/", "http://x.test/?to=www.pku.edu.cn"),
        ("WWW.pku.edu.cn", "http://www.pku.edu.cn/x", "http://www.pku.edu.cn.x.test/"),
        ("x.test:8080", "http://x.test:8080/", "http://x.test/"),
        ("*.大学.中国", "http://www.大学.中国/", "http://中国/"),
        ("https://*.x.test/*", "https://a.x.test/y", "https://y.test/a.x.test/"),
        ("https://x.test/news", "http://x.test/news/1", "https://x.test/newsletter"),
        ("x.test/a?id=1", "http://x.test/a?id=1&p=2", "http://x.test/a?id=10"),
        ("*/calendar/*", "http://x.test/a/calendar/1", "http://x.test/calendars"),
        ("/内部/", "http://x.test/内部/1", "http://x.test/a/内部/"),
        ("*/内部/*", "http://x.test/a/内部/1", "http://x.test/内/"),
        ("*?sort=*", "http://x.test/a?sort=1", "http://x.test/a/sort=1"),
        ("*.pdf", "http://x.test/a.PDF?v=2", "http://x.test/pdf"),
        ("ftp://x.test/pub/", "ftp://x.test/pub/a", "http://x.test/pub/a"),
    ],
)
@pytest.mark.parametrize("excluding", [True, False])
def test_what_a_pattern_covers(pattern, covered, not_covered, excluding):
    compiled = compile_patterns([pattern], excluding=excluding)
    assert compiled.match(normalise(covered)) and not compiled.match(normalise(not_covered))


def test_a_word_between_stars_excludes_anywhere_but_allows_only_hosts():
    url = "http://x.test/pku"
    assert compile_patterns(["*pku*"], excluding=True).match(url) and not compile_patterns(["*pku*"]).match(
        url
    )


def test_many_stars_cannot_stall_a_match():
    assert not compile_patterns(["*/" + "a*" * 40 + "b"]).match("http://x.test/" + "a" * 2000)


@given(st.text("*./:?a大[\\ %#@", max_size=12), st.booleans())
def test_any_pattern_is_refused_or_leaves_the_others_alone(pattern, excluding):
    with suppress(UserError):
        assert compile_patterns([pattern, "x.test"], excluding=excluding).match("http://x.test/")


@pytest.mark.parametrize(
    ("body", "link"),
    [
        (b"\xef\xbb\xbfUser-agent: *\nDisallow: /a", "/a"),
        (b"User-agent: *\nDisallow: /%E5%86%85%E9%83%A8/", "/内部/"),
        ("User-agent: *\nDisallow: /内部/".encode(), "/内部/"),
        ("# 禁止\nUser-agent: *\nDisallow: /内部/".encode("gbk"), "/%C4%DA%B2%BF/"),
    ],
)
def test_robots_txt_is_obeyed_however_it_is_encoded(body, link):
    assert not Robots(robots_text(body)).allow(normalise(link, "http://x.test/"))


if (SHARED / "data/robots.jsonl").exists():

    def test_the_robots_txt_specifications_cases():
        for row in map(json.loads, (SHARED / "data/robots.jsonl").read_bytes().splitlines()):
            text = re.sub(rf"(?i)(?<![/\w]){row['agent']}\b", AGENT, row["robots_latin1"])
            assert Robots(robots_text(text.encode("latin-1"))).allow(row["url"]) == row["allowed"], row
