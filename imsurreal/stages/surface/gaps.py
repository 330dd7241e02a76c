"""What decides a gap before a treebank is asked, and what no treebank may overrule."""

from dataclasses import replace

from imsurreal.languages.base import Language
from imsurreal.syntax.draft import Draft

_ANY_NAME = "Name"


def ruled_spaces(draft: Draft, language: Language) -> list[bool | None]:
    """For each token, whether the language wants a space after it; None where it leaves that to the treebank."""
    tokens, order, exact = draft.tokens, draft.first_words, draft.tree.pins.exact
    if exact:  # the letters of a fixed form may look like a word of the language
        tokens = [_ANY_NAME if word in exact else token for token, word in zip(tokens, order)]
    return [*map(language.space_between, tokens, tokens[1:], map(draft.tree.words.__getitem__, order[1:])), True]


def with_numbers_apart(draft: Draft) -> Draft:
    """Two numbers are never run together, with or without a comma or a stop: 1 and 500 are not 1,500."""
    spaces, tokens = draft.spaces or (), draft.tokens
    tight = [place for place, space in enumerate(spaces[:-1]) if not space and tokens[place + 1][0].isdigit()]
    merging = [
        place
        for place in tight
        if tokens[place][-1].isdigit()
        or (tokens[place] in ",." and place and not spaces[place - 1] and tokens[place - 1][-1].isdigit())
    ]
    return replace(draft, spaces=tuple(space or at in merging for at, space in enumerate(spaces))) if merging else draft
