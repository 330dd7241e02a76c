"""The word vector: paper section 2.1 (concatenated) and dissertation section 3.1.1 (summed)."""

import random
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

from imsurreal.nn.draws import hide_words
from imsurreal.nn.engine import dy
from imsurreal.nn.features import CACHED_WORDS, Describer
from imsurreal.nn.indices import slot_columns
from imsurreal.nn.layers import LSTM, BiLSTM, recut, take
from imsurreal.nn.memo import Memo
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.vocabulary import Vocabulary
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_HABIT_CHANCE = 0.3  # in a sentence with other habits, that a feature is missing throughout, or that subtypes are
_STRAY_CHANCE = 0.15  # there, that a word has a feature that it should not
_UNKNOWN_XPOS = 0.2  # the share of a sentence's tags that may be new in a tag set that is known
_SIZE_STEPS = (1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 23, 31)  # subtree sizes from one step to the next share a vector


class WordEncoder:
    """A tree's words as the columns of a (size, words) matrix."""

    def __init__(self, weights: Weights, settings: Settings, tables: dict[str, Any]) -> None:
        self._settings, self._counts = settings, [0, *tables["vocabulary"].values()]
        features = tables["features"]
        self._describe = Describer(features, settings)
        sizes = [f"size={step}" for step in _SIZE_STEPS] if "size" in features else []
        treebanks = [f"treebank={number}" for number in range(settings.treebanks)] if settings.treebanks > 1 else []
        self._vocabulary = vocabulary = Vocabulary([*tables["vocabulary"], *sizes, *treebanks])
        self._treebanks = [vocabulary[treebank] for treebank in treebanks]
        steps = (bisect(_SIZE_STEPS, size) - 1 for size in range(_SIZE_STEPS[-1] + 1))
        self._size_ids = [vocabulary[sizes[step]] for step in steps] if sizes else []
        self._morph_slots = tables["morph_slots"] if settings.morphology == "sum" else 0
        self._of_lemma = lru_cache(CACHED_WORDS)(self._look_up_lemma)
        self._of_tags = lru_cache(CACHED_WORDS)(self._look_up_tags)
        self._of_morphs = lru_cache(CACHED_WORDS)(lambda word: self._sequence(self._known_tags(word)[1]))
        self._of_letters = lru_cache(CACHED_WORDS)(lambda word: self._sequence(self._describe.letters(word.lemma)))
        self._kept_slots = Memo(self._slots)
        self._tags_only = set(features) <= {"upos", "label"}  # then far fewer words differ

        fields = [slot.partition("=")[0] for slot in self._describe(Word("_")).slots]
        self._xpos_slot = fields.index("xpos") if "xpos" in fields else None
        self._xpos_tags = frozenset(["_", *(name[5:] for name in vocabulary if name.startswith("xpos="))])
        self._label_slot = fields.index("label") if "label" in fields else None
        self._has_lemma = "lemma" in fields
        self._first_morph_slot = len(fields)
        # A concatenated vector gives its lemma two parts: the second has a table of its own.
        self._part = part = settings.width // 4 if settings.concatenate else settings.width
        self._table = weights.large_embeddings("words", vocabulary.size, part)
        weights.rows["words"] = weights.rows["lemmas"] = vocabulary
        self._second = None
        if settings.concatenate and self._has_lemma:
            self._second = weights.large_embeddings("lemmas", vocabulary.size, part)
        self._morphs: LSTM | BiLSTM | None = None
        if tables["morph_slots"] and not self._morph_slots:
            self._morphs = (LSTM if settings.morphology == "lstm" else BiLSTM)(weights, "morphs", part, part)
        self._letters = BiLSTM(weights, "letters", part, part) if "char" in features else None
        slots = max(1, len(fields) + self._morph_slots + bool(sizes) + bool(treebanks))
        further = sum(layer is not None for layer in (self._second, self._morphs, self._letters))
        self.size = part * (slots + further) if settings.concatenate else part

    def _look_up_lemma(self, lemma: str) -> tuple[int, ...]:
        return tuple(map(self._vocabulary.__getitem__, self._describe.lemma(lemma)))

    def _look_up_tags(self, *tags: Any) -> tuple[int, ...]:
        """`tags` are a word's fields after its lemma."""
        slots, morphs = self._known_tags(Word("_", *tags))
        morphs = morphs[: self._morph_slots]
        return (*map(self._vocabulary.__getitem__, slots + morphs), *[0] * (self._morph_slots - len(morphs)))

    def _sequence(self, features: list[str]) -> tuple[int, ...]:
        return tuple(map(self._vocabulary.__getitem__, features)) or (0,)

    def _known_tags(self, word: Word) -> tuple[list[str], list[str]]:
        if self._settings.tolerant:
            features = tuple([feature for feature in word.features if f"morph={feature}" in self._vocabulary])
            relation = word.relation if f"label={word.relation}" in self._vocabulary else word.base_relation
            word = Word(word.lemma, word.upos, word.xpos, features, relation, word.lin)
        return self._describe.tags(word)

    def slot_ids(self, tree: Tree, training: TrainingMode | None, only: list[int] | None = None) -> list[list[int]]:
        """For each slot, the embedding that each word puts in it; or `only` these words."""
        described = self._kept_slots(tree) if training is not None and only is None else self._slots(tree, only)
        slots, of_sizes = list(described[0]), described[1]
        if training is not None:
            self._hide(slots, training)
        slots += of_sizes
        count = len(tree if only is None else only)
        if self._treebanks:
            slots.append([self._treebanks[training.treebank if training else 0]] * count)
        return slots or [[0] * count]

    def _slots(self, tree: Tree, only: list[int] | None = None) -> tuple[list[list[int]], list[list[int]]]:
        """The slots of the words' own features, and that of their subtrees' sizes if it is used."""
        words = tree.words if only is None else [tree.words[number] for number in only]
        if self._tags_only:
            slots = slot_columns([self._of_tags(word.upos, "_", (), word.relation) for word in words])
        else:
            lemmas, *tags, _ = zip(*words)
            of_lemmas, of_tags = list(map(self._of_lemma, lemmas)), list(map(self._of_tags, *tags))
            slots = self._describe.in_slot_order(slot_columns(of_lemmas), slot_columns(of_tags))
            if self._xpos_slot is not None and self._settings.tolerant and self._has_other_xpos(tree):
                slots[self._xpos_slot] = [self._vocabulary["xpos=_"]] * len(words)
        if not self._size_ids:
            return slots, []
        sizes, ids = tree.sizes(), self._size_ids
        sizes = sizes if only is None else [sizes[number] for number in only]
        return slots, [[ids[size] if size < len(ids) else ids[-1] for size in sizes]]

    def _has_other_xpos(self, tree: Tree) -> bool:
        """Whether the tags are of another set. Then the known ones mislead: POS may mean positive, or possessive."""
        unknown = [word for word in tree.words if word.xpos not in self._xpos_tags]
        return len(unknown) > _UNKNOWN_XPOS * len(tree)

    def _hide(self, slots: list[list[int]], training: TrainingMode) -> None:
        """Replaces slots, and changes none in place: they are kept for the next epoch."""
        settings, chance = self._settings, training.random.random
        if self._has_lemma:
            unknown, counts = self._vocabulary["lemma"], self._counts
            slots[0] = hide_words(chance, slots[0], unknown, counts, settings.word_dropout, settings.rare_dropout)
        if self._xpos_slot is not None and chance() < settings.bare_share:
            slots[self._xpos_slot] = [self._vocabulary["xpos=_"]] * len(slots[0])
        if settings.habit_share and chance() < settings.habit_share:
            self._change_habits(slots, training.random)

    @cached_property
    def _base_labels(self) -> dict[int, int]:
        known = self._vocabulary
        return {n: known[name.partition(":")[0]] for name, n in known.items() if name.startswith("label=")}

    @cached_property
    def _morph_names(self) -> dict[int, str]:
        return {n: name.split("=")[1] for name, n in self._vocabulary.items() if name.startswith("morph=")}

    def _change_habits(self, slots: list[list[int]], rng: random.Random) -> None:
        """Show the sentence as another treebank might have it: some features missing, some stray, no subtypes."""
        if self._label_slot is not None and rng.random() < _HABIT_CHANCE:
            slots[self._label_slot] = [self._base_labels.get(label, label) for label in slots[self._label_slot]]
        if not self._morph_slots:
            return
        names = self._morph_names
        missing = {name for name in dict.fromkeys(names.values()) if rng.random() < _HABIT_CHANCE}
        stray, last = rng.choice(list(names)), self._first_morph_slot + self._morph_slots - 1
        for slot in range(self._first_morph_slot, last + 1):
            slots[slot] = [0 if names.get(morph) in missing else morph for morph in slots[slot]]
        slots[last] = [morph or (stray if rng.random() < _STRAY_CHANCE else 0) for morph in slots[last]]

    def __call__(self, tree: Tree, training: TrainingMode | None, only: list[int] | None = None) -> dy.Expression:
        slots = self.slot_ids(tree, training, only)
        if self._settings.concatenate:
            parts = [recut(self._table(list(chain(*zip(*slots)))), self._part * len(slots))]
        else:
            parts = [self._table.summed(slots)]
        if self._second is not None:
            parts.append(self._second(slots[0]))
        for reader, look_up in ((self._morphs, self._of_morphs), (self._letters, self._of_letters)):
            if reader is not None:
                words = tree.words if only is None else [tree.words[number] for number in only]
                parts.append(self._summaries(reader, list(map(look_up, words))))
        if len(parts) == 1:
            return parts[0]
        return dy.concatenate(parts) if self._settings.concatenate else dy.esum(parts)

    def _summaries(self, reader: LSTM | BiLSTM, sequences: Sequence[tuple[int, ...]]) -> dy.Expression:
        distinct = {sequence: column for column, sequence in enumerate(dict.fromkeys(sequences))}
        symbols = {symbol: column for column, symbol in enumerate(dict.fromkeys(chain(*distinct)))}
        inputs = self._table(list(symbols))
        vectors = reader.summarize(inputs, [[symbols[symbol] for symbol in sequence] for sequence in distinct])
        return take(vectors, [distinct[sequence] for sequence in sequences])
