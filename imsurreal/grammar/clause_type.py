"""Tells a direct question from an embedded one and from a statement."""

from collections.abc import Mapping

from imsurreal.grammar import questions
from imsurreal.grammar.counts import Habits
from imsurreal.grammar.markers import usual_marker
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import SUBJECTS

CLAUSES = ("root", "ccomp", "csubj", "xcomp", "advcl", "acl", "parataxis", "conj", "amod", "appos", "list", "dep")
_ASKABLE = ("ccomp", "csubj", "xcomp", "acl")

Wanted = dict[str, str]  # a clause's features, which its words are yet to say


def settle_question(clause: Phrase, built: Mapping[Phrase, Wanted], habits: Habits, language: Language) -> bool:
    """Whether the clause is a direct question. Its ClauseType is taken from `built`."""
    wanted = built[clause]
    asked = wanted.pop("ClauseType", None) == "Int"
    if not asked and clause.base not in CLAUSES:
        return False
    if (asked or clause.relation == "acl:relcl") and not questions.wh_dependents(clause):
        questions.lift_wh_phrases(clause, lambda inner: "ClauseType" in built[inner], habits)
    has_wh = bool(questions.wh_dependents(clause)) or questions.is_wh_predicate(clause, habits)
    if clause.base == "conj" and clause.head and questions.is_direct(clause):
        shares = "ClauseType" in built[clause.head] and wanted.get("Mood") != "Imp"
        return asked or (shares and clause.first(*SUBJECTS, "expl") is not None)
    is_punctuated = any(mark.given for mark in clause.all("punct"))
    if questions.is_direct(clause) or (asked and clause.base == "ccomp" and clause.first("punct")):
        return asked or questions.has_question_mark(clause) or (has_wh and not is_punctuated)
    if asked:
        _ask_indirectly(clause, habits, language, has_wh=has_wh)
    return False


def _ask_indirectly(clause: Phrase, habits: Habits, language: Language, *, has_wh: bool) -> None:
    """An embedded question needs a word to show that it is one."""
    leader, marks = clause.leader, clause.all("mark")
    if leader.base not in _ASKABLE or leader.relation == "acl:relcl":
        raise clause.cannot("ClauseType=Int", f"as {leader.relation}, it cannot be a question")
    if marks and marks[0].entry == usual_marker("clause", habits):
        raise clause.cannot("ClauseType=Int", f"its mark {marks[0].lemma!r} opens a statement")
    if has_wh or any(mark.upos != "PART" for mark in marks):
        return
    if not language.indirect_question:
        raise clause.cannot("ClauseType=Int", f"as {leader.relation}, it needs a question word or a mark")
    clause.attach(Phrase(language.indirect_question, "SCONJ", "mark"))
