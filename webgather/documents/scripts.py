"""The addresses that can be read out of a script without running it."""

import re
from html import unescape

MAX_SHORT_SCRIPT_CHARACTERS = 300

_WHOLE_STRING = r"""\s{0,9}(?P<quote>['"`])(?P<address>[^'"`\s<>{]{1,2000}+)(?P=quote)(?!\s{0,9}\+)"""
_STRING = re.compile(_WHOLE_STRING)
_NAME = r"\s{0,9}(?P<name>\w{1,40}+)(?=\s{0,9}(?:[;),}]|$))"
_GOING = r"location(?:(?:\.href)?\s{0,9}=|\.(?:replace|assign)\s?\()|(?:open|navigate)\s?\("
_DESTINATION = re.compile(rf"(?:{_GOING})(?:{_WHOLE_STRING}|{_NAME})", re.M)
# Parts of a sum that do not choose the page: the site's own name, and a number that defeats caches.
_PADDING = re.compile(
    r"(?:window\.)?location\.origin\s{0,9}\+"
    r"""|[?&]\w{0,20}=?(['"])\s{0,9}\+\s{0,9}(?:Math\.random|Date\.now|\(?new Date)[().\w]{0,20}"""
)
_ASSIGNMENT = re.compile(
    r"""\b(\w{1,40}+)\s{0,9}=\s{0,9}(?:['"]([^'"\s<>]{1,2000}+)['"]|(\d{1,9}+))(?!\s{0,9}\+)"""
)
_CONDITION = re.compile(r"\b(?:if|switch|function \w+)\b|&&|=\s{0,9}function|click|Listener|open\s?\(")
_LIKE_ADDRESS = re.compile(
    r"https?://\w|\.{0,2}/\w|[a-z][\w/-]*/$"
    r"|[^?#]*\w\.(?:[jsx]?html?|php|[jp]sp[xy]?|aspx?|cgi|do|action|pdf|docx?|xlsx?)(?:$|[?#])",
    re.I,
)
_WRITTEN_LINK = re.compile(r"""<a\s[^<>]{0,300}?href=\\?(['"])([^'"\s<>\\{}+$]{1,2000}+)\\?\1(?!\s{0,9}\+)""")
_QUOTED_PDF = re.compile(r"""[(,=:] ?(['"])((?:\.{0,2}/|https?://)[^'"\s<>\\{]{1,2000}\.pdf)\1""")


def looks_like_address(text: str) -> bool:
    return _LIKE_ADDRESS.match(text) is not None


def constants_in(script: str) -> dict[str, str]:
    """The first string or whole number that each variable is given."""
    return {name: text or number for name, text, number in reversed(_ASSIGNMENT.findall(script))}


def locations_in(script: str) -> list[str]:
    """Where a script sends the browser."""
    script = script.replace("\\/", "/")
    script = _PADDING.sub(r"\1", script) if "+" in script else script
    found = [(each["address"], each["name"]) for each in _DESTINATION.finditer(script)]
    constants = constants_in(script) if any(name for _, name in found) else {}
    addresses = (address or constants.get(name, "") for address, name in found)
    return [address for address in addresses if address.upper() not in ("", "GET", "POST")]


def always_leaves(script: str) -> bool:
    """Whether a script moves on whatever happens, and not only after a click or on a phone."""
    return (
        len(script) < MAX_SHORT_SCRIPT_CHARACTERS and "location" in script and not _CONDITION.search(script)
    )


def click_targets(script: str) -> list[str]:
    """Where a click leads: a string that is opened, or else any that looks like an address."""
    strings = (found["address"] for found in _STRING.finditer(script))
    return locations_in(script) or list(filter(looks_like_address, strings))


def written_links(script: str) -> list[str]:
    """Those in markup that a script writes out whole, or holds as data, as the lists of Hanweb sites do."""
    if "href=" not in script:
        return []
    return [unescape(address) for _, address in _WRITTEN_LINK.findall(script) if looks_like_address(address)]


def shown_pdfs(script: str) -> list[str]:
    """The files that a script hands to a viewer, which may be all that a notice consists of."""
    return [address for _, address in _QUOTED_PDF.findall(script)] if ".pdf" in script else []
