"""Listing, reading, checking and saving the user's dictionaries and category files.

A name may come from a web form, so it can only ever mean a file of the right kind in the right folder.
"""

import re
from pathlib import Path

from msgspec import Struct

from webgather.errors import UserError
from webgather.profiles.categories.builtin_files import builtin_files
from webgather.profiles.categories.definitions import read_categories
from webgather.profiles.knowledge import MAX_FILE_BYTES, dictionary_path, read_text
from webgather.settings.file import edit_settings
from webgather.settings.folder import prepare_folder, replace_file
from webgather.settings.model import Settings
from webgather.text.dictionaries import read_dictionary

_PLAIN_NAME = re.compile(r"\w[\w-]{0,63}")
_CATEGORY_ID = re.compile(r"\w[\w &、-]{0,63}")


class CategoryFile(Struct, frozen=True):
    id: str
    builtin: str  # the text that ships with WebGather, if any
    own: str  # the user's, which extends or replaces it


def list_dictionaries(settings: Settings) -> list[str]:
    return list(settings.language.dictionaries)


def dictionary_text(settings: Settings, name: str) -> str:
    if name not in settings.language.dictionaries:
        raise UserError(f"There is no dictionary {name} in language.dictionaries.")
    path = dictionary_path(settings, name)
    return read_text(path) if path.exists() else ""


def check_dictionary(name: str, text: str) -> int:
    """How many words it has. Raises UserError, naming the line, if it cannot be read."""
    return len(read_dictionary(text, name))


def save_dictionary(settings: Settings, name: str, text: str) -> None:
    """Replace a listed dictionary, or make a new one beside the settings file and list it there."""
    check_dictionary(name, text)
    path = dictionary_path(settings, name)
    is_new = name not in settings.language.dictionaries
    if is_new and not (name.endswith(".txt") and _PLAIN_NAME.fullmatch(name.removesuffix(".txt"))):
        raise UserError("Name a new dictionary with letters, digits, - and _, and end it with .txt.")
    if is_new and path.exists():
        raise UserError(f"There is already a file {name}. Choose another name.")
    _save(settings, path, text)
    if is_new:
        with edit_settings(settings) as document:
            document.setdefault("language", {}).setdefault("dictionaries", []).append(name)


def remove_dictionary(settings: Settings, name: str) -> None:
    """Stop using a dictionary. Its file stays."""
    with edit_settings(settings) as document:
        listed = document.get("language", {}).get("dictionaries", [])
        if name in listed:
            listed.remove(name)


def list_category_files(settings: Settings) -> list[str]:
    """The id of each category that has a file, built in or the user's, even if it is disabled."""
    own = (path.name for path in (settings.data / "categories").glob("*.toml"))
    ids = {name.removesuffix(".toml") for name in (*builtin_files(), *own)}
    return sorted(filter(_CATEGORY_ID.fullmatch, ids))


def category_file(settings: Settings, id: str) -> CategoryFile:
    path = _category_path(settings, id)
    return CategoryFile(id, builtin_files().get(path.name, ""), read_text(path) if path.exists() else "")


def check_category_file(id: str, text: str) -> None:
    """Raises UserError, naming the fault, if it cannot be read."""
    read_categories({f"{id}.toml": text})


def save_category_file(settings: Settings, id: str, text: str) -> None:
    """An empty text deletes the user's file, which leaves a built-in category as it shipped."""
    path = _category_path(settings, id)
    check_category_file(id, text)
    if text.strip():
        _save(settings, path, text)
    else:
        path.unlink(missing_ok=True)


def _category_path(settings: Settings, id: str) -> Path:
    if not _CATEGORY_ID.fullmatch(id):
        raise UserError("Name a category with up to 64 letters, digits, spaces and - _ & 、.")
    return settings.data / "categories" / f"{id}.toml"


def _save(settings: Settings, path: Path, text: str) -> None:
    content = text.replace("\r\n", "\n").encode()
    if len(content) > MAX_FILE_BYTES:
        raise UserError(f"{path.name} would be larger than {MAX_FILE_BYTES // 2**20} MB, which is the limit.")
    prepare_folder(settings.data)
    replace_file(path, content)
