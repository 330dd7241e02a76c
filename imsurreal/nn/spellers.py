"""Character models that rewrite a string in context, for all the words of a sentence at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from imsurreal.nn.attending import AttendingDecoder, PointerEditor, character_tables
from imsurreal.nn.crossing import look_up
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import (
    LSTM,
    BiLSTM,
    Linear,
    State,
    as_array,
    best_classes,
    cross_entropy,
    recut,
    side_by_side,
    take,
)
from imsurreal.nn.training_mode import TrainingMode, drop
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.syntax.spelling import DELETE, KEEP, apply_edits, find_edits

_OUTSIDE, _UNKNOWN = 0, 1  # letter numbers


def spelling_tables(pairs: Iterable[tuple[str, str]], settings: Settings) -> dict[str, Any]:
    """The letters that are read and the labels that are predicted, from distinct (source, target) pairs."""
    if settings.speller == "attention":
        return character_tables(pairs)
    alphabet: Counter[str] = Counter()
    labels = Counter([KEEP, DELETE])
    for source, target in pairs:
        alphabet.update(source)
        edits = find_edits(source, target)
        labels.update(edits if settings.speller == "tags" else _steps(edits))
    return {"alphabet": sorted(letter for letter, count in alphabet.items() if count > 1), "labels": sorted(labels)}


def _steps(edits: list[str]) -> list[str]:
    """The paper's operations: copy, delete, or write one letter (given here after a space)."""
    return [step for edit in edits for step in (*(f" {letter}" for letter in edit[1:]), edit[0])]


class _Speller:
    def __init__(self, tables: dict[str, Any]) -> None:
        self._letters = {letter: number for number, letter in enumerate(tables["alphabet"], 2)}
        self._labels: list[str] = tables["labels"]
        self._label_ids = {label: number for number, label in enumerate(self._labels)}

    def _letter_ids(self, source: str) -> list[int]:
        return [self._letters.get(letter, _UNKNOWN) for letter in source]

    def _ids_of(self, labels: list[str]) -> list[int]:
        # Extra data may hold edits that the tables lack.
        return [self._label_ids.get(label, self._label_ids[KEEP]) for label in labels]


class TagSpeller(_Speller):
    """Labels every letter with its edit in one pass, from the letters around it."""

    REACH = 4  # letters on each side
    LETTER_SIZE = 20
    ATTESTED_BONUS = 2.0  # in log-probability. Labels are chosen one by one, and could mix two forms of a word.

    def __init__(self, weights: Weights, tables: dict[str, Any], context_size: int) -> None:
        super().__init__(tables)
        size = 144
        self._table = weights.embeddings("speller.letters", len(self._letters) + 2, self.LETTER_SIZE, 0.5)
        self._around = Linear(weights, "speller.around", (2 * self.REACH + 1) * self.LETTER_SIZE, size)
        self._context = Linear(weights, "speller.context", context_size, size, bias=False)
        self._hidden = Linear(weights, "speller.hidden", size, size)
        self._output = Linear(weights, "speller.output", size, len(self._labels))

    def _logits(self, contexts: dy.Expression, sources: Sequence[str], training: TrainingMode | None) -> dy.Expression:
        """(labels, places), with a place for each letter and one for each source's end."""
        span = 2 * self.REACH + 1
        ids, picks, owners = [_OUTSIDE] * self.REACH, list[int](), []
        for owner, source in enumerate(sources):
            first = len(ids) - self.REACH
            ids += self._letter_ids(source) + [_OUTSIDE] * (self.REACH + 1)
            for start in range(first, first + len(source) + 1):
                picks += range(start, start + span)
            owners += [owner] * (len(source) + 1)
        around = self._around(side_by_side(look_up(self._table, ids), picks, span))
        hidden = dy.tanh(around + take(self._context(contexts), owners))
        return self._output(drop(dy.tanh(self._hidden(hidden)) + hidden, training))

    def loss(
        self, contexts: dy.Expression, sources: Sequence[str], targets: Sequence[str], training: TrainingMode
    ) -> dy.Expression:
        labels = self._ids_of([edit for pair in zip(sources, targets) for edit in find_edits(*pair)])
        return dy.sum_batches(cross_entropy(self._logits(contexts, sources, training), labels))

    def spell(self, contexts: dy.Expression, sources: Sequence[str], attested: Sequence[Sequence[str]]) -> list[str]:
        """The best spelling of each source, leaning towards those `attested` for it."""
        logits = self._logits(contexts, sources, None)
        best, height = best_classes(logits), len(self._labels)
        spellings, start = [], 0
        for source, known in zip(sources, attested):
            end = start + len(source) + 1
            spelling = apply_edits(source, [self._labels[label] for label in best[start:end]])
            if known and spelling not in known:
                rivals = [best[start:end], *(self._ids_of(find_edits(source, form)) for form in known)]
                cells = [place * height + label for rival in rivals for place, label in enumerate(rival, start)]
                picked = take(recut(logits, 1), cells)
                totals = as_array(picked).reshape(len(rivals), -1).sum(axis=1)
                totals[1:] += self.ATTESTED_BONUS
                spelling = [spelling, *known][int(np.argmax(totals))]
            spellings.append(spelling)
            start = end
        return spellings


class StepSpeller(_Speller):
    """An LSTM emits one operation after another, while a pointer moves over a BiLSTM's letters."""

    LETTER_SIZE = 64
    MOST_WRITTEN = 30  # letters added to one word, so that decoding ends whatever the network says

    def __init__(self, weights: Weights, tables: dict[str, Any], context_size: int) -> None:
        super().__init__(tables)
        size = self.LETTER_SIZE
        self._table = weights.embeddings("speller.letters", len(self._letters) + 2, size, 0.3)
        self._previous = weights.embeddings("speller.operations", len(self._labels) + 1, size, 0.3)
        weights.rows["speller.operations"] = self._label_ids
        self._reader = BiLSTM(weights, "speller.reader", size, size)
        self._context = Linear(weights, "speller.context", context_size, size)
        self._decoder = LSTM(weights, "speller.decoder", 3 * size, 120)
        self._output = Linear(weights, "speller.output", 120, len(self._labels))

    def _read(self, contexts: dy.Expression, sources: Sequence[str]) -> tuple[dy.Expression, dy.Expression, list[int]]:
        """The encoded letters, the words' vectors, and the column of each word's first letter."""
        ids = [letter for source in sources for letter in (*self._letter_ids(source), _OUTSIDE)]
        starts = [0, *accumulate(len(source) + 1 for source in sources)]
        sequences = [range(start, end) for start, end in pairwise(starts)]
        letters = look_up(self._table, ids)
        return letters + self._reader(letters, sequences), self._context(contexts), starts[:-1]

    def _inputs(
        self, letters: dy.Expression, words: dy.Expression, pointers: list[int], owners: list[int], last: list[int]
    ) -> dy.Expression:
        previous = look_up(self._previous, last)
        return dy.concatenate([take(letters, pointers), take(words, owners), previous])

    def loss(
        self, contexts: dy.Expression, sources: Sequence[str], targets: Sequence[str], training: TrainingMode
    ) -> dy.Expression:
        letters, words, starts = self._read(contexts, sources)
        pointers, owners, last, labels, sequences = [], [], [], list[int](), []
        for owner, (source, target, pointer) in enumerate(zip(sources, targets, starts)):
            steps = _steps(find_edits(source, target))
            sequences.append(range(len(labels), len(labels) + len(steps)))
            ids = self._ids_of(steps)
            labels += ids
            last += [len(self._labels), *ids[:-1]]
            owners += [owner] * len(steps)
            for step in steps:
                pointers.append(pointer)
                if step in (KEEP, DELETE):
                    pointer += 1
        outputs, where = self._decoder.read(self._inputs(letters, words, pointers, owners, last), sequences)
        in_order = take(outputs, [column for columns in where for column in columns])
        return dy.sum_batches(cross_entropy(self._output(drop(in_order, training)), labels))

    def spell(self, contexts: dy.Expression, sources: Sequence[str], attested: Sequence[Sequence[str]]) -> list[str]:
        """Greedy decoding. Each step sees the ones before, so it needs no help from attested forms."""
        letters, words, starts = self._read(contexts, sources)
        spellings, read, written = [""] * len(sources), [0] * len(sources), [0] * len(sources)
        live, last = list(range(len(sources))), [len(self._labels)] * len(sources)
        state: State | None = None
        while live:
            inputs = self._inputs(letters, words, [starts[word] + read[word] for word in live], live, last)
            state = self._decoder.step(self._decoder.project(inputs), state)
            chosen = best_classes(self._output(state.output))
            for word, label in zip(live, chosen):
                step = self._labels[label]
                if step[0] == " " and written[word] < self.MOST_WRITTEN:
                    spellings[word] += step[1]
                    written[word] += 1
                else:
                    if step != DELETE:
                        spellings[word] += sources[word][read[word] : read[word] + 1]
                    read[word] += 1
            going = [column for column, word in enumerate(live) if read[word] <= len(sources[word])]
            if 0 < len(going) < len(live):
                state = state.select(going)
            live, last = [live[column] for column in going], [chosen[column] for column in going]
        return spellings


def make_speller(
    weights: Weights, settings: Settings, tables: dict[str, Any], context_size: int
) -> TagSpeller | StepSpeller | AttendingDecoder:
    if settings.speller == "attention":
        return PointerEditor(weights, tables, context_size, settings.width)
    return (TagSpeller if settings.speller == "tags" else StepSpeller)(weights, tables, context_size)
