"""Spellings that hang on a neighbour, learned from counts over its edge letters: *lo stato*, but *il senso*.

A spelling is out of place where the letters beside it make it far rarer than it is elsewhere. What stands in for it
is for the caller to say, so a choice that hangs on grammar too is left to the network.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import combining, normalize

from imsurreal.grammar.counts import Evidence, Table
from imsurreal.languages.base import next_spoken
from imsurreal.languages.scripts import VOWELS
from imsurreal.nn.features import CACHED_WORDS

JOINTS = ("'", "-")  # at the edge of a word, they tie it to its neighbour: *l'*, *-mi*
OUT_OF_PLACE = 0.3  # of a spelling's usual chance

_AFTER, _BEFORE = ">", "<"
_ANYWHERE = ""  # the context of all uses
_TRUST = 0.6  # the uses that a wider context is worth, against those of a narrower one
_TELLING = Evidence(share=0.65, misses=2)  # of the mistakes made without a neighbour, that it must put right
_TELLING_OF_JOINTS = Evidence(share=0.1, misses=8)  # an elision may be optional, and still has its places
_JOINT_USES = Evidence(uses=20)
_WIDEST = 2  # of the contexts: the kind of letter, and the letter. No other counts for a joint

Counts = Mapping[str, Mapping[str, int]]  # by context and answer


class Use(NamedTuple):
    key: str  # the word or the group of words
    spelling: str
    before: str
    after: str


def has_joint(form: str) -> bool:
    return (form.endswith(JOINTS) or form.startswith(JOINTS)) and any(map(str.isalpha, form))


def neighbours(forms: Sequence[str], start: int, end: int) -> tuple[str, str]:
    """The forms on either side of these places; empty at an end of the sentence."""
    return forms[start - 1] if start else "", next_spoken(forms, end - 1)


def _kind(letter: str) -> str:
    return "V" if letter in VOWELS else "C" if letter.isalpha() else "."


@lru_cache(CACHED_WORDS)
def _contexts(side: str, neighbour: str) -> tuple[str, ...]:
    """From wide to narrow. There are none beside a number, whose digits do not tell its sound."""
    word = normalize("NFD", neighbour.lower().replace("’", "'"))
    edge = "".join(letter for letter in word if not combining(letter))[:: 1 if side == _AFTER else -1]
    if not edge[:1].isalpha():
        return () if edge[:1].isdigit() else (f"{side}{edge[0]}",) if has_joint(edge) else (f"{side}.",)
    levels = [_kind(edge[0]), edge[0], edge[0] + _kind(edge[1:2]), edge[:2] + "…", f"={word}"]
    return tuple(side + level for level in levels)


def chances(counts: Counts, contexts: Iterable[str], left_out: str | None = None) -> dict[str, float]:
    """Of each answer, where each context overrules the wider ones before it by the weight of its uses."""
    found, wider = dict[str, float](), 0
    for context in contexts:
        answers = counts.get(context, {})
        total = sum(answers.values()) - (left_out in answers)
        if total and total != wider:  # the same uses again are no news
            trust = _TRUST if found else 0.0
            own = {answer: answers.get(answer, 0) - (answer == left_out) for answer in (*found, *answers)}
            found = {answer: (count + trust * found.get(answer, 0)) / (total + trust) for answer, count in own.items()}
            wider = total
    return found


def count_mistakes(cases: Mapping[tuple[tuple[str, ...], str], int]) -> tuple[dict[str, dict[str, int]], int]:
    """The counts of these contexts with their answers, and how many answers the other uses would not have foretold."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for (contexts, answer), uses in sorted(cases.items()):
        for context in contexts:
            counts[context][answer] = counts[context].get(answer, 0) + uses
    mistakes = 0
    for (contexts, answer), uses in cases.items():
        found = chances(counts, contexts, answer)
        mistakes += uses * (max(found, key=found.__getitem__, default=None) != answer)
    return dict(counts), mistakes


def sandhi_table(uses: Mapping[Use, int]) -> Table:
    """By key, the counts on each side that tells its spellings apart; and by joint, where it stands at all."""
    by_key: dict[str, list[Use]] = defaultdict(list)
    for use in uses:
        by_key[use.key].append(use)
    table = _joint_table(uses)
    for key, own in sorted(by_key.items()):
        if len({use.spelling for use in own}) > 1 and (counts := _telling_counts({use: uses[use] for use in own})):
            table[key] = counts
    return table


def _telling_counts(uses: Mapping[Use, int]) -> dict[str, dict[str, int]]:
    spellings = Counter[str]()
    for use, count in uses.items():
        spellings[use.spelling] += count
    [(usual, commonest)] = spellings.most_common(1)
    blind, kept = spellings.total() - commonest, dict[str, dict[str, int]]()
    enough = _TELLING_OF_JOINTS if any(map(has_joint, spellings)) else _TELLING
    for side in (_BEFORE, _AFTER):
        cases = Counter[tuple[tuple[str, ...], str]]()
        for use, count in uses.items():
            cases[(_ANYWHERE, *_contexts(side, use.after if side == _AFTER else use.before)), use.spelling] += count
        counts, mistakes = count_mistakes(cases)
        if enough.shows(blind - mistakes, blind):
            kept |= {context: found for context, found in counts.items() if context[1:2] != "=" or [*found] != [usual]}
    return kept


def hangs_on_letters(counts: Counts) -> bool:
    """Whether, on one side, the edge letter and the kind of the next tell most spellings, without the whole word."""
    blind = sum(counts[_ANYWHERE].values()) - max(counts[_ANYWHERE].values())
    for side in (_BEFORE, _AFTER):
        rows = [row.values() for context, row in counts.items() if re.fullmatch(rf"{side}[^=][VC.]", context)]
        if rows and _TELLING.shows(blind - sum(sum(row) - max(row) for row in rows), blind):
            return True
    return False


def _joint_table(uses: Mapping[Use, int]) -> Table:
    """For each joint, the contexts of the words that have it, against those of all others."""
    table: Table = {}
    for end, side in enumerate((_BEFORE, _AFTER)):
        by_joint: dict[str, Counter[str]] = defaultdict(Counter)
        for use, count in uses.items():
            own = by_joint[use.spelling[-end] if has_joint(use.spelling) else ""]
            for context in (_ANYWHERE, *_contexts(side, use.after if end else use.before)[:_WIDEST]):
                own[context] += count
        everywhere = Counter[str]()
        for own in by_joint.values():
            everywhere.update(own)
        for joint in JOINTS:
            if _JOINT_USES.shows(0, (tied := by_joint[joint])[_ANYWHERE]):
                rows = sorted(everywhere.items())
                table[side + joint] = {each: {joint: tied[each], "": count - tied[each]} for each, count in rows}
    return table


class Sandhi:
    def __init__(self, table: Table) -> None:
        self._table = table

    def spellings(self, key: str) -> Mapping[str, int]:
        """The uses of each, if they hang on a neighbour."""
        return self._table[key][_ANYWHERE] if key in self._table else {}

    def fit(self, key: str, spelling: str, before: str, after: str) -> float:
        """How much likelier the spelling is between these neighbours than anywhere."""
        fit, sides = 1.0, (_contexts(_BEFORE, before), _contexts(_AFTER, after))
        if spelling in self.spellings(key):
            for contexts in sides:
                fit *= 0.0 if self._is_exception(key, spelling, contexts) else self._ratio(key, spelling, contexts)
        return fit

    def _is_exception(self, key: str, spelling: str, contexts: Sequence[str]) -> bool:
        """Whether the neighbour's letter is new, and the spelling is not the usual one beside letters of its kind."""
        counts = self._table[key]
        if len(contexts) < _WIDEST or contexts[0] not in counts or contexts[1] in counts or has_joint(spelling):
            return False
        return counts[contexts[0]].get(spelling, 0) < max(counts[contexts[0]].values())

    def joint_fit(self, spelling: str, before: str, after: str) -> float:
        """The same of any spelling that has this one's joints."""
        fit = 1.0
        for side, joint, neighbour in ((_BEFORE, spelling[:1], before), (_AFTER, spelling[-1:], after)):
            if side + joint in self._table:
                fit = min(fit, self._ratio(side + joint, joint, _contexts(side, neighbour)[:_WIDEST]))
        return fit

    def _ratio(self, key: str, answer: str, contexts: Sequence[str]) -> float:
        counts = self._table[key]
        return chances(counts, (_ANYWHERE, *contexts))[answer] / chances(counts, [_ANYWHERE])[answer]
