"""Results as Markdown tables. They hold no time and no date, so the same jobs always give the same text."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean

from imsurreal.analysis.order_errors import CAUSES
from imsurreal.replication import published
from imsurreal.replication.figures import Figure, our_figure, over_rows, over_seeds
from imsurreal.replication.grid import CHAPTER_4, PUBLISHED, UNMARKED, Row
from imsurreal.replication.job import Result

_TITLES = {
    "1": "Table 1: shallow track, test",
    "2": "Table 2: deep track, test",
    "3": "Table 3: shallow track, stages on dev",
    "4": "Table 4: deep track, stages on dev",
    UNMARKED: "Table 3, column `lin*`: ordering without `lin=` marks",
    "encoders": "Chapter 4: encoders",
    "decoders": "Chapter 4: decoders",
    "errors": "Chapter 4: search and model errors, in % of sentences",
    "reordering": "Chapter 4: reordering",
    "sizes": "Chapter 4: share of the training data",
}
_COLUMNS = {
    "1": ("BLEU", "NIST", "DIST"),
    "2": ("BLEU", "NIST", "DIST"),
    "3": ("lin", "inf", "con", "final"),
    "4": ("lin", "comp", "inf", "con", "final"),
    UNMARKED: (UNMARKED,),
}
_OPENING = """# Replication results

Written by `imsurreal replicate`. A cell reads *published → ours (difference) [95% interval of ours]*; with several
seeds, ours and the interval's ends are means, and ± is the standard deviation over the seeds. A † marks training data
that differs from the paper's. The interval of a mean covers the sentences, and the seeds if any row has several.
"""


def markdown(rows: Sequence[Row], out: Path) -> str:
    """The rows that have results. `not_run` tells of the others."""
    sections = [_OPENING]
    for (table, recipe), group in groupby(rows, lambda row: (row.table, row.recipe)):
        finished, partial = [], dict[str, list[str]]()
        for row in group:
            results = [result for job in row.jobs if (result := job.result(out))]
            if results:
                finished.append((row, results))
                if len(results) < len(row.jobs):
                    seeds = " and ".join(f"seed {job.seed}" for job in row.jobs if job.result(out))
                    partial.setdefault(seeds, []).append(_name(row))
        if not finished:
            continue
        sections.append(f"## {_TITLES[table]}" + ("" if table in CHAPTER_4 else f" (`{recipe}`)") + "\n")
        sections.append(_grid((_alone if table in CHAPTER_4 else _compared)(table, finished)))
        notes = _differences([row for row, _ in finished])
        for seeds, names in partial.items():
            which = "every row" if len(names) == len(finished) > 1 else ", ".join(names)
            notes.append(f"- Only {seeds}: {which}.\n")
        notes += _builds(finished)
        sections.append("".join(notes))
    return "\n".join(sections)


def not_run(rows: Sequence[Row], out: Path) -> list[str]:
    """A line for each table and reason."""
    reasons: dict[tuple[str, str], dict[str, None]] = {}
    for row in rows:
        if not any(job.result(out) for job in row.jobs):
            reason = (row.obstacle or f"{row.recipe} is not trained yet").removesuffix(f" of {row.treebank}")
            reasons.setdefault((row.table, reason), {})[_name(row)] = None
    return [f"Not run in table {table}, {reason}: {', '.join(names)}." for (table, reason), names in reasons.items()]


def _differences(rows: Sequence[Row]) -> list[str]:
    named: dict[tuple[str, ...], list[str]] = {}
    for row in rows:
        named.setdefault(row.differences, []).append(row.treebank)
    return [f"- † {', '.join(names)}: {'; '.join(each)}.\n" for each, names in named.items() if each]


def _builds(finished: Sequence[tuple[Row, list[Result]]]) -> list[str]:
    """A line for each build, with its rows if there are several. Before 0.3.0, a result has its version alone."""
    named: dict[str, dict[str, None]] = {}
    for row, results in finished:
        for result in results:
            machine = f" ({result['kernels']} kernels; {result['processor']})" if "kernels" in result else ""
            named.setdefault(result["version"] + machine, {})[_name(row)] = None
    if len(named) == 1:
        return [f"- Trained by imsurreal {build}.\n" for build in named]
    return [f"- Trained by imsurreal {build}: {', '.join(names)}.\n" for build, names in sorted(named.items())]


def _name(row: Row) -> str:
    return f"{row.treebank} {row.variant}".strip()


def _grid(lines: Iterator[list[str]]) -> str:
    header = next(lines)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *lines))


def _cell(paper: float | None, ours: Figure | None) -> str:
    if ours is None:
        return "" if paper is None else f"{paper:.2f} → none"
    text = f"{ours.value:.2f}" + ("" if ours.spread is None else f" ± {ours.spread:.2f}")
    if paper is not None:
        text = f"{paper:.2f} → {text} ({ours.value - paper:+.2f})"
    return text + (f" [{ours.interval[0]:.1f}, {ours.interval[1]:.1f}]" if ours.interval else "")


def _compared(table: str, finished: Sequence[tuple[Row, list[Result]]]) -> Iterator[list[str]]:
    track, columns = PUBLISHED.get(table, "shallow"), _COLUMNS[table]
    yield ["Treebank", *(f"`{column}`" if column.islower() else column for column in columns)]
    in_domain, like_for_like = [], []
    for row, results in finished:
        pairs = [(published.figure(track, row.treebank, each), our_figure(row, results, each)) for each in columns]
        yield [f"{row.treebank} †" if row.differences else row.treebank, *(_cell(*pair) for pair in pairs)]
        if row.treebank in published.treebanks(track):
            in_domain.append(pairs)
            if not row.differences:
                like_for_like.append(pairs)
    if 1 < len(like_for_like) < len(in_domain):
        yield [f"Mean of {len(like_for_like)} with no †", *map(_mean_cell, zip(*like_for_like))]
    if len(in_domain) > 1:
        yield [f"Mean of {len(in_domain)} in-domain", *map(_mean_cell, zip(*in_domain))]


def _mean_cell(column: Sequence[tuple[float | None, Figure | None]]) -> str:
    both = [(paper, ours) for paper, ours in column if paper and ours]
    return _cell(fmean(paper for paper, _ in both), over_rows([ours for _, ours in both])) if both else ""


def _alone(table: str, finished: Sequence[tuple[Row, list[Result]]]) -> Iterator[list[str]]:
    yield ["Treebank", "System", *(CAUSES if table == "errors" else ("Lemma BLEU", "EMS", "EMF"))]
    for row, results in finished:
        entries = [result["dev"]["lin"] for result in results]
        if table == "errors":
            counts = [sum(entry["causes"].get(cause, 0) for entry in entries) for cause in CAUSES]
            cells = [f"{100 * count / sum(counts):.1f}" for count in counts]
        else:
            cells = [_cell(None, over_seeds(entries, measure)) for measure in ("bleu", "ems", "emf")]
        yield [row.treebank, f"`{row.variant}`", *cells]
