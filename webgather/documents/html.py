"""An HTML page, from its one parse."""

import re
from typing import NamedTuple

from turbohtml import Element

from webgather.documents import refusals
from webgather.documents.addresses import normalise
from webgather.documents.barriers import barrier_of
from webgather.documents.byline import author_of, byline_texts, dates_a_publication, publication_time
from webgather.documents.dates import site_zone
from webgather.documents.declared import DESCRIPTION, Declared, declarations
from webgather.documents.decoding import charset_in, decode
from webgather.documents.headline import MAX_TITLE_CHARACTERS, Headline, find_headline
from webgather.documents.layout import Layout, hidden_texts, lay_out
from webgather.documents.lines import has_chinese, one_line
from webgather.documents.links import page_links
from webgather.documents.main_text import main_runs
from webgather.documents.names import file_title
from webgather.documents.pictures import main_pictures
from webgather.documents.tree import Tree, tree_of
from webgather.records.capture import Capture
from webgather.records.document import Block, Document

MAX_BASE_CHARACTERS = 1000  # it is copied into every link

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset[^<>]{1,60}", re.I)


class Sighted(NamedTuple):
    """A page as a reader takes it in: what it shows, and which of that is its headline and its main text."""

    tree: Tree
    declared: Declared
    layout: Layout
    full_title: str
    headline: Headline
    main: list[bool]  # for each run of the layout


def find_main_text(markup: str) -> Sighted:
    tree = tree_of(markup)
    layout, declared = lay_out(tree), declarations(tree)
    titles = (one_line(title.text) for title in tree.select("title") if not title.closest("svg"))
    full_title = next(titles, "")[:MAX_TITLE_CHARACTERS]
    headline = find_headline(full_title, declared, layout.runs)
    main = main_runs(layout, headline.position)
    return Sighted(tree, declared, layout, full_title, headline, main)


def read_html(capture: Capture) -> Document:
    markup, encoding = decode(capture.body, _label(capture))
    tree, declared, layout, full_title, headline, main = find_main_text(markup)
    base = _address_in(tree.select("base"), capture.url)
    base = base if 0 < len(base) <= MAX_BASE_CHARACTERS else capture.url
    canonical = [node for node in tree.select("link") if (node.attr("rel") or "").lower() == "canonical"]
    blocks = _blocks(layout, main)
    bylines = byline_texts(layout.runs, main, headline.position)
    zone = site_zone(capture.url, has_chinese(headline.text + "".join(bylines)))
    links, notes = page_links(tree, layout, capture.url, base, encoding)
    refusal = barrier_of(
        tree, headline.text, full_title, blocks, links, any(map(dates_a_publication, bylines))
    )
    if declared.forbids("noindex") and refusal not in refusals.IN_THE_WAY:
        refusal = refusals.NOINDEX
    return Document(
        url=capture.url,
        title=headline.text or file_title(capture, "", [block for block in blocks if block.main]),
        blocks=blocks + tuple(Block(text, main=False) for text in hidden_texts(layout)),
        links=() if declared.forbids("nofollow") else links,
        full_title=full_title,
        site_name=headline.site_name,
        description=declared.first_of(DESCRIPTION),
        published_at=publication_time(
            tree.select("time"), declared, bylines, capture.url, capture.fetched_at, zone
        ),
        author=author_of(declared, bylines, full_title),
        images=main_pictures(layout, main, headline.position, base),
        base=base,
        canonical=_address_in(canonical, base),
        refusal=refusal,
        notes=(*notes, refusal) if refusal == refusals.NEEDS_JAVASCRIPT else notes,
        tree=tree,
    )


def markup_blocks(markup: str) -> list[Block]:
    """The text of a piece of HTML inside something else, such as a feed or a message."""
    layout = lay_out(tree_of(markup))
    return list(_blocks(layout, [True] * len(layout.runs)))


def _blocks(layout: Layout, main: list[bool]) -> tuple[Block, ...]:
    return tuple(
        [
            Block(run.text, run.box.level, is_main, run.anchors, run.stressed, run.box.path())
            for run, is_main in zip(layout.runs, main, strict=True)
        ]
    )


def _label(capture: Capture) -> str:
    """The header's charset, unless it is the Latin-1 that servers send when nobody has chosen one."""
    label = charset_in(capture.content_type)
    if (not label or "8859-1" in label) and (found := _META_CHARSET.search(capture.body)):
        return charset_in(found[0].decode("latin-1"))
    return label


def _address_in(nodes: list[Element], base: str) -> str:
    """Empty when the page gives none, or several that disagree."""
    addresses = {normalise(href, base) for node in nodes if (href := node.attr("href"))}
    return (addresses.pop() or "") if len(addresses) == 1 else ""
