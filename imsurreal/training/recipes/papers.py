"""The recipes of the SR'19 paper and of the dissertation."""

from dataclasses import asdict, replace

from imsurreal.settings import Settings
from imsurreal.training.recipes.recipe import Changes, Recipe

_PAPERS = Settings(
    context="bilstm", speller="steps", joint_sides=False, global_loss=False, head_vector=False, exact_limit=0, width=128
)
# The papers score lower-cased text, and have no network for case or spacing. These are small ones of our own.
_SURFACE = Settings(
    encoder="words",
    features=("upos", "label"),
    width=48,
    dropout=0.1,
    rare_dropout=2.0,
    learning_rate=0.003,
    decay=True,
    sentences_per_update=4,
    eval_every=None,
)
_BY_TASK: dict[str, Changes] = {
    "case": asdict(replace(_SURFACE, epochs=5, max_step=50_000)),
    "space": asdict(replace(_SURFACE, epochs=8, max_step=60_000)),
}

SR19 = Recipe(
    ("lin", "gen", "inf", "con", "case"),  # case is added so that the output can be read
    treebank_embedding=False,
    common=replace(
        _PAPERS,
        features=("lemma", "upos", "xpos", "label", "morph"),
        concatenate=True,
        morphology="lstm",
        encoder="tree-attention",
    ),
    by_task=_BY_TASK,
)
# The paper, and where it is silent its code of October 2019. docs/replication.md gives the source of each setting.
SR19_STRICT = Recipe(
    ("lin", "gen", "inf", "con"),
    treebank_embedding=False,
    common=replace(
        SR19.common,
        min_count=1,
        max_vocab=1_000_000,
        context="bilstm-added",
        pointer="glimpse",
        hinge_when_best=False,
        side_context="other-side",
        lexicon=False,
        speller="attention",
        rare_dropout=0.01,
        dev_sentences=500,
        initial_weights="glorot",
        clip=1.0,
        keep_moments=True,
    ),
    left_out={"en": ("con",)},  # as in the paper, though en_partut has a few multiword tokens
)
THESIS = Recipe(
    ("tsp", "swap", "gen", "inf", "con", "case"),
    treebank_embedding=False,
    common=replace(
        _PAPERS, features=("lemma", "upos", "label", "morph", "char"), morphology="bilstm", word_dropout=0.01
    ),
    by_task=_BY_TASK,
)
