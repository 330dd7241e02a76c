"""What one tree tells of whether the input fits the model."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from imsurreal.checking.knowledge import Knowledge, is_common_word, script
from imsurreal.checking.schemes import UD_RELATIONS, UD_TAGS
from imsurreal.syntax.tree import DEEP_RELATIONS, Tree, Word

# Of the way from the model's usual share of unknown lemmas to all of them. With the shipped models, other treebanks of
# the language go under a fifth of the way, and the closest other languages well over half.
_TOLERATED_LEMMAS = 0.45
_TOLERATED_RELATIONS = 0.02  # the share of words
_TOLERATED_TAGS = 0.2
_TOLERATED_BARE = 0.6  # the share of nouns and verbs with no known feature
_OTHER_SCRIPT = 4.0  # a lemma in letters that the model has never seen counts as this many unknown ones
_CACHED_WORDS = 20_000


class Cause(Enum):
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
        self._of_word = lru_cache(_CACHED_WORDS)(lambda word, is_root: tuple(self._weigh(word, is_root)))

    def __call__(self, tree: Tree) -> Signs:
        signs = {}
        words = [self._of_word(word, number == 0) for number, word in enumerate(tree.words)]
        for cause, column in zip(Cause, zip(*words)):
            excesses, strange = zip(*column)
            signs[cause] = Sign(sum(excesses), tuple(filter(None, strange)))
        return signs

    def _weigh(self, word: Word, is_root: bool) -> Iterator[tuple[float, str]]:
        """For each cause in turn, the word's excess, and what is strange about it if anything is."""
        known, neutral = self._known, (0.0, "")
        if word.added or word.silent:
            yield from [neutral] * len(Cause)
            return

        if not known.lemmas or not is_common_word(word):
            yield neutral
        elif known.scripts.isdisjoint(script(letter) for letter in word.lemma if letter.isalpha()):
            yield _OTHER_SCRIPT, word.lemma
        else:
            yield _excess(known.knows_lemma(word), self._tolerated_lemmas, word.lemma)

        if known.relations and not is_root:
            yield _excess(word.base_relation in self._relations, _TOLERATED_RELATIONS, word.relation)
        else:
            yield neutral

        yield _excess(word.upos in self._tags, _TOLERATED_TAGS, word.upos) if known.upos else neutral

        if known.expects_features and word.upos in ("NOUN", "VERB") and word.form is None:
            is_described = word.xpos in known.xpos or not known.features.isdisjoint(word.features)
            yield _excess(is_described, _TOLERATED_BARE, "|".join(word.features) or "_")
        else:
            yield neutral


def _excess(fits: bool, tolerated: float, name: str) -> tuple[float, str]:
    return (-tolerated, "") if fits else (1 - tolerated, name)


def _with_standard(known: frozenset[str], standard: frozenset[str]) -> frozenset[str]:
    """The known names, and all standard ones too if the model follows that standard."""
    return known | standard if len(known & standard) >= 0.9 * len(known) else known
