"""The encoder of the stages that come after ordering: each token in the light of its neighbours."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from imsurreal.nn.encoder import Encoder
from imsurreal.nn.engine import dy
from imsurreal.nn.features import CACHED_WORDS, letter_kind, shape, word_tables
from imsurreal.nn.indices import distances, distinct, head_places, repeats, slot_columns, windows
from imsurreal.nn.layers import BiLSTM, Linear, join, side_by_side, take
from imsurreal.nn.memo import Memo
from imsurreal.nn.projection import Projection
from imsurreal.nn.training_mode import TrainingMode, drop
from imsurreal.nn.vocabulary import Vocabulary, choose_vocabulary
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.syntax.draft import Draft
from imsurreal.system.spool import mapped

_WINDOW = 6  # the token before, the token, the two after, its head, and the last of the sentence
_REACH = 3  # a head that is further off counts as so far
_DISTANCES = [f"distance={distance}" for distance in range(-_REACH, _REACH + 1)]  # to the head
_REPEATS = [f"repeat={state}" for state in range(4)]  # an odd or even occurrence, the last or not: pairs quotes
_FORM_MIN_COUNT = 5


@lru_cache(CACHED_WORDS)
def _spelling(token: str, *, whole: bool) -> list[str]:
    lower = token.lower()
    edges = [f"first={lower[:1]}", f"last={lower[-1:]}", f"kinds={letter_kind(token[0])} {letter_kind(token[-1])}"]
    return edges + ([f"form={lower}", f"shape={shape(token)}"] if whole else [])


def context_tables(treebanks: Sequence[Sequence[Draft]], settings: Settings) -> dict[str, Any]:
    tables = word_tables([mapped(attrgetter("tree"), drafts) for drafts in treebanks], settings)
    # Before inflection a token is its lemma, which the word vector holds already.
    tables["inflected"] = whole = treebanks[0][0].forms is not None
    counts: Counter[str] = Counter()
    if settings.context == "window":
        for token, count in Counter(t for drafts in treebanks for draft in drafts for t in draft.tokens).items():
            for feature in _spelling(token, whole=whole):
                counts[feature] += count
    tables["spellings"] = list(choose_vocabulary(counts, _FORM_MIN_COUNT, settings.max_vocab))
    return tables


class _Plan(NamedTuple):
    """The lists from which a draft's windows are built."""

    order: list[int]  # each token's first word
    slots: list[list[int]]  # each token's embeddings
    picks: list[int]  # each token's window, end to end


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
            inflected = tables["inflected"]
            self._numbers = lru_cache(CACHED_WORDS)(
                lambda token: tuple(map(vocabulary.__getitem__, _spelling(token, whole=inflected)))
            )
            self._level, self._first_repeat = vocabulary["distance=0"], vocabulary[_REPEATS[0]]
            self._table = weights.large_embeddings("spellings", vocabulary.size, inputs)
            weights.rows["spellings"] = vocabulary
            self._outside = weights.vector("outside", inputs, 0.1)
            self._window = Linear(weights, "window", _WINDOW * inputs, self.size)
            self._kept_plan = Memo(self._plan)  # some stages train on the same drafts in every epoch

    def __call__(self, draft: Draft, training: TrainingMode | None) -> dy.Expression:
        words = self._encoder(draft.tree, training)
        if self._lstm is None:
            order, slots, picks = self._plan(draft) if training is None else self._kept_plan(draft)
            return drop(self._windowed(take(words, order), slots, picks), training)
        order = draft.first_words
        if self._projection is not None:
            words = self._projection(words)
            return drop(take(words, order) + self._lstm(words, [order]), training)
        return drop(self._lstm(words, [order]), training)

    def _plan(self, draft: Draft) -> _Plan:
        order, tokens = draft.first_words, draft.tokens
        heads = head_places(order, draft.tree.heads)
        slots = slot_columns(list(map(self._numbers, tokens))) + self._placed(tokens, heads)
        return _Plan(order, slots, windows(range(len(order)), heads))

    def at(self, draft: Draft, places: list[int], training: TrainingMode | None = None) -> dy.Expression:
        """The columns of a few tokens. Only the tokens in their windows are looked at."""
        order, tokens = draft.first_words, draft.tokens
        if self._lstm is not None or 2 * len(places) > len(order):
            return take(self(draft, training), places)
        heads, outside = head_places(order, draft.tree.heads), len(order)
        picks = windows(places, heads)
        (_, *seen), columns = distinct([outside, *picks])
        slots = slot_columns([self._numbers(tokens[place]) for place in seen])
        slots += [[slot[place] for place in seen] for slot in self._placed(tokens, heads)]
        words = self._encoder.some(draft.tree, [order[place] for place in seen], training)
        picks = [column - 1 if column else len(seen) for column in columns[1:]]
        return drop(self._windowed(words, slots, picks), training)

    def _placed(self, tokens: list[str], heads: list[int]) -> list[list[int]]:
        """The slots that depend on where a token stands."""
        return [distances(heads, self._level, _REACH), repeats(tokens, self._first_repeat)]

    def _windowed(self, words: dy.Expression, slots: list[list[int]], picks: list[int]) -> dy.Expression:
        columns = join([words + self._table.summed(slots), self._outside])
        return dy.tanh(self._window(side_by_side(columns, picks, _WINDOW)))
