"""A forum's thread, whose main text is all its messages and nothing between them."""

from turbohtml import Element

from webgather.documents.boxes import Box

# In Discuz and in phpBB: the class of the panel about a poster, and the message beside it.
_MESSAGES = {"favatar": "td.t_f", "postprofile": ".postbody .content"}


def message_runs(furniture: list[Box], boxes: list[Box]) -> set[int]:
    """Empty for a page that is no thread."""
    classes = " ".join([box.classes() for box in furniture])
    messages: set[Element] = set()
    for panel, selector in _MESSAGES.items():
        if panel in classes:
            messages.update(boxes[-1].element.select(selector))
    found = [box for box in boxes if box.element in messages] if messages else []
    return {at for box in found for at in range(box.start, box.end)}
