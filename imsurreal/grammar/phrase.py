"""The tree that expansion works on. Unlike a `Tree`, it can be changed in place."""

from collections.abc import Container, Iterator, Mapping

from imsurreal.errors import InputError
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import as_features, by_name, split_features
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

SLIPS = ("Typo", "Abbr", "Style", "Foreign")  # features that tell of one writer's spelling, and not of grammar


class Phrase:
    """A word with what hangs from it."""

    def __init__(self, lemma: str, upos: str, relation: str, features: Mapping[str, str] | None = None) -> None:
        self.lemma, self.upos = lemma, upos
        self.relabel(relation)
        self.features = dict(features or {})
        self.pinned = False  # whether it is written as it stands
        self.given = False  # by the input, and not added to it
        self.head: Phrase | None = None
        self.below: list[Phrase] = []  # those of one relation are in the order in which they are said
        self.tier = 0  # siblings of a lower tier come first; to them, their head is of tier 0
        self.side = 0  # 1 if it must follow its head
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

    def all(self, *relations: str) -> list["Phrase"]:
        """The dependents with one of these relations, or a subtype of one."""
        return [each for each in self.below if each.base in relations or each.relation in relations]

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
    def entry(self) -> str:
        """A function word as an answer in the tables. `function_word` reads it."""
        return f"{self.lemma.lower()}\t{self.upos}\t{self.relation}"

    def lemmas(self, relation: str) -> str:
        """What its function words of one relation say, such as *because of*."""
        words = [word for each in self.all(relation) for word in (each, *each.all("fixed"))]
        return " ".join([word.lemma.lower() for word in words])

    def as_word(self) -> Word:
        return Word(self.lemma, self.upos, "_", as_features(self.features), self.relation)

    def cannot(self, what: str, why: str) -> InputError:
        return InputError(f"{what} cannot be said of {self.lemma!r:.40}: {why}")


def function_word(entry: str) -> Phrase:
    lemma, upos, relation = entry.split("\t")
    return Phrase(lemma, upos, relation)


def bundle(features: Mapping[str, str], names: Container[str] | None = None) -> str:
    """Features, or those with these names, as an answer in the tables."""
    return "|".join(sorted([f"{name}={value}" for name, value in features.items() if names is None or name in names]))


def unbundled(answer: str) -> Mapping[str, str]:
    return by_name(split_features(answer))


def phrases_of(tree: Tree) -> list[Phrase]:
    """Number for number."""
    phrases = [Phrase(word.lemma, word.upos, word.relation, by_name(word.features)) for word in tree.words]
    for number in tree.pins.copied:
        phrases[number].pinned = True
    for phrase, head in zip(phrases[1:], tree.heads[1:]):
        phrases[head].attach(phrase).given = True
    return phrases


def attested_phrases(gold: Draft) -> list[Phrase]:
    """The words of a sentence, the root first, with their places and forms."""
    phrases = phrases_of(gold.tree)
    for place, (number, form) in enumerate(zip(gold.sequence, gold.words)):
        phrases[number].place, phrases[number].form = place, form
    for phrase in phrases:
        phrase.below.sort(key=lambda each: each.place)
    return phrases
