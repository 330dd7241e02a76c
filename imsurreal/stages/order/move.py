"""The swap stage of our own recipe: each phrase stays, or moves whole to a gap in a higher domain.

One choice stands for the many swaps that a transition system needs, and one graph makes all choices of a sentence.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from imsurreal.nn.context import ContextEncoder
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import Linear, as_array, join, recut, take, with_gradient
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage, Tables, Treebanks
from imsurreal.stages.order.swap import Reordering, Swap
from imsurreal.syntax.domains import projective_order
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import obeys_marks
from imsurreal.syntax.moves import MOST_LANDINGS, MOST_LIFTS, RIGHT, Landing, Phrases

_COVERED = 0.99  # of the moves in training are made by the relations that may move
_ROLES = 7  # of a word: it moves; it is the head left behind, the host, the member passed or beyond; it borders the gap
_WAYS = 2 * MOST_LIFTS * MOST_LANDINGS  # a side, the lifts, and a landing's rank
_STARTS = 4  # a side, and whether the phrase is outermost on it
_HIGHEST_SCORE = 60.0  # whose exponential cannot overflow
_LEAST_ERROR = 0.01  # summed over a sentence's probabilities, for it to teach anything


class _Choice(NamedTuple):
    word: int
    landings: list[Landing]


class Move(Reordering):
    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._movable = frozenset(tables["movable"])
        self._encoder = ContextEncoder(weights, settings, tables)
        self._size = size = self._encoder.size
        self._outside = weights.vector("no word", size, 0.1)
        self._roles = Linear(weights, "roles", size, _ROLES * size, gain=0.5)
        self._ways = weights.embeddings("ways", _WAYS + _STARTS, size)
        self._output = Linear(weights, "landing", size, 1)

    @classmethod
    def variant(cls, settings: Settings) -> type[Stage]:
        return cls if settings.whole_phrases else Swap

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        counts = Counter(
            reference.tree.words[word].base_relation
            for reference in chain(*treebanks)
            for word in _attested_moves(Phrases(cls.given(reference)), reference)
        )
        movable, left = [], _COVERED * counts.total()
        for relation, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])):
            if left > 0:
                movable.append(relation)
            left -= count
        return super().build_tables(treebanks, settings) | {"movable": movable}

    def _choices(self, phrases: Phrases) -> list[_Choice]:
        words = phrases.draft.tree.words
        movable = [word for word in phrases.places if words[word].base_relation in self._movable]
        return [_Choice(word, landings) for word in movable if (landings := phrases.landings(word))]

    def _scores(self, phrases: Phrases, choices: Sequence[_Choice], training: TrainingMode | None) -> dy.Expression:
        """(1, the landings of all choices). To stay scores zero. Siblings on one side share their landings."""
        places, heads = phrases.places, phrases.draft.tree.heads
        roles = recut(self._roles(join([self._encoder(phrases.draft, training), self._outside])), self._size)
        firsts: dict[tuple[int, int], int] = {}
        picks, ways, starts, of_landings, of_movers = (list[int]() for _ in range(5))
        for number, (word, landings) in enumerate(choices):
            head, side = heads[word], phrases.side(word)
            if (head, side) not in firsts:
                firsts[head, side] = len(ways)
                for rank, landing in enumerate(landings):
                    picks += _columns(phrases, head, landing)
                    ways.append(((side == RIGHT) * MOST_LIFTS + landing.lifts - 1) * MOST_LANDINGS + rank)
            starts.append(_WAYS + 2 * (side == RIGHT) + phrases.is_outermost(word))
            of_landings += range(firsts[head, side], firsts[head, side] + len(landings))
            of_movers += [number] * len(landings)
        around = dy.reshape(take(roles, picks), (self._size, _ROLES - 1), len(ways)) * dy.ones(_ROLES - 1)
        gaps = around + dy.lookup_batch(self._ways, ways)
        movers = take(roles, [_ROLES * places[word] for word, _ in choices]) + dy.lookup_batch(self._ways, starts)
        return self._output(dy.rectify(take(gaps, of_landings) + take(movers, of_movers)))

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        phrases = Phrases(self.given(reference))
        if not (choices := self._choices(phrases)):
            return None
        scores, moves = self._scores(phrases, choices, training), _attested_moves(phrases, reference)
        sizes = [len(choice.landings) for choice in choices]
        firsts = [0, *accumulate(sizes[:-1])]
        weights = np.exp(as_array(scores).clip(max=_HIGHEST_SCORE))
        gradient = weights / (1 + np.add.reduceat(weights, firsts)).repeat(sizes)  # the 1 is the weight of staying
        for first, (word, landings) in zip(firsts, choices):
            if word in moves:
                gradient[first + landings.index(moves[word])] -= 1
        return with_gradient(scores, gradient) if np.abs(gradient).sum() > _LEAST_ERROR else None

    def predict(self, draft: Draft) -> Draft:
        draft = draft.without_added()
        # The orderer may have lifted a word, or put a mark outside its head's phrase. That stands if nothing moves.
        phrases = Phrases(Draft(draft.tree, projective_order(draft.tree, draft.sequence)))
        if not (choices := self._choices(phrases)):
            return draft
        scores, moves = iter(self._scores(phrases, choices, None).vec_value()), {}
        for word, landings in choices:
            landing, score = max(zip(landings, scores), key=lambda pair: pair[1])
            if score > 0:
                moves[word] = landing
        if not moves:
            return draft
        result = phrases.moved(moves)
        return result if obeys_marks(result) and not self._is_worse(result, draft) else draft


def _attested_moves(phrases: Phrases, reference: Reference) -> dict[int, Landing]:
    gold = reference.ordered.sequence
    return {} if gold == phrases.draft.order else phrases.attested_moves(gold)


def _columns(phrases: Phrases, head: int, landing: Landing) -> list[int]:
    """The words that describe a landing, each in its role."""
    places, outside = phrases.places, len(phrases.places)
    before, after = landing.gap - 1 if landing.gap else outside, landing.gap
    beyond = outside if landing.beyond is None else places[landing.beyond]
    described = places[head], places[landing.host], places[landing.passed], beyond, before, after
    return [_ROLES * place + role for role, place in enumerate(described, 1)]
