"""What `realize` does with a batch of sentences: from parsed input to the text that it writes."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from imsurreal.errors import SettingError
from imsurreal.formats.writer import OUTPUT_FORMATS, Writer, ranked
from imsurreal.inputs.keep import Keep, Kept
from imsurreal.inputs.sentence import Sentence
from imsurreal.realizer.checking.signs import SignReader, Signs
from imsurreal.realizer.checking.watch import place_of
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import FilePath

if TYPE_CHECKING:
    from imsurreal.inputs.edit import Edit
    from imsurreal.realizer.ensemble import Ensemble
    from imsurreal.realizer.realizer import Realizer, Source
    from imsurreal.realizer.strategies import Result


@dataclass(frozen=True)
class Renderer:
    """Pickling one keeps its options, and each process loads the models for itself."""

    models: Sequence[FilePath] = ("en",)
    to: str = "text"  # one of OUTPUT_FORMATS
    nbest: int | None = None
    sum_scores: bool = False
    trace: bool = False  # show each sentence after each stage, on standard error
    dictionary: Sequence[FilePath] = ()
    lm: FilePath | None = None  # a language model that chooses among the candidates
    lm_weight: float | None = None
    sample: int | None = None  # orders to draw for each tree
    temperature: float = 1.0
    seed: int = 1
    keep: frozenset[Keep] = frozenset()

    def __post_init__(self) -> None:
        if (self.nbest or self.sample or self.trace) and len(self.models) > 1 and not self.sum_scores:
            raise SettingError("--sample, --nbest and --trace need one model, or --sum-scores")
        if self.sample and self.nbest:
            raise SettingError("--sample draws orders at random, so it does not go with --nbest")
        if self.sum_scores and len(self.models) < 2:
            raise SettingError("--sum-scores needs several models")

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _realizer(self) -> "Realizer | Ensemble":
        from imsurreal.realizer.loading import load_ensemble

        return load_ensemble(
            self.models, sum_scores=self.sum_scores, dictionary=self.dictionary, lm=self.lm, lm_weight=self.lm_weight
        )

    @cached_property
    def _first(self) -> "Realizer":
        from imsurreal.realizer.realizer import Realizer

        return self._realizer if isinstance(self._realizer, Realizer) else self._realizer.members[0]

    @cached_property
    def _read_signs(self) -> SignReader:
        """Taken over from the first model, which sees only this process's share of the input."""
        watch, self._first.watch = self._first.watch, None
        assert watch
        return watch.read_signs

    def signs(self, sentences: Sequence[Sentence]) -> list[tuple[Signs, str]]:
        """What a `Watch` should see of these sentences. From the first call on, the models leave the warning to it."""
        read_signs = self._read_signs
        return [(read_signs(sentence.tree), place_of(sentence)) for sentence in sentences]

    def load(self) -> "Realizer | Ensemble":
        """The models, which are read on the first call."""
        return self._realizer

    def __call__(self, sentences: Sequence[Sentence | None], first: int = 1) -> str:
        """The output for sentences numbered from `first`. None stands for one that is skipped."""
        given = {number: sentence for number, sentence in enumerate(sentences, first) if sentence is not None}
        keeps_rows = bool(self.keep - {Keep.NOTHING})
        edits = {number: self._first.edit(each, self.keep) for number, each in given.items()} if keeps_rows else {}
        sources = [edit.tree for edit in edits.values()] if keeps_rows else list(given.values())
        results = dict(zip(given, self._results(sources, () if keeps_rows else self.keep)))
        outputs = []
        for number in range(first, first + len(sentences)):
            write: Writer = OUTPUT_FORMATS[self.to]
            comments = given[number].comments if self.to == "conllu" and number in given else []
            if self.to == "conllu" and number in edits:
                write = partial(_with_kept_columns, edits[number])
            scored = [(result.score, result.sentence) for result in results.get(number, [])]
            if self.nbest or self.sample:
                outputs.append(ranked(scored, number, write, comments))
            else:
                outputs.append(write(scored[0][1] if scored else None, number, comments))
            for result in results.get(number, []) if self.trace else ():
                for task, draft in self._first.steps_of(result):
                    print(number, task, draft.text, sep="\t", file=sys.stderr)
        return "".join(outputs)

    def _results(self, sources: "Sequence[Source]", keep: Kept) -> "list[list[Result]]":
        """For each source."""
        from imsurreal.realizer.strategies import Result

        realizer, spaced = self._first, self.trace or self.to in ("text", "conllu")
        if self.sample:
            draw = partial(realizer.drawn, temperature=self.temperature, seed=self.seed, spaced=spaced, keep=keep)
            return [draw(source, self.sample) for source in sources]
        if self.nbest:
            return [realizer.several_best(source, self.nbest, spaced=spaced, keep=keep) for source in sources]
        if self.load() is realizer:
            return [[result] for result in realizer.best(sources, spaced=spaced, keep=keep)]
        return [[Result((winner,))] for winner in self.load().realize_all(sources, spaced=spaced, keep=keep)]


def _with_kept_columns(edit: "Edit", draft: Draft | None, number: int, comments: Sequence[str] = ()) -> str:
    from imsurreal.inputs.kept_columns import edited_token_list

    assert draft
    return "".join(f"{comment}\n" for comment in comments) + edited_token_list(edit, draft, number).serialize()
