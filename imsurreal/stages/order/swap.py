"""The swap stage (dissertation, section 3.3.3): a transition system that makes a projective order non-projective.

The projective order starts in the buffer. *Shift* moves its front to the stack, and *swap* puts the stack's top
back, behind the buffer's front.
"""

from collections.abc import Sequence

from imsurreal.grammar.punctuation.faults import find_faults
from imsurreal.nn.context import ContextEncoder, context_tables
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import LSTM, Linear, State, cross_entropy, take
from imsurreal.nn.training_mode import TrainingMode, drop
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Part, Stage, Tables, Treebanks, lemma_bleu
from imsurreal.stages.order.placing import within_pins
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.domains import projective_order
from imsurreal.syntax.draft import Draft, Reference

SHIFT, SWAP = range(2)
LEAST_CROSSING = 0.04  # the share of non-projective train sentences that makes the stage worth a try
LEAST_CROSSING_IF_DEEP = 0.08  # there, a swapped sentence misses the second ordering pass
MOST_SWAPS = 3_000  # in one prediction; far above any real sentence's, and it bounds the time of the longest


class Configuration:
    """Words go by their places in the starting order. The buffer's front is its last item."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._ranks = draft, draft.tree.ranks()
        self.stack: list[int] = []
        self.buffer = list(range(len(draft.sequence)))[::-1]

    def can_swap(self) -> bool:
        """A pair is swapped at most once, and never against a `lin=` mark."""
        if not self.stack or self.stack[-1] > self.buffer[-1]:
            return False
        tree, order = self._draft.tree, self._draft.sequence
        top, front = order[self.stack[-1]], order[self.buffer[-1]]
        top_mark, front_mark = self._ranks[top], self._ranks[front]
        if tree.heads[top] == tree.heads[front]:
            return not (top_mark and front_mark and top_mark < front_mark)
        return not ((tree.heads[top] == front and top_mark < 0) or (tree.heads[front] == top and front_mark > 0))

    def take(self, transition: int) -> None:
        if transition == SHIFT:
            self.stack.append(self.buffer.pop())
        else:
            self.buffer.insert(-1, self.stack.pop())

    def result(self) -> Draft:
        return Draft(self._draft.tree, tuple(self._draft.sequence[place] for place in self.stack))


def oracle(start: Draft, gold: Sequence[int]) -> list[int]:
    """The transitions from `start` to the gold order: swap when the top comes later in gold than the front."""
    gold_places = {word: place for place, word in enumerate(gold)}
    targets = [gold_places[word] for word in start.sequence]
    now, transitions = Configuration(start), []
    while now.buffer:
        transitions.append(SWAP if now.can_swap() and targets[now.stack[-1]] > targets[now.buffer[-1]] else SHIFT)
        now.take(transitions[-1])
    return transitions


class _Pushes:
    """Every state that a stack has been in, as the forest that `LSTM.read_forest` takes."""

    def __init__(self) -> None:
        self.items: list[int] = []
        self.parents: list[int] = []
        self.top = -1

    def push(self, item: int) -> None:
        self.items.append(item)
        self.parents.append(self.top)
        self.top = len(self.items) - 1

    def pop(self) -> int:
        item, self.top = self.items[self.top], self.parents[self.top]
        return item


def _follow(transition: int, stack: _Pushes, buffer: _Pushes) -> None:
    front = buffer.pop()
    if transition == SHIFT:
        stack.push(front)
    else:
        buffer.push(stack.pop())
        buffer.push(front)


class Reordering(Stage):
    """What the two ways of doing this task share."""

    supplies = frozenset({Part.ORDER})

    @classmethod
    def is_worth_trying(cls, train: Sequence[Reference]) -> bool:
        crossing = sum(cls.given(reference).order != reference.ordered.order for reference in train)
        is_deep = any(reference.tree.track == "deep" for reference in train)
        return crossing >= (LEAST_CROSSING_IF_DEEP if is_deep else LEAST_CROSSING) * len(train)

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        return Draft(reference.tree, projective_order(reference.tree, reference.ordered.sequence))

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        return context_tables(cls.inputs(treebanks), settings)

    def score(self, references: Sequence[Reference]) -> float:
        return lemma_bleu([reference.ordered for reference in references], self.outcomes(references))

    def offer(self, draft: Draft, count: int) -> Decisions:
        """No phrase moves where words have their places."""
        return Decisions.settled(draft) if draft.tree.pins.places else super().offer(draft, count).then(within_pins)

    def _is_worse(self, result: Draft, start: Draft) -> bool:
        return self.settings.judged and len(find_faults(result)) > len(find_faults(start))


class Swap(Reordering):
    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._encoder = ContextEncoder(weights, settings, tables)
        size = self._encoder.size
        self._stack, self._buffer = LSTM(weights, "stack", size, size), LSTM(weights, "buffer", size, size)
        self._hidden = Linear(weights, "hidden", 2 * size, size)
        self._output = Linear(weights, "transitions", size, 2)

    def _logits(self, stacks: dy.Expression, buffers: dy.Expression, training: TrainingMode | None) -> dy.Expression:
        return self._output(drop(dy.tanh(self._hidden(dy.concatenate([stacks, buffers]))), training))

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        start = self.given(reference)
        now, stack, buffer, choices = Configuration(start), _Pushes(), _Pushes(), []
        for place in now.buffer:
            buffer.push(place)
        for transition in oracle(start, reference.ordered.sequence):
            if now.can_swap():
                choices.append((stack.top, buffer.top, transition))
            now.take(transition)
            _follow(transition, stack, buffer)
        if not choices:
            return None
        tops, fronts, transitions = map(list, zip(*choices))
        words = self._encoder(start, training)
        stacks = self._stack.read_forest(self._stack.project(words), stack.items, stack.parents)
        buffers = self._buffer.read_forest(self._buffer.project(words), buffer.items, buffer.parents)
        logits = self._logits(take(stacks, tops), take(buffers, fronts), training)
        return dy.sum_batches(cross_entropy(logits, transitions))

    def predict(self, draft: Draft) -> Draft:
        draft = draft.without_added()
        words = self._encoder(draft, None)
        now, stack, buffer = Configuration(draft), _Pushes(), _Pushes()
        for place in now.buffer:
            buffer.push(place)
        readers = [
            (self._stack, self._stack.project(words), stack),
            (self._buffer, self._buffer.project(words), buffer),
        ]
        states: tuple[list[State], list[State]] = [], []
        swaps = 0
        while now.buffer:
            transition = SHIFT
            if swaps < MOST_SWAPS and now.can_swap():
                for known, (lstm, projected, pushes) in zip(states, readers):
                    for item, parent in zip(pushes.items[len(known) :], pushes.parents[len(known) :]):
                        known.append(lstm.step(take(projected, [item]), known[parent] if parent >= 0 else None))
                scores = self._logits(states[0][stack.top].output, states[1][buffer.top].output, None).vec_value()
                transition = SWAP if scores[SWAP] > scores[SHIFT] else SHIFT
            swaps += transition == SWAP
            now.take(transition)
            _follow(transition, stack, buffer)
        result = now.result()
        return draft if swaps and self._is_worse(result, draft) else result
