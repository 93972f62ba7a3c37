"""Pages as the documents of the two main indexes."""

from base64 import b64decode
from collections.abc import Set
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from webgather.records.page import Terms
from webgather.records.profile import Descriptor, Profile
from webgather.store.base import PARTS, Loaded, loaded
from webgather.store.elastic.bulk import action
from webgather.store.elastic.indexes import Document, Index, key_of
from webgather.store.elastic.queries import grouped
from webgather.store.packing import pack, unpack
from webgather.store.standing import Change, Edge, Standing

# With its terms a profile is five times its text, and http.max_content_length is 100 MB.
MAX_TEXT_CHARACTERS = 2_000_000
# Past mapping.nested_objects.limit in es_mappings/pages.json, the server refuses the page.
MAX_EDGES = 100_000


def page_of(document: Document) -> Loaded:
    source = document["_source"]
    packed = {part: b64decode(source[part]) for part in PARTS if source.get(part)}
    return loaded(unpack(b64decode(source["standing"]), Standing), packed)


def profile_of(document: Document) -> Profile:
    return msgspec.convert(document["_source"], Profile)


def shortened(profile: Profile) -> Profile:
    """As much as one request can carry. The pages index keeps the whole."""
    if len(profile.body) <= MAX_TEXT_CHARACTERS:
        return profile

    def cut(descriptor: Descriptor) -> Descriptor:
        most = MAX_TEXT_CHARACTERS // 10
        return {level: "\n".join(texts)[:most].split("\n") for level, texts in descriptor.items()}

    return replace(
        profile,
        text=profile.text[:MAX_TEXT_CHARACTERS],
        body=profile.body[:MAX_TEXT_CHARACTERS],
        descriptor=cut(profile.descriptor),
        parts=tuple(replace(part, descriptor=cut(part.descriptor)) for part in profile.parts),
    )


def saving(pages: Index, old: Document | None, change: Change, edges: Set[Edge] | None) -> bytes:
    """The action that stores a change, and conflicts if the page is no longer as it was read."""
    standing = change.standing
    fields: dict[str, Any] = {
        "url": standing.visit.url,
        "written_at": datetime.now(UTC),
        "withdrawn_at": standing.withdrawal and standing.withdrawal.at,
        "standing": pack(standing),
        **{part: pack(value) for part in PARTS if (value := getattr(change, part)) is not None},
    }
    if not standing.described:
        fields["profile"] = None
    if edges is not None:
        kept = edges if len(edges) <= MAX_EDGES else sorted(edges)[:MAX_EDGES]
        fields["edges"] = [dict(zip(("target", "anchor", "restricted"), edge, strict=True)) for edge in kept]
    if not old:
        return action("create", pages.alias, key_of(standing.visit.url), fields)
    return action("update", pages.alias, old["_id"], {"doc": fields}, **unchanged(old))


def unchanged(document: Document) -> dict[str, int]:
    return {"if_seq_no": document["_seq_no"], "if_primary_term": document["_primary_term"]}


def version_of(page: Document) -> int:
    """A profile carries its page's sequence number, so an older one can never replace a newer."""
    return int(page["_seq_no"]) + 1


def publishing(profiles: Index, page: Document, entry: tuple[Profile, Terms] | None) -> bytes:
    """The action that puts a page in search, or takes it out."""
    version = {"version": version_of(page), "version_type": "external_gte"}
    if not entry:
        return action("delete", profiles.alias, page["_id"], **version)
    fields = {**msgspec.structs.asdict(entry[0]), "terms": grouped(entry[1])}
    return action("index", profiles.alias, page["_id"], fields, **version)
