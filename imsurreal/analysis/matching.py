"""Which word of the gold tree each word of a system's output is.

An output with the gold tree's own arcs is matched exactly. Plain text, and a deep tree with added words, are matched by
spelling; where a spelling recurs, by closeness to the word's neighbours in the gold tree.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from imsurreal.scoring.outputs import Output
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.subtrees import pair_greedily, subtree_kinds

_SIMILAR_ENOUGH = 0.6  # the share of letters that two forms of one word are taken to have in common


class Matched(NamedTuple):
    forms: list[str]  # the output's words
    gold_words: list[int | None]  # for each of them, its number in the gold tree

    @property
    def order(self) -> list[int]:
        return [word for word in self.gold_words if word is not None]


def match(gold: Draft, output: Output) -> Matched:
    if (draft := output.draft) is not None:
        forms = list(draft.words)
        by_tree = _by_tree(gold, draft)
        return Matched(forms, list(by_tree) if by_tree else _by_spelling(gold, forms, draft.lemmas))
    parts = {token.form.lower(): gold.words[token.start : token.end] for token in gold.contractions or ()}
    simple = {token.form.lower() for token in gold.spans if token.end - token.start == 1}
    spaced = {form.lower() for form in gold.words if " " in form}
    forms = []
    for token in _rejoined(output.tokens, spaced):
        forms += [token] if token.lower() in simple else parts.get(token.lower(), [token])
    return Matched(forms, _by_spelling(gold, forms, forms))


def _rejoined(tokens: list[str], spaced: set[str]) -> list[str]:
    """Put together again the words that have spaces in them."""
    sizes = sorted({len(form.split()) for form in spaced}, reverse=True)
    words, index = [], 0
    while index < len(tokens):
        size = next((size for size in sizes if " ".join(tokens[index : index + size]).lower() in spaced), 1)
        words.append(" ".join(tokens[index : index + size]))
        index += size
    return words


def _by_tree(gold: Draft, predicted: Draft) -> list[int] | None:
    """The predicted order in gold's numbers, if the trees are the same. Identical siblings pair off left to right."""
    if not len(gold.tree) == len(predicted.tree) == len(gold.sequence) == len(predicted.sequence):
        return None
    known: dict[Hashable, int] = {}

    def sort_keys(draft: Draft) -> list[tuple[int, tuple[str, ...], int]]:
        words, places = draft.tree.words, {word: place for place, word in enumerate(draft.sequence)}
        labels = [(word.lemma, word.upos, word.relation if number else "") for number, word in enumerate(words)]
        kinds = subtree_kinds(labels, draft.tree.heads, known)
        return [(kind, words[number].features, places[number]) for number, kind in enumerate(kinds)]

    gold_keys, keys = sort_keys(gold), sort_keys(predicted)
    if gold_keys[0][0] != keys[0][0]:
        return None
    as_gold = {0: 0}
    for head, dependents in enumerate(predicted.tree.dependents):
        theirs = sorted(gold.tree.dependents[as_gold[head]], key=gold_keys.__getitem__)
        as_gold.update(zip(sorted(dependents, key=keys.__getitem__), theirs))
    return [as_gold[word] for word in predicted.sequence]


def _by_spelling(gold: Draft, forms: Sequence[str], lemmas: Sequence[str]) -> list[int | None]:
    gold_forms = {word: form.lower() for word, form in zip(gold.sequence, gold.words)}
    gold_lemmas = {word: lemma.lower() for word, lemma in zip(gold.sequence, gold.lemmas)}
    forms, lemmas = [form.lower() for form in forms], [lemma.lower() for lemma in lemmas]
    if forms == list(gold_forms.values()):
        return list(gold.sequence)
    matching = _Matching(gold, len(forms))
    # An output of lemmas must not take the lemma of one word for the form of another.
    as_lemmas = sorted(lemmas) == sorted(gold_lemmas.values()) and sorted(forms) != sorted(gold_forms.values())
    for spellings, theirs in [(gold_forms, forms), (gold_lemmas, lemmas)][as_lemmas:]:
        free: dict[str, list[int]] = {}
        for place in matching.free_places():
            free.setdefault(theirs[place], []).append(place)
        matching.assign({word: free.get(spellings[word], []) for word in matching.free_words()})

    def similar(word: int, place: int) -> bool:
        spellings = (gold_forms[word], gold_lemmas[word])
        return any(Indel.normalized_similarity(forms[place], one) >= _SIMILAR_ENOUGH for one in spellings)

    left_over = matching.free_places()
    matching.assign({word: [place for place in left_over if similar(word, place)] for word in matching.free_words()})
    return matching.words


class _Matching:
    """Gold words and the places of an output, paired greedily."""

    def __init__(self, gold: Draft, size: int) -> None:
        self.words: list[int | None] = [None] * size
        self._places: dict[int, int] = {}
        self._tree = gold.tree
        self._gold_places = {word: place for place, word in enumerate(gold.sequence)}

    def free_places(self) -> list[int]:
        return [place for place, word in enumerate(self.words) if word is None]

    def free_words(self) -> list[int]:
        return [word for word in self._gold_places if word not in self._places]

    def assign(self, candidates: dict[int, list[int]]) -> None:
        """Words with fewer candidates choose first, and among those with the same ones, the best fit does."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for word in sorted(candidates):  # heads first
            groups.setdefault(tuple(candidates[word]), []).append(word)
        for places, words in sorted(groups.items(), key=lambda group: len(group[0]) * len(group[1])):
            free = [place for place in places if self.words[place] is None]
            fits = [(self._misfit(word, place), word, place) for word in words for place in free]
            for word, place in pair_greedily(fits).items():
                self._places[word], self.words[place] = place, word

    def _misfit(self, word: int, place: int) -> tuple[float, int]:
        """How far the place is from where the word's matched head and dependents would have it, then from gold's."""
        own = self._gold_places[word]
        near = [other for other in (self._tree.heads[word], *self._tree.dependents[word]) if other in self._places]
        gaps = [abs(place - self._places[other] - own + self._gold_places[other]) for other in near]
        return min(gaps, default=abs(place - own)), abs(place - own)
