"""A parsed sentence as its user has left it: a tree with the pins that `--keep` asks for, and each word's row."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from imsurreal.errors import InputError
from imsurreal.formats.columns import FORM, MISC
from imsurreal.formats.features import check_feature
from imsurreal.grammar.following import followers, with_features
from imsurreal.inputs.changes import edited_features
from imsurreal.inputs.keep import IN_ROW_ORDER, Keep, content_pins, given_forms, opening_word
from imsurreal.inputs.knowledge import Knowledge
from imsurreal.inputs.sentence import Sentence
from imsurreal.languages.base import Language
from imsurreal.syntax.features import by_name
from imsurreal.syntax.marks import lin_marks, outward_ranks
from imsurreal.syntax.pins import Pins, Wording
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

if TYPE_CHECKING:
    from imsurreal.inputs.revision import Revision

FREE = "Place=Free"

_HEAD_FIRST = (*IN_ROW_ORDER, "appos", "goeswith")  # in any valid UD file


class Edit:
    """Words are named by their numbers in `tree`. One that an edit has removed has a number past the last."""

    def __init__(
        self,
        sentence: Sentence,
        keep: Collection[Keep],
        language: Language,
        knowledge: Knowledge,
    ) -> None:
        if sentence.format == "sr":
            raise InputError("the rows of a shared-task file have no order or forms to keep; for UD, give --from ud")
        self.sentence = sentence = sentence.as_written if Keep.FORMS in keep else sentence
        parsed, words = sentence.parsed, sentence.input_words
        placed = [row for row in sentence.rows_by_id if FREE not in parsed.rows[row][MISC].split("|")]
        self.tree, numbers = sentence.numbered_as(
            _with_marks(words, parsed.heads, placed) if Keep.LISTS in keep else words
        )
        self._free = set[int]().union(*map(self.tree.subtree, set(numbers).difference(numbers[row] for row in placed)))
        self._name_words(numbers)
        self._order = self.row_order  # as it is to be
        self._forms = {word: row[FORM] for word, row in self.rows.items()}  # of the words that are not inflected anew
        self._former = dict[int, Word]()  # the words that follow an edit, as they were
        self._is_revised, self._recased = False, dict[int, bool]()
        pins = content_pins(self.tree, self.row_order, given_forms(sentence, numbers), ())
        self.tree, self._opener = self.tree.with_pins(pins), self._find_opener()
        if Keep.ORDER in keep or Keep.FORMS in keep:
            self._apply_edits(numbers, language, knowledge)

        fixed = [word for word in self._order if word not in self._free]
        pins = replace(
            self.tree.pins,
            ranks=_ranks(self.tree, fixed if self._is_revised else [numbers[row] for row in placed], keep),
        )
        if Keep.ORDER in keep:
            pins = replace(pins, places=tuple(word for word in fixed if not self.tree.words[word].silent))
        self.tree = self.tree.with_pins(self._with_wording(pins) if Keep.FORMS in keep else pins)

    def _name_words(self, numbers: Sequence[int]) -> None:
        """`numbers` has one for each row."""
        parsed = self.sentence.parsed
        self.rows = dict(zip(numbers, parsed.rows))
        self.tokens = {tuple(numbers[first:end]): row for first, end, row in parsed.ranges}  # multiword ones
        self.row_order = tuple(numbers[row] for row in self.sentence.rows_by_id)

    def _apply_edits(self, numbers: list[int], language: Language, knowledge: Knowledge) -> None:
        edited = {word: names for word, row in self.rows.items() if (names := edited_features(row)) is not None}
        if not edited:
            return
        from imsurreal.inputs.revision import Reviser, leaves_form  # an unedited sentence needs no grammar

        def blamed(word: int) -> AbstractContextManager[None]:
            return self.sentence.blamed(numbers.index(word))

        for word in edited:
            with blamed(word):
                _check_features(self.tree.words[word], knowledge.features)
        changed = frozenset(word for word, names in edited.items() if not leaves_form(self.tree.words[word], names))
        self.tree, self._former = _followed(self.tree, changed, language)
        self._forms = {
            word: form
            for word, form in self._forms.items()
            if word not in changed and (form != "_" or word not in edited)
        }
        reviser = Reviser(self.tree, self.row_order, self._forms, language)
        revision = reviser.revise(edited, knowledge, blamed, agrees_anew=len(edited) > 1)
        if revision is None:
            self._forms = {word: form for word, form in self._forms.items() if word not in edited}
            self.tree = self.tree.with_pins(replace(self.tree.pins, asked=frozenset(edited)))
        else:
            self._adopt(revision, numbers, edited)

    def _adopt(self, revision: "Revision", numbers: list[int], edited: Collection[int]) -> None:
        new, pins, size = revision.numbers, self.tree.pins, len(revision.tree)
        self._name_words([new[word] for word in numbers])
        self._order, self._is_revised, self._recased = tuple(revision.order), True, revision.recased
        self._free = {new[word] for word in self._free} | revision.free
        self._forms = revision.forms | {new[word]: form for word, form in self._forms.items() if new[word] >= size}
        self._former = revision.former | {
            new[word]: was for word, was in self._former.items() if new[word] in revision.forms
        }
        self._opener = None if self._opener is None else new[self._opener]
        copied = frozenset(new[word] for word in pins.copied if new[word] < size)
        self.tree = revision.tree.with_pins(
            Pins(
                copied=copied,
                numbers={new[word]: form for word, form in pins.numbers.items()}
                | {word: revision.tree.words[word].lemma for word in revision.invariable - copied},
                capitals={
                    new[word]: form
                    for word, form in pins.capitals.items()
                    if new[word] in revision.forms or word in edited
                },
                asked=frozenset(new[word] for word in edited if new[word] < size).union(revision.former),
            )
        )

    def _find_opener(self) -> int | None:
        forms = {word: form for word, form in self._forms.items() if form != "_"}
        first = opening_word(self.tree, self.row_order, forms)
        if first is not None and forms.get(first, "")[:1].isupper():
            return first
        return opening_word(self.tree, (word for word in self.row_order if word not in self._free), forms)

    def _with_wording(self, pins: Pins) -> Pins:
        tree, tokens = self.tree, {words: row[FORM] for words, row in self.tokens.items()}
        pieces = [word for word in self._order if tree.words[word].relation == "goeswith" and word]
        heads = dict.fromkeys(tree.heads[piece] for piece in pieces)
        runs = tuple((head, *(piece for piece in pieces if tree.heads[piece] == head)) for head in heads)
        wording = Wording(self.row_order, self._forms, tokens, self._gaps(), self._former, self._opener, self._recased)
        return replace(pins, runs=runs, wording=wording)

    def _gaps(self) -> dict[tuple[int, int], bool]:
        miscs = {word: row[MISC] for word, row in self.rows.items()}
        for words, row in self.tokens.items():
            miscs[words[-1]] = row[MISC]
        inner, free = {word for words in self.tokens for word in words[:-1]}, self._free
        pairs = [*pairwise(self.row_order), *pairwise(word for word in self.row_order if word not in free)]
        return {
            (left, right): "SpaceAfter=No" not in miscs[left].split("|")
            for left, right in pairs
            if left not in inner and (right not in free or left in free)
        }


def _check_features(word: Word, known: Collection[str]) -> None:
    for name, value in by_name(word.features).items():
        try:
            check_feature(name, value, known)
        except ValueError as error:
            raise InputError(str(error)) from None


def _followed(tree: Tree, edited: Collection[int], language: Language) -> tuple[Tree, dict[int, Word]]:
    """The tree with the agreement that the edits call for, and the words that this changes, as they were."""
    if not edited:
        return tree, {}
    following, former = followers(tree, edited, language), {}
    for number, word in following.items():
        old, new = by_name(tree.words[number].features), by_name(word.features)
        if "Number" in new and "Number" not in old:  # it may have been either, so take the other
            old = old | {"Number": "Plur" if new["Number"] == "Sing" else "Sing", "Person": "3"}
        former[number] = with_features(tree.words[number], old)
    now = {word: tree.words[word]._replace(xpos="_") for word in edited} | following  # XPOS may be stale
    return tree.with_words(now.get(number, word) for number, word in enumerate(tree.words)), former


def _ranks(tree: Tree, order: list[int], keep: Collection[Keep]) -> dict[int, int]:
    """Marks that the rows have given are ranked anew among the pins. Beside the user's own there are no pins."""
    relations, words = _HEAD_FIRST if Keep.FORMS in keep else IN_ROW_ORDER, tree.words
    marked = set() if Keep.LISTS in keep else {head for word, head in zip(words, tree.heads) if word.lin}
    listed = [word for word in order if words[word].base_relation in relations or words[word].lin]
    return outward_ranks(order, [word for word in listed if tree.heads[word] not in marked], tree.heads)


def _with_marks(words: list[Word], heads: list[int], rows: list[int]) -> list[Word]:
    """The words with the `lin=` marks that the order of these rows gives."""
    places = {row: place for place, row in enumerate(rows)}
    marks = lin_marks([words[row].relation for row in rows], [places.get(heads[row], -1) for row in rows])
    return [word._replace(lin=marks[places[row]]) if row in places else word for row, word in enumerate(words)]
