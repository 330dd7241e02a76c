"""Which of the sentence's cues a model is told. One from an earlier version has no embeddings for the later kinds."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

from imsurreal.stages.inflect.whole_words.attributes import attribute_cues
from imsurreal.stages.inflect.whole_words.controllers import controller_cues
from imsurreal.stages.inflect.whole_words.determiners import determiner_cues
from imsurreal.stages.inflect.whole_words.paradigms import Paradigms
from imsurreal.stages.inflect.whole_words.surroundings import neighbour_cues, surrounding_cues
from imsurreal.stages.inflect.whole_words.tags import make_tag
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.phrase import Phrase, phrases_of
from imsurreal.syntax.tree import Tree


def needed_kinds(golds: Sequence[Draft], paradigms: Paradigms) -> dict[str, bool]:
    """The tables of a SentenceCues."""
    is_deep = any(gold.tree.track == "deep" for gold in golds)
    nouns_are_bare = paradigms.is_unmarked(make_tag("NOUN", ()))
    has_gender = any("UPOS=NOUN" in tag and "Gender=Fem" in tag for tag in paradigms.tags)
    kinds = {"controllers": is_deep, "determiners": nouns_are_bare and not is_deep}
    return kinds | {"neighbours": True, "attributes": has_gender and not any(kinds.values())}


@lru_cache(maxsize=1)  # the words of one sentence are asked about in a row
def spoken_phrases(tree: Tree, order: tuple[int, ...]) -> list[Phrase]:
    """Left to right, with their places and XPOS, and without their forms."""
    phrases = phrases_of(tree)
    for place, number in enumerate(order):
        phrases[number].place, phrases[number].xpos = place, tree.words[number].xpos
    for phrase in phrases:
        phrase.below.sort(key=attrgetter("place"))
    return [phrases[number] for number in order]


class SentenceCues:
    def __init__(self, tables: Mapping[str, Any]) -> None:
        self._reads_neighbours = tables["neighbours"]
        kinds = {"controllers": controller_cues, "determiners": determiner_cues, "attributes": attribute_cues}
        self._of_agreement = [cues for name, cues in kinds.items() if tables[name]]

    def __call__(self, draft: Draft, place: int, *, xpos: bool) -> list[str]:
        sentence = spoken_phrases(draft.tree, draft.sequence)
        cues = surrounding_cues(sentence, place)
        if self._reads_neighbours:
            cues += neighbour_cues(sentence, place, xpos=xpos)
        for further in self._of_agreement:
            cues += further(sentence, place)
        return cues

    def all_in(self, gold: Draft) -> Iterator[str]:
        """What the sentence could tell of each word, with XPOS or without."""
        for place, word in enumerate(sentence := spoken_phrases(gold.tree, gold.sequence)):
            if word.upos != "PUNCT":
                yield from (cues := self(gold, place, xpos=True))
                yield from set(neighbour_cues(sentence, place, xpos=False)).difference(cues)
