"""An attested UD sentence as linked words, which is how conversion rules like to read it."""

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word


class Node:
    __slots__ = (
        "base",
        "dependents",
        "features",
        "head",
        "lemma",
        "number",
        "place",
        "relation",
        "removed",
        "upos",
        "word",
    )

    def __init__(self, word: Word, number: int, place: int) -> None:
        self.word = word
        self.number = number  # in the tree
        self.place = place  # in the sentence
        self.lemma = word.lemma
        self.upos = word.upos
        self.features = by_name(word.features)  # shared between words: read only
        self.relation = word.relation
        self.base = word.base_relation
        self.head: Node | None = None
        self.dependents: list[Node] = []  # left to right
        self.removed = False  # whether the deep tree leaves it out

    def having(self, *relations: str) -> list["Node"]:
        """The dependents that have one of these relations. One given without a subtype stands for all of them."""
        return [node for node in self.dependents if node.base in relations or node.relation in relations]

    def has(self, *relations: str) -> bool:
        return bool(self.having(*relations))

    @property
    def is_finite(self) -> bool:
        return self.features.get("VerbForm") == "Fin"

    @property
    def is_relative(self) -> bool:
        return self.features.get("PronType") == "Rel"

    @property
    def is_article(self) -> bool:
        return self.features.get("PronType") == "Art" or "Definite" in self.features

    @property
    def is_past_participle(self) -> bool:
        return self.features.get("VerbForm") == "Part" and self.features.get("Tense") != "Pres"


def linked(gold: Draft) -> list[Node]:
    """The words of a UD sentence, left to right."""
    tree = gold.tree
    nodes = {number: Node(tree.words[number], number, place) for place, number in enumerate(gold.sequence)}
    for number, node in nodes.items():
        if head := nodes.get(tree.heads[number]):
            node.head = head
            head.dependents.append(node)
    return list(nodes.values())
