"""A row's figures from its results, and the mean of several rows with its interval."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from imsurreal.replication.grid import Row
from imsurreal.replication.job import Result

_REACH = 1.96  # standard errors, of a 95% interval


class Figure(NamedTuple):
    value: float
    interval: Sequence[float] | None = None  # over sentences
    spread: float | None = None  # the standard deviation over seeds
    seeds: int = 1


def over_seeds(entries: Sequence[dict[str, Any]], measure: str) -> Figure:
    interval = [fmean(ends) for ends in zip(*(entry["interval"] for entry in entries))] if measure == "bleu" else None
    values = [entry[measure] for entry in entries]
    return Figure(fmean(values), interval, stdev(values) if len(values) > 1 else None, len(values))


def our_figure(row: Row, results: Sequence[Result], column: str) -> Figure | None:
    """`column` is named as in the paper: test scores in capitals, and stages on dev in lower case."""
    if column.isupper():
        return over_seeds([result["test"][row.treebank] for result in results], column.lower())
    entries = [result["dev"].get(column.removesuffix("*")) for result in results]
    return over_seeds(entries, "accuracy" if column == "inf" else "bleu") if all(entries) else None


def over_rows(figures: Sequence[Figure]) -> Figure:
    """The mean, with an interval over both sentences and seeds.

    Rows are independent, so their variances add. A row of one seed is taken to vary as the others do on average.
    """
    mean = fmean(figure.value for figure in figures)
    known = [figure.spread**2 for figure in figures if figure.spread is not None]
    variance = 0.0
    for figure in figures:
        if figure.interval is None:
            return Figure(mean)
        variance += ((figure.interval[1] - figure.interval[0]) / (2 * _REACH)) ** 2
        variance += (fmean(known or [0]) if figure.spread is None else figure.spread**2) / figure.seeds
    reach = _REACH * math.sqrt(variance) / len(figures)
    return Figure(mean, (mean - reach, mean + reach))
