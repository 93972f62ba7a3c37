"""What each of a page's runs is: prose, a link or furniture.

Sizes are in UTF-8 bytes, which makes a Chinese character worth about as much as the letters that would
translate it.
"""

from itertools import compress, count
from operator import or_

from msgspec import Struct

from webgather.documents.furniture import furniture_boxes, is_legalese, small_print, teasers
from webgather.documents.layout import Layout, Run
from webgather.documents.threads import message_runs

PROSE_BYTES = 80  # a line this long is prose even without a full stop
SENTENCE_END = frozenset('。！？.!?”"」；;')


class Page(Struct):
    """What is known of each run, in lists that share its index."""

    runs: list[Run]
    sizes: list[int]
    prose: list[int]  # its size if it is prose, or else 0
    linked: list[bool]  # a link, rather than a sentence with links
    furniture: list[bool]
    clutter: list[bool]  # linked, furniture, a teaser or small print
    headline_at: int
    messages: set[int]  # the runs of a forum's messages


def measured(layout: Layout, headline_at: int) -> Page:
    runs = layout.runs
    sizes, linked, prose = [], [], []
    for run in runs:
        text, anchors = run.text, run.anchors
        size = len(text.encode())
        # Most are a menu's items.
        link = ((text == anchors[0] and "http" not in text) or _is_link(run)) if anchors else False
        sizes.append(size)
        linked.append(link)
        prose.append(0 if link or (size < PROSE_BYTES and text[-1] not in SENTENCE_END) else size)
    furniture, boxes = [False] * len(runs), furniture_boxes(layout, prose, headline_at)
    for box in boxes:
        furniture[box.start : box.end] = [True] * (box.end - box.start)
    for at in small_print(layout):
        furniture[at] = True
    clutter = list(map(or_, linked, furniture))
    for at in teasers(layout, prose, linked, headline_at):
        clutter[at] = True
    # Disclaimers close a page. Higher up, the same words belong to an article about the law.
    last_prose = [at for at in compress(count(), prose) if not clutter[at]][-8:]
    for at in last_prose:
        if at > headline_at + 1 and is_legalese(runs[at].text):
            furniture[at] = clutter[at] = True
    return Page(
        runs, sizes, prose, linked, furniture, clutter, headline_at, message_runs(boxes, layout.boxes)
    )


def _is_link(run: Run) -> bool:
    text, anchors, level = run.text, run.anchors, run.box.level
    unlinked = len(text) - sum(map(len, anchors))
    if len(anchors) >= 4 and unlinked <= 3 * len(anchors):  # a menu, with a mark between its items
        return True
    if text[-1] in SENTENCE_END and not text.endswith("..."):
        return unlinked < len(text) / 10
    # An address that is spelt out is there to be read, and a list's entry has little but a date beside it.
    return not anchors[0].startswith("http") and unlinked < len(text) * (0.55 if level == "li" else 0.4)
