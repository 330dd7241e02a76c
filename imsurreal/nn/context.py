"""The encoder of the stages that come after ordering: each token in the light of its neighbours."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import sub
from typing import Any

from imsurreal.nn.encoder import Encoder
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import BiLSTM, Linear, join, side_by_side, take
from imsurreal.nn.projection import Projection
from imsurreal.nn.training_mode import TrainingMode, drop
from imsurreal.nn.vocabulary import Vocabulary, choose_vocabulary
from imsurreal.nn.weights import Weights
from imsurreal.nn.words import CACHED_WORDS, letter_kind, shape, summed, word_tables
from imsurreal.settings import Settings
from imsurreal.syntax.draft import Draft

_WINDOW = 6  # the token before, the token, the two after, its head, and the last of the sentence
_HEAD = 4  # its place in a window
_DISTANCES = [f"distance={distance}" for distance in range(-3, 4)]  # to the head
_REPEATS = [f"repeat={state}" for state in range(4)]  # an odd or even occurrence, the last or not: pairs quotes
_FORM_MIN_COUNT = 5


@lru_cache(CACHED_WORDS)
def _spelling(token: str, *, whole: bool) -> list[str]:
    lower = token.lower()
    edges = [f"first={lower[:1]}", f"last={lower[-1:]}", f"kinds={letter_kind(token[0])} {letter_kind(token[-1])}"]
    return edges + ([f"form={lower}", f"shape={shape(token)}"] if whole else [])


@lru_cache(maxsize=128)
def _windows(count: int) -> tuple[int, ...]:
    """Each token's window but for its head, as columns. Column `count` is outside the sentence."""
    picks: list[int] = []
    for place in range(count):
        picks += (place - 1 if place else count, place, place + 1, min(place + 2, count), 0, count - 1)
    return tuple(picks)


def context_tables(treebanks: Sequence[Sequence[Draft]], settings: Settings) -> dict[str, Any]:
    tables = word_tables([[draft.tree for draft in drafts] for drafts in treebanks], settings)
    # Before inflection a token is its lemma, which the word vector holds already.
    tables["inflected"] = whole = treebanks[0][0].forms is not None
    counts: Counter[str] = Counter()
    if settings.context == "window":
        for token, count in Counter(t for drafts in treebanks for draft in drafts for t in draft.tokens).items():
            counts.update(dict.fromkeys(_spelling(token, whole=whole), count))
    tables["spellings"] = list(choose_vocabulary(counts, _FORM_MIN_COUNT, settings.max_vocab))
    return tables


class ContextEncoder:
    """An ordered draft as a (size, tokens) matrix. A multiword token goes by its first word."""

    def __init__(self, weights: Weights, settings: Settings, tables: dict[str, Any]) -> None:
        self._encoder = Encoder(weights, settings, tables)
        inputs, self.size = self._encoder.size, settings.width
        self._lstm = BiLSTM(weights, "sentence", inputs, self.size) if settings.context == "bilstm" else None
        self._projection = Projection(weights, settings, inputs) if settings.context == "bilstm-added" else None
        if self._projection is not None:
            self.size = self._projection.size
            self._lstm = BiLSTM(weights, "sentence", self.size, self.size, joined=True)
        if self._lstm is None:
            vocabulary = Vocabulary([*tables["spellings"], *_DISTANCES, *_REPEATS])
            self._numbers = lru_cache(CACHED_WORDS)(
                lambda token: [vocabulary[feature] for feature in _spelling(token, whole=tables["inflected"])]
            )
            self._level, self._first_repeat = vocabulary["distance=0"], vocabulary[_REPEATS[0]]
            self._table = weights.embeddings("spellings", vocabulary.size, inputs)
            self._outside = weights.vector("outside", inputs, 0.1)
            self._window = Linear(weights, "window", _WINDOW * inputs, self.size)

    def __call__(self, draft: Draft, training: TrainingMode | None) -> dy.Expression:
        tokens, heads = draft.tokens, draft.tree.heads
        order = [draft.sequence[span.start] for span in draft.spans] if draft.contractions else list(draft.sequence)
        words = self._encoder(draft.tree, training)
        if self._lstm is not None and self._projection is not None:
            words = self._projection(words)
            return drop(take(words, order) + self._lstm(words, [order]), training)
        if self._lstm is not None:
            return drop(self._lstm(words, [order]), training)

        count = len(order)
        places = {word: place for place, word in enumerate(order)}
        head_places = [places.get(heads[word], place) for place, word in enumerate(order)]
        slots: list[Sequence[int]] = list(zip(*map(self._numbers, tokens)))
        gaps = map(sub, head_places, range(count))
        slots.append([self._level + (-3 if gap < -3 else 3 if gap > 3 else gap) for gap in gaps])
        last_places, odd, repeats = dict(zip(tokens, range(count))), dict.fromkeys(tokens, False), []
        for place, token in enumerate(tokens):
            odd[token] = not odd[token]
            repeats.append(self._first_repeat + odd[token] + 2 * (last_places[token] == place))
        slots.append(repeats)

        columns = join([take(words, order) + summed(self._table, slots), self._outside])
        picks = list(_windows(count))
        picks[_HEAD::_WINDOW] = head_places
        return drop(dy.tanh(self._window(side_by_side(columns, picks, _WINDOW))), training)
