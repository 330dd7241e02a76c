"""UD lets no mark's arc cross another. One that was placed apart from its head's phrase needs a new head."""

from collections.abc import Collection, Mapping


def rehung_marks(heads: Mapping[int, int], marks: Collection[int]) -> dict[int, int]:
    """The new head of each mark that needs one. Words count from 1 in their order, and the root's head is 0."""
    now = dict(heads)
    for mark in [*marks, *marks]:  # one mark's new head may put a neighbour at fault
        if not _is_sound(now, mark, now[mark]):
            words = sorted(now.keys() - marks, key=lambda word: abs(word - mark))
            left, right = (next((word for word in words if (word < mark) == side), 0) for side in (True, False))
            near = [*_upward(now, left), *_upward(now, right)]
            now[mark] = next((head for head in near if _is_sound(now, mark, head)), now[mark])
    return {mark: now[mark] for mark in marks if now[mark] != heads[mark]}


def _upward(heads: Mapping[int, int], word: int) -> list[int]:
    line = []
    while word:
        line.append(word)
        word = heads[word]
    return line


def _is_sound(heads: Mapping[int, int], mark: int, head: int) -> bool:
    """Whether the head rules all that stands between the two, and each arc over the mark comes from above it."""
    first, last = sorted((mark, head))
    if not all(first <= heads[word] <= last for word in range(first + 1, last)):
        return False
    above = {0, *_upward(heads, head)}
    return all(own in above or (word < mark) == (own < mark) for word, own in heads.items() if word != mark)
