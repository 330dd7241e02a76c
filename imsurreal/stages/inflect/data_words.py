"""What inflection may do to a number, a code or an address: add the ending that its features ask for, and no more."""

import re
from unicodedata import category, normalize

from imsurreal.languages.base import Language
from imsurreal.syntax.content import has_digit, is_address, is_data
from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import DEEP_RELATIONS
from imsurreal.syntax.word import Word

_UNMARKED = frozenset(
    ["Case=Nom", "Case=Abs", "Number=Sing", "Gender=Masc", "Degree=Pos", "Definite=Ind", "VerbForm=Inf"]
)
_OF_ANY_CLASS = ("Case", "Number[psor]", "Person[psor]")
_OF_NOUNS = ("Number", "Definite")
_WITH_ENDINGS = {
    "NOUN": _OF_NOUNS,
    "PROPN": _OF_NOUNS,
    "ADJ": (*_OF_NOUNS, "Gender", "Degree"),
    "VERB": ("VerbForm", "Tense", "Mood", "Person"),
}
_JOINTS = "'’:-"  # before an ending: Turkish 1990'da, Finnish 1990:ssä, Hungarian 1990-ben
_ORDINAL_ENDING = re.compile(r"(?<=[\d-])[^\W\d_]+$")  # 1er, 60-tais
_LAST_WORD = re.compile(r"(?<=-)[^\W\d_]{4,}$")  # B2B-company


def with_data_whole(word: Word, form: str, language: Language) -> str:
    """The form, if it alters no data of the lemma and adds no digit; or else the lemma as it is written."""
    morphemes = _morphemes(word, language.morpheme_separator)
    plain = "".join(morphemes)
    if not any(is_data(each) or (language.morpheme_separator or "\t") in each for each in morphemes):
        return plain if has_digit(form) else form
    if len(morphemes) > 1:
        while not is_data(morphemes[-1]) and not any(map(str.isascii, morphemes[-1])):
            morphemes.pop()
        stem = "".join(morphemes)
        may_end = stem != plain
    else:
        may_end = asks_for_ending(word)
        stem = _without_ending(word) if may_end else plain
    folded, start = language.fold(form), language.fold(stem)
    ending = folded[len(start) :]
    if not may_end or not folded.startswith(start) or not _is_ending(ending):
        return plain
    return normalize("NFC", stem + ending)


def _morphemes(word: Word, separator: str) -> list[str]:
    """Where the lemma is no chain of morphemes, as a sum or a telephone number is not, only its particles are split."""
    if not separator:
        return [word.lemma]
    parts = word.lemma.split(separator)
    is_chain = all(parts) and not word.lemma.isascii() and not is_address(word.lemma)
    if is_chain or len(parts) == len(word.xpos.split(separator)):
        return parts
    return re.split(rf"(?<=.){re.escape(separator)}(?=[^\x00-\x7f])", word.lemma)


def asks_for_ending(word: Word) -> bool:
    """A numeral's Number and Gender are those of what it counts. An address has no plural."""
    marked = set(by_name(tuple(feature for feature in word.features if feature not in _UNMARKED)))
    if word.relation in DEEP_RELATIONS:
        marked.discard("Definite")  # it stands for an article
    if is_address(word.lemma):
        return not marked.isdisjoint(_OF_ANY_CLASS)
    return "NumType=Ord" in word.features or not marked.isdisjoint(_OF_ANY_CLASS + _WITH_ENDINGS.get(word.upos, ()))


def _without_ending(word: Word) -> str:
    """An ordinal's own ending is no data, nor is a plain word at the end of a compound."""
    is_ordinal = word.upos == "ADJ" or "NumType=Ord" in word.features
    found = (_ORDINAL_ENDING if is_ordinal else _LAST_WORD).search(word.lemma)
    return word.lemma[: found.start()] if found and found[0].islower() and not is_address(word.lemma) else word.lemma


def _is_ending(text: str) -> bool:
    kinds = "".join(category(letter)[0] for letter in (text[1:] if text[:1] in _JOINTS else text))
    return re.fullmatch("L[LM]*", kinds) is not None
