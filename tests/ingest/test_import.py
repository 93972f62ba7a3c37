import gzip
import json

import pytest

from webgather.api import WebGather
from webgather.documents.parse import parse
from webgather.ingest import jsonl
from webgather.ingest.rows import row_capture
from webgather.ingest.userfiles import Problem, Row

ROWS = [
    {"url": "https://a.example/1", "title": "图书馆", "text": "图书馆每天八点开门。\n周末照常开放。"},
    {"url": "https://a.example/2", "html": "<title>Quakes</title><p>Earthquakes are recorded here.</p>"},
]


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def found(query):
    with WebGather() as engine:
        return sorted(result.url for result in engine.search(query, mode="exact").results)


def warc_record(url, http, address="93.184.216.34"):
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <{url}>\r\nWARC-Date: 2020-01-02T03:04:05Z\r\n"
        f"WARC-IP-Address: {address}\r\nContent-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(http)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + http + b"\r\n\r\n")


def test_rows_that_cannot_be_read_are_reported_and_the_rest_are_stored(tmp_path, webgather):
    path = tmp_path / "pages.jsonl"
    path.write_text(
        lines(ROWS[:1]) + '\n{"url": \n{"text": "lost"}\n[1]\n' + lines(ROWS[1:]), encoding="utf-8"
    )
    messages = webgather("import", path).stderr
    assert "pages.jsonl:3: not JSON" in messages and "pages.jsonl:4: no `url`" in messages
    assert "2 pages, 0 skipped, 3 unreadable" in messages
    assert found("開門 OR earthquake") == ["https://a.example/1", "https://a.example/2"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_rows_are_the_same_however_the_file_was_saved(tmp_path, encoding):
    path = tmp_path / "pages.jsonl.gz"
    path.write_bytes(
        gzip.compress(lines(ROWS).replace('"url"', '"URL"').replace("\n", "\r\n").encode(encoding))
    )
    assert [row.values for row in jsonl.rows(path)] == ROWS


def test_a_row_nested_without_end_is_a_problem_and_not_a_crash(tmp_path):
    (tmp_path / "deep.jsonl").write_text('{"a":' * 100_000)
    assert [type(row) for row in jsonl.rows(tmp_path / "deep.jsonl")] == [Problem]


def test_a_missing_file_is_one_line(webgather, tmp_path):
    done = webgather("import", tmp_path / "absent", check=False)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "does not exist" in done.stderr


def test_a_folder_is_imported_without_hidden_files_or_what_it_links_to(tmp_path):
    site = tmp_path / "site"
    (site / ".git").mkdir(parents=True)
    (site / "通知 1.html").write_bytes("<title>通知</title><p>明天停水，请提前准备。".encode("gbk"))
    (site / "notes.txt").write_text("停水 notes", encoding="utf-8")
    (site / ".git/log.txt").write_text("停水 secret", encoding="utf-8")
    (tmp_path / "private.txt").write_text("停水 private", encoding="utf-8")
    (site / "link.txt").symlink_to(tmp_path / "private.txt")
    with WebGather() as engine:
        engine.import_files(site, base_url="https://a.example/docs/")
    assert found("停水") == [
        "https://a.example/docs/%E9%80%9A%E7%9F%A5%201.html",
        "https://a.example/docs/notes.txt",
    ]


def test_an_archive_gives_the_pages_that_a_crawl_would_keep(tmp_path):
    packed = gzip.compress("<title>校历</title><p>九月开学。".encode("gbk"))
    ok = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
    chunked = b"Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
    (tmp_path / "crawl.warc.gz").write_bytes(
        warc_record("https://a.example/term", ok + chunked % (len(packed), packed))
        + warc_record("https://a.example/gone", b"HTTP/1.1 404 No\r\n\r\n<p>gone")
        + warc_record("https://a.example/shy", ok + b"X-Robots-Tag: noindex\r\n\r\n<p>shy")
        + warc_record("https://a.example/a", b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\n\x89PNG")
        + warc_record("https://inside.example/", ok + b"\r\n<p>staff", address="10.1.1.1")
    )
    with WebGather() as engine:
        engine.import_files(tmp_path / "crawl.warc.gz")
        kept = {profile.url: (profile.text, profile.restricted) for profile in engine.profiles()}
    assert kept == {
        "https://a.example/term": ("九月开学。", False),
        "https://inside.example/": ("staff", True),
    }


def test_many_rows_on_all_cores_keep_the_last_of_each_address(tmp_path, webgather):
    rows = [
        {"url": f"https://a.example/{number % 300}", "text": f"round{number // 300}"} for number in range(600)
    ]
    (tmp_path / "many.jsonl").write_text(lines(rows))
    webgather("import", tmp_path / "many.jsonl")
    assert json.loads(webgather("status", "--json").stdout)["documents"] == 300
    assert found("round0") == []


def test_an_excluded_address_stays_out(configure):
    configure('[crawl]\nexclude = ["https://a.example/2"]')
    with WebGather() as engine:
        imported = engine.import_rows(ROWS)
    assert (imported.stored, imported.skipped, found("earthquake")) == (1, 1, [])


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("2026-03-08", "2026-03-08T00:00:00+08:00"),
        ("2026-03-08 09:30", "2026-03-08T09:30:00+08:00"),
        ("2026年3月8日", "2026-03-08T00:00:00+08:00"),
        ("Sun, 08 Mar 2026 01:30:00 GMT", "2026-03-08T01:30:00+00:00"),
        (1772933400, "2026-03-08T09:30:00+08:00"),
        (1772933400000, "2026-03-08T09:30:00+08:00"),
        ("未知", None),
    ],
)
def test_a_date_is_read_however_it_is_spelled_and_in_the_sites_zone(written, time):
    published_at = parse(row_capture(Row("row", {**ROWS[0], "published_at": written}))).published_at
    assert (published_at and published_at.isoformat()) == time


def test_a_date_that_could_be_two_is_not_guessed():
    assert "'01/02/2026'" in row_capture(Row("row", {**ROWS[0], "published_at": "01/02/2026"})).reason


def test_a_spiders_lists_and_its_name_for_the_text_are_read():
    row = {
        "url": "https://a.example/",
        "title": ["Tides"],
        "content": ["High.", "Low."],
        "author": ["A", "B"],
    }
    page = parse(row_capture(Row("row", row)))
    assert (page.title, page.author) == ("Tides", "A, B")
    assert [block.text for block in page.blocks] == ["High.", "Low."]


@pytest.mark.parametrize(("path", "filetype"), [("1", "html"), ("a.jsp?b=c.doc", "html"), ("a.PDF", "pdf")])
def test_a_row_has_the_file_type_of_its_address(path, filetype):
    assert (
        parse(row_capture(Row("row", {**ROWS[0], "url": f"https://a.example/{path}"}))).filetype == filetype
    )


def test_importing_again_dates_only_the_rows_that_changed():
    with WebGather() as engine:
        engine.import_rows(ROWS)
        before = {profile.url: profile.updated_at for profile in engine.profiles()}
        engine.import_rows([ROWS[0], {**ROWS[1], "html": "<p>No quake today.</p>"}])
        assert [each.url for each in engine.profiles() if each.updated_at > before[each.url]] == [
            ROWS[1]["url"]
        ]


def test_a_row_that_is_too_long_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_ROW_CHARACTERS", 200)
    file = tmp_path / "rows.jsonl"
    file.write_text(lines([{"text": "long " * 200}, *ROWS]))
    problem, *rows = jsonl.rows(file)
    assert problem == Problem(f"{file}:1", "over 200 characters long")
    assert [row.place for row in rows] == [f"{file}:2", f"{file}:3"]
