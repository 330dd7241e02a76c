"""Guesses a word's part of speech from its lemma and its place in the sketch, by Bayes' rule."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from imsurreal.grammar.counts import A_FEW, MANY, Evidence, Habits, Tally
from imsurreal.syntax.content import is_filler
from imsurreal.syntax.phrase import Phrase

_OPEN_CLASSES = ("ADJ", "ADV", "NOUN", "NUM", "PROPN", "PUNCT", "SYM", "VERB")
_CLAUSE_FEATURES = frozenset(["Tense", "Mood", "Aspect", "Voice", "VerbForm"])
_OF_VERBS = ("root", "xcomp", "ccomp", "csubj", "advcl", "acl", "conj", "parataxis", "amod")
_OF_VERBS_ALONE = ("obj", "iobj", "nsubj:pass", "aux:pass", "obl:agent", "compound:prt")
_UNSEEN_USES = 0.5  # how many uses the guess from a lemma's shape is worth, and so is a dictionary's entry
_UNSEEN_IN_SLOT = 0.0005  # the chance of a tag in a slot where it never was
_RELATION_ALONE = 0.05  # the weight of what the relation says, whatever the rest of the slot does
_ALSO_A_VERB = Evidence(share=0.05)  # of a word's uses as a verb or an adjective


@lru_cache(maxsize=20_000)
def shape_of(lemma: str) -> str:
    if any(map(str.isdigit, lemma)):
        return "code" if any(map(str.isalpha, lemma)) else "number"
    if not any(map(str.isalpha, lemma)):
        return "sign"
    return "name" if lemma != lemma.lower() else "word"


def _kind(phrase: Phrase) -> str:
    """What the word's own keys tell."""
    if phrase.first("cop"):
        return "predicate"
    if "Definite" in phrase.features or phrase.first("det", "case", "nummod", "nmod:poss"):
        return "nominal"
    if "Degree" in phrase.features:
        return "graded"
    if not _CLAUSE_FEATURES.isdisjoint(phrase.features) or phrase.first("nsubj", "aux", "expl", *_OF_VERBS_ALONE):
        return "verbal"
    return "nominal" if "Number" in phrase.features else "bare"


def _slots(phrase: Phrase, kind: str) -> tuple[str, ...]:
    head = phrase.head.upos if phrase.head else ""
    return f"{phrase.relation} {kind} {head}", f"{phrase.relation} {kind}", kind, phrase.base


def learn_lemmas(tally: Tally, phrases: Iterable[Phrase]) -> None:
    for phrase in phrases:
        tally.add("tag of lemma", [phrase.lemma], phrase.upos)
        tally.add("tag in slot", [""], phrase.upos)


def learn_slots(tally: Tally, sketched: Iterable[Phrase], habits: Habits) -> None:
    """From the words of a sketch that still have their tags."""
    for phrase in sketched:
        tally.add("tag in slot", _slots(phrase, _kind(phrase)), phrase.upos)
        if not A_FEW.verdict(habits.answers("tag of lemma", phrase.lemma)):
            tally.add("tag of shape", [shape_of(phrase.lemma)], phrase.upos)


class TagGuesser:
    def __init__(self, habits: Habits, listed: Mapping[str, frozenset[str]]) -> None:
        """`listed` holds a dictionary's lemmas for each tag."""
        self._habits, self._listed = habits, listed
        self._likeliest = lru_cache(maxsize=20_000)(self._find_likeliest)

    def guess(self, phrase: Phrase) -> str:
        """Its head must have a tag already."""
        if phrase.base in ("aux", "cop"):
            return "AUX"
        if phrase.base == "punct":
            return "PUNCT"
        kind = _kind(phrase)
        if kind == "verbal" and self._is_verb(phrase):
            return "VERB"
        slots = _slots(phrase, "predicate" if kind == "verbal" else kind)
        if phrase.pinned:
            return self._of_form(phrase, slots)
        may_be_verb = kind == "bare" and phrase.base in _OF_VERBS and not is_filler(phrase.lemma, "_")
        return self._likeliest(phrase.lemma, slots, may_be_verb, "Number" in phrase.features)

    def _of_form(self, phrase: Phrase, slots: tuple[str, ...]) -> str:
        """By its place alone: the name *will* is no auxiliary. Where a noun may stand, it is a name."""
        tags = self._habits.answers("tag in slot", *slots[:2], phrase.base, enough=MANY)
        tag = next((tag for tag in tags if tag not in ("VERB", "AUX")), "NOUN")
        is_counted = "Number" in phrase.features or phrase.first("nummod")
        return "PROPN" if tag in ("NOUN", "PRON") or is_counted else tag

    def _is_verb(self, phrase: Phrase) -> bool:
        """Any noun may be used as a verb. Other words are more likely to lack their copula."""
        if phrase.first(*_OF_VERBS_ALONE) or not {"Voice", "VerbForm"}.isdisjoint(phrase.features):
            return True
        uses, shape = self._habits.answers("tag of lemma", phrase.lemma), shape_of(phrase.lemma)
        said = next((name for name in phrase.features if name in _CLAUSE_FEATURES), None)
        if said and shape == "name" and not phrase.pinned and not uses.keys() & {"ADJ", "PRON"}:
            raise phrase.cannot(f"{said}={phrase.features[said]}", "give it a cop, or the upos VERB if it is a verb")
        if phrase.pinned or shape in ("number", "name"):
            return False
        if "VERB" in uses and _ALSO_A_VERB.shows(uses["VERB"], uses["VERB"] + uses.get("ADJ", 0)):
            return True
        if phrase.lemma in self._listed.get("VERB", ()):
            return not MANY.verdict({"ADJ": uses.get("ADJ", 0)})  # so many uses outweigh a dictionary
        return next(iter(uses)) in ("NOUN", "AUX") if uses else phrase.lemma not in self._listed.get("ADJ", ())

    def _find_likeliest(self, lemma: str, slots: tuple[str, ...], may_be_verb: bool, has_number: bool) -> str:
        habits, shape = self._habits, shape_of(lemma)
        uses: dict[str, float] = dict(habits.answers("tag of lemma", lemma))
        novelty = 1 / (1 + sum(uses.values()))
        for tag in _OPEN_CLASSES:
            guessed = novelty * habits.share("tag of shape", tag, shape) + (lemma in self._listed.get(tag, ()))
            uses[tag] = uses.get(tag, 0) + _UNSEEN_USES * guessed

        def score(tag: str) -> float:
            in_slot = habits.share("tag in slot", tag, *slots[:-1], enough=MANY) + _UNSEEN_IN_SLOT
            in_slot += _RELATION_ALONE * habits.share("tag in slot", tag, slots[-1])
            return uses[tag] * in_slot / (habits.share("tag in slot", tag, "") + 0.01)

        tags = [tag for tag in uses if may_be_verb or tag not in ("VERB", "AUX")]
        if has_number:
            tags = [tag for tag in tags if tag in ("NOUN", "NUM", "SYM") or habits.answers("value", f"Number {tag}")]
        return max(tags, key=score)
