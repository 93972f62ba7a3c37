"""Which messages have been answered, so that none is answered twice and no sender too often."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from importlib.resources import files

from search_ui.mail.questions import Question, Unanswered
from webgather.settings.folder import prepare_folder
from webgather.settings.model import Settings
from webgather.store.local.database import explained

DAY_SECONDS = 86400
KEPT_DAYS = 90
WAIT_SECONDS = 300


@contextmanager
def answering(settings: Settings, question: Question) -> Iterator[None]:
    """Raise Unanswered, or run the block that sends the answer and record it unless the block fails."""
    prepare_folder(settings.data)
    now = time.time()
    message, sender = _hashed(f"{question.sender} {question.identity}"), _hashed(_mailbox(question.sender))
    path, cure = settings.data / "mail.db", "It holds only the record of answers, and may be deleted."
    with explained(path, cure), closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as db, db:
        # The lock is held while the answer is sent, since a mail server may deliver two copies at once.
        db.executescript(files(__package__).joinpath("ledger.sql").read_text() + "BEGIN IMMEDIATE;")
        db.execute("DELETE FROM answered WHERE answered_at < ?", (now - KEPT_DAYS * DAY_SECONDS,))
        if db.execute("SELECT 1 FROM answered WHERE message = ?", (message,)).fetchone():
            raise Unanswered("it has been answered already")
        recent = "SELECT count(*) FROM answered WHERE sender = ? AND answered_at > ?"
        (count,) = db.execute(recent, (sender, now - DAY_SECONDS)).fetchone()
        if count >= settings.mail.replies_per_sender_per_day:
            raise Unanswered("its sender has reached mail.replies_per_sender_per_day")
        db.execute("INSERT INTO answered VALUES (?, ?, ?)", (message, sender, now))
        yield


def _mailbox(address: str) -> str:
    """Ann+1@… and ann+2@… are one person's (RFC 5233)."""
    name, _, domain = address.lower().rpartition("@")
    return f"{name.partition('+')[0]}@{domain}"


def _hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()
