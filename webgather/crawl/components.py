"""The Scrapy settings of the `web` spider: its parts, in the order in which a lease meets them."""

from typing import Any

COMPONENTS: dict[str, Any] = {
    "SCHEDULER": "webgather.crawl.scheduler.FrontierScheduler",
    # Scrapy's own middlewares do their jobs for one process. The frontier and these do them for all.
    "SPIDER_MIDDLEWARES_BASE": {},
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "webgather.crawl.middlewares.addresses.Trust": 100,
        "webgather.crawl.middlewares.addresses.Lookups": 200,
        "webgather.crawl.middlewares.missing_pages.MissingPageProbe": 300,
        "webgather.crawl.middlewares.revisits.Revisits": 400,
        "webgather.crawl.middlewares.redirects.Redirects": 500,
        "webgather.crawl.middlewares.browsing.Browsing": 600,
    },
    "DOWNLOAD_HANDLERS_BASE": {
        "http": "webgather.crawl.handlers.http.HttpHandler",
        "https": "webgather.crawl.handlers.http.HttpHandler",
        "news": "webgather.crawl.handlers.news.NewsHandler",
        "snews": "webgather.crawl.handlers.news.NewsHandler",
        "ftp": "webgather.crawl.handlers.ftp.FtpHandler",
    },
    "ITEM_PIPELINES_BASE": {
        "webgather.crawl.sources.unpacking.Unpack": 50,
        "webgather.crawl.pipelines.Screen": 100,
        "webgather.crawl.pipelines.Describe": 200,
        "webgather.crawl.pipelines.Write": 900,
    },
    # The frontier sets the pace, so Scrapy must start each request as soon as it is given.
    "CONCURRENT_REQUESTS": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 10_000,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "CONCURRENT_ITEMS": 1,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}
