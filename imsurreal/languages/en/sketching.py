"""What English sketches need beyond the treebank's counts."""

from collections.abc import Iterator, Mapping, Sequence

from imsurreal.languages.en import government, quantities
from imsurreal.languages.sketching import Nonfinite, Quoting, SketchRules
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import Word

# By person, number and gender: the pronoun, and its reflexive.
_PRONOUNS = {
    "1 Sing": ("I", "myself"),
    "2 Sing": ("you", "yourself"),
    "3 Sing Masc": ("he", "himself"),
    "3 Sing Fem": ("she", "herself"),
    "3 Sing Neut": ("it", "itself"),
    "1 Plur": ("we", "ourselves"),
    "2 Plur": ("you", "yourselves"),
    "3 Plur": ("they", "themselves"),
}
_VERBS = ("aux", "cop")


class EnglishSketchRules(SketchRules):
    quoting = Quoting('"', '"', ",", encloses_comma=True)
    restrictive_pronouns = frozenset(["that"])

    def prepare(self, word: Phrase) -> None:
        if word.upos in ("NOUN", "PROPN") and word.base != "compound" and (number := quantities.implied_number(word)):
            word.features.setdefault("Number", number)

    def pronoun(self, features: Mapping[str, str]) -> str | None:
        cell = f"{features['Person']} {features['Number']}"
        lemmas = _PRONOUNS.get(cell) or _PRONOUNS.get(f"{cell} {features.get('Gender')}")
        return lemmas["Reflex" in features] if lemmas else None

    def counts_as_one(self, numeral: str) -> bool:
        return quantities.is_one(numeral)

    def ordinal_ending(self, number: int, features: Mapping[str, str]) -> str:
        return "th" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")

    def is_finite(self, clause: Phrase) -> bool | None:
        return False if clause.head and clause.lemmas("mark") in ("for", "for to", "to", "without") else None

    def nonfinite(self, clause: Phrase, form: str, *, passive: bool) -> Nonfinite | None:
        return government.nonfinite(clause, form, passive=passive)

    def needs_support(self, features: Mapping[str, str]) -> bool:
        return features.get("Mood") != "Sub" or features.get("Tense") == "Past"  # *we ask that he not go*

    def case(self, nominal: Phrase) -> str | None:
        clause = nominal.leader.head
        if clause is None or nominal.leader.base != "nsubj" or not (verbs := _verbs(clause)):
            return None
        return "Nom" if verbs[0].features.get("VerbForm") == "Fin" else "Acc"  # *for him to win*

    def orders(self, head: Phrase, *, asked: bool) -> Iterator[Sequence[Phrase]]:
        if not (verbs := _verbs(head)):
            return
        expletives, subjects = head.all("expl"), head.all("nsubj", "csubj")
        negations = [each for each in head.all("advmod") if each.lemma == "not" and not each.below]
        marks = head.all("mark")
        to = [each for each in marks if each.lemma == "to" and each is marks[-1]]
        front, outer, inner = expletives or subjects, verbs[:1], verbs[1:]
        if verbs[0].features.get("VerbForm") != "Fin" or _is_bare_subjunctive(verbs[0]):
            core = [*front, *negations, *to, *verbs]
        elif asked and front and not any(map(_asks, front)):
            core = [*outer, *front, *negations, *inner]
        else:
            core = [*front, *outer, *negations, *inner]
        if head not in verbs and not _asks(head):
            core.append(head)
        objects = [each for each in (*head.all("iobj"), *head.all("obj")) if not _asks(each)]
        core += [each for each in subjects if not _asks(each)] if expletives and head.upos == "VERB" else []
        yield [*(each for each in marks if each not in to), *core, *objects, *head.all("xcomp", "ccomp")]
        if expletives:
            yield [*core[-1:], *(each for each in head.all("csubj") if each not in core)]
        for oblique in head.all("obl") if objects else ():
            yield [] if _asks(oblique) else [objects[-1], oblique]
        if objects and objects[-1].features.get("PronType") == "Prs":
            yield [objects[-1], *head.all("compound:prt")]  # *turn it off*

    def absorbs(self, left: str, word: Word) -> bool:
        return word.lemma == "'s" and word.upos == "PART" and left.replace("’", "'").endswith(("'s", "'S", "s'"))


def _verbs(clause: Phrase) -> list[Phrase]:
    """The outermost first."""
    return [*clause.all(*_VERBS), *([clause] if clause.upos in ("VERB", "AUX") else [])]


def _is_bare_subjunctive(verb: Phrase) -> bool:
    return verb.features.get("Mood") == "Sub" and verb.features.get("Tense") != "Past"


def _asks(phrase: Phrase) -> bool:
    """Whether it holds a question word or a relative pronoun, other than in a clause of its own."""
    waiting = [phrase]
    for each in waiting:
        if each.features.get("PronType") in ("Int", "Rel"):
            return True
        waiting += each.all("det", "amod", "advmod", "nmod", "nummod")
    return False
