"""The rows of a sentence that a program holds: a `conllu.TokenList`, parsed or built, or a parser's own object."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias
from unicodedata import normalize

from imsurreal.errors import InputError
from imsurreal.formats.columns import NAMES
from imsurreal.formats.rows import Block, ParsedBlock, one_line, parse_rows
from imsurreal.inputs.detection import Format

if TYPE_CHECKING:
    from conllu import TokenList

Parse: TypeAlias = "TokenList | Any"  # spaCy and Stanza are not dependencies, so their classes cannot be named


def parse_object(sentence: Parse) -> tuple[ParsedBlock, Format | None]:
    """The checked rows, and their format if the object tells it. In a message, a line is a token's place, from 1."""
    if isinstance(sentence, list) and all(isinstance(token, Mapping) for token in sentence):
        return _parse_tokens("TokenList", sentence, getattr(sentence, "metadata", {})), None
    from imsurreal.inputs.parsers import read_parse  # a plain `realize` has no use for it

    if parse := read_parse(sentence):
        return _parse_tokens(parse.source, parse.tokens, parse.metadata), parse.format
    raise InputError(
        "expected one sentence, as a Tree, a conllu.TokenList, a spaCy Doc or Span, or a Stanza sentence, "
        f"not this {type(sentence).__name__}; `imsurreal.read` gives the trees of a file"
    )


def _parse_tokens(source: str, tokens: Sequence[Mapping[str, object]], metadata: Mapping[str, object]) -> ParsedBlock:
    if not tokens:
        raise InputError(f"the {source} has no words")
    rows = [[_cell(token.get(name.lower())) for name in NAMES] for token in tokens]
    for number, row in enumerate(rows, 1):
        if any("\n" in cell or "\t" in cell for cell in row if not cell.isspace()):
            raise InputError.at(source, number, "the word holds a line break or a tab")
    comments = [f"# {key}" if value is None else f"# {key} = {value}" for key, value in metadata.items()]
    block = Block(source, list(map(_normal, comments)))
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
