"""Warns, once, when the trees that have gone by do not fit the model.

Each cause has a cumulative sum, as in quality control: trees that fit earn credit, up to a limit, and strange words use
it up. Little is needed at the start of an input, where nothing speaks for it yet; a foreign quotation later on passes.
"""

import logging
from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from imsurreal.inputs.schemes import SPACY_RELATIONS
from imsurreal.realizer.checking.knowledge import Knowledge
from imsurreal.realizer.checking.signs import Cause, SignReader, Signs

if TYPE_CHECKING:
    from imsurreal.inputs.sentence import Sentence
    from imsurreal.model_file import Model
    from imsurreal.syntax.tree import Tree

log = logging.getLogger(__name__)


class _Credit(NamedTuple):
    first: float
    most: float


_CREDITS = {
    Cause.LEMMAS: _Credit(3, 30),
    Cause.RELATIONS: _Credit(0.5, 5),
    Cause.TAGS: _Credit(1, 10),
    Cause.FEATURES: _Credit(2, 20),
}
_EXAMPLES = 5


class Watch:
    """It needs no model, only signs, so that one process can judge what several have read."""

    def __init__(self, model_name: str, *, quiet: bool = False) -> None:
        self.misfits: dict[Cause, str] = {}  # each with its message, in the order found; the first is the warning
        self._model_name, self._quiet = model_name, quiet
        self._credit = {cause: credit.first for cause, credit in _CREDITS.items()}
        self._latest = {cause: deque[str](maxlen=4 * _EXAMPLES) for cause in Cause}

    def see(self, signs: Signs, place: str | None = None) -> None:
        for cause, sign in signs.items():
            self._credit[cause] = min(self._credit[cause] - sign.excess, _CREDITS[cause].most)
            self._latest[cause] += sign.strange
            if self._credit[cause] < 0 and cause not in self.misfits:
                message = _message(cause, self._model_name, list(dict.fromkeys(self._latest[cause])))
                self.misfits[cause] = f"{place}: {message}" if place else message
                if len(self.misfits) == 1 and not self._quiet:
                    log.warning("%s. `imsurreal check` lists all that the model does not know", self.misfits[cause])


class TreeWatch:
    """Call it with each tree that a model is given."""

    def __init__(self, model: "Model", name: str) -> None:
        self.read_signs, self._watch = SignReader(Knowledge(model)), Watch(name)

    def __call__(self, tree: "Tree") -> None:
        if not self._watch.misfits:
            self._watch.see(self.read_signs(tree))


def place_of(sentence: "Sentence") -> str:
    return f"{sentence.parsed.block.source}, line {sentence.parsed.line_numbers[0]}"


def _message(cause: Cause, model: str, strange: Sequence[str]) -> str:
    examples = ", ".join(f"{name:.40}" for name in [name for name in strange if name != "_"][-_EXAMPLES:])
    if cause is Cause.LEMMAS:
        return (
            f"the model {model} does not know most of these words ({examples}), so their order and forms are guesses. "
            "Choose a model of the input's language, or train one"
        )
    if cause is Cause.FEATURES:
        found = f"no feature that the model {model} knows ({examples})" if examples else "no features"
        return (
            f"most nouns and verbs have {found}, so they cannot be inflected. "
            "Give UD features in FEATS, such as Number=Plur and Tense=Past"
        )
    kind, column = ("relations", "DEPREL") if cause is Cause.RELATIONS else ("parts of speech", "UPOS")
    if not examples:
        return f"the words lack {kind}, which the model {model} needs to order them. Fill the {column} column"
    found = f"the model {model} does not know the {kind} {examples}, so the order of the words is a guess"
    if cause is Cause.RELATIONS and not SPACY_RELATIONS.keys().isdisjoint(strange):
        return (
            f"{found}. spaCy's English models use such labels, which are not those of UD version 2: "
            '--from spacy converts them, as does file_format="spacy" in Python'
        )
    return f"{found}. Use those of the model's treebank in {column}, or train a model on yours"
