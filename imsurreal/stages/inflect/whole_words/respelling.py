"""Lemmas that a treebank spells as none of their forms: with vowel signs, say, or with a prefix not yet assimilated.

Such a lemma is respelt before all else, so that its forms differ from it by their affixes alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from imsurreal.grammar.counts import Evidence

_UNWRITTEN = Evidence(share=0.95, uses=50)  # of the lemmas with a letter, that their forms lack it
_REWRITTEN = Evidence(share=0.75, misses=0.6)  # of those with a beginning, that their forms start in one other way
_COMMON = Evidence(share=0.02)  # of all lemmas, that their beginnings are rewritten; fewer are irregular words
_LONGEST_START = 6
_STEM = 3  # letters that lemma and form must share after a beginning that changes
_AS_WRITTEN = ("PROPN", "X", "SYM", "NUM")  # a name that starts like a prefixed word has no prefix


class Respelling:
    def __init__(self, table: Mapping[str, Any]) -> None:
        self._unwritten = dict.fromkeys(map(ord, table["unwritten"]))
        self._starts: Mapping[str, str] = table["starts"]
        self._exceptions = frozenset(table["exceptions"])

    def __call__(self, lemma: str, upos: str) -> str:
        """Lemmas and forms are folded throughout."""
        if self._unwritten:
            lemma = lemma.translate(self._unwritten) or lemma
        if self._starts and upos not in _AS_WRITTEN and lemma not in self._exceptions:
            for start in reversed(list(_beginnings(lemma))):
                if start in self._starts:
                    return self._starts[start] + lemma[len(start) :]
        return lemma


def respelling_table(uses: Iterable[tuple[str, str, str]], separator: str) -> dict[str, Any]:
    """From lemmas, each with its part of speech and a form. Rules join morphemes that have a `separator`."""
    words = [] if separator else sorted(set(uses))
    table: dict[str, Any] = {"unwritten": _unwritten_letters(words), "starts": {}, "exceptions": []}
    respelt, forms = Respelling(table), defaultdict[str, set[str]](set)
    for lemma, upos, form in words:
        if upos not in _AS_WRITTEN and lemma.isalpha():
            forms[respelt(lemma, upos)].add(form)
    respelt = Respelling(table := table | {"starts": _rewritten_starts(forms)})
    changed = [lemma for lemma in forms if respelt(lemma, "_") != lemma]
    if not _COMMON.shows(len(changed), len(forms)):
        return table | {"starts": {}}
    return table | {"exceptions": [lemma for lemma in changed if any(form.startswith(lemma) for form in forms[lemma])]}


def _unwritten_letters(words: Iterable[tuple[str, str, str]]) -> list[str]:
    lemmas, written = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for lemma, _, form in words:
        for letter in set(lemma):
            lemmas[letter].add(lemma)
            if letter in form:
                written[letter].add(lemma)
    return sorted(each for each, own in lemmas.items() if _UNWRITTEN.shows(len(own - written[each]), len(own)))


def _rewritten_starts(forms: Mapping[str, set[str]]) -> dict[str, str]:
    """For each beginning that the forms of its lemmas all write in one way, that way; unless a shorter one tells it."""
    written = defaultdict[str, Counter[str]](Counter)
    for lemma, own in forms.items():
        for start in _beginnings(lemma):
            ways = {_written_start(start, lemma, form) for form in own}
            written[start][ways.pop() if len(ways) == 1 else start] += 1
    starts: dict[str, str] = {}
    respelt = Respelling({"unwritten": [], "starts": starts, "exceptions": []})
    for start in sorted(written, key=lambda start: (len(start), start)):
        if (way := _REWRITTEN.verdict(written[start])) and way != respelt(start + "_", "_")[:-1]:
            starts[start] = way
    return starts


def _beginnings(lemma: str) -> Iterator[str]:
    return (lemma[:length] for length in range(2, min(_LONGEST_START, len(lemma) - 1) + 1))


def _written_start(start: str, lemma: str, form: str) -> str:
    """What the form has in the place of this beginning. It is the beginning itself where that cannot be told."""
    place = form.find(lemma[len(start) :][:_STEM], 1, len(start) + 2 + _STEM)
    return start if place < 0 or form.startswith(start) or form[0] != start[0] else form[:place]
