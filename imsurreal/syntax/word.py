"""A word of the input, and the check that puts whatever a caller gives into the one shape that the stages read."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from numbers import Integral
from typing import Any, NamedTuple
from unicodedata import normalize

from imsurreal.errors import InputError

ADDED = "<LOST>"  # the relation of a function word that a deep tree leaves out
VERBATIM = "Verbatim=Yes"  # the feature of a word whose lemma is its form already; UD output leaves it out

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
    def form(self) -> str | None:
        """The spelling, if the input pins it and inflection must copy it. See `verbatim`."""
        return self.lemma if VERBATIM in self.features else None

    def verbatim(self) -> "Word":
        """The word, pinned to be written as its lemma is. Programs unpack a Word, so this is a feature, not a field."""
        return self._replace(features=tuple(sorted({*self.features, VERBATIM})))

    @property
    def added(self) -> bool:
        return self.relation == ADDED

    @property
    def base_relation(self) -> str:
        """The relation without its subtype."""
        return self.relation.partition(":")[0]


@lru_cache(maxsize=4096)
def by_name(features: tuple[str, ...]) -> dict[str, str]:
    """Features as a mapping, which is shared between callers: read only."""
    return {name: value for name, _, value in (pair.partition("=") for pair in features)}


def checked(word: Word) -> Word:
    """The word with sorted features, composed letters and `_` for each missing tag. Anything else is an InputError."""
    if not isinstance(word, Word):
        raise InputError(f"a tree is made of imsurreal.Word objects, not of {type(word).__name__}: {word!r:.60}")
    lemma, annotation = word.lemma, word[1:]
    if not isinstance(lemma, str) or not lemma:
        raise InputError(f"a lemma must be a string of one character or more, not {lemma!r:.60}")
    try:
        try:
            annotation = _checked_annotation(*annotation)
        except TypeError:  # features in a dict or a list cannot be a key of the cache
            annotation = _checked_annotation.__wrapped__(*annotation)
    except ValueError as error:
        raise InputError(f"in the word {lemma!r:.60}, {error}") from None
    return Word(normalize("NFC", lemma), *annotation)


@lru_cache(maxsize=20_000, typed=True)
def _checked_annotation(
    upos: object, xpos: object, features: object, relation: object, lin: object, silent: object
) -> tuple[Any, ...]:
    """The fields after the lemma, which many words share. Raises ValueError."""
    for name, tag in (("upos", upos), ("xpos", xpos), ("relation", relation)):
        if not isinstance(tag, str | None):
            raise ValueError(f"the {name} must be a string, not {tag!r:.60}")
    if not isinstance(lin, Integral):
        raise ValueError(f"the lin must be a whole number, such as -1 or 2, not {lin!r:.60}")
    pairs, mark = set(), int(lin)
    for pair in _feature_pairs(features):
        name, _, value = map(str.strip, pair.partition("="))
        if name == "lin":
            if not re.fullmatch(r"[+-]?[0-9]{1,6}", value):
                raise ValueError(f"the lin must be a whole number, such as -1 or 2, not {value!r}")
            mark = int(value)
        elif name not in ("", "_"):
            pairs.add(f"{name}={value}" if value else name)
    return upos or "_", xpos or "_", tuple(sorted(pairs)), relation or "_", mark, bool(silent)


def _feature_pairs(features: object) -> list[str]:
    if features is None:
        return []
    if isinstance(features, Mapping):
        if not all(isinstance(value, str | int | None) for value in features.values()):
            raise ValueError(f"a feature has a value that is not a string: {_FEATURES_ADVICE}")
        features = [f"{name}={value}" for name, value in features.items() if value is not None]
    items = list(features) if isinstance(features, Iterable) and not isinstance(features, str) else [features]
    if not all(isinstance(item, str) for item in items):
        raise ValueError(f"the features cannot be {features!r:.60}: {_FEATURES_ADVICE}")
    return "|".join(map(str, items)).split("|")
