"""What the elements inside a line mean to a reader, where their text does not show it."""

import re
from string import ascii_letters, digits

from turbohtml import Element

WORD_ENDS = frozenset(ascii_letters + digits)
_TWO_WORDS = re.compile("[a-z]{3}[A-Z][a-z]{2}")  # and not mRNA or NaCl


def starts_word(element: Element, before: str) -> bool:
    """Whether it is apart from `before`, which ends with one of WORD_ENDS.

    Only a style sheet may keep two words apart. But an editor's spans cut anywhere, so it takes a sign.
    """
    text, previous = next(element.strings, "")[:3], element.previous_sibling
    if not text:  # an icon
        return element.tag == "img" or (element.tag == "i" and "class" in element.attrs)
    if element.tag == "sup":  # a footnote's number, and not a power
        return text[0].isdigit() and len(before) > 3 and before[-4:].isalpha()
    if type(previous) is not Element or not text[0].isalnum():
        return False
    if element.tag == previous.tag == "a":
        return element.attr("href") != previous.attr("href")
    return _TWO_WORDS.fullmatch(before[-3:] + text) is not None


def stays_on_page(link: Element) -> bool:
    return len(href := link.attr("href") or "") > 1 and href[0] == "#"
