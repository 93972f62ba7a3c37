"""The knowledge base's files: one TOML file a category, with its names, representatives and rules."""

import re
import tomllib
from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from webgather.accents import with_joined_accents
from webgather.errors import UserError
from webgather.text.folding import fold
from webgather.text.tokens import HAN_RUN

STRONG, TYPICAL, WEAK = 3.0, 1.5, 0.5

Words = str | list[str]

_SEPARATORS = re.compile(r"[,;、\n\t]")


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Names(_Table, frozen=True):
    en: str = ""
    zh_hans: str = msgspec.field(default="", name="zh_Hans")
    zh_hant: str = msgspec.field(default="", name="zh_Hant")


class _Representatives(_Table, frozen=True):
    strong: Words = ""
    typical: Words = ""
    weak: Words = ""
    remove: Words = ""


class _Rule(_Table, frozen=True):
    title: Words = ""
    text: Words = ""
    url: Words = ""
    unless: Words = ""
    weight: Annotated[float, Meta(ge=-1000, le=1000)] = 10


class _File(_Table, frozen=True):
    names: Names = Names()
    representatives: _Representatives = _Representatives()
    rules: list[_Rule] = []
    needs_rule: bool | None = None
    replace: bool = False
    enabled: bool = True


class Rule(Struct, frozen=True):
    """Holds when each list that is not empty has a match, and `unless` has none in the title or text."""

    title: tuple[str, ...]
    text: tuple[str, ...]
    url: tuple[str, ...]
    unless: tuple[str, ...]
    weight: float


class Category(Struct, frozen=True):
    id: str
    names: Names = Names()
    representatives: dict[str, float] = {}  # folded words and phrases, with their weights
    rules: tuple[Rule, ...] = ()
    needs_rule: bool = False  # a kind of page, such as a tender, which its vocabulary alone does not make


def read_categories(*layers: Mapping[str, str]) -> dict[str, Category]:
    """Categories by id, from texts by file name. Each layer extends or replaces those before it."""
    categories: dict[str, Category] = {}
    for files in layers:
        for name, text in files.items():
            id = name.rpartition(".")[0]
            file = _read_file(name, text)
            earlier = categories.pop(id, None)
            if file.enabled:
                categories[id] = _extended(earlier if earlier and not file.replace else Category(id), file)
    return dict(sorted(categories.items()))


def _read_file(name: str, text: str) -> _File:
    try:
        file = msgspec.convert(tomllib.loads(with_joined_accents(text)), _File, strict=False)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f"The category file {name} is not valid TOML: {error}.") from None
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`")
        raise UserError(f"The category file {name}: {problem}. docs/categories.md has the format.") from None
    if not all(_words(rule.title) or _words(rule.text) or _words(rule.url) for rule in file.rules):
        raise UserError(f"The category file {name} has a rule with no title, text or url to look for.")
    return file


def _extended(category: Category, file: _File) -> Category:
    listed = file.representatives
    weights = dict(category.representatives)
    for words, weight in ((listed.weak, WEAK), (listed.typical, TYPICAL), (listed.strong, STRONG)):
        weights.update(dict.fromkeys(_words(words), weight))
    for word in _words(listed.remove):
        weights.pop(word, None)
    names = zip(msgspec.structs.astuple(file.names), msgspec.structs.astuple(category.names), strict=True)
    rules = [
        Rule(_words(it.title), _words(it.text), _words(it.url), _words(it.unless), it.weight)
        for it in file.rules
    ]
    return Category(
        category.id,
        Names(*(new or old for new, old in names)),
        weights,
        (*category.rules, *rules),
        category.needs_rule if file.needs_rule is None else file.needs_rule,
    )


def _words(listed: Words) -> tuple[str, ...]:
    """Commas or lines separate words. So do spaces in Chinese, while in English they join a phrase."""
    words: list[str] = []
    for item in _SEPARATORS.split(fold(listed if isinstance(listed, str) else "\n".join(listed))):
        words += item.split() if HAN_RUN.search(item) else [" ".join(item.split())]
    return tuple(filter(None, words))
