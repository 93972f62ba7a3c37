"""A capture from a row of named values: a line of JSON, a SOIF object or a spider's item."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo

import msgspec

from webgather.documents.addresses import normalise
from webgather.documents.dates import read_time, site_zone
from webgather.documents.lines import has_chinese
from webgather.documents.wanted import DOCUMENT_SUFFIXES, PLAIN_SUFFIXES, suffix_of
from webgather.errors import UserError
from webgather.ingest.userfiles import Problem, Row
from webgather.records.capture import TEXT_RECORD, Capture, Source

_SOURCES: dict[str, Source] = {"news": "news", "ftp": "ftp"}
_UNIX_TIME = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")  # in seconds or milliseconds


def row_capture(row: Row | Problem) -> Capture | Problem:
    if isinstance(row, Problem):
        return row
    try:
        return _capture_of(row)
    except (UserError, UnicodeError) as error:
        return Problem(row.place, str(error))


def _capture_of(row: Row) -> Capture:
    written = row.text("url").strip()
    url = written if written.startswith("file:///") else normalise(written)
    if not url:
        raise UserError(f"`url` must be a full address, not {written[:80]!r}" if written else "no `url`")
    html, title = row.text("html"), row.text("title")
    text = row.body()
    zone = site_zone(url, has_chinese(html or title + text))
    if html:
        body, content_type = html.encode(), "text/html; charset=utf-8"
    elif text.strip() or title.strip():
        details = {
            "author": row.text("author", ", "),
            "published_at": _time(row, "published_at", zone),
            "filetype": row.text("filetype") or _filetype(url),
            "fields": _fields(row),
        }
        record = {"title": title, "text": text} | {name: value for name, value in details.items() if value}
        body, content_type = msgspec.json.encode(record), TEXT_RECORD
    else:
        raise UserError("no `text`, `title` or `html`")
    return Capture(
        url,
        body,
        content_type,
        datetime.now(UTC),
        source=_SOURCES.get(url.partition(":")[0], "web"),
        restricted=row.text("restricted").strip().lower() not in ("", "false", "0", "no"),
        modified_at=_time(row, "updated_at", zone),
    )


def _filetype(url: str) -> str:
    """Of what the address leads to, which is what a visitor will open."""
    if (suffix := suffix_of(url)) in DOCUMENT_SUFFIXES | PLAIN_SUFFIXES:
        return suffix
    return "html" if url.startswith("http") else "txt"


def _fields(row: Row) -> dict[str, str]:
    fields = row.values.get("fields")
    if isinstance(fields, str):  # as SOIF carries them
        with suppress(msgspec.DecodeError):
            fields = msgspec.json.decode(fields)
    return {name: str(value) for name, value in fields.items()} if isinstance(fields, dict) else {}


def _time(row: Row, name: str, zone: tzinfo) -> datetime | None:
    text = row.text(name).strip()
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), zone)
    with suppress(ValueError):
        exact = datetime.fromisoformat(text)
        return exact if exact.tzinfo else exact.replace(tzinfo=zone)
    time = read_time(text[:200], datetime.now(UTC), zone)
    if not time and re.search("[1-9]", text):  # "unknown" and "0000-00-00" only say that there is none
        raise UserError(f"`{name}` must be a date such as 2026-03-08, not {text[:80]!r}")
    return time
