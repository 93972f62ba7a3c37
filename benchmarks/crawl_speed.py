"""Crawling the test web until every page can be found, beside the stock stack in both of its modes."""

import json
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import urllib3

from benchmarks.harness import WEBGATHER, Bench, Row, Run, main, timed

FLAT_OUT = ["--delay", "0", "--per-host", "8"]


def documents(data: Path, env: dict[str, str] | None = None) -> int:
    return int(json.loads(timed([*WEBGATHER, "--data", data, "status", "--json"], env).stdout)["documents"])


def crawl(bench: Bench, seeds: Path, workers: int) -> tuple[float, Run]:
    """Pages a second, over the whole command."""
    data = bench.folder()
    run = timed([*WEBGATHER, "--data", data, "crawl", "--seeds", seeds, *FLAT_OUT, "--workers", str(workers)])
    return documents(data) / run.seconds, run


def stock(bench: Bench, seeds: Path, *options: str) -> tuple[float, Run]:
    name, server = uuid.uuid4().hex, bench.search_server
    script = bench.shared / "testweb/stock_stack.py"
    try:
        run = timed([sys.executable, script, seeds, bench.redis(), server, *options], {"STOCK_RUN": name})
    finally:
        urllib3.request("DELETE", f"{server}/stock-{name}", timeout=60)
    return json.loads(run.stdout)["pages"] / run.seconds, run


def measure(bench: Bench) -> Iterator[Row]:
    seeds = bench.testweb() / "seeds.txt"
    sites = seeds.read_text().split()
    seeds.write_text("\n".join(sites[: bench.sized(len(sites))]))

    # A short run feels a moment's noise that a long one averages out, so ours are spread among the peers'.
    runs = [crawl(bench, seeds, workers=1)]
    fetching, _ = stock(bench, seeds, "--fetch-only")
    runs.append(crawl(bench, seeds, workers=1))
    two, _ = crawl(bench, seeds, workers=2)
    whole, peer = stock(bench, seeds)
    runs.append(crawl(bench, seeds, workers=1))
    one, peak_bytes = median(rate for rate, _ in runs), median(run.peak_bytes for _, run in runs)
    yield Row("each crawl with one worker", ", ".join(f"{rate:.0f}" for rate, _ in runs) + " pages/s")
    for work, rate, peer_name, peer_rate, target in (
        ("crawl to searchable, one worker", one, "stock stack", whole, 8),
        ("the same", one, "stock Scrapy, only fetching", fetching, 2),
        ("two workers", two, "one worker", one, 1.4),
    ):
        ratio = rate / peer_rate
        result, against = f"{rate:.0f} pages/s, {ratio:.1f}×", f"{peer_name}: {peer_rate:.0f} pages/s"
        yield Row(work, result, against, f"{target}×", ratio >= target)
    yield Row(
        "peak memory of the crawl, one worker",
        f"{peak_bytes / 1e6:.0f} MB",
        f"stock stack: {peer.peak_bytes / 1e6:.0f} MB, without its servers",
        "400 MB",
        peak_bytes <= 400e6,
    )


if __name__ == "__main__":
    main(measure)
