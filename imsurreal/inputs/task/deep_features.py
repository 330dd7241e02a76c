"""The features of a deep word: its own without agreement, and those that its function words leave behind."""

import re
from functools import cache

from imsurreal.languages import LANGUAGES
from imsurreal.syntax.features import as_features
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import Word

_ARGUMENTS = ("nsubj", "csubj", "xcomp", "ccomp", "obl:arg", "obl:agent")
# Of a word's punctuation marks, the one that comes first here decides.
_CLAUSE_TYPES = {
    "Sus": re.compile(r"\.{2,6}|…+"),
    "Par": re.compile(r"[:：]"),
    "Exc": re.compile(r"[!！]{1,6}"),
    "Int": re.compile(r"[?？؟]{1,6}"),
    "Dec": re.compile(r"[.。।۔]"),
}


@cache
def lemmas_of(kind: str) -> frozenset[str]:
    """One of `Language.deep_lemmas`, from all languages at once: a file that is converted need not name its own."""
    return frozenset(
        lemma for rules in LANGUAGES.working().values() for lemma in rules.deep_lemmas.get(kind, "").split()
    )


def deep_features(node: Phrase) -> tuple[str, ...]:
    features = {name: value for name, value in node.features.items() if _keeps(node.upos, name, value)}
    if node.below:
        for below in node.all("det"):
            if is_plain_article(below) and "Definite" in below.features:
                features["Definite"] = below.features["Definite"]
        marks = [below.lemma for below in node.all("punct")]
        if kinds := [kind for kind, pattern in _CLAUSE_TYPES.items() for mark in marks if pattern.fullmatch(mark)]:
            features["ClauseType"] = kinds[0]
        if auxiliaries := node.all("aux", "cop"):
            features |= _from_auxiliaries(node, auxiliaries)
    return as_features(features)


def is_plain_article(node: Phrase) -> bool:
    """A capital in the lemma shows that the article is part of a name."""
    is_article = node.features.get("PronType") == "Art" or "Definite" in node.features
    return is_article and not node.lemma[0].isupper() and node.lemma not in lemmas_of("kept articles")


def is_plain_auxiliary(verb: Phrase) -> bool:
    return not verb.below and verb.relation != "aux:caus" and verb.lemma not in lemmas_of("kept verbs")


def _keeps(upos: str, name: str, value: str) -> bool:
    match name:
        case "Case" | "PrepCase" | "VerbForm" | "Polarity" | "Voice":
            return False
        case "Number":
            return upos in ("NOUN", "PROPN", "PRON")
        case "Gender":
            return upos in ("NOUN", "PROPN")
        case "Person":
            return upos not in ("VERB", "AUX")
        case "Mood":
            return value == "Imp"
    return True


def _from_auxiliaries(node: Phrase, auxiliaries: list[Phrase]) -> dict[str, str]:
    plain = [verb for verb in auxiliaries if verb.relation == "aux"]
    lemmas = {verb.lemma for verb in plain}

    def listed(name: str, *values: str) -> list[str]:
        return [value for value in values if lemmas & lemmas_of(f"{name}={value}")]

    features = {}
    counted = [verb for verb in auxiliaries if verb.base == "aux" or is_plain_auxiliary(verb)]
    finite = next((verb for verb in counted if verb.features.get("VerbForm") == "Fin"), None)
    if finite:
        if finite.relation == "aux" and finite.lemma in lemmas_of("Tense=Pres"):
            features["Tense"] = "Pres"
        elif "Tense" in finite.features or "Mood" not in finite.features:  # a modal has neither
            features["Tense"] = finite.features.get("Tense", "Pres")
        if listed("Tense", "Fut"):
            features["Tense"] = "Fut"
            if node.features.get("VerbForm") == "Ger":  # "will be going" has no tense in the official files
                del features["Tense"]
        if finite.relation == "aux" and node.upos not in ("VERB", "AUX") and "Person" in finite.features:
            features["Person"] = finite.features["Person"]
    elif any(verb.relation == "aux:pass" for verb in auxiliaries) and not node.first(*_ARGUMENTS):
        features["Voice"] = "Pass"
    if moods := listed("Mood", "Pot", "Nec", "Cnd"):
        features["Mood"] = moods[0]
    aspects = listed("Aspect", "Perf", "Prog")
    if aspect := "".join(aspects if "Prog" in aspects or node.features.get("VerbForm") == "Part" else []):
        features["Aspect"] = aspect
    return features


def dropped_subject(node: Phrase) -> Word | None:
    """The unspoken pronoun of a verb that agrees with a subject and has none."""
    if node.upos not in ("VERB", "AUX") or node.base == "aux" or node.first("nsubj", "csubj"):
        return None
    for verb in (node, *node.all("aux")):
        if "Person" in verb.features or (verb.features.get("VerbForm") == "Fin" and "Number" in verb.features):
            known = node.features | verb.features
            features = [f"{name}={known.get(name, '-')}" for name in ("Gender", "Number", "Person")]
            return Word("_", "PRON", "_", (*features, "PronType=Prs"), "A1", silent=True)
    return None
