"""The options that `crawl`, `refresh` and `serve` have in common, declared once."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from webgather.errors import UserError

if TYPE_CHECKING:
    from webgather.crawl.orders import Effort
    from webgather.settings.model import Settings


@dataclass(frozen=True)
class PaceOptions:
    """These last for one run."""

    max_pages: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after this many pages.")] = (
        None
    )
    workers: Annotated[
        int | None,
        typer.Option(
            min=1, max=256, metavar="N", help="Each uses up to two cores; by default, as many as help."
        ),
    ] = None
    delay: Annotated[
        float | None,
        typer.Option(
            min=0, metavar="S", help="Seconds between requests to a host; 0 leaves only Crawl-delay."
        ),
    ] = None
    per_host: Annotated[int | None, typer.Option(min=1, metavar="N", help="Connections to one host.")] = None

    def __post_init__(self) -> None:
        if not math.isfinite(self.delay or 0):
            raise UserError("--delay must be a number of seconds.")

    def effort(self) -> "Effort":
        from webgather.crawl.orders import Effort

        return Effort(self.max_pages, self.workers, self.delay, self.per_host)


@dataclass(frozen=True)
class CrawlOptions(PaceOptions):
    """These are merged into the settings file."""

    urls: Annotated[
        list[str] | None, typer.Argument(metavar="URL", help="Seeds: where gathering starts.")
    ] = None
    seeds: Annotated[Path | None, typer.Option(metavar="FILE", help="A list of more seeds.")] = None
    allow: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Also follow links to these hosts or URLs.")
    ] = None
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Never fetch or show these hosts or URLs.")
    ] = None
    depth: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="How many links to follow from a seed.")
    ] = None

    @cached_property
    def given_seeds(self) -> list[str]:
        from webgather.frontier.seeds import read_seeds

        return [*(self.urls or ()), *(read_seeds(self.seeds) if self.seeds else ())]

    def apply(self) -> "Settings":
        """Save the seeds and rules, and return the settings that then hold."""
        from webgather.frontier.editing import add_rules
        from webgather.settings.file import load_settings

        allow, exclude = self.allow or (), self.exclude or ()
        return add_rules(
            load_settings(), seeds=self.given_seeds, allow=allow, exclude=exclude, depth=self.depth
        )


def with_crawl_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of the command's first parameter, one of the records above, as options."""
    first, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(first.annotation).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        command(first.annotation(**{name: given.pop(name) for name in shared}), **given)

    parameters = [*shared.values(), *own]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
