"""Splitting running text into a reference's tokens, so that its BLEU can be set beside tokenized scores.

No general tokenizer agrees with every treebank, so each sentence is split with the help of its own reference.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from imsurreal.languages.scripts import UNSPACED

_UNIT = re.compile(rf"[^\W_{UNSPACED}]+|.", re.DOTALL)  # a word may end after any letter of an unspaced script
_SHARE_OF_SENTENCES = 0.2


def is_running_text(references: Sequence[str], hypotheses: Sequence[str]) -> bool:
    """Whether more than one hypothesis in five has tokens of its reference written together, as in *garden.*"""
    joined = 0
    for reference, hypothesis in zip(references, hypotheses):
        known = set(reference.lower().split())
        unknown = [piece for piece in hypothesis.split() if piece.lower() not in known]
        joined += any(sum(part.lower() in known for part in _split(piece, known)) > 1 for piece in unknown)
    return joined > _SHARE_OF_SENTENCES * sum(map(bool, hypotheses))


def is_unspaced(texts: Sequence[str]) -> bool:
    """Whether the letters of scripts that are written without spaces outnumber the words of others."""
    text = " ".join(texts)
    return len(re.findall(f"[{UNSPACED}]", text)) > len(re.findall(rf"[^\W_{UNSPACED}]+", text))


def by_character(text: str) -> str:
    """The text with spaces between its characters. A number, or a word of a spaced script, stays whole."""
    return " ".join(_UNIT.findall(text))


def retokenize(reference: str, hypothesis: str) -> str:
    """`hypothesis` with spaces added around the reference's tokens. No character changes or moves."""
    known = set(reference.lower().split())
    return " ".join(part for piece in hypothesis.split() for part in _split(piece, known))


def _split(piece: str, known: set[str]) -> list[str]:
    """The split that leaves the fewest characters outside known tokens, and then has the fewest parts.

    A run of letters is cut only between two known tokens: *do* + *n't*, but never *cat* + *s*.
    """
    if piece.lower() in known:
        return [piece]
    unit_ends = {unit.start(): unit.end() for unit in _UNIT.finditer(piece)}
    lengths = sorted({len(token) for token in known})
    best = {0: (0, 0, 0)}  # for each place reached: unknown characters, parts, and the place before
    for start in range(len(piece)):
        if start not in best:
            continue
        unknown, parts, _ = best[start]
        ends = [start + length for length in lengths if start + length <= len(piece)]
        steps = [(end, 0) for end in ends if piece[start:end].lower() in known]
        if start in unit_ends:
            steps.append((unit_ends[start], unit_ends[start] - start))
        for end, cost in steps:
            path = (unknown + cost, parts + 1, start)
            best[end] = min(path, best.get(end, path))
    cuts = [len(piece)]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][2])
    found: list[str] = []
    for is_known, run in groupby((piece[a:b] for a, b in pairwise(reversed(cuts))), lambda part: part.lower() in known):
        members = list(run)
        found += members if is_known else ["".join(members)]
    return found
