"""All the categories of a data folder: built in, edited by the user, and learned from examples."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from webgather.profiles.categories.builtin_files import builtin_files
from webgather.profiles.categories.definitions import Category, read_categories
from webgather.profiles.categories.scoring import Scorer
from webgather.profiles.categories.subject import Choice, Subject
from webgather.text.segmentation import Segmenter

if TYPE_CHECKING:
    from webgather.profiles.categories.model import Model

MODEL_FILE = "trained.json"


class Categories:
    def __init__(self, own_files: Mapping[str, str], segmenter: Segmenter) -> None:
        self._own_files = own_files
        self._own_definitions = {
            name: text for name, text in own_files.items() if name.lower().endswith(".toml")
        }
        self._segmenter = segmenter

    def choose(self, subject: Subject) -> Choice | None:
        """What the user taught comes first. A page that fits none of that is left to the knowledge base."""
        tally = self.scorer.tally(subject)
        taught = self.model.choose(subject, tally) if self.model else None
        if taught and taught.category not in self._disabled:
            return taught
        return self.scorer.choose(subject, tally)

    def name(self, id: str, locale: str) -> str:
        """What to show for a category in `en`, `zh_Hans` or `zh_Hant`. One with no name shows its id."""
        if id not in self.defined:
            return id
        names = self.defined[id].names
        chinese = {"zh_Hans": names.zh_hans or names.zh_hant, "zh_Hant": names.zh_hant or names.zh_hans}
        return chinese.get(locale, names.en) or id

    @cached_property
    def defined(self) -> dict[str, Category]:
        return read_categories(builtin_files(), self._own_definitions)

    @cached_property
    def _disabled(self) -> set[str]:
        return {name.rpartition(".")[0] for name in self._own_definitions} - self.defined.keys()

    @cached_property
    def model(self) -> "Model | None":
        if MODEL_FILE not in self._own_files:
            return None
        from webgather.profiles.categories.model import read_model  # numpy is slow to import

        return read_model(self._own_files[MODEL_FILE], f"categories/{MODEL_FILE}")

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.defined, self._segmenter)
