"""What a network is told of a word: strings of the form `field=value`, each of which may get an embedding."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

from imsurreal.languages import language_rules
from imsurreal.nn.vocabulary import choose_vocabulary
from imsurreal.settings import Settings
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

CACHED_WORDS = 20_000
TAG_FIELDS = ("upos", "xpos", "label")
_MAX_MORPHS = 12
_MAX_LETTERS = 30  # of a lemma, counted from its end


@lru_cache(CACHED_WORDS)
def letter_kind(letter: str) -> str:
    """A for upper case, a for lower, d for a digit, - for a sign; for other letters, the start of the script's name."""
    if letter.isalpha():
        return "A" if letter.isupper() else "a" if letter.islower() else unicodedata.name(letter, "?")[:3]
    return "d" if letter.isdigit() else "-"


@lru_cache(CACHED_WORDS)
def shape(text: str) -> str:
    """The kinds of a word's first and last letters, without repeats: `iPhone7` gives `aAad`."""
    if text.isalpha() and text.islower():
        return "a"
    return "".join([kind for kind, _ in groupby(map(letter_kind, text[:4] + text[4:][-2:]))])


class Description(NamedTuple):
    slots: list[str]  # the same fields for every word
    morphs: list[str]
    letters: list[str]


class Describer:
    """A lemma and the rest of a word are described apart, as each recurs far more often than the two together."""

    def __init__(self, features: Sequence[str], settings: Settings) -> None:
        self._features, self._reads_xpos = frozenset(features), settings.xpos
        self._morphemes = language_rules(settings.language).morphemes
        self._own_slots = int("lemma" in features)
        self._tag_slots = sum(field in features for field in TAG_FIELDS)

    def __call__(self, word: Word) -> Description:
        slots, morphs = self.tags(word)
        return Description(self.in_slot_order(self.lemma(word.lemma), slots), morphs, self.letters(word.lemma))

    def lemma(self, lemma: str) -> list[str]:
        lower = lemma.lower()
        parts = self._morphemes(lower, "_")
        slots = [f"lemma={parts.stem if parts else lower}"] if self._own_slots else []
        if "affixes" in self._features:
            slots += (f"prefix={lower[:3]}", f"suffix={lower[-3:]}", f"shape={shape(lemma)}")
            if parts:
                slots.append(f"ending={parts.ending}")
        return slots

    def letters(self, lemma: str) -> list[str]:
        if "char" not in self._features:
            return []
        parts = self._morphemes(lemma.lower(), "_")
        return [f"char={letter}" for letter in (parts.stem if parts else lemma.lower())[-_MAX_LETTERS:]]

    def tags(self, word: Word) -> tuple[list[str], list[str]]:
        """The slots and the morphs that do not depend on the lemma."""
        features, parts = self._features, self._morphemes("_", word.xpos if self._reads_xpos else "_")
        values = zip(TAG_FIELDS, (word.upos, word.xpos, word.relation))
        slots = [f"{field}={value}" for field, value in values if field in features]
        if parts and "affixes" in features:
            slots.append(f"tag={parts.tags[-1]}")
        if "lin" in features:
            slots.append(f"lin={max(-5, min(word.lin, 5))}")
        morphs = (*word.features, *parts.tags) if parts else word.features
        return slots, [f"morph={morph}" for morph in morphs[-_MAX_MORPHS:]] if "morph" in features else []

    def in_slot_order(self, of_lemma: list[Any], of_tags: list[Any]) -> list[Any]:
        """The two lists as one, in the order that a saved model expects."""
        own, tags = self._own_slots, self._tag_slots
        return of_lemma[:own] + of_tags[:tags] + of_lemma[own:] + of_tags[tags:]


def word_tables(treebanks: Sequence[Sequence[Tree]], settings: Settings) -> dict[str, Any]:
    """The tables of a WordEncoder. XPOS is used if it has at least twice as many tags as UPOS, and under 500."""
    tags = {(word.upos, word.xpos) for tree in treebanks[0] for word in tree.words}
    xpos_helps = 2 * len({upos for upos, _ in tags}) <= len({xpos for _, xpos in tags}) < 500
    features = [feature for feature in settings.features if feature != "xpos" or (xpos_helps and settings.xpos)]
    describe, most_morphs = Describer(features, settings), 0
    counts, in_repeats = Counter[str](), Counter[str]()
    for found, words in zip((counts, in_repeats), _word_counts(treebanks, apart=settings.count_once)):
        for word, count in words.items():
            description = describe(word)
            most_morphs = max(most_morphs, len(description.morphs))
            for feature in chain(*description):
                found[feature] += count
    counts |= in_repeats  # the higher of the two: a later release may have labels and lemmas of its own
    if settings.tolerant:
        for feature in [feature for feature in counts if feature.startswith("label=")]:
            counts[feature.partition(":")[0]] += 0
    vocabulary = choose_vocabulary(counts, settings.min_count, settings.max_vocab)
    return {"features": features, "morph_slots": most_morphs, "vocabulary": vocabulary}


def _word_counts(treebanks: Sequence[Sequence[Tree]], *, apart: bool) -> tuple[Counter[Word], Counter[Word]]:
    """Of the sentences, and if `apart`, of those that the first treebank repeats: they have the same ID and root."""
    words, in_repeats, seen = Counter[Word](), Counter[Word](), set[tuple[str | None, str]]()
    for tree in treebanks[0]:
        key = tree.sent_id, tree.words[0].lemma.lower()
        (in_repeats if apart and tree.sent_id and key in seen else words).update(tree.words)
        seen.add(key)
    words.update(word for trees in treebanks[1:] for tree in trees for word in tree.words)
    return words, in_repeats
