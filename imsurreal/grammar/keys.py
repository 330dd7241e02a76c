"""Checks a sketch's relations and features against those that the model knows."""

from imsurreal.grammar.counts import Habits
from imsurreal.grammar.layout import LAYOUT_VALUES
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.sketch import WORD_KEYS, unknown_name
from imsurreal.syntax.subjects import SUBJECTS

# Every sketch may ask for these. Whether the model can say them is settled where they are expanded.
_COMMON_VALUES = {
    "Tense": ("Pres", "Past", "Fut"),
    "Aspect": ("Perf", "Prog"),
    "Voice": ("Act", "Pass"),
    "Polarity": ("Pos", "Neg"),
    "Mood": ("Ind", "Imp", "Cnd"),
    "ClauseType": ("Int",),
    "Definite": ("Def", "Ind"),
    "Number": ("Sing", "Plur"),
    "Degree": ("Pos", "Cmp", "Sup"),
    "NumForm": ("Word",),
    "NumType": ("Ord",),
    "Person": ("1", "2", "3"),
    "PronType": ("Prs",),
    "Reflex": ("Yes",),
    **LAYOUT_VALUES,
}
_RENAMED = {"tmod": "unmarked", "npmod": "unmarked"}  # subtypes, in UD 2.15
_SINGLE = (SUBJECTS, ("obj",), ("iobj",), ("nmod:poss",))  # a word has one of each at most
_NOT_IN_SKETCHES = ("root", "goeswith", "reparandum")


class Keys:
    def __init__(self, habits: Habits) -> None:
        self._relations = habits.answers("relation", "").keys() - set(_NOT_IN_SKETCHES)
        self._values = {name: set(values) for name, values in habits.contexts("value").items() if " " not in name}
        for name, values in _COMMON_VALUES.items():
            self._values.setdefault(name, set()).update(values)

    def check(self, phrase: Phrase) -> None:
        if phrase.head and phrase.relation not in self._relations:
            renamed = f"{phrase.base}:{_RENAMED.get(phrase.relation.partition(':')[2])}"
            if renamed not in self._relations:
                raise self._unknown(phrase.relation, phrase.head)
            phrase.relabel(renamed)
        if phrase.relation == "obl" and not phrase.first("case") and "obl:unmarked" in self._relations:
            siblings = phrase.head.below if phrase.head else []
            if sum(each.relation == "obl" for each in siblings) == 1:  # a list must stay one
                phrase.relabel("obl:unmarked")
        for role in _SINGLE if len(phrase.below) > 1 else ():
            if len(fillers := [each for each in phrase.all(*role) if not each.relation.endswith(":outer")]) > 1:
                what = f"{fillers[1].relation} {fillers[1].lemma!r:.40}"
                raise phrase.cannot(
                    what, f"it has {fillers[0].lemma!r:.40}; to join the two, make one the other's conj"
                )
        for name, given in phrase.features.items():
            if name not in self._values:
                raise self._unknown(name, phrase)
            for value in given.split(",") if name == "Aspect" else [given]:
                if value.strip() not in self._values[name]:
                    raise unknown_name(name, value, sorted(self._values[name]), f"on {phrase.lemma!r:.40}")

    def _unknown(self, key: str, phrase: Phrase) -> Exception:
        return unknown_name(
            "key", key, sorted([*WORD_KEYS, *self._values, *self._relations]), f"on {phrase.lemma!r:.40}"
        )
