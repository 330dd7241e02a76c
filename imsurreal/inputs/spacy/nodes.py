"""A tree that can be rehung in place, for the conversion of spaCy's parses."""

from collections.abc import Iterable, Iterator

from imsurreal.formats.columns import DEPREL, FEATS, FORM, HEAD, ID, LEMMA, UPOS, XPOS
from imsurreal.formats.rows import ParsedBlock


class Node:
    """A word. `relation` starts as spaCy's label and ends as UD's. `place` counts from 0, in the order of the IDs."""

    __slots__ = ("dependents", "features", "form", "head", "lemma", "place", "relation", "row", "upos", "xpos")

    def __init__(self, row: list[str]) -> None:
        self.row = row
        self.form, self.lemma, self.upos, self.xpos = row[FORM], row[LEMMA], row[UPOS], row[XPOS]
        pairs = (pair.partition("=") for pair in row[FEATS].split("|") if pair != "_")
        self.features = {name.strip(): value.strip() for name, _, value in pairs}
        self.relation = row[DEPREL]
        self.place = 0
        self.head: Node | None = None
        self.dependents: list[Node] = []

    @property
    def key(self) -> str:
        """The lemma, to look up in lists of words."""
        return (self.form if self.lemma == "_" else self.lemma).lower()

    def below(self, *relations: str) -> list["Node"]:
        """The dependents with one of these relations, left to right."""
        return sorted((node for node in self.dependents if node.relation in relations), key=lambda node: node.place)

    def ancestors(self) -> Iterator["Node"]:
        node = self.head
        while node:
            yield node
            node = node.head

    def hang(self, head: "Node | None", relation: str | None = None) -> None:
        if self.head:
            self.head.dependents.remove(self)
        if head:
            head.dependents.append(self)
        self.head, self.relation = head, relation or self.relation

    def replace_head(self, relation: str) -> None:
        """Take the head's place, relation and other dependents. The head becomes a dependent, with this relation."""
        head = self.head
        assert head
        self.hang(head.head, head.relation)
        for sibling in list(head.dependents):
            if sibling.relation != "fixed":
                sibling.hang(self)
        head.hang(self, relation)

    def as_row(self) -> list[str]:
        row = list(self.row)
        pairs = (f"{name}={value}" if value else name for name, value in self.features.items())
        row[LEMMA], row[UPOS], row[XPOS], row[DEPREL] = self.lemma, self.upos, self.xpos, self.relation
        row[FEATS] = "|".join(sorted(pairs, key=str.lower)) or "_"
        row[HEAD] = self.head.row[ID] if self.head else "0"
        return row


def nodes_of(parsed: ParsedBlock) -> list[Node]:
    """A node for each row."""
    nodes = [Node(row) for row in parsed.rows]
    for place, row in enumerate(sorted(range(len(nodes)), key=lambda row: int(parsed.rows[row][ID]))):
        nodes[row].place = place
        if parsed.heads[row] >= 0:
            nodes[row].hang(nodes[parsed.heads[row]])
        else:
            nodes[row].relation = "root"
    return nodes


def top_down(nodes: Iterable[Node]) -> list[Node]:
    """Every node after its head."""
    walk = [node for node in nodes if node.head is None]
    for node in walk:
        walk += node.dependents
    return walk
