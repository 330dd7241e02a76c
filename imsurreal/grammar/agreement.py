"""Case and agreement. UD says which word to look at, and the treebank what follows from it."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from imsurreal.grammar.counts import Habits, Tally
from imsurreal.grammar.lexicon import NOMINALS
from imsurreal.grammar.phrase import SLIPS, Phrase, bundle, unbundled
from imsurreal.grammar.subjects import AUXILIARIES, SUBJECTS

_AGREEING = ("Number", "Person", "Gender", "Case", "Animacy")
_AGREEING_CLASSES = ("VERB", "AUX", "ADJ", "DET", "NUM")
_ATTRIBUTES = ("det", "amod", "nummod")
_LEAST_USES = 5

Clue = tuple[str, str, str, str]  # the word's lemma and class; the other word's features, and what else marks it


def subject_of(predicate: Phrase) -> Phrase | None:
    """A relative pronoun stands for its antecedent."""
    for clause in predicate.upwards(("conj", "xcomp", *AUXILIARIES)):
        if subject := clause.first(*SUBJECTS) or clause.first("expl"):
            is_relative = "Rel" in subject.features.get("PronType", "") and clause.leader.base == "acl"
            return clause.leader.head if is_relative else subject
        if clause.base == "acl":
            return clause.head
    return None


def _clue(phrase: Phrase) -> Clue | None:
    if phrase.upos not in _AGREEING_CLASSES:
        return None
    leader = phrase.leader
    is_attribute = leader.base in _ATTRIBUTES
    other = leader.head if is_attribute else subject_of(phrase)
    form = bundle(phrase.features, ("VerbForm", "Mood", "Tense", "Voice"))
    word_class = f"{phrase.upos} {leader.base if is_attribute else ''} {form}"
    lemma = phrase.lemma.lower() if phrase.upos in ("AUX", "DET", "NUM") else ""
    if phrase.upos == "VERB":  # a participle may agree after one auxiliary and not after another
        lemma = " ".join(sorted(each.lemma for each in phrase.all("aux")))
    if other is None:
        return lemma, word_class, "", "alone"
    features, mark = other.features, ""
    if other.base == "csubj":
        features, mark = {}, "clause"
    elif not is_attribute and (conjuncts := other.all("conj")):
        mark = conjuncts[-1].lemmas("cc") or ","
    elif other.upos not in NOMINALS[:2] and "Number" not in features and "Person" not in features:
        whole = other.first("nmod")  # *some of the files are*
        features, mark = (whole.features, "") if whole and not is_attribute else (features, other.lemma.lower())
    return lemma, word_class, bundle(features, _AGREEING), mark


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


def learn(tally: Tally, phrases: Iterable[Phrase]) -> None:
    for phrase in phrases:
        if any(name in phrase.features for name in SLIPS):
            continue
        if phrase.upos in NOMINALS:
            tally.add("cases", [_case_bearer(phrase)], case := phrase.features.get("Case", ""))
            if case:
                tally.add("case", _case_contexts(phrase), case)
        elif clue := _clue(phrase):
            for name in _AGREEING:
                contexts = _contexts(clue, name)
                tally.add(f"agreeing {name}", contexts[:-1] if clue[-1] else contexts, phrase.features.get(name, ""))


LEAST_COUNTS = dict.fromkeys([f"agreeing {name}" for name in _AGREEING], 2)


class Agreement:
    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._agreed = lru_cache(maxsize=4096)(self._find_agreed)

    def add_case(self, phrase: Phrase) -> None:
        if phrase.upos not in NOMINALS or "Case" in phrase.features:
            return
        own = self._habits.answers("cases", _case_bearer(phrase))
        if next(iter(own), ""):
            usual = self._habits.answers("case", *_case_contexts(phrase), least=_LEAST_USES)
            fitting = (case for case in usual if case in own or phrase.upos != "PRON" or len(own) > 2)
            phrase.features["Case"] = next(fitting, next(iter(own)))

    def add_agreement(self, phrase: Phrase) -> None:
        if clue := _clue(phrase):
            phrase.features = {**self._agreed(clue), **phrase.features}

    def _find_agreed(self, clue: Clue) -> Mapping[str, str]:
        found = {}
        for name in _AGREEING:
            value = self._habits.usual(f"agreeing {name}", *_contexts(clue, name), least=_LEAST_USES)
            if value:
                found[name] = value
        return found
