"""A UD sentence as the later stages of a sketch model learn from it: with no more than an expanded sketch has."""

from dataclasses import replace

from imsurreal.languages.base import Language
from imsurreal.syntax.draft import Draft


def as_expanded(gold: Draft) -> Draft:
    """Without XPOS and `lin=` marks."""
    return gold.with_words([word._replace(xpos="_", lin=0) for word in gold.tree.words]).rebuilt()


def in_full(gold: Draft, language: Language) -> Draft:
    """With the full spelling of each word that has a short one."""
    words = gold.tree.words
    forms = gold.forms and tuple(language.in_full(words[word], form) for word, form in zip(gold.sequence, gold.forms))
    if forms == gold.forms or gold.contractions or not (forms and gold.spaces):
        return gold
    is_longer = [form != short for form, short in zip(forms, gold.words)]
    spaces = tuple(space or longer for space, longer in zip(gold.spaces, [*is_longer[1:], False]))
    return replace(gold, forms=forms, spaces=spaces)
