"""Where the words of an English clause edit go."""

from collections.abc import Sequence

from imsurreal.languages.edits import EditRules
from imsurreal.syntax.line import Clause, Line, written
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import Word

_OUTSCOPING = """actually almost also apparently basically certainly clearly definitely evidently frankly generally
    honestly however just likely maybe nevertheless now obviously perhaps possibly presumably probably reportedly
    simply sometimes still therefore thus then"""
_MEDIAL = """all already always both currently each even eventually ever finally hardly indeed never normally not
    often once rarely seldom soon typically usually"""
_OUTSCOPING_ADVERBS = frozenset(_OUTSCOPING.split())
_MEDIAL_ADVERBS = _OUTSCOPING_ADVERBS | frozenset(_MEDIAL.split())
_NEGATIVE_PRONOUNS = ("nobody", "nothing", "none", "neither", "no-one", "nowhere")
_WITH_BARE_INFINITIVE = ("make", "see", "hear")  # in the active alone


class EnglishEdits(EditRules):
    knows_order = True
    shares_auxiliaries = True

    def replacement(self, attribute: Phrase) -> Word | None:
        """*Another* stays in *another three days*."""
        noun = attribute.head
        if attribute.key != "another" or noun is None or noun.features.get("Number") != "Plur":
            return None
        is_counted = any(each.upos == "NUM" or each.key == "few" for each in noun.below)
        return None if is_counted else Word("other", "ADJ", "_", ("Degree=Pos",), "amod")

    def is_raised(self, verb: Phrase) -> bool:
        return verb.key == "be" or (verb.base == "aux" and verb.key != "get")

    def is_medial(self, word: Phrase) -> bool:
        return word.key in _MEDIAL_ADVERBS and word.base in ("advmod", "det") and word.upos != "ADJ" and not word.below

    def outscopes_negation(self, adverb: Phrase) -> bool:
        return adverb.key in _OUTSCOPING_ADVERBS

    def negations(self, head: Phrase) -> list[Phrase]:
        adverbs = [each for each in head.all("advmod") if each.key in ("not", "n't", "never")]
        adding = {each.place - 1 for each in head.all("advmod", "cc") if each.key == "only" and head.first("conj")}
        arguments = [head, *head.all("nsubj", "obj", "advmod")]
        negative = [
            word
            for each in arguments
            for word in (each, *each.all("det"), *(each.all("advmod") if each.base == "advmod" else ()))
            if word.key in _NEGATIVE_PRONOUNS or (word.key == "no" and word.base in ("det", "advmod"))
        ]
        return [each for each in adverbs if each.place not in adding] or negative

    def only_negates(self, word: Phrase, head: Phrase) -> bool:
        return word.head is head and word.key in ("not", "n't", "never")

    def tense_of_participle(self, participle: Phrase, auxiliary: Phrase | None) -> str | None:
        if participle.form:
            return "Pres" if participle.form.lower().endswith(("ing", "in'", "in’", "gon")) else "Past"
        if auxiliary and (auxiliary.relation == "aux:pass" or auxiliary.key in ("be", "have")):
            return "Pres" if auxiliary.key == "be" and auxiliary.relation == "aux" else "Past"
        return None

    def negate(self, line: Line, clause: Clause, words: Sequence[Phrase]) -> None:
        outer, head, subject = (clause.verbs or [clause.head])[0], clause.head, clause.subject
        if outer.features.get("VerbForm") != "Fin":
            marker = next((each for each in head.all("mark") if each.key == "to"), outer)
            place = marker.place if clause.verbs else _start_of_predicate(line, head)
        elif subject and subject.place > outer.place and _is_question(head):
            place = line.span(subject)[-1].place + 1
        else:
            place = outer.place + 1
        line.put(words, place)

    def invert(self, line: Line, clause: Clause) -> None:
        assert clause.subject
        finite = clause.verbs[0]
        after = line.at(finite.place + 1)
        clitics = [after] if after and after.key in ("not", "n't") and after.form.lower() != "not" else []
        line.put([finite, *clitics], line.span(clause.subject)[0].place)

    def before_turning(self, line: Line, clause: Clause, *, passive: bool) -> None:
        if passive and clause.head.key == "be":
            raise clause.head.cannot("Voice=Pass", "it has no passive")

    def after_turning(self, line: Line, clause: Clause, *, passive: bool) -> None:
        """*They made him wait*, but *he was made to wait*."""
        head = clause.head
        for verb in head.all("xcomp") if head.key in _WITH_BARE_INFINITIVE else ():
            first = min([verb, *verb.all("aux", "cop")], key=lambda each: each.place)
            if first.features.get("VerbForm") == "Inf":
                line.remove(*(mark for mark in verb.all("mark") if mark.key == "to"))
                if passive:
                    line.put([verb.attach(written("to", "PART", "mark"))], first.place)


def _is_question(head: Phrase) -> bool:
    return any("?" in mark.lemma for each in (head, head.leader) for mark in each.all("punct"))


def _start_of_predicate(line: Line, head: Phrase) -> int:
    modifiers = head.all("det", "amod", "advmod", "case", "compound", "nummod", "nmod:poss")
    return min([head.place, *(line.span(each)[0].place for each in modifiers)])
