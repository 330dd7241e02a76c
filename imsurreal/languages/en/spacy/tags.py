"""spaCy's English models derive a word's features from its Penn tag, so where the two differ a user has set one."""

from collections.abc import Mapping

from imsurreal.syntax.features import by_name, split_features

_FEATURES = {
    "NN": "Number=Sing",
    "NNS": "Number=Plur",
    "NNP": "Number=Sing",
    "NNPS": "Number=Plur",
    "JJ": "Degree=Pos",
    "JJR": "Degree=Cmp",
    "JJS": "Degree=Sup",
    "RB": "Degree=Pos",
    "RBR": "Degree=Cmp",
    "RBS": "Degree=Sup",
    "MD": "VerbForm=Fin",
    "VB": "VerbForm=Inf",
    "VBD": "Tense=Past|VerbForm=Fin",
    "VBP": "Tense=Pres|VerbForm=Fin",
    "VBZ": "Number=Sing|Person=3|Tense=Pres|VerbForm=Fin",
    "VBG": "Aspect=Prog|Tense=Pres|VerbForm=Part",
    "VBN": "Aspect=Perf|Tense=Past|VerbForm=Part",
}
_OF_CLAUSES = ("Aspect", "ClauseType", "Polarity", "Tense", "Voice")
_GERUND = ("VerbForm", "Ger")  # that *being* has


def features_of(tag: str) -> Mapping[str, str]:
    return by_name(split_features(_FEATURES.get(tag, "_")))


def reconciled(form: str, lemma: str, tag: str, morph: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The features that the user means, and the names of those that were set. Of a tag and features that disagree,
    the one that still fits the form is the parser's."""
    implied = features_of(tag)
    stated = {name: value for name, value in morph.items() if (name, value) != _GERUND}
    differing = [name for name, value in stated.items() if implied.get(name, value) != value]
    if differing and not _fits(form.lower(), lemma.lower(), tag):
        stale = ("Aspect", "Mood", "Number", "Person", "Tense") if "VerbForm" in implied else ()
        kept = {name: value for name, value in morph.items() if name not in stale}
        return kept | dict(implied), ["VerbForm"] if "VerbForm" in differing else differing
    added = [name for name in _OF_CLAUSES if name in morph and name not in implied]
    is_predicate = bool(implied) and not tag.startswith("RB")
    return {**implied, **morph}, differing + added * is_predicate


def _fits(form: str, lemma: str, tag: str) -> bool:
    if lemma == "be" and tag in ("VBD", "VBP", "VBZ", "VBN"):
        found = {"was": "VBD", "were": "VBD", "been": "VBN"}.get(form)
        return tag == (found or ("VBZ" if form.endswith("s") else "VBP")) and form not in ("be", "being")
    if form == lemma:
        return tag in ("NN", "NNP", "JJ", "RB", "MD", "VB", "VBP")
    if tag.startswith("V"):
        return tag in (("VBG",) if form.endswith("ing") else ("VBZ",) if form.endswith("s") else ("VBD", "VBN"))
    return tag in ("NNS", "NNPS", "MD", *(("JJS", "RBS") if form.endswith("st") else ("JJR", "RBR")))
