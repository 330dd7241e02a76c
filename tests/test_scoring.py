"""The metrics, their intervals, and `evaluate`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.translate import bleu_score

from imsurreal.scoring.bleu import corpus_bleu

LINES = st.lists(st.sampled_from(["a", "A", "b", "c", "É", "é"]), max_size=9).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(st.tuples(LINES, LINES), min_size=1, max_size=5))
def test_bleu_equals_nltk(pairs):
    references, hypotheses = zip(*pairs)
    expected = bleu_score.corpus_bleu(
        [[line.lower().split()] for line in references],
        [line.lower().split() for line in hypotheses],
        smoothing_function=bleu_score.SmoothingFunction().method2,
    )
    assert corpus_bleu(references, hypotheses) == pytest.approx(100 * expected)
