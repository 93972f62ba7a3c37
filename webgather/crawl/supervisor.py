"""Running a crawl: its rules, its workers and its progress, to the end or in the background."""

import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic, sleep
from typing import Protocol

from webgather.crawl.chromium import rendering_settings
from webgather.crawl.crew import STOP_SECONDS, Crew, plan
from webgather.crawl.orders import Effort
from webgather.crawl.sites import Sites
from webgather.crawl.summary import Meter, failed_seeds, summary, why_waiting
from webgather.errors import Complaints, DiskFull, Unavailable, UserError
from webgather.frontier import control, reports
from webgather.frontier.connection import connect
from webgather.frontier.keyspace import Keyspace
from webgather.ingest.rules import apply_rules
from webgather.settings.file import load_settings
from webgather.settings.model import Settings
from webgather.store.clauses import Everything
from webgather.store.interface import Store
from webgather.store.opening import open_store

LOOK_SECONDS = 0.05
PROGRESS_SECONDS = 0.5
SETTINGS_SECONDS = 2
RECOVERY_SECONDS = 15


class Display(Protocol):
    def show(self, progress: str) -> None:
        """Replace the line of progress; an empty one takes it away."""

    def say(self, message: str) -> None: ...


class Supervisor:
    def __init__(
        self,
        settings: Settings,
        keyspace: Keyspace,
        store: Store,
        effort: Effort,
        display: Display,
        waits: bool,
    ) -> None:
        self.settings, self.keyspace, self.store, self.display = settings, keyspace, store, display
        self._workers, self._run = effort.workers, effort.new_run(revisit=waits)
        self.crew = Crew(settings, self._run, waits, display.say)
        _check_sites(settings)
        apply_rules(settings, keyspace, store)
        control.begin(keyspace)
        self.progress = reports.progress(keyspace)
        self._meter = Meter(self.progress)
        self._followed_at = self._reported_at = monotonic()
        self._most_hosts = 0
        self._complaints = Complaints()

    @property
    def is_idle(self) -> bool:
        return not (self.progress.queued or self.progress.leased)

    def step(self) -> bool:
        """Do what is due, and say whether any worker is still at work."""
        now = monotonic()
        if now - self._followed_at > SETTINGS_SECONDS:
            self._follow_settings()
            self._followed_at = monotonic()
        if now - self._reported_at > PROGRESS_SECONDS:
            self._reported_at = now
            with suppress(Unavailable):  # the workers say so
                self._report()
        self._most_hosts = max(self._most_hosts, self.progress.hosts)
        return self.crew.staff(plan(self.settings, self._run, self._workers, self._most_hosts))

    def crawl_to_the_end(self) -> None:
        while self.step():
            sleep(LOOK_SECONDS)

    def summarise(self, seeds: Sequence[str] = ()) -> bool:
        """Say how it went. False if these seeds, or else all that there are, failed to the last one."""
        self.progress = reports.progress(self.keyspace)
        self.display.show("")
        fetched = self.progress.fetched - self._meter.start.fetched
        failed, in_vain = failed_seeds(self.keyspace, self.store, seeds, fetched)
        lines = summary(self.progress, self._meter, self.store.count(Everything()))
        self.display.say("\n".join([*lines, *failed]))
        return not in_vain

    def _report(self) -> None:
        before, self.progress = self.progress, reports.progress(self.keyspace)
        line = self._meter.line(self.progress)
        if not self.progress.leased and self.progress.downloads == before.downloads:
            line += why_waiting(self.keyspace, self.settings.pace.hours)
        self.display.show("" if self.is_idle else line)

    def _follow_settings(self) -> None:
        """A mistake in an edit is reported once, and the crawl goes on under the last good settings."""
        try:
            settings = load_settings(self.settings.data, self.settings.config)
            if restart := (settings.sites, settings.scrapy) != (self.settings.sites, self.settings.scrapy):
                _check_sites(settings)
            apply_rules(settings, self.keyspace, self.store)
        except (Unavailable, DiskFull):
            return
        except (UserError, OSError) as error:
            if self._complaints.is_news(str(error)):
                self.display.say(f"The crawl keeps to its earlier settings. {error}")
            return
        self.settings, self._complaints = settings, Complaints()
        if restart:  # these never pass through Redis, so workers read them when they start
            self.crew.dismiss()


@contextmanager
def supervise(
    settings: Settings, effort: Effort, display: Display, waits: bool = False
) -> Iterator[Supervisor]:
    with connect(settings) as keyspace, open_store(settings) as store:
        supervisor = Supervisor(settings, keyspace, store, effort, display, waits)
        try:
            yield supervisor
        finally:
            supervisor.crew.dismiss()
            display.show("")


@contextmanager
def keep_fresh(settings: Settings, effort: Effort, display: Display) -> Iterator[None]:
    """Crawl, and revisit pages as they fall due, until the block ends. It needs no seeds to begin with."""
    with supervise(settings, effort, display, waits=True) as supervisor:
        stop = threading.Event()
        thread = threading.Thread(target=_watch, args=(supervisor, stop), name="supervisor", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(STOP_SECONDS)


def _watch(supervisor: Supervisor, stop: threading.Event) -> None:
    """Search has to go on whatever happens to the crawl, which starts again when it can."""
    worked = summarised = False
    complaints = Complaints()
    while True:
        pause_seconds = PROGRESS_SECONDS
        try:
            worked |= not supervisor.is_idle
            supervisor.step()
            if worked and supervisor.is_idle and not summarised:
                summarised = True
                supervisor.store.flush()
                supervisor.summarise()
        except Exception as error:
            supervisor.crew.dismiss()
            cause = str(error) if isinstance(error, UserError) else traceback.format_exc()
            if complaints.is_news(cause):
                supervisor.display.say(f"The crawl has stopped, and will go on when it can. {cause}")
            pause_seconds = RECOVERY_SECONDS
        if stop.wait(pause_seconds):
            return


def _check_sites(settings: Settings) -> None:
    """Raise for a mistake in a [sites] table now, and not in every worker."""
    Sites(settings)
    rendering_settings(settings)
