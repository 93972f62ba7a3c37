"""The elements that say something other than text, found in one search of the tree."""

from collections import defaultdict

from turbohtml import Element

from webgather.documents.tree import Tree

Marks = defaultdict[str, list[Element]]  # by tag

_TAGS = (
    *("base", "link", "meta", "title"),
    *("area", "embed", "frame", "iframe", "noscript", "object", "option", "script", "time"),
)


def marks_of(tree: Tree) -> Marks:
    marks: Marks = defaultdict(list)
    for element in tree.iter_elements(_TAGS):
        marks[element.tag].append(element)
    return marks
