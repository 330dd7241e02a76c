"""Incremental ordering (paper section 2.2; dissertation, Algorithm 1): three decoders, each with a beam, and a vote."""

from collections import defaultdict
from collections.abc import Sequence

from imsurreal.errors import SettingError
from imsurreal.nn.engine import dy
from imsurreal.nn.projection import Projection
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage, Tables
from imsurreal.stages.order.base import Order
from imsurreal.stages.order.decoder import SIDES, BeamDecoder, Decoder
from imsurreal.stages.order.glimpse import GlimpseDecoder
from imsurreal.syntax.draft import Reference
from imsurreal.syntax.tours import Ranking, TourLayout

# The beam narrows if its width times these would pass their limits. No attested sentence comes near.
_SEARCH_LIMIT = 1_000_000  # the tours' squared sizes
_SCORE_LIMIT = 8_000_000  # the squared number of words: every hypothesis scores them all


def beam_width(layout: TourLayout, wanted: int) -> int:
    searched = _SEARCH_LIMIT // sum(size * size for size in layout.sizes)
    return max(1, min(wanted, searched, _SCORE_LIMIT // len(layout.tree) ** 2))


def vote(beams: Sequence[Ranking], count: int | None = None) -> Ranking:
    """Subtract each beam's lowest score, and sum what is left for each order. Keep the best `count`."""
    totals: dict[tuple[int, ...], float] = defaultdict(float)
    for beam in beams:
        for score, order in beam:
            totals[tuple(order)] += score - beam[-1][0]
    return [(totals[order], list(order)) for order in sorted(totals, key=totals.__getitem__, reverse=True)[:count]]


class BeamOrder(Order):
    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        names = [name for name in SIDES if name in settings.decoders and not (self.whole and name == "h2d")]
        inputs, always = self.encoder.size, settings.hinge_when_best
        self._projection = Projection(weights, settings, inputs) if settings.pointer == "glimpse" else None
        self.decoders: dict[str, BeamDecoder] = {}
        for name in names:
            if self._projection is None:
                self.decoders[name] = Decoder(weights, name, inputs, settings.width, hinge_when_best=always)
            else:
                self.decoders[name] = GlimpseDecoder(weights, name, self._projection.size, hinge_when_best=always)

    def _encode(self, layout: TourLayout, training: TrainingMode | None) -> dy.Expression:
        encoded = self.encoder(layout.tree, training)
        return encoded if self._projection is None else self._projection(encoded)

    def _width(self, layout: TourLayout) -> int:
        return beam_width(layout, self.settings.beam_size)

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        layout = TourLayout(reference.tree, whole=self.whole)
        if not layout.tours:
            return None
        encoded, gold = self._encode(layout, training), layout.orders_in(reference.ordered.sequence)
        width = self._width(layout)
        losses = [each.loss(encoded, layout, width, gold, guided=self.whole) for each in self.decoders.values()]
        terms = [term for loss in losses for term in loss]
        return dy.esum(terms) if terms else None

    def rankings(self, layout: TourLayout, count: int) -> list[Ranking]:
        encoded = self._encode(layout, None)
        beams = [each.search(encoded, layout, self._width(layout)).results for each in self.decoders.values()]
        return [vote(of_tour, count) for of_tour in zip(*beams)]

    def best_orders(self, layout: TourLayout) -> list[list[int]]:
        return [ranking[0][1] for ranking in self.rankings(layout, 1)]

    def total(self, layout: TourLayout, orders: list[list[int]]) -> float:
        encoded, width = self._encode(layout, None), self._width(layout)
        return sum(sum(each.search(encoded, layout, width, orders).gold_scores) for each in self.decoders.values())


class SentenceBeamOrder(BeamOrder):
    whole = True

    @classmethod
    def variant(cls, settings: Settings) -> type[Stage]:
        if set(settings.decoders) == {"h2d"}:
            raise SettingError("lin-full has no head to start from: choose l2r or r2l")
        return cls
