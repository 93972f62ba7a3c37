"""Where in a text the query is answered best. Ranking weighs that place, and the snippet shows it."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from webgather.records.card import Card
from webgather.search.plan import Plan
from webgather.search.rarity import Rarity
from webgather.text.folding import fold
from webgather.text.tokens import atoms, continues_word, is_han, stem

MAX_CLUES = 3
MAX_PLACES_A_CLUE = 3
SENTENCE_REACH = 150  # characters on either side, where no sentence ends sooner

_SENTENCE_END = re.compile(r"[。!?\n]|\. ")
_LAST_SENTENCE_END = re.compile(rf"(?s:.*)(?:{_SENTENCE_END.pattern})")


class Passage(Struct, frozen=True):
    place: int  # of the clue that it was found by
    sentence_start: int
    sentence_share: float  # how much of the query the sentence has
    close_share: float  # and how much is hardly further from the clue than in the query itself


class Scanned(Struct, frozen=True):
    """A page's title and main text, folded, each with its best passage if it has any of the query."""

    title: str
    text: str
    in_title: Passage | None
    in_text: Passage | None


class Scanner:
    """Looks for one query in folded text, by plain substrings."""

    def __init__(self, plan: Plan, rarity: Rarity) -> None:
        weights = {root_of(atom): rarity.idf(stem(atom)) for atom in atoms(" ".join(plan.units))}
        total = sum(weights.values())
        # Han characters and the roots of other words, by rarity. They add up to 1.
        self.shares = {root: weight / total for root, weight in weights.items()}
        words = {
            root_of(unit): sum(map(weights.__getitem__, unit)) if is_han(unit) else weights[root_of(unit)]
            for unit in plan.units
        }
        others = (root_of(wording[0]) for concept in plan.wanted for wording in concept.alternatives)
        self._clues = (*sorted(words, key=words.__getitem__, reverse=True), *others)
        self._reach = len(plan.wording) + 4
        self._scanned: dict[str, Scanned] = {}

    def scan(self, card: Card) -> Scanned:
        if not (scanned := self._scanned.get(card.url)):
            headline = f"{card.title}\n"
            folded = fold(headline + card.text)
            title, text = folded[: len(card.title)], folded[len(headline) :]
            # A headline that the text repeats is weighed as the title, and makes a poor snippet.
            start = len(headline) if card.text.startswith(headline) else 0
            scanned = Scanned(title, text, self.best_passage(title), self.best_passage(text, start))
            self._scanned[card.url] = scanned
        return scanned

    def best_passage(self, folded: str, start: int = 0) -> Passage | None:
        clues = list(islice(filter(folded.__contains__, self._clues), MAX_CLUES))
        if not clues:
            return None
        roots = list(filter(folded.__contains__, self.shares))
        perfect = 2 * sum(map(self.shares.__getitem__, roots)) - 1e-9
        best, best_worth = None, -1.0
        for clue in clues:
            for place in islice(occurrences(folded, clue, start), MAX_PLACES_A_CLUE):
                passage = self._passage_at(place, folded, roots)
                if (worth := passage.sentence_share + passage.close_share) >= perfect:
                    return passage
                if worth > best_worth:
                    best, best_worth = passage, worth
        return best

    def _passage_at(self, place: int, folded: str, roots: list[str]) -> Passage:
        start, end = max(0, place - SENTENCE_REACH), place + SENTENCE_REACH
        if before := _LAST_SENTENCE_END.match(folded, start, place):
            start = before.end()
        if after := _SENTENCE_END.search(folded, place, end):
            end = after.end()
        sentence = folded[start:end]
        close = sentence[max(0, place - start - self._reach) : place - start + self._reach]
        sentence_share = close_share = 0.0
        for root in roots:
            if root in sentence:
                sentence_share += self.shares[root]
                if root in close:
                    close_share += self.shares[root]
        return Passage(place, start, sentence_share, close_share)


def root_of(word: str) -> str:
    """What all forms of a word begin with: `stud` for `study`, whose stem is `studi`."""
    root = stem(word)
    if len(root) > 3:
        root = root.removesuffix("i")
    while not word.startswith(root):
        root = root[:-1]
    return root or word


def occurrences(folded: str, root: str, start: int = 0) -> Iterator[int]:
    """Where a word begins with this, or a run of Han has it."""
    place, anywhere = folded.find(root, start), is_han(root)
    while place >= 0:
        if anywhere or folded[place - 1] == " " or not continues_word(folded, place):
            yield place
        place = folded.find(root, place + len(root))
