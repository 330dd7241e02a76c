"""The geometry of an arc diagram, in pixels. The page's template turns it into SVG."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from imsurreal.analysis.worst import ShownWord
from imsurreal.formats.tsv import printable

_LETTER, _LABEL_LETTER, _GAP, _LEVEL, _TEXT_HEIGHT = 8.2, 5.6, 10, 15, 26


class Box(NamedTuple):
    form: str
    marks: list[str]
    x: float  # the centre
    width: float


class Arc(NamedTuple):
    relation: str
    marks: list[str]
    head_x: float
    dependent_x: float
    y: int  # the top


class Diagram(NamedTuple):
    width: float
    height: int
    base: int  # where arcs end, above the words
    boxes: list[Box]
    arcs: list[Arc]


def right_to_left(words: Sequence[ShownWord]) -> bool:
    directions = [unicodedata.bidirectional(letter) for word in words for letter in word["form"]]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def _width(text: str) -> float:
    """An estimate, since the reader's browser chooses the font."""
    letters = [letter for letter in text if not unicodedata.combining(letter)]
    wide = sum(0.85 if unicodedata.east_asian_width(one) in "WF" else 0.25 * one.isupper() for one in letters)
    return _LETTER * (len(letters) + wide)


def lay_out(words: Sequence[ShownWord], mirrored: bool = False) -> Diagram:
    """Each arc runs one level above the highest shorter arc that it shares ground with, so no two lie on one line."""
    boxes, edge = [], 0.0
    for word in words:
        width = max(_width(printable(word["form"])), _LABEL_LETTER * len(word["relation"])) + _GAP
        boxes.append(Box(printable(word["form"]), word["marks"], edge + width / 2 + _GAP, width))
        edge += width + 2
    total = round(edge + 2 * _GAP)
    boxes = [box._replace(x=round(total - box.x if mirrored else box.x), width=round(box.width)) for box in boxes]

    heights, levels = [0] * len(words), []  # the highest arc over the gap after each word
    links = [(place, word["head"]) for place, word in enumerate(words) if word["head"] is not None]
    for place, head in sorted(links, key=lambda link: abs(link[0] - link[1])):
        first, last = sorted((place, head))
        level = 1 + max(heights[first:last])
        heights[first:last] = [level] * (last - first)
        levels.append((place, head, level))
    base = _LEVEL * (max(heights, default=0) + 1)
    arcs = []
    for place, head, level in levels:
        start, end = boxes[head].x, boxes[place].x
        start += 5 if end > start else -5  # clear of the arrow that comes into the head
        arcs.append(Arc(printable(words[place]["relation"]), words[place]["marks"], start, end, base - _LEVEL * level))
    return Diagram(total, base + _TEXT_HEIGHT, base, boxes, arcs)
