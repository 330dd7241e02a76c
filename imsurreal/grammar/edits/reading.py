"""What an attested clause says now."""

from collections.abc import Iterator
from contextlib import contextmanager

from imsurreal.grammar.phrase import unbundled
from imsurreal.grammar.questions import has_question_mark
from imsurreal.grammar.verb_chain import SUPPORT, Link, chain_of, is_negation, is_verb
from imsurreal.languages.base import Language
from imsurreal.syntax.line import Clause
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS, is_finite

Features = dict[str, str]

_DUMMIES = ("expl", "expl:subj", "expl:impers")


def outer_copula(head: Phrase) -> Phrase | None:
    """The *is* of *the aim is to win*."""
    copulas = head.labelled("cop")
    return copulas[0] if copulas and (is_verb(head) or len(copulas) > 1) else None


@contextmanager
def inner_clause(head: Phrase, language: Language) -> Iterator[None]:
    """Hide the outer clause, where a word heads two and the inner one is finite: *the trouble is that they left*."""
    outer = list[Phrase]()
    if copula := outer_copula(head):
        clause = clause_of(head, language)
        verbs = [each for each in (head, *head.all(*AUXILIARIES)) if each.place > copula.place]
        if any(map(is_finite, verbs)):
            outer = [*clause.verbs, *negations_of(head, language), *filter(None, [clause.subject])]
    hidden = [each for each in head.below if each in outer]
    head.below = [each for each in head.below if each not in hidden]
    try:
        yield
    finally:
        head.below[:0] = hidden


def is_elliptic(head: Phrase, language: Language) -> bool:
    """Whether an auxiliary heads a clause whose main verb is left out: *she could*."""
    return head.upos == "AUX" and is_verb(head) and language.editing.needs_verb(head)


def links_of(head: Phrase, language: Language) -> list[Link]:
    if (copula := outer_copula(head)) is None:
        return chain_of(head, language)
    predicate = Phrase(head.lemma, "X", head.relation)
    predicate.place = head.place
    predicate.below = [each for each in head.all(*AUXILIARIES) if each.place <= copula.place]
    return chain_of(predicate, language)


def clause_of(head: Phrase, language: Language) -> Clause:
    verbs = [link.verb for link in links_of(head, language)]
    dummies = [each for each in head.labelled(*_DUMMIES) if "Reflex" not in each.features]
    subjects = sorted([*dummies, *head.all(*SUBJECTS)], key=lambda each: each.place)
    if outer_copula(head):
        subjects = [each for each in subjects if each.relation.endswith(":outer")] or subjects
    return Clause(head, verbs, next(iter(subjects), None))


def has_tense(clause: Clause) -> bool:
    return bool(clause.verbs) and is_finite(clause.verbs[0])


def is_inverted(clause: Clause) -> bool:
    """Whether the finite verb comes before the subject."""
    return has_tense(clause) and clause.subject is not None and clause.verbs[0].place < clause.subject.place


def is_question(head: Phrase) -> bool:
    return has_question_mark(head) or has_question_mark(head.leader)


def negations_of(head: Phrase, language: Language) -> list[Phrase]:
    found = language.editing.negations(head)
    if found is None:
        found = [each for each in head.below if is_negation(each, language)]
    if copula := outer_copula(head):
        inner = [each.place for each in head.all("aux", "cop", "mark", *SUBJECTS) if each.place > copula.place]
        return [each for each in found if each.place < min([head.place, *inner])]
    return found


def said_by(head: Phrase, language: Language) -> Features:
    """The clause's features, as a sketch would give them."""
    links, said = links_of(head, language), Features()
    if links and is_finite(outer := links[0].verb):
        said = {name: outer.features[name] for name in ("Tense", "Mood", "Polarity") if name in outer.features}
    for _, meaning in links:
        for name, value in unbundled(meaning if meaning and meaning != SUPPORT else "").items():
            said[name] = f"{said[name]},{value}" if name == "Aspect" and name in said else value
    is_bare_participle = len(links) == 1 and head.features.get("VerbForm") == "Part" and head.base != "conj"
    if (is_bare_participle and head.features.get("Tense") != "Pres") or (
        head.first("nsubj:pass") and not is_finite(head)
    ):
        said |= {} if outer_copula(head) else {"Voice": "Pass"}
    if negations_of(head, language):
        said["Polarity"] = "Neg"
    return said | ({"ClauseType": "Int"} if is_question(head) else {})
