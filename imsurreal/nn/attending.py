"""The character decoders of the paper (sections 2.4 and 2.5): an LSTM that attends to a BiLSTM over the source.

The words of a sentence take their steps together. Sources arrive with their letters decomposed, as for every speller,
and are composed again here: these decoders read and write whole characters.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any, ClassVar, NamedTuple
from unicodedata import normalize

from imsurreal.nn.crossing import constant, look_up
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import (
    BLOCKED,
    LSTM,
    MLP,
    BiLSTM,
    Linear,
    State,
    best_classes,
    cross_entropy,
    join,
    membership,
    take,
)
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights

# An operation is one of these, or a character to write.
END, COPY, DELETE = "<end>", "<copy>", "<delete>"

_NOTHING, _UNKNOWN = 0, 1  # character numbers


def whole(text: str) -> str:
    return normalize("NFC", text)


def character_tables(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    return {"alphabet": sorted({character for pair in pairs for text in pair for character in whole(text)})}


def edit_operations(source: str, target: str) -> list[str]:
    """The fewest deletions and insertions, and a copy of all else. Where both are needed, deleting comes first."""
    from rapidfuzz.distance import Indel

    operations: list[str] = []
    read = written = 0
    for start, target_start, size in Indel.opcodes(source, target).as_matching_blocks():
        operations += [DELETE] * (start - read) + list(target[written:target_start]) + [COPY] * size
        read, written = start + size, target_start + size
    return [*operations, END]


class _Spelling:
    """One source on its way to its target."""

    __slots__ = ("last", "pointer", "source", "text")

    def __init__(self, source: str) -> None:
        self.source, self.text, self.pointer = source, "", 0
        self.last = ""  # what the latest operation wrote

    def apply(self, operation: str) -> bool:
        """Carry it out, and say whether the word goes on. Moving past the end of the source ends it too."""
        moves = operation in (COPY, DELETE)
        if operation == END or (moves and self.pointer == len(self.source)):
            return False
        if moves:
            self.last = self.source[self.pointer] if operation == COPY else ""
            self.pointer += 1
        else:
            self.last = operation
        self.text += self.last
        return True


class _Live(NamedTuple):
    """What the decoder holds for each word that has not ended."""

    characters: dy.Expression  # (size, places) for each word: the BiLSTM's outputs, padded
    padding: dy.Expression  # (places, words): BLOCKED beyond a source's end
    contexts: dy.Expression  # (4 * size, words): the word vector's share of the LSTM's gates
    output: dy.Expression
    memory: dy.Expression

    def select(self, words: list[int]) -> "_Live":
        return _Live(*(take(part, words) for part in self))


class AttendingDecoder(ABC):
    symbols: ClassVar[tuple[str, ...]]  # its operations, besides writing a character
    has_pointer: ClassVar[bool]

    def __init__(self, weights: Weights, tables: dict[str, Any], context_size: int, width: int) -> None:
        self._size = size = width // 2
        self._numbers = {"": _NOTHING} | {character: n for n, character in enumerate(tables["alphabet"], 2)}
        self._operations = [*self.symbols, *tables["alphabet"]]
        self._labels = {operation: label for label, operation in enumerate(self._operations)}
        self._table = weights.embeddings("speller.characters", len(self._numbers) + 1, size)
        weights.rows["speller.characters"] = self._numbers
        self._reader = BiLSTM(weights, "speller.reader", size, size, joined=True)
        self._query, self._key, self._value = (
            Linear(weights, f"speller.{name}", size, size, bias=False, orthonormal=True)
            for name in ("query", "key", "value")
        )
        if self.has_pointer:  # the share of each character's binary feature in its key and its value
            self._pointer_key = Linear(weights, "speller.pointer_key", size, 1, bias=False)
            self._pointer_value = Linear(weights, "speller.pointer_value", 1, size, bias=False)
        self._context = Linear(weights, "speller.context", context_size, 4 * size, bias=False)
        self._start = weights.vector("speller.start", 2 * size, 0.1)
        self._decoder = LSTM(weights, "speller.decoder", 2 * size, size)
        self._output = MLP(weights, "speller.output", size, width, len(self._operations))

    @abstractmethod
    def operations(self, source: str, target: str) -> list[str]:
        """What the decoder should emit, up to and with END."""

    @abstractmethod
    def most_steps(self, source: str) -> int:
        """So that decoding ends whatever the network says."""

    def _embed(self, characters: Iterable[str]) -> dy.Expression:
        return look_up(self._table, [self._numbers.get(character, _UNKNOWN) for character in characters])

    def _begin(self, contexts: dy.Expression, sources: Sequence[str]) -> tuple[_Live, dy.Expression]:
        """The state before the first step, and a 0/1 column for each place of the pointer."""
        spans = [range(start, end) for start, end in pairwise([0, *accumulate(map(len, sources))])]
        distinct = {character: column for column, character in enumerate(dict.fromkeys("".join(sources)))}
        read = self._reader(self._embed(distinct), [[distinct[each] for each in source] for source in sources])
        places = max(map(len, sources)) + 1  # so that a pointer past the end is on padding
        padded = take(read, [column for span in spans for column in (*span, *[0] * (places - len(span)))])
        padding = [cell for span in spans for cell in [0.0] * len(span) + [BLOCKED] * (places - len(span))]
        gates = self._context(contexts)
        state = self._decoder.step(gates + self._decoder.project(self._start), None)
        characters = dy.reshape(padded, (self._size, places), len(sources))
        live = _Live(characters, constant(padding, places), gates, *state)
        return live, membership(list(range(places)), places)

    def _step(self, live: _Live, one_hot: dy.Expression, spellings: Sequence[_Spelling]) -> _Live:
        """Scaled dot-product attention, then the LSTM. The key's matrix multiplies the query, not each character."""
        count, pointers = len(spellings), [each.pointer for each in spellings]
        query = self._query(live.output) / math.sqrt(self._size)
        asked = dy.reshape(self._key(query), (1, self._size), count)
        energies = dy.reshape(asked * live.characters, live.padding.dim()[0], count) + live.padding
        if self.has_pointer:
            energies += take(one_hot, pointers) * self._pointer_key(query)
        attention = dy.softmax(energies)
        attended = self._value(live.characters * attention)
        if self.has_pointer:
            attended += self._pointer_value(dy.pick_batch(attention, pointers))
        inputs = dy.concatenate([attended, self._embed(each.last for each in spellings)])
        state = self._decoder.step(self._decoder.project(inputs) + live.contexts, State(live.output, live.memory))
        return live._replace(output=state.output, memory=state.memory)

    def losses(
        self, contexts: dy.Expression, sources: Sequence[str], targets: Sequence[str], training: TrainingMode
    ) -> dy.Expression:
        """The cross-entropy of each gold operation, as a batch: first steps first, in the order of the words."""
        sources = list(map(whole, sources))
        live, one_hot = self._begin(contexts, sources)
        words = [
            (_Spelling(source), self.operations(source, whole(target))[: self.most_steps(source)])
            for source, target in zip(sources, targets)
        ]
        outputs, labels = [], list[int]()
        for time in range(max(len(operations) for _, operations in words)):
            going = [column for column, (_, operations) in enumerate(words) if time < len(operations)]
            if len(going) < len(words):
                live, words = live.select(going), [words[column] for column in going]
            live = self._step(live, one_hot, [spelling for spelling, _ in words])
            outputs.append(live.output)
            for spelling, operations in words:
                spelling.apply(operations[time])
                # Extra data may hold characters that the alphabet lacks.
                labels.append(self._labels.get(operations[time], self._labels[END]))
        return cross_entropy(self._output(join(outputs), training), labels)

    def loss(
        self, contexts: dy.Expression, sources: Sequence[str], targets: Sequence[str], training: TrainingMode
    ) -> dy.Expression:
        return dy.mean_batches(self.losses(contexts, sources, targets, training))

    def spell(self, contexts: dy.Expression, sources: Sequence[str], attested: Sequence[Sequence[str]]) -> list[str]:
        """Greedy decoding. Each step sees the ones before, so it needs no help from attested forms."""
        spellings = words = [_Spelling(whole(source)) for source in sources]
        live, one_hot = self._begin(contexts, [each.source for each in spellings])
        steps = 0
        while words:
            live, steps = self._step(live, one_hot, words), steps + 1
            going = []
            for column, (word, label) in enumerate(zip(words, best_classes(self._output(live.output, None)))):
                if word.apply(self._operations[label]) and steps < self.most_steps(word.source):
                    going.append(column)
            if 0 < len(going) < len(words):
                live = live.select(going)
            words = [words[column] for column in going]
        return [each.text for each in spellings]


class PointerEditor(AttendingDecoder):
    """Inflection. A binary feature marks the lemma's current character, which the decoder may copy or delete."""

    symbols = (END, COPY, DELETE)
    has_pointer = True

    def operations(self, source: str, target: str) -> list[str]:
        return edit_operations(source, target)

    def most_steps(self, source: str) -> int:
        return 100


class SequenceWriter(AttendingDecoder):
    """Contraction. A plain sequence-to-sequence model, which writes every character itself."""

    symbols = (END,)
    has_pointer = False

    def operations(self, source: str, target: str) -> list[str]:
        return [*target, END]

    def most_steps(self, source: str) -> int:
        return 2 * len(source)
