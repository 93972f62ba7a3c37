"""What every table of the settings file has in common."""

from typing import Annotated
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, ConfigDict

# To be found in pages and queries, a word needs its accents joined to its letters as they have them.
Joined = AfterValidator(lambda text: normalize("NFC", text))
Wording = Annotated[str, Joined]


class Section(BaseModel):
    """A table of settings. `webgather init` prints each field's description."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, hide_input_in_errors=True)
