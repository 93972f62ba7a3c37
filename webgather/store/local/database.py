"""Connections to the SQLite file, and its failures in words that a person can act on."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from shutil import disk_usage

from filelock import FileLock

from webgather.errors import DiskFull, Unavailable, UserError
from webgather.settings.folder import FORMAT_VERSION, check_format

BUSY_SECONDS = 60
NEARLY_FULL_BYTES = 2**20


class Database:
    """Lends each caller a connection of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        if path.exists():
            with self.reading() as db:
                if found := db.execute("PRAGMA user_version").fetchone()[0]:
                    check_format(found, str(path))
                    return
        self._create()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            db = self._borrow()
        except DiskFull:
            with explained(self.path), closing(self._without_log()) as db:
                yield db
            return
        try:
            with explained(self.path):
                yield db
        finally:
            self._idle.append(db)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        db = self._borrow()
        try:
            with explained(self.path), db:
                db.execute("BEGIN IMMEDIATE")
                yield db
        finally:
            self._idle.append(db)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _create(self) -> None:
        # Entering WAL mode does not wait for other connections, so those who start together take turns.
        with FileLock(self.path.with_suffix(".lock")), explained(self.path):
            self.path.touch(0o600)
            with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)) as db:
                db.execute("PRAGMA journal_mode = WAL")
                db.executescript(files(__package__).joinpath("schema.sql").read_text(encoding="utf-8"))
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _borrow(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            with explained(self.path):
                db = sqlite3.connect(
                    self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
                )
                db.execute("PRAGMA synchronous = FULL")
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = FAST")
                db.execute("PRAGMA wal_autocheckpoint = 4000")
                db.execute(f"PRAGMA journal_size_limit = {2**25}")
                return db

    def _without_log(self) -> sqlite3.Connection:
        """Read on a disk with no room for the index of the write-ahead log, which readers need too."""
        return sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)


@contextmanager
def explained(path: Path, cure_for_damage: str = "Restore a backup into a new folder.") -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise UserError(f"{path} is damaged. {cure_for_damage}") from error
        if code == sqlite3.SQLITE_FULL:
            raise disk_full(path.parent) from error
        if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            raise write_failure(path.parent, error) from error
        if code == sqlite3.SQLITE_BUSY:
            raise Unavailable(f"Another program keeps {path} locked. Stop it.") from error
        raise


def disk_full(folder: Path) -> DiskFull:
    return DiskFull(f"The disk of {folder} is full. Make room and run the same command: nothing is lost.")


def write_failure(folder: Path, error: Exception) -> UserError:
    """SQLite and Tantivy often report a full disk as some other failure of input or output."""
    reason = str(error).partition("\n")[0]
    if disk_usage(folder).free < NEARLY_FULL_BYTES or "No space left" in reason or "quota" in reason:
        return disk_full(folder)
    return Unavailable(f"Cannot use the store in {folder}: {reason}. Check its disk and permissions.")
