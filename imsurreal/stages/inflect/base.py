"""What the two ways to inflect share, letter by letter and by whole words: the pins, and the rules that bind both."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from imsurreal.errors import InputError
from imsurreal.formats.dictionary import Dictionary
from imsurreal.languages import language_rules
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Part, Stage, Tables, percentage
from imsurreal.stages.inflect.asked import demanding_features
from imsurreal.stages.inflect.data_words import with_data_whole
from imsurreal.syntax.content import is_data
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.word import Word

LONGEST_LEMMA = 60  # longer ones are addresses and the like, and stay as they are


def pinned_forms(draft: Draft) -> dict[int, str]:
    """By place, the forms in which inflection has no say."""
    pins = draft.tree.pins
    if not pins.copied and not pins.numbers:
        return {}
    places = [(place, word) for place, word in enumerate(draft.sequence) if pins.fixes_form(word)]
    return {place: pins.numbers.get(word, draft.tree.words[word].lemma) for place, word in places}


class InflectionBase(Stage):
    supplies = frozenset({Part.FORMS})
    measure = "accuracy"

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._language = language_rules(settings.language)
        self._users: Dictionary | None = None
        self._whole = lru_cache(CACHED_WORDS)(partial(with_data_whole, language=self._language))

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.forms is not None

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        return Draft(reference.gold.tree, reference.gold.order)

    def score(self, references: Sequence[Reference]) -> float:
        pairs, lower = zip(references, self.outcomes(references)), self._language.lower
        return percentage([lower(a) == lower(b) for each, draft in pairs for a, b in zip(each.gold.words, draft.words)])

    def offer(self, draft: Draft, count: int) -> Decisions:
        """Every option passes through here, so none can alter data or leave out a feature that was asked for."""
        tree = draft.tree
        for number in sorted(tree.pins.asked):
            if not tree.pins.fixes_form(number):
                self._check_features(tree.words[number])
        return super().offer(draft, count).then(self._with_data_whole)

    @abstractmethod
    def _has_forms_for(self, word: Word, feature: str) -> bool:
        """Whether words like this one show the feature, as far as the model knows."""

    def _check_features(self, word: Word) -> None:
        listed = self._users.of_lemma(word.lemma) if self._users else ()
        users = {feature for entry in listed for feature in entry.features}
        for pairs in () if self._language.spells(word) and word.upos == "PRON" else demanding_features(word):
            if not any(pair in users or self._has_forms_for(word, pair) for pair in pairs):
                kind = "word" if word.upos == "_" else word.upos
                raise InputError(f"{pairs[0]} cannot be said of {word.lemma!r:.40}: the model has no such {kind}")

    def _with_data_whole(self, draft: Draft) -> Draft:
        words, pins, forms = draft.tree.words, draft.tree.pins, list(draft.words)
        for place, (number, form) in enumerate(zip(draft.sequence, forms)):
            word = words[number]
            if form == word.lemma or (word.lemma.isalpha() and not is_data(form)) or pins.fixes_form(number):
                continue
            if not (self._users and form in self._users.best_forms(word)):
                whole, lower = self._whole(word, form), self._language.lower
                forms[place] = form if number in pins.capitals and lower(whole) == lower(form) else whole
        return draft if forms == list(draft.words) else replace(draft, forms=tuple(forms))
