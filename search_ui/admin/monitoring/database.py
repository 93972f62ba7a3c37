"""The SQLite file of the query log and of the charts' history."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files

from search_ui.admin.private import private_path
from webgather.settings.model import Settings
from webgather.store.local.database import explained

_SCHEMA = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
_CURE = "It holds only statistics, and may be deleted."


@contextmanager
def database(settings: Settings) -> Iterator[sqlite3.Connection]:
    """One transaction."""
    path = private_path(settings, "monitoring.db")
    with explained(path, _CURE), closing(sqlite3.connect(path, timeout=30)) as db, db:
        db.executescript(_SCHEMA)
        yield db
