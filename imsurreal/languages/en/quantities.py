"""English words of quantity, and the number that they give to a noun or a verb."""

from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.phrase import Phrase

# A verb agrees with what these measure: *a lot of files are*, *half of the cake is*.
_SHARES = lemmas(
    "all any bulk bunch couple half load lot majority minority most none percent plenty quarter remainder rest some "
    "third ton"
)
_SHARES_IF_INDEFINITE = lemmas("handful number")  # *a number of files are*, but *the number is*
_SINGULAR = lemmas("another each either much neither")
_PLURAL = lemmas("both few many multiple numerous several various")
_PLURAL_AS_THEY_STAND = lemmas("cattle clergy livestock personnel police")
_TELLING = _SHARES | _SHARES_IF_INDEFINITE | _SINGULAR | _PLURAL | _PLURAL_AS_THEY_STAND
UNCOUNTABLE = lemmas(
    "advice baggage equipment evidence feedback furniture homework information luggage news progress research software"
)
_UNITS = lemmas(
    "mm cm km ft mi mg kg lb oz ml mL kB KB MB GB TB Hz kHz MHz GHz kW kWh mAh ms sec min hr mph rpm px dB °C °F "
    "AUD CAD CHF CNY EUR GBP INR JPY USD m g h s L V W percent"
)


def is_one(numeral: str) -> bool:
    return numeral.lstrip("+-−") in ("1", "one")


def implied_number(noun: Phrase) -> str | None:
    if noun.first("nummod"):
        return "Sing" if noun.lemma in _UNITS else None
    return "Plur" if any(each.lemma in _PLURAL for each in noun.all("det", "amod")) else None


def may_decide_agreement(word: Phrase) -> bool:
    """Whether `agreeing_part` would go by its lemma."""
    is_number = word.upos == "NUM" and word.leader.base == "nsubj"
    return is_number or word.key in _TELLING or (word.key.endswith("%") and word.first("nmod") is not None)


def agreeing_part(subject: Phrase) -> Phrase:
    key, whole = subject.key, subject.first("nmod")
    is_share = key in _SHARES or key.endswith("%") or (key in _SHARES_IF_INDEFINITE and subject.lemmas("det") == "a")
    if is_share and whole and whole.lemmas("case") == "of":
        return whole
    if key in _PLURAL_AS_THEY_STAND:
        return Phrase(subject.lemma, "NOUN", subject.relation, {"Number": "Plur"})
    if "Number" not in subject.features and (subject.upos == "NUM" or key in _SINGULAR or key in _PLURAL):
        is_singular = (
            key in _SINGULAR or is_one(key) or (key.isdecimal() and not whole and subject.base != "conj")
        )  # *2020 was hard*
        return Phrase(subject.lemma, "NOUN", subject.relation, {"Number": "Sing" if is_singular else "Plur"})
    return subject
