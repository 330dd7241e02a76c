"""Inflection (paper section 2.4): the lexicon, then the network, and failing all, the lemma."""

from collections import Counter
from difflib import get_close_matches
from functools import lru_cache, partial
from itertools import pairwise
from typing import ClassVar

from imsurreal.errors import SettingError
from imsurreal.formats.dictionary import Dictionary
from imsurreal.languages import language_rules
from imsurreal.nn.context import ContextEncoder, context_tables
from imsurreal.nn.engine import dy
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.nn.layers import take
from imsurreal.nn.spellers import make_speller, spelling_tables
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Tables, Treebanks
from imsurreal.stages.inflect.base import LONGEST_LEMMA, InflectionBase, pinned_forms
from imsurreal.stages.inflect.lexicon import Lexicon, build_lexicon
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.word import Word
from imsurreal.system.spool import joined, mapped

_SHOWN_PER_EPOCH = 4  # a frequent form, however frequent, so that it does not crowd out the rare ones


def _words_and_forms(gold: Draft) -> list[tuple[Word, str]]:
    return [(gold.tree.words[word], form) for word, form in zip(gold.sequence, gold.words)]


def _nearest(form: str, listed: list[str]) -> str:
    """Of the forms that a dictionary lists, the one most like the model's own."""
    return next(iter(get_close_matches(form, listed, 1, 0)), form)


class Inflection(InflectionBase):
    merges: ClassVar = {
        "frequent": merging.added,
        "lexicon": merging.by_name(certain=merging.by_key(merging.updated), attested=merging.by_key(merging.extended)),
    }

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._encoder = ContextEncoder(weights, settings, tables)
        self._speller = make_speller(weights, settings, tables, self._encoder.size)
        self._lexicon = Lexicon(tables["lexicon"], self._language) if settings.lexicon else None
        self._certain_form = lru_cache(CACHED_WORDS)(self._look_up)
        self._frequent: dict[str, int] = tables["frequent"]
        self._vocabulary = frozenset(tables["vocabulary"])
        self._cased_like = partial(self._language.cased_like, by_letter=True)

    def obey(self, dictionary: Dictionary) -> bool:
        if dictionary.words:
            raise SettingError("this model inflects letter by letter, so it takes entries but no list of words")
        self._users = dictionary
        self._certain_form.cache_clear()
        return True

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        examples = [joined(mapped(lambda each: list(_words_and_forms(each.gold)), part)) for part in treebanks]
        language = language_rules(settings.language)
        pairs = Counter(
            (language.letters(word.lemma), language.letters(form)) for part in examples for word, form in part
        )
        tables = context_tables(cls.inputs(treebanks), settings)
        tables |= spelling_tables((pair for pair in pairs if len(pair[0]) <= LONGEST_LEMMA), settings)
        tables["frequent"] = {form: count for (_, form), count in pairs.items() if count >= 10}
        return tables | ({"lexicon": build_lexicon(examples, language)} if settings.lexicon else {})

    def _look_up(self, word: Word) -> str | None:
        if self._users and len(listed := self._users.best_forms(word)) == 1:
            return listed[0]
        if len(word.lemma) > LONGEST_LEMMA:
            return word.lemma
        spelling = self._lexicon.look_up(word) if self._lexicon else None
        return spelling and self._cased_like(word.lemma, spelling)

    def _has_forms_for(self, word: Word, feature: str) -> bool:
        return (
            self._lexicon.has_feature(word.upos, feature) if self._lexicon else f"morph={feature}" in self._vocabulary
        )

    def _chance(self, source: str, target: str) -> float:
        """How often training shows a word that the lexicon knows. One that does not change teaches half as much."""
        chance = _SHOWN_PER_EPOCH / self._frequent.get(target, _SHOWN_PER_EPOCH)
        return chance / 2 if source == target else chance

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        places, sources, targets = [], [], []
        for place, (word, form) in enumerate(_words_and_forms(reference.gold)):
            source, target = map(self._language.letters, (word.lemma, form))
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
        words, language = [draft.tree.words[word] for word in draft.sequence], self._language
        pinned = pinned_forms(draft)
        forms = [pinned.get(place) or self._certain_form(word) or "" for place, word in enumerate(words)]
        for place, (word, following) in enumerate(pairwise(words)):
            if not forms[place] and self._lexicon and (spelling := self._lexicon.before(word, following)):
                forms[place] = self._cased_like(word.lemma, spelling)
        if doubtful := [place for place, form in enumerate(forms) if not form]:
            contexts = take(self._encoder(Draft(draft.tree, draft.order), None), doubtful)
            sources = [language.letters(words[place].lemma) for place in doubtful]
            attested = [self._lexicon.attested(words[place]) if self._lexicon else () for place in doubtful]
            for place, spelling in zip(doubtful, self._speller.spell(contexts, sources, attested)):
                forms[place] = self._cased_like(words[place].lemma, spelling.strip()) or words[place].lemma
        for place, word in enumerate(words):
            if place not in pinned:
                forms[place] = self._mended(word, forms[place], asked=draft.sequence[place] in draft.tree.pins.asked)
        return Draft(draft.tree, draft.order, tuple(forms))

    def _mended(self, word: Word, form: str, *, asked: bool) -> str:
        """The papers have no rules of a language, so their recipes use one only on a word that the user has edited."""
        if self._lexicon and form != word.lemma and self._lexicon.contradicts(word, form):
            form = word.lemma
        if (asked or self.settings.tidy) and form == word.lemma and not (self._lexicon and self._lexicon.lists(word)):
            form = self._language.regular_form(word) or form
        return _nearest(form, self._users.best_forms(word)) if self._users else form
