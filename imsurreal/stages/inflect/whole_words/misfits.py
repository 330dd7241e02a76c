"""Tells from the known forms that a parsed word was edited: its form is not that of its lemma and features.

A parser's mistake must not pass for an edit, so whatever a parser might have made of the form is let be.
"""

from collections.abc import Callable, Sequence
from unicodedata import normalize

from rapidfuzz.distance import Indel

from imsurreal.grammar.counts import Evidence
from imsurreal.languages.base import Language
from imsurreal.stages.inflect.whole_words.paradigms import Entry, Paradigms
from imsurreal.stages.inflect.whole_words.tags import SLIPS, Tag, marked_features, tag_of, upos_of
from imsurreal.syntax.features import as_features, by_name
from imsurreal.syntax.word import Word

_JOINING = ("ADP", "CCONJ", "SCONJ")
_CLASSES = ("NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "NUM", *_JOINING)  # on whose lemmas parsers agree
_SHOWN = {"NOUN": "Number", "VERB": "Tense", "AUX": "Tense", "ADJ": "Degree", "ADV": "Degree"}
_OF_CLAUSES = ("Aspect=", "ClauseType=", "Polarity=", "Tense=", "Voice=Pass")
_PREDICATES = ("VERB", "AUX", "ADJ", "NOUN", "PROPN")
_LONGEST_ENDING = 4
_KNOWN = Evidence(uses=5)  # to a parser too
_SHORTEST = 3  # letters; a shorter word may be a symbol or an abbreviation, which parsers tag at random
_ALIKE = 0.5  # the likeness of a form to its lemma, above which it may be a typo or an unknown irregular form


class Misfits:
    def __init__(
        self, paradigms: Paradigms, language: Language, lemma: Callable[[Word], str], inflect: Callable[[Word], str]
    ) -> None:
        """`lemma` gives a word's key in the paradigms, and `inflect` its likeliest form. Both are folded."""
        self._paradigms, self._language, self._lemma, self._inflect = paradigms, language, lemma, inflect
        self._seen = {(_class_of(tag), feature) for tag in paradigms.tags for feature in tag}

    def of(self, word: Word, form: str) -> list[str]:
        """The features that cannot be the form's own, and "lemma" if that cannot."""
        tag, lemma, form = tag_of(word), self._lemma(word), self._language.fold(form)
        if marked_features(tag) or not set(word.features).isdisjoint(SLIPS):
            return []
        # No parser gives a feature of the clause to a kind of word that never has it in the treebank.
        features = [each for each in tag if each.startswith(_OF_CLAUSES) and word.upos in _PREDICATES]
        names = [each.partition("=")[0] for each in features if (_class_of(tag), each) not in self._seen]
        if form == self._inflect(word):
            return names
        readings = [entry for entry in self._paradigms.entries(lemma) if entry.form == form]
        if not readings and self._is_of_another(lemma, word.upos, form):
            return [*names, "lemma"]
        return [*names, _SHOWN[word.upos]] if self._shows_otherwise(word, form, readings) else names

    def _shows_otherwise(self, word: Word, form: str, readings: Sequence[Entry]) -> bool:
        own, name = by_name(word.features), _SHOWN.get(word.upos, "")
        if own.get(name) in (None, "Ptan") or own.get("VerbForm", "Fin") != "Fin" or not form[0].isalpha():
            return False
        tags = [self._paradigms.tags[entry.tag] for entry in readings]
        if any(by_name(other).get(name) == own[name] for other in tags):
            return False
        if word.upos != "NOUN":
            return any(_class_of(other)[0] == _class_of(tag_of(word))[0] and name in by_name(other) for other in tags)
        is_plural, uses = own[name] == "Plur", sum(entry.uses for entry in readings)
        misleads = is_plural and form.endswith(self._language.plural_endings) and not _KNOWN.shows(uses, uses)
        other = word._replace(features=as_features(own | {name: "Sing" if is_plural else "Plur"}))
        is_word = len(form) >= _SHORTEST + (not readings) and normalize("NFC", form).isalpha()
        return is_word and not misleads and form == self._inflect(other)

    def _is_of_another(self, lemma: str, upos: str, form: str) -> bool:
        if lemma.isdecimal() and form.isdecimal():
            return lemma.lstrip("0") != form.lstrip("0")
        stem, entries = lemma[: max(_LONGEST_ENDING, len(lemma) - 1)], self._paradigms.entries
        if form.startswith(stem) or not normalize("NFC", form).isalpha() or len(form) == 1 or upos not in _CLASSES:
            return False
        if upos not in _JOINING and Indel.normalized_similarity(lemma, form) < _ALIKE:
            is_verb, has_all_forms = upos in ("VERB", "AUX"), any(not entry.uses for entry in entries(lemma))
            if (has_all_forms or lemma[0] != form[0]) if is_verb else len(form) >= _SHORTEST:
                return True
        stems = (form[: len(form) - cut] for cut in range(min(_LONGEST_ENDING, len(form))))
        others = (self._paradigms.tags[entry.tag] for stem in stems for entry in entries(stem) if entry.form == form)
        return bool(entries(lemma)) and upos in map(upos_of, others)


def _class_of(tag: Tag) -> tuple[str, str | None]:
    return upos_of(tag).replace("AUX", "VERB"), by_name(tag).get("VerbForm")
