"""The features of a word that call for a form, as against those that parsers give it to no effect."""

from collections.abc import Sequence
from functools import lru_cache

from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word

_INFLECTIONAL = frozenset(
    ["Aspect", "Case", "Definite", "Degree", "Gender", "Mood", "Number", "Person", "Polarity", "Tense", "Voice"]
)
_SAID_BY_SILENCE = frozenset(
    ["Case=Nom", "Definite=Ind", "Degree=Pos", "Mood=Ind", "Number=Sing", "Person=3", "Polarity=Pos", "Voice=Act"]
)
_AGREEING = ("Gender", "Number", "Person")
# By part of speech, the features that tell what a word is, or what it agrees with, whether or not its form shows it.
_DESCRIPTIVE = {
    **dict.fromkeys(["NUM", "SYM", "X"], _AGREEING),
    **dict.fromkeys(["DET", "PRON"], (*_AGREEING, "Definite", "Polarity")),
    **dict.fromkeys(["ADP", "ADV", "CCONJ", "INTJ", "PART", "SCONJ"], ("Polarity",)),
    "PROPN": ("Gender",),
    "VERB": ("Number", "Person"),
    "AUX": ("Number", "Person", "Mood", "Voice"),
}
_OF_PARTICIPLES = ("Aspect", "Tense", "Voice")


def demanding_features(word: Word) -> Sequence[Sequence[str]]:
    """For each feature that needs a form, the pairs of which any one would say it: two for `Case=Acc,Dat`."""
    return _demanding(word.upos, word.features)


@lru_cache(maxsize=4096)
def _demanding(upos: str, given: tuple[str, ...]) -> Sequence[Sequence[str]]:
    features, found = by_name(given), []
    descriptive = set(_DESCRIPTIVE.get(upos, ()))
    if features.get("VerbForm") in ("Part", "Ger"):
        descriptive.update(_OF_PARTICIPLES)
    if features.get("Case") == "Gen" and "Poss" in features:
        descriptive.add("Case")
    if features.get("Number") == "Ptan":
        descriptive.add("Number")
    for name, values in features.items():
        pairs = [f"{name}={value}" for value in dict.fromkeys([values, *values.split(",")])]
        if name in _INFLECTIONAL and name not in descriptive and _SAID_BY_SILENCE.isdisjoint(pairs):
            found.append(pairs)
    return found
