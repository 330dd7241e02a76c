"""All the scores of one output, from drafts in memory or from files."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from imsurreal.errors import InputError, SettingError
from imsurreal.inputs.goeswith import TYPO
from imsurreal.scoring.blemishes import Blemishes, count_blemishes
from imsurreal.scoring.bleu import bleu_of_counts, corpus_counts
from imsurreal.scoring.bootstrap import SAMPLES, Comparison, bleu_interval, paired_test
from imsurreal.scoring.garbling import Garbled, reading_losses
from imsurreal.scoring.metrics import dist, exact, nist, nltk_bleu
from imsurreal.scoring.order import match_order
from imsurreal.scoring.outputs import Output, read_in_step
from imsurreal.scoring.retokenize import by_character, is_unspaced
from imsurreal.scoring.sentences import SentenceScores, sentence_scores
from imsurreal.scoring.sides import Sides, Unit
from imsurreal.scoring.word_accuracy import WordAccuracy, analyses_in, word_accuracies
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import FilePath, display_name

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Scores:
    """Percentages, except for NIST. A score is None where the two sides do not hold what it needs."""

    sentences: int
    bleu: float
    interval: tuple[float, float]  # 95%, of `bleu`
    nist: float
    dist: float
    exact: float
    cased_bleu: float
    cased_exact: float
    signature: str  # how the scores were computed
    retokenized: bool = False  # whether the prediction was running text, split here
    detokenized_bleu: float | None = None  # these three compare running text, case included
    detokenized_dist: float | None = None
    detokenized_exact: float | None = None
    ems: float | None = None
    emf: float | None = None
    against: Comparison | None = None
    blemishes: Blemishes | None = None
    seen: WordAccuracy | None = None  # these two need the training files
    unseen: WordAccuracy | None = None
    garbled: Garbled | None = None  # needs a language model
    by_sentence: list[SentenceScores] | None = None  # on request


def score_drafts(
    gold: Sequence[Draft], predicted: Sequence[Draft | None], *, lemmas: bool = False, seed: int = 1
) -> Scores:
    """Score ordered drafts against the attested ones (`Reference.gold`). None is a sentence that was skipped."""
    if not gold or len(gold) != len(predicted):
        raise InputError(f"cannot score {len(predicted):,} sentences against {len(gold):,}")
    unit: Unit = "lemma" if lemmas else "token"
    return _score(Sides(list(map(Output.of, gold)), list(map(Output.of, predicted)), (unit, unit)), seed)


def score_files(
    gold: FilePath,
    predicted: FilePath,
    *,
    against: FilePath | None = None,
    units: tuple[Unit, Unit] = ("token", "token"),
    detokenized: bool | None = None,
    seed: int = 1,
    train: Sequence[FilePath] = (),
    lm: FilePath | None = None,
    by_sentence: bool = False,
) -> Scores:
    """Score an output file, and test it against a second one if that is given.

    `units` says what is compared on the gold side and on the predicted side. `detokenized` says whether outputs
    without trees are running text; None finds out. `train` tells seen words from unseen ones. `lm` names a causal
    language model, with which garbled sentences are counted.
    """
    if lm is not None and "lemma" in units:
        raise SettingError("a language model reads finished sentences, so it cannot score lemmas")
    paths = [gold, predicted] if against is None else [gold, predicted, against]
    if [*paths, *train].count("-") > 1:
        raise SettingError("only one file can be standard input")
    rows = list(read_in_step(paths, gold_first=True))
    while rows and rows[-1][0].label().is_blank_line and not any(output.sentence for output in rows[-1]):
        rows.pop()
    files = list(zip(*rows))
    if not files:
        raise InputError(f"{display_name(gold)} holds no sentence to score against")
    first, *others = (
        Sides(files[0], file, units).diagnosed(display_name(path), detokenized)
        for file, path in zip(files[1:], paths[1:])
    )
    scores, losses = _score(first, seed), None
    if train:
        if first.inflected is None:
            raise InputError(
                f"word accuracy needs trees with forms in both {display_name(gold)} and {display_name(predicted)}: "
                "score the output of `realize --to conllu` against a UD file"
            )
        seen, unseen = word_accuracies(*first.inflected, analyses_in(train))
        scores = replace(scores, seen=seen, unseen=unseen)
    for other in others:
        scores = replace(scores, against=paired_test(corpus_counts(*first.lines), corpus_counts(*other.lines), seed))
    if lm is not None:
        from imsurreal.scoring.language_model.reader import LanguageModel  # optional, and slow to import

        losses = reading_losses(*first.readable, LanguageModel(lm))
        scores = replace(scores, garbled=Garbled.of(losses), signature=f"{scores.signature}|lm:{lm}")
    return replace(scores, by_sentence=list(sentence_scores(first, losses))) if by_sentence else scores


def _score(sides: Sides, seed: int) -> Scores:
    references, hypotheses = ([line.lower() for line in side] for side in sides.lines)
    ems, emf = _order_scores(sides.gold, sides.predicted)
    compared = "/".join(dict.fromkeys(sides.units)) + (",retokenized" if sides.running else "")
    inflected = None if "lemma" in sides.units else sides.inflected
    scores = Scores(
        sentences=len(references),
        bleu=nltk_bleu(references, hypotheses),
        interval=bleu_interval(corpus_counts(references, hypotheses), seed),
        nist=nist(references, hypotheses),
        dist=dist(references, hypotheses),
        exact=exact(references, hypotheses),
        cased_bleu=bleu_of_counts(corpus_counts(*sides.lines, cased=True)),
        cased_exact=exact(*sides.lines),
        signature=f"unit:{compared}|case:lower|smooth:method2|resamples:{SAMPLES}|seed:{seed}",
        retokenized=sides.running,
        ems=ems,
        emf=emf,
        blemishes=count_blemishes(*inflected) if inflected else None,
    )
    return _with_detokenized(scores, *sides.texts) if sides.texts else scores


def _with_detokenized(scores: Scores, attested: list[str], texts: list[str]) -> Scores:
    scores = replace(scores, detokenized_dist=dist(attested, texts), detokenized_exact=exact(attested, texts))
    if is_unspaced(attested):
        attested, texts = list(map(by_character, attested)), list(map(by_character, texts))
        scores = replace(scores, signature=f"{scores.signature}|detokenized:character")
    return replace(scores, detokenized_bleu=bleu_of_counts(corpus_counts(attested, texts, cased=True)))


def _comparable(draft: Draft) -> Draft:
    """The draft without the feature by which `Sentence.input_words` differ from the reference's."""
    words, ignored = draft.tree.words, {TYPO}
    if all(ignored.isdisjoint(word.features) for word in words):
        return draft
    return draft.with_words([word._replace(features=tuple(sorted(set(word.features) - ignored))) for word in words])


def _order_scores(gold: Sequence[Output], predicted: Sequence[Output]) -> tuple[float | None, float | None]:
    """EMS and EMF. A skipped sentence, or one with another tree than gold's, counts as wrong."""
    pairs = [(attested.draft, output.draft) for attested, output in zip(gold, predicted) if attested.draft]
    trees = sum(draft is not None for _, draft in pairs)
    if not trees or any(output.sentence and not output.draft for output in predicted):
        return None, None
    matches = [match_order(_comparable(attested), draft and _comparable(draft)) for attested, draft in pairs]
    same = sum(match.same_tree for match in matches)
    if 2 * same <= trees:
        logger.info("There is no EMS or EMF: the predicted trees are not the gold ones, as deep trees are not UD's.")
        return None, None
    if same < trees:
        logger.warning("%d predicted trees differ from the gold ones, which lowers EMS and EMF.", trees - same)
    domains = sum(match.domains for match in matches)
    ems = 100 * sum(match.right_domains for match in matches) / domains if domains else None
    return ems, 100 * sum(match.right_sentence for match in matches) / len(matches)
