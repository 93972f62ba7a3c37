"""The entry point: global options, and a user's mistake as one line."""

import io
import os
import sys
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import iter_modules
from typing import Annotated

import typer

from webgather import cli
from webgather.cli.hints import hint_at_missing_file, hint_at_mistyped_variables
from webgather.cli.terminal import say
from webgather.errors import UserError
from webgather.heaps import share_heaps


def options(
    context: typer.Context,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The data folder.", show_default="./webgather-data")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The settings.", show_default="DIR/webgather.toml")
    ] = None,
) -> None:
    """WebGather (天网): gather the sites you care about, and search them in Chinese and English."""
    # Through the environment, so that workers and other child processes agree.
    for variable, path in (("WEBGATHER_DATA", data), ("WEBGATHER_CONFIG", config)):
        if path:
            os.environ[variable] = str(path.absolute())
    hint_at_mistyped_variables()
    is_usual = data and config == data / "webgather.toml"
    if config and not is_usual and context.invoked_subcommand not in ("init", "restore"):
        hint_at_missing_file(config)


def application() -> typer.Typer:
    """Every module of this package may have `commands`; other packages add theirs by entry point."""
    app = typer.Typer(callback=options, no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    modules = (import_module(f"{cli.__name__}.{module.name}") for module in iter_modules(cli.__path__))
    groups = [point.load() for point in entry_points(group="webgather.commands")]
    for group in groups + [module.commands for module in modules if hasattr(module, "commands")]:
        app.add_typer(group)
    return app


def main() -> None:
    # numpy only looks up tables here, and the threads that OpenBLAS starts with it slow every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    share_heaps()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(typer.main.get_command(application()).main(prog_name="webgather", standalone_mode=False))
    except typer.TyperException as error:
        say(_usage_mistake(error))
        sys.exit(error.exit_code)
    except typer.Abort:  # Ctrl-C at a prompt
        sys.exit(130)
    except UserError as error:
        say(f"webgather: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"webgather: {error.filename}: {error.strerror}" if error.filename else f"webgather: {error}")
        sys.exit(1)


def _usage_mistake(error: typer.TyperException) -> str:
    message, context = error.format_message(), getattr(error, "ctx", None)
    if message.startswith("Usage:"):  # no command was given, and the answer is the help
        return message
    stop = "" if message.endswith((".", "?")) else "."
    return f"webgather: {message}{stop} See `{context.command_path if context else 'webgather'} --help`."
