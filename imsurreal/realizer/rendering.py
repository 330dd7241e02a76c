"""What `realize` does with a batch of sentences: from parsed input to the text that it writes."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from imsurreal.errors import SettingError
from imsurreal.formats.writer import OUTPUT_FORMATS, ranked
from imsurreal.inputs.keep import Keep
from imsurreal.inputs.sentence import Sentence
from imsurreal.realizer.checking.signs import SignReader, Signs
from imsurreal.realizer.checking.watch import place_of
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import FilePath

if TYPE_CHECKING:
    from imsurreal.realizer.realizer import Ensemble, Realizer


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
        if self.sample and (self.nbest or self.trace or self.lm is not None):
            raise SettingError("--sample draws orders at random, so it does not go with --nbest, --trace or --lm")
        if self.keep - {Keep.LISTS} and (self.nbest or self.sample or self.trace):
            raise SettingError("--keep order and --keep forms do not go with --nbest, --sample or --trace")
        if self.sum_scores and len(self.models) < 2:
            raise SettingError("--sum-scores needs several models")

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _realizer(self) -> "Realizer | Ensemble":
        from imsurreal.realizer.realizer import load_ensemble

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
        from imsurreal.realizer.realizer import Realizer

        realizer, spaced = self.load(), self.to in ("text", "conllu")
        given = {number: sentence for number, sentence in enumerate(sentences, first) if sentence is not None}
        comments = {number: sentence.comments for number, sentence in given.items()} if self.to == "conllu" else {}
        numbers = range(first, first + len(sentences))
        if (self.nbest or self.sample) and isinstance(realizer, Realizer):
            lists = {number: self._several(realizer, self._input(each), spaced) for number, each in given.items()}
            outputs = [ranked(lists.get(number, []), number, self.to, comments.get(number, ())) for number in numbers]
        else:
            realized = dict(zip(given, realizer.realize_all(given.values(), spaced=spaced, keep=self.keep)))
            outputs = [self._written(given.get(n), realized.get(n), n, comments.get(n, ())) for n in numbers]
        if self.trace and isinstance(realizer, Realizer):
            for number, sentence in given.items():
                for task, step in realizer.trace(self._input(sentence)):
                    print(number, task, step.text, sep="\t", file=sys.stderr)
        return "".join(outputs)

    def _input(self, sentence: Sentence) -> Draft:
        return Draft(self._first.edit(sentence, self.keep).tree) if self.keep == {Keep.LISTS} else sentence.draft

    def _written(self, sentence: Sentence | None, draft: Draft | None, number: int, comments: Sequence[str]) -> str:
        if sentence is None or draft is None or not self.keep or self.to != "conllu":
            return OUTPUT_FORMATS[self.to](draft, number, comments)
        from imsurreal.inputs.kept_columns import edited_token_list

        tokens = edited_token_list(self._first.edit(sentence, self.keep), draft, number)
        return "".join(f"{comment}\n" for comment in comments) + tokens.serialize()

    def _several(self, realizer: "Realizer", draft: Draft, spaced: bool) -> list[tuple[float, Draft]]:
        if self.sample:
            return realizer.sample(draft, self.sample, temperature=self.temperature, seed=self.seed, spaced=spaced)
        return realizer.nbest(draft, self.nbest or 1, spaced=spaced)
