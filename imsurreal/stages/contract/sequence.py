"""Contraction with the paper's own networks (section 2.5), in the detail that its code gives."""

from collections.abc import Sequence
from itertools import accumulate

from imsurreal.nn.attending import SequenceWriter
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import MLP, BiLSTM, best_classes, column_count, cross_entropy, join, side_by_side, take
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage, Tables
from imsurreal.stages.contract.stage import OUTSIDE, Contraction, spelling_pairs
from imsurreal.syntax.draft import Reference

_WINDOW = 5  # the word, the one before, the two after, and the last of the group that is open


class SequenceContraction(Contraction):
    """An MLP tags the words from left to right. A BiLSTM sums up each group for the decoder that writes it."""

    _speller: SequenceWriter

    @classmethod
    def variant(cls, settings: Settings) -> type[Stage]:
        return cls if settings.speller == "attention" else Contraction

    def _build(self, weights: Weights, tables: Tables) -> None:
        size, width = self.encoder.size, self.settings.width
        self._absent = weights.embeddings("absent", _WINDOW - 1, size)  # one for each neighbour that a word may lack
        self._tagger = MLP(weights, "tagger", _WINDOW * size, width, self.labels)
        self._group_reader = BiLSTM(weights, "groups", size, size, joined=True)
        self._speller = SequenceWriter(weights, tables, size, width)

    def _logits(self, words: dy.Expression, is_open: Sequence[bool], training: TrainingMode | None) -> dy.Expression:
        """(tags, words). `is_open` says for each word whether the one before it is in a group."""
        count, picks = column_count(words), list[int]()
        for place in range(count):
            neighbours = (place - 1, place + 1, place + 2, place - 1 if is_open[place] else -1)
            picks += [place, *(each if 0 <= each < count else count + slot for slot, each in enumerate(neighbours))]
        columns = join([words, dy.lookup_batch(self._absent, list(range(_WINDOW - 1)))])
        return self._tagger(side_by_side(columns, picks, _WINDOW), training)

    def _tags(self, words: dy.Expression) -> list[int]:
        """A tag hangs on the one before only through whether a group is open, so both cases are scored at once."""
        count, tags = column_count(words), list[int]()
        if_closed, if_open = (best_classes(self._logits(words, [case] * count, None)) for case in (False, True))
        for place in range(count):
            tags.append(if_open[place] if tags and tags[-1] != OUTSIDE else if_closed[place])
        return tags

    def _contexts(self, words: dy.Expression, groups: Sequence[tuple[int, int]]) -> dy.Expression:
        members = [range(start, end) for start, end in groups]
        ends = accumulate(map(len, members))
        return take(self._group_reader(words, members), [end - 1 for end in ends])

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression:
        """The mean over the words' tags and the groups' spellings."""
        given = self.given(reference)
        words, tags = self.encoder(given, training), self.gold_labels(reference, given)
        is_open = [False, *(tag != OUTSIDE for tag in tags[:-1])]
        loss = dy.sum_batches(cross_entropy(self._logits(words, is_open, training), tags))
        if groups := [(token.start, token.end) for token in reference.gold.contractions or ()]:
            sources, targets = zip(*spelling_pairs(reference.gold, self._language))
            loss += dy.sum_batches(self._speller.losses(self._contexts(words, groups), sources, targets, training))
        return loss / (len(tags) + len(groups))
