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
    from imsurreal.formats.reader import read
    from imsurreal.formats.writer import to_token_list
    from imsurreal.realizer import Ensemble, Realizer, load, load_ensemble
    from imsurreal.syntax.draft import Draft
    from imsurreal.syntax.sketch import Node
    from imsurreal.syntax.tree import Tree, Word, build_tree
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
    "load",
    "load_ensemble",
    "read",
    "to_token_list",
    "train",
]

# Searched in turn, lightest first, so that reading trees does not start DyNet.
_HOMES = ("errors", "syntax.sketch", "formats.reader", "formats.writer", "realizer", "training.pipeline")


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        module = import_module(f"imsurreal.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module 'imsurreal' has no attribute {name!r}")
