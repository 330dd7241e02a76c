"""A deep tree may give a negation as the feature `Polarity=Neg`. The stages know it only as a word."""

from imsurreal.languages.base import Language
from imsurreal.syntax.pins import Pins
from imsurreal.syntax.tree import Tree, build_tree

_NEGATED = "Polarity=Neg"
_NEGATIVE_BY_NATURE = ("PART", "INTJ", "CCONJ", "DET", "PRON", "ADP")


def with_negation_words(tree: Tree, language: Language) -> Tree:
    """The tree with the language's word for *not* under each negated word that nothing else negates."""
    negated = [number for number, word in enumerate(tree.words) if _NEGATED in word.features]
    if not negated or language.negation is None:
        return tree
    lemmas = [word.lemma.lower() for word in tree.words]
    unsaid = [
        number
        for number in negated
        if tree.words[number].upos not in _NEGATIVE_BY_NATURE
        and language.negative_lemmas.isdisjoint(lemmas[each] for each in (number, *tree.dependents[number]))
    ]
    if not unsaid:
        return tree
    words = [word._replace(features=tuple(each for each in word.features if each != _NEGATED)) for word in tree.words]
    whole, numbers = build_tree([*words, *[language.negation] * len(unsaid)], [*tree.heads, *unsaid], tree.sent_id)
    return whole.with_pins(Pins(copied=frozenset(numbers[word] for word in tree.pins.copied)))
