"""The first stage of a sketch model. It has no network: `grammar/` counts all that it knows."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from imsurreal.errors import InputError
from imsurreal.formats.dictionary import Dictionary
from imsurreal.grammar.counts import Habits
from imsurreal.grammar.expansion import Grammar, learn_habits, listed_lemmas
from imsurreal.grammar.stripping import to_sketch
from imsurreal.languages import language_rules
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Part, Stage, Tables, Treebanks
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.sketch import Sketch


class Expansion(Stage):
    needs: ClassVar[frozenset[Part]] = frozenset()
    supplies = frozenset({Part.TREE})
    merges: ClassVar = {"habits": merging.tallied, "listed": merging.by_key(merging.extended)}
    track = "sketch"
    learns_from_dictionary = True
    measure = "F1"

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._language = language_rules(settings.language)
        self._grammar = Grammar(tables, self._language, settings.language)

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        """Its sketch, as far as the sentence alone shows the function words. `sketch_of` knows the treebank's."""
        gold, language = reference.gold, language_rules(None)
        return Draft(Sketch.of(to_sketch(gold, Habits(learn_habits([gold], language)), language)))

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        """From the first treebank alone: another may have other lemmas and relations."""
        return {
            "habits": learn_habits([each.gold for each in treebanks[0]], language_rules(settings.language)),
            "listed": {},
        }

    @classmethod
    def with_dictionary(cls, tables: Tables, dictionary: Dictionary, settings: Settings) -> Tables:
        return tables | {"listed": listed_lemmas(dictionary)}

    def sketch_of(self, reference: Reference) -> Sketch:
        return Sketch.of(to_sketch(reference.gold, self._grammar.habits, self._language))

    def loss(self, reference: Reference, training: TrainingMode) -> None:
        return None

    def predict(self, draft: Draft) -> Draft:
        is_whole = draft.tree.pins.domains or draft.tree.pins.wording
        return Draft(draft.tree if is_whole else self._grammar.expand(draft.tree))

    def score(self, references: Sequence[Reference]) -> float:
        """Of the lemmas with their tags. A sketch that is refused has none right."""
        right = total = 0
        for reference in references:
            gold, ours = Counter(word[:2] for word in reference.tree.words), Counter[tuple[str, str]]()
            with suppress(InputError):
                ours.update(word[:2] for word in self._grammar.expand(self.sketch_of(reference)).words)
            right += 2 * (gold & ours).total()
            total += gold.total() + ours.total()
        return 100 * right / max(1, total)
