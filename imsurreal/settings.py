"""What can be set for one stage. A recipe is a named choice of these, and a model file records them."""

from dataclasses import dataclass, fields
from typing import Any

# `affixes`: the lemma's first and last letters and its shape. `size`: the words in the subtree. `lin`: the mark.
FEATURES = ("lemma", "upos", "xpos", "label", "morph", "char", "affixes", "size", "lin")
ENCODERS = (
    "words",
    "seq-brackets",
    "seq-traversal",
    "seq-random",
    "tree",
    "tree-attention",
    "tree-independent",
    "tree-attention-independent",
    "gat",
)
DECODERS = ("h2d", "l2r", "r2l")


@dataclass(frozen=True)
class Settings:
    # The word vector
    features: tuple[str, ...] = ("lemma", "upos", "xpos", "label", "morph", "affixes", "size", "lin")
    xpos: bool = True  # if it is among the features, and the treebank's tag set is of a useful size
    concatenate: bool = False  # join the parts of a vector end to end, as the paper does, rather than sum them
    morphology: str = "sum"  # how a word's features become one vector: "sum", "lstm" or "bilstm"
    width: int = 96  # of a summed vector; a concatenated one gives the lemma half of this and other parts a quarter
    max_vocab: int = 50_000
    min_count: int = 2  # rarer lemmas and affixes are unknown
    language: str | None = None
    treebanks: int = 1  # with more, each has an embedding, and predictions follow the first

    # The encoder
    encoder: str = "tree"
    context: str = "window"  # how later stages see the ordered sentence: "window" or "bilstm"

    # Ordering
    marks: bool = True  # read and obey `lin=`
    global_loss: bool = True  # a CRF over bigram and precedence scores, rather than a hinge on bigrams
    head_vector: bool = True  # a word has one vector as a head and another as a dependent
    exact_limit: int = 12  # tours up to this many words are solved exactly
    beam_size: int = 32
    decoders: tuple[str, ...] = DECODERS

    # Completion, inflection and contraction
    insertion_bonus: float = 0.0  # added to the log-probability of inserting any word
    joint_sides: bool = True  # one narrower pair of completion LSTMs serves both sides of a head
    lexicon: bool = True
    sandhi: bool = False  # count, rather than learn, which forms follow from the next word's first letter
    speller: str = "tags"  # "tags" labels all letters at once; "steps" decodes one edit after another

    # Training
    dropout: float = 0.0
    word_dropout: float = 0.0  # the chance that a lemma is hidden
    rare_dropout: float = 0.0  # r: a lemma seen n times is also hidden with chance r / (r + n)
    bare_share: float = 0.0  # the share of sentences shown without `lin=` marks, and of those without XPOS
    learning_rate: float = 0.001
    decay: bool = False  # linearly, to zero at the last step
    sentences_per_update: int = 1
    max_step: int = 100_000
    epochs: float | None = None  # if set, a smaller treebank stops before `max_step`
    eval_every: int | None = 2_000  # None spreads a few checks over the run
    patience: int = 10

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Settings":
        known = {field.name for field in fields(cls)}
        if unknown := values.keys() - known:
            raise ValueError(f"unknown settings: {', '.join(sorted(unknown))}")
        converted: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}
        return cls(**converted)
