"""Where the words of a clause edit go. With no rules of its own, a language leaves that to its ordering model."""

from collections.abc import Sequence
from typing import ClassVar

from imsurreal.syntax.line import Clause, Line
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import Word


class EditRules:
    knows_order: ClassVar[bool] = False  # whether auxiliaries precede their verb, and the methods below place all else
    perfect_is_past: ClassVar[bool] = False  # whether another tense replaces the present perfect
    shares_auxiliaries: ClassVar[bool] = False  # whether a conjoined verb can always do without its own
    conjunction: ClassVar[str] = ""  # that takes the place of *or* where each conjunct gets a negation of its own

    def replacement(self, attribute: Phrase) -> Word | None:
        """The word to say instead, if this one has no form for the features that its noun has been given."""
        return None

    def is_raised(self, verb: Phrase) -> bool:
        """Whether the verb, when finite, stands before the negation and the medial adverbs."""
        return True

    def needs_verb(self, auxiliary: Phrase) -> bool:
        """Whether a clause with no other verb must have left one out."""
        return False

    def is_medial(self, word: Phrase) -> bool:
        """Whether a dependent of a clause stands between its finite auxiliary and the next verb."""
        return False

    def outscopes_negation(self, adverb: Phrase) -> bool:
        """Whether it precedes a negated auxiliary: *she probably did not go*."""
        return False

    def negations(self, head: Phrase) -> list[Phrase] | None:
        """The words that make a clause negative; None if only their annotation tells."""
        return None

    def can_affirm(self, word: Phrase, head: Phrase) -> bool:
        """Whether one of these can be taken away, or has a positive counterpart. *Neither* has none."""
        return word.head is head and word.base == "advmod"

    def tense_of_participle(self, participle: Phrase, auxiliary: Phrase | None) -> str | None:
        """Past or Pres, where its form or the auxiliary before it tells."""
        return "Past" if auxiliary and auxiliary.relation in ("aux:pass", "aux:tense") else None

    def negate(self, line: Line, clause: Clause, words: Sequence[Phrase]) -> None:
        """Place the words of a new negation."""
        line.put(words, clause.verbs[0].place if clause.verbs else clause.head.place)
        line.free.update(words)

    def affirm(self, line: Line, clause: Clause, words: Sequence[Phrase]) -> None:
        """Take away the words of a negation, and undo what they had done to others."""
        line.remove(*words)

    def invert(self, line: Line, clause: Clause) -> None:
        """Put the finite verb of a new question before its subject."""
        assert clause.subject
        line.put(clause.verbs[:1], line.span(clause.subject)[0].place)

    def is_inverted(self, subject: Phrase, clause: Clause) -> bool:
        """Whether this subject of a question stays right after the finite verb."""
        return subject is clause.subject

    def after_rebuilding(self, clause: Clause) -> None:
        """Mend what depends on which verb is the finite one."""

    def check_turning(self, clause: Clause, promoted: Phrase, *, passive: bool) -> None:
        """Refuse if the clause cannot change its voice. `promoted` is to be its subject."""
        if any(each.upos == "PRON" for each in clause.head.all("obj", "nsubj", "obl:agent")):
            feature = "Voice=Pass" if passive else "Voice=Act"
            raise clause.head.cannot(feature, "the treebank does not teach where its pronoun would go")

    def after_turning(self, line: Line, clause: Clause, *, passive: bool) -> None:
        """Mend what else depends on the voice."""

    def takes_article(self, noun: Phrase, definite: str) -> bool:
        """Whether this value of Definite is said by an article where the noun stands."""
        return True

    def degree_words(self, word: Phrase) -> dict[Phrase, str]:
        """The dependents that say the Degree of an adjective or adverb, each with the value that it stands for."""
        return {}

    def before_grading(self, line: Line, word: Phrase, degree: str) -> None:
        """Mend the adverbs that do not go with the new degree, or refuse."""

    def after_grading(self, line: Line, word: Phrase, degree: str) -> None:
        """Add or remove what a degree needs beside its adverb."""
