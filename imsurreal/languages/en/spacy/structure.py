"""From the heads and labels of spaCy's English models to those of UD. Each step takes the words left to right."""

import re
from collections.abc import Sequence

from imsurreal.languages.en.spacy.phrases import join_fixed_expressions, rehang_amounts, rehang_names, rehang_numbers
from imsurreal.syntax.phrase import Phrase, top_down

# Labels that need only another name.
_RENAMED = {
    "acomp": "xcomp",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "parataxis",
    "neg": "advmod",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM", "DET", "X")
_VERBAL = ("VERB", "AUX")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_FINITE = ("VBD", "VBP", "VBZ", "MD")
_REPORTING = """add admit agree announce answer argue ask believe claim comment complain conclude continue cry declare
    exclaim explain guess hope insist know mean note observe read recall remark reply report say shout state suggest
    suppose tell think warn whisper wonder write"""
_REPORTING_VERBS = frozenset(_REPORTING.split())
_PLACES = ("here", "there", "where", "how", "why", "when", "away", "back", "out", "in", "up", "down", "over", "off")
_EMOTICON = re.compile(r"[:;=]-?[()DPp]+")


def restructure(sentence: Sequence[Phrase]) -> None:
    join_fixed_expressions(sentence)
    rehang_numbers(sentence)
    rehang_amounts(sentence)
    rehang_names(sentence)
    for step in (_demote_preposition, _unchain_run_on, _raise_subject):
        for node in reversed(top_down(sentence)):
            step(node)
    for node in sentence:
        _label_by_head(node)  # before a predicate, which may be a noun, takes over the modifiers of its copula
    for node in reversed(top_down(sentence)):
        _demote_copula(node)
    _flatten_coordination(sentence)
    for node in sentence:
        node.relabel(_final_label(node))


def _demote_preposition(node: Phrase) -> None:
    """*on the mat*, *by leaving*, *from under the bed*."""
    complements = node.labelled("pobj") or node.labelled("pcomp")
    if not complements and node.relation == "prep":  # *for sure*, *until then*, *out of town*
        complements = [word for word in node.labelled("amod", "advmod", "prep") if word.place > node.place][:1]
    if not complements:
        return
    complement = complements[0]
    if complement.place < node.place and node.head and node.head.place > complement.place:
        # *Who did you talk to?* UD's crossing arc would come out as *Who to did you talk?*, so both hang from the verb.
        complement.hang(node.head, "prep")
        return
    is_clause = complement.relation == "pcomp" and complement.upos in _VERBAL
    if node.relation in ("prep", "agent", "dative", "advmod", "prt"):
        if is_clause:
            node.relabel("clause")
        elif node.relation != "agent":
            node.relabel("prep")
    for further in complements[1:]:
        further.relabel("conj" if node.labelled("cc") else "appos")
    complement.replace_head("mark" if is_clause else "case")


def _unchain_run_on(node: Phrase) -> None:
    """Of clauses that stand side by side, spaCy makes the last the head, and UD the first."""
    earlier = [clause for clause in node.labelled("ccomp") if clause.place < node.place]
    if not earlier or (node.key in _REPORTING_VERBS and len(earlier) == len(node.labelled("ccomp", "dobj", "xcomp"))):
        return
    first = earlier[0]
    first.hang(node.head, node.relation)
    for other in list(node.below):
        if other.place < first.place:
            other.hang(first)
    for clause in (*earlier[1:], node):
        clause.hang(first, "parataxis")


def _raise_subject(node: Phrase) -> None:
    """In *let me know* and *made it easy*, UD has an object and a clause with no subject."""
    verb, subjects = node.head, node.labelled("nsubj", "nsubjpass")
    if node.relation != "ccomp" or not verb or verb.upos != "VERB" or not subjects or node.labelled("mark"):
        return
    if node.place > verb.place and not _is_finite(node) and not verb.labelled("dobj"):
        subjects[0].hang(verb, "dobj")
        node.relabel("xcomp")


def _is_finite(clause: Phrase) -> bool:
    return any(verb.xpos in _FINITE for verb in (clause, *clause.labelled("aux", "auxpass")))


def _label_by_head(node: Phrase) -> None:
    """UD tells what modifies a noun from what modifies a predicate."""
    in_nominal = node.head is not None and node.head.upos in _NOMINAL
    if node.relation in ("prep", "pobj", "pcomp"):
        node.relabel("nmod" if in_nominal else "obl")
    elif node.relation == "agent":
        node.relabel("obl:agent")
    elif node.relation == "clause":
        node.relabel("acl" if in_nominal else "advcl")
    elif node.relation == "npadvmod":
        node.relabel("nmod:unmarked" if in_nominal else "obl:unmarked")
    elif node.relation == "nmod" and node.head and node.place < node.head.place and not node.labelled("case"):
        node.relabel("compound")
    elif node.relation == "dobj" and node.upos == "ADJ" and node.head and node.head.labelled("dobj")[0] is not node:
        node.relabel("xcomp")
    elif node.relation == "dative" and node.upos == "ADP":
        node.relabel("obl")


def _demote_copula(node: Phrase) -> None:
    if node.key != "be" or node.upos not in _VERBAL:
        return
    if node.labelled("expl"):  # *there is a cat*
        for pivot in node.labelled("attr")[:1]:
            pivot.relabel("nsubj")
        return
    if not (predicate := _predicate_of(node)):
        return
    subjects = node.labelled(*_SUBJECTS)
    if predicate.relation in ("ccomp", "xcomp", "advcl"):  # *the plan is to leave*
        if node.labelled("neg"):
            return  # the negation would pass for the inner clause's
        for subject in subjects:
            subject.relabel(subject.relation.removesuffix("pass") + ":outer")
    elif subjects and subjects[0].key == "it":  # *it is hard to say*
        for clause in [clause for clause in node.labelled("ccomp", "xcomp") if clause.place > predicate.place][:1]:
            subjects[0].relabel("expl")
            clause.relabel("csubj")
    if predicate.upos not in _VERBAL:
        for other in node.labelled("attr", "acomp"):
            if other is not predicate:
                other.relabel("obl:unmarked" if node.labelled(*_SUBJECTS) else "nsubj")
    predicate.replace_head("cop")


def _predicate_of(copula: Phrase) -> Phrase | None:
    if complements := copula.labelled("acomp") or copula.labelled("attr"):
        return complements[0]
    later = [node for node in copula.labelled("obl", "ccomp", "xcomp") if node.place > copula.place]
    places = [node for node in copula.labelled("advmod") if node.key in _PLACES]
    candidates = [node for node in places if node.place > copula.place] + later
    if candidates:
        return min(candidates, key=lambda node: node.place)
    others = [node for node in copula.labelled("advmod", "advcl", "obl:unmarked") if node.place > copula.place]
    return next(iter(places + others), None)


def _flatten_coordination(sentence: Sequence[Phrase]) -> None:
    """Every conjunct hangs from the first, and a conjunction from the conjunct after it."""
    for node in sentence:
        if node.relation == "cc" and node.head and node.head.place < node.place:
            later = [other for other in node.head.labelled("conj") if other.place > node.place]
            if not later and node.head.relation == "conj" and node.head.head:
                later = [other for other in node.head.head.labelled("conj") if other.place > node.place]
            if later:
                node.hang(later[0])
    for node in top_down(sentence):
        head = node.head
        if node.relation == "conj" and head and head.relation == "conj" and not _closes_list(head):
            node.hang(head.head)


def _closes_list(conjunct: Phrase) -> bool:
    """Whether its own conjuncts are a list within the list: *tea and milk or sugar*; *I cook and you eat and go*."""
    if conjunct.labelled(*_SUBJECTS) and not any(other.labelled(*_SUBJECTS) for other in conjunct.labelled("conj")):
        return True
    own = {conjunction.key for conjunction in conjunct.labelled("cc")}
    inner = {conjunction.key for other in conjunct.labelled("conj") for conjunction in other.labelled("cc")}
    return bool(own) and own != inner


def _final_label(node: Phrase) -> str:
    if node.head is None:
        return "root"
    if node.relation == "aux" and node.xpos == "TO":
        return "mark"
    if node.relation == "neg" and node.xpos == "DT":
        return "det"
    if node.relation in ("punct", "dep") and _EMOTICON.fullmatch(node.lemma):
        return "discourse"
    if node.relation == "dep":  # the parser's label for what it could not name, which UD treebanks all but lack
        return {"PUNCT": "punct", "INTJ": "discourse", "ADV": "advmod", "CCONJ": "cc"}.get(node.upos, "parataxis")
    return _RENAMED.get(node.relation, node.relation)
