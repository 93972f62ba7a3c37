"""Paths to elements, without the names that a build or a database generated."""

import re
from functools import lru_cache

MAX_DEPTH = 40

_NAME = re.compile(r"([#.][^#.]*)")
_BUILD_SUFFIX = re.compile(r"(?<=[a-z])(?:__|--)(?=[\w-]*[\dA-Z])[\w-]{5,}$")  # Article_title__3xK9a
_GENERATED = re.compile(
    r"""
    ^.(?:css|sc|jsx|svelte|emotion|ng|_)[-_]
    | \d{3} | \d[a-z]+\d | \d[a-z]{1,2}$ | [a-z]\d+[a-z]{2,}\d* $ (?<!px)
    | [b-df-hj-np-tv-xz]{6} | [-_][a-f\d]{6,}$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MIXED_CASE = re.compile(r"[a-z][A-Z][a-z]?[A-Z]|[a-z][A-Z]$")
_STATE = re.compile(
    r"(?:^.|[-_])(?:active|current|cur|selected|on|open|odd|even|alt|first|last|clearfix|Mso\w+)$"
)
# The id of one of these names a place in the text, and not a part of the layout.
_LINK_TARGETS = frozenset(
    ["section", "article", "p", "li", "dt", "dd", "dl", "figure", "h2", "h3", "h4", "h5", "h6"]
)
_NUMBER = re.compile(r"\d+")


@lru_cache(maxsize=2**12)
def stable_step(step: str) -> str:
    """An element's tag with one name that its like on other pages will have too: a class, or else its id."""
    tag, *names = _NAME.split(step)
    classes = [name for name in names[::2] if name[0] == "."]
    for name in classes + [name for name in names[::2] if name[0] == "#" and tag not in _LINK_TARGETS]:
        if stable := _stable_name(name):
            return tag + stable
    return tag


@lru_cache(maxsize=2**12)
def _stable_name(name: str) -> str:
    name = _BUILD_SUFFIX.sub("", name)
    is_passing = _GENERATED.search(name) or _MIXED_CASE.search(name) or _STATE.search(name)
    return "" if is_passing else _NUMBER.sub("", name)


@lru_cache(maxsize=2**12)
def stable_path(path: str) -> str:
    """The steps below `body`, whose own classes tend to describe the page and not its layout."""
    if path.count("/") > MAX_DEPTH:
        path = "/".join(path.split("/")[:MAX_DEPTH])
    above, _, step = path.rpartition("/")
    return f"{stable_path(above)}/{stable_step(step)}".removeprefix("/") if above else ""


def tag_of(step: str) -> str:
    return step.partition(".")[0].partition("#")[0]


def is_named(step: str) -> bool:
    return "." in step or "#" in step


@lru_cache(maxsize=2**12)
def only_tags(path: str) -> str:
    return "/".join(map(tag_of, path.split("/")))
