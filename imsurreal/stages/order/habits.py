"""A sentence's tree as other annotators might have it. Training on these makes an orderer hold up on theirs.

Nothing here is true of one language: these are the points on which UD's treebanks differ.
"""

import random
from collections.abc import Sequence

from imsurreal.grammar.punctuation.roles import COMMAS
from imsurreal.stages.order.variants import variant_of
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.marks import with_marks
from imsurreal.syntax.tree import Tree, build_tree
from imsurreal.syntax.word import Word

_SEPARATORS = frozenset([",", ";", ":", "-", "--", "–", "—", "/", "、", "，", "،"])
_REHANG_CHANCE = 0.6  # for each kind of mark
_ON_HOST = 0.45  # then, that all of the kind hang on the lowest word above both their neighbours
_ASTRAY = 0.1  # else, that one hangs beside the path between its neighbours
_STRAY_COMMA = 0.1  # that a sentence gets a comma that belongs nowhere

_RELABEL_CHANCE = 0.12  # for each of these relations, that it has one of the other names throughout the sentence
_OTHER_NAMES = {
    "amod": ("acl",),  # of a verb only
    "appos": ("nmod",),
    "ccomp": ("parataxis",),
    "compound": ("nmod",),
    "compound:prt": ("advmod",),
    "det:predet": ("det", "amod"),
    "flat": ("nmod", "appos"),
    "nmod:desc": ("nmod", "compound"),
    "nmod:poss": ("det", "nmod"),
    "obl": ("nmod",),
    "xcomp": ("ccomp", "advcl"),
}
_NAMELESS_CHANCE = 0.01  # for a word, that its relation is `dep`, as where a parser gives up
_NAMELESS_ASIDE_CHANCE = 0.3  # the same for a phrase in brackets
_DISSOLVE_CHANCE = 0.4  # that the parts of a fixed expression are siblings
_MIXUP_CHANCE = 0.06  # for a small word, that it is taken for another of its group
_GROUPS = (
    {"ADP": "case", "SCONJ": "mark", "ADV": "advmod"},
    {"DET": "det", "ADJ": "amod"},
)
_ALIKE_CHANCE = 0.15  # that all auxiliaries have the features of one of them
_RESPELL_CHANCE = 0.15  # that names have lemmas in lower case; and that forms stand for lemmas


def with_other_habits(gold: Draft, rng: random.Random, *, loose_marks: bool) -> Draft:
    """The same sentence over another tree.

    For an orderer whose marks are loose, these may change too. A stray comma has no place in the order.
    """
    gold = variant_of(gold, rng) if loose_marks else gold
    tree, order = gold.tree, gold.sequence
    if len(order) < len(tree) or tree.words[-1].added:
        return gold
    words, heads = _relabelled(_respelled(gold, rng), rng), _rehung(tree, order, rng)
    _dissolve_fixed(words, heads, rng)
    _mix_up_small_words(words, tree, rng)
    if loose_marks:
        _unname_relations(words, tree, rng)
    is_marked = any(word.lin for word in words)
    if loose_marks and not is_marked and rng.random() < _STRAY_COMMA:
        commas = [word for word in words if word.lemma in COMMAS and word.relation == "punct"]
        if commas:
            words.append(commas[0])
            heads.append(rng.choice([number for number, word in enumerate(words) if word.relation != "punct"] or [0]))
    other, numbers = build_tree(words, heads, tree.sent_id)
    result = Draft(other, tuple([numbers[word] for word in order]))
    return with_marks(result) if is_marked else result


def _respelled(gold: Draft, rng: random.Random) -> list[Word]:
    words = list(gold.tree.words)
    if rng.random() < _RESPELL_CHANCE:
        words = [word._replace(lemma=word.lemma.lower()) if word.upos == "PROPN" else word for word in words]
    if rng.random() < _RESPELL_CHANCE:
        for number, form in zip(gold.sequence, gold.words):
            if words[number].upos in ("ADJ", "ADV", "AUX", "DET", "PRON"):
                words[number] = words[number]._replace(lemma=form.lower())
    return words


def _relabelled(words: list[Word], rng: random.Random) -> list[Word]:
    names = {name: rng.choice(others) for name, others in _OTHER_NAMES.items() if rng.random() < _RELABEL_CHANCE}
    return [
        word._replace(relation=names[word.relation])
        if word.relation in names and (word.relation != "amod" or word.upos == "VERB")
        else word
        for word in words
    ]


def _dissolve_fixed(words: list[Word], heads: list[int], rng: random.Random) -> None:
    """*so that* may be two marks, and *next to* an adverb and an adposition. Only the lemmas then tell their order."""
    parts = [number for number, word in enumerate(words) if word.relation == "fixed" and heads[number] > 0]
    for part in parts if parts and rng.random() < _DISSOLVE_CHANCE else ():
        if (first := heads[part]) > 0 and words[first].base_relation in ("case", "cc", "mark"):
            words[part], heads[part] = words[part]._replace(relation=words[first].relation), heads[first]
            if words[first].upos in ("ADJ", "ADV") and rng.random() < 0.5:
                words[first] = words[first]._replace(relation="advmod")


def _mix_up_small_words(words: list[Word], tree: Tree, rng: random.Random) -> None:
    """So that a lemma can overrule its tags, as in *two years ago* with *ago* for an adposition."""
    for number, word in enumerate(words):
        if number and not tree.dependents[number] and rng.random() < _MIXUP_CHANCE:
            for group in (group for group in _GROUPS if group.get(word.upos) == word.base_relation):
                upos, relation = rng.choice(list(group.items()))
                words[number] = word._replace(upos=upos, xpos="_", features=(), relation=relation)
    auxiliaries = [number for number, word in enumerate(words) if word.upos == "AUX"]
    if len(auxiliaries) > 1 and rng.random() < _ALIKE_CHANCE:
        features = words[rng.choice(auxiliaries)].features
        for number in auxiliaries:
            words[number] = words[number]._replace(xpos="_", features=features)


def _unname_relations(words: list[Word], tree: Tree, rng: random.Random) -> None:
    asides = {head for word, head in zip(words, tree.heads) if word.lemma in ("(", "[")}
    for number, word in enumerate(words):
        chance = _NAMELESS_ASIDE_CHANCE if number in asides else _NAMELESS_CHANCE
        if rng.random() < chance and number and word.relation != "punct":
            words[number] = word._replace(relation="dep")


def _rehung(tree: Tree, order: Sequence[int], rng: random.Random) -> list[int]:
    """The heads, with some kinds of mark hung anew. Brackets and quotes stay, as one would part from its fellow."""
    is_mark = [word.relation == "punct" and not below for word, below in zip(tree.words, tree.dependents)]
    present = sorted(_SEPARATORS.intersection([word.lemma for word, mark in zip(tree.words, is_mark) if mark]))
    on_host = {lemma: rng.random() < _ON_HOST for lemma in present if rng.random() < _REHANG_CHANCE}
    heads, left, waiting = list(tree.heads), -1, list[int]()
    for word in order if on_host else ():
        if not is_mark[word]:
            for mark in waiting:
                path = _path(tree, left, word)
                if on_host[tree.words[mark].lemma]:
                    heads[mark] = path[0]
                else:
                    head = rng.choice(rng.choice([path, path[:3]]))
                    beside = [each for each in (tree.heads[head], *tree.dependents[head]) if each >= 0]
                    astray = [each for each in beside if not is_mark[each]] if rng.random() < _ASTRAY else []
                    heads[mark] = rng.choice(astray or [head])
            left, waiting = word, []
        elif left >= 0 and tree.words[word].lemma in on_host:
            waiting.append(word)
    return heads


def _path(tree: Tree, left: int, right: int) -> list[int]:
    """The heads that a mark between these two words can have with no crossing arc, the highest first."""
    path = {left, right}
    while left != right:
        if left > right:  # a head's number is below its dependents'
            left = tree.heads[left]
        else:
            right = tree.heads[right]
        path |= {left, right}
    return sorted(path)
