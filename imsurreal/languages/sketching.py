"""The questions that expanding a sketch asks about a language. An answer of None leaves the matter to the treebank."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import Word

Listed = Mapping[str, Container[str]]  # a dictionary's lemmas for each tag, and its nouns for each `Gender=Value`


class Quoting(NamedTuple):
    opening: str
    closing: str
    pause: str  # between *she said* and what she said
    encloses_comma: bool  # whether the comma before *she said* stands inside the marks


class Nonfinite(NamedTuple):
    features: Mapping[str, str]  # of the clause's outermost verb
    markers: Sequence[Phrase] = ()  # to be added, as *to* is


def asks(phrase: Phrase) -> bool:
    """Whether it holds a question word or a relative pronoun, other than in a clause of its own."""
    waiting = [phrase]
    for each in waiting:
        if each.features.get("PronType") in ("Int", "Rel"):
            return True
        waiting += each.all("det", "amod", "advmod", "nmod", "nummod")
    return False


class SketchRules:
    quoting: ClassVar[Quoting | None] = None  # without it, a sketch must give the marks as `punct`
    restrictive_pronouns: ClassVar[frozenset[str]] = frozenset()  # these open no relative clause between commas

    def identify(self, word: Phrase, listed: Listed) -> bool:
        """Change a word as the sketch gives it into the treebank's. Return whether its lemma and features are sure."""
        return False

    def as_listed(self, lemma: str) -> str:
        """A lemma as dictionaries spell it."""
        return lemma

    def prepare(self, word: Phrase) -> None:
        """Add the features that a word's lemma or dependents imply. It has its tag, and only the given features."""

    def is_ordinary(self, word: Phrase) -> bool:
        """Of a noun, a name or a number with no clause below it: whether no rule after `prepare` asks for its lemma."""
        return False

    def pronoun(self, features: Mapping[str, str]) -> str | None:
        """The lemma of the personal pronoun with this Person and Number, and with any Gender and Reflex."""
        return None

    def counts_as_one(self, numeral: str) -> bool | None:
        """Whether what a numeral counts is singular."""
        return True if numeral == "1" else None

    def ordinal_ending(self, number: int, features: Mapping[str, str]) -> str | None:
        """What follows the digits of an ordinal. Without an answer, ordinals can be said only in words."""
        return None

    def is_finite(self, clause: Phrase) -> bool | None:
        """Of a clause that gives no tense, mood, auxiliary or VerbForm."""
        return None

    def nonfinite(self, clause: Phrase, form: str, *, passive: bool) -> Nonfinite | None:
        """The form of a clause that is not finite. `form` is the VerbForm that the sketch gives, if any."""
        return None

    def perfect_auxiliary(self, clause: Phrase, verb: Phrase) -> str | None:
        """Its lemma. `verb` is the one that it is to govern."""
        return None

    def shares_auxiliaries(self, clause: Phrase, first: Phrase) -> bool:
        """Whether a conjoined verb can do without the auxiliaries that it has in common with the first."""
        return True

    def compare(self, word: Phrase, degree: str) -> bool:
        """Say the Degree of an adjective or adverb, and return True; or leave it to the treebank."""
        return False

    def complete(self, word: Phrase, *, asked: bool) -> None:
        """Add what else grammar requires below a word, once the whole sketch has its verbs, markers and marks."""

    def agree(self, word: Phrase, offered: Mapping[str, str], controller: Phrase | None) -> bool:
        """Give a word the offered features that it shows, and return True; or leave it to the treebank."""
        return False

    def needs_support(self, features: Mapping[str, str]) -> bool:
        """Whether a clause with these features takes the supporting verb, where the treebank has one."""
        return True

    def case(self, nominal: Phrase) -> str | None:
        """Asked once every clause has its verbs, and only of words that have a case."""
        return None

    def orders(self, head: Phrase, *, asked: bool) -> Iterable[Sequence[Phrase]]:
        """Lists of a word and its dependents, each in the order that grammar requires. `asked` is for a question."""
        return ()

    def absorbs(self, left: str, word: Word) -> bool:
        """Whether a token says already what the function word after it would, as *McDonald's* does."""
        return False
