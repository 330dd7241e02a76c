"""The regular endings of English, for names, acronyms and codes, of which a treebank inflects too few."""

import re

from imsurreal.syntax.content import is_address
from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word

# The Beatles, the Chinese, the Irish, the Dutch, the Marksmen, the Red Sox.
_PLURAL_AS_IT_STANDS = re.compile(r"([^su]s|ese|ish|French|Dutch|Welsh|Swiss|men|[Pp]eople|[Ss]ox)$")
_SIBILANT = re.compile(r"([sxz]|[cs]h)$")
_LONGEST_ACRONYM = 4  # that ends in S; a longer word in capitals is more likely a plural


def regular_form(word: Word) -> str | None:
    lemma, features = word.lemma, by_name(word.features)
    if not lemma[-1].isalnum() or is_address(lemma) or (lemma.islower() and not re.search(r"\d", lemma)):
        return None
    if word.upos in ("NOUN", "PROPN") and features.get("Number") == "Plur":
        is_plural = _PLURAL_AS_IT_STANDS.search(lemma) or (lemma[-1] == "S" and len(lemma) > _LONGEST_ACRONYM)
        return lemma if is_plural else _with_s(lemma)
    if word.upos != "VERB" or features.get("VerbForm") not in ("Fin", "Part", "Ger"):
        return None
    if features.get("Tense") == "Past":
        return None if lemma.endswith("ed") else lemma.removesuffix("e") + "ed"
    if features["VerbForm"] != "Fin":
        return None if lemma.endswith("ing") else lemma.removesuffix("e") + "ing"
    is_third = {"Number=Sing", "Person=3", "Tense=Pres"} <= set(word.features) and "Mood=Sub" not in word.features
    return _with_s(lemma) if is_third else None


def _with_s(lemma: str) -> str:
    return lemma + ("es" if _SIBILANT.search(lemma) else "s")
