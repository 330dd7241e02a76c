"""The network that scores a word's candidate forms, from its context and from what speaks for each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.engine import dy
from imsurreal.nn.indices import end_to_end
from imsurreal.nn.layers import Linear, as_array, grouped_softmax, take, with_gradient
from imsurreal.nn.training_mode import TrainingMode, drop
from imsurreal.nn.weights import Weights
from imsurreal.stages.inflect.whole_words.candidates import Candidates

_WORD_SIZE = 96
_FORM_SIZE = 48
_RESTRAINT = 5e-5  # a cost on large corrections, without which a small treebank's accidents overrule the counts
_LEAST_COUNT = 2  # of a cue among the train words, for it to get an embedding


class Choice(NamedTuple):
    """A word and its candidates, described by cues: strings of the form `field=value`, or their numbers."""

    forms: list[str]
    word_cues: list[int]
    form_cues: list[int]  # the same number for each form, end to end
    priors: Sequence[float]  # added to the forms' scores

    def told(self, word_cues: list[int]) -> "Choice":
        """The choice with further cues, which hold for one sentence."""
        return Choice(self.forms, self.word_cues + word_cues, self.form_cues, self.priors)


def cue_vocabulary(cues: Iterable[str], most: int | None = None) -> list[str]:
    """Those worth an embedding; of these, the `most` frequent."""
    ranked = sorted((-count, cue) for cue, count in Counter(cues).items() if count >= _LEAST_COUNT and cue)
    return sorted(cue for _, cue in ranked[:most])


class Chooser:
    def __init__(self, weights: Weights, word_cues: list[str], form_cues: list[str], context_size: int) -> None:
        self._word_numbers = dict(zip(word_cues, range(1, len(word_cues) + 1)))
        self._form_numbers = dict(zip(form_cues, range(1, len(form_cues) + 1)))
        self._words = weights.large_embeddings("chooser.words", len(word_cues) + 1, _WORD_SIZE)
        self._forms = weights.large_embeddings("chooser.forms", len(form_cues) + 1, _FORM_SIZE)
        self._context = Linear(weights, "chooser.context", context_size, _WORD_SIZE)
        self._query = Linear(weights, "chooser.query", _WORD_SIZE, _FORM_SIZE)
        self._gate = Linear(weights, "chooser.gate", _WORD_SIZE, _FORM_SIZE)
        self._output = Linear(weights, "chooser.output", _FORM_SIZE, 1, bias=False)

    def choice(self, candidates: Candidates) -> Choice:
        form_cues = list(map(self._form_numbers.get, chain(*candidates.form_cues), repeat(0)))
        return Choice(candidates.forms, self.numbered(candidates.word_cues), form_cues, candidates.priors)

    def numbered(self, word_cues: Iterable[str]) -> list[int]:
        return list(map(self._word_numbers.get, word_cues, repeat(0)))

    def _corrections(
        self, contexts: dy.Expression, choices: Sequence[Choice], training: TrainingMode | None
    ) -> dy.Expression:
        """What the network adds to the priors: (1, the candidates of all words)."""
        owners = [owner for owner, choice in enumerate(choices) for _ in choice.forms]
        words = self._words.summed_runs(end_to_end([choice.word_cues for choice in choices]), len(choices))
        forms = self._forms.summed_runs(end_to_end([choice.form_cues for choice in choices]), len(owners))
        hidden = drop(dy.tanh(drop(words, training) + self._context(contexts)), training)
        fit = dy.dot_product(take(self._query(hidden), owners), forms)
        return fit + self._output(dy.tanh(take(self._gate(hidden), owners) + forms))

    def loss(
        self, contexts: dy.Expression, choices: Sequence[Choice], answers: Sequence[str], training: TrainingMode
    ) -> dy.Expression:
        """The cross-entropy of the answers, with the cost of large corrections."""
        corrections = self._corrections(contexts, choices, training)
        values, sizes = as_array(corrections), [len(choice.forms) for choice in choices]
        firsts = [0, *accumulate(sizes[:-1])]
        gradient = grouped_softmax(values + _priors(choices), firsts, sizes) + 2 * _RESTRAINT * values
        gradient[[first + choice.forms.index(answer) for first, choice, answer in zip(firsts, choices, answers)]] -= 1
        return with_gradient(corrections, gradient)

    def scores(self, contexts: dy.Expression, choices: Sequence[Choice]) -> list[NDArray[np.float32]]:
        """For each word, a score for each candidate. Their softmax gives probabilities."""
        scores = as_array(self._corrections(contexts, choices, None)) + _priors(choices)
        starts = [0, *accumulate(len(choice.forms) for choice in choices)]
        return [scores[start:end] for start, end in pairwise(starts)]


def _priors(choices: Sequence[Choice]) -> NDArray[np.float32]:
    return np.fromiter(chain.from_iterable([choice.priors for choice in choices]), np.float32)
