"""The user's own vocabulary."""

from pydantic import Field

from webgather.settings.section import Phrase, Section


class Language(Section):
    synonyms: list[list[Phrase]] = Field([], description="Groups of words that mean the same in fuzzy mode.")
    dictionaries: list[str] = Field(
        [], description="Professional word lists in jieba's format, beside this file or by full path."
    )
