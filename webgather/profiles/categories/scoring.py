"""Comparing a page's words with each category's representatives."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import sqrt

from msgspec import Struct

from webgather.profiles.categories.definitions import Category
from webgather.profiles.categories.rules import RuleBook
from webgather.profiles.categories.subject import Choice, Subject
from webgather.text.memo import Memo
from webgather.text.segmentation import Segmenter

# A category must score this much, and more on a page with a large vocabulary, where stray words add up.
MIN_SCORE = 4.5
MIN_SCORE_PER_ROOT_WORD = 0.6

_REPETITION_POWER = 0.75  # each further use of a word tells a little less
_COMPOUND_SHARE = 0.6  # of a representative's weight, for a longer Chinese word that begins or ends with it
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))

Votes = list[tuple[str, float]]  # categories, each with a weight


class Tally(Struct, frozen=True):
    """The representatives that a page has."""

    words: dict[str, dict[str, float]]  # by category, each with its part of the score
    least: float  # the score that a category needs on this page

    def leanings(self) -> dict[str, float]:
        """Each category's score, as a multiple of what it needs."""
        return {id: sum(words.values()) / self.least for id, words in self.words.items()}


class Scorer:
    def __init__(self, categories: Mapping[str, Category], segmenter: Segmenter) -> None:
        self._kinds = {id for id, category in categories.items() if category.needs_rule}
        self._rules = RuleBook(categories.values())
        self._votes: dict[str, Votes] = defaultdict(list)
        for category in categories.values():
            for word, weight in category.representatives.items():
                self._votes[word].append((category.id, weight))
        # What the segmenter cuts in pieces is looked for in the text, once all its pieces are seen.
        self._phrases: dict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
        for phrase in self._votes:
            if (words := segmenter.words(phrase)) and words != [phrase]:
                needed = (words[:-1] or words) if phrase.isascii() else words  # the last may be in the plural
                self._phrases[max(needed, key=len)].append((phrase, frozenset(needed)))
        for word in list(filter(str.isascii, self._votes)):
            for end, stem_end in _PLURALS:
                if word.endswith(stem_end):
                    self._votes.setdefault(word.removesuffix(stem_end) + end, self._votes[word])
        self._known = frozenset([*self._votes, *self._phrases])
        self._votes_of_compound = Memo(self._look_up_compound)

    def tally(self, subject: Subject) -> Tally:
        words: dict[str, dict[str, float]] = defaultdict(dict)
        for word, count in self._found(subject):
            repetition = count**_REPETITION_POWER
            for category, weight in self._votes.get(word) or self._votes_of_compound[word]:
                words[category][word] = weight * repetition
        return Tally(words, max(MIN_SCORE, MIN_SCORE_PER_ROOT_WORD * sqrt(len(subject.counts))))

    def choose(self, subject: Subject, tally: Tally) -> Choice | None:
        """The best category, or None for a page that fits none."""
        evidence, least = dict(tally.words), tally.least
        # One word, however often it is used, may be meant in another sense.
        candidates = {id for id, words in evidence.items() if len(words) > 1} - self._kinds
        for category, reason, weight in self._rules.holding(subject):
            evidence[category] = {**evidence.get(category, {}), reason: weight}
            if weight > 0:
                candidates.add(category)
        scores = {id: score for id in sorted(candidates) if (score := sum(evidence[id].values())) >= least}
        # A kind of page is more exact than a subject: a lecture on football is a lecture.
        best = max(scores, key=lambda id: (id in self._kinds, scores[id]), default=None)
        return None if best is None else Choice(best, scores[best], evidence[best])

    def _found(self, subject: Subject) -> Iterator[tuple[str, int]]:
        counts, known, of_compound = subject.counts, self._known, self._votes_of_compound
        for word in [
            word
            for word in counts
            if word in known or (not word.isascii() and len(word) > 2 and of_compound[word])
        ]:
            yield word, counts[word]
            for phrase, needed in self._phrases.get(word, ()):
                if counts.keys() >= needed and (
                    count := subject.text.count(phrase) + (phrase in subject.title)
                ):
                    yield phrase, count

    def _look_up_compound(self, word: str) -> Votes:
        if word.isascii():
            return []
        for length in range(min(len(word) - 1, 4), 1, -1):
            for part in (word[-length:], word[:length]):
                if part in self._votes:
                    return [(category, weight * _COMPOUND_SHARE) for category, weight in self._votes[part]]
        return []
