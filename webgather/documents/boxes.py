"""The elements that start a line, and the names by which a page's author knows them."""

from functools import lru_cache

from msgspec import Struct
from turbohtml import Element

MAX_PATH_CHARACTERS = 1000
MAX_CLASS_CHARACTERS = 200
MAX_ID_CHARACTERS = 100


class Box(Struct, eq=False, gc=False):
    """An element that starts a line. It holds the runs from `start` up to `end`."""

    parent: "Box | None"
    element: Element
    tag: str
    level: str  # the tag that gives its text a level
    start: int
    end: int = 0
    known_path: str = ""

    def classes(self) -> str:
        return self.element.attr("class") or ""

    def names(self) -> str:
        """Its classes, id and role."""
        if not self.element.attrs:
            return ""
        attribute = self.element.attr
        names = (attribute("class") or "")[:MAX_CLASS_CHARACTERS]
        # Manuals make a section's id from its heading, which says nothing of its part in the page.
        if (own := attribute("id")) and not (own.isupper() or self._is_manuals_section(own, names)):
            names = f"{names} {own[:MAX_ID_CHARACTERS].rstrip('0123456789.')}"
        return f"{names} {role[:20]}" if (role := attribute("role")) else names

    def _is_manuals_section(self, own: str, classes: str) -> bool:
        if self.tag != "section":
            return classes == "section"
        return "-" in own or (not classes and self.parent is not None and self.parent.tag == "section")

    def path(self) -> str:
        """The boxes from the body down to it, as `tag#id.class` steps joined by `/`."""
        if not self.known_path:
            above = (self.parent.known_path or self.parent.path()) if self.parent else ""
            own, classes = (self.element.attr("id") or "")[:MAX_ID_CHARACTERS], self.classes()
            self.known_path = _path(above, self.tag, own, classes[:MAX_CLASS_CHARACTERS])
        return self.known_path


@lru_cache(4096)
def _path(above: str, tag: str, identifier: str, classes: str) -> str:
    """Remembered so that the cells of a long table share one string."""
    if len(above) > MAX_PATH_CHARACTERS:
        return above
    step = ".".join([f"{tag}#{identifier}" if identifier else tag, *classes.split()]).replace("/", "")
    return f"{above}/{step}" if above else step
