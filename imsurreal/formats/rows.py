"""CoNLL-U syntax: lines into blocks of rows, each checked to be a tree. What the columns mean is left to `reader`.

Rows are split on tabs here because the `conllu` package also splits on two spaces and accepts broken trees.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from unicodedata import normalize

from imsurreal.errors import InputError
from imsurreal.formats.columns import DEPS, FORM, HEAD, ID, LEMMA, MISC, Columns, declared_columns
from imsurreal.syntax.limits import MAX_DEPENDENTS, MAX_WORD_LENGTH, MAX_WORDS

COLUMNS_COMMENT = re.compile(r"#\s*global\.columns\s*=(.*)")
_NEW_DIVISION = re.compile(r"#\s*new(doc|par)\b")
_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[1-9][0-9]*")  # not 7.0, which is a word's ID that has been through a data frame
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?(\t[^\t]*){7}")  # #REF! in place of an ID would hide a word
_SPACED_ROW = re.compile(r"[0-9]+(-[0-9]+)?[ ,;](.*[ ,;]){5}[0-9_]+[ ,;]")
_MAX_BLOCK_LINES = 10 * MAX_WORDS  # room for ranges and empty nodes; beyond it lines are dropped, to bound memory


@dataclass(slots=True)
class Block:
    """The lines of one sentence."""

    source: str
    comments: list[str] = field(default_factory=list)
    lines: list[tuple[int, str]] = field(default_factory=list)  # the other lines, with their numbers
    columns: Columns | None = None  # the layout, if it is not the usual one

    def cells(self, number: int, line: str) -> list[str]:
        """One of `lines`, split into the usual columns."""
        cells = line.split("\t")
        try:
            return self.columns.usual(cells) if self.columns else cells
        except ValueError as error:
            raise InputError.at(self.source, number, str(error)) from None

    def comment(self, key: str) -> str | None:
        """The value in `# key = value`."""
        for line in reversed(self.comments):
            name, equals, value = line.partition("=")
            if equals and name[1:].strip() == key:
                return value.strip()
        return None


@dataclass(slots=True)
class ParsedBlock:
    """A block's rows, split into ten columns and known to form a tree (or several)."""

    block: Block
    rows: list[list[str]]  # the words, in file order
    line_numbers: list[int]
    heads: list[int]  # row indices, -1 for a root
    ranges: list[tuple[int, int, list[str]]]  # multiword tokens: first row, the row after the last, columns

    def error(self, row: int, cause: str) -> InputError:
        return InputError.at(self.block.source, self.line_numbers[row], cause)


def one_line(text: str) -> str:
    """The text with a space for each character at which some reader of lines would break it."""
    return _LINE_BREAK.sub(" ", text)


def split_blocks(
    lines: Iterable[str], source: str, *, comments_alone: bool = False, start: int = 1, columns: Columns | None = None
) -> Iterator[Block]:
    """Group lines at blank ones. A block of comments alone is a title, and is dropped unless asked for.

    `columns` is the layout in force before the first line.
    """
    block = Block(source, columns=columns)
    for number, line in enumerate(lines, start):
        if not line.isascii():
            line = normalize("NFC", line.lstrip("\ufeff"))  # files joined by `cat` keep their byte-order marks
        bare = line.strip()
        if not bare:
            if block.lines or (comments_alone and block.comments):
                yield _unbroken(block)
                block = Block(source, columns=block.columns)
            else:
                block.comments = list(filter(_NEW_DIVISION.match, block.comments))
        elif bare[0] == "#" and not _is_row(bare, block.columns):
            if len(block.comments) < _MAX_BLOCK_LINES:
                block.comments.append(bare)
            if declaration := COLUMNS_COMMENT.match(bare):
                try:
                    block.columns = declared_columns(declaration[1])
                except ValueError as error:
                    raise InputError.at(source, number, str(error)) from None
        elif len(block.lines) <= _MAX_BLOCK_LINES:
            block.lines.append((number, bare))
    if block.lines or (comments_alone and block.comments):
        yield _unbroken(block)


def split_lines(lines: Iterable[str], source: str) -> Iterator[Block]:
    """A block for each line that is not blank, as JSON has one sketch a line."""
    for number, line in enumerate(lines, 1):
        if (line := line.lstrip("\ufeff")).strip():
            yield Block(source, lines=[(number, line)])


def _is_row(line: str, columns: Columns | None) -> bool:
    """Whether a line is a row although it starts with `#`."""
    if columns and columns.names[0] != "ID":
        return line.count("\t") == len(columns.names) - 1 and not line.startswith("# ")
    return "\t" in line and bool(_SPREADSHEET_ERROR.match(line))


def _unbroken(block: Block) -> Block:
    lines = [*block.comments, *(line for _, line in block.lines)]
    if len("".join(lines).splitlines()) > 1:
        block.comments = list(map(one_line, block.comments))
        block.lines = [(number, one_line(line)) for number, line in block.lines]
    return block


def parse_block(block: Block) -> ParsedBlock:
    """Split and check a block, or raise InputError at the first line that is wrong."""
    if block.columns:
        parsed = parse_rows(block, ((number, block.cells(number, line), True) for number, line in block.lines))
    else:
        rows = [(number, line.split("\t"), " " in line or len(line) > MAX_WORD_LENGTH) for number, line in block.lines]
        parsed = parse_rows(block, rows)
    if len(block.lines) > _MAX_BLOCK_LINES:
        raise InputError.at(block.source, block.lines[-1][0], f"the sentence has more than {_MAX_BLOCK_LINES:,} rows")
    return parsed


def parse_rows(block: Block, rows: Iterable[tuple[int, list[str], bool]]) -> ParsedBlock:
    """Check rows, each given as its line number, its cells, and whether these may be padded or too long."""
    parsed = ParsedBlock(block, [], [], [], [])
    row_of = {"0": -1}
    ranges = []
    spaces = set()  # the rows that hold white space alone, which some tokenizers make a word of
    number = 0
    for number, row, irregular in rows:
        is_space = False
        if irregular or len(row) != 10 or "" in row or row[FORM].isspace() or row[LEMMA].isspace():
            is_space = len(row) > LEMMA and row[FORM].isspace() and row[LEMMA].strip() in ("", "_")
            row = _tidy(row, block.source, number)
        word_id = row[ID]
        if not (word_id.isascii() and word_id.isdigit() and word_id[0] != "0" and len(word_id) < 10):
            if span := _RANGE.fullmatch(word_id):
                ranges.append((number, int(span[1]), int(span[2]), row))
            elif not _EMPTY_NODE.fullmatch(word_id):
                raise InputError.at(
                    block.source, number, f"the ID must be a whole number from 1 up, not {word_id[:20]!r}"
                )
            continue
        if word_id in row_of:
            hint = "; is a blank line missing between two sentences?" if word_id == "1" else ""
            raise InputError.at(block.source, number, f"ID {word_id} is used twice{hint}")
        if len(parsed.rows) == MAX_WORDS:
            raise InputError.at(block.source, number, f"the sentence is longer than the limit of {MAX_WORDS:,} words")
        if is_space:
            spaces.add(len(parsed.rows))
        row_of[word_id] = len(parsed.rows)
        parsed.rows.append(row)
        parsed.line_numbers.append(number)
    if len(parsed.rows) == len(spaces):
        raise InputError.at(block.source, number, "the sentence has no words")

    for index, row in enumerate(parsed.rows):
        if row[HEAD] not in row_of:
            rootless = all(other[HEAD] != "0" for other in parsed.rows)
            hint = " and no root; does a stray blank line cut it in two?" if rootless else ""
            raise parsed.error(index, f"the head is {row[HEAD]}, but the sentence has no word {row[HEAD]}{hint}")
        parsed.heads.append(row_of[row[HEAD]])
    check_shape(parsed)

    covered = 0
    for number, first, last, row in sorted(ranges, key=lambda entry: entry[1]):
        if not covered < first < last or str(first) not in row_of or str(last) not in row_of:
            raise InputError.at(block.source, number, f"the range {row[ID]} does not cover words of its own")
        covered = last
        parsed.ranges.append((row_of[str(first)], row_of[str(last)] + 1, row))
    for index in spaces:
        if index and "SpaceAfter=No" in (before := parsed.rows[index - 1])[MISC]:
            before[MISC] = "|".join(pair for pair in before[MISC].split("|") if pair != "SpaceAfter=No") or "_"
    return without_rows(parsed, spaces) if spaces else parsed


def without_rows(parsed: ParsedBlock, unwanted: Collection[int]) -> ParsedBlock:
    """A word that goes hands its dependents to its head. A multiword token that loses a word falls apart."""
    kept = [index for index in range(len(parsed.rows)) if index not in unwanted]
    new_index = {-1: -1} | {old: new for new, old in enumerate(kept)}
    smaller = ParsedBlock(parsed.block, [], [parsed.line_numbers[index] for index in kept], [], [])
    for index in kept:
        head = parsed.heads[index]
        while head in unwanted:
            head = parsed.heads[head]
        row = list(parsed.rows[index])
        row[HEAD] = parsed.rows[head][ID] if head >= 0 else "0"
        smaller.rows.append(row)
        smaller.heads.append(new_index[head])
    for first, end, row in parsed.ranges:
        if all(index in new_index for index in (first, *range(first, end), end - 1)):
            smaller.ranges.append((new_index[first], new_index[end - 1] + 1, row))
    check_shape(smaller)
    return smaller


def _tidy(row: list[str], source: str, number: int) -> list[str]:
    """Trim the cells of an irregular row and fill those left off."""
    if len(row) == 1:
        if row[0].startswith('{"'):
            raise InputError.at(source, number, "this is not CoNLL-U: if it is a sketch, use --from json")
        if _SPACED_ROW.match(row[0]):
            raise InputError.at(source, number, "columns must be separated by tabs")
        raise InputError.at(source, number, "this is not CoNLL-U: expected a row of 10 tab-separated columns")
    row = [cell.strip() or ("_" if cell and column == FORM else "") for column, cell in enumerate(row)]
    if not (2 if _RANGE.fullmatch(row[ID]) else 8) <= len(row) <= 10:
        raise InputError.at(source, number, f"the row has {len(row)} columns, but CoNLL-U has 10")
    row += ["_"] * (10 - len(row))
    for column in (FORM, LEMMA):
        if len(row[column]) > MAX_WORD_LENGTH:
            raise InputError.at(source, number, f"a word is longer than the limit of {MAX_WORD_LENGTH:,} characters")
    if not row[FORM]:
        raise InputError.at(source, number, "column 2 is empty")
    # An empty ninth column has a meaning: in an aligned file, the word belongs to the token before it.
    return [cell or ("" if column == DEPS else "_") for column, cell in enumerate(row)]


def check_shape(parsed: ParsedBlock) -> None:
    """Refuse a cycle, and a word with too many dependents."""
    heads = parsed.heads
    reached_from = [-1] * len(heads)
    for start in range(len(heads)):
        row = start
        while row >= 0 and reached_from[row] < 0:
            reached_from[row] = start
            row = heads[row]
        if row >= 0 and reached_from[row] == start:
            cycle = [row]
            while heads[cycle[-1]] != row:
                cycle.append(heads[cycle[-1]])
            path = " -> ".join(parsed.rows[member][ID] for member in cycle[:10])
            if len(cycle) > 10:
                path += " -> ..."
            raise parsed.error(row, f"the heads form a cycle: {path} -> {parsed.rows[row][ID]}")
    if len(heads) > MAX_DEPENDENTS:
        counts = Counter(heads)
        further_roots = counts.pop(-1) - 1  # they will hang from one of the roots
        for row, head in enumerate(heads):
            if (count := counts[row] + (further_roots if head < 0 else 0)) > MAX_DEPENDENTS:
                raise parsed.error(row, f"the word has {count:,} dependents; the limit is {MAX_DEPENDENTS}")
