"""What a user has fixed of a sentence. A bare tree has no pins, a sketch some, and an edited sentence nearly all.

Words are named by their numbers in the tree. The stages obey pins, and need not know where they came from.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from imsurreal.syntax.word import Word

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class DomainOrder(NamedTuple):
    """What is known of the order of a head and its dependents, which are counted in that order."""

    costs: "NDArray[np.float32]"  # (size, size): of putting the row's word anywhere before the column's
    settled: list[int] | None  # the one order that costs nothing, if there is no other


class Wording(NamedTuple):
    """A text that stays as it is, but where an edit or a new neighbour calls for a change."""

    order: tuple[int, ...]  # that its words had
    forms: Mapping[int, str]  # an edited word has none
    tokens: Mapping[tuple[int, ...], str]  # a multiword token, by its words
    gaps: Mapping[tuple[int, int], bool]  # for two tokens' facing words, whether a space parted them
    followers: Mapping[int, Word]  # the words that agree with an edited one, as they were before they did
    opener: int | None  # the word that opened the sentence
    recased: Mapping[int, bool]  # whether a word has a capital, if it has come to open a quotation or has ceased to


@dataclass(frozen=True, slots=True)
class Pins:
    # Order
    ranks: Mapping[int, int] = field(default_factory=dict)  # as `lin=` marks bind, but no network reads these
    domains: Mapping[int, DomainOrder] = field(default_factory=dict)  # by head
    places: tuple[int, ...] = ()  # these words stand in this order, and any other goes between them
    runs: tuple[tuple[int, ...], ...] = ()  # words that stay side by side

    # Spelling
    copied: frozenset[int] = frozenset()  # words whose lemma is their form already
    exact: frozenset[int] = frozenset()  # those of them that get no capital and join no neighbour
    numbers: Mapping[int, str] = field(default_factory=dict)  # how a number or an invariable word is written: 1,000
    capitals: Mapping[int, str] = field(default_factory=dict)  # a spelling whose case stays, if it is the word's
    asked: frozenset[int] = frozenset()  # words whose features the user has set: one that cannot be said is an error
    openings: frozenset[int] = frozenset()  # quotation marks after which a sentence starts, with its capital
    wording: Wording | None = None

    def fixes_form(self, word: int) -> bool:
        """Whether inflection has no say in the word."""
        return word in self.copied or word in self.numbers


NO_PINS = Pins()
