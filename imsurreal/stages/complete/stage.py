"""Completion (paper section 2.3): insert the function words that a deep tree leaves out.

Each side of each head is read from the head outward. At every step a forward LSTM over what has been passed or
written, and a backward LSTM over the dependents still to come, choose between a new word and moving the pointer on.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from imsurreal.errors import InputError
from imsurreal.nn.context import ContextEncoder, context_tables
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import (
    LSTM,
    Linear,
    State,
    as_array,
    best_classes,
    column_count,
    cross_entropy,
    join,
    recut,
    take,
)
from imsurreal.nn.training_mode import TrainingMode, drop
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Part, Stage, Tables, Treebanks, lemma_bleu
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.domains import positions
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.word import ADDED, Word

MOVE = 0  # the action that moves the pointer; action n > 0 writes function word n
LEFT, RIGHT = -1, 1
MOST_IN_A_GAP = 5
MOST_IN_A_SENTENCE = 2_000
_BEAM_MARGIN = 10.0  # in log-probability: an alternative that is less likely than this is not followed
_WIDEST_BEAM = 16


class Insertion(NamedTuple):
    head: int
    side: int
    beside: int  # the head or the dependent on the inner side of the gap
    word: Word


class _Hypothesis(NamedTuple):
    """One way to complete one side of a head, as far as it has got."""

    row: int
    score: float = 0.0
    greedy: bool = True  # whether each action so far was the best one
    pointer: int = 0
    written: tuple[tuple[int, int], ...] = ()  # the pointer and the action of each word

    def is_gap_full(self) -> bool:
        return sum(pointer == self.pointer for pointer, _ in self.written) >= MOST_IN_A_GAP

    def successors(self, gains: NDArray[np.float32], count: int) -> Iterator["_Hypothesis"]:
        """After the best action, and after the next best while they are likely enough."""
        actions = [MOVE] if self.is_gap_full() else np.argsort(-gains, kind="stable")[:count].tolist()
        for rank, action in enumerate(actions):
            after = self._replace(score=self.score + float(gains[action]), greedy=self.greedy and not rank)
            if not after.greedy and after.score < -_BEAM_MARGIN:
                return
            if action == MOVE:
                yield after._replace(pointer=self.pointer + 1)
            else:
                yield after._replace(written=(*self.written, (self.pointer, action)))


def _best_by_row(hypotheses: Iterable[_Hypothesis], count: int) -> list[list[_Hypothesis]]:
    """Up to `count` for each row that has any, the greedy one first."""
    ranked = sorted(hypotheses, key=lambda each: (each.row, not each.greedy, -each.score))
    return [list(islice(row, count)) for _, row in groupby(ranked, lambda each: each.row)]


def _written(hypotheses: Iterable[_Hypothesis]) -> list[tuple[int, int, int]]:
    """Each word's row, pointer and action, in the order in which rows that step together would write them."""
    steps = [
        (pointer + earlier, each.row, pointer, action)
        for each in hypotheses
        for earlier, (pointer, action) in enumerate(each.written)
    ]
    return [(row, pointer, action) for _, row, pointer, action in sorted(steps)]


def outward(draft: Draft, sides: Sequence[int]) -> list[list[int]]:
    """For each given word in order and each side, the word and then its dependents there, nearest first."""
    tree, places = draft.tree, positions(draft.tree, draft.sequence)
    left: list[list[int]] = [[] for _ in places]
    right: list[list[int]] = [[] for _ in places]
    for word in sorted(range(1, len(tree)), key=places.__getitem__):
        head = tree.heads[word]
        if places[word] < math.inf:
            (left if places[word] < places[head] else right)[head].append(word)
    return [
        [head, *(left[head][::-1] if side == LEFT else right[head])]
        for head in draft.sequence
        if not tree.words[head].added
        for side in sides
    ]


def insert(draft: Draft, insertions: Sequence[Insertion]) -> Draft:
    """Put each new word just beyond the subtree that it is beside. The given words keep their order.

    Outermost punctuation goes beyond the head's whole subtree, which differs where a phrase has been swapped out.
    """
    tree, places = draft.tree, positions(draft.tree, draft.sequence)
    edges = {LEFT: list(places), RIGHT: [place if place < math.inf else -1 for place in places]}
    for word in range(len(tree) - 1, 0, -1):
        head = tree.heads[word]
        edges[LEFT][head] = min(edges[LEFT][head], edges[LEFT][word])
        edges[RIGHT][head] = max(edges[RIGHT][head], edges[RIGHT][word])
    keys = {word: (places[word], 0, 0, 0) for word in draft.sequence}
    for row, (head, side, beside, new_word) in enumerate(insertions, len(tree)):
        place = places[head] if beside == head else edges[side][beside]
        if new_word.upos == "PUNCT" and not any(
            0 < side * (places[word] - places[beside]) < math.inf for word in tree.dependents[head]
        ):
            place = edges[side][head]
        # Heads that share an edge are one below the other, and the lower has the higher number.
        keys[row] = (place, side, -side * head, side * row)
    full = tree.with_added([new.word for new in insertions], [new.head for new in insertions])
    return Draft(full, tuple(sorted(keys, key=keys.__getitem__)))


class _Sides:
    """A pair of LSTMs and a classifier, for one side of the heads or for both. A row is one side of one head."""

    def __init__(
        self, weights: Weights, name: str, sides: list[int], inputs: int, size: int, actions: int, settings: Settings
    ) -> None:
        self.sides, self.size = sides, size
        self._sees_head = settings.side_context == "head"
        self.symbols = weights.embeddings(f"{name}.symbols", actions, size, 0.5)  # number 0 is the end of the subtree
        self.as_dependent = Linear(weights, f"{name}.dependent", inputs, size) if inputs != size else lambda x: x
        self._as_head = Linear(weights, f"{name}.head", inputs, len(sides) * size) if self._sees_head else None
        self.forward, self.backward = (LSTM(weights, f"{name}.{way}", size, size) for way in ("forward", "backward"))
        seen, hidden = (2 * size + inputs, 2 * size + 8) if self._sees_head else (2 * size, settings.width)
        self.hidden = Linear(weights, f"{name}.hidden", seen, hidden)
        self.output = Linear(weights, f"{name}.actions", hidden, actions)

    def starts(self, words: dy.Expression) -> dy.Expression:
        """What the forward LSTM reads for the head, (size, rows)."""
        if self._as_head is None:
            return take(self.as_dependent(words), [head for head in range(column_count(words)) for _ in self.sides])
        return recut(self._as_head(words), self.size)

    def upcoming(self, members: dy.Expression, rows: list[list[int]]) -> tuple[dy.Expression, list[list[int]]]:
        """The backward LSTM's outputs, and for each row and pointer the column that covers all beyond it."""
        columns = join([members, dy.lookup_batch(self.symbols, [0])])
        end, full = column_count(members), [row for row in rows if len(row) > 1]
        outputs, where = self.backward.read(columns, [[end], *([end, *row[:0:-1]] for row in full)])
        found = iter(where[1:])  # most rows have no dependent, and they share one column
        return outputs, [next(found)[::-1] if len(row) > 1 else where[0] for row in rows]

    def logits(self, parts: list[dy.Expression], training: TrainingMode | None) -> dy.Expression:
        """`parts` are the outputs of the forward and the backward LSTM, and the heads."""
        seen = dy.concatenate(parts if self._sees_head else parts[:2])
        return self.output(drop(dy.tanh(self.hidden(seen)), training))


class Completion(Stage):
    needs = frozenset({Part.ORDER})
    supplies = frozenset({Part.FUNCTION_WORDS})
    merges: ClassVar = {"function_words": merging.extended}
    track = "deep"

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._encoder = ContextEncoder(weights, settings, tables)
        self._words = [Word(lemma, upos, relation=ADDED) for lemma, upos in tables["function_words"]]
        self._actions = {word: action for action, word in enumerate(self._words, 1)}
        size, actions = self._encoder.size, len(self._words) + 1
        if settings.joint_sides:
            self._networks = [_Sides(weights, "both", [LEFT, RIGHT], size, 5 * size // 8, actions, settings)]
        else:
            sides = {"left": LEFT, "right": RIGHT}
            self._networks = [
                _Sides(weights, name, [side], size, size, actions, settings) for name, side in sides.items()
            ]

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.forms is not None  # a file with no forms does not list the removed words either

    @classmethod
    def is_needed(cls, train: Sequence[Reference], dev: Sequence[Reference]) -> bool:
        if not any(map(cls.can_learn_from, train)):
            raise InputError("the deep train file has neither forms nor function words: `imsurreal align` it first")
        return True

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        return reference.ordered

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        counts = Counter(word for part in treebanks for each in part for word in each.gold.tree.words if word.added)
        words = sorted([word.lemma, word.upos] for word, count in counts.items() if count >= settings.min_count)
        return context_tables(cls.inputs(treebanks), settings) | {"function_words": words}

    def _primed(self, network: _Sides, words: dy.Expression, draft: Draft) -> State | None:
        """Each row's forward state before the head. As in the paper, it may have read a summary of the other side."""
        if self.settings.side_context == "head":
            return None
        other = next(each for each in self._networks if -network.sides[0] in each.sides)
        rows = _as_places(draft, outward(draft, [-side for side in network.sides]))
        upcoming, beyond = other.upcoming(other.as_dependent(words), rows)
        return network.forward.step(network.forward.project(take(upcoming, [row[0] for row in beyond])), None)

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression:
        gold, given = reference.gold, reference.ordered
        words, count = self._encoder(given, training), len(given.sequence)
        losses = []
        for network in self._networks:
            rows, dependents = _as_places(given, outward(given, network.sides)), network.as_dependent(words)
            upcoming, beyond = network.upcoming(dependents, rows)
            # Inputs are columns of: the words as dependents, the rows' starts, then the function words written.
            sequences, written, nexts, heads, actions = [], list[int](), [], [], []
            for row, (_, *members) in enumerate(outward(gold, network.sides)):
                sequence, pointer = [count + row], 0
                for member in (gold.tree.words[word] for word in members):
                    action = self._actions.get(member, -1) if member.added else MOVE
                    if action < 0 or (action == MOVE and pointer + 1 == len(rows[row])):
                        continue  # a function word too rare to learn, or a silent word with only such below it
                    nexts.append(beyond[row][pointer])
                    actions.append(action)
                    if action == MOVE:
                        pointer += 1
                        sequence.append(rows[row][pointer])
                    else:
                        sequence.append(count + len(rows) + len(written))
                        written.append(action)
                nexts.append(beyond[row][pointer])
                actions.append(MOVE)
                heads += [rows[row][0]] * len(sequence)
                sequences.append(sequence)
            inputs = [dependents, network.starts(words), dy.lookup_batch(network.symbols, written or [0])]
            passed, where = network.forward.read(join(inputs), sequences, self._primed(network, words, given))
            passed = take(passed, [column for columns in where for column in columns])
            logits = network.logits([passed, take(upcoming, nexts), take(words, heads)], training)
            losses.append(dy.sum_batches(cross_entropy(logits, actions)))
        return dy.esum(losses)

    def predict(self, draft: Draft) -> Draft:
        draft = draft.without_added()
        words, insertions = self._encoder(draft, None), []
        for network in self._networks:
            rows, primed = outward(draft, network.sides), self._primed(network, words, draft)
            insertions += self._insertions(network, rows, self._decode(network, words, _as_places(draft, rows), primed))
        return insert(draft, insertions[:MOST_IN_A_SENTENCE])

    def _insertions(
        self, network: _Sides, rows: list[list[int]], written: list[tuple[int, int, int]]
    ) -> list[Insertion]:
        sides = network.sides
        return [
            Insertion(rows[row][0], sides[row % len(sides)], rows[row][pointer], self._words[action - 1])
            for row, pointer, action in written
        ]

    def _decode(
        self, network: _Sides, words: dy.Expression, rows: list[list[int]], primed: State | None
    ) -> list[tuple[int, int, int]]:
        """The row, pointer and action of each word written. All rows take their steps together."""
        dependents = network.as_dependent(words)
        upcoming, beyond = network.upcoming(dependents, rows)
        live, pointers, in_gap, written = list(range(len(rows))), [0] * len(rows), [0] * len(rows), []
        state: State = network.forward.step(network.forward.project(network.starts(words)), primed)
        bonus = dy.inputVector([0.0] + [self.settings.insertion_bonus] * len(self._words))
        while True:
            nexts = take(upcoming, [beyond[row][pointers[row]] for row in live])
            logits = network.logits([state.output, nexts, take(words, [rows[row][0] for row in live])], None)
            going, inputs, symbols = [], [], list[int]()
            for column, (row, action) in enumerate(zip(live, best_classes(logits + bonus))):
                if action != MOVE and in_gap[row] < MOST_IN_A_GAP:
                    in_gap[row] += 1
                    written.append((row, pointers[row], action))
                    inputs.append(column_count(words) + len(symbols))
                    symbols.append(action)
                elif pointers[row] + 1 < len(rows[row]):
                    pointers[row], in_gap[row] = pointers[row] + 1, 0
                    inputs.append(rows[row][pointers[row]])
                else:
                    continue
                going.append(column)
            if not going:
                return written
            live = [live[column] for column in going]
            columns = join([dependents, dy.lookup_batch(network.symbols, symbols or [0])])
            state = network.forward.step(network.forward.project(take(columns, inputs)), state.select(going))

    def decisions(self, draft: Draft, count: int) -> Decisions:
        """One for each side of each head."""
        given = draft.without_added()
        words, beams = self._encoder(given, None), []
        for network in self._networks:
            rows, primed = _as_places(given, outward(given, network.sides)), self._primed(network, words, given)
            beams.append(self._beam(network, words, rows, primed, min(count, _WIDEST_BEAM)))
        rows_of = [outward(given, network.sides) for network in self._networks]

        def completed(options: Sequence[int]) -> Draft:
            insertions, remaining = [], iter(options)
            for network, rows, beam in zip(self._networks, rows_of, beams):
                insertions += self._insertions(network, rows, _written([each[next(remaining)] for each in beam]))
            return insert(given, insertions[:MOST_IN_A_SENTENCE])

        return Decisions([[each.score - row[0].score for each in row] for beam in beams for row in beam], completed)

    def _beam(
        self, network: _Sides, words: dy.Expression, rows: list[list[int]], primed: State | None, width: int
    ) -> list[list[_Hypothesis]]:
        """For each row, whole completions: the one that `_decode` gives, then the best that a beam finds."""
        dependents = network.as_dependent(words)
        upcoming, beyond = network.upcoming(dependents, rows)
        state = network.forward.step(network.forward.project(network.starts(words)), primed)
        bonus = dy.inputVector([0.0] + [self.settings.insertion_bonus] * len(self._words))
        live, ended = [_Hypothesis(row) for row in range(len(rows))], []
        while True:
            nexts = take(upcoming, [beyond[each.row][each.pointer] for each in live])
            logits = network.logits([state.output, nexts, take(words, [rows[each.row][0] for each in live])], None)
            gains = as_array(dy.log_softmax(logits) + bonus).reshape(len(live), -1)
            going: dict[_Hypothesis, int] = {}  # with its parent's column
            for column, hypothesis in enumerate(live):
                for successor in hypothesis.successors(gains[column], width):
                    if successor.pointer == len(rows[successor.row]):
                        ended.append(successor)
                    else:
                        going[successor] = column
            if not going:
                return _best_by_row(ended, width)
            successors = [each for row in _best_by_row(going, width) for each in row]
            inputs, symbols, parents = [], list[int](), [going[each] for each in successors]
            for successor, column in zip(successors, parents):
                if successor.pointer > live[column].pointer:
                    inputs.append(rows[successor.row][successor.pointer])
                else:
                    inputs.append(column_count(words) + len(symbols))
                    symbols.append(successor.written[-1][1])
            live = successors
            columns = join([dependents, dy.lookup_batch(network.symbols, symbols or [0])])
            state = network.forward.step(network.forward.project(take(columns, inputs)), state.select(parents))

    def score(self, references: Sequence[Reference]) -> float:
        return lemma_bleu([reference.gold for reference in references], self.outcomes(references))


def _as_places(draft: Draft, rows: list[list[int]]) -> list[list[int]]:
    """Words as the encoder's columns. A silent word borrows that of its first dependent."""
    places = positions(draft.tree, draft.sequence)
    return [[math.ceil(places[word]) for word in row] for row in rows]
