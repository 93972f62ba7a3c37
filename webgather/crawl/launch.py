"""Running one worker in this process, for `scrapy crawl web` and for the supervisor alike."""

import gc
import resource
from collections.abc import Sequence
from contextlib import nullcontext, suppress

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings as ScrapySettings

from webgather.crawl.chromium import rendering_settings
from webgather.crawl.components import COMPONENTS
from webgather.crawl.describer import Describer
from webgather.crawl.orders import Orders
from webgather.crawl.spider import WebSpider
from webgather.crawl.upkeep import Upkeep
from webgather.crawl.worker import open_worker
from webgather.errors import UserError
from webgather.heaps import share_heaps
from webgather.settings.model import Settings

OPEN_FILES = 8192


def run_worker(
    settings: Settings,
    scrapy_settings: ScrapySettings,
    orders: Orders,
    describer: Describer,
    seeds: Sequence[str] = (),
) -> bool:
    """True when nothing is left, and False after a signal. Raises whatever else stopped the worker."""
    share_heaps()
    _allow_open_files()
    scrapy_settings.setdict(
        {**COMPONENTS, **rendering_settings(settings), **settings.scrapy}, priority="spider"
    )
    # Scrapy leaves the level to its handler, so two records would be made for every page and thrown away.
    levels = {"scrapy": scrapy_settings["LOG_LEVEL"], **scrapy_settings.getdict("LOG_LEVELS")}
    scrapy_settings.set("LOG_LEVELS", levels, priority="cmdline")
    with open_worker(settings, orders, describer) as worker:
        if seeds:
            worker.frontier.push(seeds)
        process = AsyncCrawlerProcess(scrapy_settings)
        crawler = process.create_crawler(WebSpider)
        process.crawl(crawler, worker=worker, waits=orders.waits)
        # What is loaded by now lives as long as the process, and need not be searched for cycles.
        gc.freeze()
        gc.set_threshold(20_000)
        upkeep = Upkeep(worker)
        with upkeep.running() if orders.upkeep else nullcontext():
            process.start()
        if worker.error:
            raise worker.error
        if process.bootstrap_failed:
            raise UserError("Scrapy could not start. Check the [scrapy] table of the settings.")
        if finished := isinstance(spider := crawler.spider, WebSpider) and spider.has_finished:
            upkeep.finish(everything=orders.upkeep)
        return bool(finished)


def _allow_open_files() -> None:
    """macOS allows 256, fewer than a worker has connections."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < OPEN_FILES:
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES, hard)
            )
