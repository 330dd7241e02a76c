"""The rows of a `conllu.TokenList`, whether that package parsed it or a program built it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING
from unicodedata import normalize

from imsurreal.errors import InputError
from imsurreal.formats.columns import NAMES
from imsurreal.formats.rows import Block, ParsedBlock, one_line, parse_rows

if TYPE_CHECKING:
    from conllu import TokenList

_SOURCE = "TokenList"


def parse_tokens(tokens: "TokenList") -> ParsedBlock:
    """The checked rows. In a message, a line is a token's place in the list, counted from 1."""
    if not isinstance(tokens, list) or not all(isinstance(token, Mapping) for token in tokens):
        raise InputError(
            f"expected one sentence, as a Tree or a conllu.TokenList, not this {type(tokens).__name__}; "
            "`imsurreal.read` gives the trees of a file"
        )
    if not tokens:
        raise InputError("the TokenList has no words")
    rows = [[_cell(token.get(name.lower())) for name in NAMES] for token in tokens]
    for number, row in enumerate(rows, 1):
        if any("\n" in cell or "\t" in cell for cell in row if not cell.isspace()):
            raise InputError.at(_SOURCE, number, "the word holds a line break or a tab")
    metadata = getattr(tokens, "metadata", {})
    comments = [f"# {key}" if value is None else f"# {key} = {value}" for key, value in metadata.items()]
    block = Block(_SOURCE, list(map(_normal, comments)))
    return parse_rows(block, ((number, list(map(_normal, row)), True) for number, row in enumerate(rows, 1)))


def _normal(text: str) -> str:
    return normalize("NFC", one_line(text))


def _cell(value: object) -> str:
    if value is None:
        return "_"
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):  # features, or MISC
        return "|".join(_pair(name, each) for name, each in value.items()) or "_"
    if isinstance(value, tuple) and len(value) == 3 and value[1] in ("-", "."):  # the ID of a range or an empty node
        return "".join(map(str, value))
    if isinstance(value, Iterable):  # `Name=Value` strings; or enhanced dependencies, which are not read
        return "|".join(each for each in value if isinstance(each, str)) or "_"
    return str(value)


def _pair(name: str, value: object) -> str:
    if isinstance(value, list | tuple | set | frozenset):
        value = ",".join(sorted(map(str, value)))
    if value is None:
        return f"{name}=_"
    return name if value == "" else f"{name}={value}"
