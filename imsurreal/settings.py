"""What can be set for one stage. A recipe is a named choice of these, and a model file records them.

The settings are grouped by who reads them. `Settings` has them all under their flat names, and checks each value
against its annotation, so that a wrong one is refused before any work.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from imsurreal.errors import SettingError
from imsurreal.system.registry import Registry


class Range(NamedTuple):
    least: float
    below: float = math.inf


Count = Annotated[int, Range(1)]
Share = Annotated[float, Range(0, math.nextafter(1, 2))]

# `affixes`: the lemma's first and last letters and its shape. `size`: the words in the subtree. `lin`: the mark.
Feature = Literal["lemma", "upos", "xpos", "label", "morph", "char", "affixes", "size", "lin"]
DecoderName = Literal["h2d", "l2r", "r2l"]

FEATURES: tuple[Feature, ...] = get_args(Feature)
DECODERS: tuple[DecoderName, ...] = get_args(DecoderName)
ENCODERS = (
    *("words", "seq-brackets", "seq-traversal", "seq-random"),
    *("tree", "tree-attention", "tree-independent", "tree-attention-independent", "gat"),
)
# Our own have no class here, as `nn.encoder` builds them from the parts of their names.
STRUCTURES = Registry("encoder", "imsurreal.nn.encoder:Structure", dict.fromkeys(ENCODERS))


@dataclass(frozen=True, kw_only=True)
class EncoderSettings:
    """Read by every stage: the word vector, and the encoders over it."""

    features: tuple[Feature, ...] = ("lemma", "upos", "xpos", "label", "morph", "affixes", "size", "lin")
    xpos: bool = True  # if it is among the features, and the treebank's tag set is of a useful size
    concatenate: bool = False  # join the parts of a vector end to end, as the paper does, rather than sum them
    morphology: Literal["sum", "lstm", "bilstm"] = "sum"  # how a word's features become one vector
    # Of a summed vector; a concatenated one gives the lemma half of this and other parts a quarter.
    width: Annotated[int, Range(4)] = 96
    max_vocab: Annotated[int, Range(0)] = 50_000
    min_count: Annotated[int, Range(0)] = 2  # rarer lemmas and affixes are unknown
    language: str | None = None
    treebanks: Count = 1  # with more, each has an embedding, and predictions follow the first
    encoder: str = "tree"  # one of STRUCTURES
    # How later stages see the ordered sentence. `bilstm-added` adds the two directions, end to end, to the tree vector.
    context: Literal["window", "bilstm", "bilstm-added"] = "window"
    # Pass over features that training never saw, and read an unseen subtype as its relation.
    tolerant: bool = False
    count_once: bool = False  # for the vocabulary, a sentence that is in two releases


@dataclass(frozen=True, kw_only=True)
class OrderSettings:
    marks: bool = True  # read and obey `lin=`
    global_loss: bool = True  # a CRF over bigram and precedence scores, rather than a hinge on bigrams
    head_vector: bool = True  # a word has one vector as a head and another as a dependent
    exact_limit: Annotated[int, Range(0)] = 12  # tours up to this many words are solved exactly
    beam_size: Count = 32
    decoders: tuple[DecoderName, ...] = DECODERS
    judged: bool = False  # take the best order that is well formed
    # With `glimpse`, a beam decoder attends to the words that are left before it points at one.
    pointer: Literal["bilinear", "glimpse"] = "bilinear"
    hinge_when_best: bool = True  # else a beam with gold on top teaches nothing
    whole_phrases: bool = False  # `swap` moves a phrase at once, not word past word
    punctuates: bool = False  # `tsp` orders the words alone, and then places the marks
    bound_marks: bool = False  # but marks that all have `lin=` stay in their heads' tours
    order_rules: bool = False  # `tsp` never gives an order that its treebank never has


@dataclass(frozen=True, kw_only=True)
class CompletionSettings:
    insertion_bonus: float = 0.0  # added to the log-probability of inserting any word
    joint_sides: bool = True  # one narrower pair of completion LSTMs serves both sides of a head
    # What each side is told of the rest of its domain: the head's vector at every step, or the other side at the start.
    side_context: Literal["head", "other-side"] = "head"


@dataclass(frozen=True, kw_only=True)
class SpellingSettings:
    """Read by inflection and contraction."""

    lexicon: bool = True
    # Inflect by choosing among whole words. It needs the lexicon, and takes the place of the speller "tags".
    whole_words: bool = False
    # Label all letters at once; decode one edit after another; or the paper's two decoders, over whole characters.
    speller: Literal["tags", "steps", "attention"] = "tags"


@dataclass(frozen=True, kw_only=True)
class SurfaceSettings:
    """Read by the stages for capitals and spacing."""

    tidy: bool = False  # follow the rules of edited text where a treebank is careless


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    dropout: Annotated[float, Range(0, 1)] = 0.0
    word_dropout: Share = 0.0  # the chance that a lemma is hidden
    rare_dropout: Annotated[float, Range(0)] = 0.0  # r: a lemma seen n times is also hidden with chance r / (r + n)
    bare_share: Share = 0.0  # the share of sentences shown without `lin=` marks, and of those without XPOS
    learning_rate: Annotated[float, Range(1e-12)] = 0.001
    decay: bool = False  # linearly, to zero at the last step
    sentences_per_update: Count = 1
    max_step: Count = 100_000
    epochs: Annotated[float, Range(1e-12)] | None = None  # if set, a smaller treebank stops before `max_step`
    eval_every: Count | None = 2_000  # None spreads a few checks over the run
    patience: Count = 10
    dev_sentences: Count | None = None  # if set, a check scores only the first so many
    initial_weights: Literal["fan-in", "glorot"] = "fan-in"
    clip: Annotated[float, Range(1e-12)] = 5.0  # the largest norm of a gradient
    keep_moments: bool = False  # Adam's, through a check. A resumed run then differs.
    # The share of sentences shown with other annotators' habits: other features, and no subtypes.
    habit_share: Share = 0.0
    # The share that `tsp` is shown with other annotators' trees: other relations and lemmas, marks on other heads.
    other_trees: Share = 0.0
    # The share of the other treebanks' steps that the first has taken over by the end. It grows as the square of time.
    own_finish: Share = 0.0
    # The share of the extra data's steps that gold has taken over by the end. It grows as the fourth power of time.
    gold_finish: Share = 0.0
    match_lengths: bool = True  # thin the extra data to the lengths of the gold data


@dataclass(frozen=True, kw_only=True)
class Settings(TrainingSettings, SurfaceSettings, SpellingSettings, CompletionSettings, OrderSettings, EncoderSettings):
    def __post_init__(self) -> None:
        for name, kind in _annotations().items():
            object.__setattr__(self, name, _converted(name, getattr(self, name), kind))
        if self.encoder not in STRUCTURES:
            raise SettingError(f"there is no encoder {self.encoder!r}: choose from {', '.join(STRUCTURES)}")
        if not self.decoders:
            raise SettingError("at least one decoder is needed")

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Settings":
        """The defaults, but for `values`."""
        known = [each.name for each in fields(cls)]
        for name in values:
            if name not in known:
                from difflib import get_close_matches

                near = get_close_matches(str(name), known, 1)
                advice = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(known)}"
                raise SettingError(f"there is no setting {name!r}: {advice}")
        return cls(**values)


@cache
def _annotations() -> dict[str, Any]:
    return get_type_hints(Settings, include_extras=True)


def _converted(name: str, value: Any, kind: Any) -> Any:
    """The value as its annotation has it: a list becomes a tuple, and a NumPy number a plain one."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return None if value is None and NoneType in arguments else _converted(name, value, arguments[0])
    if origin is tuple:
        if not isinstance(value, list | tuple):
            raise SettingError(f"{name} must be a list of names, not {value!r}")
        return tuple(_converted(name.removesuffix("s"), item, arguments[0]) for item in value)
    if origin is Literal:
        if value not in arguments:
            raise SettingError(f"there is no {name} {value!r}: choose from {', '.join(arguments)}")
        return value
    if origin is Annotated:
        return checked_number(name, value, arguments[0], arguments[1])
    if kind is float:
        return checked_number(name, value, float, Range(-math.inf))
    if kind is bool and isinstance(value, Integral) and value in (0, 1):
        return bool(value)
    if not isinstance(value, kind):
        raise SettingError(f"{name} must be {'True or False' if kind is bool else 'a string'}, not {value!r}")
    return value


def checked_number(name: str, value: Any, kind: type, allowed: Range) -> Any:
    """`value` if it is a finite number of this kind, int or float, and in the range. If not, a SettingError."""
    is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
    if is_number and math.isfinite(value) and allowed.least <= value < allowed.below:
        return int(value) if isinstance(value, Integral) else float(value)
    wanted = "a whole number" if kind is int else "a number"
    if allowed.least > -math.inf:
        wanted += " above 0" if 0 < allowed.least < 1 else f" from {allowed.least:g}"
    if allowed.below < math.inf:
        wanted += f" to below {allowed.below:g}" if float(allowed.below).is_integer() else f" to {allowed.below:g}"
    raise SettingError(f"{name} must be {wanted}, not {value!r}")
