"""Finding the words of a shared-task tree in the UD tree that it was made from.

The organisers remove words but move none, so the search goes from the root down, and the only choices are among
siblings with one lemma. Identical subtrees pair off in linear time; the rest pair greedily, the most alike first.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.subtrees import pair_greedily, subtree_kinds
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_DEPTH = 3  # how many levels below a word are compared when no subtree is identical to its own
_MISSING_COST = 4  # a lemma that the UD subtree lacks is worse than a tag that differs

Bag = frozenset[tuple[Hashable, int]]  # a multiset: each item with its occurrence number


def _bag(items: Iterable[Hashable]) -> Bag:
    return frozenset((item, index) for item, count in Counter(items).items() for index in range(count))


class _Side:
    """One of the two trees. `words` is how its words read in a shared-task file, None for those left out."""

    def __init__(self, tree: Tree, words: Sequence[Word | None], shape_ids: dict[Hashable, int]) -> None:
        self.tree = tree
        self.words = words
        self.lemmas = [word.lemma.casefold() for word in tree.words]
        self._shape_ids = shape_ids
        self._profiles: dict[int, tuple[Bag, Bag]] = {}

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        """What hangs below each word, in numbers that both sides share."""
        kinds = subtree_kinds(self.words, self.tree.heads, self._shape_ids)
        return [tuple(sorted(kinds[node] for node in below if self.words[node])) for below in self.tree.dependents]

    def profile(self, top: int) -> tuple[Bag, Bag]:
        """The paths of lemmas that lead down from a word, and the tags at their ends."""
        if top not in self._profiles:
            head = self.tree.heads[top]
            paths: list[Hashable] = [self.lemmas[head] if head >= 0 else None]
            tags: list[Hashable] = []
            reached: list[tuple[int, tuple[str, ...]]] = [(top, ())]
            for node, path in reached:
                paths.append(path)
                if word := self.words[node]:
                    side = (word.lin > 0) - (word.lin < 0)
                    tags += [(path, tag) for tag in (word.lemma, word.upos, word.relation, side, *word.features)]
                    tags.append((path, "lin", word.lin))
                if len(path) < _DEPTH:
                    below = (n for n in self.tree.dependents[node] if not self.tree.words[n].silent)
                    reached += [(n, (*path, self.lemmas[n])) for n in below]
            self._profiles[top] = _bag(paths), _bag(tags)
        return self._profiles[top]


class _Matcher:
    def __init__(self, gold: Draft, expected: Sequence[Word | None], tree: Tree, known: dict[int, int]) -> None:
        shape_ids: dict[Hashable, int] = {}
        self.ud = _Side(gold.tree, expected, shape_ids)
        self.sr = _Side(tree, [None if word.silent or word.added else word for word in tree.words], shape_ids)
        self.places = {node: place for place, node in enumerate(gold.sequence)}
        self.found = dict(known)
        self.taken = set(known.values())
        self.by_lemma: dict[str, list[int]] = defaultdict(list)  # these lists run left to right
        self.by_form: dict[str, list[int]] = defaultdict(list)
        self.by_head: dict[tuple[int, str], list[int]] = defaultdict(list)
        for node, form in zip(gold.sequence, gold.words):
            self.by_lemma[self.ud.lemmas[node]].append(node)
            self.by_form[form.casefold()].append(node)
            self.by_head[gold.tree.heads[node], self.ud.lemmas[node]].append(node)

    def run(self) -> dict[int, int]:
        self._choose(self._open([0]), self.by_head[-1, self.sr.lemmas[0]])
        self._descend(list(self.found))
        for word in range(len(self.sr.tree)):  # what is left hangs elsewhere in the UD tree, or is not in it
            for index in (self.by_lemma, self.by_form):
                self._descend(self._choose(self._open([word]), index[self.sr.lemmas[word]]))
        return self.found

    def _open(self, words: Iterable[int]) -> list[int]:
        return [word for word in words if self.sr.words[word] and word not in self.found]

    def _descend(self, heads: list[int]) -> None:
        for head in heads:
            groups = defaultdict(list)
            for word in self._open(self.sr.tree.dependents[head]):
                groups[self.sr.lemmas[word]].append(word)
            for lemma, words in groups.items():
                heads += self._choose(words, self.by_head[self.found[head], lemma])

    def _choose(self, words: list[int], nodes: list[int]) -> list[int]:
        """Give siblings one free UD word each, while there are any. Return those that got one."""
        if not words:
            return []
        nodes = [node for node in nodes if node not in self.taken]
        if len(words) == 1 >= len(nodes):
            pairs = dict(zip(words, nodes))
        else:
            pairs = self._identical(words, nodes)
            used = set(pairs.values())
            pairs |= self._alike([word for word in words if word not in pairs], [n for n in nodes if n not in used])
            self._honour_marks(pairs)
        self.found |= pairs
        self.taken.update(pairs.values())
        return list(pairs)

    def _identical(self, words: list[int], nodes: list[int]) -> dict[int, int]:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for node in nodes:
            waiting[self.ud.words[node], self.ud.shapes[node]].append(node)
        queues = ((word, waiting[self.sr.words[word], self.sr.shapes[word]]) for word in words)
        return {word: queue.popleft() for word, queue in queues if queue}

    def _alike(self, words: list[int], nodes: list[int]) -> dict[int, int]:
        costs = []
        for word in words:
            paths, tags = self.sr.profile(word)
            for node in nodes:
                ud_paths, ud_tags = self.ud.profile(node)
                cost = _MISSING_COST * len(paths - ud_paths) + len(tags ^ ud_tags)
                costs.append(((cost, word, self.places[node]), word, node))
        return pair_greedily(costs)

    def _honour_marks(self, pairs: dict[int, int]) -> None:
        """Put siblings that differ only in their `lin=` marks in the order of those marks."""
        words = self.sr.tree.words
        twins = defaultdict(list)
        for word in sorted(pairs, key=lambda word: words[word].lin):
            if words[word].lin:
                twins[words[word]._replace(lin=0), self.sr.shapes[word]].append(word)
        for group in twins.values():
            pairs.update(zip(group, sorted((pairs[word] for word in group), key=self.places.__getitem__)))


def match_trees(gold: Draft, expected: Sequence[Word | None], tree: Tree, known: dict[int, int]) -> dict[int, int]:
    """Map the spoken words of `tree` to distinct words of `gold.tree`, leaving out those that have no match.

    `expected` guesses how each UD word would read in `tree`; it only decides between words with one lemma. The
    pairs in `known` are kept. Time is O(n² log n) at worst, and about linear for an official file.
    """
    return _Matcher(gold, expected, tree, known).run()
