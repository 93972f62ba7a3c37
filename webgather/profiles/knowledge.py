"""Everything that describing a page needs besides the page: word lists, categories, templates, watch words.

It travels as the texts of files, so that Redis can carry it to workers on other machines.
"""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_64_hexdigest

from webgather.errors import UserError
from webgather.profiles.categories.builtin_files import builtin_files
from webgather.settings.model import Settings
from webgather.text.dictionaries import read_dictionary
from webgather.text.segmentation import Segmenter

if TYPE_CHECKING:
    from webgather.profiles.categories.catalogue import Categories
    from webgather.profiles.keywords import KeywordPicker
    from webgather.templates.library import Templates

RULES_EDITION = 2  # raise it when stored pages need describing again, as after a change in masking
MAX_FILE_BYTES = 64 * 2**20
_WATCH_WORDS = "watch_words.json"
_HOOKS = "hooks.json"
_LASTING = ("segmenter", "keywords", "categories")


class Knowledge:
    """Each piece is built on first use, since a search needs only the segmenter."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self.files = dict(files)

    @classmethod
    def from_files(cls, files: Mapping[str, str]) -> "Knowledge":
        return cls(files)

    def revised(self, files: Mapping[str, str]) -> "Knowledge":
        """The same as `from_files`. A crawl keeps finding templates, and that must not cost it the rest."""
        revised = Knowledge(files)
        if revised.revision == self.revision:
            vars(revised).update({name: piece for name, piece in vars(self).items() if name in _LASTING})
        return revised

    def check(self) -> None:
        """Raise UserError now for a file that cannot be read, and not when the first page needs it."""
        _ = self.segmenter, self.categories.defined, self.categories.model, self.templates

    @cached_property
    def revision(self) -> str:
        """Changes with anything that makes a reindex due, the built-in categories included.

        Templates are left out: every crawl finds some, and each is applied to its own pages as it changes.
        """
        files = {name: text for name, text in self.files.items() if not name.startswith("templates/")}
        return xxh3_64_hexdigest(json.dumps([files, builtin_files(), RULES_EDITION], sort_keys=True).encode())

    @cached_property
    def segmenter(self) -> Segmenter:
        lists = self._folder("dictionaries").items()
        return Segmenter([entry for name, text in lists for entry in read_dictionary(text, name)])

    @cached_property
    def keywords(self) -> "KeywordPicker":
        from webgather.profiles.keywords import KeywordPicker

        return KeywordPicker(self.segmenter)

    @cached_property
    def categories(self) -> "Categories":
        from webgather.profiles.categories.catalogue import Categories

        return Categories(self._folder("categories"), self.segmenter)

    @cached_property
    def templates(self) -> "Templates":
        from webgather.templates.library import Templates

        return Templates.from_files(self.files)

    @cached_property
    def watch_words(self) -> tuple[str, ...]:
        return tuple(json.loads(self.files.get(_WATCH_WORDS, "[]")))

    @cached_property
    def hook_names(self) -> tuple[str, ...]:
        return tuple(json.loads(self.files.get(_HOOKS, "[]")))

    def _folder(self, folder: str) -> dict[str, str]:
        paths = sorted(path for path in self.files if path.startswith(f"{folder}/"))
        return {path.partition("/")[2]: self.files[path] for path in paths}


_checked: Knowledge | None = None


def load_knowledge(settings: Settings) -> Knowledge:
    return Knowledge.from_files(_read_files(settings))


def knowledge_files(settings: Settings) -> dict[str, str]:
    """The texts that `Knowledge.from_files` takes, under names such as `categories/sports.toml`.

    They are checked, so that a faulty file is one message here and never reaches a worker.
    """
    files = _read_files(settings)
    _check(files)
    return files


def _check(files: dict[str, str]) -> None:
    """A running crawl asks again and again, and mostly nothing has changed, or only a template."""
    global _checked
    if not (_checked and _checked.files == files):
        knowledge = _checked.revised(files) if _checked else Knowledge(files)
        knowledge.check()
        _checked = knowledge


def _read_files(settings: Settings) -> dict[str, str]:
    files = {}
    for name in settings.language.dictionaries:
        path = dictionary_path(settings, name)
        if not path.is_file():
            raise UserError(f"The dictionary {path} does not exist. Correct language.dictionaries.")
        files[f"dictionaries/{name}"] = read_text(path)
    for folder, suffixes in (("categories", (".toml", ".json")), ("templates", (".json",))):
        for path in sorted((settings.data / folder).glob("[!.]*")):
            if path.is_file() and path.name.lower().endswith(suffixes):
                files[f"{folder}/{path.name}"] = read_text(path)
    if words := settings.focus.watch_words:
        files[_WATCH_WORDS] = json.dumps(list(dict.fromkeys(words)), ensure_ascii=False)
    if settings.hooks:
        files[_HOOKS] = json.dumps(settings.hooks)
    return files


def dictionary_path(settings: Settings, name: str) -> Path:
    return settings.config.parent / Path(name).expanduser()


def read_text(path: Path) -> str:
    """A file that a person may have saved in any encoding."""
    from webgather.documents.decoding import decode

    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than {MAX_FILE_BYTES // 2**20} MB, the limit for such a file.")
    return decode(path.read_bytes()).text
