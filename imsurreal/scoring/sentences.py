"""The scores of each sentence by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from imsurreal.scoring.blemishes import blemishes_of
from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.scoring.garbling import is_garbled
from imsurreal.scoring.metrics import dist
from imsurreal.scoring.sides import Sides


@dataclass(frozen=True, slots=True)
class SentenceScores:
    """A field is None where the two sides do not hold what it needs."""

    sent_id: str  # or its number in the file, if it has none
    bleu: float
    dist: float
    exact: bool
    blemishes: list[str] | None  # their kinds
    garbled: bool | None  # these two need a language model
    loss: float | None  # the nats by which the output is behind; a skipped sentence has none
    reference: str
    output: str


def sentence_scores(sides: Sides, losses: Sequence[float | None] | None) -> Iterator[SentenceScores]:
    has_forms = "lemma" not in sides.units and sides.inflected is not None
    references, outputs = sides.texts or sides.lines
    for index, (gold, predicted) in enumerate(zip(sides.gold, sides.predicted)):
        reference, hypothesis = (side[index].lower() for side in sides.lines)
        loss = losses[index] if losses else None
        yield SentenceScores(
            sent_id=gold.sent_id or predicted.sent_id or str(index + 1),
            bleu=corpus_bleu([reference], [hypothesis]),
            dist=dist([reference], [hypothesis]),
            exact=reference == hypothesis,
            blemishes=blemishes_of(gold.draft, predicted.draft) if has_forms and gold.draft else None,
            garbled=None if loss is None else is_garbled(loss),
            loss=loss if hypothesis else None,
            reference=references[index],
            output=outputs[index],
        )
