"""Sketches as JSON, one a line."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from imsurreal.errors import InputError
from imsurreal.formats.rows import Block, ParsedBlock
from imsurreal.inputs.sentence import Sentence
from imsurreal.syntax.limits import MAX_WORDS
from imsurreal.syntax.sketch import Sketch

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]')
_DEEPEST = 2 * MAX_WORDS  # an object and a list for each word


class SketchLine(Sentence):
    """A line of JSON, where a sentence is expected. It has no rows, and no attested text."""

    def __init__(self, block: Block) -> None:
        [(number, line)] = block.lines
        super().__init__(ParsedBlock(block, [], [number], [], []), "json")
        with self.blamed():
            self._sketch = parse_sketch(line)

    @property
    def tree(self) -> Sketch:
        return self._sketch

    @property
    def reference(self) -> None:
        return None


def parse_sketch(line: str) -> Sketch:
    try:
        try:
            root = _loads(line, parse_constant=_refuse_constant)
        except RecursionError:
            root = _loads_inside_out(line)
    except json.JSONDecodeError as error:
        place = f" at column {error.colno}" if error.doc == line else ""
        cause = f"{error.msg.removesuffix(' at').lower()}{place}"
        raise InputError(f"this is not JSON ({cause}); each line must hold one whole sketch") from None
    return Sketch.of(root)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    node: dict[str, Any] = {}
    for key, value in pairs:
        if key in node:
            raise InputError(f"the key {key!r:.40} is given twice in one node; several dependents go in a list")
        node[key] = value
    return node


def _refuse_constant(name: str) -> None:
    raise InputError(f"{name} is not JSON; put it in quotes if it is a word")


# A number stays as it is written: 2.50, not 2.5.
_loads = partial(json.loads, object_pairs_hook=_without_repeats, parse_int=str, parse_float=str)


def _loads_inside_out(line: str) -> Any:
    """For nesting too deep for `json`: each object or list is read alone, with NaN in place of those inside it."""

    def load(text: str, inner: list[Any]) -> Any:
        inner.reverse()
        return _loads(text, parse_constant=lambda name: inner.pop() if inner else _refuse_constant(name))

    texts, inside, end = [""], list[list[Any]]([[]]), 0
    for match in _STRING_OR_BRACKET.finditer(line):
        texts[-1] += line[end : match.start()]
        end = match.end()
        if match[0] in "[{":
            texts.append("")
            inside.append([])
            if len(texts) > _DEEPEST:
                raise InputError(f"the sentence is longer than the limit of {MAX_WORDS:,} words")
        texts[-1] += match[0]
        if match[0] in "]}" and len(texts) > 1:
            value = load(texts.pop(), inside.pop())
            texts[-1] += "NaN"
            inside[-1].append(value)
    if len(texts) > 1:
        raise json.JSONDecodeError("a bracket is not closed", line, len(line))
    return load(texts[0] + line[end:], inside[0])


def as_json(root: Mapping[str, Any]) -> str:
    """One line. `json.dumps` would recurse."""
    pieces, waiting = [], list[Any]([root])
    while waiting:
        value = waiting.pop()
        if isinstance(value, Mapping):
            parts = [part for key, each in value.items() for part in ((", ",), key, (": ",), each)]
            waiting += [("}",), *reversed(parts[1:]), ("{",)]
        elif isinstance(value, list):
            parts = [part for each in value for part in ((", ",), each)]
            waiting += [("]",), *reversed(parts[1:]), ("[",)]
        else:  # a tuple holds syntax, to be written as it is
            pieces.append(value[0] if isinstance(value, tuple) else json.dumps(value, ensure_ascii=False))
    return "".join(pieces)
