"""A multilingual surface realizer: it turns an unordered Universal Dependencies tree into a sentence.

>>> realizer = imsurreal.load("en")
>>> for tree in imsurreal.read("input.conllu"):
...     print(realizer.realize(tree).text)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from imsurreal.version import VERSION

if TYPE_CHECKING:
    from imsurreal.errors import InputError, SettingError
    from imsurreal.formats.writer import to_token_list
    from imsurreal.inputs.edited_copy import edit
    from imsurreal.inputs.reader import read
    from imsurreal.realizer.ensemble import Ensemble
    from imsurreal.realizer.loading import load, load_ensemble
    from imsurreal.realizer.realizer import Realizer
    from imsurreal.syntax.draft import Draft
    from imsurreal.syntax.sketch import Node
    from imsurreal.syntax.tree import Tree, build_tree
    from imsurreal.syntax.word import Word
    from imsurreal.training.pipeline import train

__version__ = VERSION
__all__ = [
    "Draft",
    "Ensemble",
    "InputError",
    "Node",
    "Realizer",
    "SettingError",
    "Tree",
    "Word",
    "build_tree",
    "edit",
    "load",
    "load_ensemble",
    "read",
    "to_token_list",
    "train",
]

# Imported on demand, so that reading trees does not start DyNet.
_HOMES = {
    "errors": ("InputError", "SettingError"),
    "formats.writer": ("to_token_list",),
    "inputs.edited_copy": ("edit",),
    "inputs.reader": ("read",),
    "realizer.ensemble": ("Ensemble",),
    "realizer.loading": ("load", "load_ensemble"),
    "realizer.realizer": ("Realizer",),
    "syntax.draft": ("Draft",),
    "syntax.sketch": ("Node",),
    "syntax.tree": ("Tree", "build_tree"),
    "syntax.word": ("Word",),
    "training.pipeline": ("train",),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"imsurreal.{home}"), name)
    raise AttributeError(f"module 'imsurreal' has no attribute {name!r}")
