"""What the site shows from its own store: a page's cached copy, and a news article."""

from functools import partial

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from markupsafe import Markup
from werkzeug import Response

from search_ui.backend import current_backend
from search_ui.searching import named_profile, typed_query, visible_store
from search_ui.site.markup import Piece, line_pieces, page_pieces, read_stored, render
from search_ui.wording import destination, is_openable
from webgather.documents.addresses import normalise
from webgather.documents.decoding import charset_in, decode
from webgather.documents.tree import Tree
from webgather.records.capture import Capture
from webgather.records.profile import Profile

blueprint = Blueprint("copies", __name__)

MAX_MARKUP_BYTES = 2 * 2**20  # a larger page is shown as its text
MAX_TEXT_CHARACTERS = 500_000
MAX_CITATIONS = 50

# A second guard, behind writing every tag anew.
POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


@blueprint.get("/cached")
def cached() -> Response:
    """The stored copy of the page at `url`, and the news articles that cite it."""
    profile = named_profile()
    if profile.source == "news":
        return redirect(destination(profile.url, typed_query()))
    capture = visible_store().capture(profile.url) if profile.filetype == "html" else None
    document, forbids_archive = read_stored(capture, MAX_MARKUP_BYTES)
    # A hook may have struck words from the profile, which the stored bytes still have.
    hooked = current_backend().knowledge.hook_names
    has_markup = document is not None and profile.size <= MAX_MARKUP_BYTES and not hooked
    as_text = not has_markup or request.args.get("view") == "text"
    if forbids_archive:
        copy = None
    elif capture and document and not as_text:
        copy = _whole_copy(capture, document.tree)
    else:
        copy = _text_copy(profile.text, profile)
    return _copy_page("cached.html", profile, copy=copy, as_text=as_text, has_markup=has_markup)


@blueprint.get("/article")
def article() -> Response:
    """The news article at `url`."""
    profile = named_profile()
    if profile.source != "news":
        return redirect(url_for(".cached", url=profile.url))
    return _copy_page("article.html", profile, copy=_text_copy(profile.body, profile), as_text=True)


def _whole_copy(capture: Capture, tree: Tree) -> Markup:
    declared = tree.select_one("base[href]")
    base = (declared and normalise(declared.attr("href") or "", capture.url)) or capture.url
    encoding = decode(capture.body, charset_in(capture.content_type)).encoding
    return _marked(list(page_pieces(tree, partial(_resolve, base=base, encoding=encoding))))


def _resolve(href: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    url = normalise(href, base, encoding)
    return destination(url) if url and (is_openable(url) or url.startswith("news:")) else None


def _text_copy(text: str, profile: Profile) -> Markup:
    shown = text if len(text) <= MAX_TEXT_CHARACTERS else text[:MAX_TEXT_CHARACTERS] + "…"
    return _marked(list(line_pieces(shown, profile.text, _resolve)))


def _marked(pieces: list[Piece]) -> Markup:
    return render(pieces, partial(current_backend().searcher.marks, typed_query()))


def _copy_page(template: str, profile: Profile, **values: object) -> Response:
    referrers = current_backend().store.referrers(profile.url, MAX_CITATIONS, url_prefix="news:")
    citing = visible_store().profiles([referrer.url for referrer in referrers]).values()
    citations = sorted(citing, key=lambda found: found.published_at or found.updated_at, reverse=True)
    response = make_response(render_template(template, profile=profile, citations=citations, **values))
    response.headers.update({"Content-Security-Policy": POLICY, "X-Robots-Tag": "noindex, nofollow"})
    return response
