"""Reads an attested clause's verbs as a chain, in which each auxiliary sets the form of the next: *will have been*."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from imsurreal.grammar.counts import Tally
from imsurreal.grammar.phrase import bundle
from imsurreal.grammar.questions import has_question_mark, wh_dependents
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS, is_finite

PASSIVE, PERFECT, PROGRESSIVE, NEGATIVE = "Voice=Pass", "Aspect=Perf", "Aspect=Prog", "Polarity=Neg"
SUPPORT = "support"  # the meaning of an auxiliary that has none, as *do*
FORM_FEATURES = ("VerbForm", "Tense", "Mood", "Voice")


class Link(NamedTuple):
    verb: Phrase
    meaning: str | None  # the feature that an auxiliary stands for; None if a sketch must name the word


def is_verb(phrase: Phrase) -> bool:
    return phrase.upos in ("VERB", "AUX") and phrase.base not in AUXILIARIES


def is_negation(phrase: Phrase, language: Language) -> bool:
    if phrase.base != "advmod" or phrase.pinned:
        return False
    if language.negation:
        return phrase.lemma == language.negation.lemma
    return phrase.features.get("Polarity") == "Neg" and phrase.lemma not in language.negative_lemmas


def chain_of(clause: Phrase, language: Language) -> list[Link]:
    """The outermost verb comes first. It is empty if the word heads no clause."""
    if clause.base in AUXILIARIES or (is_verb(clause) and clause.first("cop")):  # *the aim is to win* holds two
        return []
    verbs = sorted(
        clause.all(*AUXILIARIES),
        key=lambda verb: (not is_finite(verb), verb.base == "cop", -abs(verb.place - clause.place)),
    )
    if is_verb(clause):
        verbs.append(clause)
    links = [Link(verb, _meaning(verb, governed, language)) for verb, governed in pairwise(verbs)]
    return [*links, Link(verbs[-1], None)] if verbs else []


def _meaning(auxiliary: Phrase, governed: Phrase, language: Language) -> str | None:
    if auxiliary.relation == "aux:pass":
        return PASSIVE
    if auxiliary.lemma == language.supporting_verb:
        return SUPPORT
    if auxiliary.lemma in language.auxiliary_meanings:
        return language.auxiliary_meanings[auxiliary.lemma]
    form, tense = governed.features.get("VerbForm"), governed.features.get("Tense")
    if form == "Ger" or (form, tense) == ("Part", "Pres"):
        return PROGRESSIVE
    return PERFECT if form in ("Part", "Sup") and auxiliary.base == "aux" else None


def support_context(clause: Phrase, *, negated: bool, asked: bool) -> str:
    asks_for_subject = any(each.base in SUBJECTS for each in wh_dependents(clause))
    return "negation" if negated else "question" if asked and not asks_for_subject else ""


def marker_of(clause: Phrase) -> Phrase | None:
    """The word that only shows an attested verb to be an infinitive."""
    return next((mark for mark in clause.all("mark") if mark.upos == "PART" or clause.base == "xcomp"), None)


def nonfinite_contexts(clause: Phrase, marks: str, form: str, *, passive: bool) -> list[str]:
    """`marks` and `form` are the conjunction and the VerbForm that a sketch gives, if any."""
    leader, given = clause.leader, f"{marks}/{form}/{passive}"
    contexts = [f"{leader.base} {given}", given, f"/{form}/{passive}", f"/{form}/False"]
    if leader.head and leader.base == "xcomp":
        governor = f"{leader.head.lemma} {leader.head.features.get('Voice') == 'Pass'}"
        has_object = leader.head.first("obj", "iobj") is not None
        wider = f"xcomp {has_object}" if passive else governor  # *want it fixed*, but *want to be paid*
        contexts[:0] = [f"{governor} {has_object} {given}", f"{wider} {given}"]
    return contexts


def learn(tally: Tally, phrases: Iterable[Phrase], language: Language) -> None:
    for clause in phrases:
        chain = chain_of(clause, language)
        negations = [each.entry for each in clause.below if is_negation(each, language)]
        if negations or (chain and chain[0].verb.features.get("Polarity") == "Neg"):
            tally.add("negation", [str(bool(chain)), ""], "\n".join(negations))
        if not is_verb(clause) and clause.first(*SUBJECTS):
            tense, copula = chain[0].verb.features.get("Tense", "") if chain else "Pres", clause.first("cop")
            tally.add("copula", [tense, "any"] if copula else [tense], copula.entry if copula else "")
        if not chain:
            continue
        _learn_links(tally, clause, chain)
        outer = chain[0].verb
        if is_finite(outer):
            contexts = [f"AUX {outer.lemma}"] if outer.upos == "AUX" else []
            tally.add(
                "finite", [*contexts, outer.features.get("Mood", ""), "any"], bundle(outer.features, FORM_FEATURES)
            )
            if outer.upos == "VERB" and {"Aspect", "Tense"} <= outer.features.keys():
                tally.add("tense in aspect", [outer.features["Aspect"]], outer.features["Tense"])
            if is_verb(clause) and all(link.meaning == SUPPORT for link in chain[:-1]):
                context = support_context(clause, negated=bool(negations), asked=has_question_mark(clause))
                tally.add("support", [context], outer.entry if len(chain) > 1 else "")
        elif clause.base != "conj" and "VerbForm" in outer.features:
            _learn_nonfinite(tally, clause, outer)


def _learn_links(tally: Tally, clause: Phrase, chain: list[Link]) -> None:
    for (auxiliary, meaning), (governed, _) in pairwise(chain):
        contexts = [f"{auxiliary.lemma} {auxiliary.relation}", meaning or "any"]
        tally.add("governs", contexts, bundle(governed.features, FORM_FEATURES))
        tally.add("outer verb", [""], "first" if auxiliary.place < governed.place else "last")
        if meaning:
            tally.add("auxiliary", [f"{meaning} {governed.lemma}", meaning], auxiliary.entry)
    if is_finite(finite := chain[0].verb):
        own = {name: finite.features.get(name) for name in ("Tense", "Mood")}
        own |= {name: clause.features.get(name) for name in ("Aspect", "Voice")}
        for feature in {f"{name}={value}" for name, value in own.items() if value} - {link.meaning for link in chain}:
            tally.add("auxiliary", [feature], "")


def _learn_nonfinite(tally: Tally, clause: Phrase, outer: Phrase) -> None:
    marker, marks = marker_of(clause), clause.lemmas("mark")
    answer = f"{bundle(outer.features, FORM_FEATURES)}\n{marker.entry if marker else ''}"
    others = " ".join(word for word in marks.split() if not marker or word != marker.key)
    passive = clause.features.get("Voice") == "Pass" or clause.first("aux:pass") is not None
    contexts = [
        context
        for given in (marks, others)
        for form in ("", outer.features["VerbForm"])
        for context in nonfinite_contexts(clause, given, form, passive=passive)[: -2 if given else -1]
    ]
    tally.add("nonfinite", contexts, answer)
