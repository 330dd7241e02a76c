"""UniMorph's tags, such as `V;IND;PST;3;SG`, as UD has them."""

import re

_PARTS_OF_SPEECH = {"N": "NOUN", "V": "VERB", "PRO": "PRON", "ART": "DET", "CONJ": "CCONJ", "COMP": "SCONJ"}
_PARTS_OF_SPEECH |= {name: name for name in ("ADJ", "ADV", "ADP", "AUX", "DET", "INTJ", "NUM", "PART", "PROPN")}
_VERB_FORMS = {"V.PTCP": "Part", "V.CVB": "Conv", "V.MSDR": "Vnoun", "NFIN": "Inf", "FIN": "Fin"}
_CASES = "NOM ACC GEN DAT INS LOC VOC ABL ERG ABS ESS COM BEN EQTV:Equ PRT:Par TRANS:Tra TERM:Ter PRIV:Abe FRML:Ess"
_LOCAL_CASES = "IN+ESS:Ine IN+ALL:Ill IN+ABL:Ela AT+ESS:Ade AT+ALL:All AT+ABL:Abl ON+ESS:Sup ON+ALL:Sbl ON+ABL:Del"
# For each feature, UniMorph's values. UD's follows a colon, unless it is the same word.
_VALUES = {
    "Animacy": "ANIM INAN HUM NHUM",
    "Aspect": "IPFV:Imp PFV:Perf PRF:Perf PROG HAB ITER PROSP",
    "Case": f"{_CASES} {_LOCAL_CASES}",
    "Definite": "DEF INDF:Ind",
    "Degree": "CMPR:Cmp SPRL:Sup",
    "Gender": "MASC FEM NEUT",
    "Mood": "IND SBJV:Sub IMP COND:Cnd OPT POT",
    "Number": "SG:Sing PL:Plur DU:Dual",
    "Person": "1 2 3",
    "Polarity": "NEG POS",
    "Tense": "PRS:Pres PST:Past FUT",
    "Voice": "ACT PASS MID",
}
_FEATURES = {
    value.partition(":")[0]: (name, value.partition(":")[2] or value.title())
    for name, values in _VALUES.items()
    for value in values.split()
}
_POSSESSOR = re.compile(r"PSS([123])([SP])")
_TAG = re.compile(r"[A-Z0-9][A-Za-z0-9.+/_{}-]*")


def from_unimorph(text: str) -> tuple[tuple[str, ...], str]:
    """The features and the UPOS. A tag that UD has no word for stays, so that the entry fits no ordinary word."""
    tags = [tag for tag in re.split(r"[;,()|]", text) if tag]
    known = [tag for tag in tags if tag in _PARTS_OF_SPEECH or tag in _VERB_FORMS]
    if not known or not all(map(_TAG.fullmatch, tags)):
        raise ValueError(f"{text[:40]!r} is neither UD features, as in Number=Plur, nor UniMorph tags, as in N;PL")
    upos, features = _PARTS_OF_SPEECH.get(known[0], "VERB"), {}
    for tag in tags:
        if tag in _VERB_FORMS:
            features["VerbForm"] = _VERB_FORMS[tag]
        elif tag in _FEATURES:
            name, value = _FEATURES[tag]
            features[name] = value
        elif possessor := _POSSESSOR.fullmatch(tag):
            features |= {"Person[psor]": possessor[1], "Number[psor]": "Sing" if possessor[2] == "S" else "Plur"}
        elif tag not in _PARTS_OF_SPEECH:
            features[f"UniMorph[{tag.lower()}]"] = "Yes"
    if upos in ("VERB", "AUX"):
        features.setdefault("VerbForm", "Fin")
        # UD gives the imperfect and the simple past as tenses, where UniMorph has a past with an aspect.
        is_finite_past = features.get("Tense") == "Past" and features["VerbForm"] == "Fin" and "Mood" in features
        if is_finite_past and features.pop("Aspect", None) == "Imp":
            features["Tense"] = "Imp"
    return tuple(sorted(f"{name}={value}" for name, value in features.items())), upos
