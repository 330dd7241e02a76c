"""Several models that vote on each sentence."""

from collections.abc import Iterable, Sequence

from imsurreal.inputs.keep import Kept, checked_keep
from imsurreal.inputs.parsers import sentences_of
from imsurreal.realizer.realizer import Realizer, Source
from imsurreal.realizer.vote import majority
from imsurreal.syntax.draft import Draft


class Ensemble:
    """The papers' ensemble: a majority vote over whole sentences. The earliest model wins a tie."""

    def __init__(self, members: Sequence[Realizer]) -> None:
        self.members = members

    def realize(self, source: Source, *, spaced: bool = True, keep: Kept = ()) -> Draft:
        return self.realize_all([source], spaced=spaced, keep=keep)[0]

    def realize_all(self, sources: Iterable[Source], *, spaced: bool = True, keep: Kept = ()) -> list[Draft]:
        sources, keep = list(sentences_of(sources)), checked_keep(keep)
        by_sentence = zip(*(member.realize_all(sources, spaced=spaced, keep=keep) for member in self.members))
        return [drafts[majority([" ".join(draft.tokens).lower() for draft in drafts])] for drafts in by_sentence]
