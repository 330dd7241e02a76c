"""All the scores of one output, from drafts in memory or from files."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from imsurreal.errors import InputError, SettingError
from imsurreal.inputs.goeswith import TYPO
from imsurreal.scoring.blemishes import Blemishes, count_blemishes
from imsurreal.scoring.bleu import bleu_of_counts, corpus_counts
from imsurreal.scoring.bootstrap import SAMPLES, Comparison, bleu_interval, paired_test
from imsurreal.scoring.metrics import dist, exact, nist, nltk_bleu
from imsurreal.scoring.order import match_order
from imsurreal.scoring.outputs import Output, read_in_step
from imsurreal.scoring.retokenize import is_running_text, retokenize
from imsurreal.scoring.word_accuracy import WordAccuracy, analyses_in, word_accuracies
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import FilePath, display_name

logger = logging.getLogger(__name__)

Unit = Literal["token", "word", "lemma"]  # *du* is one token, and the two words *de le*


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


def score_drafts(
    gold: Sequence[Draft], predicted: Sequence[Draft | None], *, lemmas: bool = False, seed: int = 1
) -> Scores:
    """Score ordered drafts against the attested ones (`Reference.gold`). None is a sentence that was skipped."""
    if not gold or len(gold) != len(predicted):
        raise InputError(f"cannot score {len(predicted):,} sentences against {len(gold):,}")
    unit: Unit = "lemma" if lemmas else "token"
    return _score(list(map(Output.of, gold)), list(map(Output.of, predicted)), (unit, unit), False, seed)[0]


def score_files(
    gold: FilePath,
    predicted: FilePath,
    *,
    against: FilePath | None = None,
    units: tuple[Unit, Unit] = ("token", "token"),
    detokenized: bool | None = None,
    seed: int = 1,
    train: Sequence[FilePath] = (),
) -> Scores:
    """Score an output file, and test it against a second one if that is given.

    `units` says what is compared on the gold side and on the predicted side. `detokenized` says whether outputs
    without trees are running text; None finds out. `train` tells seen words from unseen ones.
    """
    paths = [gold, predicted] if against is None else [gold, predicted, against]
    if [*paths, *train].count("-") > 1:
        raise SettingError("only one file can be standard input")
    rows = list(read_in_step(paths, gold_first=True))
    while rows and rows[-1][0].label().is_blank_line and not any(output.sentence for output in rows[-1]):
        rows.pop()
    files = list(zip(*rows))
    if not files:
        raise InputError(f"{display_name(gold)} holds no sentence to score against")
    running = [_diagnose(files[0], file, path, units, detokenized) for file, path in zip(files[1:], paths[1:])]
    scores, counts = _score(files[0], files[1], units, running[0], seed)
    if train:
        inflected = _inflected(files[0], files[1])
        if inflected is None:
            raise InputError(
                f"word accuracy needs trees with forms in both {display_name(gold)} and {display_name(predicted)}: "
                "score the output of `realize --to conllu` against a UD file"
            )
        seen, unseen = word_accuracies(*inflected, analyses_in(train))
        scores = replace(scores, seen=seen, unseen=unseen)
    if against is None:
        return scores
    other = corpus_counts(*_sides(files[0], files[2], units, running[1]))
    return replace(scores, against=paired_test(counts, other, seed))


def _diagnose(
    gold: Sequence[Output], predicted: Sequence[Output], path: FilePath, units: tuple[Unit, Unit], running: bool | None
) -> bool:
    """Whether the prediction is running text. Warns of whatever would make its score mislead."""
    name = display_name(path)
    references, hypotheses = _sides(gold, predicted, units, False)
    drafts = [output.draft for output in predicted if output.draft]
    attested = [output.draft for output in gold if output.draft]
    if running is None and not drafts and is_running_text(references, hypotheses):
        running = True
        logger.warning(
            "%s is running text, so it was split at the reference's tokens and its scores are close estimates. "
            "For the shared task's own scores, realize it with --to tokens.",
            name,
        )
    if not attested and is_running_text(hypotheses, references):
        logger.warning("the references look like running text but %s is tokenized, which lowers its scores.", name)
    if not attested and units[0] == "lemma":
        logger.warning("the references have no lemmas, so their tokens stand for them.")
    uncontracted = drafts and all(draft.contractions is None for draft in drafts)
    if units[0] == "token" and uncontracted and any(draft.contractions for draft in attested):
        logger.warning("%s has no multiword tokens yet, but the references do. Add `word word` to compare words.", name)
    return bool(running) and not drafts


def _sides(
    gold: Sequence[Output], predicted: Sequence[Output], units: tuple[Unit, Unit], running: bool
) -> tuple[list[str], list[str]]:
    references = [_line(output, units[0]) for output in gold]
    hypotheses = [_line(output, units[1]) for output in predicted]
    return references, list(map(retokenize, references, hypotheses)) if running else hypotheses


def _line(output: Output, unit: Unit) -> str:
    if output.draft is None or unit == "token":
        return _single_spaced(output.sentence)
    return _single_spaced(" ".join(output.draft.lemmas if unit == "lemma" else output.draft.words))


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _score(
    gold: Sequence[Output], predicted: Sequence[Output], units: tuple[Unit, Unit], running: bool, seed: int
) -> tuple[Scores, list[list[int]]]:
    cased = _sides(gold, predicted, units, running)
    references, hypotheses = ([line.lower() for line in side] for side in cased)
    counts = corpus_counts(references, hypotheses)
    ems, emf = _order_scores(gold, predicted)
    compared = "/".join(dict.fromkeys(units)) + (",retokenized" if running else "")
    inflected = None if "lemma" in units else _inflected(gold, predicted)
    scores = Scores(
        sentences=len(gold),
        bleu=nltk_bleu(references, hypotheses),
        interval=bleu_interval(counts, seed),
        nist=nist(references, hypotheses),
        dist=dist(references, hypotheses),
        exact=exact(references, hypotheses),
        cased_bleu=bleu_of_counts(corpus_counts(*cased, cased=True)),
        cased_exact=exact(*cased),
        signature=f"unit:{compared}|case:lower|smooth:method2|resamples:{SAMPLES}|seed:{seed}",
        retokenized=running,
        ems=ems,
        emf=emf,
        blemishes=count_blemishes(*inflected) if inflected else None,
    )
    if units == ("token", "token") and (attested := _texts(gold, False)) and (texts := _texts(predicted, running)):
        scores = replace(
            scores,
            detokenized_bleu=bleu_of_counts(corpus_counts(attested, texts, cased=True)),
            detokenized_dist=dist(attested, texts),
            detokenized_exact=exact(attested, texts),
        )
    return scores, counts


def _inflected(gold: Sequence[Output], predicted: Sequence[Output]) -> tuple[list[Draft], list[Draft | None]] | None:
    """The drafts of both sides, if they have trees and forms. None among the predicted ones is a skipped sentence."""
    for side in (gold, predicted):
        if any(output.sentence and not output.draft for output in side):
            return None
        if not any(output.draft and output.draft.forms for output in side):
            return None
    pairs = [(attested.draft, output.draft) for attested, output in zip(gold, predicted) if attested.draft]
    return [attested for attested, _ in pairs], [draft for _, draft in pairs]


def _texts(outputs: Sequence[Output], running: bool) -> list[str] | None:
    """The sentences as running text, or None if their spacing is not known."""
    if not running and not any(output.draft and output.draft.spaces is not None for output in outputs):
        return None
    return [_single_spaced(output.draft.text if output.draft else output.sentence) for output in outputs]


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
