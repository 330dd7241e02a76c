"""Giving a shared-task input its answer: each word's place and form in the UD sentence that it was made from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from imsurreal.errors import SettingError
from imsurreal.formats.pairing import Label, paired
from imsurreal.inputs.reader import read_sentences
from imsurreal.inputs.sentence import Sentence
from imsurreal.inputs.task.deep import deep_words
from imsurreal.inputs.task.graft import as_aligned, graft
from imsurreal.inputs.task.matching import match_trees
from imsurreal.inputs.task.prepare import attested
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.marks import with_marks
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word
from imsurreal.system.files import FilePath, refuse_overwrite, write_text

MAX_LISTED = 20  # the report counts every gap, and describes the first ones


class Gap(NamedTuple):
    """A sentence that was aligned only in part."""

    number: int  # counted from 1
    line: int  # where it starts in the shared-task file
    unplaced: list[str]  # the lemmas that were not found in the UD sentence
    unused: list[str]  # the forms of the UD words that a shallow tree lacks


@dataclass
class AlignmentReport:
    sentences: int = 0
    words: int = 0  # the spoken words of the shared-task file
    placed: int = 0
    added: int = 0  # UD words that deep trees leave out
    rejected_ids: int = 0  # `original_id` values that did not fit the UD sentence
    incomplete: int = 0  # sentences with a gap
    gaps: list[Gap] = field(default_factory=list)  # the first MAX_LISTED of them


def match(ud: Sentence, sr: Sentence) -> list[int | None]:
    """For each row of `sr`, its place in the UD sentence, counted from 0.

    None is for a word that was not found, a dropped subject, or a `<LOST>` row from an earlier alignment.
    """
    gold = attested(ud)
    tree, numbers = sr.numbered
    found = _plausible_ids(gold, sr)
    if len(found) < sum(not (word.silent or word.added) for word in tree.words):
        found = match_trees(gold, _expected_words(gold, tree), tree, found)
    places = {node: place for place, node in enumerate(gold.sequence)}
    return [places[found[word]] if word in found else None for word in numbers]


def align_files(ud_path: FilePath, sr_path: FilePath, out_path: FilePath) -> AlignmentReport:
    """Write every sentence of a shared-task file in the aligned layout. The files must hold the same sentences."""
    if ud_path == sr_path == "-":
        raise SettingError("only one of UD and SR can be standard input")
    refuse_overwrite([out_path], [ud_path, sr_path])
    report = AlignmentReport()
    with write_text(out_path) as out:
        for ud, sr in _pairs(ud_path, sr_path):
            places = match(ud, sr)
            gold, rows = _aligned(ud, sr, places)
            _record(report, ud, sr, places, gold)
            out.write(as_aligned(gold, rows, report.sentences))
    return report


def _pairs(ud_path: FilePath, sr_path: FilePath) -> Iterator[tuple[Sentence, Sentence]]:
    for sr, ud in paired([read_sentences(sr_path), read_sentences(ud_path)], [sr_path, ud_path], _label):
        if sr.format == "ud":
            raise sr.error("this is a UD file, where a shared-task file is needed; the order is UD SR OUT")
        has_pieces = any(word.relation == "goeswith" for word in sr.words)
        yield (ud.as_written if has_pieces else ud), sr


def _label(sentence: Sentence) -> Label:
    return Label(sentence.sent_id, " ".join(word.lemma for word in sentence.words))


def _is_deep(tree: Tree) -> bool:
    return tree.track == "deep" or (tree.track is None and tree.words[0].relation.isupper())


def _expected_words(gold: Draft, tree: Tree) -> Sequence[Word | None]:
    """Each UD word as our own converter would write it in a file like the one that `tree` comes from."""
    marks = any(word.lin for word in tree.words)
    if _is_deep(tree):
        return deep_words(gold, marks=marks)
    return with_marks(gold).tree.words if marks else gold.tree.words


def _plausible_ids(gold: Draft, sr: Sentence) -> dict[int, int]:
    """The pairs that `original_id` gives, where it is unique and points at the same word under the same head."""
    tree, numbers = sr.numbered
    order, forms = gold.sequence, gold.words
    counts = Counter(sr.original_ids)
    found = {}
    for word, number, original_id in zip(sr.words, numbers, sr.original_ids):
        if word.silent or word.added or not original_id or original_id > len(order) or counts[original_id] > 1:
            continue
        node = order[original_id - 1]
        if word.lemma.casefold() in (gold.tree.words[node].lemma.casefold(), forms[original_id - 1].casefold()):
            found[number] = node
    taken = set(found.values())
    kept_head = [-1] * len(order)  # each UD word's nearest ancestor that has an id
    for node, head in enumerate(gold.tree.heads):
        kept_head[node] = head if head < 0 or head in taken else kept_head[head]
    return {word: node for word, node in found.items() if found.get(tree.heads[word]) in (None, kept_head[node])}


def _aligned(ud: Sentence, sr: Sentence, places: Sequence[int | None]) -> tuple[Draft, list[int]]:
    """The gold draft, and its words in the row order of `sr` with the added ones last."""
    gold = attested(ud)
    tree, numbers = sr.numbered
    kept = [(word, place) for word, place in zip(numbers, places) if not tree.words[word].added]
    row_of = {-1: -1} | {word: row for row, (word, _) in enumerate(kept)}
    return graft(
        gold,
        [tree.words[word] for word, _ in kept],
        [row_of[tree.heads[word]] for word, _ in kept],
        [None if place is None else gold.sequence[place] for _, place in kept],
        complete=_is_deep(tree),
        sent_id=sr.sent_id or ud.sent_id,
    )


def _record(report: AlignmentReport, ud: Sentence, sr: Sentence, places: Sequence[int | None], gold: Draft) -> None:
    spoken = [row for row, word in enumerate(sr.words) if not (word.silent or word.added)]
    unplaced = [sr.words[row].lemma for row in spoken if places[row] is None]
    forms, used = attested(ud).words, set(places)
    unused = [form for place, form in enumerate(forms) if place not in used] if len(gold.sequence) < len(forms) else []
    report.sentences += 1
    report.words += len(spoken)
    report.placed += len(spoken) - len(unplaced)
    report.added += sum(word.added for word in gold.tree.words)
    report.rejected_ids += sum(
        given - 1 != places[row] for row in spoken if (given := sr.original_ids[row]) is not None
    )
    if unplaced or unused:
        report.incomplete += 1
        if len(report.gaps) < MAX_LISTED:
            report.gaps.append(Gap(report.sentences, sr.parsed.line_numbers[0], unplaced, unused))
