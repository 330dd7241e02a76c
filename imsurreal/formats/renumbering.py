"""What must change in a sentence's rows when its words get other IDs: DEPS, empty nodes, and pointers in MISC."""

from imsurreal.errors import InputError
from imsurreal.formats.columns import ID, NAMES
from imsurreal.formats.rows import Block

Ids = dict[str, str]  # the new ID by the old one. A word that is gone has none.

# MISC attributes by what they depend on: the next token, the token before, a stretch of the sentence, a node's ID.
ABOUT_NEXT = frozenset(["SpaceAfter", "SpacesAfter", "CorrectSpaceAfter", "MissingWordsAfter"])
ABOUT_PREVIOUS = frozenset(["SpacesBefore", "NewPar"])
ABOUT_SPANS = frozenset(["Entity", "Bridge", "SplitAnte", "Discourse", "PDTB", "XML", "MWE", "MWEPOS"])
_POINTERS = frozenset(["CopyOf", "CxnElt"])


def attributes(column: str) -> list[str]:
    return [] if column in ("", "_") else column.split("|")


def name_of(attribute: str) -> str:
    return attribute.partition("=")[0]


def empty_nodes(block: Block, ids: Ids) -> dict[str, list[list[str]]]:
    """By a word's old ID, the rows of the empty nodes that go on following it. Their IDs are added to `ids`."""
    rows = [(number, [cell.strip() or "_" for cell in block.cells(number, line)]) for number, line in block.lines]
    present, anchor, after = {"0", *(row[ID] for _, row in rows)}, "0", dict[str, list[list[str]]]()
    for number, row in rows:
        word, dot, _ = row[ID].partition(".")
        if word not in present:
            raise InputError.at(block.source, number, f"the empty node {row[ID]} follows a word that is not there")
        anchor = word if word in ids else anchor
        if dot:
            after.setdefault(anchor, []).append((row + ["_"] * len(NAMES))[: len(NAMES)])
            ids[row[ID]] = f"{ids[anchor]}.{len(after[anchor])}"
    return after


def renumbered_deps(column: str, ids: Ids) -> str:
    """Sorted by head, as UD asks, and without the arcs from a word that is gone."""
    arcs = [
        (ids[head], relation) for head, _, relation in (arc.partition(":") for arc in attributes(column)) if head in ids
    ]
    arcs.sort(key=lambda arc: ([int(part) for part in arc[0].split(".")], arc[1]))
    return "|".join(map(":".join, arcs)) or "_"


def renumbered_attribute(attribute: str, ids: Ids) -> str:
    name, _, value = attribute.partition("=")
    if name not in _POINTERS:
        return attribute
    pointers = (pointer.partition(":") for pointer in value.split(","))
    return f"{name}={','.join(ids.get(node, node) + colon + rest for node, colon, rest in pointers)}"
