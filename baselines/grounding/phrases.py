"""What a description says about the thing that it seeks: its kind, its writing, its colours and its place."""

import re
from typing import NamedTuple

from benchmark.models import Description

KIND_WORDS = {
    "button": "button btn tab chip option",
    "field": "field input textbox bar row dropdown spinner",
    "text": "text label link title heading caption word writing",
    "icon": "icon symbol logo arrow checkbox switch toggle avatar",
    "picture": "picture image photo thumbnail banner",
    "panel": "panel menu dialog card sign popup",
}
KINDS = {word: kind for kind, words in KIND_WORDS.items() for word in words.split()}
COLOURS = {"red", "orange", "brown", "yellow", "green", "blue", "purple", "pink", "white", "grey", "black"}
SYNONYMS = {"gray": "grey", "silver": "grey", "gold": "yellow", "violet": "purple"}
SYNONYMS |= {"upper": "top", "lower": "bottom", "center": "centre", "middle": "centre"}
PLACES = {"left", "right", "top", "bottom", "centre"}

QUOTED = re.compile(r"[\"“]([^\"”]+)[\"”]|(?<!\w)['‘]([^'’]+)['’](?!\w)")
SUBJECT_END = re.compile(r"[,.:;(]|\b(?:with|on|in|at|near|next|that|which|under|above|behind|beside|of the|to the)\b")
NEIGHBOUR = re.compile(
    r"\b(?:next to|near|beside|under|above|below|behind|between|in front of|on top of"
    r"|(?:left|right) of(?! the (?:screen|picture|image|scene)))\b"
)


class Phrase(NamedTuple):
    subject: str
    """The words that name the thing, as in "red mug"."""
    kind: str | None
    """The kind of interface part, or None for an object."""
    writing: list[str]
    colours: set[str]
    places: set[str]
    general: bool
    """Whether it is a kind and nothing more, such as "icon", which every part of that kind fits."""


def read_phrase(description: Description) -> Phrase:
    """What follows "next to" or the like is about a neighbour, and is left out."""
    masked = QUOTED.sub(lambda quote: "_" * len(quote[0]), description)
    neighbour = NEIGHBOUR.search(masked.lower())
    own = description[: neighbour.start()] if neighbour else description
    unquoted = QUOTED.sub(" ", own).lower()
    subject = description.name or SUBJECT_END.split(unquoted)[0].strip() or unquoted.strip()
    kinds = [KINDS[word] for word in (one.removesuffix("s") for one in _words(subject)) if word in KINDS]
    words = {SYNONYMS.get(word, word) for word in _words(unquoted)}
    writing = [double or single for double, single in QUOTED.findall(own)]
    general = description.strip().lower().removesuffix("s") in KINDS
    return Phrase(subject, kinds[-1] if kinds else None, writing, words & COLOURS, words & PLACES, general)


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())
