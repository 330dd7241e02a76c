"""Results as tables, and tables as text for the terminal or as TSV."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO

from imsurreal.analysis.errors import FEWEST_CASES, GROUPS, Errors, OrderErrors
from imsurreal.analysis.freedom import KINDS, Freedom
from imsurreal.analysis.length import Length
from imsurreal.formats.tsv import printable, text_cell, tsv_writer

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    digits: int = 2  # shown to the eye; TSV keeps more

    def shown(self, cell: Cell) -> str:
        if isinstance(cell, float):
            return f"{cell:.{self.digits}f}"
        return "-" if cell is None else f"{cell:,}" if isinstance(cell, int) else printable(cell)

    @property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(row[index], str) for row in self.rows) for index in range(len(self.columns))]


def write_tsv(table: Table, file: IO[str]) -> None:
    tsv_writer(file).writerows(map(_tsv_cell, row) for row in (table.columns, *table.rows))


def _tsv_cell(cell: Cell) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{cell:.6f}" if isinstance(cell, float) else str(cell)
    return text_cell(cell)


def write_aligned(tables: Iterable[Table], file: IO[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    console = Console(file=file, width=10_000)  # a narrow window must not cut a figure short
    for table in tables:
        if table.rows:
            grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for column, numeric in zip(table.columns, table.numeric):
                grid.add_column(Text(printable(column)), justify="right" if numeric else "left")
            for row in table.rows:
                grid.add_row(*(Text(table.shown(cell)) for cell in row))
            console.print(Text(printable(table.title), style="bold"), grid, "")


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


def freedom_tables(results: Sequence[Freedom]) -> dict[str, Table]:
    return {
        "summary": Table(
            "Word-order freedom, in bits",
            ["treebank", "sentences", "words", "head direction", "sibling order"],
            [[r["treebank"], r["sentences"], r["words"], r["head_direction"], r["sibling_order"]] for r in results],
            digits=3,
        ),
        "relations": Table(
            "Freedom by relation, in bits",
            ["treebank", "relation", "dependents", "share left", "head direction", "sibling pairs", "sibling order"],
            [
                [
                    *(result["treebank"], name, row["dependents"], row["left"], row["head_direction"]),
                    *(row["sibling_pairs"], row["sibling_order"]),
                ]
                for result in results
                for name, row in result["relations"].items()
            ],
            digits=3,
        ),
    }


def length_tables(results: Sequence[Length]) -> dict[str, Table]:
    orders = list(results[0]["mean_length"])
    return {
        "summary": Table(
            f"Mean dependency length of a sentence, {'with' if results[0]['punctuation'] else 'without'} punctuation",
            ["treebank", "sentences", *orders],
            [[r["treebank"], r["sentences"], *r["mean_length"].values()] for r in results],
        ),
        "tests": Table(
            "The attested order against a changed one, in % of cases",
            ["treebank", "test", "cases", "shorter", "equal", "longer"],
            [
                [r["treebank"], name, test["cases"], *map(_percent, (test["shorter"], test["equal"], test["longer"]))]
                for r in results
                for name, test in r["tests"].items()
            ],
            digits=1,
        ),
        "curves": Table(
            "Mean dependency length by sentence length",
            ["treebank", "words", "sentences", *orders],
            [
                [r["treebank"], row["words"], row["sentences"], *row["mean_length"].values()]
                for r in results
                for row in r["by_sentence_length"]
            ],
        ),
    }


def error_tables(results: Sequence[Errors]) -> dict[str, Table]:
    """A treebank's systems stand side by side, in columns."""
    systems = list(dict.fromkeys(result["system"] for result in results))
    by_treebank: dict[str, dict[str, Errors]] = {}
    for result in results:
        by_treebank.setdefault(result["treebank"], {})[result["system"]] = result
    if all(len(found) == 1 for found in by_treebank.values()) and len(systems) > 1:
        systems = ["system"]  # one each: a single column holds them all
        by_treebank = {result["treebank"]: {"system": result} for result in results}

    bleu: list[list[Cell]] = []
    by_relation: dict[str, list[list[Cell]]] = {"head_direction": [], "sibling_order": []}
    for treebank, found in by_treebank.items():
        groups = next(iter(found.values()))["bleu"]
        for group in filter(groups.__contains__, GROUPS):
            scores = [found[system]["bleu"][group]["bleu"] if system in found else None for system in systems]
            bleu.append([treebank, group, groups[group]["sentences"], *scores])
        for relation in dict.fromkeys(name for result in found.values() for name in result["relations"]):
            known: dict[str, OrderErrors] = {
                system: r["relations"][relation] for system, r in found.items() if relation in r["relations"]
            }
            for kind in KINDS:
                cases = max(row[kind]["cases"] for row in known.values())
                freedom = next(iter(known.values()))[kind]["freedom"]
                rates = [_percent(known[system][kind]["rate"]) if system in known else None for system in systems]
                if cases:
                    by_relation[kind].append([treebank, relation, cases, freedom, *rates])

    relation_columns = ["treebank", "relation", "cases", "freedom", *systems]
    return {
        "summary": Table(
            "BLEU, words found in the output, and error rates, in %",
            ["treebank", "system", "BLEU", "on", "matched", "head", "sibling", "inflection"],
            [
                [
                    *(r["treebank"], r["system"], r["bleu"]["all"]["bleu"], "forms" if r["inflected"] else "lemmas"),
                    *map(_percent, (r["matched"], *(r["order"][kind]["rate"] for kind in KINDS))),
                    _percent(r["inflection_error_rate"]),
                ]
                for r in results
            ],
        ),
        "bleu": Table("BLEU by kind of sentence", ["treebank", "kind", "sentences", *systems], bleu),
        "heads": Table("Head errors by relation, in %", relation_columns, by_relation["head_direction"]),
        "siblings": Table("Sibling errors by relation, in %", relation_columns, by_relation["sibling_order"]),
        "correlation": Table(
            f"Pearson's r of freedom and error rate, over relations with {FEWEST_CASES} cases or more",
            ["treebank", "system", "head direction", "sibling order"],
            [[r["treebank"], r["system"], *r["correlation"].values()] for r in results],
        ),
        "causes": Table(
            "Sentences by what went wrong in their order",
            ["treebank", "system", "correct", "search error", "model error", "crossing only", "words missing"],
            [[r["treebank"], r["system"], *r["causes"].values()] for r in results if r["causes"]],
        ),
        "inflection": Table(
            "The commonest inflection errors",
            ["treebank", "system", "lemma", "gold", "predicted", "count", "features"],
            [
                [r["treebank"], r["system"], row["lemma"], row["gold"], row["predicted"], row["count"], row["features"]]
                for r in results
                for row in r["inflection"]
            ],
        ),
        "completion": Table(
            "The commonest completion errors",
            ["treebank", "system", "word", "missing", "extra"],
            [
                [r["treebank"], r["system"], row["word"], row["missing"], row["extra"]]
                for r in results
                for row in r["completion"]
            ],
        ),
    }
