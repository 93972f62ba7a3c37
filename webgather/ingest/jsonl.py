"""Rows of a JSON Lines file."""

import json
from collections.abc import Iterator
from pathlib import Path

from webgather.errors import UserError
from webgather.ingest.userfiles import Problem, Row, open_text

MAX_ROW_CHARACTERS = 2**26


def rows(path: Path) -> Iterator[Row | Problem]:
    """Read a file, gzipped or not, in any encoding. Empty lines are passed over."""
    with open_text(path, errors="surrogateescape") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_CHARACTERS), ""), start=1):
            if len(line) == MAX_ROW_CHARACTERS and not line.lstrip("\ufeff \t").startswith("["):
                while line and not line.endswith("\n"):
                    line = file.readline(2**20)
                yield Problem(f"{path}:{number}", f"over {MAX_ROW_CHARACTERS:,} characters long")
                continue
            line = line.lstrip("\ufeff").strip()
            if number == 1 and (line == "{" or line.startswith("[")):
                raise UserError(
                    f"{path} is one JSON value. Write one object to a line, as `jq -c '.[]'` does."
                )
            if line:
                yield _row(line, f"{path}:{number}")


def _row(line: str, place: str) -> Row | Problem:
    try:
        line.encode()
        values = json.loads(line, strict=False)
    except UnicodeError:
        return Problem(place, "not in the encoding of the rest of the file")
    except json.JSONDecodeError as error:
        return Problem(place, f"not JSON ({error.msg}, column {error.colno})")
    except (RecursionError, ValueError):
        return Problem(place, "nested too deeply, or a number that is too long")
    if not isinstance(values, dict):
        return Problem(place, "not a JSON object")
    return Row(place, {name.strip().lower(): value for name, value in values.items()})
