"""The organisers' measures over sentences whose tokens are joined by single spaces. Case is the caller's choice."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

NIST_ORDER = 4


def nltk_bleu(references: Sequence[str], hypotheses: Sequence[str]) -> float:
    """BLEU by the library that the organisers used; `bleu.corpus_bleu` is the quick equal."""
    from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu

    smoothing = SmoothingFunction().method2
    tokens = [hypothesis.split() for hypothesis in hypotheses]
    return 100.0 * corpus_bleu([[line.split()] for line in references], tokens, smoothing_function=smoothing)


def nist(references: Sequence[str], hypotheses: Sequence[str]) -> float:
    from nltk.translate.nist_score import corpus_nist

    tokens = [hypothesis.split() for hypothesis in hypotheses]
    order = min(NIST_ORDER, max(map(len, tokens), default=0))  # NLTK divides by zero on an order with no n-gram
    if not order or not any(references):
        return 0.0
    return float(corpus_nist([[line.split()] for line in references], tokens, order))


def dist(references: Sequence[str], hypotheses: Sequence[str]) -> float:
    """100 less the summed character edit distance, as a percentage of the summed longer lengths."""
    edits = sum(map(Levenshtein.distance, references, hypotheses))
    length = sum(max(len(reference), len(hypothesis)) for reference, hypothesis in zip(references, hypotheses))
    return 100 * (1 - edits / max(1, length))


def exact(references: Sequence[str], hypotheses: Sequence[str]) -> float:
    return 100 * sum(reference == hypothesis for reference, hypothesis in zip(references, hypotheses)) / len(references)
