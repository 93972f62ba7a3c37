"""What the readers of users' files have in common."""

import errno
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from msgspec import Struct

from webgather.documents.decoding import decode
from webgather.errors import UserError

_SAMPLE_BYTES = 2**20


class Problem(Struct, frozen=True):
    """A part of a user's file that cannot be read."""

    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


class Row(Struct, frozen=True):
    place: str
    values: dict[str, Any]  # under lower-case names

    def text(self, name: str, separator: str = "\n") -> str:
        """A spider's selector gives a list of texts."""
        value = self.values.get(name)
        pieces = value if isinstance(value, list) else [value]
        if any(isinstance(piece, dict | list) for piece in pieces):
            raise UserError(f"`{name}` must be text")
        return separator.join(str(piece) for piece in pieces if piece is not None)

    def body(self) -> str:
        return self.text("text") or self.text("content") or self.text("body")


@contextmanager
def open_text(path: Path, errors: str = "replace") -> Iterator[TextIO]:
    """Open a text of any size and encoding, gzipped or not."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with io.BufferedReader(opener(path, "rb"), _SAMPLE_BYTES) as file:
            yield io.TextIOWrapper(file, decode(file.peek()).encoding, errors)
    except (EOFError, zlib.error):
        raise OSError(errno.EIO, "the gzip is damaged or cut short", str(path)) from None
