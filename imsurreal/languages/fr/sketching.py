"""What French sketches need beyond the treebank's counts."""

import re
from collections.abc import Iterator, Mapping, Sequence

from imsurreal.languages.fr import agreement, lexicon, verbs
from imsurreal.languages.fr.function_words import add_superlative_article, complete
from imsurreal.languages.fr.pronouns import lemma_for
from imsurreal.languages.fr.word_order import TIMES, ordered
from imsurreal.languages.sketching import Listed, Nonfinite, Quoting, SketchRules
from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.phrase import Phrase

_MONTHS = lemmas("janvier février mars avril mai juin juillet août septembre octobre novembre décembre")
_SUPPLETIVE = {"bon": "meilleur", "bien": "mieux", "beaucoup": "plus", "peu": "moins"}


class FrenchSketchRules(SketchRules):
    quoting = Quoting("«", "»", ":", encloses_comma=False)

    def identify(self, word: Phrase, listed: Listed) -> bool:
        return lexicon.identify(word, listed)

    def as_listed(self, lemma: str) -> str:
        return lemma.replace("œ", "oe").replace("’", "'")

    def prepare(self, word: Phrase) -> None:
        if word.upos == "PRON" and verbs.repeats_subject(word):
            word.features["Reflex"] = "Yes"
        elif word.key in _MONTHS:  # *le 3 mai*
            word.features.setdefault("Number", "Sing")
        elif word.upos == "NOUN" and word.first("nummod") and not self.counts_as_one(word.all("nummod")[0].key):
            word.features.setdefault("Number", "Plur")

    def is_ordinary(self, word: Phrase) -> bool:
        return not (agreement.is_share(word) or word.key in TIMES or word.key in ("rien", "tout"))

    def pronoun(self, features: Mapping[str, str]) -> str:
        return lemma_for(features)

    def counts_as_one(self, numeral: str) -> bool:
        return re.fullmatch(r"[-+−]?[01]([,.]\d+)?|une?|zéro", numeral) is not None

    def ordinal_ending(self, number: int, features: Mapping[str, str]) -> str:
        ending = "e" if number != 1 else "re" if features.get("Gender") == "Fem" else "er"
        return ending + "s" * (features.get("Number") == "Plur")

    def perfect_auxiliary(self, clause: Phrase, verb: Phrase) -> str:
        return verbs.perfect_auxiliary(clause, verb)

    def shares_auxiliaries(self, clause: Phrase, first: Phrase) -> bool:
        if clause.lemmas("cc") == "ni":
            return False
        has_clitics = any(each.upos == "PRON" for verb in (clause, first) for each in verb.all("obj", "iobj", "expl"))
        is_alike = verbs.perfect_auxiliary(clause, clause) == verbs.perfect_auxiliary(first, first)
        return not first.first("aux:tense") or first.first("aux:pass") is not None or (is_alike and not has_clitics)

    def is_finite(self, clause: Phrase) -> bool | None:
        is_marked = clause.leader.lemmas("mark") in ("à", "de", "en", "pour", "sans")
        return False if is_marked and not clause.first("nsubj", "expl") else None

    def nonfinite(self, clause: Phrase, form: str, *, passive: bool) -> Nonfinite | None:
        leader = clause.leader
        marks = clause.lemmas("mark") or leader.lemmas("mark")
        if marks == "en" or form == "Ger":
            return Nonfinite({"VerbForm": "Part", "Tense": "Pres"})
        is_participle = not marks and leader.base in ("acl", "amod", "advcl") and (passive or leader.base != "acl")
        if form == "Part" or (is_participle and not form):
            return Nonfinite({"VerbForm": "Part", "Tense": "Past", "Voice": "Pass"}) if passive else None
        marker = verbs.infinitive_marker(clause)
        return Nonfinite({"VerbForm": "Inf"}, [Phrase(marker, "ADP", "mark")] if marker else [])

    def compare(self, word: Phrase, degree: str) -> bool:
        """A superlative is a comparative with the definite article."""
        del word.features["Degree"]
        if word.key in _SUPPLETIVE and not word.pinned:
            word.lemma = _SUPPLETIVE[word.key]
        elif word.key not in (*_SUPPLETIVE.values(), "pire", "moindre"):
            word.attach(Phrase("plus", "ADV", "advmod"))
        if degree == "Sup":
            add_superlative_article(word)
        return True

    def complete(self, word: Phrase, *, asked: bool) -> None:
        complete(word, asked=asked)
        relations = [each.relation for each in word.below]
        if not any(each.given and relations.count(each.relation) > 1 for each in word.below):
            return
        # A list keeps its order, so one that grammar parts must be sorted: *une petite table ronde*.
        places = {each: place for place, each in enumerate(ordered(word, asked=asked))}
        ruled = iter(sorted((each for each in word.below if each in places), key=places.__getitem__))
        word.below[:] = [next(ruled) if each in places else each for each in word.below]

    def agree(self, word: Phrase, offered: Mapping[str, str], controller: Phrase | None) -> bool:
        return agreement.agree(word, offered, controller)

    def orders(self, head: Phrase, *, asked: bool) -> Iterator[Sequence[Phrase]]:
        yield ordered(head, asked=asked)
