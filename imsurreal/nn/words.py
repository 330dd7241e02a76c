"""The word vector: paper section 2.1 (concatenated) and dissertation section 3.1.1 (summed)."""

import random
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

from imsurreal.languages import language_rules
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import LSTM, BiLSTM, recut, take
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.vocabulary import Vocabulary, choose_vocabulary
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.syntax.tree import Tree, Word

CACHED_WORDS = 20_000
_MAX_MORPHS = 12
_HABIT_CHANCE = 0.3  # in a sentence with other habits, that a feature is missing throughout, or that subtypes are
_STRAY_CHANCE = 0.15  # there, that a word has a feature that it should not
_MAX_LETTERS = 30  # of a lemma, counted from its end
_SIZE_STEPS = (1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 23, 31)  # subtree sizes from one step to the next share a vector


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
    return "".join(kind for kind, _ in groupby(map(letter_kind, text[:4] + text[4:][-2:])))


class Description(NamedTuple):
    slots: list[str]  # the same fields for every word
    morphs: list[str]
    letters: list[str]


def describe(word: Word, features: Sequence[str], settings: Settings) -> Description:
    lemma = stem = word.lemma.lower()
    morphs = list(word.features)
    parts = language_rules(settings.language).morphemes(lemma, word.xpos if settings.xpos else "_")
    if parts:
        stem = parts.stem
        morphs += parts.tags
    values = {"lemma": stem, "upos": word.upos, "xpos": word.xpos, "label": word.relation}
    slots = [f"{field}={value}" for field, value in values.items() if field in features]
    if "affixes" in features:
        slots += [f"prefix={lemma[:3]}", f"suffix={lemma[-3:]}", f"shape={shape(word.lemma)}"]
        if parts:
            slots += [f"ending={parts.ending}", f"tag={parts.tags[-1]}"]
    if "lin" in features:
        slots.append(f"lin={max(-5, min(word.lin, 5))}")
    return Description(
        slots,
        [f"morph={morph}" for morph in morphs[-_MAX_MORPHS:]] if "morph" in features else [],
        [f"char={letter}" for letter in stem[-_MAX_LETTERS:]] if "char" in features else [],
    )


def word_tables(treebanks: Sequence[Sequence[Tree]], settings: Settings) -> dict[str, Any]:
    """The tables of a WordEncoder. XPOS is used if it has at least twice as many tags as UPOS, and under 500."""
    tags = {(word.upos, word.xpos) for tree in treebanks[0] for word in tree.words}
    xpos_helps = 2 * len({upos for upos, _ in tags}) <= len({xpos for _, xpos in tags}) < 500
    features = [feature for feature in settings.features if feature != "xpos" or (xpos_helps and settings.xpos)]
    counts: Counter[str] = Counter()
    most_morphs = 0
    for word, count in Counter(word for trees in treebanks for tree in trees for word in tree.words).items():
        description = describe(word, features, settings)
        most_morphs = max(most_morphs, len(description.morphs))
        for feature in chain(*description):
            counts[feature] += count
    if settings.tolerant:
        for feature in [feature for feature in counts if feature.startswith("label=")]:
            counts[feature.partition(":")[0]] += 0
    vocabulary = choose_vocabulary(counts, settings.min_count, settings.max_vocab)
    return {"features": features, "morph_slots": most_morphs, "vocabulary": vocabulary}


class WordEncoder:
    """A tree's words as the columns of a (size, words) matrix."""

    def __init__(self, weights: Weights, settings: Settings, tables: dict[str, Any]) -> None:
        self._settings, self._features = settings, tables["features"]
        sizes = [f"size={step}" for step in _SIZE_STEPS] if "size" in self._features else []
        treebanks = [f"treebank={number}" for number in range(settings.treebanks)] if settings.treebanks > 1 else []
        self._vocabulary = vocabulary = Vocabulary([*tables["vocabulary"], *sizes, *treebanks])
        self._counts = [0, *tables["vocabulary"].values()]
        self._treebanks = [vocabulary[treebank] for treebank in treebanks]
        self._size_ids = [vocabulary[size] for size in sizes]
        self._morph_slots = tables["morph_slots"] if settings.morphology == "sum" else 0
        self._numbers = lru_cache(CACHED_WORDS)(self._look_up)
        self._tags_only = set(self._features) <= {"upos", "label"}  # then far fewer words differ
        self._tag_numbers = lru_cache(CACHED_WORDS)(
            lambda upos, label: self._look_up(Word("_", upos, relation=label))[0]
        )

        fields = [slot.partition("=")[0] for slot in describe(Word("_"), self._features, settings).slots]
        self._xpos_slot = fields.index("xpos") if "xpos" in fields else None
        self._label_slot = fields.index("label") if "label" in fields else None
        self._has_lemma = "lemma" in fields
        self._first_morph_slot = len(fields)
        if settings.habit_share:
            numbered = vocabulary.items()
            self._bases = {n: vocabulary[name.partition(":")[0]] for name, n in numbered if name.startswith("label=")}
            self._morph_names = {n: name.split("=")[1] for name, n in numbered if name.startswith("morph=")}
        # A concatenated vector gives its lemma two parts: the second has a table of its own.
        self._part = part = settings.width // 4 if settings.concatenate else settings.width
        self._table = weights.embeddings("words", vocabulary.size, part)
        self._second = (
            weights.embeddings("lemmas", vocabulary.size, part) if settings.concatenate and self._has_lemma else None
        )
        self._morphs: LSTM | BiLSTM | None = None
        if tables["morph_slots"] and not self._morph_slots:
            self._morphs = (LSTM if settings.morphology == "lstm" else BiLSTM)(weights, "morphs", part, part)
        self._letters = BiLSTM(weights, "letters", part, part) if "char" in self._features else None
        slots = max(1, len(fields) + self._morph_slots + bool(sizes) + bool(treebanks))
        further = sum(layer is not None for layer in (self._second, self._morphs, self._letters))
        self.size = part * (slots + further) if settings.concatenate else part

    def _look_up(self, word: Word) -> tuple[list[int], list[int], list[int]]:
        if self._settings.tolerant:
            word = self._as_known(word)
        number, found = self._vocabulary.__getitem__, describe(word, self._features, self._settings)
        slots, morphs, letters = (
            [*map(number, found.slots)],
            [*map(number, found.morphs)],
            [*map(number, found.letters)],
        )
        return slots + (morphs + [0] * self._morph_slots)[: self._morph_slots], morphs or [0], letters or [0]

    def _as_known(self, word: Word) -> Word:
        features = tuple(feature for feature in word.features if f"morph={feature}" in self._vocabulary)
        relation = word.relation if f"label={word.relation}" in self._vocabulary else word.base_relation
        return word._replace(features=features, relation=relation)

    def slot_ids(self, tree: Tree, training: TrainingMode | None) -> list[Sequence[int]]:
        """For each slot, the embedding that each word puts in it."""
        if self._tags_only:
            numbers = [self._tag_numbers(word.upos, word.relation) for word in tree.words]
        else:
            numbers = [self._numbers(word)[0] for word in tree.words]
        slots: list[Sequence[int]] = list(zip(*numbers))
        if training is not None:
            self._hide(slots, training)
        if self._size_ids:
            slots.append([self._size_ids[bisect(_SIZE_STEPS, size) - 1] for size in tree.sizes()])
        if self._treebanks:
            slots.append([self._treebanks[training.treebank if training else 0]] * len(tree))
        return slots or [[0] * len(tree)]

    def _hide(self, slots: list[Sequence[int]], training: TrainingMode) -> None:
        settings, chance = self._settings, training.random.random
        if self._has_lemma:
            unknown, rare, counts = self._vocabulary["lemma"], settings.rare_dropout, self._counts
            slots[0] = [
                unknown if chance() < settings.word_dropout + rare / (rare + (counts[lemma] or 1)) else lemma
                for lemma in slots[0]
            ]
        if self._xpos_slot is not None and chance() < settings.bare_share:
            slots[self._xpos_slot] = [self._vocabulary["xpos=_"]] * len(slots[0])
        if settings.habit_share and chance() < settings.habit_share:
            self._change_habits(slots, training.random)

    def _change_habits(self, slots: list[Sequence[int]], rng: random.Random) -> None:
        """Show the sentence as another treebank might have it: some features missing, some stray, no subtypes."""
        if self._label_slot is not None and rng.random() < _HABIT_CHANCE:
            slots[self._label_slot] = [self._bases.get(label, label) for label in slots[self._label_slot]]
        if not self._morph_slots:
            return
        missing = {name for name in dict.fromkeys(self._morph_names.values()) if rng.random() < _HABIT_CHANCE}
        stray, last = rng.choice(list(self._morph_names)), self._first_morph_slot + self._morph_slots - 1
        for slot in range(self._first_morph_slot, last + 1):
            slots[slot] = [0 if self._morph_names.get(morph) in missing else morph for morph in slots[slot]]
        slots[last] = [morph or (stray if rng.random() < _STRAY_CHANCE else 0) for morph in slots[last]]

    def __call__(self, tree: Tree, training: TrainingMode | None) -> dy.Expression:
        slots = self.slot_ids(tree, training)
        if self._settings.concatenate:
            parts = [recut(dy.lookup_batch(self._table, list(chain(*zip(*slots)))), self._part * len(slots))]
        else:
            parts = [summed(self._table, slots)]
        if self._second is not None:
            parts.append(dy.lookup_batch(self._second, list(slots[0])))
        for group, reader in ((1, self._morphs), (2, self._letters)):
            if reader is not None:
                ids = [tuple(self._numbers(word)[group]) for word in tree.words]
                distinct = {sequence: column for column, sequence in enumerate(dict.fromkeys(ids))}
                symbols = {symbol: column for column, symbol in enumerate(dict.fromkeys(chain(*distinct)))}
                inputs = dy.lookup_batch(self._table, list(symbols))
                vectors = reader.summarize(inputs, [[symbols[symbol] for symbol in sequence] for sequence in distinct])
                parts.append(take(vectors, [distinct[sequence] for sequence in ids]))
        if len(parts) == 1:
            return parts[0]
        return dy.concatenate(parts) if self._settings.concatenate else dy.esum(parts)


def summed(table: dy.LookupParameters, slots: Sequence[Sequence[int]]) -> dy.Expression:
    """For each column, the sum of its embeddings over all slots."""
    size, count = table.shape()[1], len(slots[0])
    stacked = dy.reshape(dy.lookup_batch(table, list(chain(*slots))), (size * count, len(slots)))
    return dy.reshape(stacked * dy.ones(len(slots)), (size,), count)
