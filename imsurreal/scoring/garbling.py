"""Garbled sentences: those that a language model finds far less likely than the attested ones.

Unlike blemishes, this sees a phrase in the wrong place or a comma that misleads. It also flags some sound reorderings.
"""

import logging
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from imsurreal.errors import InputError
from imsurreal.languages import proofreaders
from imsurreal.scoring.blemishes import STRAIGHT_QUOTES

if TYPE_CHECKING:
    from imsurreal.scoring.language_model.reader import LanguageModel

logger = logging.getLogger(__name__)

MARGIN = 5.0  # nats: a garbled sentence is about 150 times less likely, or worse
_STOP_AFTER_QUOTE = re.compile(r'"([.,])')  # publishers differ on which comes first


@dataclass(frozen=True, slots=True)
class Garbled:
    share: float  # the percentage, of the sentences that the language model can read whole
    sentences: int
    mean_loss: float  # in nats, over those that were read

    @classmethod
    def of(cls, losses: Sequence[float | None]) -> "Garbled":
        known = [loss for loss in losses if loss is not None]
        if not known:
            raise InputError("every sentence is longer than the language model can read")
        garbled = sum(map(is_garbled, known))
        return cls(100 * garbled / len(known), garbled, fmean([each for each in known if math.isfinite(each)] or [0]))


def is_garbled(loss: float) -> bool:
    return loss > MARGIN


def reading_losses(attested: Sequence[str], outputs: Sequence[str], model: "LanguageModel") -> list[float | None]:
    """The nats by which each output is behind. It is infinite for a skipped sentence, and None for one too long."""
    pairs = [(_in_one_style(text), _in_one_style(output)) for text, output in zip(attested, outputs, strict=True)]
    tokens = {text: model.encode(text) for pair in pairs if pair[0] != pair[1] for text in pair}
    fitting = {text: own for text, own in tokens.items() if len(own) <= model.context}
    scores = dict(zip(fitting, map(sum, model.log_probabilities(list(fitting.values())))))

    def loss(text: str, output: str) -> float | None:
        if text == output:
            return 0.0
        if not output:
            return math.inf
        return scores[text] - scores[output] if text in scores and output in scores else None

    losses = [loss(*pair) for pair in pairs]
    if unread := losses.count(None):
        logger.warning(
            "the garbled share leaves out %d of %d sentences, as the language model reads at most %d tokens",
            unread,
            len(losses),
            model.context,
        )
    return losses


def _in_one_style(text: str) -> str:
    text = _STOP_AFTER_QUOTE.sub(r'\1"', text.translate(STRAIGHT_QUOTES))
    for proofreader in proofreaders():
        text = proofreader.in_one_style(text)
    return text
