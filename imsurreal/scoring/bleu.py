"""The shared task's BLEU: lower-cased, four-gram, with add-one smoothing (NLTK's method 2).

Counts for each sentence come first and sums second, so a resampled corpus costs one addition.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

ORDER = 4
# A sentence's counts: reference length, hypothesis length, matches of each n-gram order, n-grams of each order.
COUNTS = 2 + 2 * ORDER


def sentence_counts(reference: Sequence[str], hypothesis: Sequence[str]) -> list[int]:
    """The `COUNTS` numbers that BLEU needs from one pair of token sequences."""
    sizes = [max(0, len(hypothesis) - shorter) for shorter in range(ORDER)]
    matches = sizes
    if reference != hypothesis:
        matches = [(_ngrams(hypothesis, n) & _ngrams(reference, n)).total() for n in range(1, ORDER + 1)]
    # NLTK counts one n-gram even in a sentence too short to have any, and the published scores depend on that.
    return [len(reference), len(hypothesis), *matches, *(max(1, size) for size in sizes)]


def _ngrams(tokens: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*[tokens[start:] for start in range(n)]))


def bleu_of_sums(sums: Sequence[float]) -> float:
    """BLEU, from 0 to 100, of `sentence_counts` summed over a corpus."""
    reference_length, length = sums[:2]
    matches, sizes = sums[2 : 2 + ORDER], sums[2 + ORDER :]
    if not matches[0]:
        return 0.0
    precisions = [matches[0] / sizes[0], *((matches[n] + 1) / (sizes[n] + 1) for n in range(1, ORDER))]
    brevity = min(0.0, 1 - reference_length / length)
    return 100 * math.exp(brevity + math.fsum(map(math.log, precisions)) / ORDER)


def bleu_of_counts(counts: Iterable[Sequence[int]]) -> float:
    return bleu_of_sums([sum(column) for column in zip([0] * COUNTS, *counts)])


def corpus_counts(references: Sequence[str], hypotheses: Sequence[str], *, cased: bool = False) -> list[list[int]]:
    """`sentence_counts` for each pair of strings, whose tokens are joined by spaces."""
    if len(references) != len(hypotheses):
        raise ValueError(f"{len(references)} references cannot be paired with {len(hypotheses)} hypotheses")
    fold = str if cased else str.lower
    return [sentence_counts(fold(gold).split(), fold(guess).split()) for gold, guess in zip(references, hypotheses)]


def corpus_bleu(references: Sequence[str], hypotheses: Sequence[str]) -> float:
    """BLEU from 0 to 100. Each string is a sentence's tokens, joined by spaces."""
    return bleu_of_counts(corpus_counts(references, hypotheses))
