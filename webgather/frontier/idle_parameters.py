"""Short session ids and timestamps, which look like a record's key until their host proves otherwise.

The proof is one page under two values, whose links bring yet others. The parameter's name then goes in the
host's notes, and is dropped from its addresses.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from webgather.frontier.patterns import site_of
from webgather.frontier.records import Lease
from webgather.records.document import Link
from webgather.records.profile import Profile

IDLE_PARAMETERS = "idle parameters"  # the note
PROOFS = 2
MAX_REMEMBERED_PAGES = 10_000

_TOKEN = re.compile(
    r"""(?<=[?&]) (?: (?:sid|sess|session|sessid|session_?id) = (?!\d{4}\b) [\w-]{4,}
                    | (?:_|_?t|_?ts|_dc|time|timestamp|r|rnd|rand|random|nocache) = [\d.]{10,}
        ) (?=&|$)""",
    re.I | re.X,
)
_SIGNED = re.compile(r"[?&][\w-]*(?:sign|signature|token|key)=", re.I)  # the signature may cover the time


def idle_in(notes: Mapping[str, str]) -> list[str]:
    return notes.get(IDLE_PARAMETERS, "").split()


def without(url: str, names: Collection[str]) -> str:
    dropped = [f"{name}={value}" for name, value in _tokens(url).items() if name in names]
    if not dropped or _SIGNED.search(url):
        return url
    path, _, query = url.partition("?")
    query = "&".join([pair for pair in query.split("&") if pair not in dropped])
    return f"{path}?{query}" if query else path


def plain_address(lease: Lease) -> str:
    """What to fetch in place of an address queued before the proof, if anything.

    Where a redirect leads is left alone, since a site may insist on a session.
    """
    if IDLE_PARAMETERS not in lease.notes or lease.seed or lease.revisit or lease.redirects:
        return ""
    url = without(lease.url, idle_in(lease.notes))
    return url if url != lease.url else ""


def plain_links(lease: Lease, links: Sequence[Link], names: Collection[str]) -> tuple[Link, ...]:
    plain: dict[str, Link] = {}
    for link in links:
        is_own = link.kind != "redirect" and site_of(link.url) == lease.host
        url = without(link.url, names) if is_own else link.url
        if url not in plain or len(link.anchor) > len(plain[url].anchor):
            plain[url] = replace(link, url=url)
    plain.pop(lease.url, None)
    return tuple(plain.values())


class _Sighting(NamedTuple):
    tokens: dict[str, str]
    title: str
    content: int  # a hash, as is the next
    choices: int  # its own tokens and its links'. Pages that share a menu of records have the same.


class Witness:
    """Compares the pages that one worker fetches."""

    def __init__(self) -> None:
        self._pages: dict[str, _Sighting] = {}  # by address without its tokens
        self._proofs: Counter[tuple[str, str]] = Counter()  # less the times that the page differed
        self._choosing: set[tuple[str, str]] = set()  # parameters that were seen to choose the page

    def proven_by(self, lease: Lease, profile: Profile, links: Sequence[Link]) -> set[str]:
        if not (profile.fingerprint and (tokens := _tokens(lease.url))):
            return set()
        if len(self._pages) >= MAX_REMEMBERED_PAGES:
            self._pages.clear()
        address, content = without(lease.url, tokens), hash((profile.fingerprint, profile.images))
        linked = {token for link in links for token in _tokens(link.url).items()}
        seen = _Sighting(tokens, profile.title, content, hash(frozenset([*linked, *tokens.items()])))
        other = self._pages.get(address, seen)
        self._pages[address] = seen
        differing = {name for name, value in tokens.items() if other.tokens.get(name) != value}
        if len(differing) == 1 and seen.title != other.title:
            self._choosing.update((lease.host, name) for name in differing)
        if seen.content != other.content:  # many sites give all their pages one title
            self._proofs.subtract((lease.host, name) for name in differing)
            return set()
        if seen.choices == other.choices:
            return set()
        renewed = _renewed(links, known={*tokens.items(), *other.tokens.items()})
        suspects = {(lease.host, name) for name in differing & renewed} - self._choosing
        self._proofs.update(suspects)
        return {name for host, name in suspects if self._proofs[host, name] >= PROOFS}


def _renewed(links: Sequence[Link], known: set[tuple[str, str]]) -> set[str]:
    """The names that have new values in links to several addresses. A record's neighbours share one."""
    places = set()
    for link in links:
        tokens = _tokens(link.url)
        places |= {(name, without(link.url, tokens)) for name, _ in tokens.items() - known}
    return {name for name, count in Counter(name for name, _ in places).items() if count > 1}


def _tokens(url: str) -> dict[str, str]:
    start = url.find("?")
    return dict(pair.split("=") for pair in _TOKEN.findall(url, start)) if start > 0 else {}
