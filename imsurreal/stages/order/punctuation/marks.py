"""What is known of a tree's marks before any is scored: which are loose, which are fellows, and where each may go."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations, groupby

from imsurreal.grammar.counts import Evidence
from imsurreal.grammar.punctuation.roles import BRACKETS, COMMAS, STRAIGHT_QUOTES, Role, roles
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import ADDED

KINDS = 50  # of marks: see `mark_kinds`

_OPENERS = {closing: opening for opening, closing in BRACKETS.items()}
_STRAIGHT_QUOTES = frozenset(STRAIGHT_QUOTES)
_OF_A_KIND = (COMMAS, _STRAIGHT_QUOTES, frozenset("-‐"), frozenset(["--", "–", "—"]))
_SHARING = Evidence(share=0.03, misses=100)  # of the rarer mark's uses, that it is beside the other
_KNOWN = Evidence(uses=20)
_MOST_CELLS = 100_000  # of marks and gaps in one sentence; it bounds the memory


def loose_marks(tree: Tree) -> list[int]:
    """The marks that can go to any gap: those that have no dependent, and a spoken head."""
    words, heads, dependents = tree.words, tree.heads, tree.dependents
    return [
        number
        for number in tree.walk
        if ((word := words[number]).relation == "punct" or (word.relation == ADDED and word.upos == "PUNCT"))
        and number
        and not (dependents[number] or word.silent or words[heads[number]].silent)
    ]


def mark_kinds(tree: Tree, marks: Sequence[int]) -> list[int]:
    """Numbers below KINDS, for what a mark does, the side that its `lin=` mark gives, and whether it is outermost."""
    words, kinds = tree.words, []
    for mark in marks:
        state = 0
        if lin := words[mark].lin:
            is_inner = any(words[each].lin / lin > 1 for each in tree.dependents[tree.heads[mark]])
            state = 1 + 2 * (lin > 0) + is_inner
        kinds.append(5 * _spelling_kind(words[mark].lemma) + state)
    return kinds


@lru_cache(1024)
def _spelling_kind(lemma: str) -> int:
    own = (number for number, lemmas in enumerate(_OF_A_KIND) if lemma in lemmas)
    return next(own, len(_OF_A_KIND) + list(Role).index(_role(lemma)))


def _role(lemma: str) -> Role:
    return Role.OPENING if lemma in BRACKETS else Role.CLOSING if lemma in _OPENERS else roles([lemma])[0]


def cannot_open(lemma: str) -> bool:
    """Whether a sentence that starts with this mark is at fault."""
    return _role(lemma) in (Role.PAUSE, Role.STOP)


def only_full_stop(tree: Tree, marks: Iterable[int]) -> int | None:
    """The full stop, if no other mark could end the sentence in its place."""
    stops = [mark for mark in marks if _role(tree.words[mark].lemma) is Role.STOP]
    return stops[0] if len(stops) == 1 and tree.words[stops[0]].lemma == "." else None


def without(draft: Draft, marks: Iterable[int]) -> Draft:
    gone = set(marks)
    return Draft(draft.tree, tuple([word for word in draft.sequence if word not in gone]))


def gaps_in(draft: Draft, marks: Iterable[int]) -> dict[int, int]:
    """The gap that each of these marks has in the draft, from left to right."""
    wanted, gaps = set(marks), dict[int, int]()
    for place, word in enumerate(draft.sequence):
        if word in wanted:
            gaps[word] = place - len(gaps)
    return gaps


def may_be_left_out(tree: Tree, mark: int, rank: int) -> bool:
    pins = tree.pins
    is_pinned = rank or pins.wording or pins.places or any(mark in run for run in pins.runs)
    return not is_pinned and tree.words[mark].lemma in COMMAS


def allowed_gaps(words: Draft, marks: Sequence[int], ranks: Sequence[int]) -> list[range]:
    """For each mark, the gaps that its rank leaves it among the ordered words."""
    tree, places = words.tree, {word: place for place, word in enumerate(words.sequence)}
    reach, ranges = _MOST_CELLS // len(marks), []
    for mark in marks:
        head, rank = tree.heads[mark], ranks[mark]
        start, stop = 0, len(places) + 1
        if rank:
            ranked = [(ranks[each], places[each]) for each in tree.dependents[head] if ranks[each] and each in places]
            ranked.append((0, places[head]))
            start = max((place + 1 for other, place in ranked if other < rank), default=start)
            stop = max(start + 1, min((place + 1 for other, place in ranked if other > rank), default=stop))
        if stop - start > reach:
            start = min(max(start, places[head] - reach // 2), stop - reach)
            stop = start + reach
        ranges.append(range(start, stop))
    return ranges


def fellows(tree: Tree, marks: Sequence[int], ranks: Sequence[int]) -> list[tuple[int, int]]:
    """The brackets and quotes that belong together: those on one head, and then the last two of a kind.

    The opening one comes first, where the spelling tells. Brackets come before quotes, and so stand outside them.
    """
    kinds: dict[str, list[int]] = {}
    for mark in marks:
        lemma = tree.words[mark].lemma
        if lemma in BRACKETS or lemma in _OPENERS or lemma in _STRAIGHT_QUOTES:
            kinds.setdefault(_OPENERS.get(lemma, lemma), []).append(mark)
    pairs = []
    for opening, kind in sorted(kinds.items(), key=lambda entry: entry[0] not in "([{（"):
        kind.sort(key=lambda mark: (tree.heads[mark], ranks[mark]))
        found = [each for _, own in groupby(kind, tree.heads.__getitem__) for each in _paired(tree, list(own), opening)]
        left = [mark for mark in kind if not any(mark in pair for pair in found)]
        pairs += found + (_paired(tree, left, opening) if len(left) == 2 else [])
    return pairs


def _paired(tree: Tree, marks: list[int], opening: str) -> list[tuple[int, int]]:
    if opening in _STRAIGHT_QUOTES:
        return list(zip(marks[::2], marks[1::2]))
    openers = [mark for mark in marks if tree.words[mark].lemma == opening]
    return list(zip(openers, [mark for mark in marks if mark not in openers]))


def neighbour_table(golds: Iterable[Draft]) -> dict[str, list[str]]:
    """For each common mark of a treebank, the marks that it shares a gap with, as *?* does with *!*."""
    uses, shared = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for gold in golds:
        gaps = gaps_in(gold, loose_marks(gold.tree))
        for _, marks in groupby(gaps, gaps.__getitem__):
            uses.update(lemmas := [gold.tree.words[mark].lemma for mark in marks])
            for one, other in {*combinations(lemmas, 2), *combinations(lemmas[::-1], 2)}:
                shared[one][other] += 1
    return {
        one: sorted(other for other, count in shared[one].items() if _SHARING.shows(count, min(total, uses[other])))
        for one, total in sorted(uses.items())
        if _KNOWN.shows(total, total)
    }


def clash(one: str, other: str, neighbours: dict[str, list[str]]) -> bool:
    """Whether two marks cannot share a gap. One that the treebank hardly has may share it with a stop."""
    found = _role(one), _role(other)
    if Role.OPENING in found or Role.CLOSING in found or not _STRAIGHT_QUOTES.isdisjoint((one, other)):
        return False
    if one in neighbours and other in neighbours:
        return other not in neighbours[one]
    return Role.PAUSE in found or Role.STOP not in found
