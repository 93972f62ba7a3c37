"""Accents that are characters of their own, as in macOS's file names, joined to their letters."""

import re
from unicodedata import is_normalized, normalize

# A few marks at a time, since normalising a long run of them takes quadratic time.
_ACCENTED = re.compile(r".[\u0300-\u036f\u3099\u309a]{1,4}")


def with_joined_accents(text: str) -> str:
    if is_normalized("NFC", text):
        return text
    return _ACCENTED.sub(lambda found: normalize("NFC", found[0]), text)
