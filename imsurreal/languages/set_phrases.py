"""Phrases that have one order, and that treebanks analyse in too many ways for an orderer to learn it: *and so on*."""

from collections.abc import Sequence

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.marks import obeys_marks


class SetPhrases:
    def __init__(self, text: str) -> None:
        """Each phrase is given by its lemmas, and commas part the phrases."""
        self._phrases = [(frozenset(phrase), phrase) for phrase in map(str.split, text.split(","))]

    def in_order(self, draft: Draft) -> Draft:
        """Where a phrase's words stand side by side and hang together, they get its order. Marks and pins win."""
        if draft.tree.pins.places:
            return draft
        present = set(map(str.lower, draft.lemmas))
        for needed, phrase in self._phrases:
            if needed <= present:
                draft = _with_phrase(draft, phrase)
        return draft


def _with_phrase(draft: Draft, phrase: Sequence[str]) -> Draft:
    tree, size = draft.tree, len(phrase)
    for start in range(len(draft.sequence) - size + 1):
        order = draft.sequence
        window = order[start : start + size]
        lemmas = [tree.words[word].lemma.lower() for word in window]
        if lemmas != phrase and sorted(lemmas) == sorted(phrase) and _hang_together(draft, window):
            waiting = {lemma: [word for word, own in zip(window, lemmas) if own == lemma] for lemma in phrase}
            mended = [waiting[lemma].pop(0) for lemma in phrase]
            rival = Draft(tree, (*order[:start], *mended, *order[start + size :]))
            draft = rival if obeys_marks(rival) else draft
    return draft


def _hang_together(draft: Draft, words: Sequence[int]) -> bool:
    """Whether all that hang from outside do so from one head."""
    heads = draft.tree.heads
    return len({heads[word] for word in words}.difference(words)) == 1
