"""Who is signed in.

A signed cookie names the role, a stamp of its password, and a ticket. A new password changes the stamp, and
signing out deletes the ticket's file, so a copied cookie outlives neither.
"""

import hmac
import secrets
import time
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from pathlib import Path

from flask import Flask, Request, current_app, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface

from search_ui.admin.lock.passwords import Role, credential
from search_ui.admin.private import private_path
from search_ui.backend import current_backend
from webgather.settings.folder import replace_file
from webgather.settings.model import Settings

LIFETIMES = {"administrator": timedelta(hours=12), "reader": timedelta(days=30)}


class _Cookies(SecureCookieSessionInterface):
    """Fitted to each request, since one site may be reached both directly and through a proxy."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        # Flask prepares to check a signature even where there is none, as for nearly every search.
        has_cookie = self.get_cookie_name(app) in request.environ.get("HTTP_COOKIE", "")
        return super().open_session(app, request) if has_cookie else self.session_class()

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def install_sessions(app: Flask, settings: Settings) -> None:
    path = private_path(settings, "session-key")
    if not path.exists():
        replace_file(path, secrets.token_hex(32).encode())
    app.secret_key = key = path.read_bytes()
    app.session_interface = _Cookies()
    app.config.update(
        # Cookies ignore ports, so two sites on one machine need two names.
        SESSION_COOKIE_NAME=f"webgather_{sha256(key).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=max(LIFETIMES.values()),
    )


def current_role() -> Role | None:
    role: Role | None = session.get("role")
    if role is None or time.time() > session["until"]:
        return None
    return role if session["stamp"] == _stamp(role) and _ticket(session["ticket"]).exists() else None


def begin_session(role: Role) -> None:
    end_session()
    ticket = secrets.token_hex(16)
    _forget_old_tickets(_ticket(ticket).parent)
    _ticket(ticket).touch()
    until = time.time() + LIFETIMES[role].total_seconds()
    session.update(role=role, stamp=_stamp(role), ticket=ticket, until=until)
    session.permanent = True


def end_session() -> None:
    if "ticket" in session:
        _ticket(session["ticket"]).unlink(missing_ok=True)
    session.clear()


def csrf_token() -> str:
    if "csrf" not in session:
        session["csrf"] = secrets.token_urlsafe(32)
    return str(session["csrf"])


def has_csrf_token() -> bool:
    sent = request.headers.get("X-CSRF-Token") or request.form.get("csrf_token", "")
    return "csrf" in session and hmac.compare_digest(sent.encode(), session["csrf"].encode())


def _stamp(role: Role) -> str:
    secret = credential(current_backend().settings, role).encode()
    return hmac.new(current_app.config["SECRET_KEY"], secret, sha256).hexdigest()


def _ticket(name: str) -> Path:
    return private_path(current_backend().settings, f"{name}.ticket")


def _forget_old_tickets(folder: Path) -> None:
    oldest = time.time() - max(LIFETIMES.values()).total_seconds()
    for ticket in folder.glob("*.ticket"):
        with suppress(FileNotFoundError):
            if ticket.stat().st_mtime < oldest:
                ticket.unlink()
