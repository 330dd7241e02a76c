"""Gives an attested clause the verbs and the negation that a sketch with the same features would get."""

from collections.abc import Mapping
from typing import NamedTuple

from imsurreal.grammar.agreement import AGREEING
from imsurreal.grammar.clauses import ClauseBuilder
from imsurreal.grammar.edits.reading import clause_of, has_tense, is_question, links_of, outer_copula
from imsurreal.grammar.edits.voice import Roles
from imsurreal.grammar.inflectional_features import FeatureFiller
from imsurreal.grammar.questions import is_wh_word
from imsurreal.grammar.verb_chain import FORM_FEATURES, PASSIVE, Link, chain_of, is_negation
from imsurreal.languages.base import Language
from imsurreal.syntax.line import Clause, Line
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS

_OF_VERBS = frozenset([*FORM_FEATURES, *AGREEING, "Polarity"])
_READ_BY_THE_BUILDER = (*SUBJECTS, "obj", "iobj", "expl", "obl:agent")


class Built(NamedTuple):
    links: list[Link]  # new words, with the features of their forms
    negations: list[Phrase]


class VerbRebuilder:
    def __init__(self, builder: ClauseBuilder, filler: FeatureFiller, language: Language) -> None:
        self._builder, self._filler, self._language = builder, filler, language
        self._rules = language.editing

    def build(self, head: Phrase, wanted: Mapping[str, str], roles: Roles | None) -> Built:
        """Expand a sketch of the clause. The sentence is not changed, so this is where an edit is refused."""
        sketch, links = _bare(head), links_of(head, self._language)
        sketch.relabel("root")
        if outer_copula(head):
            sketch.upos = "ADJ"
        for each in head.all(*_READ_BY_THE_BUILDER):
            if is_wh_word(sketch.attach(each.alone())):  # the editor tells whether it is a question
                del sketch.below[-1].features["PronType"]
            if roles and each is roles.subject and wanted.get("Voice") != "Pass":
                sketch.below[-1].relabel("obj")  # as it is to be, which may decide an auxiliary
        for verb, meaning in links:
            if verb is not head and (meaning is None or meaning == PASSIVE == f"Voice={wanted.get('Voice')}"):
                sketch.attach(_bare(verb)).given = meaning is None
        for modal in sketch.all("aux") if wanted.get("Tense") == "Pres" else ():
            pasts = self._language.past_modals.items()
            modal.lemma = next((present for present, past in pasts if past == modal.lemma), modal.lemma)
        self._builder.expand(sketch, {sketch: dict(wanted)})
        for place, verb in enumerate([*sketch.all(*AUXILIARIES), sketch]):
            verb.place = place
        negations = [each for each in sketch.below if is_negation(each, self._language)]
        return Built(chain_of(sketch, self._language), negations)

    def negation(self, head: Phrase) -> list[Phrase]:
        """The words that negate a phrase, or a clause whose verbs stay as they are."""
        sketch = Phrase(head.lemma, head.upos, "amod")
        self._builder.negate(sketch, sketch if links_of(head, self._language) else None, [])
        head.features |= sketch.features
        return list(sketch.below)

    def install(self, line: Line, head: Phrase, built: Built, *, agrees_anew: bool) -> None:
        """Words that the clause has already stay, with their spelling if their features do."""
        old, before = links_of(head, self._language), clause_of(head, self._language)
        outer, was_finite = dict(old[0].verb.features) if old else {}, has_tense(before)
        spare, verbs = list(old), []
        for link in built.links:
            verb = _counterpart(link, spare, head) or head.attach(_bare(link.verb))
            form = {name: value for name, value in link.verb.features.items() if name in (*FORM_FEATURES, "Polarity")}
            if link is built.links[0] and old and not was_finite:
                form = {name: value for name, value in outer.items() if name in FORM_FEATURES and name != "Voice"}
            set_form(verb, form, link.verb.lemma if link.meaning is None else verb.lemma, agrees_anew=agrees_anew)
            verbs.append(verb)
        self._place(line, before, verbs, was_finite=was_finite)
        line.remove(*(link.verb for link in spare))
        finite = verbs[0].features
        if not agrees_anew and "Mood" in finite and "Mood" in outer and "Number" in outer:
            finite |= {name: outer[name] for name in ("Number", "Person") if name in outer}
        for verb in verbs:
            self._filler.add_agreement(verb)

    def _place(self, line: Line, before: Clause, verbs: list[Phrase], *, was_finite: bool) -> None:
        rules, head, finite = self._rules, before.head, verbs[0]
        if not (rules.knows_order and before.verbs):
            line.put(added := [verb for verb in verbs if verb.place < 0], head.place)
            line.free.update(added)
            return
        former = before.verbs[0]
        waiting = {verb for verb in verbs if verb.place < 0}
        if finite is not former and was_finite:
            if not rules.is_raised(former):
                if finite is not head:
                    is_support = len(verbs) == 2 and finite.key == self._language.supporting_verb
                    line.put([finite], self._before_adverbs(line, former, is_support=is_support))
            elif rules.is_raised(finite):
                line.put([finite], former.place)
            waiting.discard(finite)
            if former in verbs and rules.is_raised(former):
                waiting.add(former)
        for verb, inner in reversed(list(zip(verbs, [*verbs[1:], None]))):
            if verb in waiting:
                is_ahead = inner is not None and (verb is finite or inner.place > finite.place)
                line.put([verb], inner.place if inner and is_ahead else self._after_adverbs(line, before, finite))

    def _before_adverbs(self, line: Line, verb: Phrase, *, is_support: bool) -> int:
        """Where an auxiliary goes that takes over from a verb after its adverbs: *often goes*, *will often go*."""
        place, head = verb.place, verb.head if verb.base in AUXILIARIES else verb
        while (word := line.at(place - 1)) and word.head is head and word.base == "advmod" and word.upos == "ADV":
            start = line.span(word)[0].place
            subjects = [each for each in head.all(*SUBJECTS) if each.place < start] if head else []
            if not subjects or (is_support and self._rules.outscopes_negation(word)):
                break
            place = start
        return place

    def _after_adverbs(self, line: Line, before: Clause, finite: Phrase) -> int:
        """Where a verb goes that is finite no more: past the negation, the adverbs and the subject of a question."""
        place, head = finite.place + 1, before.head
        subjects = head.all(*SUBJECTS, "expl") if is_question(head) else []
        while word := line.at(place):
            inverted = [
                each for each in subjects if line.span(each)[0] is word and self._rules.is_inverted(each, before)
            ]
            if inverted:
                place = line.span(inverted[0])[-1].place + 1
            elif word in before.verbs or (word.head is head and self._rules.is_medial(word)):
                place += 1
            else:
                break
        return place


def set_form(verb: Phrase, form: Mapping[str, str], lemma: str = "", *, agrees_anew: bool = False) -> None:
    """Give the verb these features of its form. Those of agreement go, unless the form is the same as it was."""
    shown = ("VerbForm", "Tense", "Mood")
    is_same = all(verb.features.get(name) == form.get(name) for name in shown) and not agrees_anew
    stale = {*FORM_FEATURES, "Polarity"} if is_same else _OF_VERBS
    verb.features = {name: value for name, value in verb.features.items() if name not in stale} | dict(form)
    verb.lemma = lemma or verb.lemma


def _bare(word: Phrase) -> Phrase:
    features = {name: value for name, value in word.features.items() if name not in _OF_VERBS}
    return Phrase(word.lemma, word.upos, word.relation, features)


def _counterpart(link: Link, spare: list[Link], head: Phrase) -> Phrase | None:
    """The word of the sentence that does what this one does in the sketch. It is taken from `spare`."""
    for old in spare:
        is_head = link.verb.head is None
        if (old.verb is head) == is_head and (
            is_head or (old.meaning, old.verb.base) == (link.meaning, link.verb.base)
        ):
            spare.remove(old)
            return old.verb
    return None
