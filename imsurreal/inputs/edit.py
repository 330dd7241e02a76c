"""A parsed sentence as its user has left it: a tree with the pins that `--keep` asks for, and each word's row."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from imsurreal.errors import InputError
from imsurreal.formats.columns import FORM, LEMMA, MISC
from imsurreal.formats.features import check_feature
from imsurreal.grammar.following import followers, with_features
from imsurreal.inputs.changes import names_set
from imsurreal.inputs.keep import IN_ROW_ORDER, Keep, content_pins, given_forms, opening_word
from imsurreal.inputs.sentence import Sentence
from imsurreal.languages.base import Language
from imsurreal.syntax.features import by_name
from imsurreal.syntax.marks import lin_marks, outward_ranks
from imsurreal.syntax.pins import Pins, Wording
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

FREE = "Place=Free"

_HEAD_FIRST = (*IN_ROW_ORDER, "appos", "goeswith")  # in any valid UD file


class Edit:
    """Words are named by their numbers in `tree`."""

    def __init__(
        self, sentence: Sentence, keep: Collection[Keep], language: Language, known_features: Collection[str] = ()
    ) -> None:
        """`known_features` are those of the model's treebank, which may go beyond UD's own."""
        if sentence.format == "sr":
            raise InputError("the rows of a shared-task file have no order or forms to keep; for UD, give --from ud")
        self.sentence = sentence = sentence.as_written if Keep.FORMS in keep else sentence
        parsed, words = sentence.parsed, sentence.input_words
        placed = [row for row in sentence.rows_by_id if FREE not in parsed.rows[row][MISC].split("|")]
        given, numbers = sentence.numbered_as(_with_marks(words, parsed.heads, placed) if Keep.LISTS in keep else words)
        self.rows = dict(zip(numbers, parsed.rows))
        self.tokens = {tuple(numbers[first:end]): row for first, end, row in parsed.ranges}  # multiword ones
        self.row_order = tuple(numbers[row] for row in sentence.rows_by_id)
        self._free = set[int]().union(*map(given.subtree, set(numbers).difference(numbers[row] for row in placed)))

        self.tree, edited, former = given, frozenset[int](), dict[int, Word]()
        if Keep.ORDER in keep or Keep.FORMS in keep:
            edited = frozenset(word for word, row in self.rows.items() if _is_edited(row))
            for row in (row for row, word in enumerate(numbers) if word in edited):
                _check_features(sentence, row, known_features)
            self.tree, former = _followed(given, edited, language)

        forms, placed_words = given_forms(sentence, numbers), [numbers[row] for row in placed]
        pins = content_pins(given, self.row_order, forms, ())
        pins = replace(pins, ranks=_ranks(given, placed_words, keep), asked=edited)
        if Keep.ORDER in keep:
            fixed = [word for word in self.row_order if word not in self._free and not self.tree.words[word].silent]
            pins = replace(pins, places=tuple(fixed))
        self.tree = self.tree.with_pins(self._with_wording(pins, former) if Keep.FORMS in keep else pins)

    def _with_wording(self, pins: Pins, former: dict[int, Word]) -> Pins:
        tree, forms = self.tree, {word: row[FORM] for word, row in self.rows.items() if word not in pins.asked}
        opener = opening_word(tree, (word for word in self.row_order if word not in self._free), forms)
        was_first = opening_word(tree, self.row_order, forms)
        if was_first is not None and was_first in forms and forms[was_first][0].isupper():
            opener = was_first
        tokens = {words: row[FORM] for words, row in self.tokens.items()}
        pieces = [word for word in self.row_order if tree.words[word].relation == "goeswith" and word]
        heads = dict.fromkeys(tree.heads[piece] for piece in pieces)
        runs = tuple((head, *(piece for piece in pieces if tree.heads[piece] == head)) for head in heads)
        return replace(pins, runs=runs, wording=Wording(self.row_order, forms, tokens, self._gaps(), former, opener))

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


def _is_edited(row: list[str]) -> bool:
    return row[FORM] == "_" != row[LEMMA] or names_set(row[MISC]) is not None


def _check_features(sentence: Sentence, row: int, known: Collection[str]) -> None:
    for name, value in by_name(sentence.words[row].features).items():
        try:
            check_feature(name, value, known)
        except ValueError as error:
            raise sentence.parsed.error(row, str(error)) from None


def _followed(tree: Tree, edited: Collection[int], language: Language) -> tuple[Tree, dict[int, Word]]:
    """The tree with the agreement that the edits call for, and the words that this changes, as they were."""
    if not edited:
        return tree, {}
    following, former = followers(tree, edited, language), {}
    for number, word in following.items():
        old, new = by_name(tree.words[number].features), by_name(word.features)
        if "Number" in new and "Number" not in old:  # it may have been either, so take the other
            old = old | {"Number": "Plur" if new["Number"] == "Sing" else "Sing", "Person": "3"}
        former[number] = with_features(word, old)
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
