"""Fixed phrases and names of three words or more. UD hangs all their parts on the first, so only memory orders them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from imsurreal.grammar.punctuation.faults import NAME_RELATIONS
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tours import TourLayout
from imsurreal.syntax.tree import Tree


def _key(tree: Tree, head: int, parts: Iterable[int]) -> str:
    return "\t".join([tree.words[head].lemma, *sorted(tree.words[part].lemma for part in parts)]).lower()


def _parts(tree: Tree, head: int) -> list[int]:
    return [below for below in tree.dependents[head] if tree.words[below].relation.startswith(NAME_RELATIONS)]


def phrase_table(golds: Iterable[Draft]) -> dict[str, list[str]]:
    """For each phrase, the usual order of its parts' lemmas."""
    orders: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for gold in golds:
        tree = gold.tree
        for head in gold.sequence:
            if len(parts := _parts(tree, head)) > 1:
                lemmas = tuple(tree.words[word].lemma.lower() for word in gold.sequence if word in parts)
                orders[_key(tree, head, parts)][lemmas] += 1
    return {key: list(counts.most_common(1)[0][0]) for key, counts in sorted(orders.items())}


def with_known_phrases(
    layout: TourLayout, orders: list[list[int]], phrases: Mapping[str, Sequence[str]]
) -> list[list[int]]:
    """The orders of the domains, in which the parts of each known phrase have changed places. Marks and pins win."""
    tree, ranks, mended = layout.tree, layout.tree.ranks(), list(orders)
    for number, tour in enumerate(layout.tours):
        parts = _parts(tree, tour[0]) if len(tour) > 2 else []
        known = phrases.get(_key(tree, tour[0], parts)) if len(parts) > 1 else None
        if known and not any(ranks[part] for part in parts):
            members = [member for member in orders[number] if tour[member] in parts]
            waiting = {
                lemma: [each for each in members if tree.words[tour[each]].lemma.lower() == lemma] for lemma in known
            }
            replacing = dict(zip(members, [waiting[lemma].pop(0) for lemma in known]))
            mended[number] = [replacing.get(member, member) for member in orders[number]]
    return mended
