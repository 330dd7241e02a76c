"""A word of the input, and the check that puts whatever a caller gives into the one shape that the stages read."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from numbers import Integral
from typing import NamedTuple
from unicodedata import is_normalized, normalize

from imsurreal.errors import InputError
from imsurreal.syntax.features import by_name, split_features

ADDED = "<LOST>"  # the relation of a function word that a deep tree leaves out

_OPEN_CLASSES = ("ADJ", "ADV", "INTJ", "NOUN", "PROPN", "VERB")
_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "NUM", "PART", "PRON", "SCONJ")
UPOS_TAGS = frozenset([*_OPEN_CLASSES, *_CLOSED_CLASSES, "PUNCT", "SYM", "X"])

_FEATURES_ADVICE = 'pass "Number=Plur|Case=Nom", a dict, or a list of "Name=Value" strings'


class Word(NamedTuple):
    lemma: str
    upos: str = "_"
    xpos: str = "_"
    features: tuple[str, ...] = ()  # sorted `Name=Value` pairs; a tree also takes a FEATS string, a dict or a list
    relation: str = "_"
    lin: int = 0  # the `lin=` mark: rank outward from the head, negative on the left; 0 if unmarked
    silent: bool = False  # encoded but not spoken, as a dropped subject is

    @property
    def added(self) -> bool:
        return self.relation == ADDED

    @property
    def base_relation(self) -> str:
        """The relation without its subtype."""
        return self.relation.partition(":")[0]


def checked_words(words: list[Word]) -> list[Word]:
    """The words with sorted features, composed letters and `_` for each missing tag. Anything else is an InputError."""
    return words if _need_no_change(words) else list(map(_checked, words))


def _need_no_change(words: list[Word]) -> bool:
    """A quick test, field by field, that nearly every sentence of a file passes."""
    if set(map(type, words)) != {Word}:
        return False
    lemmas, upos, xpos, features, relations, marks, silences = zip(*words)
    try:
        text = "\t".join(("", *lemmas, *upos, *xpos, *relations, ""))
        are_typed = set(map(type, marks)) == {int} and set(map(type, silences)) == {bool}
        return are_typed and "\t\t" not in text and is_normalized("NFC", text) and all(map(_are_in_shape, features))
    except (TypeError, InputError):  # `_checked` will name the word
        return False


@lru_cache(maxsize=4096)
def _are_in_shape(features: tuple[str, ...]) -> bool:
    return _checked(Word("_", features=features)).features == features


def _checked(word: Word) -> Word:
    if not isinstance(word, Word):
        raise InputError(f"a tree is made of imsurreal.Word objects, not of {type(word).__name__}: {word!r:.60}")
    if not isinstance(word.lemma, str) or not word.lemma:
        raise InputError(f"a lemma must be a string of one character or more, not {word.lemma!r:.60}")
    for name in ("upos", "xpos", "relation"):
        if not isinstance(value := getattr(word, name), str | None):
            raise InputError(f"the {name} of {word.lemma!r} must be a string, not {value!r:.60}")
    if not isinstance(word.lin, Integral):
        raise InputError(f"the lin of {word.lemma!r} must be a whole number, such as -1 or 2, not {word.lin!r:.60}")
    features, lin = split_features(_feats_column(word)), int(word.lin)
    if (mark := by_name(features).get("lin")) is not None:
        if not re.fullmatch(r"[+-]?[0-9]{1,6}", mark):
            raise InputError(f"the lin of {word.lemma!r} must be a whole number, such as -1 or 2, not {mark!r}")
        features, lin = tuple(pair for pair in features if not pair.startswith("lin=")), int(mark)
    return Word(
        normalize("NFC", word.lemma),
        word.upos or "_",
        word.xpos or "_",
        features,
        word.relation or "_",
        lin,
        bool(word.silent),
    )


def _feats_column(word: Word) -> str:
    given: object = word.features
    if given is None:
        return "_"
    if isinstance(given, str):
        given = [given]
    elif isinstance(given, Mapping):
        if not all(isinstance(value, str | int | None) for value in given.values()):
            raise InputError(f"a feature of {word.lemma!r} has a value that is not a string: {_FEATURES_ADVICE}")
        given = [f"{name}={value}" for name, value in given.items() if value is not None]
    items = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"the features of {word.lemma!r} cannot be {word.features!r:.60}: {_FEATURES_ADVICE}")
    return "|".join(map(str, items))
