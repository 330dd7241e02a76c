"""Question words and relative pronouns, and the phrases that they take to the front."""

from collections.abc import Callable, Sequence

from imsurreal.grammar.counts import Evidence, Habits, Tally
from imsurreal.grammar.phrase import function_word
from imsurreal.syntax import tiers
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import SUBJECTS

QUESTION_MARKS = frozenset("?？؟")
_MAIN_CLAUSES = ("root", "parataxis")
_CARRIED = ("det", "amod", "advmod", "nmod", "nummod")  # a question word takes its head along through these
_OF_CLAUSES = ("cop", *SUBJECTS, "acl:relcl", "advcl:relcl")
ARGUMENTS = (*SUBJECTS, "obj", "iobj", "obl", "advmod")
_MAY_ASK = Evidence(share=0.04, uses=30)  # of questions among a verb's clauses; *think* has fewer
_OF_DEGREE = Evidence(share=0.15)  # of an adverb's uses that are right before an adjective or adverb, as in *how old*


def is_wh_word(phrase: Phrase) -> bool:
    kind = phrase.features.get("PronType", "")
    return "Int" in kind or "Rel" in kind


def is_wh_phrase(phrase: Phrase) -> bool:
    """A clause is not one, whatever it holds."""
    if not phrase.below:
        return phrase.upos != "VERB" and is_wh_word(phrase)
    waiting = [phrase]
    for each in waiting:
        if each.upos == "VERB" or each.first(*_OF_CLAUSES):
            continue
        if is_wh_word(each):
            return True
        waiting += each.all(*_CARRIED)
    return False


def wh_dependents(clause: Phrase) -> list[Phrase]:
    return [each for each in clause.all(*ARGUMENTS) if is_wh_phrase(each)]


def is_wh_predicate(clause: Phrase, habits: Habits) -> bool:
    """As in *what is it*, *which size is it* and *how old is it*, but not *why is it old*."""
    if clause.upos == "VERB":
        return False
    grading = [each for each in clause.all("advmod") if habits.shows(_OF_DEGREE, "grades", "yes", each.lemma)]
    return is_wh_word(clause) or any(map(is_wh_phrase, [*clause.all("det", "amod", "nmod:poss"), *grading]))


def has_question_mark(clause: Phrase) -> bool:
    return any(not QUESTION_MARKS.isdisjoint(each.lemma) for each in clause.all("punct"))


def is_speech(clause: Phrase) -> bool:
    """Whether it is in quotation marks that expansion has added."""
    return any(mark.tier == -tiers.ENCLOSING and not mark.given for mark in clause.leader.all("punct"))


def is_main(clause: Phrase) -> bool:
    return clause.leader.base in _MAIN_CLAUSES and not is_speech(clause)


def is_direct(clause: Phrase) -> bool:
    """Whether it is built as a sentence of its own."""
    return clause.leader.base in _MAIN_CLAUSES or (clause.leader.base == "ccomp" and is_speech(clause))


def learn(tally: Tally, phrases: Sequence[Phrase]) -> None:
    for clause in phrases:
        if clause.head and clause.base == "ccomp":
            tally.add("asks", [clause.head.lemma, ""], "yes" if wh_dependents(clause) else "no")
    for phrase in filter(is_wh_word, phrases):
        if phrase.head and phrase.base == "advmod":
            grades = phrase.head.upos in ("ADJ", "ADV") and phrase.head.place == phrase.place + 1
            tally.add("grades", [phrase.lemma], "yes" if grades else "no")
        if phrase.head and phrase.relation == "nsubj" and phrase.head.relation == "acl:relcl":
            tally.add("relative", [""], phrase.entry)


def lift_wh_phrases(clause: Phrase, is_question: Callable[[Phrase], bool], habits: Habits) -> None:
    """Hang *what* from *want* in *what do you want to buy*, so that it can stand before it."""
    outer = clause
    while (inner := outer.first("xcomp", "ccomp")) and not is_question(inner):
        may_ask = habits.shows(_MAY_ASK, "asks", "yes", outer.lemma, "")
        if inner.base == "ccomp" and may_ask:  # *do you know what he bought*
            return
        for phrase in wh_dependents(inner):
            if phrase.base in SUBJECTS:
                raise outer.cannot("a question", f"the subject of its {inner.relation} cannot be asked for")
            clause.attach(phrase)
        if inner.upos != "VERB" and is_wh_phrase(inner) and outer is clause:
            inner.relabel("obj")
        outer = inner


def relative_subject(clause: Phrase, habits: Habits) -> Phrase | None:
    """Give a relative clause that has no subject the usual pronoun."""
    if clause.relation != "acl:relcl" or clause.first(*SUBJECTS, "expl") or wh_dependents(clause):
        return None
    entry = habits.usual("relative", "")
    return clause.attach(function_word(entry)) if entry else None
