"""Reading pages: main text and dates against labelled sets, encodings, and the cost of large pages."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import compress
from typing import Any

from msgspec.structs import replace

from benchmarks.harness import Bench, Row, main
from webgather.documents.decoding import decode
from webgather.documents.html import find_main_text
from webgather.documents.parse import parse
from webgather.errors import Unreadable
from webgather.records.capture import Capture
from webgather.records.document import Document

F1_TARGETS = {"daniel-zh": 0.90, "zh-web": 0.94, "aeb-en": 0.95}
DATE_TARGET = 23
TURN_PAGES = 10  # the two take turns, so that a slow moment of the machine costs both
WARMING_PAGE = "<title>News</title><article><h1>News</h1><p>Term begins today. 今天开学。</article>"
# A sample's folder or name gives its encoding.
ENCODINGS = {"utf-8": "utf-8", "-hz-": "hz", "euc-tw": "euc-tw", "big5": "big5hkscs", "gb": "gb18030"}
LARGE_PAGES = {
    "a 10 MB page": ("<p>学校今天召开了<a href='/news'>新学期工作会议</a>，部署了各项工作。</p>", 110_000),
    "a 100,000-row table": ("<tr><td>1<td>王小明<td>计算机学院", 100_000),
    "50,000 nested tags": ("<div>", 50_000),
}


def measure(bench: Bench) -> Iterable[Row]:
    for name, target in F1_TARGETS.items():
        rows = bench.metrics.rows(bench.shared / f"data/articles/{name}.jsonl.gz")
        yield from _articles(bench, name, rows[: bench.sized(len(rows))], target)
    yield _encodings(bench)
    yield _test_web(bench)
    for name, (markup, count) in LARGE_PAGES.items():
        yield _large_page(name, markup, bench.sized(count))


def _articles(bench: Bench, name: str, rows: list[dict[str, Any]], target: float) -> Iterator[Row]:
    from trafilatura import extract

    peer = partial(extract, include_comments=False)
    documents: list[Document] = []
    peer_texts: list[str | None] = []
    main_seconds = whole_seconds = peer_seconds = 0.0
    for work in (_main_text, peer):  # loads what is loaded lazily
        work(WARMING_PAGE)
    for start in range(0, len(rows), TURN_PAGES):
        turn = rows[start : start + TURN_PAGES]
        _, seconds = _each(_main_text, [row["html"] for row in turn])
        main_seconds += seconds
        found, seconds = _each(peer, [row["html"] for row in turn])
        peer_texts, peer_seconds = peer_texts + found, peer_seconds + seconds
        found, seconds = _each(_read, [_capture(row["url"], row["html"].encode()) for row in turn])
        documents, whole_seconds = documents + found, whole_seconds + seconds
    texts = ["\n".join(block.text for block in document.blocks if block.main) for document in documents]
    ours, peers = (
        bench.metrics.text_f1((text or "", row["text"]) for text, row in zip(found, rows, strict=True))
        for found in (texts, peer_texts)
    )
    yield Row(f"main text F1, {name}", f"{ours:.3f}", f"trafilatura {peers:.3f}", f"{target}", ours >= target)
    peer_time = f"trafilatura {peer_seconds / len(rows) * 1000:.1f} ms"
    main_time, whole_time = (
        f"{seconds / len(rows) * 1000:.2f} ms, {peer_seconds / seconds:.1f}× faster"
        for seconds in (main_seconds, whole_seconds)
    )
    yield Row(f"main text, {name}", main_time, peer_time, "8×", peer_seconds >= 8 * main_seconds)
    yield Row(f"whole parse, {name}", whole_time, peer_time)
    if dated := [
        (document, row["date"]) for document, row in zip(documents, rows, strict=True) if row.get("date")
    ]:
        right = sum(_is_on(document.published_at, date) for document, date in dated)
        yield Row(
            f"dates, {name}",
            f"{right} of {len(dated)}",
            "htmldate 17",
            f"{DATE_TARGET}",
            right >= DATE_TARGET,
        )


def _is_on(found: datetime | None, label: str) -> bool:
    """The day must be the label's, or the month where the label has no day."""
    parts = tuple(map(int, re.findall(r"\d+", label)[:3]))
    return found is not None and found.timetuple()[: len(parts)] == parts


def _encodings(bench: Bench) -> Row:
    paths = list((bench.shared / "data/encodings").glob("*/*"))
    right = 0
    for path in paths:
        name = (path.name if path.parent.name == "sunzi" else path.parent.name).lower()
        text, encoding = decode(path.read_bytes())
        right += (
            encoding == next(ENCODINGS[mark] for mark in ENCODINGS if mark in name) and "\ufffd" not in text
        )
    return Row("unlabelled encodings", f"{right} of {len(paths)}", target="all", met=right == len(paths))


def _test_web(bench: Bench) -> Row:
    paths = sorted(bench.sites.rglob("*.html"))
    captures = [
        _capture(f"http://site{path}", path.read_bytes()) for path in paths[: bench.sized(len(paths))]
    ]
    refusals, seconds = _each(lambda capture: parse(capture).refusal, captures)
    result = f"{seconds / len(captures) * 1000:.2f} ms a page, {sum(map(bool, refusals))} refused"
    return Row("whole parse, test web", result)


def _large_page(name: str, markup: str, count: int) -> Row:
    opening = "<table>" if markup.startswith("<tr") else ""
    tenth, whole = (
        _each(_read, [_capture("http://site/", (opening + markup * size).encode())])
        for size in (count // 10, count)
    )
    outcome = whole[0][0].refusal or "read"
    return Row(name, f"{outcome} in {whole[1]:.2f} s", f"a tenth of it: {tenth[1]:.2f} s")


def _capture(url: str, body: bytes) -> Capture:
    return Capture(url, body, "text/html; charset=utf-8", datetime.now(UTC))


def _main_text(markup: str) -> str:
    """The peer's job: from a page's markup to its main text."""
    page = find_main_text(markup)
    return "\n".join([run.text for run in compress(page.layout.runs, page.main)])


def _read(capture: Capture) -> Document:
    try:
        return replace(parse(capture), tree=None)
    except Unreadable as error:
        return Document(capture.url, "", (), refusal=f"refused ({error})")


def _each(work: Callable[[Any], Any], items: list[Any]) -> tuple[list[Any], float]:
    """The results and their CPU seconds."""
    started = time.process_time()
    return [work(item) for item in items], time.process_time() - started


if __name__ == "__main__":
    main(measure)
