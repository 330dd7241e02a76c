"""What the columns mean in UD and in shared-task files.

A sentence offers its input tree, the work of earlier stages and the attested sentence as three separate objects,
so that a stage is never handed the answer.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from imsurreal.errors import InputError
from imsurreal.formats.columns import DEPREL, DEPS, FEATS, FORM, ID, LEMMA, MISC, UPOS, XPOS
from imsurreal.formats.rows import ParsedBlock
from imsurreal.formats.writer import COPIED
from imsurreal.inputs.detection import Format
from imsurreal.inputs.goeswith import TYPO, join_pieces
from imsurreal.syntax.draft import Draft, Reference, Token, spaces_in
from imsurreal.syntax.features import by_name, split_features
from imsurreal.syntax.pins import Pins
from imsurreal.syntax.tree import Tree, build_tree
from imsurreal.syntax.word import ADDED, Word

if TYPE_CHECKING:
    pass

_PLACEHOLDER_LEMMAS = ("_", "@card@", "@ord@", "[PUNCT]")
_MAY_BE_UNDERSCORES = ("PUNCT", "SYM")
_POINTER = re.compile(r"(lin|original_id|id[0-9]+)(=|$)")
# Comments that the writer supplies, or that tell of the input's own wording, columns or making.
_STALE_COMMENT = re.compile(
    r"#\s*(sent_id|text|translit|global\.columns|predicted|spaced|skipped)\s*(=|$)"
    r"|#\s*(rank|score) = -?[0-9.]+$"
)


class Sentence:
    """One block of a file, read as UD (`ud`) or as a shared-task file (`sr`). A `spacy` one becomes UD."""

    def __init__(self, parsed: ParsedBlock, file_format: Format, *, join: bool = True) -> None:
        """With `join`, the pieces of a UD word that was split by mistake become one row of `self.parsed`."""
        if file_format == "spacy":
            from imsurreal.inputs.spacy.convert import to_ud  # only this format needs it

            parsed, file_format = to_ud(parsed), "ud"
        self._written = parsed
        self._joined: dict[str, bool] = {}
        if file_format == "ud" and join:
            parsed, self._joined = join_pieces(parsed)
        self.parsed = parsed
        self.format = file_format
        self.sent_id = parsed.block.comment("sent_id") or None
        self.words: list[Word] = []  # one for each row, as are `forms` and `original_ids`
        self.forms: list[str] = []
        self.original_ids: list[int | None] = []
        self._copied: set[int] = set()  # the rows that have no lemma to inflect
        self._has_added = False
        is_ud = file_format == "ud"
        form_column, lemma_column = (FORM, LEMMA) if is_ud or parsed.block.columns else (LEMMA, FORM)
        for index, row in enumerate(parsed.rows):
            form, lemma, relation = row[form_column], row[lemma_column], row[DEPREL]
            if is_ud and lemma in _PLACEHOLDER_LEMMAS:
                lemma = form
                if form != "_":
                    self._copied.add(index)
            try:
                features, lin, original_id, is_copied = _parse_features(row[FEATS])
            except ValueError as error:
                raise parsed.error(index, str(error)) from None
            if is_copied or self._joined.get(row[ID]):
                self._copied.add(index)
            silent = lemma == "_" and row[UPOS] == "PRON" and relation.isupper()
            self.words.append(Word(lemma, row[UPOS], row[XPOS], features, relation, lin, silent))
            self.forms.append(form)
            self.original_ids.append(original_id)
            if relation == ADDED:
                self._has_added = True
        if self._has_added:
            for index, head in enumerate(parsed.heads):
                if (self.words[index].added and head < 0) or (head >= 0 and self.words[head].added):
                    raise parsed.error(index, f"a {ADDED} word must hang from a word of the deep tree, and be a leaf")

    def error(self, cause: str) -> InputError:
        """An error that points at this sentence."""
        return self.parsed.error(0, cause)

    @contextmanager
    def blamed(self, row: int = 0) -> Iterator[None]:
        """Point at this sentence, or a row of it, in any InputError from the block that names no line yet."""
        try:
            yield
        except InputError as error:
            if error.has_place:
                raise
            raise (self.parsed.error(row, str(error)) if row else self.error(str(error))) from None

    @property
    def comments(self) -> list[str]:
        """The comment lines, `#` included, that still hold once the sentence is realized, but for `sent_id`."""
        return [line for line in self.parsed.block.comments if not _STALE_COMMENT.match(line)]

    @property
    def as_written(self) -> "Sentence":
        """The sentence with a word for each piece of a split word."""
        return Sentence(self._written, self.format, join=False) if self._joined else self

    @property
    def lacks_lemmas(self) -> bool:
        """Whether this is UD with forms alone."""
        return self.format == "ud" and bool(self._copied) and all(row[LEMMA] == "_" for row in self._written.rows)

    @cached_property
    def numbered(self) -> tuple[Tree, list[int]]:
        """The tree of all rows, removed function words included, and each row's number in it."""
        return build_tree(self.words, self.parsed.heads, self.sent_id)

    @cached_property
    def rows_by_id(self) -> list[int]:
        ids = [int(row[ID]) for row in self.parsed.rows]
        return sorted(range(len(ids)), key=ids.__getitem__)

    @property
    def tree(self) -> Tree:
        """The unordered input, read blind: neither the order of the rows nor the forms leave a trace."""
        return self.numbered_input[0].without_added()

    @cached_property
    def numbered_input(self) -> tuple[Tree, list[int]]:
        """As `numbered`, for the words as they are to be realized."""
        if self._joined:
            return self.numbered_as(self.input_words)
        tree, numbers = self.numbered
        return self._with_copied(tree, numbers), numbers

    def numbered_as(self, words: Sequence[Word]) -> tuple[Tree, list[int]]:
        """The input tree over these words, one for each row."""
        tree, numbers = build_tree(words, self.parsed.heads, self.sent_id)
        return self._with_copied(tree, numbers), numbers

    @property
    def input_words(self) -> list[Word]:
        """`words`, among which one that was joined is a typo no more."""
        return [
            word._replace(features=tuple(each for each in word.features if each != TYPO))
            if row[ID] in self._joined
            else word
            for word, row in zip(self.words, self.parsed.rows)
        ]

    def _with_copied(self, tree: Tree, numbers: Sequence[int]) -> Tree:
        """A UD reference has no such pins, so a stage learns to copy a form that stands for its lemma."""
        copied = frozenset(numbers[row] for row in self._copied)
        return tree.with_pins(Pins(copied=copied)) if copied else tree

    @property
    def draft(self) -> Draft:
        """The input, with whatever `pred` has declared in a `# predicted` comment."""
        declared = (self.parsed.block.comment("predicted") or "").split() if self.format == "sr" else []
        if "order" not in declared:
            return Draft(self.tree)
        draft = self.in_order(self.rows_by_id)
        return replace(
            draft,
            forms=draft.forms if "forms" in declared else None,
            contractions=draft.contractions if "contractions" in declared else None,
            spaces=spaces_in(self.parsed.block.comment("spaced") or "", draft.tokens),
        )

    @property
    def reference(self) -> Reference | None:
        """The attested sentence, or None if the file does not give it. One whose text was withheld is refused."""
        if self.attested and all(row[FORM] == row[LEMMA] == "_" for row in self.parsed.rows):
            tags = [word.upos for word in self.words if not word.silent]
            if len(tags) > 1 and any(tag not in _MAY_BE_UNDERSCORES for tag in tags):
                raise self.error(
                    "every form and lemma is _, so there is no text to learn or to score; "
                    "this treebank comes without its text, and its README should say how to add it"
                )
        return self.attested

    @cached_property
    def attested(self) -> Reference | None:
        """As `reference`, for work that needs the order but not the words."""
        rows = self.parsed.rows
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
        spaces = spaces_in(self.parsed.block.comment("text") or "", gold.tokens) if aligned else None
        return Reference(replace(gold, contractions=gold.contractions if aligned else None, spaces=spaces))

    def in_order(self, rows: Iterable[int]) -> Draft:
        """These rows of a shared-task file as a sentence. Words left out of `rows` are silent."""
        rows = [row for row in rows if not self.words[row].silent]
        tree, numbers = self.numbered
        if len(rows) < len(self.words):
            heard = set(rows)
            words = [word._replace(silent=row not in heard) for row, word in enumerate(self.words)]
            tree, numbers = build_tree(words, self.parsed.heads, self.sent_id)
        tree = self._with_copied(tree, numbers)
        forms = tuple(self.words[row].lemma if self.forms[row] == "_" else self.forms[row] for row in rows)
        has_forms = any(self.forms[row] != "_" for row in rows) or all(form == "_" for form in forms)
        contractions: list[Token] = []
        for place in range(1, len(rows)):
            if self.parsed.rows[rows[place]][DEPS]:
                continue
            if contractions and contractions[-1].end == place:
                contractions[-1] = contractions[-1]._replace(end=place + 1)
            elif (form := self.parsed.rows[rows[place - 1]][DEPS]) not in ("", "_"):
                contractions.append(Token(place - 1, place + 1, form))
        return Draft(tree, tuple(numbers[row] for row in rows), forms if has_forms else None, tuple(contractions))

    def _attested_ud(self) -> Draft:
        parsed = self.parsed
        tree, numbers = self.numbered
        rows = self.rows_by_id
        place_of = {row: place for place, row in enumerate(rows)}
        miscs = [parsed.rows[row][MISC] for row in rows]
        contractions = [Token(place_of[first], place_of[end - 1] + 1, row[FORM]) for first, end, row in parsed.ranges]
        for token, (_, _, columns) in zip(reversed(contractions), reversed(parsed.ranges)):
            miscs[token.start : token.end] = [columns[MISC]]
        spaces = tuple("SpaceAfter=No" not in misc.split("|") for misc in miscs)
        order = tuple(numbers[row] for row in rows)
        forms = tuple(self.forms[row] for row in rows)
        lemmas_alone = forms.count("_") == len(forms) and any(word.lemma != "_" for word in self.words)
        return Draft(tree, order, None if lemmas_alone else forms, tuple(contractions), spaces)


@lru_cache(maxsize=4096)
def _parse_features(column: str) -> tuple[tuple[str, ...], int, int | None, bool]:
    """The morphological features, the `lin=` mark, `original_id`, and whether the lemma is to be copied."""
    pairs = split_features(column)
    lin, original_id = by_name(pairs).get("lin"), by_name(pairs).get("original_id")
    if lin is not None and not re.fullmatch(r"[+-]?0*[1-9][0-9]{0,5}", lin):
        raise ValueError(f"lin= takes a signed number other than 0, such as -1 or +2, not {lin!r}")
    if original_id is not None and not re.fullmatch(r"[0-9]{1,9}", original_id):
        raise ValueError(f"original_id= takes a number, not {original_id!r}")
    features = tuple(pair for pair in pairs if pair != COPIED and not _POINTER.match(pair))
    return features, int(lin or 0), None if original_id is None else int(original_id), COPIED in pairs
