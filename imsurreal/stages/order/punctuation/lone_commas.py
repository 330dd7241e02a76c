"""A comma that parts a verb from its subject or object, with no second mark to make a pair: *the owl, hunts*."""

from collections.abc import Iterable, Mapping

from imsurreal.grammar.counts import Evidence
from imsurreal.grammar.punctuation.roles import COMMAS
from imsurreal.stages.order.punctuation.marks import gaps_in, loose_marks, without
from imsurreal.syntax.draft import Draft

_ARGUMENTS = ("nsubj", "nsubj:pass", "obj")
_AVOIDED = Evidence(share=0.95, uses=20)  # of a treebank's sentences that have a comma


class LoneCommas:
    def __init__(self, words: Draft) -> None:
        tree, places = words.tree, {word: place for place, word in enumerate(words.sequence)}
        self._words = tree.words
        # The gaps between an argument and its verb, the argument, and whether it comes first.
        self._stretches = [
            (range(min(own, head) + 1, max(own, head) + 1), word, own < head)
            for word, own in places.items()
            if tree.words[word].relation in _ARGUMENTS and (head := places.get(tree.heads[word])) is not None
        ]
        self._tree, self._places = tree, places

    def count(self, gaps: Mapping[int, int]) -> int:
        """Among marks that have these gaps."""
        found = 0
        for stretch, argument, is_before in self._stretches:
            inside = [mark for mark, gap in gaps.items() if gap in stretch]
            if len(inside) == 1 and self._words[inside[0]].lemma in COMMAS:
                phrase = [self._places[word] for word in self._tree.subtree(argument) if word in self._places]
                found += gaps[inside[0]] > max(phrase) if is_before else gaps[inside[0]] <= min(phrase)
        return found


def avoids_lone_commas(golds: Iterable[Draft]) -> bool:
    """Not so where a comma sets off a topic, as in Japanese."""
    clean = []
    for gold in golds:
        marks = loose_marks(gold.tree)
        if any(gold.tree.words[mark].lemma in COMMAS for mark in marks):
            clean.append(not LoneCommas(without(gold, marks)).count(gaps_in(gold, marks)))
    return _AVOIDED.shows(sum(clean), len(clean))
