"""What the elements inside a line mean to a reader, where their text does not show it."""

from turbohtml import Element


def starts_word(element: Element, before: str) -> bool:
    """Only a style sheet may keep two words apart. But an editor's spans cut anywhere, so it takes a sign."""
    text, previous = next(element.strings, "")[:1], element.previous_sibling
    if not text:  # an icon
        return element.tag == "img" or (element.tag == "i" and "class" in element.attrs)
    if element.tag == "sup":  # a footnote's number, and not a power
        return text.isdigit() and len(before) > 3 and before[-4:].isalpha()
    if type(previous) is not Element or not text.isalnum():
        return False
    if element.tag == previous.tag == "a":
        return element.attr("href") != previous.attr("href")
    return before[-1].islower() and text.isupper()


def stays_on_page(link: Element) -> bool:
    return len(href := link.attr("href") or "") > 1 and href[0] == "#"
