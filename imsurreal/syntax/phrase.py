"""A tree of linked words, for rules to read and to change in place. The stages work on a `Tree`, which is fixed."""

from collections.abc import Container, Iterable, Iterator, Mapping

from imsurreal.errors import InputError
from imsurreal.syntax.content import is_filler
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import as_features, by_name
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word


class Phrase:
    """A word with what hangs from it."""

    __slots__ = (
        "base", "below", "features", "form", "given", "head", "lemma", "number", "pinned", "place", "relation", "side",
        "tier", "upos", "xpos",
    )  # fmt: skip

    def __init__(self, lemma: str, upos: str, relation: str, features: Mapping[str, str] | None = None) -> None:
        self.lemma, self.upos, self.xpos = lemma, upos, "_"
        self.relabel(relation)
        self.features = dict(features or {})
        self.pinned = False  # whether it is written as it stands
        self.given = False  # by the input, and not added to it
        self.head: Phrase | None = None
        self.below: list[Phrase] = []  # those of one relation are in the order in which they are said
        self.tier = 0  # siblings of a lower tier come first; to them, their head is of tier 0
        self.side = 0  # 1 if it must follow its head, and -1 if it must precede it
        self.number = -1  # in the tree that it came from, if it did
        self.place, self.form = -1, ""  # in an attested sentence

    def relabel(self, relation: str) -> None:
        self.relation, self.base = relation, relation.partition(":")[0]

    def attach(self, dependent: "Phrase") -> "Phrase":
        dependent.detach()
        dependent.head = self
        self.below.append(dependent)
        return dependent

    def detach(self) -> None:
        if self.head:
            self.head.below.remove(self)
            self.head = None

    def hang(self, head: "Phrase | None", relation: str | None = None) -> None:
        """Move under another head, or to the top."""
        self.detach()
        if head:
            head.attach(self)
        self.relabel(relation or self.relation)

    def replace_head(self, relation: str) -> None:
        """Take the head's place, relation and other dependents. The head becomes a dependent, with this relation."""
        head = self.head
        assert head
        self.hang(head.head, head.relation)
        for sibling in list(head.below):
            if sibling.relation != "fixed":
                self.attach(sibling)
        head.hang(self, relation)

    def labelled(self, *relations: str) -> list["Phrase"]:
        """The dependents with exactly one of these relations, left to right."""
        return sorted((each for each in self.below if each.relation in relations), key=lambda each: each.place)

    def all(self, *relations: str) -> list["Phrase"]:
        """The dependents with one of these relations, or a subtype of one."""
        found = []  # a comprehension would cost a call, and most words have no dependents
        for each in self.below:
            if each.base in relations or each.relation in relations:
                found.append(each)
        return found

    def first(self, *relations: str) -> "Phrase | None":
        for each in self.below:
            if each.base in relations or each.relation in relations:
                return each
        return None

    def walk(self) -> list["Phrase"]:
        """The subtree, level by level."""
        phrases = [self]
        for phrase in phrases:
            phrases += phrase.below
        return phrases

    def ancestors(self) -> Iterator["Phrase"]:
        phrase = self.head
        while phrase:
            yield phrase
            phrase = phrase.head

    def upwards(self, through: Container[str]) -> Iterator["Phrase"]:
        """The phrase and its heads, for as long as they are linked by these relations."""
        phrase = self
        yield phrase
        while phrase.head and phrase.base in through:
            phrase = phrase.head
            yield phrase

    @property
    def leader(self) -> "Phrase":
        """The first conjunct, whose relation the others share."""
        phrase = self
        while phrase.base == "conj" and phrase.head:
            phrase = phrase.head
        return phrase

    @property
    def key(self) -> str:
        """The lemma, to look up in lists of words."""
        return (self.form if self.lemma == "_" else self.lemma).lower()

    @property
    def is_filled_in(self) -> bool:
        """Whether it is a name, a number or a form."""
        return self.pinned or is_filler(self.lemma, self.upos)

    @property
    def entry(self) -> str:
        """A function word as an answer in the tables. `function_word` reads it."""
        return f"{self.lemma.lower()}\t{self.upos}\t{self.relation}"

    def lemmas(self, relation: str) -> str:
        """What its function words of one relation say, such as *because of*."""
        if not (found := self.all(relation)):
            return ""
        words = [word for each in found for word in (each, *each.all("fixed"))]
        return " ".join([word.lemma.lower() for word in words])

    def alone(self) -> "Phrase":
        """A copy with no head and no dependents."""
        return Phrase(self.lemma, self.upos, self.relation, self.features)

    def as_word(self) -> Word:
        return Word(self.lemma, self.upos, "_", as_features(self.features), self.relation)

    def cannot(self, what: str, why: str) -> InputError:
        return InputError(f"{what} cannot be said of {self.lemma!r:.40}: {why}")


def top_down(phrases: Iterable[Phrase]) -> list[Phrase]:
    """The words of one tree or more, each after its head."""
    walk = [phrase for phrase in phrases if phrase.head is None]
    for phrase in walk:
        walk += phrase.below
    return walk


def phrases_of(tree: Tree) -> list[Phrase]:
    """Number for number."""
    phrases = [Phrase(word.lemma, word.upos, word.relation, by_name(word.features)) for word in tree.words]
    for number, head in enumerate(tree.heads):
        (phrase := phrases[number]).number = number
        if number:
            phrase.head, phrase.given = phrases[head], True
            phrases[head].below.append(phrase)
    for number in tree.pins.copied:
        phrases[number].pinned = True
    return phrases


def attested_phrases(gold: Draft) -> list[Phrase]:
    """The words of a sentence, the root first, with their places and forms."""
    phrases = phrases_of(gold.tree)
    for place, (number, form) in enumerate(zip(gold.sequence, gold.words)):
        phrases[number].place, phrases[number].form = place, form
    for phrase in phrases:
        phrase.below.sort(key=lambda each: each.place)
    return phrases
