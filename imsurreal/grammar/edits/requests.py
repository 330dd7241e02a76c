"""Parts the features of an edited word into its own, which inflection says, and those that take other words to say."""

from collections.abc import Collection
from typing import NamedTuple

from imsurreal.grammar.counts import Habits
from imsurreal.grammar.edits.reading import Features, clause_of, has_tense, negations_of, outer_copula
from imsurreal.grammar.verb_forms import is_defective
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, is_finite, predicate_of

OF_CLAUSES = ("Tense", "Mood", "Aspect", "Voice", "Polarity", "ClauseType")
OF_PHRASES = {"Degree": ("ADJ", "ADV"), "Definite": ("NOUN", "PROPN")}

_NEGATIVE_BY_NATURE = ("PART", "INTJ", "CCONJ", "SCONJ", "DET", "PRON", "ADP", "ADV")


class Request(NamedTuple):
    head: Phrase
    features: Features
    is_inner: bool  # whether it is for the inner of two clauses with one head


def candidates(word: Phrase, named: Collection[str], language: Language) -> Features:
    """The features that may be requests. `named` are those that were set, and is empty if that is not known."""
    names = [*OF_CLAUSES, *(name for name, classes in OF_PHRASES.items() if word.upos in classes)]
    found = {name: word.features[name] for name in names if name in word.features and name in (named or names)}
    idle = ["Polarity"] if word.upos in _NEGATIVE_BY_NATURE and not word.first(*AUXILIARIES) else []
    if not named:
        idle += ["Tense"] if found.get("Tense") in _own_tenses(word, language) else []
        idle += ["Degree"] if found.get("Degree") == "Pos" else []  # as the *useful* of *more useful* has
        is_new = found.get("Mood") == "Cnd" or (found.get("Mood") == "Imp" and word.features.get("Person") == "3")
        idle += ["Mood"] if is_finite(word) and not is_new else []
    return {name: value for name, value in found.items() if name not in idle}


def take_request(word: Phrase, found: Features, habits: Habits, language: Language) -> Request:
    """Leave the word with the features that it had before the edit, as far as they can be told."""
    features = {name: value for name, value in found.items() if not _is_own(word, name, value, habits, language)}
    for name in features:
        del word.features[name]
    if is_finite(word) and "Mood" in features:
        word.features["Mood"] = "Ind"
    if "Tense" in features and (tenses := _own_tenses(word, language)):
        word.features["Tense"] = tenses[0]
    copula = outer_copula(head := predicate_of(word))
    return Request(head, features, copula is not None and word.place > copula.place and "ClauseType" not in features)


def _is_own(word: Phrase, name: str, value: str, habits: Habits, language: Language) -> bool:
    head, has_rules = predicate_of(word), language.editing.knows_order
    by_word = bool(habits.usual("auxiliary", f"{name}={value}"))
    if (name, value) == ("Mood", "Imp") and has_rules and head.first("nsubj"):
        return False
    if name in ("Tense", "Mood"):
        if is_finite(word):
            has_conjuncts = name == "Tense" and head.first("conj") is not None and word.relation != "aux:tense"
            return not (by_word or has_conjuncts or (word is not head and is_defective(word, habits)))
        return not (has_rules or has_tense(clause_of(head, language)))
    if name == "Polarity":
        by_word = bool(habits.usual("negation", "True") if value == "Neg" else negations_of(head, language))
    elif name == "Voice":
        by_word = by_word or (value == "Act" and head.first("aux:pass") is not None)
    elif name == "Degree":
        by_word = bool(language.degree_words)
    return not (has_rules or by_word) and value in habits.answers("value", f"{name} {word.upos}")


def _own_tenses(word: Phrase, language: Language) -> tuple[str, ...]:
    """The tense that an auxiliary or its spelling gives a participle, or both if neither tells."""
    if word.features.get("VerbForm") != "Part":
        return ()
    siblings = predicate_of(word).labelled("aux", "aux:pass", "aux:tense")
    before = [each for each in siblings if each.place < word.place]
    tense = language.editing.tense_of_participle(word, before[-1] if before else None)
    return (tense,) if tense else ("Past", "Pres")
