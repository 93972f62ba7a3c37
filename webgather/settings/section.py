"""What every table of the settings file has in common."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

from webgather.accents import with_joined_accents

Joined = AfterValidator(with_joined_accents)  # as pages and queries are, in which such words are looked for
Phrase = Annotated[str, Joined]


class Section(BaseModel):
    """A table of settings. `webgather init` prints each field's description."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, hide_input_in_errors=True)
