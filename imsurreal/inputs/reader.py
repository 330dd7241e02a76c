"""Reading a file, or an object that a program holds, as sentences of whichever format it is in."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING, get_args

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.rows import Block, ParsedBlock, parse_block, split_blocks, split_lines
from imsurreal.inputs.detection import Format, evident_format, likely_format
from imsurreal.inputs.keep import default_tree
from imsurreal.inputs.sentence import Sentence
from imsurreal.inputs.token_lists import parse_object
from imsurreal.syntax.tree import Tree
from imsurreal.system.files import FilePath, display_name, read_lines

if TYPE_CHECKING:
    from imsurreal.inputs.token_lists import Parse

log = logging.getLogger(__name__)

_ROW_WITHOUT_LEMMA = re.compile(r"[^\t]*\t[^\t]*\t\s*_?\s*(\t|$)")


class SentenceParser:
    """Reads the blocks of one file in turn. A sentence that could be of either format follows the ones before it."""

    def __init__(self, file_format: Format | None = None, warned: set[str] | None = None) -> None:
        """`warned` holds the sources that have been reported to lack lemmas. Copies of the parser share it."""
        if file_format is not None and file_format not in get_args(Format):
            known = ", ".join(map(repr, get_args(Format)))
            raise SettingError(f"file_format is {known}, or None to let the content decide; not {file_format!r}")
        self._forced = file_format
        self._last: Format | None = None
        self._warned = set() if warned is None else warned

    def parse(self, block: Block) -> Sentence:
        if self._forced == "json":
            from imsurreal.inputs.sketches import SketchLine  # only this format needs it

            return SketchLine(block)
        return self.interpret(parse_block(block))

    def interpret(self, parsed: ParsedBlock) -> Sentence:
        if self._forced == "json":
            raise SettingError("rows cannot be read as json")
        if not self._forced:
            self._last = evident_format(parsed) or self._last
        sentence = Sentence(parsed, self._forced or self._last or likely_format(parsed))
        if sentence.lacks_lemmas and parsed.block.source not in self._warned:
            self._warned.add(parsed.block.source)
            log.warning(
                "%s, line %d: the sentence has no lemmas. Wherever they are missing, the forms stand for them "
                "and are not inflected again; fill the LEMMA column to have words inflected",
                parsed.block.source,
                parsed.line_numbers[0],
            )
        return sentence

    def skip(self, blocks: Sequence[Block]) -> None:
        """Take on the state that parsing these blocks would leave, reading as few of them as will do."""
        before = copy(self)
        for block in () if self._forced else reversed(blocks):
            with suppress(InputError):
                if evident := evident_format(parse_block(block)):
                    self._last = evident
                    break
        for block in blocks:  # the warning is given here, and not by each process that parses some of the file
            may_be_ud = (self._forced or self._last) in ("ud", "spacy") or block.comment("text") is not None
            if may_be_ud and not self._warned and (block.columns or _ROW_WITHOUT_LEMMA.match(block.lines[0][1])):
                with suppress(InputError):
                    before.parse(block)


def read_blocks(path: FilePath, file_format: Format | None = None) -> Iterator[Block]:
    if file_format == "json":
        return split_lines(read_lines(path), display_name(path))
    return split_blocks(read_lines(path), display_name(path))


def read_sentences(path: FilePath, file_format: Format | None = None) -> Iterator[Sentence]:
    """Stream the sentences of a file, or of standard input for `-`."""
    return map(SentenceParser(file_format).parse, read_blocks(path, file_format))


def read(path: FilePath, file_format: Format | None = None) -> Iterator[Tree]:
    """Stream the unordered trees of a UD or shared-task file, or with "json" the sketches of a file.

    A UD tree has the pins that `realize` keeps by default.
    """
    return map(default_tree, read_sentences(path, file_format))


_warned_of_token_lists: set[str] = set()  # a program passes one sentence at a time, and needs telling only once


def from_token_list(tokens: "Parse", file_format: Format | None = None) -> Sentence:
    """Read one sentence: a `conllu.TokenList`, parsed or built; a spaCy `Doc` or `Span`; or a Stanza sentence."""
    parsed, evident = parse_object(tokens)
    return SentenceParser(evident if file_format is None else file_format, _warned_of_token_lists).interpret(parsed)
