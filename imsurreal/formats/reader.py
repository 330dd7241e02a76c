"""What the columns mean in UD and in shared-task files.

A sentence offers its input tree, the work of earlier stages and the attested sentence as three separate objects,
so that a stage is never handed the answer.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

from imsurreal.errors import InputError
from imsurreal.formats.files import FilePath, display_name, read_lines
from imsurreal.formats.rows import (
    DEPREL,
    DEPS,
    FEATS,
    FORM,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    Block,
    Table,
    parse_table,
    split_blocks,
)
from imsurreal.syntax.draft import Draft, Reference, Token, spaces_in
from imsurreal.syntax.tree import ADDED, DEEP_RELATIONS, Tree, Word, build_tree

if TYPE_CHECKING:
    from conllu import TokenList

Format = Literal["ud", "sr"]

_SHARED_TASK_FEATURE = re.compile(r"(?:^|\|)(?:lin|original_id|id[0-9]+)=")
_PLACEHOLDER_LEMMAS = ("_", "@card@", "@ord@")
# Comments that the writer supplies, or that tell of the input's own wording, columns or making.
_STALE_COMMENT = re.compile(
    r"#\s*(sent_id|text|translit|global\.columns|predicted|spaced|skipped)\s*(=|$)"
    r"|#\s*(rank|score) = -?[0-9.]+$"
)


class Sentence:
    """One block of a file, read as UD (`ud`) or as a shared-task file (`sr`)."""

    def __init__(self, table: Table, file_format: Format) -> None:
        self.table = table
        self.format = file_format
        self.sent_id = table.block.comment("sent_id") or None
        self.words: list[Word] = []  # one for each row, as are `forms` and `original_ids`
        self.forms: list[str] = []
        self.original_ids: list[int | None] = []
        for index, row in enumerate(table.rows):
            form, lemma = (row[FORM], row[LEMMA]) if file_format == "ud" else (row[LEMMA], row[FORM])
            if file_format == "ud" and lemma in _PLACEHOLDER_LEMMAS:
                lemma = form
            try:
                features, lin, original_id = _parse_features(row[FEATS])
            except ValueError as error:
                raise table.error(index, str(error)) from None
            silent = lemma == "_" and row[UPOS] == "PRON" and row[DEPREL].isupper()
            self.words.append(Word(lemma, row[UPOS], row[XPOS], features, row[DEPREL], lin, silent))
            self.forms.append(form)
            self.original_ids.append(original_id)
        self._has_added = any(row[DEPREL] == ADDED for row in table.rows)
        if self._has_added:
            for index, head in enumerate(table.heads):
                if (self.words[index].added and head < 0) or (head >= 0 and self.words[head].added):
                    raise table.error(index, f"a {ADDED} word must hang from a word of the deep tree, and be a leaf")

    def error(self, cause: str) -> InputError:
        """An error that points at this sentence."""
        return self.table.error(0, cause)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Point at this sentence in any InputError that the block raises."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error)) from None

    @property
    def comments(self) -> list[str]:
        """The comment lines, `#` included, that still hold once the sentence is realized, but for `sent_id`."""
        return [line for line in self.table.block.comments if not _STALE_COMMENT.match(line)]

    @cached_property
    def numbered(self) -> tuple[Tree, list[int]]:
        """The tree of all rows, removed function words included, and each row's number in it."""
        return build_tree(self.words, self.table.heads, self.sent_id)

    @property
    def tree(self) -> Tree:
        """The unordered input."""
        tree = self.numbered[0]
        return Draft(tree).without_added().tree if self._has_added else tree

    @property
    def draft(self) -> Draft:
        """The input, with whatever `pred` has declared in a `# predicted` comment."""
        declared = (self.table.block.comment("predicted") or "").split() if self.format == "sr" else []
        if "order" not in declared:
            return Draft(self.tree)
        rows = sorted(range(len(self.words)), key=lambda row: int(self.table.rows[row][ID]))
        draft = self.in_order(rows)
        return replace(
            draft,
            forms=draft.forms if "forms" in declared else None,
            contractions=draft.contractions if "contractions" in declared else None,
            spaces=spaces_in(self.table.block.comment("spaced") or "", draft.tokens),
        )

    @cached_property
    def reference(self) -> Reference | None:
        """The attested sentence, or None if the file does not give it."""
        rows = self.table.rows
        if self.format == "ud":
            return Reference(self._attested_ud())
        places = self.original_ids
        aligned = any(row[MISC].isdecimal() for row in rows)
        if all(place is None for place in places):
            if not aligned:
                return None
            places = [int(row[MISC]) if row[MISC].isdecimal() and len(row[MISC]) < 10 else None for row in rows]
        placed = sorted((place, row) for row, place in enumerate(places) if place is not None)
        gold = self.in_order([row for _, row in placed])
        spaces = spaces_in(self.table.block.comment("text") or "", gold.tokens) if aligned else None
        return Reference(replace(gold, contractions=gold.contractions if aligned else None, spaces=spaces))

    def in_order(self, rows: Iterable[int]) -> Draft:
        """These rows of a shared-task file as a sentence. Words left out of `rows` are silent."""
        rows = [row for row in rows if not self.words[row].silent]
        tree, numbers = self.numbered
        if len(rows) < len(self.words):
            heard = set(rows)
            words = [word._replace(silent=row not in heard) for row, word in enumerate(self.words)]
            tree, numbers = build_tree(words, self.table.heads, self.sent_id)
        forms = tuple(self.words[row].lemma if self.forms[row] == "_" else self.forms[row] for row in rows)
        has_forms = any(self.forms[row] != "_" for row in rows) or all(form == "_" for form in forms)
        contractions: list[Token] = []
        for place in range(1, len(rows)):
            if self.table.rows[rows[place]][DEPS]:
                continue
            if contractions and contractions[-1].end == place:
                contractions[-1] = contractions[-1]._replace(end=place + 1)
            elif (form := self.table.rows[rows[place - 1]][DEPS]) not in ("", "_"):
                contractions.append(Token(place - 1, place + 1, form))
        return Draft(tree, tuple(numbers[row] for row in rows), forms if has_forms else None, tuple(contractions))

    def _attested_ud(self) -> Draft:
        table = self.table
        tree, numbers = self.numbered
        rows = sorted(range(len(numbers)), key=lambda row: (len(table.rows[row][ID]), table.rows[row][ID]))
        place_of = {row: place for place, row in enumerate(rows)}
        miscs = [table.rows[row][MISC] for row in rows]
        contractions = [Token(place_of[first], place_of[end - 1] + 1, row[FORM]) for first, end, row in table.ranges]
        for token, (_, _, columns) in zip(reversed(contractions), reversed(table.ranges)):
            miscs[token.start : token.end] = [columns[MISC]]
        spaces = tuple("SpaceAfter=No" not in misc.split("|") for misc in miscs)
        order = tuple(numbers[row] for row in rows)
        return Draft(tree, order, tuple(self.forms[row] for row in rows), tuple(contractions), spaces)


@lru_cache(maxsize=4096)
def _parse_features(column: str) -> tuple[tuple[str, ...], int, int | None]:
    """The morphological features, the `lin=` mark and `original_id`. The pointers `id1`, `id2`... are dropped."""
    features, lin, original_id = set(), 0, None
    for pair in column.split("|"):
        name, _, value = (part.strip() for part in pair.partition("="))
        if name == "lin":
            if not re.fullmatch(r"[+-]?0*[1-9][0-9]{0,5}", value):
                raise ValueError(f"lin= takes a signed number other than 0, such as -1 or +2, not {value!r}")
            lin = int(value)
        elif name == "original_id":
            if not re.fullmatch(r"[0-9]{1,9}", value):
                raise ValueError(f"original_id= takes a number, not {value!r}")
            original_id = int(value)
        elif name not in ("", "_") and not re.fullmatch(r"id[0-9]+", name):
            features.add(f"{name}={value}" if value else name)
    return tuple(sorted(features)), lin, original_id


def _evident_format(table: Table) -> Format | None:
    """The format, if the sentence holds something that only one of the two has."""
    for row in table.rows:
        if row[DEPREL] in DEEP_RELATIONS or row[MISC].isdecimal() or _SHARED_TASK_FEATURE.search(row[FEATS]):
            return "sr"
    if table.block.comment("predicted") is not None:
        return "sr"
    if table.ranges or any(row[MISC] != "_" for row in table.rows):
        return "ud"
    return None


class SentenceParser:
    """Reads the blocks of one file in turn. A sentence that could be of either format follows the ones before it."""

    def __init__(self, file_format: Format | None = None) -> None:
        self._forced = file_format
        self._last: Format | None = None

    def parse(self, block: Block) -> Sentence:
        table = parse_table(block)
        if self._forced:
            return Sentence(table, self._forced)
        self._last = _evident_format(table) or self._last
        blind = all(row[LEMMA] == "_" for row in table.rows) and block.comment("text") is None
        return Sentence(table, self._last or ("sr" if blind else "ud"))

    def skip(self, blocks: Sequence[Block]) -> None:
        """Take on the state that parsing these blocks would leave, reading as few of them as will do."""
        for block in () if self._forced else reversed(blocks):
            with suppress(InputError):
                if evident := _evident_format(parse_table(block)):
                    self._last = evident
                    return


def read_blocks(path: FilePath) -> Iterator[Block]:
    return split_blocks(read_lines(path), display_name(path))


def read_sentences(path: FilePath, file_format: Format | None = None) -> Iterator[Sentence]:
    """Stream the sentences of a file, or of standard input for `-`."""
    return map(SentenceParser(file_format).parse, read_blocks(path))


def read(path: FilePath, file_format: Format | None = None) -> Iterator[Tree]:
    """Stream the unordered trees of a UD or shared-task file."""
    return (sentence.tree for sentence in read_sentences(path, file_format))


def from_token_list(tokens: "TokenList", file_format: Format | None = None) -> Sentence:
    """Read a sentence that the `conllu` package has parsed, or that a program has built."""
    from conllu.serializer import serialize_field

    columns = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
    rows = ["\t".join(serialize_field(token.get(column)) for column in columns) for token in tokens]
    if not rows:
        raise InputError("the TokenList has no words")
    if any("\n" in row for row in rows):
        raise InputError("a word of the TokenList holds a line break")
    comments = [f"# {key} = {value}" for key, value in tokens.metadata.items() if value is not None]
    blocks = list(split_blocks(comments + rows, "TokenList"))
    return SentenceParser(file_format).parse(blocks[0])
