"""Spacing by the rules of the Moses detokenizer, which the papers used for the human evaluation."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from imsurreal.languages.codes import language_code
from imsurreal.syntax.draft import spaces_in


def moses_spaces(tokens: Sequence[str], language: str | None) -> tuple[bool, ...]:
    """Whether Moses puts a space after each token. A language of None gives the rules for any language."""
    # Moses would turn its own marker for a split hyphen into a hyphen, but here it is a word like any other.
    masked = [token.replace("@-@", "@=@") for token in tokens]
    try:
        text = _detokenizer(language or "").detokenize(masked, unescape=False)
    except TypeError:  # sacremoses 0.2 fails in its Czech rule for "-li"
        text = _detokenizer("").detokenize(masked, unescape=False)
    return spaces_in(text, masked) or (True,) * len(tokens)


def moses_text(tokens: Sequence[str], language: str | None) -> str:
    """The tokens as running text."""
    return "".join(
        token + " " if space else token for token, space in zip(tokens, moses_spaces(tokens, language))
    ).rstrip()


@cache
def _detokenizer(language: str) -> Any:
    from sacremoses import MosesDetokenizer

    return MosesDetokenizer(lang=language_code(language) if language else "")
