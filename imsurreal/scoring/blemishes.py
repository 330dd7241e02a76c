"""Blemishes: faults that any reader sees at once, and that BLEU hardly counts.

A fault is held against a sentence only if the attested sentence is free of it.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from imsurreal.languages import language_rules, proofreaders
from imsurreal.languages.moses import moses_text
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.word import Word

KINDS = ("form", "punctuation", "name", "capital")

STRAIGHT_QUOTES = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"'})
_NAME_RELATIONS = ("flat", "fixed")
_MISPLACED_MARKS = re.compile(
    r"""
      ^ [\]),.:;?!]                     # a sentence opens with a mark that follows words
    | [(,:;] $                          # or ends with one that promises more
    | [,:;] [)'"]? [,.:;?!] (?! \. )    # a pause runs into another mark, other than an ellipsis
    | \( [),.:;]                        # a bracket opens on nothing
    | ""                                # and so does a quotation
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Blemishes:
    """Numbers of sentences. One sentence may have several kinds."""

    share: float  # the percentage of sentences with any
    sentences: int
    form: int  # a word is spelt otherwise than attested
    punctuation: int  # a mark stands where none can
    name: int  # the parts of a name or of a fixed expression are out of order
    capital: int  # the sentence starts in lower case


def count_blemishes(gold: Sequence[Draft], predicted: Sequence[Draft | None]) -> Blemishes:
    found = list(map(blemishes_of, gold, predicted))
    blemished = sum(map(bool, found))
    counts = {kind: sum(kind in kinds for kinds in found) for kind in KINDS}
    return Blemishes(100 * blemished / len(found), blemished, **counts)


def blemishes_of(gold: Draft, predicted: Draft | None) -> list[str]:
    """The kinds of blemish in one sentence. One that was skipped has none of its forms right."""
    if predicted is None:
        return ["form"]
    attested, text = _running_text(gold), _running_text(predicted)
    faults = [
        ("form", _is_misspelt),
        ("punctuation", _has_misplaced_mark),
        ("punctuation", _closes_unopened_bracket),
        ("capital", _starts_in_lower_case),
    ]
    found = {kind for kind, has_fault in faults if has_fault(text) and not has_fault(attested)}
    if _has_misspelling(gold, predicted):
        found.add("form")
    if _has_disordered_name(gold, predicted):
        found.add("name")
    return [kind for kind in KINDS if kind in found]


def _running_text(draft: Draft) -> str:
    text = moses_text(draft.tokens, None) if draft.spaces is None else draft.text
    return text.translate(STRAIGHT_QUOTES)


def _folded(text: str) -> str:
    return language_rules(None).lower(text).translate(STRAIGHT_QUOTES)


def _is_misspelt(text: str) -> bool:
    return any(proofreader.is_misspelt(text) for proofreader in proofreaders())


def _has_misplaced_mark(text: str) -> bool:
    return _MISPLACED_MARKS.search(text) is not None


def _closes_unopened_bracket(text: str) -> bool:
    return -1 in accumulate(1 if bracket == "(" else -1 for bracket in re.findall("[()]", text))


def _starts_in_lower_case(text: str) -> bool:
    first = re.search(r"[^\W_]", text)
    return first is not None and first[0].islower()


def _has_misspelling(gold: Draft, predicted: Draft) -> bool:
    """Whether a lemma lacks a spelling that it should have, and has another instead."""
    wanted, given = _spellings(gold), _spellings(predicted)
    wrong = {lemma for lemma, _ in wanted - given} & {lemma for lemma, _ in given - wanted}
    return bool(wrong - {_folded(word.lemma) for word in gold.tree.words if _is_open(word)})


def _spellings(draft: Draft) -> Counter[tuple[str, str]]:
    """Lemmas with their forms, whatever the case, the clitics, and the stops and commas of numbers and titles."""
    spellings: Counter[tuple[str, str]] = Counter()
    for number, form in zip(draft.sequence, draft.words):
        word = draft.tree.words[number]
        if word.upos != "PUNCT":
            lemma, spelling = _folded(word.lemma), _folded(form)
            for proofreader in proofreaders():
                spelling = proofreader.full_spelling(lemma, spelling)
            spellings[lemma, re.sub("[.,]", "", spelling)] += 1
    return spellings


def _is_open(word: Word) -> bool:
    """Whether the tree cannot tell the spelling: a typo, an abbreviation, or a possessive with no owner given."""
    features = word.features
    if "Typo=Yes" in features or "Abbr=Yes" in features:
        return True
    return "Poss=Yes" in features and not any(feature.startswith(("Person", "PronType=Int")) for feature in features)


def _has_disordered_name(gold: Draft, predicted: Draft) -> bool:
    wanted, given = _names(gold), _names(predicted)
    unattested = [sorted(name) for name in given - wanted]
    return any(sorted(name) in unattested for name in wanted - given)


def _names(draft: Draft) -> Counter[tuple[str, ...]]:
    """The lemmas of each flat or fixed expression, in the sentence's order."""
    tree = draft.tree
    parts = {number for number, word in enumerate(tree.words) if word.base_relation in _NAME_RELATIONS}
    names: dict[int, list[str]] = {tree.heads[part]: [] for part in parts}
    for number in draft.sequence:
        lemma = _folded(tree.words[number].lemma)
        if number in names:
            names[number].append(lemma)
        if number in parts:
            names[tree.heads[number]].append(lemma)
    return Counter(map(tuple, names.values()))
