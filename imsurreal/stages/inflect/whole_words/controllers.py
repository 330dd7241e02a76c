"""Agreement in a deep tree, whose tags leave it out: which word a form follows, and what that word is like."""

from collections.abc import Sequence

from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import predicate_of, subject_of
from imsurreal.syntax.word import ADDED


def controller_cues(sentence: Sequence[Phrase], place: int) -> list[str]:
    """The same number of cues for every word. Each holds few facts, so that a small treebank shows it often."""
    word = sentence[place]
    host, kind = predicate_of(word), word.upos
    is_own = kind in ("NOUN", "PROPN") or (kind == "DET" and word.relation == ADDED)
    controller = host if is_own else subject_of(host)
    count, gender, person = _agreement(controller) if controller else ["none"] * 3
    before = (each for each in reversed(sentence[:place]) if each.head is host)
    helper = next((each.key for each in before if each.upos in ("AUX", "PART", "ADP")), "")
    tense, own = host.features.get("Tense", ""), word.key if kind in ("AUX", "DET") else kind
    tenses = {each.features.get("Tense", "") for each in sentence if each is not host}
    return [
        f"other tenses={own} {tense} {' '.join(sorted(tenses))}",
        f"number={kind} {count}",
        f"gender={kind} {gender}",
        f"person={kind} {bool(helper)} {count} {person}",
        f"agrees={own} {helper} {count} {gender}",
        f"tense={own} {helper} {tense}",
        f"finite={own} {bool(helper)} {tense} {count} {person}",
        f"follows={kind} {controller.key if controller else ''}",
    ]


def _agreement(controller: Phrase) -> list[str]:
    """Number, gender and person."""
    features = controller.features
    count = features.get("Number", "counted" if any(each.upos == "NUM" for each in controller.below) else "")
    return [
        f"{count} and" if controller.first("LIST") else count,
        features.get("Gender", ""),
        features.get("Person", ""),
    ]
