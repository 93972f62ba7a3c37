"""Keeping the index in step with SQLite.

Tantivy has one writer. Whichever process holds the lock follows the table of changes for all of them:
it deletes and adds each changed page, commits, notes how far it got, and only then forgets the changes.
Replaying a change does no harm, so after a crash the next holder simply carries on.
"""

import logging
import os
import threading
import time
from contextlib import suppress
from sqlite3 import Connection

from filelock import FileLock, Timeout
from tantivy import IndexWriter

from webgather.store.base import TermsOf
from webgather.store.batches import batched
from webgather.store.local import tables
from webgather.store.local.database import Database, write_failure
from webgather.store.local.index import Damaged, IndexFolder
from webgather.store.local.queries import PAGE_ID
from webgather.store.packing import decompress

POLL_SECONDS = 0.1
COMMIT_SECONDS = 5.0  # each commit makes a segment, and each segment is merged several times
IDLE_SECONDS = 10.0  # before the writer and its memory are given up
RETRY_SECONDS = 10.0
STOPPING_SECONDS = 0.1
MAX_SEGMENTS = 50
MAX_TAKEN_DOCUMENTS = 100
HEAP_BYTES_A_THREAD = 28_000_000

log = logging.getLogger(__name__)


class Follower:
    def __init__(self, database: Database, folder: IndexFolder, terms_of: TermsOf) -> None:
        self._database, self._folder, self._terms_of = database, folder, terms_of
        self._lock = FileLock(folder.path.with_suffix(".lock"), thread_local=False)
        self._hurry = folder.path.with_suffix(".hurry")  # while it exists, someone waits for a commit
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None
        self._nudged = threading.Event()
        self._stopping = False
        self._failure: Exception | None = None
        self._retry_at = 0.0
        self._taken: dict[int, bytes] | None = None  # while it follows

    @property
    def takes_documents(self) -> bool:
        """If so, a change's terms need not pass through SQLite. After a crash they are made again."""
        taken = self._taken
        return taken is not None and len(taken) < MAX_TAKEN_DOCUMENTS

    def take(self, documents: dict[int, bytes]) -> None:
        if (taken := self._taken) is not None:
            taken.update(documents)

    def is_behind(self) -> bool:
        with self._database.reading() as db:
            return self._folder.progress() != _last_change(db)

    def is_led(self) -> bool:
        """Whether some process is following just now."""
        try:
            with FileLock(self._lock.lock_file, blocking=False):
                return False
        except Timeout:
            return True

    def wake(self) -> None:
        """See to it, in the background, that the index catches up."""
        with self._starting:
            if not self._thread and not self._stopping and time.monotonic() >= self._retry_at:
                self._failure = None
                self._thread = threading.Thread(target=self._run, name="index", daemon=True)
                self._thread.start()

    def catch_up(self, patience_seconds: float = float("inf")) -> None:
        """Wait until the index has every change so far."""
        deadline = time.monotonic() + patience_seconds
        with self._database.reading() as db:
            target = _last_change(db)
        self._failure, self._retry_at = None, 0.0
        while not self._has(target) and time.monotonic() < deadline:
            if self._failure:
                raise self._failure
            with suppress(OSError):  # on a full disk, the commit will say what is wrong
                self._hurry.touch()
            self.wake()
            self._nudged.set()
            time.sleep(0.02)

    def stop(self) -> None:
        """A long merge is left for the next writer to do again, unless that has happened too often."""
        self._stopping = True
        self._nudged.set()
        if thread := self._thread:
            thread.join(None if self._folder.segments() > MAX_SEGMENTS else STOPPING_SECONDS)

    def _has(self, sequence: int) -> bool:
        progress = self._folder.progress()
        with self._database.reading() as db:
            return progress is not None and sequence <= progress <= _last_change(db)

    def _run(self) -> None:
        try:
            while self._is_needed():
                with suppress(Timeout, Damaged), self._lock.acquire(blocking=False):
                    self._lead()
                self._rest()
        except Exception as error:
            # Nothing is lost, since the changes stay in SQLite. Whoever waits for them is told.
            failed_io = isinstance(error, OSError | ValueError)  # Tantivy's failures are ValueErrors
            with self._starting:
                self._failure = write_failure(self._folder.path.parent, error) if failed_io else error
                self._thread, self._retry_at = None, time.monotonic() + RETRY_SECONDS

    def _is_needed(self) -> bool:
        with self._starting:
            if self._stopping or not self.is_behind():
                self._thread = None
            return self._thread is not None

    def _rest(self) -> None:
        self._nudged.wait(POLL_SECONDS)
        self._nudged.clear()

    def _lead(self) -> None:
        progress = self._folder.progress()
        with self._database.writing() as db:  # fails, before an index is discarded, if nothing can be written
            last = _last_change(db)
            (forgotten,) = db.execute(
                "SELECT coalesce(min(sequence) - 1, ?) FROM changes", (last,)
            ).fetchone()
        # Files that were copied at different moments can leave the index too old or too new for SQLite.
        if progress is not None and not forgotten <= progress <= last:
            progress = None
        index = self._folder.start_anew() if progress is None else self._folder.open()
        threads = min(4, 1 + (os.cpu_count() or 1) // 4)
        writer = index.writer(HEAP_BYTES_A_THREAD * threads, threads)
        try:
            writer.garbage_collect_files()  # what a writer that failed or was killed left behind
            if progress is None:
                if forgotten and not self._add_every_page(writer):
                    return
                progress = last if forgotten else 0  # a new store still has every change, with its terms
                self._commit(writer, progress)
            self._taken = {}
            self._follow(writer, progress, self._taken)
        finally:
            self._taken = None
            with suppress(ValueError):  # what broke the writer has been raised already
                writer.wait_merging_threads()

    def _add_every_page(self, writer: IndexWriter) -> bool:
        """False if stopped before the end. Pages added meanwhile are left to their changes."""
        with self._database.reading() as db:
            (newest,) = db.execute("SELECT coalesce(max(id), 0) FROM pages").fetchone()
        if newest > 1000:
            log.warning("Building the search index from the stored profiles.")
        for ids in batched(range(1, newest + 1), 50):
            if self._stopping:
                return False
            self._add(writer, dict.fromkeys(ids))
        return True

    def _follow(self, writer: IndexWriter, committed: int, taken: dict[int, bytes]) -> None:
        applied, committed_at = committed, time.monotonic() - 0.7 * COMMIT_SECONDS  # the first comes soon
        # Someone may delete the folder, or find it damaged.
        while not self._stopping and self._folder.progress() == committed:
            with self._database.reading() as db:
                changes = db.execute(
                    "SELECT sequence, page, terms FROM changes WHERE sequence > ? ORDER BY sequence LIMIT 50",
                    (applied,),
                ).fetchall()
            if changes:
                newest = {
                    page_id: decompress(terms) if terms else taken.get(sequence)
                    for sequence, page_id, terms in changes
                }
                for page_id in newest:
                    writer.delete_documents_by_term(PAGE_ID, page_id)
                self._add(writer, newest)
                applied = changes[-1][0]
                for sequence in list(taken):
                    if sequence <= applied:
                        del taken[sequence]
            waited = time.monotonic() - committed_at
            if applied > committed and (waited > COMMIT_SECONDS or (not changes and self._hurry.exists())):
                self._commit(writer, applied)
                committed, committed_at = applied, time.monotonic()
            elif waited > IDLE_SECONDS:
                return
            elif not changes:
                self._rest()

    def _add(self, writer: IndexWriter, changes: dict[int, bytes | None]) -> None:
        with self._database.reading() as db:
            pages = tables.by_id(db, [page_id for page_id in changes if not changes[page_id]], "profile")
        for page_id, document in changes.items():
            if document:
                writer.add_json(document.decode())
            elif (page := pages.get(page_id)) and page.profile and page.standing.searchable:
                writer.add_json(tables.index_document(page_id, self._terms_of(page.profile)).decode())

    def _commit(self, writer: IndexWriter, sequence: int) -> None:
        self._hurry.unlink(missing_ok=True)
        writer.commit()
        self._folder.record(sequence)
        with self._database.writing() as db:
            db.execute("DELETE FROM changes WHERE sequence <= ?", (sequence,))


def _last_change(db: Connection) -> int:
    found = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'changes'").fetchone()
    return int(found[0]) if found else 0
