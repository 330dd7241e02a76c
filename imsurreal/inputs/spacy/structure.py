"""From the heads and labels of spaCy's English models to those of UD. Each step takes the words left to right."""

import re
from collections.abc import Sequence

from imsurreal.inputs.spacy.nodes import Node, top_down
from imsurreal.inputs.spacy.phrases import join_fixed_expressions, rehang_amounts, rehang_names, rehang_numbers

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


def restructure(sentence: Sequence[Node]) -> None:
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
        node.relation = _final_label(node)


def _demote_preposition(node: Node) -> None:
    """*on the mat*, *by leaving*, *from under the bed*."""
    complements = node.below("pobj") or node.below("pcomp")
    if not complements and node.relation == "prep":  # *for sure*, *until then*, *out of town*
        complements = [word for word in node.below("amod", "advmod", "prep") if word.place > node.place][:1]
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
            node.relation = "clause"
        elif node.relation != "agent":
            node.relation = "prep"
    for further in complements[1:]:
        further.relation = "conj" if node.below("cc") else "appos"
    complement.replace_head("mark" if is_clause else "case")


def _unchain_run_on(node: Node) -> None:
    """Of clauses that stand side by side, spaCy makes the last the head, and UD the first."""
    earlier = [clause for clause in node.below("ccomp") if clause.place < node.place]
    if not earlier or (node.key in _REPORTING_VERBS and len(earlier) == len(node.below("ccomp", "dobj", "xcomp"))):
        return
    first = earlier[0]
    first.hang(node.head, node.relation)
    for other in list(node.dependents):
        if other.place < first.place:
            other.hang(first)
    for clause in (*earlier[1:], node):
        clause.hang(first, "parataxis")


def _raise_subject(node: Node) -> None:
    """In *let me know* and *made it easy*, UD has an object and a clause with no subject."""
    verb, subjects = node.head, node.below("nsubj", "nsubjpass")
    if node.relation != "ccomp" or not verb or verb.upos != "VERB" or not subjects or node.below("mark"):
        return
    if node.place > verb.place and not _is_finite(node) and not verb.below("dobj"):
        subjects[0].hang(verb, "dobj")
        node.relation = "xcomp"


def _is_finite(clause: Node) -> bool:
    return any(verb.xpos in _FINITE for verb in (clause, *clause.below("aux", "auxpass")))


def _label_by_head(node: Node) -> None:
    """UD tells what modifies a noun from what modifies a predicate."""
    in_nominal = node.head is not None and node.head.upos in _NOMINAL
    if node.relation in ("prep", "pobj", "pcomp"):
        node.relation = "nmod" if in_nominal else "obl"
    elif node.relation == "agent":
        node.relation = "obl:agent"
    elif node.relation == "clause":
        node.relation = "acl" if in_nominal else "advcl"
    elif node.relation == "npadvmod":
        node.relation = "nmod:unmarked" if in_nominal else "obl:unmarked"
    elif node.relation == "nmod" and node.head and node.place < node.head.place and not node.below("case"):
        node.relation = "compound"
    elif node.relation == "dobj" and node.upos == "ADJ" and node.head and node.head.below("dobj")[0] is not node:
        node.relation = "xcomp"
    elif node.relation == "dative" and node.upos == "ADP":
        node.relation = "obl"


def _demote_copula(node: Node) -> None:
    if node.key != "be" or node.upos not in _VERBAL:
        return
    if node.below("expl"):  # *there is a cat*
        for pivot in node.below("attr")[:1]:
            pivot.relation = "nsubj"
        return
    if not (predicate := _predicate_of(node)):
        return
    subjects = node.below(*_SUBJECTS)
    if predicate.relation in ("ccomp", "xcomp", "advcl"):  # *the plan is to leave*
        if node.below("neg"):
            return  # the negation would pass for the inner clause's
        for subject in subjects:
            subject.relation = subject.relation.removesuffix("pass") + ":outer"
    elif subjects and subjects[0].key == "it":  # *it is hard to say*
        for clause in [clause for clause in node.below("ccomp", "xcomp") if clause.place > predicate.place][:1]:
            subjects[0].relation, clause.relation = "expl", "csubj"
    if predicate.upos not in _VERBAL:
        for other in node.below("attr", "acomp"):
            if other is not predicate:
                other.relation = "obl:unmarked" if node.below(*_SUBJECTS) else "nsubj"
    predicate.replace_head("cop")


def _predicate_of(copula: Node) -> Node | None:
    if complements := copula.below("acomp") or copula.below("attr"):
        return complements[0]
    later = [node for node in copula.below("obl", "ccomp", "xcomp") if node.place > copula.place]
    places = [node for node in copula.below("advmod") if node.key in _PLACES]
    candidates = [node for node in places if node.place > copula.place] + later
    if candidates:
        return min(candidates, key=lambda node: node.place)
    others = [node for node in copula.below("advmod", "advcl", "obl:unmarked") if node.place > copula.place]
    return next(iter(places + others), None)


def _flatten_coordination(sentence: Sequence[Node]) -> None:
    """Every conjunct hangs from the first, and a conjunction from the conjunct after it."""
    for node in sentence:
        if node.relation == "cc" and node.head and node.head.place < node.place:
            later = [other for other in node.head.below("conj") if other.place > node.place]
            if not later and node.head.relation == "conj" and node.head.head:
                later = [other for other in node.head.head.below("conj") if other.place > node.place]
            if later:
                node.hang(later[0])
    for node in top_down(sentence):
        head = node.head
        if node.relation == "conj" and head and head.relation == "conj" and not _closes_list(head):
            node.hang(head.head)


def _closes_list(conjunct: Node) -> bool:
    """Whether its own conjuncts are a list within the list: *tea and milk or sugar*; *I cook and you eat and go*."""
    if conjunct.below(*_SUBJECTS) and not any(other.below(*_SUBJECTS) for other in conjunct.below("conj")):
        return True
    own = {conjunction.key for conjunction in conjunct.below("cc")}
    inner = {conjunction.key for other in conjunct.below("conj") for conjunction in other.below("cc")}
    return bool(own) and own != inner


def _final_label(node: Node) -> str:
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
