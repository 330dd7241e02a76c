"""Gives the words of a sketch their case, and those features of agreement that the treebank shows on their kind."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from imsurreal.grammar.agreement import AGREEING, Agreement, agreement_of
from imsurreal.grammar.counts import SEVERAL, TWICE, Habits, Tally
from imsurreal.grammar.phrase import SLIPS, bundle, unbundled
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import NOMINALS

_AGREEING_CLASSES = ("VERB", "AUX", "ADJ", "DET", "NUM")

Clue = tuple[str, str, str, str]  # the word's lemma and class; the other word's features, and what else marks it


def _clue(phrase: Phrase, agreement: Agreement | None) -> Clue:
    form = bundle(phrase.features, ("VerbForm", "Mood", "Tense", "Voice"))
    word_class = f"{phrase.upos} {phrase.leader.base if agreement and agreement.is_attribute else ''} {form}"
    lemma = phrase.key if phrase.upos in ("AUX", "DET", "NUM") else ""
    if phrase.upos == "VERB":  # a participle may agree after one auxiliary and not after another
        lemma = " ".join(sorted(each.lemma for each in phrase.all("aux")))
    if agreement is None:
        return lemma, word_class, "", "alone"
    mark = agreement.conjunction if agreement.sources else "clause"
    if not (mark or agreement.sources[0].upos in ("NOUN", "PROPN") or {"Number", "Person"} & agreement.features.keys()):
        mark = agreement.sources[0].key
    return lemma, word_class, bundle(agreement.features), mark


def _contexts(clue: Clue, name: str) -> list[str]:
    lemma, word_class, features, mark = clue
    value = unbundled(features).get(name, "")
    narrow = [f"{lemma} {word_class} {features} {mark}", f"{lemma} {word_class} {value} {mark}"] if lemma else []
    wide = [f"{word_class} {value} {mark}", f"{word_class.split()[0]} {_verb_form(word_class)} {value} {mark}"]
    return [*narrow, *wide, f"{word_class} {value} "] if mark else [*narrow, *wide]


def _verb_form(word_class: str) -> str:
    _, relation, form = word_class.split(" ")
    return relation + bundle(unbundled(form), ("VerbForm", "Mood"))


def _case_contexts(phrase: Phrase) -> list[str]:
    leader = phrase.leader
    slot = f"{leader.relation} {phrase.lemmas('case') or leader.lemmas('case')}"
    return [f"{slot} {leader.head.lemma if leader.head else ''}", slot, leader.base, ""]


def _case_bearer(phrase: Phrase) -> str:
    return f"PRON {phrase.lemma}" if phrase.upos == "PRON" else phrase.upos


def learn(tally: Tally, phrases: Iterable[Phrase], language: Language) -> None:
    for phrase in phrases:
        if any(name in phrase.features for name in SLIPS):
            continue
        if phrase.upos in NOMINALS:
            tally.add("cases", [_case_bearer(phrase)], case := phrase.features.get("Case", ""))
            if case:
                tally.add("case", _case_contexts(phrase), case)
        elif phrase.upos in _AGREEING_CLASSES:
            clue = _clue(phrase, agreement_of(phrase, language))
            for name in AGREEING:
                contexts = _contexts(clue, name)
                tally.add(f"agreeing {name}", contexts[:-1] if clue[-1] else contexts, phrase.features.get(name, ""))


WORTH_KEEPING = dict.fromkeys([f"agreeing {name}" for name in AGREEING], TWICE)


class FeatureFiller:
    def __init__(self, habits: Habits, language: Language) -> None:
        self._habits, self._language = habits, language
        self._agreed = lru_cache(maxsize=4096)(self._find_agreed)

    def add_case(self, phrase: Phrase) -> None:
        if phrase.upos not in NOMINALS or "Case" in phrase.features:
            return
        own = self._habits.answers("cases", _case_bearer(phrase))
        if next(iter(own), ""):
            usual = self._habits.answers("case", *_case_contexts(phrase), enough=SEVERAL)
            fitting = (case for case in usual if case in own or phrase.upos != "PRON" or len(own) > 2)
            phrase.features["Case"] = self._language.sketching.case(phrase) or next(fitting, next(iter(own)))

    def add_agreement(self, phrase: Phrase) -> None:
        if phrase.upos not in _AGREEING_CLASSES and phrase.upos != "PRON":
            return
        agreement = agreement_of(phrase, self._language)
        controller, offered = agreement[:2] if agreement else (None, {})
        if not self._language.sketching.agree(phrase, offered, controller) and phrase.upos != "PRON":
            phrase.features = {**self._agreed(_clue(phrase, agreement)), **phrase.features}

    def _find_agreed(self, clue: Clue) -> Mapping[str, str]:
        found = {}
        for name in AGREEING:
            value = self._habits.usual(f"agreeing {name}", *_contexts(clue, name), enough=SEVERAL)
            if value:
                found[name] = value
        return found
