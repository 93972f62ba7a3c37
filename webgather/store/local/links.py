"""Links by their target. An edge is one token: the target's hash, a flag, and the anchor in hexadecimal."""

from collections.abc import Sequence, Set
from sqlite3 import Connection

from msgspec import json
from xxhash import xxh3_64_hexdigest

from webgather.store.interface import Citation
from webgather.store.standing import Edge

_RESTRICTED, _PUBLIC = "r", "p"


def relink(db: Connection, page_id: int, before: Set[Edge], after: Set[Edge]) -> None:
    if before:  # a table that keeps no content has to be told what it is to forget
        db.execute(
            "INSERT INTO edges (edges, rowid, tokens) VALUES ('delete', ?, ?)", (page_id, _text(before))
        )
    if after:
        db.execute("INSERT INTO edges (rowid, tokens) VALUES (?, ?)", (page_id, _text(after)))


def linking_pages(db: Connection, url: str, limit: int, url_prefix: str) -> list[int]:
    found = db.execute(
        "SELECT id FROM edges CROSS JOIN pages ON id = edges.rowid"
        " WHERE edges MATCH ? AND substr(url, 1, ?) = ? LIMIT ?",
        (f'"{_key(url)}"*', len(url_prefix), url_prefix, limit),
    )
    return [page_id for (page_id,) in found]


def citations(db: Connection, urls: Sequence[str]) -> dict[str, list[Citation]]:
    """In one statement and one row, since opening the vocabulary costs more than a search of it."""
    (found,) = db.execute(
        "SELECT json_group_array(json_array(targets.key, substr(term, length(value) + 1), doc))"
        " FROM json_each(?) AS targets CROSS JOIN edge_counts WHERE term >= value AND term <= value || 'z'",
        (json.encode(list(map(_key, urls))).decode(),),
    ).fetchone()
    cited: list[list[Citation]] = [[] for _ in urls]
    for place, token, pages in json.decode(found):
        cited[place].append(Citation(bytes.fromhex(token[1:]).decode(), token[0] == _RESTRICTED, pages))
    return dict(zip(urls, cited, strict=True))


def _text(edges: Set[Edge]) -> str:
    return " ".join(
        [
            f"{_key(url)}{_RESTRICTED if restricted else _PUBLIC}{anchor.encode().hex()}"
            for url, anchor, restricted in edges
        ]
    )


def _key(url: str) -> str:
    return xxh3_64_hexdigest(url.encode())
