"""Finding a predicate's subject, in a UD tree, a deep tree or a sketch."""

from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import ADDED

SUBJECTS = ("nsubj", "csubj")
AUXILIARIES = ("aux", "cop")
NOMINALS = ("NOUN", "PROPN", "PRON")

_SHARING = frozenset(["conj", "xcomp", "advcl", "LIST", "A2", "A3"])  # these may do without a subject of their own
_DESCRIBING = frozenset(["acl", "A1INV", "A2INV"])  # these are said of their head


def predicate_of(word: Phrase) -> Phrase:
    """The head of an auxiliary, or of a word that was added to a deep tree. Any other word is its own."""
    return word.head if word.head and (word.base in AUXILIARIES or word.relation == ADDED) else word


def is_finite(verb: Phrase) -> bool:
    return verb.features.get("VerbForm", "Fin" if "Mood" in verb.features else "") == "Fin"


def finite_verb(clause: Phrase) -> Phrase | None:
    return next(filter(is_finite, (clause, *clause.all(*AUXILIARIES))), None)


def subject_of(word: Phrase) -> Phrase | None:
    """What a predicate or its auxiliary is said of, be it in a clause further up, as in *I asked HIM to STAY*.

    A relative pronoun stands for its antecedent.
    """
    for clause in predicate_of(word).upwards(_SHARING):
        head = clause.head
        if subject := _own_subject(clause, word):
            return _antecedent(subject, clause) or subject
        if head is None or (clause.base == "advcl" and finite_verb(clause)):
            break
        if clause.base in _DESCRIBING or (clause.base == "AM" and head.upos in (*NOMINALS, "NUM")):
            return head
        if clause.base == "xcomp" and (target := head.first("obj")) and "Reflex" not in target.features:
            return target
    return None


def _own_subject(clause: Phrase, word: Phrase) -> Phrase | None:
    if subjects := clause.all("expl:subj") or clause.all(*SUBJECTS):
        is_outer = word.base == "cop"  # *the trouble IS that they left*
        return next((each for each in subjects if each.relation.endswith(":outer") == is_outer), subjects[0])
    for each in clause.all("expl"):
        if "Reflex" not in each.features and each.features.get("Case", "Nom") == "Nom" and each.relation == "expl":
            return each
    # In a deep tree it is the first argument, or the second if that stands first, as in a passive. It has no marker.
    arguments = clause.all("A1")
    if clause.relation != "A1INV":
        arguments += [each for each in clause.all("A2") if each.place < clause.place]
    return next((each for each in arguments if all(added.upos != "ADP" for added in each.all(ADDED))), None)


def _antecedent(subject: Phrase, clause: Phrase) -> Phrase | None:
    leader = clause.leader
    if leader.base == "acl" and subject.upos == "PRON" and not subject.features:  # some treebanks give it none
        return leader.head
    is_relative = "Rel" in subject.features.get("PronType", "")
    return leader.head if is_relative and (leader.base == "acl" or leader.base.isupper()) else None
