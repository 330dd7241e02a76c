"""The keys of a sketch that place a phrase or set it off: Place, Quoted and Restrictive."""

from collections.abc import Mapping

from imsurreal.grammar.counts import Habits
from imsurreal.grammar.punctuation.adding import add_comma, add_mark, stop_of
from imsurreal.grammar.questions import is_direct, is_wh_phrase, wh_dependents
from imsurreal.languages.base import Language
from imsurreal.syntax import tiers
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS, finite_verb

LAYOUT_VALUES = {"Place": ("First", "Last"), "Quoted": ("Yes", "No"), "Restrictive": ("Yes", "No")}

_PLACEABLE = (
    *SUBJECTS,
    "obj",
    "iobj",
    "obl",
    "advmod",
    "advcl",
    "ccomp",
    "xcomp",
    "discourse",
    "vocative",
    "parataxis",
)
_WITHIN_QUOTES = ("amod", "compound", "flat", "fixed", "nummod")
_AFTER_QUOTES = ("nmod", "obl", "acl", "advcl", "appos", "conj", "parataxis")
_SPEECH = ("root", "ccomp", "parataxis")


class Layout:
    """Of one sketch. Its methods are called in the order in which they stand."""

    def __init__(self, given: list[Phrase], habits: Habits, language: Language) -> None:
        """It takes its keys from the words."""
        self._habits, self._rules = habits, language.sketching
        self._keys: dict[Phrase, Mapping[str, str]] = {
            phrase: {name: phrase.features.pop(name) for name in LAYOUT_VALUES if name in phrase.features}
            for phrase in given
            if not phrase.features.keys().isdisjoint(LAYOUT_VALUES)
        }
        self.speech = [each for each in self._having("Quoted", "Yes") if each.base in _SPEECH]
        self.openings: list[Phrase] = []  # the marks after which a sentence starts

    def _having(self, name: str, value: str) -> list[Phrase]:
        return [phrase for phrase, keys in self._keys.items() if keys.get(name) == value]

    def add_quotes(self) -> None:
        """Before the clauses are built: one with marks of its own is direct speech."""
        for phrase in self._having("Quoted", "Yes"):
            if not (quoting := self._rules.quoting):
                raise phrase.cannot("Quoted=Yes", "the model's language has no rule for it; give the marks as punct")
            opening = add_mark(phrase, quoting.opening, -tiers.ENCLOSING)
            add_mark(phrase, quoting.closing, tiers.ENCLOSING)
            if phrase in self.speech:
                self.openings.append(opening)
                phrase.tier = tiers.QUOTATION

    def place(self) -> None:
        """Once the phrases have their function words."""
        for phrase in self._having("Quoted", "Yes"):
            if phrase not in self.speech and phrase.upos != "VERB":  # *it is in the "Files"*
                _leave_outside_quotes(phrase)
        for phrase, keys in self._keys.items():
            if "Place" in keys:
                self._place(phrase, keys["Place"])
            if "Restrictive" in keys:
                self._restrict(phrase, keys["Restrictive"])

    def _place(self, phrase: Phrase, place: str) -> None:
        clause = phrase.head
        is_clause = clause and (clause.upos == "VERB" or clause.first(*AUXILIARIES, *SUBJECTS) or not clause.head)
        if clause is None or not is_clause or phrase.base not in _PLACEABLE:
            raise phrase.cannot(f"Place={place}", "only a subject, complement or adverbial of a clause can be placed")
        if place == "Last":
            phrase.tier = tiers.PLACED
            return
        *_, clause = clause.upwards(["xcomp"])  # *tomorrow, we want to leave*
        if phrase.head is not clause:
            clause.attach(phrase)
        phrase.tier = -tiers.PLACED
        is_sentence = is_direct(clause)
        for word in () if is_sentence else wh_dependents(clause):
            word.tier = -tiers.NEXT_CLAUSE
        if is_sentence and not (phrase.base in SUBJECTS or is_wh_phrase(phrase) or phrase.first("punct")):
            add_comma(phrase, tiers.COMMA, self._habits)

    def _restrict(self, phrase: Phrase, value: str) -> None:
        if phrase.base not in ("acl", "appos"):
            raise phrase.cannot(f"Restrictive={value}", f"it is {phrase.relation}, and no acl or appos")
        phrase.tier = tiers.PLACED if value == "No" else tiers.QUOTATION
        if value == "Yes":
            return
        pronouns = {each.key for each in wh_dependents(phrase)} - self._rules.restrictive_pronouns
        if phrase.relation == "acl:relcl" and finite_verb(phrase) and not pronouns:
            raise phrase.cannot("Restrictive=No", "give it a relative pronoun that can follow a comma")
        add_comma(phrase, -tiers.COMMA, self._habits)
        add_comma(phrase, tiers.COMMA, self._habits)

    def punctuate_speech(self, asked: set[Phrase]) -> bool:
        """Once every phrase has its tier. Return whether the sentence ends with the stop of what is said in it."""
        quoting, has_stop = self._rules.quoting, False
        for speech in self.speech:
            assert quoting
            ends = _ends_sentence(speech)
            if speech.head and speech.tier > 0:
                add_mark(speech, quoting.pause, -tiers.STOP)
            stops = [mark for mark in speech.all("punct") if mark.tier in (tiers.COMMA, tiers.STOP)]
            for mark in stops:
                mark.tier = tiers.COMMA
            is_stopped = bool(stops)
            if not is_stopped and ends and asked.isdisjoint(speech.ancestors()):
                is_stopped = bool(add_mark(speech, stop_of(self._habits, asked=False), tiers.COMMA))
            if not ends and not (is_stopped and quoting.encloses_comma):
                add_comma(speech, tiers.COMMA if quoting.encloses_comma else tiers.STOP, self._habits)
            has_stop |= ends and is_stopped
        return has_stop


def _leave_outside_quotes(nominal: Phrase) -> None:
    """The quotes hold the word with its attributes. They are moved inward, and its markers and verbs stay outside."""
    opening, closing = [mark for mark in nominal.all("punct") if abs(mark.tier) == tiers.ENCLOSING][-2:]
    opening.tier, closing.tier = -1, 1
    for each in nominal.below:
        if not each.tier and each.base not in _WITHIN_QUOTES:
            each.tier = 2 if each.side > 0 or (each.base in _AFTER_QUOTES and each.relation != "nmod:poss") else -2


def _ends_sentence(phrase: Phrase) -> bool:
    for each in (phrase, *phrase.ancestors()):
        siblings = [other for other in each.head.below if other.base != "punct"] if each.head else [each]
        last = max(reversed(siblings), key=lambda other: (other.tier, other.base == "conj", other.base == "ccomp"))
        if each is not last or each.tier < 0 or each.base in SUBJECTS:
            return False
    return True
