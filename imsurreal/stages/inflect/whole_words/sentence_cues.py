"""Which of the sentence's cues a model is told. One from an earlier version has no embeddings for the later kinds."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from imsurreal.stages.inflect.whole_words.controllers import controller_cues
from imsurreal.stages.inflect.whole_words.determiners import determiner_cues
from imsurreal.stages.inflect.whole_words.paradigms import Paradigms
from imsurreal.stages.inflect.whole_words.surroundings import neighbour_cues, surrounding_cues
from imsurreal.stages.inflect.whole_words.tags import make_tag
from imsurreal.syntax.draft import Draft


def needed_kinds(golds: Sequence[Draft], paradigms: Paradigms) -> dict[str, bool]:
    """The tables of a SentenceCues."""
    is_deep = any(gold.tree.track == "deep" for gold in golds)
    nouns_are_bare = paradigms.is_unmarked(make_tag("NOUN", ()))
    return {"neighbours": True, "controllers": is_deep, "determiners": nouns_are_bare and not is_deep}


class SentenceCues:
    def __init__(self, tables: Mapping[str, Any]) -> None:
        self._reads_neighbours = tables["neighbours"]
        kinds = {"controllers": controller_cues, "determiners": determiner_cues}
        self._of_agreement = [cues for name, cues in kinds.items() if tables[name]]

    def __call__(self, draft: Draft, place: int, *, xpos: bool) -> list[str]:
        cues = surrounding_cues(draft, place)
        if self._reads_neighbours:
            cues += neighbour_cues(draft, place, xpos=xpos)
        for further in self._of_agreement:
            cues += further(draft, place)
        return cues

    def all_in(self, gold: Draft) -> Iterator[str]:
        """What the sentence could tell of each word, with XPOS or without."""
        for place, number in enumerate(gold.sequence):
            if gold.tree.words[number].upos != "PUNCT":
                yield from (cues := self(gold, place, xpos=True))
                yield from set(neighbour_cues(gold, place, xpos=False)).difference(cues)
