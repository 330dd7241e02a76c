"""What the tree says of a word's form, where its own features may not: its subject, auxiliaries and neighbours."""

from collections.abc import Sequence

from imsurreal.grammar.agreement import conjunction_of
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import predicate_of, subject_of

_TELLING = ("Tense", "Aspect", "Mood", "Voice", "VerbForm")
_OPEN_CLASSES = frozenset(["ADJ", "ADV", "NOUN", "NUM", "PROPN", "SYM", "VERB", "X"])
_OUTSIDE = Phrase("", "", "_")


def surrounding_cues(sentence: Sequence[Phrase], place: int) -> list[str]:
    """The same number of cues for every word."""
    word = sentence[place]
    predicate = predicate_of(word)
    helpers = [each.key for each in predicate.below if 0 <= each.place < place and _helps(each)]
    helper = helpers[-1] if helpers else ""
    kind = f"{word.upos} {word.key if word.upos == 'AUX' else ''}"
    agreement, lemma = "none", ""
    if subject := subject_of(word):
        agreement = f"{subject.upos} {_values(subject, ('Number', 'Person', 'Gender'))} {conjunction_of(subject)}"
        lemma = subject.key if subject.upos in ("PRON", "DET") else ""
    follows_head = word.head is not None and 0 <= word.head.place < place
    return [
        f"helper={kind} {helper}",
        f"clause={kind} {bool(helper)} {_values(predicate, _TELLING)}",
        f"subject={word.upos} {bool(helper)} {agreement}",
        f"subject is={word.upos} {bool(helper)} {lemma}",
        f"relation={word.upos} {word.relation} {not place or follows_head}",
    ]


def neighbour_cues(sentence: Sequence[Phrase], place: int, *, xpos: bool) -> list[str]:
    """In Japanese and in fixed phrases, the small words beside a word tell its form, and no feature does."""
    before, word = sentence[place - 1] if place else _OUTSIDE, sentence[place]
    after, further = [*sentence[place + 1 : place + 3], _OUTSIDE, _OUTSIDE][:2]
    own, following = _small_word(word), _small_word(after)
    own_class = word.xpos if xpos and word.xpos != "_" else word.upos
    class_before = before.xpos if xpos and before.xpos != "_" else before.upos
    return [
        f"next={own} {following}",
        f"next two={own} {following} {_small_word(further)}",
        f"next role={own} {after.upos} {after.base} {word.head is after}",
        f"class={own_class}",
        f"class and next={own_class} {following}",
        f"previous={own} {_small_word(before)}",
        f"previous class={own} {class_before}",
    ]


def _values(word: Phrase, names: tuple[str, ...]) -> str:
    return " ".join([word.features.get(name, "") for name in names])


def _small_word(word: Phrase) -> str:
    """The lemma of a function word, and the part of speech of any other."""
    return word.upos if word.upos in _OPEN_CLASSES and word.relation != "fixed" else word.key


def _helps(word: Phrase) -> bool:
    return word.upos == "AUX" or (word.upos in ("PART", "SCONJ", "ADP") and word.base != "advmod")
