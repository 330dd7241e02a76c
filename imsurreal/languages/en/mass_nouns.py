"""The English nouns that take no indefinite article."""

from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.phrase import Phrase

_COMMON = """access advice air alcohol attention baggage beer blood bread butter care cash cheese coffee comfort contact
    control courage damage data doubt dust education electricity energy equipment faith feedback food fruit fuel fun
    furniture gas gold growth harm heat help homework hope ice information interest knowledge labor labour light love
    luck luggage mail meat milk money music news noise oil pain paper peace permission power pressure progress proof
    rain research respect rice room salt sand sense sleep smoke snow software space stuff sugar support sympathy tea
    time traffic transport trouble trust truth use value water weather wifi wind wine wood work wrong"""
_MASS = lemmas(_COMMON)
_ENDINGS = ("ance", "ence", "ing", "ism", "ity", "ness")


def is_mass(noun: Phrase) -> bool:
    """In doubt it is one, as *some building* reads better than *a parking*."""
    return noun.features.get("Number") != "Plur" and (noun.key in _MASS or noun.key.endswith(_ENDINGS))
