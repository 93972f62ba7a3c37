"""Query text to a syntax tree."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webgather.query.limits import MAX_NESTING, MAX_QUERY_LENGTH, BadQuery
from webgather.query.parser import parse
from webgather.query.tree import And, Filter, Fuzzy, InTitle, Near, Not, Or, Quoted, Sequence, Start, Text

A, B, C = map(Text, "abc")


@pytest.mark.parametrize(
    ("query", "parts"),
    [
        ("a b OR c", [A, Or((B, C))]),
        ("a AND b OR c", [Or((And((A, B)), C))]),
        ("a AND (b OR c)", [And((A, Or((B, C))))]),
        ("a NOT b -c", [A, Not(B), Not(C)]),
        ("(a b) c", [A, B, C]),
        ("(a OR b)-c", [Or((A, B)), Not(C)]),
        ("(a)-b NOT c", [A, Text("-b"), Not(C)]),
        ("-(a b)", [Not(Sequence((A, B)))]),
        ('title:a title:"b c"', [InTitle(A), InTitle(Quoted("b c"))]),
        ("“a b”～３　「c」", [Near("a b", 3), Quoted("c")]),
        ("（ａ　ＯＲ　ｂ）　－ｃ", [Or((A, B)), Not(C)]),
        ("word~ word~1 word~9 wor*", [Fuzzy("word"), Fuzzy("word", 1), Fuzzy("word", 2), Start("wor")]),
        ("招生Site：pku.edu.cn lang: zh", [Text("招生"), Filter("site", "pku.edu.cn"), Filter("lang", "zh")]),
        ('-category:"real estate"', [Not(Filter("category", "real estate"))]),
    ],
)
def test_syntax(query, parts):
    assert parse(query) == Sequence(tuple(parts))


@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ("a AND", ["a", "AND"]),
        ("OR a", ["OR", "a"]),
        ("a and b or c", ["a", "and", "b", "or", "c"]),
        ("NOT", ["NOT"]),
        ('a "b', ["a", '"b']),
        ("a ) ( b () - * ~", ["a", "b"]),
        ("e-mail --force 3~5", ["e-mail", "--force", "3~5"]),
        ("(R)-limonene", ["R", "-limonene"]),
        ("after:lunch website:a site:", ["after:lunch", "website:a", "site:"]),
        ("size:42 size:>large", ["size:42", "size:>large"]),
        ("text:a^2 /b.*/", ["text:a^2", "/b.*/"]),
    ],
)
def test_stray_syntax_is_text(query, texts):
    assert parse(query) == Sequence(tuple(map(Text, texts)))


@pytest.mark.parametrize(
    "query",
    [
        "a" * (MAX_QUERY_LENGTH + 1),
        "(" * (MAX_NESTING + 1) + "a" + ")" * (MAX_NESTING + 1),
        "NOT " * 200,
        '"a b"~101',
    ],
)
def test_a_query_past_a_limit_is_refused(query):
    with pytest.raises(BadQuery, match="at most"):
        parse(query)


@given(st.lists(st.sampled_from([*'()"“-~*: a北\n', "AND ", " OR ", "NOT ", "title:", "site:"]), max_size=20))
def test_any_string_parses(pieces):
    assert isinstance(parse("".join(pieces)), Sequence)
