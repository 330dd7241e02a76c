"""The last words of a training: what its user can expect of the model, and what would improve it most."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from imsurreal.languages import language_rules
from imsurreal.scoring.blemishes import KINDS, blemishes_of
from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import without_marks
from imsurreal.training.data import TrainingData

_MOST_SENTENCES = 500
_SHOWN = 3
_READABLE = range(5, 26)  # tokens, in a sentence that is shown
_WORTH_ADVICE = 0.02  # of the sentences
_SMALL = 100_000  # words, in a treebank that would gain from a sister


def sample_of(dev: Sequence[Reference]) -> list[Reference]:
    """Sentences from all over the file, without the `lin=` marks that a user's trees will not have."""
    return [Reference(without_marks(each.gold)) for each in dev[:: ceil(len(dev) / _MOST_SENTENCES)]]


@dataclass(frozen=True)
class _Outcome:
    gold: Draft
    output: Draft
    blemishes: list[str]

    @property
    def bleu(self) -> float:
        return corpus_bleu([" ".join(self.gold.tokens)], [" ".join(self.output.tokens)])


def report_lines(
    sample: Sequence[Reference], outputs: Sequence[Draft], data: TrainingData, *, has_extra: bool
) -> Iterator[str]:
    outcomes = [_Outcome(each.gold, output, blemishes_of(each.gold, output)) for each, output in zip(sample, outputs)]
    bleu = corpus_bleu([" ".join(each.gold.tokens) for each in sample], [" ".join(each.tokens) for each in outputs])
    blemished = sum(bool(each.blemishes) for each in outcomes) / len(outcomes)
    counts = {kind: sum(kind in each.blemishes for each in outcomes) for kind in KINDS}
    kinds = ", ".join(f"{kind} {count}" for kind, count in counts.items() if count)
    yield f"What to expect, from {len(outcomes):,} dev trees with no hint of their order:"
    yield f"  BLEU {bleu:.2f}, and {blemished:.1%} of the sentences have a blemish{f' ({kinds})' if kinds else ''}."
    if worst := _worst(outcomes):
        yield "Some of the worst sentences:"
    for each in worst:
        yield f"  Attested: {each.gold.text}"
        yield f"  Model:    {each.output.text}"
    if advice := list(_advice(outcomes, data, has_extra=has_extra)):
        yield "What would help most:"
        yield from (f"  {number}. {text}" for number, text in enumerate(advice, 1))


def _worst(outcomes: Sequence[_Outcome]) -> list[_Outcome]:
    faulty = [each for each in outcomes if each.blemishes or each.gold.lemmas != each.output.lemmas]
    faulty.sort(key=lambda each: (len(each.gold.tokens) not in _READABLE, not each.blemishes, each.bleu))
    return faulty[:_SHOWN]


def _advice(outcomes: Sequence[_Outcome], data: TrainingData, *, has_extra: bool) -> Iterator[str]:
    fold, golds = language_rules(data.language).fold, [each.gold for part in data.treebanks for each in part]
    known = set(map(fold, {form for gold in golds for form in gold.words}))
    lacking = [
        each
        for each in outcomes
        if "form" in each.blemishes and set(map(fold, each.gold.words)) - set(map(fold, each.output.words)) - known
    ]
    if (share := len(lacking) / len(outcomes)) >= _WORTH_ADVICE and not data.dictionary.entries:
        cause = f"{share:.0%} of the sentences miss a form that the train files lack"
        words = f"`imsurreal download --words {data.language or 'CODE'}` writes a list of words"
        if data.dictionary:
            yield f"A dictionary with lemmas and features, such as UniMorph's: {cause}. Give it to --dictionary."
        else:
            yield f"A dictionary: {cause}. For --dictionary, {words}."
    share = sum(each.gold.lemmas != each.output.lemmas for each in outcomes) / len(outcomes)
    if share >= _WORTH_ADVICE:
        if (size := sum(len(gold.sequence) for gold in golds)) < _SMALL:
            yield f"A sister treebank: {size:,} words are few to learn from. Give it to -t, after your own."
        if not has_extra:
            yield f"Extra text: {share:.0%} of the sentences have another order. Give parsed text to --extra."
