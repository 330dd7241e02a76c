"""Pronouns, modals and ordinals that their features spell. Treebanks differ in the lemmas that they give these."""

from functools import lru_cache
from typing import NamedTuple

from imsurreal.syntax.word import Word


class _Pronoun(NamedTuple):
    subject: str
    object: str
    before_noun: str
    alone: str
    reflexive: str


_PRONOUNS = {
    lemma: pronoun
    for pronoun in (
        _Pronoun("I", "me", "my", "mine", "myself"),
        _Pronoun("you", "you", "your", "yours", "yourself"),
        _Pronoun("he", "him", "his", "his", "himself"),
        _Pronoun("she", "her", "her", "hers", "herself"),
        _Pronoun("it", "it", "its", "its", "itself"),
        _Pronoun("we", "us", "our", "ours", "ourselves"),
        _Pronoun("they", "them", "their", "theirs", "themselves"),
        _Pronoun("who", "whom", "whose", "whose", ""),
    )
    for lemma in (pronoun.subject.lower(), pronoun.object)
}
_PAST_MODALS = {"can": "could", "may": "might", "shall": "should", "will": "would"}
MODALS = frozenset([*_PAST_MODALS, *_PAST_MODALS.values(), "must", "ought"])
_TEENS = ("thir", "four", "fif", "six", "seven", "eigh", "nine")
_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"},
    **{number: f"{number}th" for number in ("four", "six", "seven", "ten", "eleven", "hundred", "thousand")},
    **{f"{stem}teen": f"{stem}teenth" for stem in _TEENS},
    **{f"{stem}ty": f"{stem}tieth" for stem in ("twen", "for", *_TEENS)},
    "twelve": "twelfth",
}
_ODD = ("Abbr=", "Style=")  # these ask for another spelling
_WITHOUT_NOUN = ("ccomp", "iobj", "nmod", "nsubj", "nsubj:pass", "obj", "obl", "root", "xcomp")


@lru_cache(maxsize=4096)
def small_word_form(word: Word, form: str) -> str:
    """`form`, unless it leaves out what the word's features say, or says what they do not."""
    lemma, features = word.lemma.lower(), word.features
    if word.upos in ("PRON", "DET") and lemma in _PRONOUNS:
        return _pronoun_form(_PRONOUNS[lemma], word, form)
    if word.upos == "PRON" and lemma in ("one", "other") and "Number=Plur" in features:
        return word.lemma + "s"
    if word.upos in ("AUX", "VERB") and lemma in MODALS:
        if word.upos == "AUX" and "Tense=Past" in features:
            return _PAST_MODALS.get(lemma, word.lemma)
        return word.lemma if lemma == "ought" else form
    return _ORDINALS.get(lemma, form) if "NumType=Ord" in features and form == word.lemma else form


def _pronoun_form(pronoun: _Pronoun, word: Word, form: str) -> str:
    features, own = word.features, form.lower()
    if pronoun.reflexive and ("Reflex=Yes" in features or "PronType=Emp" in features):
        if "sel" in own:
            return form
        return "yourselves" if pronoun.subject == "you" and "Number=Plur" in features else pronoun.reflexive
    if "Poss=Yes" in features:
        if own == pronoun.before_noun and word.relation in ("obj", "obl"):
            return pronoun.alone
        if own in (pronoun.before_noun, pronoun.alone) or any(each.startswith(_ODD) for each in features):
            return form
        return pronoun.alone if word.relation in _WITHOUT_NOUN else pronoun.before_noun
    is_object = word.lemma.lower() == pronoun.object != pronoun.subject and "Case=Nom" not in features
    return word.lemma if is_object and features and word.relation != "nmod:poss" else form
