"""The features of a deep word: its own without agreement, and those that its function words leave behind."""

import re

from imsurreal.syntax.linked import Node
from imsurreal.syntax.word import Word

# Every lemma that the converter knows (English, French, Spanish). The official files treat these words differently
# from others with the same UD annotation. A list named as a feature holds the auxiliaries that give it.
WORD_LISTS = {
    "kept articles": {"an", "another", "différent", "quelque", "tout", "uno"},
    "kept verbs": {"vouloir", "hacer", "seguir", "comenzar", "empezar", "dejar", "volver", "llegar", "parecer"},
    "complementizers": {"that", "que"},
    "Tense=Pres": {"be", "do", "have"},  # even in the past: the official files give "did go" and "had gone" Pres
    "Tense=Fut": {"will", "aller", "ir"},
    "Mood=Pot": {"can", "ca", "could", "may", "might", "pouvoir", "poder"},
    "Mood=Nec": {"must", "shall", "should", "ought", "devoir", "deber"},
    "Mood=Cnd": {"would"},
    "Aspect=Perf": {"have", "avoir", "être", "haber"},
    "Aspect=Prog": {"be", "estar"},
}
_ARGUMENTS = ("nsubj", "csubj", "xcomp", "ccomp", "obl:arg", "obl:agent")
# Of a word's punctuation marks, the one that comes first here decides.
_CLAUSE_TYPES = {
    "Sus": re.compile(r"\.{2,6}|…+"),
    "Par": re.compile(r"[:：]"),
    "Exc": re.compile(r"[!！]{1,6}"),
    "Int": re.compile(r"[?？؟]{1,6}"),
    "Dec": re.compile(r"[.。।۔]"),
}


def deep_features(node: Node) -> tuple[str, ...]:
    features = {name: value for name, value in node.features.items() if _keeps(node.upos, name, value)}
    if node.dependents:
        for below in node.having("det"):
            if is_plain_article(below) and "Definite" in below.features:
                features["Definite"] = below.features["Definite"]
        marks = [below.lemma for below in node.having("punct")]
        if kinds := [kind for kind, pattern in _CLAUSE_TYPES.items() for mark in marks if pattern.fullmatch(mark)]:
            features["ClauseType"] = kinds[0]
        if auxiliaries := node.having("aux", "cop"):
            features |= _from_auxiliaries(node, auxiliaries)
    return tuple(sorted(f"{name}={value}" if value else name for name, value in features.items()))


def is_plain_article(node: Node) -> bool:
    """A capital in the lemma shows that the article is part of a name."""
    return node.is_article and not node.lemma[0].isupper() and node.lemma not in WORD_LISTS["kept articles"]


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


def _from_auxiliaries(node: Node, auxiliaries: list[Node]) -> dict[str, str]:
    plain = [verb for verb in auxiliaries if verb.relation == "aux"]
    lemmas = {verb.lemma for verb in plain}

    def listed(name: str) -> list[str]:
        prefix = name + "="
        return [key.removeprefix(prefix) for key in WORD_LISTS if key.startswith(prefix) and lemmas & WORD_LISTS[key]]

    features = {}
    finite = next((verb for verb in auxiliaries if verb.is_finite and (verb.removed or verb.base == "aux")), None)
    if finite:
        if finite.relation == "aux" and finite.lemma in WORD_LISTS["Tense=Pres"]:
            features["Tense"] = "Pres"
        elif "Tense" in finite.features or "Mood" not in finite.features:  # a modal has neither
            features["Tense"] = finite.features.get("Tense", "Pres")
        if "Fut" in listed("Tense"):
            features["Tense"] = "Fut"
            if node.features.get("VerbForm") == "Ger":  # "will be going" has no tense in the official files
                del features["Tense"]
        if finite.relation == "aux" and node.upos not in ("VERB", "AUX") and "Person" in finite.features:
            features["Person"] = finite.features["Person"]
    elif any(verb.relation == "aux:pass" for verb in auxiliaries) and not node.has(*_ARGUMENTS):
        features["Voice"] = "Pass"
    if moods := listed("Mood"):
        features["Mood"] = moods[0]
    aspects = listed("Aspect")
    if aspect := "".join(aspects if "Prog" in aspects or node.features.get("VerbForm") == "Part" else []):
        features["Aspect"] = aspect
    return features


def dropped_subject(node: Node) -> Word | None:
    """The unspoken pronoun of a verb that agrees with a subject and has none."""
    if node.upos not in ("VERB", "AUX") or node.base == "aux" or node.has("nsubj", "csubj"):
        return None
    for verb in (node, *node.having("aux")):
        if "Person" in verb.features or (verb.is_finite and "Number" in verb.features):
            known = node.features | verb.features
            features = [f"{name}={known.get(name, '-')}" for name in ("Gender", "Number", "Person")]
            return Word("_", "PRON", "_", (*features, "PronType=Prs"), "A1", silent=True)
    return None
