"""How far BLEU would move on another sample of sentences (Koehn 2004)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from imsurreal.scoring.bleu import bleu_of_counts, bleu_of_sums

SAMPLES = 1_000

Counts = Sequence[Sequence[int]]  # `bleu.sentence_counts` of each sentence


@dataclass(frozen=True, slots=True)
class Comparison:
    """A paired test of one output against another."""

    other_bleu: float
    difference: float  # the first output's BLEU minus the other's
    interval: tuple[float, float]  # 95%, of the difference
    p_value: float  # two-sided


def bleu_interval(counts: Counts, seed: int = 1) -> tuple[float, float]:
    """The 95% percentile interval of BLEU."""
    return _middle(_resampled(counts, seed))


def paired_test(counts: Counts, other: Counts, seed: int = 1) -> Comparison:
    """Compare two outputs for the same sentences, on the same resamples."""
    if len(counts) != len(other):
        raise ValueError("a paired test needs the same sentences in both outputs")
    other_bleu = bleu_of_counts(other)
    observed = bleu_of_counts(counts) - other_bleu
    differences = _resampled(counts, seed) - _resampled(other, seed)
    # Shifted to a mean of zero, the differences show what chance alone would give.
    as_extreme = int(np.count_nonzero(abs(differences - differences.mean()) >= abs(observed)))
    return Comparison(other_bleu, observed, _middle(differences), (as_extreme + 1) / (SAMPLES + 1))


def _resampled(counts: Counts, seed: int) -> NDArray[np.float64]:
    """BLEU of each resample. The draws depend only on the seed and the number of sentences."""
    matrix, size = np.array(counts, dtype=np.float64), len(counts)  # sentences x counts
    rng = np.random.default_rng(seed)
    weights = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(SAMPLES))
    return np.array([bleu_of_sums((weight @ matrix).tolist()) for weight in weights])


def _middle(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
