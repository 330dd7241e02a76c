"""Edit operations that turn a lemma into its form (paper section 2.4)."""

from collections.abc import Sequence

# An edit belongs to one letter of the source, or to its end: "+" keeps the letter and "-" deletes it, and what
# follows the sign is written first.
KEEP, DELETE = "+", "-"


def find_edits(source: str, target: str) -> list[str]:
    """One edit for each letter of `source` and one for its end, from Levenshtein insertions and deletions."""
    from rapidfuzz.distance import Indel

    edits = [DELETE] * len(source) + [KEEP]
    read = written = 0
    for start, target_start, size in Indel.opcodes(source, target).as_matching_blocks():
        if size == 1 and start + target_start > 0 and source[start].islower() and "+" not in source:
            continue  # a lone shared letter inside an ending is a coincidence; keeping it would split the ending
        edits[start : start + size] = [KEEP] * size
        edits[read] += target[written:target_start]
        read, written = start + size, target_start + size
    return edits


def apply_edits(source: str, edits: list[str]) -> str:
    return "".join([edit[1:] + letter * (edit[0] == KEEP) for letter, edit in zip([*source, ""], edits)])


def shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    """The length of the common beginning."""
    for place, (item, other_item) in enumerate(zip(one, other)):
        if item != other_item:
            return place
    return min(len(one), len(other))
