"""Reading finished sentences, whichever program wrote them: lines, submissions, UD, and shared-task rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal
from unicodedata import normalize

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.pairing import Label, paired
from imsurreal.formats.rows import COLUMNS_COMMENT, Block, one_line, split_blocks
from imsurreal.inputs.reader import SentenceParser
from imsurreal.inputs.sentence import Sentence
from imsurreal.languages.moses import moses_text
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import FilePath, display_name, read_lines

Layout = Literal["lines", "submission", "UD", "shared-task rows"]

_HEADER = re.compile(r"\ufeff?\s*#\s*(sent_id|text)\s*=")
_ROW = re.compile(r"\s*([0-9]+(-[0-9]+)?|None) *(\t[^\t]*){3}")  # the original numbers added words None
_LOOKAHEAD = 1_000  # lines


@dataclass(frozen=True, slots=True)
class Output:
    """One finished sentence. A sentence that was skipped is empty and has no draft."""

    sentence: str  # tokens joined by spaces; without a draft, the line as written, which may be running text
    draft: Draft | None = None
    layout: Layout = "lines"
    written: str = ""  # the lines of the file that hold it
    sent_id: str | None = None

    @classmethod
    def of(cls, draft: Draft | None) -> "Output":
        return cls(" ".join(draft.tokens) if draft else "", draft, sent_id=draft.tree.sent_id if draft else None)

    def label(self) -> Label:
        return Label(self.sent_id, self.sentence, is_blank_line=self.layout == "lines" and not self.sentence)

    @property
    def tokens(self) -> list[str]:
        return self.draft.tokens if self.draft else self.sentence.split()


def read_outputs(path: FilePath, *, gold: bool = False) -> Iterator[Output]:
    """Stream a file's sentences. With `gold`, `original_id` gives the order of rows wherever it is present."""
    rest = read_lines(path)
    opening, in_blocks = _look_ahead(rest)
    lines = chain(opening, rest)
    if not in_blocks:
        yield from (Output(normalize("NFC", line).strip(), written=line + "\n") for line in map(one_line, lines))
        return
    parser = SentenceParser(warned=None if gold else {display_name(path)})  # finished words need no lemmas
    columns = None
    for start, group in _groups(lines):
        for block in split_blocks(group, display_name(path), comments_alone=True, start=start, columns=columns):
            columns, sent_id = block.columns, block.comment("sent_id") or None
            written = "\n".join(map(one_line, group)) + "\n\n"
            if block.lines:
                yield replace(_from_rows(block, parser, gold), written=written, sent_id=sent_id)
            elif any(map(_HEADER.match, block.comments)):
                yield Output(block.comment("text") or "", None, "submission", written, sent_id)


def read_in_step(paths: Sequence[FilePath], *, gold_first: bool = False) -> Iterator[tuple[Output, ...]]:
    """Stream each sentence of the first file together with its counterpart in every other."""
    if list(paths).count("-") > 1:
        raise SettingError("only one file can be standard input")
    files = [read_outputs(path, gold=gold_first and index == 0) for index, path in enumerate(paths)]
    return paired(files, paths, Output.label)


def detokenize_file(path: FilePath, language: str | None) -> Iterator[str]:
    """Stream the sentences of any output file as running text."""
    moses_text([], language)  # warns of an unknown language even if the file is empty
    return (moses_text(output.tokens, language) for output in read_outputs(path))


def _look_ahead(lines: Iterator[str]) -> tuple[list[str], bool]:
    """The first lines, and whether they open a file of blocks. A leading `#` does not tell: a sentence may have one."""
    opening: list[str] = []
    has_header = False
    for line in lines:
        opening.append(line)
        bare = line.strip()
        if COLUMNS_COMMENT.match(bare):
            return opening, True
        if bare and bare[0] != "#":
            return opening, bool(_ROW.match(line)) or (has_header and bare.split()[0] == "1")
        if (has_header and not bare) or len(opening) == _LOOKAHEAD:
            break
        has_header |= bool(_HEADER.match(line))
    return opening, has_header


def _groups(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each sentence's first line number and its lines. A blank line ends one, as does a second header of a kind."""
    group: list[str] = []
    headers: set[str] = set()
    start = 1
    for number, line in enumerate(lines, 1):
        header = _HEADER.match(line)
        if not line.strip() or (header and header[1] in headers):
            if group:
                yield start, group
            group, headers = [], set()
        if header:
            headers.add(header[1])
        if line.strip():
            start = start if group else number
            group.append(line)
    if group:
        yield start, group


def _from_rows(block: Block, parser: SentenceParser, gold: bool) -> Output:
    text = block.comment("text")
    if block.comment("skipped") == "yes":
        return Output("", None, "UD")
    try:
        sentence = parser.parse(block)
    except InputError:
        # The original drops a silent word's row, and leaves added words unnumbered, but its header is whole.
        if not gold and text is not None and _spelled(block) == text.split():
            return Output(text, None, "shared-task rows")
        raise
    draft = _finished(sentence, gold)
    return replace(Output.of(draft), layout="UD" if sentence.format == "ud" else "shared-task rows")


def _finished(sentence: Sentence, gold: bool) -> Draft:
    block = sentence.parsed.block
    if sentence.format == "sr":
        if "order" in (block.comment("predicted") or "").split():
            return sentence.draft
        # The original lists its prediction row by row, and may copy the gold positions into it: they must not count.
        attested = gold and any(place is not None for place in sentence.original_ids)
        if not attested and _spelled(block) == (block.comment("text") or "").split():
            return replace(sentence.in_order(range(len(sentence.words))), contractions=None)
    reference = sentence.reference if gold else sentence.attested
    if reference is None:
        needed = "GOLD must be the UD file, an aligned file or reference sentences" if gold else "realize it first"
        raise sentence.error(f"this is a blind shared-task input, which holds no word order; {needed}")
    return reference.gold


def _spelled(block: Block) -> list[str] | None:
    """The tokens that shared-task rows give from top to bottom."""
    rows = [line.split("\t") for _, line in block.lines]
    if any(len(row) != 10 for row in rows):
        return None
    return " ".join(row[1] if row[2] == "_" else row[2] for row in rows).split()
