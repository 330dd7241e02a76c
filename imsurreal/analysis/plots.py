"""The paper's figures 2 to 4 and the dissertation's length curves, drawn from results. Needs matplotlib."""

import io
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from imsurreal.analysis.errors import FEWEST_CASES, Errors, correlation
from imsurreal.analysis.freedom import KINDS, Freedom, Kind
from imsurreal.analysis.length import Length
from imsurreal.formats.tsv import printable

_STYLE = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "svg.fonttype": "none",  # the viewer sets the text, and has fonts for more scripts than matplotlib
    "svg.hashsalt": "imsurreal",
}
_NO_METADATA = {"svg": ("Date", "Creator", "Format", "Type"), "pdf": ("CreationDate",)}
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for all eyes
_ORDER_COLOURS = {"OBS": "black", "RAND": "#999999", "FREE": "#d55e00", "VAL": "#e69f00", "SIDE": "#0072b2"}
_ORDER_COLOURS["OPT"] = "#009e73"
_NAMES = {"head_direction": "Head direction", "sibling_order": "Sibling order"}
_RELATIONS_SHOWN = 10
_SHARE_IN_CURVES = 0.98  # the longest sentences are too few to average

Point = tuple[str, float | None, float | None]
Grid = Sequence[tuple[str, Mapping[str, float | None]]]  # rows: a name, and a value for each relation


@dataclass(frozen=True)
class Plot:
    name: str  # of its file
    caption: str
    draw: Callable[[Figure], None]

    def render(self, file_format: str) -> bytes:
        """The plot as `svg` or `pdf`; the same results give the same bytes."""
        with rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
            if file_format == "svg":
                warnings.filterwarnings("ignore", "Glyph .* missing")
            figure, buffer = Figure(layout="constrained"), io.BytesIO()
            FigureCanvasAgg(figure)
            self.draw(figure)
            figure.savefig(buffer, format=file_format, metadata=dict.fromkeys(_NO_METADATA[file_format]))
        return buffer.getvalue()


def freedom_plots(results: Sequence[Freedom]) -> list[Plot]:
    def draw_map(figure: Figure) -> None:
        figure.set_size_inches(8, 5)
        axes = figure.subplots()
        axes.set(xlabel="Head-direction freedom (bits)", ylabel="Sibling-order freedom (bits)")
        _scatter(figure, [(axes, {"": [(r["treebank"], r["head_direction"], r["sibling_order"]) for r in results]})])

    def draw_relations(figure: Figure) -> None:
        relations = _commonest([{name: row["dependents"] for name, row in r["relations"].items()} for r in results])
        panels: dict[str, Grid] = {
            f"{_NAMES[kind]}: freedom (bits)": [
                (r["treebank"], {name: row[kind] for name, row in r["relations"].items()}) for r in results
            ]
            for kind in KINDS
        }
        _heat_maps(figure, panels, relations)

    plots = [Plot("freedom-by-relation", "Freedom of the commonest relations; x marks no cases.", draw_relations)]
    if len(results) > 1:
        plots.insert(0, Plot("freedom", "Treebanks by their two kinds of freedom.", draw_map))
    return plots


def length_plots(results: Sequence[Length]) -> list[Plot]:
    def draw(figure: Figure) -> None:
        columns = min(len(results), 3 if len(results) < 10 else 5)
        rows = ceil(len(results) / columns)
        figure.set_size_inches(min(10.5, 3 + 4 * columns), 0.9 + rows * (3.4 if columns < 3 else 9 / columns))
        grid = list(figure.subplots(rows, columns, squeeze=False).flat)
        for axes, result in zip(grid, results):
            _length_curves(axes, result)
        for axes in grid[len(results) :]:
            axes.remove()
        names = [printable(name) for name in results[0]["mean_length"]]
        figure.legend(grid[0].lines, names, loc="outside upper center", ncols=8, frameon=False)
        figure.supxlabel("Words in the sentence", fontsize=9)
        figure.supylabel("Mean dependency length", fontsize=9)

    caption = "Dependency length by sentence length, without the longest 2% of sentences. RAND leaves the frame."
    return [Plot("length", caption, draw)]


def error_plots(results: Sequence[Errors]) -> list[Plot]:
    treebanks = Counter(result["treebank"] for result in results)
    by_treebank = len(treebanks) > 1

    def label(result: Errors) -> str:
        if treebanks[result["treebank"]] == 1:
            return result["treebank"]
        return f"{result['treebank']}: {result['system']}" if by_treebank else result["system"]

    def points(result: Errors, kind: Kind) -> list[Point]:
        rows = {label(result): result["order"]} if by_treebank else result["relations"]
        rates = {name: row[kind] for name, row in rows.items() if by_treebank or row[kind]["cases"] >= FEWEST_CASES}
        return [(name, rate["freedom"], rate["rate"] and 100 * rate["rate"]) for name, rate in rates.items()]

    def draw_correlation(figure: Figure) -> None:
        figure.set_size_inches(10.5, 5)
        panels = []
        for axes, kind in zip(figure.subplots(1, 2), KINDS):
            series = {label(result): points(result, kind) for result in results}
            if by_treebank:
                series = {"": [point for found in series.values() for point in found]}
            rs = [correlation((x, y) for _, x, y in found) for found in series.values()]
            title = _NAMES[kind] + "".join(f", r = {r:.2f}" for r in rs if r is not None)
            axes.set(title=title, xlabel="Freedom (bits)", ylabel="Errors (%)")
            panels.append((axes, series))
        _scatter(figure, panels)

    def by_relation(kind: Kind) -> Callable[[Figure], None]:
        counts = [{name: row["head_direction"]["cases"] for name, row in r["relations"].items()} for r in results]
        rates = [(label(r), {name: row[kind] for name, row in r["relations"].items()}) for r in results]
        panels: dict[str, Grid] = {
            f"{_NAMES[kind]}: freedom (bits)": [
                (name, {relation: rate["freedom"] for relation, rate in row.items()}) for name, row in rates
            ],
            f"{_NAMES[kind]}: errors (%)": [
                (name, {relation: rate["rate"] and 100 * rate["rate"] for relation, rate in row.items()})
                for name, row in rates
            ],
        }
        return lambda figure: _heat_maps(figure, panels, _commonest(counts))

    unit = "treebank" if by_treebank else f"relation with {FEWEST_CASES} cases or more"
    return [
        Plot("freedom-and-errors", f"Freedom against errors: a point is a {unit}.", draw_correlation),
        Plot("head-errors", "Head direction in the commonest relations; x marks no cases.", by_relation(KINDS[0])),
        Plot("sibling-errors", "Sibling order in the commonest relations; x marks no cases.", by_relation(KINDS[1])),
    ]


def _commonest(counts: Sequence[Mapping[str, int]]) -> list[str]:
    """Each treebank weighs the same."""
    shares: dict[str, float] = {}
    for found in counts:
        for name, count in found.items():
            shares[name] = shares.get(name, 0) + count / max(1, sum(found.values()))
    return sorted(shares, key=lambda name: (-shares[name], name))[:_RELATIONS_SHOWN]


def _heat_maps(figure: Figure, panels: Mapping[str, Grid], relations: Sequence[str]) -> None:
    names = [printable(name) for name, _ in next(iter(panels.values()))]
    figure.set_size_inches(10.5, 1.2 + 0.27 * len(names))
    for axes, (title, rows) in zip(figure.subplots(1, len(panels), sharey=True), panels.items()):
        values = np.array([[row.get(relation) for relation in relations] for _, row in rows], dtype=float)
        in_bits = title.endswith("(bits)")
        top = 1 if in_bits else np.nanmax(values, initial=1)
        if relations:
            axes.pcolormesh(values, cmap=colormaps["Blues" if in_bits else "Oranges"], vmin=0, vmax=top)
        for (y, x), value in np.ndenumerate(values):
            text = "x" if np.isnan(value) else f"{value:.2f}" if in_bits else f"{value:.1f}"
            colour = "white" if value > 0.6 * top else "black"
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", fontsize=7.5, color=colour)
        axes.set_xticks(np.arange(len(relations)) + 0.5, map(printable, relations), rotation=40, ha="right")
        axes.set_yticks(np.arange(len(names)) + 0.5, names)
        axes.set(title=title, ylim=(len(names), 0))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)


def _scatter(figure: Figure, panels: Sequence[tuple[Axes, Mapping[str, Sequence[Point]]]]) -> None:
    """Each panel has one or more series of named points. The names of the first series are shown."""
    named = []
    for axes, series in panels:
        known = [[(name, x, y) for name, x, y in found if x is not None and y is not None] for found in series.values()]
        for index, found in enumerate(known):
            style = {"color": COLOURS[index % len(COLOURS)], "marker": "os^Dv"[index % 5], "markersize": 4}
            axes.plot([x for _, x, _ in found], [y for _, _, y in found], linestyle="", **style)  # type: ignore[arg-type]
        if len(series) > 1:
            axes.legend(axes.lines, map(printable, series), loc="upper left")
        axes.margins(0.1)
        named.append((axes, known[0]))
    figure.draw_without_rendering()  # settles the layout, so that distances on the page are known
    for axes, found in named:
        _name_points(axes, found)


def _name_points(axes: Axes, points: Sequence[tuple[str, float, float]]) -> None:
    """Put each name at the nearest spot that covers no other name or point. A name with no room is left off."""
    to_points = 72 / axes.figure.dpi
    centres = [axes.transData.transform((x, y)) * to_points for _, x, y in points]
    left, bottom, right, top = np.array(axes.bbox.extents) * to_points
    markers = [
        axes.transData.transform(point) * to_points for line in axes.lines for point in np.array(line.get_xydata())
    ]
    taken = [(x, y, 5.0, 5.0) for x, y in markers]  # centre, width, height
    for (name, x, y), (across, up) in zip(points, centres):
        width, height = 4.4 * len(name) + 3, 9.0
        spots = [(side * (width / 2 + 4), 0) for side in (1, -1)]
        spots += [
            (side * (width / 2 + rise / 3), sign * rise)
            for rise in (8, 17, 26, 35, 44)
            for side in (0, 1, -1)
            for sign in (1, -1)
        ]
        for dx, dy in spots:
            cx, cy = across + dx, up + dy
            inside = left <= cx - width / 2 and cx + width / 2 <= right and bottom + 5 <= cy <= top
            if inside and all(
                abs(cx - a) >= (width + w) / 2 or abs(cy - b) >= (height + h) / 2 for a, b, w, h in taken
            ):
                taken.append((cx, cy, width, height))
                line = {"arrowstyle": "-", "color": "#aaaaaa", "linewidth": 0.5, "shrinkA": 0} if abs(dy) > 8 else None
                axes.annotate(
                    printable(name),
                    (x, y),
                    (dx, dy),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    fontsize=7.5,
                    arrowprops=line,
                ).set_in_layout(False)
                break


def _length_curves(axes: Axes, result: Length) -> None:
    rows, seen = [], 0
    for row in result["by_sentence_length"]:
        if seen < _SHARE_IN_CURVES * result["sentences"]:
            rows.append(row)
        seen += row["sentences"]
    top = 1.0
    for index, name in enumerate(result["mean_length"]):
        means = [row["mean_length"][name] for row in rows]
        axes.plot(
            [row["words"] for row in rows],
            means,
            color=_ORDER_COLOURS.get(name) or ("#cc79a7", "#56b4e9", "#663399")[index % 3],
            linestyle="-" if name in _ORDER_COLOURS else "--",
            linewidth=1.7 if name == "OBS" else 1.1,
            marker="o" if len(rows) < 5 else "",
            zorder=3 if name == "OBS" else 2,
        )
        top = top if name == "RAND" else max(top, *means)
    axes.set(title=printable(result["treebank"]), ylim=(0, 1.1 * top))
    axes.locator_params("x", integer=True)
