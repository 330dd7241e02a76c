"""French personal pronouns. Treebanks give one lemma to many of them, and have changed it: *je* was *il*, and is *moi*.

So the form follows from the features and the relation, and the lemma only tells what these leave open.
"""

from collections.abc import Mapping, Set

from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import DEEP_RELATIONS, Tree
from imsurreal.syntax.word import Word

# By person and number: as a subject, a direct object, an indirect one, and under stress. A feminine follows a slash.
_ROLES = ("subject", "direct", "indirect", "stressed")
_FORMS = {
    ("1", "Sing"): "je me me moi",
    ("2", "Sing"): "tu te te toi",
    ("3", "Sing"): "il/elle le/la lui lui/elle",
    ("1", "Plur"): "nous nous nous nous",
    ("2", "Plur"): "vous vous vous vous",
    ("3", "Plur"): "ils/elles les leur eux/elles",
}
_IMPLIED = {
    **dict.fromkeys(["je", "me", "moi"], "Number=Sing Person=1"),
    **dict.fromkeys(["tu", "te", "toi"], "Number=Sing Person=2"),
    **dict.fromkeys(["il", "le", "lui"], "Number=Sing Person=3"),
    **dict.fromkeys(["elle", "la"], "Gender=Fem Number=Sing Person=3"),
    **dict.fromkeys(["se", "soi"], "Person=3"),
    **dict.fromkeys(["ils", "eux", "les"], "Number=Plur Person=3"),
    "elles": "Gender=Fem Number=Plur Person=3",
    "nous": "Number=Plur Person=1",
    "vous": "Number=Plur Person=2",
}
IMPLIED = {lemma: by_name(tuple(features.split())) for lemma, features in _IMPLIED.items()}
# Masculine and feminine; then the same in the plural.
AGREEING_PRONOUNS = {
    "un": "un une uns unes",
    "aucun": "aucun aucune aucuns aucunes",
    "lui-même": "lui-même elle-même eux-mêmes elles-mêmes",
}
_LEMMAS = {"1 Sing": "moi", "2 Sing": "toi", "3 Sing": "lui", "1 Plur": "nous", "2 Plur": "vous", "3 Plur": "eux"}


def lemma_for(features: Mapping[str, str]) -> str:
    """As the later releases have it."""
    if features["Person"] == "3" and features.get("Reflex"):
        return "soi"
    return _LEMMAS[f"{features['Person']} {features.get('Number', 'Sing')}"]


def is_personal(word: Word) -> bool:
    return word.upos == "PRON" and word.lemma.lower() in IMPLIED


def agreeing_form(word: Word) -> str | None:
    """Of one of AGREEING_PRONOUNS, if its features tell. As a numeral, *un* has no plural."""
    features = by_name(word.features)
    if "Gender" not in features or features.get("Person", "3") != "3":
        return None
    is_plural = features.get("Number") == "Plur" and word.upos == "PRON"
    return AGREEING_PRONOUNS[word.lemma.lower()].split()[2 * is_plural + (features["Gender"] == "Fem")]


def is_subject(word: Word) -> bool:
    plain_expletive = (word.relation == "expl" or word.added) and word.lemma.lower() in ("il", "lui", "ce")
    return word.base_relation in ("nsubj", "A1") or word.relation == "expl:subj" or plain_expletive


def personal_form(tree: Tree, number: int) -> str:
    """The form before any elision."""
    word = tree.words[number]
    lemma, given = word.lemma.lower(), by_name(word.features)
    features = IMPLIED[lemma] | given
    below = {tree.words[each].base_relation for each in tree.dependents[number]}
    role = _deep_role(tree, number) if _is_deep(word) and not _is_stressed(word, below) else role_of(word, below)
    if lemma in ("nous", "vous") and features["Person"] != "3":
        return lemma  # even in the singular, out of politeness
    if features["Person"] == "3" and (given.get("Reflex") == "Yes" or lemma == "se" or "Number" not in features):
        return "soi" if role == "stressed" else "se"
    if lemma == "il" and set(word.features) == {"Number=Sing", "Person=3"} and word.base_relation != "case":
        # In UD 2.3, only *on* lacks a gender. In a deep tree every pronoun does.
        return "il" if _is_deep(word) else "on"
    forms = _FORMS.get((features["Person"], features.get("Number", "Sing")))
    if forms is None:
        return lemma
    genders = forms.split()[_ROLES.index(role)].split("/")
    return genders[-1] if features.get("Gender") == "Fem" else genders[0]


def _is_stressed(word: Word, below: Set[str]) -> bool:
    emphasis = by_name(word.features).get("Emph")
    return emphasis == "Yes" or "case" in below or (bool(below & {"conj", "cop", "acl"}) and emphasis != "No")


def role_of(word: Word, below: Set[str]) -> str:
    """Of a pronoun in a UD tree. `below` holds the relations of its dependents."""
    lemma, features = word.lemma.lower(), by_name(word.features)
    if _is_stressed(word, below):
        return "stressed"
    if lemma == "il" or is_subject(word) or "fixed" in below:
        return "subject"
    if word.base_relation == "iobj":
        return "indirect"
    clitic = features.get("Emph") == "No" or features.get("Reflex") == "Yes" or lemma in ("le", "se")
    if word.base_relation in ("obj", "expl") or (clitic and word.base_relation != "obl"):
        return "direct"
    return "indirect" if clitic else "stressed"


def _is_deep(word: Word) -> bool:
    return word.relation in DEEP_RELATIONS or word.added


def _deep_role(tree: Tree, number: int) -> str:
    """A deep relation hides the role, as the subject of a passive is A2. An old lemma often shows it."""
    word, head = tree.words[number], tree.words[tree.heads[number]]
    lemma = word.lemma.lower()
    if head.upos == "ADP" or any(tree.words[each].upos == "ADP" for each in tree.dependents[number]):
        return "stressed"
    if lemma in ("le", "la", "les", "se"):
        return "direct"
    if word.relation == "A1" or lemma in ("je", "tu", "il", "elle", "ils", "elles"):
        return "subject"
    if head.upos not in ("VERB", "AUX"):
        return "stressed"
    return "direct" if word.relation == "A2" and lemma != "lui" else "indirect"
