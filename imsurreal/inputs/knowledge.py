"""What an edit needs to know of the model that is to say it."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from imsurreal.syntax.word import Word

if TYPE_CHECKING:
    from imsurreal.grammar.expansion import Grammar


class Knowledge(NamedTuple):
    features: Collection[str]  # its treebank's, as `Name=Value`, which may go beyond UD's own; empty if unknown
    misfits: Callable[[Word, str], list[str]]  # the names of a word's features that cannot be this form's
    grammar: "Callable[[], Grammar | None]"  # it is loaded when it is first needed
