"""From a query string, in whatever encoding it was sent, to a search request."""

from typing import Any
from urllib.parse import parse_qsl

import flask
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.utils import cached_property

from search_ui.visitors import current_visitor
from webgather.documents.decoding import decode
from webgather.query.limits import MAX_DEPTH, MAX_LIMIT, BadQuery
from webgather.search.records import Order, Request

MAX_QUERY_STRING_BYTES = 64_000
DEFAULT_LIMIT = Request().limit

# The parameters that narrow a search, and the fields of a Request and keys of `facets` that they stand for.
FILTERS = {
    "source": "source",
    "category": "category",
    "lang": "language",
    "site": "site",
    "filetype": "filetype",
    "year": "year",
    "after": "after",
    "before": "before",
}
_TEXTS = {"q": "query", "mode": "mode", "sort": "sort", **FILTERS}
_TRUTHS = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(("false", "0", "no", "off"), False)


class AnyEncodingRequest(flask.Request):
    """A form is sent in the encoding of the page that has it, which on an old site is GBK or Big5."""

    @cached_property
    def args(self) -> ImmutableMultiDict[str, str]:
        if len(self.query_string) > MAX_QUERY_STRING_BYTES:
            return ImmutableMultiDict()  # refused below, and the error page has no need of it
        pairs = parse_qsl(self.query_string.decode("latin-1"), keep_blank_values=True, encoding="latin-1")
        # A browser fills a hidden field named _charset_ with the encoding that it used.
        label = next((value for name, value in pairs if name in ("_charset_", "ie")), "")
        return ImmutableMultiDict([(name, _decoded(value, label)) for name, value in pairs])

    @cached_property
    def full_path(self) -> str:
        return f"{self.path}?{self.query_string.decode('latin-1')}"


def _decoded(latin: str, label: str) -> str:
    return latin if latin.isascii() else decode(latin.encode("latin-1"), label).text


def refuse_long_query_string() -> None:
    if len(flask.request.query_string) > MAX_QUERY_STRING_BYTES:
        raise BadQuery(f"The address is longer than {MAX_QUERY_STRING_BYTES:,} bytes. Shorten the query.")


def search_request(sort: Order = "relevance", limit: int = DEFAULT_LIMIT) -> Request:
    """What the current visitor is asking. An empty parameter is the same as none."""
    args = flask.request.args
    fields: dict[str, Any] = {"sort": sort, "limit": asked_limit(limit), "page": asked_page()}
    given = args.to_dict()  # where asking for what is absent raises no exception, which is slow
    fields |= {field: given[name] for name, field in _TEXTS.items() if given.get(name)}
    if collapse := given.get("collapse"):
        if collapse.lower() not in _TRUTHS:
            raise BadQuery("collapse must be true or false.")
        fields["collapse"] = _TRUTHS[collapse.lower()]
    within = tuple(filter(str.strip, args.getlist("within")))
    return Request(**fields, within=within, insider=current_visitor().sees_restricted)


def asked_limit(default: int = DEFAULT_LIMIT) -> int:
    return whole_number("limit", default, MAX_LIMIT)


def asked_page() -> int:
    return whole_number("page", 1, MAX_DEPTH)


def whole_number(name: str, default: int, most: int) -> int:
    args = flask.request.args
    if name not in args or not (text := args[name]):
        return default
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
        raise BadQuery(f"{name} must be a whole number from 1 to {most:,}.")
    return int(text)
