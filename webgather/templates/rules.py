"""Finding a field's value on a page by its rules."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from webgather.documents.pictures import MAX_PICTURES, is_ornament
from webgather.templates.clues import FULL_STOPS, USUAL_CAPTION, caption_of, clues_of, is_numeric
from webgather.templates.spots import Sheet, Spot
from webgather.templates.template import Rule

ENOUGH = 0.5  # of a rule's clues, by weight
ENOUGH_WITH_CAPTION = 0.25
SURE = 0.6
CAPTION_PERCENT = 85  # "Directors:" is still "Director:"
MAX_VALUE_CHARACTERS = 5000  # of any field but the text
MAX_BYLINE_CHARACTERS = 200

_USUAL_CAPTION = re.compile(USUAL_CAPTION)
_NEXT_CAPTION = re.compile(r"\n|\s[\u3400-\u9fff]{2,5}\s?[:：]|\s[|｜丨]\s")
_WORD = re.compile(r"[^\W\d]")


class Finding(NamedTuple):
    value: str
    spot: Spot
    certainty: float  # the share of the clues that hold
    images: tuple[str, ...] = ()  # the pictures in the text


def find_fields(rules: Mapping[str, Sequence[Rule]], sheet: Sheet) -> dict[str, Finding]:
    found = {name: first_finding(each, sheet) for name, each in rules.items() if name != "text"}
    findings = {name: finding for name, finding in found.items() if finding}
    # With no captions to go by, the row that moved up into an absent value's place is another field's.
    findings = {
        name: finding
        for name, finding in findings.items()
        if rules[name][0].numeric is None or not any(_outbids(other, finding) for other in findings.values())
    }
    others = [finding.spot for name, finding in findings.items() if name != "image"]
    for rule in rules.get("text", ()):
        if (container := find(rule, sheet, whole=True)) and (
            text := _as_text(container, rule.skip, others, sheet)
        ).value:
            return findings | {"text": text}
    return findings


def _outbids(one: Finding, other: Finding) -> bool:
    return (
        one.value == other.value
        and one.spot.start == other.spot.start
        and one.certainty > other.certainty + 0.1
    )


def is_convincing(findings: Mapping[str, Finding], rules: Mapping[str, Sequence[Rule]]) -> bool:
    """Whether most of the fields were found for sure, which vouches for the page's layout."""
    return 2 * sum(finding.certainty >= SURE for finding in findings.values()) > len(rules)


def first_finding(rules: Iterable[Rule], sheet: Sheet, *, whole: bool = False) -> Finding | None:
    return next(filter(None, (find(rule, sheet, whole=whole) for rule in rules)), None)


def find(rule: Rule, sheet: Sheet, *, whole: bool = False) -> Finding | None:
    """The best spot, and of equals the first. `whole` takes all of a spot, however long."""
    best, total = None, sum(rule.clues.values()) or 1
    least = ENOUGH_WITH_CAPTION if rule.caption or _WORD.search(rule.prefix) else ENOUGH
    for spot in sheet.by_kind.get(rule.kind, ()):
        if not whole and spot.end - spot.start > MAX_VALUE_CHARACTERS:
            continue
        if rule.caption and fuzz.ratio(rule.caption, caption_of(spot, sheet)) < CAPTION_PERCENT:
            continue
        value = sheet.shown(spot) if whole else cut(sheet.shown(spot), rule)
        if value and _is_plausible(value, rule):
            clues = clues_of(spot, sheet)
            certainty = sum(weight for clue, weight in rule.clues.items() if clue in clues) / total
            if certainty >= least and (best is None or certainty > best.certainty):
                best = Finding(value, spot, certainty)
    return best


def _is_plausible(value: str, rule: Rule) -> bool:
    """A name is no date. A date may be mostly words, as in `5分鐘前`."""
    if rule.numeric is None:
        return True
    return any(map(str.isdigit, value)) if rule.numeric else not is_numeric(value)


def cut(text: str, rule: Rule) -> str:
    """The value, without what shares its element."""
    if rule.prefix:
        prefix = _pattern(rule.prefix).search(text)
        text = text[prefix.end() :] if prefix else ""
    if rule.shape:
        shaped = _pattern(rule.shape).search(text)
        text = shaped[0] if shaped else ""
    elif rule.prefix or rule.suffix:
        text = _USUAL_CAPTION.split(text, maxsplit=1)[0]
        # The space is kept until here, so that an empty value does not take the next caption for its own.
        text = _NEXT_CAPTION.split(text.lstrip("\n"), maxsplit=1)[0].lstrip()
        if rule.suffix:
            text = _pattern(rule.suffix).split(text, maxsplit=1)[0]
    return " ".join(text.split())


@lru_cache(maxsize=2**10)
def _pattern(affix: str) -> re.Pattern[str]:
    return re.compile(re.escape(affix).replace("0", r"(?<!\d)\d++"))


def _as_text(finding: Finding, skip: Sequence[str], others: Sequence[Spot], sheet: Sheet) -> Finding:
    """The container's lines and pictures, less a heading or byline that shares it with the paragraphs."""
    container = finding.spot
    holders = {holder for spot in others for holder in spot.ancestors()}
    left_out, kept, position = set(), [], container.start
    for child in container.children:
        text = sheet.text[child.start : child.end]
        is_byline = child in holders and len(text) < MAX_BYLINE_CHARACTERS and not text.endswith(FULL_STOPS)
        is_article = 2 * len(text) > len(finding.value) and any(stop in text for stop in FULL_STOPS)
        if is_byline or (child.step in skip and not is_article):
            left_out.add(child)
            kept.append(sheet.text[position : child.start])
            position = child.end
    kept.append(sheet.text[position : container.end])
    lines = filter(None, map(str.strip, "\n".join(kept).split("\n")))
    return finding._replace(
        value="\n".join(lines), images=_pictures_under({*container.children} - left_out, sheet)
    )


def _pictures_under(holders: set[Spot], sheet: Sheet) -> tuple[str, ...]:
    inside = (spot for spot in sheet.by_kind["img"] if not holders.isdisjoint(spot.ancestors()))
    found = {sheet.shown(spot): spot.node for spot in inside}
    return tuple(url for url in found if url and not is_ornament(found[url], url))[:MAX_PICTURES]
