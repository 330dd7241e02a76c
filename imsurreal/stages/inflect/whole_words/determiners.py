"""Agreement in a treebank whose nouns have no features: the small words around a noun tell its number and gender."""

from imsurreal.grammar.subjects import AUXILIARIES, SUBJECTS, conjunction_of
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import Tree

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_MODIFIERS = ("amod", "det", "acl")
_SHARING_A_SUBJECT = ("conj", "xcomp", "advcl", *AUXILIARIES)
_CIRCUMSTANCES = ("advmod", "obl", "nmod")
_MOST_CIRCUMSTANCES = 3


def determiner_cues(draft: Draft, place: int) -> list[str]:
    """The same number of cues for every word."""
    tree, number = draft.tree, draft.sequence[place]
    word = tree.words[number]
    predicate = tree.heads[number] if number and word.base_relation in AUXILIARIES else number
    controller, way = (number, "own") if word.upos in _NOMINAL else _controller(tree, predicate)
    lemma, sign, joined = "", "none", False
    if controller is not None:
        lemma, sign = tree.words[controller].lemma.lower(), _sign(tree, controller)
        joined = bool(conjunction_of(tree, controller))
    kind, head = word.upos, tree.words[tree.heads[predicate]].lemma.lower() if predicate else ""
    marker = _lemma_below(tree, predicate, ("mark", "case"))
    auxiliary = _lemma_below(tree, predicate, AUXILIARIES) if predicate == number else ""
    circumstances = [
        tree.words[below].lemma.lower()
        for below in tree.dependents[predicate]
        if kind in ("VERB", "AUX") and tree.words[below].base_relation in _CIRCUMSTANCES
    ]
    circumstances += [""] * _MOST_CIRCUMSTANCES
    return [
        f"sign={kind} {sign}",
        f"sign by={kind} {way} {bool(auxiliary)} {sign} {joined}",
        f"like={lemma if controller != number else ''}",
        f"like end={kind} {controller == number} {sign == 'bare'} {lemma[-2:]}",
        f"own={word.lemma.lower()} {kind}",
        f"own under={word.lemma.lower()} {word.base_relation} {auxiliary}",
        f"marker={kind} {marker} {auxiliary}",
        f"governed={kind} {head} {marker}",
        *(f"circumstance={each}" for each in sorted(circumstances, reverse=True)[:_MOST_CIRCUMSTANCES]),
    ]


def _lemma_below(tree: Tree, number: int, relations: tuple[str, ...]) -> str:
    below = map(tree.words.__getitem__, tree.dependents[number])
    return min((word.lemma.lower() for word in below if word.base_relation in relations), default="")


def _controller(tree: Tree, number: int) -> tuple[int | None, str]:
    """The noun that a word agrees with, and the last relation on the way to it."""
    way = "subject"
    while True:
        relation = tree.words[number].base_relation
        subjects = [below for below in tree.dependents[number] if tree.words[below].base_relation in SUBJECTS]
        is_relative = number and relation == "acl" and all(tree.words[each].upos == "PRON" for each in subjects)
        if subjects and not is_relative:
            return subjects[0], way
        if number and relation in _MODIFIERS:
            return tree.heads[number], relation
        if not number or relation not in _SHARING_A_SUBJECT:
            return None, relation
        number, way = tree.heads[number], relation


def _sign(tree: Tree, noun: int) -> str:
    """What the noun's determiner or numeral shows. A bare conjunct goes by the first."""
    below = [tree.words[each] for each in tree.dependents[noun]]
    signs = []
    for word in below:
        if word.base_relation == "det":
            features = by_name(word.features)
            told = f"{features['Number']} {features.get('Gender')}" if "Number" in features else None
            signs.append(told or word.lemma.lower())
    if signs:
        return min(signs, key=lambda sign: (len(sign), sign))
    if numerals := [word.lemma.lower() for word in below if word.base_relation == "nummod"]:
        return "counted" if min(numerals).isdigit() and min(numerals) != "1" else min(numerals)
    if tree.words[noun].upos == "PRON":
        return tree.words[noun].lemma.lower()
    if noun and tree.words[noun].base_relation == "conj":
        return "and " + _sign_of_first(tree, tree.heads[noun])
    return "bare"


def _sign_of_first(tree: Tree, noun: int) -> str:
    return "bare" if tree.words[noun].base_relation == "conj" else _sign(tree, noun)
