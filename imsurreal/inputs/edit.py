"""A parsed sentence as its user has left it: the tree to realize, and what its rows say of each word."""

from collections.abc import Collection
from itertools import pairwise

from imsurreal.errors import InputError
from imsurreal.formats.columns import FORM, ID, LEMMA, MISC
from imsurreal.grammar.following import followers
from imsurreal.inputs.keep import Keep
from imsurreal.inputs.sentence import Sentence
from imsurreal.languages.base import Language
from imsurreal.syntax.marks import lin_marks
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

FREE = "Place=Free"


class Edit:
    """Words are named by their numbers in `tree`."""

    def __init__(self, sentence: Sentence, keep: Collection[Keep], language: Language) -> None:
        if sentence.format == "sr":
            raise InputError("the rows of a shared-task file have no order or forms to keep; for UD, give --from ud")
        self.keep = keep
        self.sentence = sentence = sentence.as_written if Keep.FORMS in keep else sentence
        parsed = sentence.parsed
        by_id = sorted(range(len(parsed.rows)), key=lambda row: int(parsed.rows[row][ID]))
        words = sentence.input_words
        if Keep.LISTS in keep:
            words = _with_marks(words, parsed.heads, [row for row in by_id if not _is_free(parsed.rows[row])])
        tree, numbers = build_tree(words, parsed.heads, sentence.sent_id)
        self.rows = dict(zip(numbers, parsed.rows))
        self.given_words = tree.words
        self.edited = {word for word, row in self.rows.items() if row[FORM] == "_" != row[LEMMA]}
        self.followers = followers(tree, self.edited, language) if self.pins else {}
        if self.pins and self.edited:  # the features overrule an XPOS that may be stale
            now = {word: tree.words[word]._replace(xpos="_") for word in self.edited} | self.followers
            tree = tree.with_words(now.get(number, word) for number, word in enumerate(tree.words))
        self.tree = tree

        free = set[int]().union(*(tree.subtree(word) for word, row in self.rows.items() if _is_free(row)))
        self.row_order = [numbers[row] for row in by_id]
        self.has_free_words = bool(free)
        self.fixed_order = [word for word in self.row_order if word not in free and not tree.words[word].silent]
        self.forms = {word: row[FORM] for word, row in self.rows.items() if word not in self.edited}
        # A multiword token, by its words.
        self.tokens = {tuple(numbers[first:end]): row for first, end, row in parsed.ranges}
        self.spaces = self._spaces(free)

    @property
    def pins(self) -> bool:
        """Whether more is kept than the tree itself can hold."""
        return Keep.ORDER in self.keep or Keep.FORMS in self.keep

    def _spaces(self, free: Collection[int]) -> dict[tuple[int, int], bool | None]:
        """For each two words that were neighbours, whether a space parted them; None inside a multiword token."""
        miscs: dict[int, str | None] = {word: row[MISC] for word, row in self.rows.items()}
        for words, row in self.tokens.items():
            miscs |= dict.fromkeys(words[:-1]) | {words[-1]: row[MISC]}
        pairs = [*pairwise(self.row_order), *pairwise(word for word in self.row_order if word not in free)]
        return {
            (left, right): None if (misc := miscs[left]) is None else "SpaceAfter=No" not in misc.split("|")
            for left, right in pairs
            if right not in free or left in free
        }


def _is_free(row: list[str]) -> bool:
    return FREE in row[MISC].split("|")


def _with_marks(words: list[Word], heads: list[int], rows: list[int]) -> list[Word]:
    """The words with the `lin=` marks that the order of these rows gives."""
    places = {row: place for place, row in enumerate(rows)}
    marks = lin_marks([words[row].relation for row in rows], [places.get(heads[row], -1) for row in rows])
    return [word._replace(lin=marks[places[row]]) if row in places else word for row, word in enumerate(words)]
