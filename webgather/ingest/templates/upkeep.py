"""Finding templates while a crawl runs, with no labels and little of its time.

Workers match each new page to the known templates. This finds those templates, from a sample of
each site, and later describes again the pages that were stored before their template was known.
"""

import time
from collections import deque
from collections.abc import Iterator

from webgather.ingest.templates.applying import describe_again
from webgather.ingest.templates.clustering import (
    HOST_SAMPLE_PAGES,
    MIN_PAGES,
    found_templates,
    loose_pages,
)
from webgather.ingest.templates.finding import counts_by
from webgather.ingest.templates.folder import TemplateFolder
from webgather.profiles.knowledge import Knowledge, knowledge_files
from webgather.records.profile import Profile
from webgather.settings.model import Settings
from webgather.store.batches import batched
from webgather.store.clauses import Boolean, Clause, Range
from webgather.store.interface import Store
from webgather.templates.frames import OPENING_CHARACTERS

BUSY_SHARE = 0.02  # of the time, while pages are arriving
IDLE_SHARE = 0.25
IDLE_ROUND_SECONDS = 60
FIRST_SECONDS = 0.25  # given in advance, so that the first sites are not kept waiting
MAX_STEP_SECONDS = 1
FINISH_SECONDS = 0.5  # for sampling; or the busy share of the whole crawl, if that is more
MEND_AFTER_SECONDS = 300  # even if the crawl is never idle
FEW_PAGES = 200  # so few that describing them all again is not felt
BATCH_PAGES = 50
EDGE_LINES = 20
NOTICEABLE_CHARACTERS = 10


class TemplateUpkeep:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._folder = TemplateFolder(settings.data)
        self._started = self._stepped = self._next_idle_round = time.time()
        self._credit_seconds = FIRST_SECONDS
        self._sampled: dict[str, int] = {}  # each host's loose pages, when it was last sampled
        self._unmended: dict[str, float] = {}  # since when
        self._knowledge = Knowledge.from_files({})
        self._work: Iterator[bool] = iter(())

    def step(self, *, is_idle: bool) -> bool:
        """Do what the time since the last step has earned. True if the template files changed."""
        now = time.time()
        earned = (now - self._stepped) * (IDLE_SHARE if is_idle else BUSY_SHARE)
        self._credit_seconds, self._stepped = min(self._credit_seconds + earned, MAX_STEP_SECONDS), now
        changed = self._spend()
        if self._credit_seconds > 0 and not (is_idle and now < self._next_idle_round):
            self._next_idle_round = now + IDLE_ROUND_SECONDS * is_idle
            self._work = self._round(is_idle)
            changed |= self._spend()
        return changed

    def finish(self) -> None:
        """Sample the sites that this run added to, as time allows, and take the frames out of their pages."""
        self._store.flush()
        deadline = time.thread_time() + max(FINISH_SECONDS, (time.time() - self._started) * BUSY_SHARE)
        since = int(self._started)
        added = Boolean(should=(Range("first_seen", since), Range("updated", since)))
        loose = self._loose_by_host(added)
        is_small = self._store.count(added) <= FEW_PAGES
        for host, count in loose.items():
            if (is_small or host not in self._sampled) and time.thread_time() < deadline:
                self._sample(host, count)
        for host in loose:
            deque(self._mend(host, wholly=is_small), maxlen=0)

    def _spend(self) -> bool:
        changed = False
        while self._credit_seconds > 0:
            # This thread's own time, so that a busy machine does not eat the allowance.
            before = time.thread_time()
            outcome = next(self._work, None)
            self._credit_seconds -= time.thread_time() - before
            if outcome is None:
                break
            changed |= outcome
        return changed

    def _round(self, is_idle: bool) -> Iterator[bool]:
        for host, loose in self._loose_by_host().items():
            # While a site is being crawled, each sample waits for several times as many pages as the last.
            before = self._sampled.get(host, 0)
            if loose >= (
                before + max(MIN_PAGES, before // 10) if is_idle else 8 * before + HOST_SAMPLE_PAGES // 2
            ):
                yield self._sample(host, loose)
        for host, since in list(self._unmended.items()):
            if is_idle or time.time() - since > MEND_AFTER_SECONDS:
                yield from self._mend(host, wholly=is_idle)

    def _loose_by_host(self, *filters: Clause) -> dict[str, int]:
        loose = Boolean(filters=(loose_pages(self._folder.load()), *filters))
        return counts_by(self._store, "site", loose)

    def _sample(self, host: str, loose: int) -> bool:
        self._sampled[host] = loose
        self._unmended.setdefault(host, time.time())
        return bool(found_templates(self._store, self._folder, host))

    def _mend(self, host: str, *, wholly: bool) -> Iterator[bool]:
        """Describe again the loose pages with a frame in their text, or else all, to give them their ids."""
        templates = self._folder.load(host)
        if templates.by_id:
            frame = {opening for template in templates.by_id.values() for opening in template.frame}
            profiles = self._store.matching(loose_pages(templates, host)) if wholly or frame else ()
            urls = [profile.url for profile in profiles if wholly or _shows_frame(profile, frame)]
            for batch in batched(urls, BATCH_PAGES):
                describe_again(self._store, batch, self._current_knowledge())
                yield False
        self._unmended.pop(host, None)

    def _current_knowledge(self) -> Knowledge:
        """A person may have labelled a template since the last batch, and that must not be undone."""
        if (files := knowledge_files(self._settings)) != self._knowledge.files:
            self._knowledge = self._knowledge.revised(files)
        return self._knowledge


def _shows_frame(profile: Profile, frame: set[str]) -> bool:
    lines = profile.text.split("\n")
    edges = {*lines[:EDGE_LINES], *lines[-EDGE_LINES:]}
    return any(len(line) >= NOTICEABLE_CHARACTERS and line[:OPENING_CHARACTERS] in frame for line in edges)
