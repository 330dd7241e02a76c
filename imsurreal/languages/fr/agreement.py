"""The features that French words agree in. Each class shows the same ones always, so no count is needed."""

from collections.abc import Mapping

from imsurreal.languages.fr.pronouns import lemma_for
from imsurreal.syntax.phrase import Phrase

_UNMARKED = {"Gender": "Masc", "Number": "Sing", "Person": "3"}


def agree(word: Phrase, offered: Mapping[str, str], controller: Phrase | None) -> bool:
    """Give the word the features that it lacks. Return whether it is of a class that agrees."""
    form, own = word.features.get("VerbForm"), word.features
    is_reflexive = word.upos == "PRON" and "Reflex" in own
    if controller is None and (is_reflexive or word.upos == "ADJ" or _is_passive(word)):
        offered = _addressee(word)
    features = _UNMARKED | {name: value for name, value in offered.items() if "," not in value}
    if (form == "Fin" or is_reflexive) and controller and controller.key in ("nous", "vous"):
        features["Number"] = "Plur"  # even for one person
    if is_reflexive:
        if word.lemma == "soi":
            own |= {name: features[name] for name in ("Person", "Number", "Gender")}
            word.lemma = lemma_for(own if own.get("Emph") != "Yes" or not controller else {**own, "Reflex": ""})
        return True
    if word.upos in ("VERB", "AUX"):
        is_participle = form == "Part" and own.get("Tense") == "Past" and (word.upos, word.key) != ("AUX", "être")
        names = ("Person", "Number") if form == "Fin" else ("Gender", "Number") if is_participle else ()
    elif word.upos in ("ADJ", "DET") or word.key == "lequel" or (word.upos == "NUM" and word.key == "un"):
        names = ("Gender", "Number")
    else:
        return False
    if word.key == "lequel" and own.get("PronType") == "Rel":
        antecedent = next((each.head for each in word.ancestors() if each.relation == "acl:relcl"), None) or word
        own = own | {name: antecedent.features.get(name, _UNMARKED[name]) for name in names}
    word.features = {name: features[name] for name in names} | own
    if word.upos == "DET" and word.key in ("un", "du") and word.head and _loses_article(word.head):
        del word.features["Gender"]  # as the treebanks mark *de*
    return True


def is_share(word: Phrase) -> bool:
    return word.key in ("beaucoup", "peu", "plupart") or word.key.endswith("%")


def agreeing_part(share: Phrase) -> Phrase:
    """*La plupart des gens sont là*, and *la plupart sont là*."""
    whole = next((each for each in share.all("nmod", "obl") if each.lemmas("case") == "de"), None)
    return whole or (Phrase("", "NOUN", "", {"Number": "Plur"}) if share.key == "plupart" else share)


def _is_passive(word: Phrase) -> bool:
    return word.features.get("Voice") == "Pass"


def _addressee(word: Phrase) -> Mapping[str, str]:
    """What an imperative shows of its subject."""
    for clause in word.upwards(["expl", "obj", "iobj", "obl", "xcomp", "conj", "advcl"]):
        for verb in (clause, *clause.all("aux", "cop")):
            if verb.features.get("VerbForm") == "Fin":
                return {name: verb.features[name] for name in ("Person", "Number") if name in verb.features}
    return {}


def _loses_article(noun: Phrase) -> bool:
    """*Pas de pain*; but *pas un seul mot*, and *ce n'est pas un poisson*."""
    leader = noun.leader
    if leader.base != "obj" or leader.head is None or any(each.key == "seul" for each in noun.all("amod")):
        return False
    adverbs = {each.key for clause in leader.head.upwards(["xcomp"]) for each in clause.all("advmod")}
    return "ne" in adverbs and leader.head.key != "être"
