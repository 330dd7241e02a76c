"""UniMorph's tags as UD has them: the flat ones, as in `V;PST;3;SG`, and the layers of 4.0, as in `V;PST;NOM(3,SG)`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from imsurreal.syntax.features import as_features

UNTRANSLATED = "UniMorph"  # the feature whose values are the tags that UD has no word for

_PARTS_OF_SPEECH = {"N": "NOUN", "V": "VERB", "PRO": "PRON", "ART": "DET", "CONJ": "CCONJ", "COMP": "SCONJ"}
_PARTS_OF_SPEECH |= {name: name for name in ("ADJ", "ADV", "ADP", "AUX", "DET", "INTJ", "NUM", "PART", "PROPN")}
_CASES = "NOM ACC GEN DAT INS LOC VOC ABL ALL ERG ABS ESS COM BEN EQTV:Equ PRT:Par TRANS:Tra TERM:Ter PRIV:Abe FRML:Ess"
_LOCAL_CASES = "IN+ESS:Ine IN+ALL:Ill IN+ABL:Ela AT+ESS:Ade AT+ALL:All AT+ABL:Abl ON+ESS:Sup ON+ALL:Sbl ON+ABL:Del"
# For each feature, UniMorph's values. UD's follow a colon, unless it is the same word.
_VALUES = {
    "Animacy": "ANIM INAN HUM NHUM",
    "Aspect": "IPFV:Imp PFV:Perf PRF:Perf PROG HAB ITER PROSP",
    "Case": f"{_CASES} {_LOCAL_CASES} PRP:Cau DISTR:Dis COMPV:Cmp",
    "Clusivity": "INCL:In EXCL:Ex",
    "Definite": "DEF INDF:Ind NDEF:Ind SPEC",
    "Degree": "CMPR:Cmp SPRL:Sup EQT:Equ",
    "Evident": "FH NFH",
    "Gender": "MASC FEM NEUT MASC+FEM:Com,Fem,Masc FEM+MASC:Com,Fem,Masc",  # either gender, or the common one
    "Mood": "IND SBJV:Sub IMP COND:Cnd OPT POT IRR ADM JUS QUOT:Qot PURP:Prp DEB:Nec OBLIG:Nec",
    "Number": "SG:Sing PL:Plur DU:Dual TRI PAUC GRPL",
    "Person": "0 1 2 3 4",
    "Polarity": "NEG POS",
    "Polite": "INFM FORM ELEV HUMB",
    "Reflex": "REFL:Yes",
    "Tense": "PRS:Pres PST:Past FUT",
    "VerbForm": "V.PTCP:Part V.CVB:Conv V.MSDR:Vnoun NFIN:Inf FIN",
    "Voice": "ACT PASS MID ANTIP CAUS:Cau RECP:Rcp",
}
_FEATURES = {
    value.partition(":")[0]: (name, value.partition(":")[2] or value.title())
    for name, values in _VALUES.items()
    for value in values.split()
}
# UD's layer for each argument that a verb agrees with, and for a possessor. The subject has none.
_LAYERS = {"NOM": "", "ACC": "[obj]", "DAT": "[dat]", "ERG": "[erg]", "ABS": "[abs]", "PSS": "[psor]"}
# Before 4.0 a layer was one tag, such as PSS3SF or ARGNO1P.
_FLAT_LAYER = re.compile(
    r"\b(?:ARG)?(PSS|NO|AC|DA|IO|ERG?|ABS?)(?=[1-3]|SG\b|PL\b)([1-3]?)(SG?|PL?|D|)(M|F|I|E|INFM|FORM|)\b"
)
_IN_FULL = {"NO": "NOM", "AC": "ACC", "DA": "DAT", "IO": "DAT", "ER": "ERG", "AB": "ABS", "S": "SG", "P": "PL"}
_IN_FULL |= {"D": "DU", "M": "MASC", "F": "FEM", "I": "INCL", "E": "EXCL"}
_TAG = re.compile(r"([A-Z0-9{]|non\{)[A-Za-z0-9.+/_{}-]*")


def from_unimorph(text: str) -> tuple[tuple[str, ...], str]:
    """The features and the UPOS. Alternatives, such as `NOM/ACC`, become one feature with several values."""
    tags = list(_tags(text))
    classes = [tag for tag, _ in tags if tag in _PARTS_OF_SPEECH or _FEATURES.get(tag, ("",))[0] == "VerbForm"]
    if not classes or not all(_TAG.fullmatch(tag) for tag, _ in tags) or text.count("(") != text.count(")"):
        raise ValueError(f"{text[:40]!r} is neither UD features, as in Number=Plur, nor UniMorph tags, as in N;PL")
    upos = _PARTS_OF_SPEECH.get(classes[0], "VERB")
    is_verb = upos in ("VERB", "AUX")
    # Where a word declines, NOM(PL) is its own case and number.
    agrees = is_verb and not any(tag.startswith("V.") for tag in classes)
    arguments = {layer for tag, layer in tags if agrees or layer == "PSS" or tag in ("1", "2", "3")} - {""}
    values = defaultdict[str, set[str]](set)
    for tag, layer in tags:
        if tag in _PARTS_OF_SPEECH or (tag in arguments and tag in _LAYERS):
            continue
        if (layer in arguments and layer not in _LAYERS) or not (pairs := _translated(tag)):
            values[UNTRANSLATED].add(layer if tag in _FEATURES else tag)
            continue
        for name, value in pairs:
            values[name + (_LAYERS[layer] if layer in arguments else "")].update(value.split(","))
    if is_verb:
        values.setdefault("VerbForm", {"Fin"})
        # UD has the imperfect, the simple past and the pluperfect as tenses, where UniMorph has a past with an aspect.
        is_finite_past = values.get("Tense") == {"Past"} and values["VerbForm"] == {"Fin"} and "Mood" in values
        if is_finite_past and (aspect := values.pop("Aspect", None)):
            values["Tense"] = {"Pqp" if ("PRF", "") in tags else "Imp" if aspect == {"Imp"} else "Past"}
    return as_features({name: ",".join(sorted(each)) for name, each in values.items()}), upos


def _tags(text: str) -> Iterator[tuple[str, str]]:
    """Each tag, with the one that opens the innermost brackets around it."""
    layers = [""]
    for tag, mark in re.findall(r"([^;,()|]*)([;,()|]?)", _FLAT_LAYER.sub(_as_layer, text)):
        if tag:
            yield tag, layers[-1]
        if mark == "(":
            layers.append(tag)
        elif mark == ")" and len(layers) > 1:
            layers.pop()


def _as_layer(flat: re.Match[str]) -> str:
    layer, *inner = (_IN_FULL.get(part, part) for part in flat.groups() if part)
    return f"{layer}({','.join(inner)})"


def _translated(tag: str) -> list[tuple[str, str]]:
    """UD's name and value for each part of the tag; nothing unless every part has them."""
    parts = [part for each in tag.strip("{}").split("/") for part in ([each] if each in _FEATURES else each.split("+"))]
    return [_FEATURES[part] for part in parts] if _FEATURES.keys() >= set(parts) else []
