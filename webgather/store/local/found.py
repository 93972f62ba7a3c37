"""What a search reads from SQLite of the pages that it has found, which is as little as will do."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from msgspec import json, msgpack
from msgspec.structs import replace

from webgather.records.card import Card
from webgather.store.interface import Hit
from webgather.store.packing import unpack
from webgather.store.standing import Standing

_read_standing = msgpack.Decoder(Standing).decode


def hits(db: Connection, scores: Mapping[int, float]) -> list[Hit]:
    """For page ids with their scores, in the same order. The index may still have pages that are gone."""
    rows = db.execute(
        "SELECT value, standing FROM json_each(?) CROSS JOIN pages ON pages.id = value",
        (json.encode(list(scores)).decode(),),
    )
    standings = dict(rows.fetchall())
    return [
        Hit(now.visit.url, score, now.inlinks, now.fingerprint, now.restricted)
        for page_id, score in scores.items()
        if page_id in standings and (now := _read_standing(standings[page_id])).searchable
    ]


def cards(db: Connection, urls: Sequence[str]) -> dict[str, Card]:
    rows = db.execute(
        "SELECT url, standing, packed FROM json_each(?)"
        " CROSS JOIN pages ON url = value CROSS JOIN profile ON profile.id = pages.id",
        (json.encode(urls).decode(),),
    )
    return {
        url: replace(unpack(profile, Card), anchors=now.anchors)
        for url, standing, profile in rows.fetchall()
        if (now := _read_standing(standing)).searchable
    }
