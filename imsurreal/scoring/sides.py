"""The attested sentences beside an output's, in each shape that a measure compares."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from imsurreal.languages.moses import moses_text
from imsurreal.scoring.outputs import Output
from imsurreal.scoring.retokenize import is_running_text, retokenize
from imsurreal.syntax.draft import Draft

logger = logging.getLogger(__name__)

Unit = Literal["token", "word", "lemma"]  # *du* is one token, and the two words *de le*
Lines = tuple[list[str], list[str]]  # the attested sentences, and the predicted ones


@dataclass(frozen=True)
class Sides:
    gold: Sequence[Output]
    predicted: Sequence[Output]
    units: tuple[Unit, Unit]  # what is compared on either side
    running: bool = False  # whether the predicted sentences are running text, with no trees

    @cached_property
    def lines(self) -> Lines:
        """The units, joined by single spaces."""
        references = [_line(output, self.units[0]) for output in self.gold]
        hypotheses = [_line(output, self.units[1]) for output in self.predicted]
        return references, list(map(retokenize, references, hypotheses)) if self.running else hypotheses

    @cached_property
    def texts(self) -> Lines | None:
        """Running text, if the spacing of both sides is known."""
        attested, predicted = _texts(self.gold, False), _texts(self.predicted, self.running)
        return (attested, predicted) if self.units == ("token", "token") and attested and predicted else None

    @property
    def readable(self) -> Lines:
        """Running text in any case. If one side's spacing is not known, Moses spaces both, so that neither is ahead."""
        if self.texts:
            return self.texts
        references, hypotheses = ([moses_text(line.split(), None) for line in side] for side in self.lines)
        return references, hypotheses

    @cached_property
    def inflected(self) -> tuple[list[Draft], list[Draft | None]] | None:
        """The drafts of both sides, if they have trees and forms. None is a sentence that was skipped."""
        for side in (self.gold, self.predicted):
            if any(output.sentence and not output.draft for output in side):
                return None
            if not any(output.draft and output.draft.forms for output in side):
                return None
        pairs = [(gold.draft, output.draft) for gold, output in zip(self.gold, self.predicted) if gold.draft]
        return [attested for attested, _ in pairs], [draft for _, draft in pairs]

    def diagnosed(self, name: str, running: bool | None) -> "Sides":
        """With `running` found out, if it is None. Warns of whatever would make the scores of the file mislead."""
        references, hypotheses = self.lines
        drafts = [output.draft for output in self.predicted if output.draft]
        attested = [output.draft for output in self.gold if output.draft]
        if running is None and not drafts and is_running_text(references, hypotheses):
            running = True
            logger.warning(
                "%s is running text, so it was split at the reference's tokens and its scores are close estimates. "
                "For the shared task's own scores, realize it with --to tokens.",
                name,
            )
        if not attested and is_running_text(hypotheses, references):
            logger.warning("the references look like running text but %s is tokenized, which lowers its scores.", name)
        if not attested and self.units[0] == "lemma":
            logger.warning("the references have no lemmas, so their tokens stand for them.")
        uncontracted = drafts and all(draft.contractions is None for draft in drafts)
        if self.units[0] != "lemma" and any(draft.forms for draft in attested) and self._is_uninflected(drafts):
            logger.warning("%s has lemmas, but the references have forms. Add --lemmas to score the word order.", name)
        elif self.units[0] == "token" and uncontracted and any(draft.contractions for draft in attested):
            advice = "Add `word word` to compare words."
            logger.warning("%s has no multiword tokens yet, but the references do. %s", name, advice)
        return replace(self, running=True) if running and not drafts else self

    def _is_uninflected(self, drafts: Sequence[Draft]) -> bool:
        """Whether the output has no forms, or has the very letters of the lemmas in most sentences where that shows."""
        if drafts and all(draft.forms is None for draft in drafts):
            return True
        lemmas = (_line(output, "lemma") for output in self.gold)
        letters = ([sorted(line.lower().replace(" ", "")) for line in each] for each in zip(lemmas, *self.lines))
        votes = [predicted == bare for bare, attested, predicted in letters if bare != attested]
        return 2 * sum(votes) > len(votes)


def _line(output: Output, unit: Unit) -> str:
    if output.draft is None or unit == "token":
        return _single_spaced(output.sentence)
    return _single_spaced(" ".join(output.draft.lemmas if unit == "lemma" else output.draft.words))


def _texts(outputs: Sequence[Output], running: bool) -> list[str] | None:
    if not running and not any(output.draft and output.draft.spaces is not None for output in outputs):
        return None
    return [_single_spaced(output.draft.text if output.draft else output.sentence) for output in outputs]


def _single_spaced(text: str) -> str:
    return " ".join(text.split())
