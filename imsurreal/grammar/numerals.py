"""Numbers in words, by the rules of Unicode's CLDR, and ordinals."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from imsurreal.languages.base import Language
from imsurreal.syntax.content import is_data
from imsurreal.syntax.phrase import Phrase

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_GENDERS = {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter", "Com": "common"}
_MOST_DIGITS = 15


class Spelling(NamedTuple):
    in_words: bool
    is_ordinal: bool

    def __str__(self) -> str:
        return "NumForm=Word" if self.in_words else "NumType=Ord"


def take_spelling(word: Phrase) -> Spelling | None:
    """How a number in digits is to be spelt, if not as it stands. That also settles its tag."""
    features = word.features
    spelling = Spelling(features.get("NumForm") == "Word", features.get("NumType") == "Ord")
    if not any(spelling) or not (word.pinned or is_data(word.lemma)):
        return None
    if word.pinned:
        raise word.cannot(str(spelling), "a form is written as it stands; give a lemma")
    if word.lemma[-1].isalpha() and not spelling.in_words:  # *22nd*
        return None
    digits = word.lemma if spelling.is_ordinal else word.lemma.removeprefix("-")
    if not (digits.isascii() and digits.isdigit()) or digits != str(int(digits)) or len(digits) > _MOST_DIGITS:
        raise word.cannot(str(spelling), f"give a whole number, in {_MOST_DIGITS} digits at most and no other signs")
    features.pop("NumForm", None)
    features.pop("NumType", None)
    if word.upos == "_":
        word.upos = "ADJ" if spelling.is_ordinal else "NUM"
    return spelling


def spell(word: Phrase, spelling: Spelling, language: Language, code: str | None) -> None:
    """Put its spelling in the place of its lemma. What it agrees with must have its features."""
    noun = word.leader.head if word.leader.base in ("nummod", "amod") else None
    features, number = (noun.features if noun else {}) | word.features, int(word.lemma)
    if not spelling.in_words:
        if (ending := language.sketching.ordinal_ending(number, features)) is None:
            raise word.cannot(str(spelling), "the model's language has no rule for it; give a form, or NumForm=Word")
        word.lemma += ending
        return
    if "Case" in features:
        raise word.cannot(str(spelling), "it may have to be declined; give the word as a lemma")
    kind = "spellout-ordinal" if spelling.is_ordinal else "spellout-cardinal"
    gender = f"{kind}-{_GENDERS.get(features.get('Gender', 'Masc'))}"
    plural = [f"{gender}-plural"] if spelling.is_ordinal and features.get("Number") == "Plur" else []
    engine = _engine(code)
    rules = [name for name in (*plural, gender, kind) if engine and name in engine.rulesets]
    if engine is None or not rules:
        raise word.cannot(str(spelling), "there are no rules for the model's language; give the word as a lemma")
    word.lemma = engine.format_number(number, ruleset_names=rules[:1]).text


@cache
def _engine(code: str | None) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine  # slow to import

    return RbnfEngine.for_language(code) if code and code in RbnfEngine.get_supported_languages() else None
