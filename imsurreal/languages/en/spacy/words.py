"""From the lemmas, tags and features of spaCy's English models to those of the English Web Treebank.

A verb's or noun's own features stand, and those that spaCy leaves out are added, so that an edit to one survives.
"""

import re
from collections.abc import Sequence

from imsurreal.languages.en.spacy.tags import features_of
from imsurreal.syntax.phrase import Phrase

# Forms that spaCy leaves as their own lemmas.
_CLITICS = {"n't": "not", "'m": "be", "'re": "be", "'ve": "have", "'ll": "will", "'d": "would"}
_CLITICS |= {clitic.replace("'", ""): word for clitic, word in _CLITICS.items()} | {"ca": "can", "wo": "will"}
_LEMMAS = {"an": "a", "these": "this", "those": "that", "i": "I", "me": "I", "him": "he", "us": "we", "them": "they"}
_ADDRESS = re.compile(r"https?://|www\.|[\w.-]+@[\w-]+\.\w")
_DOUBLES_CONSONANT = re.compile(r"[^aeiou]+[aeiou][bdgklmnprt]")
_UNUSED_FEATURES = ("ConjType", "PunctSide", "PunctType", "VerbType")
_PRONOUN_TYPES = {
    word: kind
    for kind, words in {
        "Dem": "this that here there now then",
        "Ind": "some any another either such something anything someone anyone somebody anybody ever sometimes "
        "somewhere anywhere",
        "Neg": "no neither none nothing nobody never nowhere",
        "Tot": "all both each every everything everyone everybody always everywhere",
    }.items()
    for word in words.split()
}
_ORDINALS = frozenset(["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"])
_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass", "csubj:outer")
_AUXILIARIES = ("aux", "aux:pass", "cop")
_GERUNDS = ("acl", "amod", "ccomp", "compound", "csubj", "nsubj", "obj", "xcomp")
_EXTERNAL_POS = {"case": "ADP", "mark": "SCONJ", "cc": "CCONJ", "advmod": "ADV"}


def mend_lemmas(sentence: Sequence[Phrase]) -> None:
    inside = False  # whether a capital would be the word's own
    for node in sentence:
        if _ADDRESS.match(node.form) and node.form.lower().startswith(node.key):  # tagged at random, plurals included
            node.lemma, node.upos, node.xpos, node.features = node.form, "PROPN", "ADD", {}
        elif node.lemma != "_":
            node.lemma = _with_capitals(_lemma(node), node, inside)
            if node.xpos == "DT" and node.form.lower() in ("these", "those"):
                node.features.setdefault("Number", "Plur")
        inside = node.upos != "PUNCT" or node.lemma in (",", "-", "/")


def _lemma(node: Phrase) -> str:
    lemma, form = node.lemma, node.form.lower()
    key = lemma.lower().replace("’", "'")
    if node.xpos == "POS":
        return "'s"
    if node.upos in ("AUX", "VERB", "PART") and key in _CLITICS:
        return _CLITICS[key]
    if node.xpos == "VBZ" and (key in ("'s", "'", "s") or (key == "be" and form in ("'s", "’s"))):
        return "have" if node.relation == "aux" and node.head and node.head.xpos == "VBN" else "be"
    if node.upos in ("DET", "PRON"):
        return "we" if key == "'s" else _LEMMAS.get(key, key)
    if node.upos == "PUNCT" and lemma in ('"', "'", "-") and not any(map(str.isalnum, form)) and form != "_":
        return node.form  # spaCy gives every quote and dash one lemma
    if node.upos == "ADJ" and key == "well" and form in ("better", "best"):
        return "good"
    if node.upos == "VERB" and _DOUBLES_CONSONANT.fullmatch(key) and form in (key + "ed", key + "ing", key + "es"):
        return lemma + "e"  # *hoping* is not from *hop*
    return lemma


def _with_capitals(lemma: str, node: Phrase, inside: bool) -> str:
    """spaCy lowers every lemma but a name's. UD keeps the capitals of *Dutch* and *TV*."""
    stem = node.form[: len(lemma)]
    if node.upos in ("ADJ", "NOUN", "NUM", "X") and stem.lower() == lemma and (inside or stem[1:] != lemma[1:]):
        return stem
    return lemma


def retag(sentence: Sequence[Phrase]) -> None:
    """The tree is UD's by now."""
    for node in sentence:
        node.upos = _upos(node)
        for name in _UNUSED_FEATURES:
            node.features.pop(name, None)
        if node.features.get("Aspect") == features_of(node.xpos).get("Aspect"):  # any other was asked for
            node.features.pop("Aspect", None)
        if node.upos in ("PRON", "DET", "ADV"):
            _describe_pro_form(node)
        elif node.upos == "NUM":
            node.features.setdefault("NumForm", "Word" if node.lemma.isalpha() else "Digit")
        elif node.upos == "ADJ" and node.key in _ORDINALS:
            node.features |= {"NumForm": "Word", "NumType": "Ord"}
        if node.labelled("fixed"):
            node.features["ExtPos"] = _EXTERNAL_POS.get(node.relation, "ADP" if node.upos == "ADP" else "PRON")
    for node in sentence:
        if node.upos in ("VERB", "AUX"):
            _describe_verb(node)


def _upos(node: Phrase) -> str:
    if node.xpos == "WRB":
        return "ADV"
    if node.xpos in ("IN", "TO") and node.relation == "case":
        return "ADP"
    if node.xpos == "IN" and node.relation == "mark" and not node.labelled("fixed"):
        return "SCONJ"
    if node.upos == "PRON" and node.relation in ("det", "det:predet"):
        return "DET"
    if node.upos == "PRON" and node.xpos == "DT" and node.key not in ("this", "that"):
        return "DET"
    if node.upos == "PUNCT" and node.relation == "discourse":
        return "SYM"
    if node.upos == "AUX" and node.key in ("be", "have", "do", "get") and node.relation not in _AUXILIARIES:
        return "VERB" if node.key != "be" or node.labelled("expl") else "AUX"
    if node.upos == "VERB" and node.relation in _AUXILIARIES:
        return "AUX"
    return node.upos


def _describe_pro_form(node: Phrase) -> None:
    features = node.features
    if node.xpos in ("WDT", "WP", "WP$", "WRB"):
        clauses = (
            above for above in node.ancestors() if above.relation not in ("obl", "nmod", "obj", "nsubj", "xcomp")
        )
        is_relative = node.key == "that" or any(each.relation == "acl:relcl" for each in (node, next(clauses, node)))
        features["PronType"] = "Rel" if is_relative else "Int"
    elif node.xpos == "PRP$":
        features.setdefault("Case", "Gen")
    elif node.xpos == "PRP":
        if node.key in ("you", "it"):
            features.setdefault("Case", "Nom" if node.relation in (*_SUBJECTS, "expl") else "Acc")
    elif node.key in _PRONOUN_TYPES and node.xpos != "EX":
        features["PronType"] = _PRONOUN_TYPES[node.key]


def _describe_verb(verb: Phrase) -> None:
    features = verb.features
    clause = verb.head if verb.head and verb.relation in _AUXILIARIES else verb
    if verb.xpos == "MD":
        features.setdefault("VerbForm", "Fin")
    elif features.get("VerbForm") == "Fin" and "Tense" in features:
        features.setdefault("Mood", "Ind")
        if verb.form.lower() == "was" and features.get("Person") == "3":
            del features["Person"]  # spaCy gives it that even after *I*
        for name, value in _agreement(verb, clause).items():
            features.setdefault(name, value)
    elif features.get("VerbForm") == "Inf" and _is_command(verb, clause):
        features |= {"Mood": "Imp", "VerbForm": "Fin"}
    elif features.get("VerbForm") == "Part" and verb is clause:
        if features.get("Tense") == "Past" and _is_passive(verb):
            features.setdefault("Voice", "Pass")
        elif features.get("Tense") == "Pres" and verb.relation in _GERUNDS and not verb.labelled(*_AUXILIARIES):
            del features["Tense"]
            features["VerbForm"] = "Ger"


def _first_conjuncts(clause: Phrase) -> list[Phrase]:
    """The clause, and the one whose subject and auxiliaries it may share."""
    return [clause, clause.head] if clause.relation == "conj" and clause.head else [clause]


def _agreement(verb: Phrase, clause: Phrase) -> dict[str, str]:
    """The subject's person and number, as far as the verb's own tag and form allow them."""
    subjects = [subject for each in _first_conjuncts(clause) for subject in each.labelled(*_SUBJECTS)]
    person, number = "3", "Sing"
    if subjects:
        subject = subjects[0]
        if subject.features.get("PronType") == "Rel" and clause.relation == "acl:relcl" and clause.head:
            subject = clause.head
        person = subject.features.get("Person", "3")
        number = "Plur" if subject.labelled("conj") else subject.features.get("Number", "Sing")
    if verb.xpos == "VBZ":
        person, number = "3", "Sing"
    elif verb.form.lower() in ("am", "'m", "’m", "m"):
        person, number = "1", "Sing"
    elif person != "2" and (verb.form.lower() in ("are", "were") or (verb.xpos == "VBP" and person == "3")):
        number = "Plur"
    return {"Person": person, "Number": number}


def _is_command(verb: Phrase, clause: Phrase) -> bool:
    for each in _first_conjuncts(clause):
        if each.labelled(*_SUBJECTS, "mark") or any(
            other.place < verb.place for other in each.labelled("aux", "aux:pass")
        ):
            return False
    return _first_conjuncts(clause)[-1].relation in ("root", "parataxis")


def _is_passive(verb: Phrase) -> bool:
    for each in _first_conjuncts(verb):
        if each.labelled("aux", "aux:pass"):
            return bool(each.labelled("aux:pass"))
    return True
