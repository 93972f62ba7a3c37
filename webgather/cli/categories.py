"""`webgather categories`: the knowledge base, and learning from examples."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from webgather.cli.terminal import say, show, show_json
from webgather.errors import UserError

if TYPE_CHECKING:
    from webgather.ingest.userfiles import Row
    from webgather.profiles.categories.training import Example
    from webgather.profiles.knowledge import Knowledge

MAX_PROBLEMS_SHOWN = 10
MAX_DETAIL_CHARACTERS = 40  # of an id or a date, as opposed to a text

commands = typer.Typer()
group = typer.Typer(help="List, read and train the categories.", no_args_is_help=True)
commands.add_typer(group, name="categories")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@group.command("list")
def list_categories(as_json: AsJson = False) -> None:
    """List the categories: built in, your own, and trained."""
    from webgather.profiles.knowledge import load_knowledge
    from webgather.settings.file import load_settings

    categories = load_knowledge(load_settings()).categories
    trained = categories.model.categories if categories.model else []
    listed = []
    for id in dict.fromkeys([*trained, *categories.defined]):
        defined = categories.defined.get(id)
        words, rules = (len(defined.representatives), len(defined.rules)) if defined else (0, 0)
        names = {locale: categories.name(id, locale) for locale in ("en", "zh_Hans", "zh_Hant")}
        listed.append(
            {"id": id, "names": names, "representatives": words, "rules": rules, "trained": id in trained}
        )
        if not as_json:
            basis = ["trained"] * (id in trained) + [f"words: {words}, rules: {rules}"] * bool(defined)
            show(f"{id:<15} {' / '.join(dict.fromkeys(names.values()))} ({', '.join(basis)})")
    if as_json:
        show_json(listed)


@group.command("show")
def show_category(id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Print a category's file. Yours in DATA/categories extends or replaces the built-in one."""
    from webgather.profiles.editing import category_file
    from webgather.settings.file import load_settings

    file = category_file(load_settings(), id)
    if not (file.builtin or file.own):
        raise UserError(f"No category {id} has a file. `webgather categories list` lists them.")
    for origin, text in (("Built in", file.builtin), (f"Yours: categories/{id}.toml", file.own)):
        if text:
            show("\n".join([f"# {origin}", *text.splitlines()]))


@group.command("train")
def train_categories(file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: AsJson = False) -> None:
    """Learn your own categories from JSONL of {category, text}, and report the cross-validated accuracy."""
    from webgather.profiles.categories.catalogue import MODEL_FILE
    from webgather.profiles.categories.model import model_text
    from webgather.profiles.categories.training import FOLDS, train
    from webgather.profiles.knowledge import load_knowledge
    from webgather.settings.file import load_settings
    from webgather.settings.folder import prepare_folder, replace_file

    settings = load_settings()
    trained = train(_examples(file, load_knowledge(settings)))
    path = settings.data / "categories" / MODEL_FILE
    prepare_folder(settings.data)
    replace_file(path, model_text(trained.model).encode())
    if as_json:
        show_json({"accuracy": trained.accuracy, "examples": trained.examples, "right": trained.right})
    else:
        total = trained.examples.total()
        show(f"Cross-validated accuracy: {trained.accuracy:.3f} ({total} examples, {FOLDS} folds)")
        for category, size in trained.examples.items():
            show(f"  {category}: {trained.right[category]} of {size}")
    say(f"Saved {path}. New pages use it; `webgather reindex` applies it to those already stored.")


def _examples(file: Path, knowledge: "Knowledge") -> Iterator["Example"]:
    """Rows that cannot be used are reported and passed over."""
    from webgather.ingest.jsonl import rows
    from webgather.ingest.userfiles import Problem
    from webgather.profiles.categories.training import example_of

    skipped = 0
    for row in rows(file):
        try:
            if isinstance(row, Problem):
                raise ValueError(row.reason)
            yield example_of(_fields_of(row), knowledge)
        except (ValueError, UserError) as error:
            skipped += 1
            if skipped <= MAX_PROBLEMS_SHOWN:
                say(f"{row.place}: {error}")
    if skipped:
        say(f"Rows passed over: {skipped}.")


def _fields_of(row: "Row") -> dict[str, object]:
    """An example may be a title alone, but not because its text is under a name that is not read."""
    title, text = row.text("title"), row.body()
    unread = {name: value for name, value in row.values.items() if name not in ("category", "title", "url")}
    if not text and (long := [name for name in unread if len(str(unread[name])) > MAX_DETAIL_CHARACTERS]):
        raise ValueError(f"no `text`. If that is `{long[0]}`, rename it")
    return {"category": row.values.get("category"), "title": title, "text": text}
