"""The small words that a French sketch leaves out, and that no count of the treebank supplies."""

from itertools import pairwise

from imsurreal.languages.fr.clitics import is_modal, is_stressed, slot_of
from imsurreal.languages.fr.lexicon import QUANTITIES
from imsurreal.languages.fr.negation import complete_negation, repeat_ni
from imsurreal.languages.fr.pronouns import lemma_for
from imsurreal.languages.fr.verbs import caused_by, needs_que
from imsurreal.languages.fr.word_order import is_subject_clitic, precedes_noun, verbs_of
from imsurreal.languages.sketching import asks
from imsurreal.syntax import tiers
from imsurreal.syntax.phrase import Phrase

_TENSES = {"Cnd": ("Pres",), "Sub": ("Pres", "Imp")}
_REPEATED = ("à", "de", "en")  # before each conjunct
_INVERTED_WITH_JE = frozenset(["aller", "avoir", "devoir", "être", "pouvoir"])  # in the present


def complete(word: Phrase, *, asked: bool) -> None:
    """Its heads are complete already."""
    if word.first("conj"):
        repeat_ni(word)
    if word.base == "dislocated" and not word.tier:  # *moi, je reste*
        word.tier = -tiers.PLACED
        word.attach(Phrase(",", "PUNCT", "punct")).tier = tiers.COMMA
    if verbs := verbs_of(word):
        _settle_verbs(word, verbs)
        _take_clitics_of_caused(word)
        complete_negation(word, verbs[0])
        _join_clause(word, verbs[0], asked=asked)
        _mark_indirect_object(word)
        if asked:
            _ask(word, verbs[0])
    if word.upos in ("NOUN", "PROPN", "PRON", "NUM"):
        _complete_nominal(word)


def add_superlative_article(word: Phrase) -> None:
    """Before its noun, an adjective makes do with the noun's: *la plus grande ville*, *la ville la plus proche*."""
    noun = word.leader.head if word.leader.base == "amod" else None
    determiner = noun.first("det") if noun else word.first("det")
    if noun and determiner and determiner.features.get("Definite") == "Ind":
        raise word.cannot("Degree=Sup", "its noun has Definite=Ind")
    for bearer in (noun,) if noun and precedes_noun(word.leader) else (word, noun):
        if bearer and not bearer.first("det"):
            bearer.attach(Phrase("le", "DET", "det", {"Definite": "Def", "PronType": "Art"}))


def _settle_verbs(clause: Phrase, verbs: list[Phrase]) -> None:
    finite = verbs[0].features
    if finite.get("Tense", "Pres") not in _TENSES.get(finite.get("Mood", ""), [finite.get("Tense", "Pres")]):
        raise clause.cannot(f"Tense={finite['Tense']}", f"it has Mood={finite['Mood']}; for a past, give Aspect=Perf")
    if finite.get("Mood") == "Imp":
        if subject := clause.first("nsubj"):
            raise clause.cannot("Mood=Imp", f"it has the subject {subject.lemma!r:.40}; give that as a vocative")
        leader = next((verb.features for verb in verbs_of(clause.leader)[:1] if clause.leader is not clause), {})
        finite.setdefault("Person", leader.get("Person", "2"))
        finite.setdefault(
            "Number", leader.get("Number", "Plur") if clause in verbs else clause.features.get("Number", "Plur")
        )
        if finite["Person"] == "3" or (finite["Person"], finite["Number"]) == ("1", "Sing"):
            raise clause.cannot(f"Person={finite['Person']}", f"an imperative with Number={finite['Number']} has none")
    _put_perfect_before_modal(clause, verbs)
    for auxiliary, governed in pairwise(verbs):
        if auxiliary.relation == "aux" and not is_modal(auxiliary):
            raise clause.cannot(f"aux {auxiliary.lemma!r:.40}", "it is no auxiliary; make it the head of an xcomp")
        if auxiliary.relation in ("aux", "aux:caus"):
            governed.features = {"VerbForm": "Inf"} | (
                governed.features if governed.upos not in ("VERB", "AUX") else {}
            )


def _put_perfect_before_modal(clause: Phrase, verbs: list[Phrase]) -> None:
    """The perfect is the usual past, so it is the modal's: *elle a dû partir*, and not *elle doit être partie*."""
    modal, *inner = verbs
    if is_modal(modal) and modal.key != "aller" and inner and inner[0].relation == "aux:tense" and not inner[0].given:
        perfect = inner[0]
        perfect.lemma, perfect.features, modal.features = "avoir", modal.features, {"Tense": "Past", "VerbForm": "Part"}
        clause.below.remove(perfect)
        clause.below.insert(clause.below.index(modal), perfect)
        verbs[:2] = perfect, modal


def _take_clitics_of_caused(clause: Phrase) -> None:
    """*Faire* and its infinitive are one verb, with one direct object: *je le lui fais lire*."""
    if (caused := caused_by(clause)) is None:
        return
    if caused.first("obj") and (agent := clause.first("obj")):
        agent.relabel("iobj")
    for word in [each for each in caused.below if slot_of(each) and "Reflex" not in each.features]:
        clause.attach(word)


def _join_clause(clause: Phrase, outer: Phrase, *, asked: bool) -> None:
    if outer.features.get("VerbForm") != "Fin":
        return
    if needs_que(clause):
        clause.all("mark")[-1].attach(Phrase("que", "SCONJ", "fixed"))
    fronted = [each for each in clause.all("nsubj", "obj", "iobj", "obl", "advmod", "nmod") if asks(each)]
    if clause.relation == "acl:relcl" and not fronted:
        if clause.first("obj") or clause.upos != "VERB":
            raise clause.cannot("acl:relcl", "give it a relative pronoun, such as où or dont")
        clause.attach(Phrase("que", "PRON", "obj", {"PronType": "Rel"}))
    for word in fronted if not asked else ():
        if word.key == "que" and word.features["PronType"] == "Int":  # *je sais ce qu'il veut*
            word.lemma = "qui" if word.base == "nsubj" else "que"
            word.attach(Phrase("ce", "PRON", "det", {"PronType": "Dem"}))
    subject = clause.first("nsubj")
    if subject and subject.key == "ce" and outer.key != "être" and not subject.below:
        subject.lemma = "cela"


def _mark_indirect_object(clause: Phrase) -> None:
    """A noun takes *à*, and so does a pronoun that cannot lean on the verb: *il me présente à elle*."""
    is_crowded = any(slot_of(each) == "me" for each in clause.all("obj", "expl"))
    for word in clause.all("iobj"):
        slot = slot_of(word)
        is_bare = slot is None and word.key not in ("dont", "où") and not word.first("case")
        if is_bare or (is_crowded and slot in ("me", "lui")):
            word.attach(Phrase("à", "ADP", "case"))


def _ask(clause: Phrase, finite: Phrase) -> None:
    """Add the pronoun that echoes a noun; or *est-ce que*, where that would be wrong or would need a name's gender."""
    subject = clause.first("nsubj")
    if (
        subject is None
        or clause.first("expl:subj")
        or (asks(clause) and clause is not finite and clause.upos != "VERB")
    ):
        return
    words = {each.key for each in clause.all("obj", "obl", "advmod") if asks(each)}
    if asks(subject):
        opening = ["est-ce", "qui"] if subject.key == "que" else []
    elif is_subject_clitic(subject):
        is_present = finite.features.get("Tense") == "Pres" and finite.features.get("Mood") == "Ind"
        opening = (
            ["est-ce", "que"] if subject.key == "moi" and is_present and finite.key not in _INVERTED_WITH_JE else []
        )
    elif "où" in words and clause.key == "être":  # *où est la gare*
        return
    elif "que" in words or subject.key == "ça" or not (features := echoed(subject)):
        opening = ["est-ce", "que"]
    else:
        clause.attach(Phrase(lemma_for(features), "PRON", "expl:subj", features))
        return
    for lemma in opening:
        clause.attach(Phrase(lemma, "PART", "mark"))


def echoed(subject: Phrase) -> dict[str, str]:
    """The features of the pronoun that stands for a subject; none if its gender is not sure."""
    conjuncts = [subject, *subject.all("conj")]
    if any(each.upos not in ("NOUN", "PRON") or each.pinned or "Gender" not in each.features for each in conjuncts):
        return {}
    if any(each.features.get("Person", "3") != "3" or each.lemmas("cc") not in ("", "et") for each in conjuncts):
        return {}
    gender = "Fem" if all(each.features["Gender"] == "Fem" for each in conjuncts) else "Masc"
    number = "Plur" if len(conjuncts) > 1 else subject.features.get("Number", "Sing")
    return {"Gender": gender, "Number": number, "Person": "3", "PronType": "Prs"}


def _complete_nominal(noun: Phrase) -> None:
    case = noun.leader.lemmas("case").rpartition(" ")[2]
    if case in _REPEATED and not noun.first("case", "cop"):
        noun.attach(Phrase(case, "ADP", "case"))
    for adverb in noun.all("advmod") if noun.upos == "NOUN" and not noun.first("det") else ():
        if adverb.key in QUANTITIES:
            adverb.attach(Phrase("de", "ADP", "fixed"))
    if noun.lemmas("case").split()[-1:] == ["de"]:  # *besoin de pommes*
        for article in noun.all("det"):
            if article.key == "du" or (article.key == "un" and noun.features.get("Number") == "Plur"):
                if article.given:
                    raise noun.cannot(f"det {article.lemma!r}", "no such article follows de; leave it out")
                article.detach()
    if noun.features.get("PronType") == "Prs" and noun.key not in ("y", "en"):
        noun.features["Emph"] = "Yes" if is_stressed(noun) else "No"
