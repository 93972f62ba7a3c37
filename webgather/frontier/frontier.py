"""A worker's view of the frontier: lease URLs, release their hosts, settle what became of them."""

import os
import socket
import threading
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import msgspec

from webgather.errors import DiskFull, Unavailable, UserError
from webgather.frontier import publishing, robots
from webgather.frontier.chores import Pulse, repeat, take_start_urls
from webgather.frontier.control import remark
from webgather.frontier.idle_parameters import plain_address
from webgather.frontier.keyspace import BATCH_SIZE, Keyspace, short_id
from webgather.frontier.links import LinkMemory
from webgather.frontier.rebuilding import ensure_built
from webgather.frontier.records import Download, Fetched, Grant, Lease, Outcome, Redirected, Run
from webgather.frontier.rules import EXCLUDED, Rules
from webgather.frontier.settlements import (
    Settlement,
    is_errand,
    lease_id,
    refusal_of,
    seeds_redirects,
    settlement_of,
)
from webgather.settings.file import load_settings
from webgather.settings.model import Settings
from webgather.settings.pace import minutes_of
from webgather.store.batches import batched
from webgather.store.interface import Store


class Frontier:
    """Safe to use from many threads. A call that raises Unavailable or DiskFull may be repeated.

    A URL is leased, never popped. Until its lease is settled it belongs to this worker, and it returns
    to its queue if the worker dies. Every lease must be settled once.
    """

    rules: Rules
    knowledge_revision: str
    _memory: LinkMemory

    def __init__(
        self,
        keyspace: Keyspace,
        settings: Settings,
        store: Store,
        scope: str | None = None,
        run: Run | None = None,
    ) -> None:
        """A worker with no scope works for all of them. That of [crawl] is named ""."""
        self._keyspace, self._settings, self._store = keyspace, settings, store
        self._scope, self._run = scope, run or Run()
        self._worker = f"{socket.gethostname()}:{os.getpid()}:{uuid.uuid4().hex[:6]}"
        self._calls = 0
        self._tickets: set[int] = set()
        self._robots = robots.KnownRobots(keyspace)
        self._pulse = Pulse(keyspace, self._worker, lambda: self._pace)
        self._lock, self._closed = threading.RLock(), threading.Event()

    def open(self) -> Self:
        self._follow_rules()
        if self._scope and self._scope not in self.rules.territories:
            raise UserError(f"There is no scope {self._scope}. Add [scopes.{self._scope}] to the settings.")
        self._pulse.beat()
        self._enlist()
        self._beating = repeat(self._pulse.beat, self._closed)
        self._tending = repeat(self._tend, self._closed)
        return self

    def close(self) -> None:
        """What is still leased returns to its queue."""
        self._closed.set()
        self._beating.join(2)
        self._tending.join(2)
        with self._lock, suppress(Unavailable, DiskFull):
            self._keyspace.run("resign", worker=self._worker, pace=self._pace)
        self._pulse.close()

    def __enter__(self) -> Self:
        return self.open()

    def __exit__(self, *_: object) -> None:
        self.close()

    def lease(self, limit: int, ended: Sequence[Download] = (), busy: int | None = None) -> Grant:
        """Release the hosts of downloads that have ended, and lease up to `limit` requests to start now.

        Workers that say how many leases they are `busy` with are given even shares.
        """
        with self._lock:
            reply = self._call("lease", lambda: {**self._lease_request(limit, ended), "busy": busy})
            offered = msgspec.convert(reply["leases"], list[Lease])
            try:
                refusals = {lease.ticket: refusal for lease in offered if (refusal := self._refusal(lease))}
                self._tickets.update(lease.ticket for lease in offered)
                if refusals:
                    self._call("settle", lambda: {"outcomes": list(refusals.values())})
            except (Unavailable, DiskFull):
                # The caller never gets these leases. A gap in the calls' numbers has them taken back.
                self._tickets.difference_update(lease.ticket for lease in offered)
                self._calls += 2
                raise
            self._tickets.difference_update(refusals)
            leases = [lease for lease in offered if lease.ticket not in refusals]
            return Grant(
                leases, 0 if refusals else reply["wait"] / 1000, reply["finished"] and not self._tickets
            )

    def settle(self, outcomes: Sequence[Outcome]) -> None:
        """End leases. What they fetched must be in the store already."""
        with self._lock:
            if redirects := seeds_redirects(outcomes, self.rules):
                publishing.adopt(self._keyspace, redirects)
            for batch in batched(outcomes, 100):
                self._settle(batch)

    def permits(self, url: str) -> bool:
        """Whether a further request within a lease may ask for this."""
        return not self.rules.excludes(url) and self._robots.allow(url)

    def push(self, seeds: Iterable[str]) -> None:
        publishing.push(self._keyspace, seeds, self._scope or "")

    def note(self, host: str, notes: Mapping[str, str]) -> None:
        """Add to the notes that come with a host's leases. An empty text takes a note away."""
        self._keyspace.run("note", host=host, notes=notes)

    def claim(self, urls: Sequence[str], claimant: str, seconds: int) -> set[str]:
        """Reserve addresses that have no lease of their own. Returns those that another claimant has."""
        ids = list(map(short_id, urls))
        owners = self._keyspace.run("claim", ids=ids, claimant=claimant, seconds=seconds) if ids else []
        return {url for url, owner in zip(urls, owners, strict=True) if owner != claimant}

    def remark(self, text: str) -> None:
        remark(self._keyspace, text)

    def _settle(self, outcomes: Sequence[Outcome]) -> None:
        self._call("settle", lambda: {"outcomes": list(map(self._settlement, outcomes))})
        self._tickets.difference_update(outcome.lease.ticket for outcome in outcomes)
        # A page may have been on its way into the store while `remove` was looking there.
        written = (outcome.lease.url for outcome in outcomes if isinstance(outcome, Fetched))
        if excluded := [url for url in written if self.rules.excludes(url)]:
            self._store.withdraw(excluded, EXCLUDED)

    def _settlement(self, outcome: Outcome) -> Settlement:
        settlement = settlement_of(outcome, self.rules, self._memory)
        if len(settlement.get("links", ())) > BATCH_SIZE and not is_errand(outcome.lease):
            *earlier, settlement["links"] = batched(settlement["links"], BATCH_SIZE)
            for links in earlier:
                page = {"id": settlement["id"], "links": links, "children": ""}
                self._keyspace.run("offer", pages=[page], weight=settlement["guide_words"])
        return settlement

    def _refusal(self, lease: Lease) -> Settlement | None:
        """The rules, and what is known of its host, may have changed since the URL was queued."""
        if is_errand(lease):
            return None
        if reason := self.rules.judge(lease.url)[1]:
            return refusal_of(lease, reason)
        if url := plain_address(lease):
            return {**self._settlement(Redirected(lease, url)), "unused": True, "ttl": 0}
        return None if self._robots.allow(lease.url, lease.robots) else refusal_of(lease, robots.REFUSAL)

    def _lease_request(self, limit: int, ended: Sequence[Download]) -> dict[str, Any]:
        downloads = [
            {
                "id": lease_id(download.lease),
                "ticket": download.lease.ticket,
                "response_time": int(download.response_seconds * 1000),
                "size": download.size_bytes,
            }
            for download in ended
        ]
        return {
            "limit": limit,
            "ended": downloads,
            "scope": self._scope,
            "run": self._run.id or self._worker,
            "max_pages": self._run.max_pages,
            "revisit": self._run.revisit,
            "start_urls": self._keyspace.start_urls,
        }

    def _call(self, operation: str, request: Callable[[], dict[str, Any]]) -> Any:
        """Run an operation, first catching up with whatever Redis says is out of date."""
        while True:
            try:
                known = {"worker": self._worker, "calls": self._calls, "revision": self.rules.revision}
                reply = self._keyspace.run(operation, **known, pace=self._pace, **request())
            except BaseException:
                self._memory = LinkMemory(self.rules)
                raise
            if "stale" not in reply:
                self._calls += 1
                return reply
            self._memory = LinkMemory(self.rules)
            self._follow_rules()
            if reply["stale"] == "worker":
                self._enlist()

    def _enlist(self) -> None:
        self._keyspace.run(
            "enlist",
            worker=self._worker,
            calls=self._calls,
            scope=self._scope,
            tickets=self._tickets,
            pace=self._pace,
        )

    def _follow_rules(self) -> None:
        if not publishing.is_published(self._keyspace):
            publishing.publish(self._keyspace, load_settings(self._settings.data, self._settings.config))
        rules = publishing.published_rules(self._keyspace)
        self.knowledge_revision = self._keyspace.meta("knowledge_revision")
        self.rules, self._memory, self._pace = rules, LinkMemory(rules), _pace(rules, self._run)

    def _tend(self) -> None:
        if publishing.is_published(self._keyspace):
            ensure_built(self._keyspace, self._store)
            take_start_urls(self._keyspace)
            publishing.review(self._keyspace, seconds=0.5)


def _pace(rules: Rules, run: Run) -> dict[str, Any]:
    pace = rules.pace
    offset = rules.published.utc_offset_minutes
    return {
        "delay": 1000 * (pace.delay_seconds if run.delay_seconds is None else run.delay_seconds),
        "per_host": run.per_host or pace.per_host,
        "bytes_per_second": pace.max_bytes_per_second or 0,
        "hours": [minute - offset for minute in minutes_of(pace.hours)] if pace.hours else None,
        "retry": 1000 * pace.retry_seconds,
    }
