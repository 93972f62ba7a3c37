"""What a file's reader finds."""

from datetime import datetime

from msgspec import Struct

from webgather.records.document import Block


class Contents(Struct):
    filetype: str = ""
    blocks: list[Block] = []
    title: str = ""
    author: str = ""
    saved_at: datetime | None = None
    problem: str = ""  # why the text is missing or cut short
