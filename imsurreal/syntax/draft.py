"""A sentence on its way through the stages, and the finished one that training and scoring compare it with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from imsurreal.syntax.pins import Pins
from imsurreal.syntax.tree import Tree, build_tree
from imsurreal.syntax.word import Word


class Token(NamedTuple):
    """The words at places `start` up to `end` of a sentence, written as one: *du* for *de le*."""

    start: int
    end: int
    form: str


@dataclass(frozen=True, slots=True)
class Draft:
    """A tree and what is known so far of its sentence. A field is None until a stage supplies it."""

    tree: Tree
    order: tuple[int, ...] | None = None  # the spoken words, by their numbers in the tree
    forms: tuple[str, ...] | None = None  # one for each place in `order`
    contractions: tuple[Token, ...] | None = None  # the tokens of several words, left to right
    spaces: tuple[bool, ...] | None = None  # for each token, whether a space follows

    @property
    def sequence(self) -> tuple[int, ...]:
        """`order`, for callers that need there to be one."""
        if self.order is None:
            raise ValueError("the draft has not been ordered")
        return self.order

    @property
    def lemmas(self) -> list[str]:
        words = self.tree.words
        return [words[number].lemma for number in self.sequence]

    @property
    def words(self) -> Sequence[str]:
        """The forms in order; until inflection, lemmas stand for them."""
        return self.lemmas if self.forms is None else self.forms

    @property
    def spans(self) -> list[Token]:
        """Every token with the places that it covers."""
        spans = [Token(place, place + 1, form) for place, form in enumerate(self.words)]
        for token in reversed(self.contractions or ()):
            spans[token.start : token.end] = [token]
        return spans

    @property
    def first_words(self) -> list[int]:
        """For each token, the number of its first word."""
        order = self.sequence
        return [order[span.start] for span in self.spans] if self.contractions else list(order)

    @property
    def tokens(self) -> list[str]:
        tokens = list(self.words)
        for token in reversed(self.contractions or ()):
            tokens[token.start : token.end] = [token.form]
        return tokens

    @property
    def text(self) -> str:
        if self.spaces is None:
            return " ".join(self.tokens)
        return "".join([token + " " if space else token for token, space in zip(self.tokens, self.spaces)]).rstrip()

    def with_words(self, words: Sequence[Word]) -> "Draft":
        """The same sentence over a tree in which `words` replace the present ones, number for number."""
        return replace(self, tree=self.tree.with_words(words))

    def with_pins(self, pins: Pins) -> "Draft":
        return replace(self, tree=self.tree.with_pins(pins))

    def without_added(self) -> "Draft":
        """The deep tree and its order, as they were before function words were added."""
        tree = self.tree.without_added()
        if tree is self.tree:
            return Draft(tree, self.order)
        return Draft(tree, self.order and tuple(word for word in self.order if word < len(tree)))

    def rebuilt(self) -> "Draft":
        """The same sentence as a new input: its words get the numbers that reading it from a file would give."""
        tree, numbers = build_tree(self.tree.words, self.tree.heads, self.tree.sent_id)
        return replace(self, tree=tree, order=self.order and tuple(numbers[word] for word in self.order))


@dataclass(frozen=True)
class Reference:
    """The attested sentence. Only losses and scorers receive one."""

    gold: Draft  # in the deep track its tree holds the function words too

    @cached_property
    def ordered(self) -> Draft:
        """The input's words in their attested order."""
        return self.gold.without_added()

    @property
    def tree(self) -> Tree:
        return self.ordered.tree


def spaces_in(text: str, tokens: Sequence[str]) -> tuple[bool, ...] | None:
    """Whether `text` has a space after each token, or None if it is not made of these tokens."""
    pieces = text.split()
    bare = ["".join(token.split()) for token in tokens]
    if "".join(pieces) != "".join(bare):
        return None
    gaps = set(accumulate(map(len, pieces)))
    return tuple(end in gaps for end in accumulate(map(len, bare)))
