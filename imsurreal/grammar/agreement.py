"""Who agrees with whom, and in what, by UD's relations. Which features a word then shows is for its treebank to say."""

from typing import NamedTuple

from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import subject_of

AGREEING = ("Number", "Person", "Gender", "Case", "Animacy")

_OF_ATTRIBUTES = ("Number", "Gender", "Case", "Animacy")
_OF_PREDICATES = ("Number", "Person", "Gender", "Animacy")
_OF_RELATIVES = ("Number", "Gender")


class Agreement(NamedTuple):
    controller: Phrase  # the word that is agreed with
    features: dict[str, str]  # that it passes on
    sources: list[Phrase]  # the words that these come from: it, its conjuncts, or the *files* of *a lot of files*
    conjunction: str = ""  # that joins several sources
    is_attribute: bool = False


def conjunction_of(word: Phrase) -> str:
    """What joins a word to its conjuncts; empty if it has none."""
    conjuncts = word.all("conj")
    return (conjuncts[-1].lemmas("cc") or ",") if conjuncts else ""


def is_attribute(word: Phrase) -> bool:
    leader = word.leader
    if word.upos in ("NOUN", "PROPN") or (word.upos == "PRON" and "Poss" in word.features):
        return False  # its features are its own, or its owner's
    return leader.base in ("det", "amod", "nummod") or (leader.relation == "nmod:poss" and word.upos in ("DET", "ADJ"))


def agreement_of(word: Phrase, language: Language) -> Agreement | None:
    features = word.features
    if is_attribute(word) and (noun := word.leader.head):
        names = ("Gender",) if noun.first("nummod:gov") else _OF_ATTRIBUTES  # such a numeral governs the rest
        return Agreement(noun, _shown(noun, names), [noun], is_attribute=True)
    if features.get("PronType") == "Rel" and word.head and word.head.base == "acl" and (noun := word.head.head):
        return Agreement(noun, _shown(noun, _OF_RELATIVES), [noun])
    if "Reflex" in features and "Poss" not in features and word.upos == "PRON":
        predicate = word.head
    else:
        predicate = word if word.upos in ("VERB", "AUX", "ADJ") else None
    subject = language.controller(word, subject_of(predicate)) if predicate else None
    return _with_subject(word, subject, language) if subject and subject is not word else None


def _with_subject(word: Phrase, subject: Phrase, language: Language) -> Agreement:
    if subject.base == "csubj":
        return Agreement(subject, {}, [])
    conjuncts, conjunction = [subject, *subject.all("conj")], conjunction_of(subject)
    if conjunction and subject in word.ancestors() and word.place <= conjuncts[-1].place:
        conjuncts, conjunction = [subject], ""  # *the bridge, which is old, and the mill*
    if conjunction and conjunction not in language.disjunctions:
        return Agreement(subject, _joint(conjuncts, language), conjuncts, conjunction)
    follows_verb = subject.head is not None and subject.head.first("expl") is not None  # *there is tea or biscuits*
    source = language.agreeing_part(conjuncts[0 if follows_verb else -1])
    is_participle = word.relation == "acl" and subject is word.head
    return Agreement(subject, _shown(source, AGREEING if is_participle else _OF_PREDICATES), [source])


def _shown(word: Phrase, names: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in word.features.items() if name in names}


def _joint(conjuncts: list[Phrase], language: Language) -> dict[str, str]:
    """Several subjects are plural, and of the lowest person among them."""
    features = {"Number": "Plur"}
    if persons := [each.features["Person"] for each in conjuncts if "Person" in each.features]:
        features["Person"] = min(persons)
    genders = {each.features.get("Gender", "") for each in conjuncts}
    gender = genders.pop() if len(genders) == 1 else language.mixed_gender if language.mixed_gender in genders else ""
    return features | ({"Gender": gender} if gender else {})
