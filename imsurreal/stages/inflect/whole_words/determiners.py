"""Agreement in a treebank whose nouns have no features: the small words around a noun tell its number and gender."""

from collections.abc import Sequence

from imsurreal.grammar.agreement import is_attribute
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, NOMINALS, predicate_of, subject_of

_MOST_CIRCUMSTANCES = 3


def determiner_cues(sentence: Sequence[Phrase], place: int) -> list[str]:
    """The same number of cues for every word."""
    word = sentence[place]
    predicate, kind = predicate_of(word), word.upos
    controller = word if kind in (*NOMINALS, "NUM") else word.leader.head if is_attribute(word) else subject_of(word)
    lemma, sign = (controller.key, _sign(controller)) if controller else ("", "none")
    way = "own" if controller is word else "subject" if controller and controller.head is predicate else predicate.base
    marker = _lemma_below(predicate, "mark", "case")
    auxiliary = _lemma_below(word, *AUXILIARIES)
    circumstances = [each.key for each in predicate.all("advmod", "obl", "nmod") if kind in ("VERB", "AUX")]
    circumstances += [""] * _MOST_CIRCUMSTANCES
    return [
        f"sign={kind} {sign}",
        f"sign by={kind} {way} {bool(auxiliary)} {sign} {bool(controller and controller.first('conj'))}",
        f"like={'' if controller is word else lemma}",
        f"like end={kind} {controller is word} {sign == 'bare'} {lemma[-2:]}",
        f"own={word.key} {kind}",
        f"own under={word.key} {word.base} {auxiliary}",
        f"marker={kind} {marker} {auxiliary}",
        f"governed={kind} {predicate.head.key if predicate.head else ''} {marker}",
        *(f"circumstance={each}" for each in sorted(circumstances, reverse=True)[:_MOST_CIRCUMSTANCES]),
    ]


def _lemma_below(word: Phrase, *relations: str) -> str:
    return min((each.key for each in word.all(*relations)), default="")


def _sign(noun: Phrase) -> str:
    """A bare conjunct goes by the first."""
    return _own_sign(noun) or (f"and {_own_sign(noun.leader) or 'bare'}" if noun.base == "conj" else "bare")


def _own_sign(noun: Phrase) -> str:
    """What the noun's determiner or numeral shows."""
    signs = [
        f"{each.features['Number']} {each.features.get('Gender')}" if "Number" in each.features else each.key
        for each in noun.all("det")
    ]
    if signs:
        return min(signs, key=lambda sign: (len(sign), sign))
    if numeral := _lemma_below(noun, "nummod"):
        return "counted" if numeral.isdigit() and numeral != "1" else numeral
    return noun.key if noun.upos == "PRON" else ""
