"""What one tree tells of whether the input fits the model."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from imsurreal.inputs.schemes import UD_RELATIONS, UD_TAGS
from imsurreal.realizer.checking.knowledge import Knowledge, is_common_word, script
from imsurreal.syntax.sketch import Sketch
from imsurreal.syntax.tree import DEEP_RELATIONS, Tree
from imsurreal.syntax.word import ADDED, Word

# Of the way from the model's usual share of unknown lemmas to all of them. With the shipped models, other treebanks of
# the language go under a fifth of the way, and the closest other languages well over half.
_TOLERATED_LEMMAS = 0.45
_TOLERATED_RELATIONS = 0.02  # the share of words
_TOLERATED_TAGS = 0.2
_TOLERATED_BARE = 0.6  # the share of nouns and verbs with no known feature
_OTHER_SCRIPT = 4.0  # a lemma in letters that the model has never seen counts as this many unknown ones


class Cause(IntEnum):  # quicker to hash than a plain Enum
    LEMMAS = auto()
    RELATIONS = auto()
    TAGS = auto()
    FEATURES = auto()


class Sign(NamedTuple):
    excess: float  # strange words, less as many as are tolerated; negative if the tree fits
    strange: tuple[str, ...]  # what was strange about each


Signs = dict[Cause, Sign]


class SignReader:
    def __init__(self, known: Knowledge) -> None:
        self._known = known
        # Another treebank may use what is standard and happens not to occur in this model's.
        bases = frozenset(relation.partition(":")[0] for relation in known.relations)
        self._relations = _with_standard(bases, UD_RELATIONS) | DEEP_RELATIONS
        self._tags = _with_standard(known.upos, UD_TAGS)
        self._tolerated_lemmas = known.usual_unknown + _TOLERATED_LEMMAS * (1 - known.usual_unknown)

    def __call__(self, tree: Tree) -> Signs:
        """A cause of which the model has no record is left out."""
        if isinstance(tree, Sketch):  # what its model does not know is an error
            return {}
        known, signs = self._known, {}
        words = [word for word in tree.words if not word.silent and word.relation != ADDED]
        copied = {tree.words[number] for number in tree.pins.copied}
        lemmatized = [word for word in words if word not in copied] if copied else words
        if known.lemmas:
            signs[Cause.LEMMAS] = self._lemma_sign(list(filter(is_common_word, lemmatized)))
        if known.relations:
            relations = [word.relation for word in (words if tree.words[0].silent else words[1:])]  # not the root's
            unseen = [name for name in relations if name not in known.relations]
            strange = [name for name in unseen if name.partition(":")[0] not in self._relations]
            signs[Cause.RELATIONS] = _sign(strange, len(relations), _TOLERATED_RELATIONS)
        if known.upos:
            strange = [word.upos for word in words if word.upos not in self._tags]
            signs[Cause.TAGS] = _sign(strange, len(words), _TOLERATED_TAGS)
        if known.expects_features:
            inflected = [word for word in lemmatized if word.upos in ("NOUN", "VERB")]
            strange = [
                "|".join(word.features) or "_"
                for word in inflected
                if word.xpos not in known.xpos and known.features.isdisjoint(word.features)
            ]
            signs[Cause.FEATURES] = _sign(strange, len(inflected), _TOLERATED_BARE)
        return signs

    def _lemma_sign(self, words: Sequence[Word]) -> Sign:
        unknown = [word.lemma for word in words if not self._known.knows_lemma(word)]
        in_other_script = sum(
            self._known.scripts.isdisjoint(map(script, filter(str.isalpha, each))) for each in unknown
        )
        excess = len(unknown) - in_other_script - self._tolerated_lemmas * (len(words) - in_other_script)
        return Sign(excess + _OTHER_SCRIPT * in_other_script, tuple(unknown))


def _sign(strange: Sequence[str], words: int, tolerated: float) -> Sign:
    return Sign(len(strange) - tolerated * words, tuple(strange))


def _with_standard(known: frozenset[str], standard: frozenset[str]) -> frozenset[str]:
    """The known names, and all standard ones too if the model follows that standard."""
    return known | standard if len(known & standard) >= 0.9 * len(known) else known
