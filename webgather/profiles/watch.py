"""Finding the administrator's watch words, in either script."""

from collections.abc import Sequence

from webgather.documents.lines import unpadded
from webgather.text.folding import fold
from webgather.text.sentences import sentences

MAX_SENTENCE_CHARACTERS = 300


def find_word(folded_text: str, folded_word: str) -> int:
    """Where a word first occurs, or -1. Chinese matches anywhere; `ai` is not found in `email`."""
    start = folded_text.find(folded_word) if folded_word else -1
    while start >= 0:
        end = start + len(folded_word)
        joined_before = _is_latin(folded_word[0]) and _is_latin(folded_text[start - 1 : start])
        joined_after = _is_latin(folded_word[-1]) and _is_latin(folded_text[end : end + 1])
        if not (joined_before or joined_after):
            break
        start = folded_text.find(folded_word, start + 1)
    return start


def found_words(text: str, words: Sequence[str]) -> tuple[str, ...]:
    """Those of the words that the text has, as the administrator wrote them."""
    folded = fold(text) if words else ""
    return tuple(word for word in words if _find_watch_word(folded, word) >= 0)


def matching_sentence(text: str, word: str) -> str:
    """The first sentence that has the word, or nothing. A very long one is cut around the word."""
    for sentence in sentences(text):
        if (place := _find_watch_word(fold(sentence), word)) >= 0:
            if len(sentence) <= MAX_SENTENCE_CHARACTERS:
                return sentence
            start = max(0, place - MAX_SENTENCE_CHARACTERS // 2)
            end = start + MAX_SENTENCE_CHARACTERS
            return ("…" if start else "") + sentence[start:end] + ("…" if end < len(sentence) else "")
    return ""


def _find_watch_word(folded_text: str, word: str) -> int:
    folded = unpadded(" ".join(fold(word).split()))
    place = find_word(folded_text, folded)
    return find_word(folded_text, folded + "s") if place < 0 and _is_latin(folded[-1:]) else place


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalpha()
