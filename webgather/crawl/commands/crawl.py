"""`scrapy crawl web`, which opens the data folder before Scrapy starts, so that a mistake is one line."""

import argparse
import os
import re
from contextlib import closing
from urllib.parse import quote

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import BaseSettings

from webgather.crawl.describer import Describer
from webgather.crawl.launch import run_worker
from webgather.crawl.orders import Orders
from webgather.crawl.spider import WebSpider
from webgather.errors import UserError
from webgather.frontier.records import Run
from webgather.settings.file import load_settings

_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Command(crawl.Command):
    requires_crawler_process = False  # whether it needs a reactor depends on our settings

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        if args != [WebSpider.name]:
            self.crawler_process = AsyncCrawlerProcess(self.settings)
            super().run(args, opts)
            return
        try:
            if url := _scrapy_redis_url(self.settings):
                os.environ["WEBGATHER_REDIS_URL"] = url
            orders, seeds = _read_arguments(**opts.spargs)
            with closing(Describer()) as describer:
                run_worker(load_settings(), self.settings, orders, describer, seeds)
        except (UserError, OSError) as error:
            raise SystemExit(f"webgather: {error}") from None
        except KeyboardInterrupt:  # before Scrapy handles it
            raise SystemExit(130) from None


def _read_arguments(
    seeds: str = "", scope: str | None = None, wait: str = "false", **unknown: str
) -> tuple[Orders, list[str]]:
    if unknown:
        raise UserError(f"The spider takes -a seeds=, scope= and wait=, but not {next(iter(unknown))}=.")
    waits = _YES_OR_NO.get(wait.lower())
    if waits is None:
        raise UserError("Write -a wait=true or -a wait=false.")
    # A comma may also be part of an address.
    urls = [seed for seed in re.split(r",\s*(?=[a-zA-Z]+://|$)", seeds.strip()) if seed]
    return Orders(Run(revisit=waits), scope, waits), urls


def _scrapy_redis_url(settings: BaseSettings) -> str:
    """scrapy-redis's own settings name the server too, as in `-s REDIS_URL=…`."""
    if settings["REDIS_URL"] or not settings["REDIS_HOST"]:
        return str(settings["REDIS_URL"] or "")
    password = settings.getdict("REDIS_PARAMS").get("password")
    login = f":{quote(password, safe='')}@" if password else ""
    server = f"{settings['REDIS_HOST']}:{settings.getint('REDIS_PORT', 6379)}"
    return f"redis://{login}{server}/{settings.getint('REDIS_DB')}"
