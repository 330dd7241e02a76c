"""The sentences with the most words misplaced, missing or extra, with each difference marked."""

from collections import Counter
from typing import TypedDict

from imsurreal.analysis.matching import Matched
from imsurreal.analysis.order_errors import Decision
from imsurreal.syntax.draft import Draft

LONGEST_EXAMPLE = 40  # words; a longer sentence cannot be taken in as a diagram


class ShownWord(TypedDict):
    form: str
    head: int | None  # a place in the same list
    relation: str
    marks: list[str]  # head, sibling, form, missing, extra


class Example(TypedDict):
    sentence: str  # its `sent_id`, or its number
    mistakes: int
    gold: list[ShownWord]
    predicted: list[ShownWord]


class WorstSentences:
    def __init__(self, top: int) -> None:
        self._top = top
        self._worst: list[Example] = []

    def add(self, name: str, gold: Draft, matched: Matched, judged: list[Decision]) -> None:
        misplaced = _misplaced([decision.words for decision in judged if decision.wrong])
        missing = set(gold.sequence).difference(matched.order)
        mistakes = len(misplaced) + len(missing) + matched.gold_words.count(None)
        to_beat = self._worst[-1]["mistakes"] if len(self._worst) == self._top else 0
        if mistakes <= to_beat or max(len(gold.tree), len(matched.forms)) > LONGEST_EXAMPLE:
            return
        marks: dict[int, set[str]] = {word: {"missing"} if word in missing else set() for word in gold.sequence}
        for word, kind in misplaced.items():
            marks[word].add(kind)
        gold_forms = dict(zip(gold.sequence, gold.words))
        for form, number in zip(matched.forms, matched.gold_words):
            if number is not None and form.lower() != gold_forms[number].lower():
                marks[number].add("form")
        example = Example(
            sentence=name,
            mistakes=mistakes,
            gold=_shown(gold, Matched(list(gold.words), list(gold.sequence)), marks),
            predicted=_shown(gold, matched, marks),
        )
        self._worst = sorted([*self._worst, example], key=lambda example: -example["mistakes"])[: self._top]

    def result(self, inflected: bool) -> list[Example]:
        """The worst first. A system that does not inflect has no forms to get wrong."""
        for example in [] if inflected else self._worst:
            for word in example["gold"] + example["predicted"]:
                word["marks"] = [mark for mark in word["marks"] if mark != "form"]
        return self._worst


def _misplaced(wrong: list[tuple[int, ...]]) -> dict[int, str]:
    """A few words that account for every wrong decision: one that strays past five siblings is one mistake."""
    blamed = {words[0]: "head" for words in wrong if len(words) == 1}
    counts = Counter(word for words in wrong for word in words)
    for words in wrong:
        if not any(word in blamed for word in words):
            blamed[max(words, key=counts.__getitem__)] = "sibling"
    return blamed


def _shown(gold: Draft, sentence: Matched, marks: dict[int, set[str]]) -> list[ShownWord]:
    """A sentence under the gold tree's arcs."""
    tree = gold.tree
    places = {word: place for place, word in enumerate(sentence.gold_words)}
    return [
        ShownWord(form=form, head=None, relation="", marks=["extra"])
        if word is None
        else ShownWord(
            form=form, head=places.get(tree.heads[word]), relation=tree.words[word].relation, marks=sorted(marks[word])
        )
        for form, word in zip(sentence.forms, sentence.gold_words)
    ]
