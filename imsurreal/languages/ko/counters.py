"""Korean numerals with their counters, where a treebank or a parser makes two words of 10월."""

import re

from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import Tree

_DATES = ("년", "월", "일", "시", "분", "초")  # in the order in which they are said
_COUNTERS = frozenset(_DATES) | lemmas(
    "개 명 권 대 마리 번 살 세 원 장 잔 병 층 회 호 위 차 주 개월 시간 세기 년대 달러 건 곳 채 벌 점 배"
)
_DATE = re.compile(rf"\d+\+?([{''.join(_DATES)}])(\+|$)")


def is_counter(lemma: str) -> bool:
    return lemma.partition("+")[0] in _COUNTERS


def _is_bare_numeral(tree: Tree, number: int) -> bool:
    return tree.words[number].upos == "NUM" and "+" not in tree.words[number].lemma


def _numeral_of(tree: Tree, counter: int) -> int | None:
    """The numeral may hang on its counter, or be its head."""
    if is_counter(tree.words[counter].lemma):
        own = [each for each in tree.dependents[counter] if _is_bare_numeral(tree, each)]
        if len(own) == 1 and tree.words[own[0]].base_relation in ("nummod", "compound"):
            return own[0]
        head = tree.heads[counter]
        if (
            not own
            and counter
            and tree.words[counter].base_relation in ("flat", "clf")
            and _is_bare_numeral(tree, head)
        ):
            return head
    return None


def _unit(tree: Tree, number: int) -> int | None:
    """The rank of a part of a date or a time, the year's being 0."""
    lemma = tree.words[number].lemma
    found = _DATE.match("0" + lemma if _numeral_of(tree, number) is not None else lemma)
    return _DATES.index(found[1]) if found else None


def with_counters_placed(draft: Draft) -> tuple[int, ...]:
    """The order, with each numeral right before its counter, and the parts of a date from the largest down."""
    tree, order = draft.tree, list(draft.sequence)
    if tree.pins.places:
        return draft.sequence
    ranks = tree.ranks()
    numerals = {each: numeral for each in order if (numeral := _numeral_of(tree, each)) in order}
    for counter, numeral in numerals.items():
        moved = numeral if tree.heads[numeral] == counter else counter
        if not tree.dependents[moved] and not ranks[moved]:
            order.remove(moved)
            order.insert(order.index(counter) if moved == numeral else order.index(numeral) + 1, moved)
    units = {each: unit for each in order if (unit := _unit(tree, each)) is not None}
    for part in sorted(units, key=units.__getitem__, reverse=True):
        head = tree.heads[part]
        is_date = head in units and units[part] < units[head] and tree.words[part].base_relation in ("compound", "nmod")
        siblings = [each for each in tree.dependents[head] if units.get(each, -1) > units[part]]
        if is_date and not ranks[part]:
            phrase = [each for each in order if _is_within(tree, each, part)]
            rest = [each for each in order if each not in phrase]
            start = min(rest.index(numerals.get(each, each)) for each in [head, *siblings] if each in rest)
            if order.index(part) > order.index(rest[start]):
                order = rest[:start] + phrase + rest[start:]
    return tuple(order)


def _is_within(tree: Tree, word: int, top: int) -> bool:
    while word and word != top:
        word = tree.heads[word]
    return word == top
