"""`crawl` and `refresh`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from webgather.cli.crawl_options import CrawlOptions, PaceOptions, with_crawl_options
from webgather.cli.progress_line import ProgressLine
from webgather.cli.terminal import say
from webgather.crawl.processes import head_start
from webgather.errors import UserError

if TYPE_CHECKING:
    from webgather.crawl.supervisor import Supervisor
    from webgather.settings.model import Settings

commands = typer.Typer()


@commands.command()
@with_crawl_options
def crawl(options: CrawlOptions) -> None:
    """Crawl until nothing is left, resuming earlier work."""
    with head_start(), _supervised(options.apply(), options) as supervisor:
        supervisor.crawl_to_the_end()
        if not supervisor.summarise(options.given_seeds):
            raise UserError("No seed led to a page. The lines above say why.")


@commands.command()
@with_crawl_options
def refresh(
    options: PaceOptions,
    everything: Annotated[bool, typer.Option("--all", help="Revisit every page, due or not.")] = False,
) -> None:
    """Revisit the pages that are due, and follow their new links."""
    with head_start():
        from webgather.frontier.control import queue_revisits
        from webgather.settings.file import load_settings

        with _supervised(load_settings(), options) as supervisor:
            queue_revisits(supervisor.keyspace, everything)
            supervisor.crawl_to_the_end()
            supervisor.summarise()


@contextmanager
def _supervised(settings: "Settings", options: PaceOptions) -> Iterator["Supervisor"]:
    from webgather.crawl.supervisor import supervise
    from webgather.frontier.connection import has_frontier

    if not (
        has_frontier(settings) or any(scope.seeds for scope in (settings.crawl, *settings.scopes.values()))
    ):
        raise UserError(
            "There are no seeds yet. Give one, as in: webgather crawl https://www.example.edu.cn/"
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with supervise(settings, options.effort(), ProgressLine()) as supervisor:
            yield supervisor
    except KeyboardInterrupt:
        say("Stopped. Nothing is lost, and the same command resumes.")
        raise typer.Exit(130) from None
