"""What a conjoined verb shares with the first, and how it gets words of its own where it can share them no more."""

from enum import Enum, auto

from imsurreal.grammar.edits.reading import clause_of, has_tense, negations_of
from imsurreal.grammar.verb_chain import is_verb
from imsurreal.languages.base import Language
from imsurreal.syntax.line import Line, reword
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS

_OF_A_SHORT_SUBJECT = ("det", "amod", "compound", "flat", "nummod", "nmod:poss", "nmod:desc", "conj")


class Tie(Enum):
    SUBJECT = auto()  # *she left and will return*
    AUXILIARIES = auto()  # and the subject too: *she will leave and return*


def tie_of(verb: Phrase, language: Language) -> Tie | None:
    if verb.base != "conj" or verb.head is None:
        return None
    own, first = clause_of(verb, language), clause_of(verb.head, language)
    if own.subject or not (own.verbs and first.verbs):
        return None
    if has_tense(own):
        is_command = own.verbs[0].features.get("Mood") == "Imp" != first.verbs[0].features.get("Mood")
        return None if is_command else Tie.SUBJECT
    is_alike = is_verb(verb) and is_verb(verb.head) and len(own.verbs) == 1 and _form(verb) == _form(verb.head)
    return Tie.AUXILIARIES if is_alike and not verb.first("mark") else None


def _form(verb: Phrase) -> tuple[str | None, str | None]:
    return verb.features.get("VerbForm"), verb.features.get("Tense")


def is_close(first: Phrase, verb: Phrase, line: Line) -> bool:
    """Whether nothing but a conjunction parts two verbs, so that what follows belongs to both: *wash and dry it*."""
    return all(word.base in ("cc", "punct") for word in line.words[first.place + 1 : verb.place])


def share_object(first: Phrase, line: Line) -> None:
    """Parsers hang the object of *wash and dry it* on either verb. An edit looks for it on the first."""
    for verb in first.labelled("conj")[:1] if not first.first("obj") else ():
        for each in verb.all("obj") if is_close(first, verb, line) and not verb.first(*SUBJECTS) else ():
            each.hang(first)


def untie(line: Line, verb: Phrase, language: Language, *, with_subject: bool) -> None:
    """Say the first conjunct's auxiliaries again, and its subject if need be."""
    assert verb.head
    first, tie = clause_of(verb.head, language), tie_of(verb, language)
    own = [word for word in line.span(verb) if word.head is not verb or word.base not in ("cc", "punct")]
    start = next(
        word
        for word in own
        if word.place >= max([0, *(cc.place + 1 for cc in verb.all("cc") if cc.place < verb.place)])
    )
    place, words = start.place, list[Phrase]()
    if with_subject and first.subject:
        subject = first.subject
        parts = {subject, *(word for each in subject.all(*_OF_A_SHORT_SUBJECT) for word in each.walk())}
        is_light = subject.upos not in ("NOUN", "PROPN")
        words += [word for word in line.span(subject) if is_light or word in parts]
        while words[-1].lemma == ",":
            del words[-1]
    if tie is Tie.AUXILIARIES:
        shared = [word for word in first.verbs if word.base in AUXILIARIES]
        if verb.lemmas("cc") in language.disjunctions:
            negations = [word for word in negations_of(verb.head, language) if word.head is verb.head]
            shared += negations
            for conjunction in verb.all("cc") if negations and language.editing.conjunction else ():
                reword(conjunction, language.editing.conjunction)  # not A or B is not A and not B
        words += sorted(shared, key=lambda word: word.place)
    line.copy(words, verb, place)


def retie(line: Line, verb: Phrase, language: Language, *, has_turned: bool) -> None:
    """Undo `untie`. A pronoun that is said twice stays, unless an edit has only now made it the subject."""
    assert verb.head
    own, first = clause_of(verb, language), clause_of(verb.head, language)
    if own.subject and repeats(own.subject, first.subject) and (has_turned or own.subject.upos != "PRON"):
        line.remove(*reversed(own.subject.walk()))
        is_alike = [each.as_word() for each in own.verbs[:-1]] == [each.as_word() for each in first.verbs[:-1]]
        if is_alike and is_verb(verb) and not (negations_of(verb, language) or negations_of(verb.head, language)):
            line.remove(*own.verbs[:-1])


def repeats(phrase: Phrase | None, other: Phrase | None) -> bool:
    """Whether it is what `untie` makes of the other."""
    if phrase is None or other is None or phrase.lemma != other.lemma:
        return False
    return {word.lemma for word in phrase.walk()} <= {",", *(word.lemma for word in other.walk())}
