"""`webgather analyze`: what WebGather makes of a text or a page."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from webgather.cli.terminal import show, show_json
from webgather.errors import Unreadable, UserError

if TYPE_CHECKING:
    from webgather.profiles.analysis import Analysis
    from webgather.records.capture import Capture
    from webgather.settings.model import Settings

SCHEMES = ("http://", "https://", "ftp://", "news:", "file:///")
WORDS_SHOWN = 300
TEXTS_SHOWN = 12  # of each level

commands = typer.Typer()


@commands.command()
def analyze(
    subject: Annotated[str, typer.Argument(metavar="TEXT|URL", help="Or - to read standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
) -> None:
    """Show the words, tags, levels, keywords and category of a text, or of the page at an address."""
    from webgather.documents.decoding import decode
    from webgather.ingest.pipeline import read
    from webgather.profiles.analysis import analyse, document_of_text
    from webgather.profiles.knowledge import load_knowledge
    from webgather.settings.file import load_settings

    settings = load_settings()
    knowledge = load_knowledge(settings)
    if subject.lower().startswith(SCHEMES) and len(subject.split()) == 1:
        try:
            document = read(_capture(subject, settings), knowledge)
        except Unreadable as error:
            raise UserError(f"{subject} cannot be read: {error}.") from None
    else:
        typed = typer.get_binary_stream("stdin").read() if subject == "-" else os.fsencode(subject)
        document = document_of_text(decode(typed).text)
        if not document.blocks:
            raise UserError("There is nothing to analyze. Give a text or a URL.")
    analysis = analyse(document, knowledge)
    if as_json:
        show_json(analysis)
    else:
        _show(analysis)


def _capture(address: str, settings: "Settings") -> "Capture":
    """The stored page, or else the page fetched now, which is not stored."""
    from webgather.crawl.failures import FetchFailed
    from webgather.crawl.one_off import fetch
    from webgather.documents.addresses import normalise
    from webgather.store.opening import open_store

    if not (url := address if address.startswith("file:") else normalise(address)):
        raise UserError(f"{address} is not a valid address.")
    if settings.elasticsearch_url or settings.data.exists():
        with open_store(settings) as store:
            if capture := store.capture(url):
                return capture
    if not url.startswith("http"):
        raise UserError(
            f"{url} is not stored, and only web pages are fetched here. Crawl or import it first."
        )
    try:
        return fetch(url, settings)
    except FetchFailed as error:
        raise UserError(f"{url} cannot be fetched: {error}") from None


def _show(analysis: "Analysis") -> None:
    words = " ".join(f"{word}/{tag}" for word, tag in analysis.words[:WORDS_SHOWN])
    facts = {
        "Title": analysis.title,
        "Language": " and ".join(part.language for part in analysis.parts) or analysis.language,
        "Words": words + _more(len(analysis.words) - WORDS_SHOWN),
        "Keywords": ", ".join(analysis.keywords),
        **{f"Keywords ({part.language})": ", ".join(part.keywords) for part in analysis.parts},
        "Summary": analysis.summary,
        "Category": analysis.category or "none fits",
        "Because of": ", ".join(f"{reason} {weight:.3g}" for reason, weight in analysis.category_reasons),
        "Watch words": ", ".join(analysis.watch_words),
        "Masked ID numbers": analysis.masked_ids,
    }
    for name, value in facts.items():
        if value:
            show(f"{name}: {value}")
    for level, texts in analysis.descriptor.items():
        show(f"Level {level.removeprefix('level')}:")
        show("\n".join(f"  {text}" for text in texts[:TEXTS_SHOWN]) + _more(len(texts) - TEXTS_SHOWN))


def _more(count: int) -> str:
    return f" … and {count:,} more (see --json)" if count > 0 else ""
