"""Where a model finds the counted grammar that clause edits need."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from imsurreal.languages import language_rules
from imsurreal.model_file import load_model, shipped_models
from imsurreal.stages.base import Tables

if TYPE_CHECKING:
    from imsurreal.grammar.expansion import Grammar


def grammar_for(tables: Sequence[Tables], language: str | None) -> "Grammar | None":
    """The model's own, from the tables of its stages, or else that of the shipped sketch model of its language."""
    from imsurreal.grammar.expansion import Grammar  # a plain `realize` has no use for it

    own = next((each for each in tables if "habits" in each and "listed" in each), None)
    if own is None and f"{language}-sketch" in shipped_models():
        own = _shipped_tables(f"{language}-sketch")
    return Grammar(own, language_rules(language), language) if own else None


@cache
def _shipped_tables(name: str) -> Tables:
    return load_model(name).stages[0].tables
