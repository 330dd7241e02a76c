"""What the columns mean in UD and in shared-task files.

A sentence offers its input tree, the work of earlier stages and the attested sentence as three separate objects,
so that a stage is never handed the answer.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from imsurreal.errors import InputError
from imsurreal.formats.columns import DEPREL, DEPS, FEATS, FORM, ID, LEMMA, MISC, UPOS, XPOS
from imsurreal.formats.rows import ParsedBlock
from imsurreal.inputs.detection import Format
from imsurreal.inputs.goeswith import TYPO, join_pieces
from imsurreal.syntax.draft import Draft, Reference, Token, spaces_in
from imsurreal.syntax.tree import Tree, build_tree
from imsurreal.syntax.word import ADDED, Word

if TYPE_CHECKING:
    pass

_PLACEHOLDER_LEMMAS = ("_", "@card@", "@ord@")
_MAY_BE_UNDERSCORES = ("PUNCT", "SYM")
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
        self._pinned: list[int] = []  # the rows that have no lemma to inflect
        self._has_added = False
        is_ud = file_format == "ud"
        form_column, lemma_column = (FORM, LEMMA) if is_ud or parsed.block.columns else (LEMMA, FORM)
        for index, row in enumerate(parsed.rows):
            form, lemma, relation = row[form_column], row[lemma_column], row[DEPREL]
            if is_ud and lemma in _PLACEHOLDER_LEMMAS:
                lemma = form
                if form != "_":
                    self._pinned.append(index)
            try:
                features, lin, original_id = _parse_features(row[FEATS])
            except ValueError as error:
                raise parsed.error(index, str(error)) from None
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
    def blamed(self) -> Iterator[None]:
        """Point at this sentence in any InputError that the block raises."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error)) from None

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
        return bool(self._pinned) and all(row[LEMMA] == "_" for row in self._written.rows)

    @cached_property
    def numbered(self) -> tuple[Tree, list[int]]:
        """The tree of all rows, removed function words included, and each row's number in it."""
        return build_tree(self.words, self.parsed.heads, self.sent_id)

    @property
    def tree(self) -> Tree:
        """The unordered input."""
        if self._pinned or self._joined:
            tree = build_tree(self.input_words, self.parsed.heads, self.sent_id)[0]
        else:
            tree = self.numbered[0]
        return Draft(tree).without_added().tree if self._has_added else tree

    @property
    def input_words(self) -> list[Word]:
        """`words` as they are to be realized: one with no lemma keeps its form, and a joined one is a typo no more.

        The reference has neither change. It pins nothing, so a stage learns to copy a form that stands for its lemma,
        which is how the shared task's inputs give such a word.
        """
        words = list(self.words)
        for index in self._pinned:
            words[index] = words[index].verbatim()
        for index, row in enumerate(self.parsed.rows):
            if row[ID] in self._joined:
                features = tuple(feature for feature in words[index].features if feature != TYPO)
                word = words[index]._replace(features=features)
                words[index] = word.verbatim() if self._joined[row[ID]] else word
        return words

    @property
    def draft(self) -> Draft:
        """The input, with whatever `pred` has declared in a `# predicted` comment."""
        declared = (self.parsed.block.comment("predicted") or "").split() if self.format == "sr" else []
        if "order" not in declared:
            return Draft(self.tree)
        rows = sorted(range(len(self.words)), key=lambda row: int(self.parsed.rows[row][ID]))
        draft = self.in_order(rows)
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
        rows = sorted(range(len(numbers)), key=lambda row: (len(parsed.rows[row][ID]), parsed.rows[row][ID]))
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
