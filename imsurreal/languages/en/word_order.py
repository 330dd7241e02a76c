"""Neighbours whose order a treebank shows too seldom, or under other labels: *such a day*, *am I not*."""

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.word import Word

_PREDETERMINERS = ("such", "all", "both")


def with_neighbours_mended(draft: Draft) -> tuple[int, ...]:
    """A word with a mark or a pinned place stays where it is."""
    tree, order, words = draft.tree, list(draft.sequence), draft.tree.words
    for place, lemma in enumerate(() if tree.pins.places else draft.lemmas):
        if place and lemma in _PREDETERMINERS and _must_follow(words[order[place - 1]], lemma):
            first = place - 1
        elif lemma == "not" and 0 < place < len(order) - 1 and _waits(words[order[place - 1]], words[order[place + 1]]):
            first = place
        else:
            continue
        pair = order[first : first + 2]
        if len({tree.heads[each] for each in pair}) == 1 and not any(
            tree.dependents[each] or tree.ranks()[each] for each in pair
        ):
            order[first : first + 2] = reversed(pair)
    return tuple(order)


def _must_follow(word: Word, predeterminer: str) -> bool:
    if predeterminer == "such":
        return word.relation == "det" and word.lemma == "a"
    return word.relation.endswith(":poss") or (word.relation == "det" and word.lemma in ("the", "this", "that"))


def _waits(verb: Word, subject: Word) -> bool:
    """Whether *not* must come after this subject, since it has no short form with this verb."""
    is_am = verb.lemma == "be" and subject.lemma == "I" and "Tense=Past" not in verb.features
    return subject.base_relation == "nsubj" and (is_am or verb.lemma in ("may", "might", "shall"))
