"""Words that mean the same. They widen a query, so changing them needs no reindexing."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from webgather.text.folding import fold
from webgather.text.tokens import stems, units

Wording = tuple[str, ...]  # folded units


class Synonyms:
    def __init__(self, own_groups: Iterable[Sequence[str]]) -> None:
        self._groups: dict[str, list[Wording]] = {}
        for group in (*_starter_groups(), *own_groups):
            wordings = [wording for member in group if (wording := tuple(units(fold(member))))]
            for wording in wordings:
                self._groups.setdefault(_key(wording), []).extend(wordings)
        self._beginnings = {key[:end] for key in self._groups for end in range(1, len(key) + 1)}

    def may_begin_with(self, wording: Sequence[str]) -> bool:
        return _key(wording) in self._beginnings

    def of(self, wording: Sequence[str]) -> list[Wording]:
        """The others in its groups, however the wording was cut or inflected."""
        key = _key(wording)
        return [
            other for other in self._groups.get(key, ()) if _key(other) != key or _respaced(other, wording)
        ]


def _key(wording: Sequence[str]) -> str:
    return "".join(stems(wording))


def _respaced(first: Sequence[str], second: Sequence[str]) -> bool:
    """As `log in` is to `login`."""
    return len(first) != len(second) and first[0].isascii()


@cache
def _starter_groups() -> list[list[str]]:
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    return [line.split(",") for line in lines if not line.startswith("#")]
