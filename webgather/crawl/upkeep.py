"""The passes that follow a crawl: anchors, templates, and purging. They run where the knowledge is loaded."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from time import monotonic

from webgather.crawl.worker import Worker
from webgather.errors import DiskFull, Unavailable
from webgather.ingest.anchors import update_anchors, update_stored_anchors
from webgather.ingest.templates.upkeep import TemplateUpkeep
from webgather.store.clauses import Everything

KEEP_WITHDRAWN = timedelta(days=90)
STEP_SECONDS = 2
IDLE_SECONDS = 10  # without a new page
ANCHORS_SECONDS = 60
PURGE_SECONDS = 3600

logger = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, worker: Worker) -> None:
        self._worker, self._store = worker, worker.store
        self._templates = TemplateUpkeep(worker.settings, worker.store)
        self._pages, self._grew_at = 0, monotonic()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)

    @contextmanager
    def running(self) -> Iterator[None]:
        self._thread.start()
        try:
            yield
        finally:
            self._stop.set()

    def finish(self, everything: bool) -> None:
        """Once nothing is left to fetch, leave every page findable by all its words."""
        if everything:
            self._thread.join()
            with _sparing_the_crawl():
                asyncio.run(self._finish_on_two_cores())
            self._purge()
        update_anchors(self._store)
        self._store.flush()

    async def _finish_on_two_cores(self) -> None:
        describer = self._worker.describer
        await describer.connect()
        anchors = asyncio.ensure_future(describer.run(partial(update_stored_anchors, self._worker.settings)))
        try:
            await asyncio.to_thread(self._templates.finish)
        finally:
            await asyncio.wait([anchors])  # the pass that follows must not run beside it
            describer.disconnect()
        anchors.result()

    def _run(self) -> None:
        anchors_at = purge_at = monotonic() + ANCHORS_SECONDS
        was_idle = False
        while not self._stop.wait(STEP_SECONDS):
            is_idle = was_idle
            with _sparing_the_crawl():
                is_idle = self._is_idle()
                self._templates.step(is_idle=is_idle)  # the supervisor publishes the files that it writes
            has_ended, was_idle = is_idle and not was_idle, is_idle
            if (started := monotonic()) > anchors_at or (
                has_ended and anchors_at - started < ANCHORS_SECONDS
            ):
                with _sparing_the_crawl():
                    update_anchors(self._store)
                # At most a tenth of the time, however large the crawl.
                anchors_at = monotonic() + max(ANCHORS_SECONDS, 10 * (monotonic() - started))
            if started > purge_at:
                with _sparing_the_crawl():
                    self._purge()
                purge_at = started + PURGE_SECONDS

    def _is_idle(self) -> bool:
        """Whether pages have stopped arriving."""
        if (pages := self._store.count(Everything())) != self._pages:
            self._pages, self._grew_at = pages, monotonic()
        return monotonic() - self._grew_at > IDLE_SECONDS

    def _purge(self) -> None:
        self._store.purge(datetime.now(UTC) - KEEP_WITHDRAWN)


@contextmanager
def _sparing_the_crawl() -> Iterator[None]:
    try:
        yield
    except (Unavailable, DiskFull):
        pass  # the crawl meets the same trouble, and reports it
    except Exception:
        logger.exception("An upkeep pass failed. No page is lost by that.")
