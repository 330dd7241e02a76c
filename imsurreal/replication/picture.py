"""Our test BLEU against the paper's, row by row. Needs matplotlib."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure as Drawing

from imsurreal.analysis.plots import COLOURS, Plot
from imsurreal.errors import InputError
from imsurreal.replication import published
from imsurreal.replication.figures import Figure, our_figure
from imsurreal.replication.grid import PUBLISHED, Row

# By recipe, then by the row's label: the published figure, ours, and whether our data differs.
Series = dict[str, dict[str, tuple[float, Figure, bool]]]


def comparison(rows: Sequence[Row], out: Path) -> Plot:
    series: Series = {}
    for row in rows:
        results = [result for job in row.jobs if (result := job.result(out))]
        if results and row.table in ("1", "2") and row.treebank in published.treebanks(track := PUBLISHED[row.table]):
            paper, ours = published.figure(track, row.treebank, "BLEU"), our_figure(row, results, "BLEU")
            assert paper and ours
            label = f"{row.treebank}{', deep' if track == 'deep' else ''}  {paper:.2f}"
            series.setdefault(row.recipe, {})[label] = paper, ours, bool(row.differences)
    if not series:
        raise InputError("the picture needs a finished row of table 1 or 2")
    return Plot("replication", "Test BLEU beside the paper's.", partial(_draw, series))


def _draw(series: Series, drawing: Drawing) -> None:
    labels = sorted({label for own in series.values() for label in own}, key=lambda label: (", deep" in label, label))
    drawing.set_size_inches(7, 1.1 + 0.26 * len(labels))
    axes = drawing.subplots()
    axes.axvline(0, color="black", linewidth=0.8)
    for number, ((recipe, own), colour) in enumerate(zip(series.items(), COLOURS)):
        for label, (paper, ours, differs) in own.items():
            height = labels.index(label) + 0.3 * (number - (len(series) - 1) / 2)
            axes.plot([end - paper for end in ours.interval or ()], [height] * 2, color=colour, linewidth=1)
            axes.plot(ours.value - paper, height, "o", color=colour, markerfacecolor="white" if differs else colour)
        axes.plot([], [], "o-", color=colour, label=recipe)
    axes.plot([], [], "o", color="grey", markerfacecolor="white", label="training data differs")
    axes.set(xlabel="Our test BLEU less the paper's, with its 95% interval", ylim=(len(labels) - 0.5, -0.5))
    axes.set_yticks(range(len(labels)), labels)
    drawing.legend(loc="outside upper center", ncols=len(series) + 1, frameon=False)
