"""Tells which word a lemma of a French sketch is. A small treebank has too few pronouns and determiners to teach it."""

import re
from collections.abc import Mapping

from imsurreal.languages.fr.clitics import ADVERBIAL, is_stressed
from imsurreal.languages.fr.determiners import DETERMINERS, possessive
from imsurreal.languages.fr.pronouns import IMPLIED, lemma_for
from imsurreal.languages.fr.verbs import lacks_reflexive, takes_subjunctive
from imsurreal.languages.sketching import Listed
from imsurreal.syntax.features import by_name, split_features
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.sketch import PRONOUN

QUANTITIES = frozenset(["assez", "autant", "beaucoup", "combien", "peu", "tant", "trop"])  # *beaucoup de pain*

_OTHER_PRONOUNS = {
    **dict.fromkeys(["ce", "ceci", "cela", "ça"], "Gender=Masc|Number=Sing|Person=3|PronType=Dem"),
    **dict.fromkeys(["on", "quelqu'un", "quelque chose"], "Number=Sing|Person=3|PronType=Ind"),
    **dict.fromkeys(["personne", "rien"], "Gender=Masc|Number=Sing|PronType=Neg"),
    "tous": "Gender=Masc|Number=Plur|Person=3|PronType=Ind",
    **dict.fromkeys(["toutes", "certaines"], "Gender=Fem|Number=Plur|Person=3|PronType=Ind"),
    **dict.fromkeys(ADVERBIAL, "Person=3|PronType=Prs"),
}
_WH_WORDS = {
    **dict.fromkeys(["dont", "lequel", "où", "que", "qui", "quoi"], "PRON"),
    **dict.fromkeys(["combien", "comment", "pourquoi", "quand"], "ADV"),
    "quel": "DET",
}
# The forms of determiners that are no lemmas, and the lemmas that have one number.
_DETERMINER_FORMS = {
    **{row.split()[1]: (lemma, "Gender=Fem") for lemma, row in DETERMINERS.items() if row.split()[1] != lemma},
    **{row.split()[2]: (lemma, "Number=Plur") for lemma, row in DETERMINERS.items()},
    **{lemma: (lemma, "_") for lemma in (*DETERMINERS, "un", "du", "aucun", "chaque", "quel")},
    "cet": ("ce", "_"),
    "une": ("un", "Gender=Fem"),
    "des": ("un", "Number=Plur"),
    "plusieurs": ("plusieurs", "Number=Plur"),
    "quelques": ("quelque", "Number=Plur"),
}
_DETERMINER_KINDS = {
    **dict.fromkeys(DETERMINERS, "Poss=Yes|PronType=Prs"),
    "le": "Definite=Def|PronType=Art",
    "un": "Definite=Ind|PronType=Art",
    "ce": "PronType=Dem",
    "aucun": "PronType=Neg",
    "quel": "PronType=Int",
}
_TAGS = {"advmod": "ADV", "case": "ADP", "cc": "CCONJ"}
_FUNCTION_RELATIONS = ("case", "cc", "det", "fixed", "flat", "mark", "aux", "cop", "punct")
_NOMINAL_RELATIONS = ("nsubj", "obj", "iobj", "obl", "nmod", "appos", "vocative")
_NOUN_KEYS = ("Definite", "Number", "Gender")
_PRONOMINAL = re.compile(r"(se |s['’])(?=\w+(er|ir|re)$)")
_PREPOSITION = re.compile(r"(à|au|aux|de|des|du|en|pour|sans) |d['’]")
_IMPERSONAL = ("bruiner", "falloir", "grêler", "neiger", "pleuvoir")
_IL = {"Gender": "Masc", "Number": "Sing", "Person": "3", "PronType": "Prs"}
_SIDES = {"First": -1, "Last": 1}
_IDENTITY = ("Person", "Number", "Gender")


def identify(word: Phrase, listed: Listed) -> bool:
    """Give it the treebank's relation, and split it if it is several words. Return whether it is settled now."""
    is_settled = not word.pinned and (_as_pronoun(word) or _as_determiner(word) or _as_wh_word(word))
    if is_settled and word.lemma in ("dont", "en") and word.base == "nmod":  # *dont le fils*, *j'en ai trois*
        *_, clause = word.upwards(_NOMINAL_RELATIONS)
        word.hang(clause, "obl")
    if word.head:
        word.relabel(_relation(word))
    if word.base == "amod" and word.features.get("Place") in _SIDES:  # *un ancien moulin*, *un moulin ancien*
        word.side = _SIDES[word.features.pop("Place")]
    if word.base == "nummod" and _is_in_millions(word) and not word.first("fixed"):  # *deux millions d'euros*
        word.attach(Phrase("de", "ADP", "fixed"))
    if word.pinned or is_settled:
        return is_settled
    _split(word, listed)
    if word.upos == "_":
        word.upos = _TAGS.get(word.base) or _open_class(word, listed)
    if word.lemma in _IMPERSONAL and word.base not in ("xcomp", "conj") and not word.first("nsubj", "expl"):
        word.attach(Phrase("lui", "PRON", "expl:subj", _IL))
    if word.features.keys().isdisjoint(["Mood", "VerbForm"]) and word.features.get("Tense", "Pres") == "Pres":
        for mark in word.all("mark"):
            _split(mark, listed)
        is_question = any(each.lemma in _WH_WORDS for each in word.all(*_NOMINAL_RELATIONS, "advmod"))
        if word.first("nsubj", "expl") and not is_question and takes_subjunctive(word):
            word.features["Mood"] = "Sub"
    return word.base in ("case", "mark") and not word.features and word.upos != "_"


def _is_in_millions(numeral: Phrase) -> bool:
    is_spelt = numeral.features.get("NumForm") == "Word" and numeral.lemma.endswith("000000")
    return is_spelt or numeral.key.removesuffix("s").endswith(("million", "milliard"))


def _relation(word: Phrase) -> str:
    if word.relation == "expl":
        return "expl:comp" if word.key in ADVERBIAL else "expl:pv" if _may_be_reflexive(word) else "expl:subj"
    if word.relation == "aux":
        return {"avoir": "aux:tense", "être": "aux:tense", "faire": "aux:caus"}.get(word.key, "aux")
    return {"obl": "obl:mod", "flat": "flat:name", "nmod:poss": "nmod"}.get(word.relation, word.relation)


def _may_be_reflexive(word: Phrase) -> bool:
    return "Reflex" in word.features or word.features.get("Person") in ("1", "2")


def _as_pronoun(word: Phrase) -> bool:
    is_noun = "Definite" in word.features or word.first("det", "nummod", "nmod:poss")
    if word.base in _FUNCTION_RELATIONS or word.upos not in ("_", "PRON") or is_noun:
        return False
    if word.lemma == PRONOUN and word.relation != "nmod:poss":
        return False
    if word.lemma == "leur" and word.base == "iobj":
        word.lemma = "eux"
    if word.lemma in IMPLIED or word.lemma == PRONOUN:
        _as_personal(word)
    elif word.lemma in _OTHER_PRONOUNS and word.features.get("Number") != "Plur" and not word.first("amod", "nsubj"):
        word.upos = "PRON"
        word.features = by_name(split_features(_OTHER_PRONOUNS[word.lemma])) | word.features
        if word.relation == "nmod:poss" and word.lemma == "on":
            _as_possessive(word, {"Person": "3", "Number": "Sing"})
    else:
        return False
    return True


def _as_personal(word: Phrase) -> None:
    implied = IMPLIED.get(word.lemma, {"Number": "Sing"})
    is_polite = word.lemma == "vous"  # *vous êtes prête*
    for name in _IDENTITY:
        given = word.features.get(name)
        is_fixed = name in implied and word.lemma != PRONOUN and not (is_polite and name == "Number")
        if given and is_fixed and given != implied[name]:
            raise word.cannot(f"{name}={given}", f"the word is always {name}={implied[name]}")
    if word.features.keys() & {"Case", "Degree"}:
        name = min(word.features.keys() & {"Case", "Degree"})
        raise word.cannot(f"{name}={word.features[name]}", "a pronoun's form follows from its relation")
    if word.lemma in ("se", "soi"):
        word.features["Reflex"] = "Yes"
    if word.features.get("Emph") == "Yes" and not is_stressed(word):
        raise word.cannot("Emph=Yes", f"as {word.relation}, it leans on its verb; add it as dislocated")
    emphasis = "Yes" if is_stressed(word) else "No"
    features = word.features = {**implied, **word.features, "Emph": emphasis, "PronType": "Prs"}
    if "Person" not in features:
        raise word.cannot("PronType=Prs", "give its Person")
    if word.relation == "nmod:poss":
        _as_possessive(word, features | {"Number": "Plur"} if is_polite else features)
    else:
        word.lemma, word.upos = "vous" if is_polite else lemma_for(features), "PRON"


def _as_possessive(word: Phrase, owner: Mapping[str, str]) -> None:
    if word.below:
        raise word.cannot("nmod:poss", f"a possessive takes no {word.below[0].relation}; give it as nmod")
    word.lemma, word.upos, word.features = possessive(owner), "DET", {"Poss": "Yes", "PronType": "Prs"}
    word.relabel("det")


def _as_determiner(word: Phrase) -> bool:
    noun = word.head
    if noun is None or word.relation not in ("det", "nmod:poss") or word.upos not in ("_", "DET"):
        return False
    if word.lemma in QUANTITIES:
        word.upos = "ADV"
        word.relabel("advmod")
    elif word.lemma in ("tout", "tous", "toute", "toutes") and (
        "Definite" in noun.features or len(noun.all("det")) > 1
    ):
        word.upos = "ADJ"  # *tous les jours*
        word.relabel("amod")
        if word.lemma.endswith("s"):
            noun.features.setdefault("Number", "Plur")
        word.lemma = "tout"
    if word.lemma not in _DETERMINER_FORMS:
        return False
    word.lemma, shown = _DETERMINER_FORMS[word.lemma]
    for name, value in (by_name(split_features(shown)) | word.features).items():
        if name not in ("Gender", "Number"):
            raise word.cannot(f"{name}={value}", "the word has no such form; give the lemma of one that has")
        if noun.features.setdefault(name, value) != value:
            raise noun.cannot(f"{name}={noun.features[name]}", f"its determiner is {name}={value}")
    word.upos, word.features = "DET", dict(by_name(split_features(_DETERMINER_KINDS.get(word.lemma, "_"))))
    word.relabel("det")
    return True


def _as_wh_word(word: Phrase) -> bool:
    if word.lemma not in _WH_WORDS or word.base in _FUNCTION_RELATIONS:
        return False
    if word.lemma == "que" and word.base == "advmod":  # *il ne boit que de l'eau*
        word.upos = "ADV"
        return True
    if word.lemma == "lequel":
        word.features = {"Gender": "Masc", "Number": "Sing"} | word.features
    *_, clause = word.upwards([*_NOMINAL_RELATIONS, "advmod", "xcomp"])
    is_relative = clause is not word and clause.leader.relation == "acl:relcl"
    word.upos = "ADJ" if word.lemma == "quel" else _WH_WORDS[word.lemma]
    word.features["PronType"] = "Rel" if is_relative else "Int"
    if not word.first("case") and word.lemma in ("que", "qui", "quoi") and word.base in ("nsubj", "obj"):
        word.lemma = ("qui" if word.base == "nsubj" else "que") if is_relative else word.lemma.replace("quoi", "que")
    elif word.lemma == "que" and word.first("case"):
        word.lemma = "quoi"
    return True


def _split(word: Phrase, listed: Listed) -> None:
    """Only the first word of *pomme de terre* is inflected, and only the last of *près de* joins an article."""
    if word.base not in ("case", "mark") and (reflexive := _PRONOMINAL.match(word.lemma)):
        word.lemma, word.features["Reflex"] = word.lemma[reflexive.end() :], "Yes"
    if lacks_reflexive(word):
        word.features["Reflex"] = "Yes"
    if word.features.get("Reflex") and word.lemma != PRONOUN and word.upos in ("_", "VERB"):
        if word.first("cop") or word.features.get("Voice") == "Pass" or word.first("nsubj:pass"):
            raise word.cannot("Reflex=Yes", "only an active verb can be pronominal")
        word.upos = "VERB"
        word.attach(Phrase("soi", "PRON", "expl:pv", {"PronType": "Prs", "Reflex": word.features.pop("Reflex")}))
    lemma = re.sub("^jusqu['’]", "jusque ", word.lemma) if word.base in ("case", "mark") else word.lemma
    first, _, rest = lemma.partition(" ")
    if not rest or not first.islower() or word.pinned or word.lemma == PRONOUN:
        return
    if word.base in ("case", "mark"):
        word.lemma, word.upos = first, "ADP" if word.base == "case" else "SCONJ"
        for each in rest.split():
            word.attach(Phrase(each, "SCONJ" if each == "que" else "ADP" if each in ("à", "de") else "X", "fixed"))
    elif first in listed.get("VERB", ()) and word.upos in ("_", "VERB") and not _is_nominal(word):
        word.lemma, word.upos = first, "VERB"
        word.attach(Phrase(rest, "NOUN", "obj:lvc")).pinned = True
    elif first in listed.get("NOUN", ()) and word.upos in ("_", "NOUN") and _is_nominal(word):
        word.lemma, word.upos = first, "NOUN"
        is_adjective = not _PREPOSITION.match(rest) and " " not in rest
        is_adjective = is_adjective and any(each in listed.get("ADJ", ()) for each in (rest, rest[:-1], rest[:-2]))
        word.attach(Phrase(rest, "ADJ" if is_adjective else "NOUN", "amod" if is_adjective else "flat:name")).side = 1
        word.below[-1].pinned = not is_adjective


def _is_nominal(word: Phrase) -> bool:
    has_keys = not word.features.keys().isdisjoint(_NOUN_KEYS) and not word.first("cop")
    return word.leader.base in _NOMINAL_RELATIONS or "Definite" in word.features or bool(word.first("det")) or has_keys


def _open_class(word: Phrase, listed: Listed) -> str:
    """The tag, where the dictionary and the word's place leave no doubt. A plural is given its lemma."""
    lemma, nouns = word.lemma, listed.get("NOUN", ())
    is_bare = "Definite" not in word.features and not word.first("det", "case", "nummod", "nmod:poss", "amod")
    is_verbal = not word.features.keys().isdisjoint(["Voice", "VerbForm"]) or lemma in listed.get("VERB", ())
    is_predicate = word.leader.first("cop") and word.base != "amod" and (word.first("cop") or not word.first("nsubj"))
    may_qualify = lemma in listed.get("ADJ", ()) or (lemma.islower() and lemma not in nouns and lemma[-1] in "éiust")
    if is_bare and may_qualify and (is_predicate or (word.leader.base in ("amod", "xcomp") and not is_verbal)):
        return "ADJ"
    if word.leader.base in _NOMINAL_RELATIONS or not is_bare:
        is_known = any(lemma in lemmas for lemmas in listed.values())
        if not is_known and lemma[-1] in "sx" and lemma[:-1] in nouns:
            word.lemma, word.features = lemma[:-1], {"Number": "Plur"} | word.features
        if not is_bare and (word.lemma in nouns or word.lemma != lemma) and not word.first("obj", "iobj"):
            return "NOUN"
    return "_"
