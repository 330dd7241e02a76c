"""Inflection (paper section 2.4): the lexicon, then the network, and failing all, the lemma."""

from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar

from imsurreal.errors import SettingError
from imsurreal.formats.dictionary import Dictionary
from imsurreal.nn.context import ContextEncoder, context_tables
from imsurreal.nn.engine import dy
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.nn.layers import take
from imsurreal.nn.spellers import make_speller, spelling_tables
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Part, Stage, Tables, Treebanks, percentage
from imsurreal.stages.inflect.lexicon import Lexicon, build_lexicon
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.spelling import cased_like, letters
from imsurreal.syntax.word import Word

LONGEST_LEMMA = 60  # longer ones are addresses and the like, and stay as they are
_SHOWN_PER_EPOCH = 4  # a frequent form, however frequent, so that it does not crowd out the rare ones


def _words_and_forms(gold: Draft) -> list[tuple[Word, str]]:
    return [(gold.tree.words[word], form) for word, form in zip(gold.sequence, gold.words)]


def _nearest(form: str, listed: list[str]) -> str:
    """Of the forms that a dictionary lists, the one most like the model's own."""
    return next(iter(get_close_matches(form, listed, 1, 0)), form)


def pinned_forms(draft: Draft) -> dict[int, str]:
    """By place, the forms in which inflection has no say."""
    pins = draft.tree.pins
    if not pins.copied and not pins.numbers:
        return {}
    places = [(place, word) for place, word in enumerate(draft.sequence) if pins.fixes_form(word)]
    return {place: pins.numbers.get(word, draft.tree.words[word].lemma) for place, word in places}


class InflectionBase(Stage):
    """What the two ways to inflect share: letter by letter, here, and by `whole_words`."""

    supplies = frozenset({Part.FORMS})
    measure = "accuracy"
    _users: Dictionary | None = None

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.forms is not None

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        return Draft(reference.gold.tree, reference.gold.order)

    def score(self, references: Sequence[Reference]) -> float:
        pairs = zip(references, self.outcomes(references))
        return percentage(
            [a.lower() == b.lower() for each, draft in pairs for a, b in zip(each.gold.words, draft.words)]
        )


class Inflection(InflectionBase):
    merges: ClassVar = {
        "frequent": merging.added,
        "lexicon": merging.by_name(certain=merging.by_key(merging.updated), attested=merging.by_key(merging.extended)),
    }

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._encoder = ContextEncoder(weights, settings, tables)
        self._speller = make_speller(weights, settings, tables, self._encoder.size)
        self._lexicon = Lexicon(tables["lexicon"]) if settings.lexicon else None
        self._certain_form = lru_cache(CACHED_WORDS)(self._look_up)
        self._frequent: dict[str, int] = tables["frequent"]

    def obey(self, dictionary: Dictionary) -> bool:
        if dictionary.words:
            raise SettingError("this model inflects letter by letter, so it takes entries but no list of words")
        self._users = dictionary
        self._certain_form.cache_clear()
        return True

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        examples = [[pair for each in references for pair in _words_and_forms(each.gold)] for references in treebanks]
        pairs = Counter((letters(word.lemma), letters(form)) for part in examples for word, form in part)
        tables = context_tables(cls.inputs(treebanks), settings)
        tables |= spelling_tables((pair for pair in pairs if len(pair[0]) <= LONGEST_LEMMA), settings)
        tables["frequent"] = {form: count for (_, form), count in pairs.items() if count >= 10}
        return tables | ({"lexicon": build_lexicon(examples)} if settings.lexicon else {})

    def _look_up(self, word: Word) -> str | None:
        if self._users and len(listed := self._users.best_forms(word)) == 1:
            return listed[0]
        if len(word.lemma) > LONGEST_LEMMA:
            return word.lemma
        spelling = self._lexicon.look_up(word) if self._lexicon else None
        return spelling and cased_like(word.lemma, spelling)

    def _chance(self, source: str, target: str) -> float:
        """How often training shows a word that the lexicon knows. One that does not change teaches half as much."""
        chance = _SHOWN_PER_EPOCH / self._frequent.get(target, _SHOWN_PER_EPOCH)
        return chance / 2 if source == target else chance

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        places, sources, targets = [], [], []
        for place, (word, form) in enumerate(_words_and_forms(reference.gold)):
            source, target = letters(word.lemma), letters(form)
            # Words that the lexicon knows still teach the rules for unseen ones, the rare ones above all.
            wanted = self._certain_form(word) is None or training.random.random() < self._chance(source, target)
            if wanted and len(source) <= LONGEST_LEMMA:
                places.append(place)
                sources.append(source)
                targets.append(target)
        if not places:
            return None
        contexts = take(self._encoder(self.given(reference), training), places)
        return self._speller.loss(contexts, sources, targets, training)

    def predict(self, draft: Draft) -> Draft:
        words = [draft.tree.words[word] for word in draft.sequence]
        pinned = pinned_forms(draft)
        forms = [pinned.get(place) or self._certain_form(word) or "" for place, word in enumerate(words)]
        for place, (word, following) in enumerate(pairwise(words)):
            if not forms[place] and self._lexicon and (spelling := self._lexicon.before(word, following)):
                forms[place] = cased_like(word.lemma, spelling)
        if doubtful := [place for place, form in enumerate(forms) if not form]:
            contexts = take(self._encoder(Draft(draft.tree, draft.order), None), doubtful)
            sources = [letters(words[place].lemma) for place in doubtful]
            attested = [self._lexicon.attested(words[place]) if self._lexicon else () for place in doubtful]
            for place, spelling in zip(doubtful, self._speller.spell(contexts, sources, attested)):
                forms[place] = cased_like(words[place].lemma, spelling.strip()) or words[place].lemma
        if self._users:
            for place, word in enumerate(words):
                forms[place] = pinned.get(place) or _nearest(forms[place], self._users.best_forms(word))
        return Draft(draft.tree, draft.order, tuple(forms))
