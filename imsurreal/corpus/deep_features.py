"""The features of a deep word: its own without agreement, and those that its function words leave behind."""

from imsurreal.corpus.syntax import Node
from imsurreal.corpus.tree import Word

# Every lemma that the converter knows. UD's features do not tell these words apart; the official files do.
WORD_LISTS = {
    "kept articles": {"an", "another", "uno"},
    "kept auxiliaries": {"vouloir", "hacer"},
    "complementizers": {"that", "que"},
    "Tense=Fut": {"will", "shall", "aller"},
    "Mood=Pot": {"can", "ca", "could", "may", "might", "pouvoir", "poder"},
    "Mood=Nec": {"must", "should", "ought", "devoir", "deber"},
    "Mood=Cnd": {"would"},
    "Aspect=Perf": {"have", "avoir", "haber"},
    "Aspect=Prog": {"be", "estar"},
}
_CLAUSE_TYPES = {".": "Dec", "?": "Int", "!": "Exc", ":": "Par", "...": "Sus"}


def deep_features(node: Node) -> tuple[str, ...]:
    features = {name: value for name, value in node.features.items() if _keeps(node.upos, name, value)}
    for below in node.dependents:
        if below.base == "det" and below.removed and "Definite" in below.features:
            features["Definite"] = below.features["Definite"]
        elif below.base == "punct" and below.lemma in _CLAUSE_TYPES:
            features["ClauseType"] = _CLAUSE_TYPES[below.lemma]
    if auxiliaries := node.having("aux", "cop"):
        features |= _from_auxiliaries(node, auxiliaries)
    return tuple(sorted(f"{name}={value}" if value else name for name, value in features.items()))


def _keeps(upos: str, name: str, value: str) -> bool:
    match name:
        case "Case" | "VerbForm" | "Polarity":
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
    features = {}
    first = auxiliaries[0]
    if first.features.get("VerbForm") == "Fin":
        features["Tense"] = "Pres" if first.relation == "aux" else first.features.get("Tense", "Pres")
    for auxiliary in auxiliaries:
        if auxiliary.relation == "aux":
            for pair, lemmas in WORD_LISTS.items():
                if auxiliary.lemma in lemmas and "=" in pair:
                    name, _, value = pair.partition("=")
                    features[name] = features.get(name, "") + value if name == "Aspect" else value
        elif auxiliary.relation == "aux:pass" and not node.has("nsubj") and len(auxiliaries) == 1:
            features["Voice"] = "Pass"
    return features


def dropped_subject(node: Node) -> Word | None:
    """The unspoken pronoun of a verb that agrees with a subject and has none."""
    if node.upos not in ("VERB", "AUX") or node.has("nsubj", "csubj", "expl"):
        return None
    verb = next((n for n in (*node.having("aux"), node) if "Person" in n.features), None)
    if verb is None:
        return None
    features = [f"{name}={verb.features.get(name, '-')}" for name in ("Gender", "Number", "Person")]
    return Word("_", "PRON", "_", (*features, "PronType=Prs"), "A1", silent=True)
