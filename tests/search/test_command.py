"""`webgather search`."""

import json

import pytest

from tests.support.pages import page
from webgather.store.opening import open_store


@pytest.fixture(autouse=True)
def gathered(settings):
    with open_store(settings) as store:
        store.write(
            [page("a", "图书馆 <opens> \x1b[2J", title="Hours"), page("b", "图书馆 closes", restricted=True)]
        )
        store.flush()


def test_results_are_plain_text_that_cannot_drive_the_terminal(webgather):
    done = webgather("search", "圖書館", "-closes")
    assert done.stdout == "1. Hours\n   http://example.edu.cn/a\n   图书馆 <opens> \ufffd[2J\n\n"
    assert done.stderr == "1 page matches.\n"


def test_json_is_the_answer_of_the_api_with_restricted_pages(webgather):
    answer = json.loads(webgather("search", "图书馆", "--json", "--limit", 1, "--mode", "exact").stdout)
    assert answer["total"] == 2
    assert answer["results"][0]["snippet"].startswith("<mark>图书馆</mark>")


def test_a_mistyped_option_is_not_searched_for(webgather):
    done = webgather("search", "图书馆", "--jsno", check=False)
    assert done.returncode == 1
    assert "no option --jsno" in done.stderr


def test_an_accent_stored_apart_from_its_letter_is_found_however_it_is_typed(webgather, tmp_path):
    apart = "Mu\u0308nchen"
    (tmp_path / "trip.html").write_text(f"<meta charset=utf-8><p>Nach {apart}.", encoding="utf-8")
    webgather("import", tmp_path / "trip.html")
    for typed in ("München", "munchen", apart):
        answer = json.loads(webgather("search", typed, "--json", "--mode", "exact").stdout)
        assert [result["snippet"] for result in answer["results"]] == ["Nach <mark>München</mark>."]
