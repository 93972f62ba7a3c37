"""Where a query's terms are in a text. Folding keeps offsets, so the marks fit the page's own script."""

from collections.abc import Iterator, Sequence
from html import escape

from webgather.search.passages import occurrences, root_of
from webgather.search.plan import Plan
from webgather.text.folding import fold
from webgather.text.tokens import HAN_RUN, UNIT, is_han, stem, stems

Span = tuple[int, int]

# These stand for the tags until the text is escaped. They are white space, so no line has them of its own.
_OPEN, _CLOSE = "\v", "\f"


class Marker:
    def __init__(self, plan: Plan) -> None:
        wordings = [
            wording
            for concept in plan.wanted
            for wording in (*(word.units for word in concept.words), *concept.alternatives)
        ]
        units = {unit for wording in wordings for unit in wording}
        self._substrings = {*filter(is_han, units), *HAN_RUN.findall(fold(plan.wording))}
        words = [unit for unit in units if not is_han(unit)]
        self._stems = set(stems(words))
        self._prefixes = plan.prefixes
        self._roots = {*map(root_of, words), *plan.prefixes}

    def spans(self, text: str) -> list[Span]:
        """In order, with those that touch joined."""
        joined: list[Span] = []
        for start, end in sorted(self._found(fold(text))):
            if joined and start <= joined[-1][1]:
                joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
            else:
                joined.append((start, end))
        return joined

    def html(self, texts: Sequence[str]) -> list[str]:
        """Each on one line, escaped, and with <mark> around each term. Many at once are quicker."""
        lines = "\n".join([" ".join(text.split()) for text in texts])
        pieces: list[str] = []
        done = 0
        for start, end in self.spans(lines):
            pieces += (lines[done:start], _OPEN, lines[start:end], _CLOSE)
            done = end
        escaped = escape("".join(pieces) + lines[done:])
        return escaped.replace(_OPEN, "<mark>").replace(_CLOSE, "</mark>").split("\n") if texts else []

    def _found(self, folded: str) -> Iterator[Span]:
        for substring in filter(folded.__contains__, self._substrings):
            for start in occurrences(folded, substring):
                yield start, start + len(substring)
        for root in filter(folded.__contains__, self._roots):
            for start in occurrences(folded, root):
                word = UNIT.match(folded, start)
                if word and (word[0].startswith(self._prefixes) or stem(word[0]) in self._stems):
                    yield word.span()
