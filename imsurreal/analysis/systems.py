"""The error analysis of files: one gold treebank, read once, against the outputs of any number of systems."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice
from typing import NamedTuple

from imsurreal.analysis.errors import ErrorCounter, Errors
from imsurreal.analysis.freedom import FreedomCounter
from imsurreal.analysis.length import LengthCounter
from imsurreal.analysis.order_errors import Judge
from imsurreal.analysis.treebank import read_attested
from imsurreal.formats.pairing import paired
from imsurreal.inputs.detection import Format
from imsurreal.scoring.outputs import Output, read_outputs
from imsurreal.scoring.retokenize import is_running_text, retokenize
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import FilePath

_LOOKAHEAD = 500  # sentences
_Row = tuple[Draft, list[Output]]


class System(NamedTuple):
    name: str
    output: FilePath
    judge: Judge | None = None


def measure_errors(
    treebank: str,
    gold: FilePath,
    systems: Sequence[System],
    *,
    train: FilePath | None = None,
    file_format: Format | None = None,
    subtypes: bool = False,
    top: int = 10,
    lengths: LengthCounter | None = None,
) -> list[Errors]:
    """Freedom is measured on `train`, or else on `gold`. `lengths` is shown the gold sentences as they pass."""
    freedom = FreedomCounter(subtypes=subtypes)
    for sentence in () if train is None else read_attested(train, file_format):
        freedom.add(sentence)
    counters = [ErrorCounter(system.judge, subtypes=subtypes, top=top) for system in systems]
    for sentence, outputs in _tokenized(_in_step(gold, file_format, [system.output for system in systems])):
        for counter, output in zip(counters, outputs):
            counter.add(sentence, output)
        if train is None:
            freedom.add(sentence)
        if lengths:
            lengths.add(sentence)
    measured = freedom.result(treebank)
    return [counter.result(treebank, system.name, measured) for counter, system in zip(counters, systems)]


def _in_step(gold: FilePath, file_format: Format | None, paths: Sequence[FilePath]) -> Iterator[_Row]:
    files = [map(Output.of, read_attested(gold, file_format)), *map(read_outputs, paths)]
    for attested, *outputs in paired(files, [gold, *paths], Output.label):
        if attested.draft:
            yield attested.draft, outputs


def _tokenized(rows: Iterator[_Row]) -> Iterator[_Row]:
    """An output that opens as running text is split at gold's tokens, as `evaluate` splits it."""
    opening = list(islice(rows, _LOOKAHEAD))
    references = [" ".join(gold.tokens) for gold, _ in opening]
    running = [
        not any(output.draft for output in file) and is_running_text(references, [output.sentence for output in file])
        for file in zip(*(outputs for _, outputs in opening))
    ]
    for gold, outputs in chain(opening, rows):
        for index in compress(range(len(outputs)), running):
            outputs[index] = Output(retokenize(" ".join(gold.tokens), outputs[index].sentence))
        yield gold, outputs
