"""Our own recipe: whatever measures best for a CPU minute."""

from dataclasses import replace

from imsurreal.settings import Settings
from imsurreal.training.recipes.recipe import Changes, Recipe

_COMMON = Settings(
    dropout=0.3,
    rare_dropout=2.0,
    bare_share=0.25,
    habit_share=0.15,
    tolerant=True,
    count_once=True,
    match_lengths=False,
    gold_finish=1.0,
    judged=True,
    whole_words=True,
    tidy=True,
    learning_rate=0.003,
    decay=True,
    sentences_per_update=4,
    epochs=15,
    max_step=300_000,
    eval_every=None,
)
_TSP = {"learning_rate": 0.002, "word_dropout": 0.2}
_READABLE = {"punctuates": True, "bound_marks": True, "order_rules": True, "other_trees": 0.4, "bare_share": 0.5}
# Features are all that a deep tree has left of its function words, so these stages must be able to trust them.
_AS_GIVEN = {"habit_share": 0.0, "other_trees": 0.0, "bare_share": 0.1}
# Case and spacing hang on the tokens around, so a small network with no tree encoder does as well as a large one.
_SURFACE = {"encoder": "words", "features": ("upos", "label"), "width": 48, "dropout": 0.1, "bare_share": 0.0}
_BY_TASK: dict[str, Changes] = {
    "tsp": _TSP | _READABLE | {"max_step": 240_000},
    "tsp-full": _TSP | {"other_trees": 0.15},
    "tsp2": _TSP | _AS_GIVEN | {"epochs": 25, "max_step": 90_000},
    "lin": {"epochs": 8, "max_step": 80_000},
    "lin-full": {"epochs": 8, "max_step": 80_000},
    "swap": {"whole_phrases": True, "width": 64, "dropout": 0.2, "epochs": 8, "max_step": 60_000, "own_finish": 1.0},
    "gen": _AS_GIVEN | {"dropout": 0.1, "epochs": 12, "max_step": 100_000, "insertion_bonus": 0.8},
    "inf": {"encoder": "words", "width": 64, "dropout": 0.15, "epochs": 12, "max_step": 80_000, "own_finish": 0.5},
    "con": _SURFACE | {"epochs": 5, "max_step": 30_000},
    "case": _SURFACE | {"epochs": 5, "max_step": 50_000},
    "space": _SURFACE | {"epochs": 8, "max_step": 60_000},
}
# Treebanks differ most in their function words and marks, so a deep model's training ends mostly on its own.
_IN_DEEP_TRACK: dict[str, Changes] = {
    "tsp": {"punctuates": False, "own_finish": 0.5, "epochs": 30, "max_step": 130_000},
    "gen": {"own_finish": 0.5},
    "tsp2": {"own_finish": 0.5},
    "inf": _AS_GIVEN | {"max_step": 50_000},
}

# For studies of the orderer itself: no judge mends its orders, and it sees its own treebank's habits alone.
PLAIN_ORDERER: Changes = _AS_GIVEN | {"punctuates": False, "order_rules": False, "judged": False, "tolerant": False}

DEFAULT = Recipe(
    ("tsp", "swap", "gen", "tsp2", "inf", "con", "case", "space"),
    treebank_embedding=True,
    common=_COMMON,
    by_task=_BY_TASK,
    with_bare_tags={"tsp": _AS_GIVEN, "inf": {"encoder": "tree", "max_step": 110_000}},
    on_trial="swap",
    in_deep_track=_IN_DEEP_TRACK,
)

# An expanded sketch always has this treebank's annotation, and its marks are placed by rule.
SKETCH = replace(
    DEFAULT,
    tasks=("expand", "tsp-sketch", "inf", "con", "write"),
    common=replace(_COMMON, marks=False, judged=False, bare_share=0.0, habit_share=0.0),
    by_task=_BY_TASK | {"tsp-sketch": _TSP | {"epochs": 10, "max_step": 240_000}},
    on_trial=None,
    required=("expand", "tsp-sketch"),
)
