"""The search for the best order that is well formed. Only the domains that a fault touches are ordered anew."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import islice

from imsurreal.grammar.punctuation.faults import Fault, find_faults
from imsurreal.stages.order.lists import with_commas_spread
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tours import Ranking, TourLayout, best_choices

FAULT_COST = 12.0  # in the orderer's log-probability: no repair is worth an order that is less likely by more
_WORD_MOVE_COST = 4.0  # a fault is nearly always a mark's, and moving words to cure it does harm of its own
ORDERS_PER_TOUR = 24
_MOST_TRIED = 96  # for one fault
_MOST_SEARCHES = 12  # for one sentence


def repaired(
    layout: TourLayout, orders: list[list[int]], rank: Callable[[int], Ranking], kinds: Collection[str]
) -> list[list[int]]:
    """`orders` with as few faults as the search finds. `rank` gives a tour's best orders, and is seldom asked."""
    draft = layout.draft(orders)
    if not (faults := find_faults(draft, kinds)):
        return orders
    tried, ranked = set[Fault](), cache(lambda tour: _marks_first(layout, tour, rank(tour)))
    losses = [0.0] * len(orders)  # what each tour's present order has lost against its best
    for _ in range(_MOST_SEARCHES):
        if not (fault := next((each for each in faults if each not in tried), None)):
            break
        tried.add(fault)
        tours = _tours_around(layout, draft, fault.words)
        rankings = list(map(ranked, tours))
        budget = FAULT_COST + sum(losses[tour] for tour in tours)
        for _, choice in islice(best_choices(rankings), _MOST_TRIED):
            rival, rival_losses = list(orders), list(losses)
            for tour, ranking, place in zip(tours, rankings, choice):
                rival[tour], rival_losses[tour] = ranking[place][1], ranking[0][0] - ranking[place][0]
            if sum(rival_losses[tour] for tour in tours) > budget:
                break
            rival_draft = layout.draft(rival)
            if len(rival_faults := find_faults(rival_draft, kinds)) < len(faults):
                orders, losses, draft, faults = rival, rival_losses, rival_draft, rival_faults
                tried.discard(fault)  # if it is still there, it may yield now
                break
    if any(fault.kind == "clash" for fault in faults):
        spread = with_commas_spread(layout, orders)
        if len(find_faults(layout.draft(spread), kinds)) < len(faults):
            return spread
    return orders


def _marks_first(layout: TourLayout, tour: int, ranking: Ranking) -> Ranking:
    """The ranking, with a cost on each order that moves more than marks."""
    is_word = [layout.tree.words[word].upos != "PUNCT" for word in layout.tours[tour]]
    words = [[member for member in order if is_word[member]] for _, order in ranking]
    costed = [
        (score if own == words[0] else score - _WORD_MOVE_COST, order) for (score, order), own in zip(ranking, words)
    ]
    return sorted(costed, key=lambda entry: -entry[0])


def _tours_around(layout: TourLayout, draft: Draft, words: Iterable[int]) -> list[int]:
    """The tours that decide what stands beside these words: each one's own, and those above while it is at an edge."""
    tree, order = draft.tree, draft.sequence
    above = set()
    for word in words:
        place = order.index(word)
        line = _ancestors(tree.heads, word)
        for neighbour in (place - 1, place + 1):
            others = _ancestors(tree.heads, order[neighbour]) if 0 <= neighbour < len(order) else [0]
            meeting = next(step for step, each in enumerate(line) if each in others)
            above.update(line[: max(meeting, 1) + 1])
    return [number for number, tour in enumerate(layout.tours) if tour[0] in above]


def _ancestors(heads: Sequence[int], word: int) -> list[int]:
    """The word, its head, and so on up to the root."""
    line = [word]
    while line[-1]:
        line.append(heads[line[-1]])
    return line
