"""Reading and writing pages in SQLite."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection

import msgspec

from webgather.records.page import Terms
from webgather.store.base import PARTS, Decision, Loaded, Part, loaded
from webgather.store.local.links import relink
from webgather.store.local.queries import PAGE_ID
from webgather.store.packing import compress, pack
from webgather.store.standing import Change, Standing, edges, moves_links

_read_standing = msgspec.msgpack.Decoder(Standing).decode


def by_url(db: Connection, urls: Sequence[str], *parts: Part) -> Iterator[Loaded]:
    return (page for _, page in _select(db, "url", urls, parts))


def by_id(db: Connection, ids: Sequence[int], *parts: Part) -> dict[int, Loaded]:
    return dict(_select(db, "id", ids, parts))


def ids_after(db: Connection, page_id: int, url_prefix: str = "") -> list[int]:
    """The next few. Walking by id keeps no transaction open, so the log does not grow meanwhile."""
    found = db.execute(
        "SELECT id FROM pages WHERE id > ? AND substr(url, 1, ?) = ? ORDER BY id LIMIT 20",
        (page_id, len(url_prefix), url_prefix),
    )
    return [page_id for (page_id,) in found]


def apply(db: Connection, decisions: Mapping[str, Decision], *, saves_terms: bool) -> dict[int, bytes]:
    """Returns the index's documents that were not saved, by the numbers of their changes."""
    known = {page.url: (page_id, page.standing) for page_id, page in _select(db, "url", list(decisions), ())}
    relinked: set[str] = set()
    moves, unsaved = [], {}
    for url, decide in decisions.items():
        page_id, old = known.get(url, (None, None))
        if not (change := decide(old)):
            continue
        page_id = _save_standing(db, page_id, change.standing)
        if moves_links(old, change):
            links = by_id(db, [page_id], "links")[page_id].links if old else ()
            before = edges(old, links)
            after = edges(change.standing, links if change.links is None else change.links)
            relinked.update([url], [edge[0] for edge in before ^ after])
            if before != after:
                moves.append((page_id, before, after))
        _save_parts(db, page_id, change)
        if change.reindex:
            document = change.terms and index_document(page_id, change.terms)
            saved = compress(document) if document and saves_terms else None
            added = db.execute("INSERT INTO changes (page, terms) VALUES (?, ?)", (page_id, saved))
            if document and not saved and added.lastrowid:
                unsaved[added.lastrowid] = document
    # Together and in order of id, because FTS5 otherwise writes a new segment for each page.
    for move in sorted(moves):
        relink(db, *move)
    if relinked:
        db.execute("INSERT INTO relinked (urls) VALUES (?)", (pack(relinked),))
    return unsaved


def index_document(page_id: int, terms: Terms) -> bytes:
    return msgspec.json.encode({**terms.tokens, **terms.labels, **terms.numbers, PAGE_ID: page_id})


def _save_standing(db: Connection, page_id: int | None, standing: Standing) -> int:
    values = (standing.withdrawal and standing.withdrawal.at.timestamp(), msgspec.msgpack.encode(standing))
    if page_id:
        db.execute("UPDATE pages SET withdrawn_at = ?, standing = ? WHERE id = ?", (*values, page_id))
        return page_id
    added = db.execute(
        "INSERT INTO pages (withdrawn_at, standing, url) VALUES (?, ?, ?)", (*values, standing.visit.url)
    )
    assert added.lastrowid
    return added.lastrowid


def _save_parts(db: Connection, page_id: int, change: Change) -> None:
    for part in PARTS:
        if (value := getattr(change, part)) is not None:
            db.execute(f"REPLACE INTO {part} VALUES (?, ?)", (page_id, pack(value)))
    if not change.standing.described:
        db.execute("DELETE FROM profile WHERE id = ?", (page_id,))


def _select(
    db: Connection, column: str, keys: Iterable[str | int], parts: Sequence[Part]
) -> Iterator[tuple[int, Loaded]]:
    packed = "".join(f", (SELECT packed FROM {part} WHERE id = pages.id)" for part in parts)
    rows = db.execute(
        f"SELECT pages.id, standing{packed} FROM json_each(?) CROSS JOIN pages ON pages.{column} = value",
        (msgspec.json.encode(keys).decode(),),
    )
    for page_id, standing, *blobs in rows.fetchall():
        yield page_id, loaded(_read_standing(standing), dict(zip(parts, blobs, strict=True)))
