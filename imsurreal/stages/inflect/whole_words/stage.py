"""The stage. It never mixes two forms: the network only chooses, and only where the counts leave a doubt."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from imsurreal.formats.dictionary import Dictionary
from imsurreal.grammar.punctuation.roles import ESCAPED_QUOTE
from imsurreal.languages import language_rules
from imsurreal.nn.context import ContextEncoder, context_tables
from imsurreal.nn.engine import dy
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage, Tables, Treebanks
from imsurreal.stages.inflect.base import LONGEST_LEMMA, InflectionBase, pinned_forms
from imsurreal.stages.inflect.data_words import asks_for_ending
from imsurreal.stages.inflect.letters import Inflection
from imsurreal.stages.inflect.whole_words.agreement import Agreement, with_persons
from imsurreal.stages.inflect.whole_words.analogy import ACRONYM, NUMBER
from imsurreal.stages.inflect.whole_words.candidates import OPEN_TAG, CandidateFinder, Candidates, Query, shape_of
from imsurreal.stages.inflect.whole_words.chooser import Choice, Chooser
from imsurreal.stages.inflect.whole_words.hosts import with_hosts
from imsurreal.stages.inflect.whole_words.merging import merged_tables
from imsurreal.stages.inflect.whole_words.mutations import mutate
from imsurreal.stages.inflect.whole_words.neighbours import Neighbours, Odds
from imsurreal.stages.inflect.whole_words.respelling import Respelling
from imsurreal.stages.inflect.whole_words.sentence_cues import SentenceCues
from imsurreal.stages.inflect.whole_words.tables import counted_tables, teaches, with_entries
from imsurreal.stages.inflect.whole_words.tags import Tag, tag_of
from imsurreal.stages.surface.capitals import pinned_capitals
from imsurreal.syntax.content import is_data
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.word import Word

if TYPE_CHECKING:
    from imsurreal.stages.inflect.whole_words.misfits import Misfits

_MOST_USES = 20  # even a frequent word is taken for unknown once in so many uses, for the sake of tiny treebanks
_USERS_BONUS = 5.0  # in log-probability, for a candidate in the user's dictionary


class _Doubt(NamedTuple):
    place: int
    forms: list[str]  # folded
    scores: list[float]
    priors: Sequence[float]  # the lowest are of the forms that no count speaks for


class _Use(NamedTuple):
    """A word of the treebank with its form."""

    word: Word
    form: str  # folded
    choice: Choice | None  # None if the other uses settle it
    uses: int  # of its lemma, up to a limit


class _Lesson(NamedTuple):
    """What a train sentence teaches, kept from epoch to epoch."""

    uses: list[_Use | None]  # for each place
    around: dict[tuple[int, bool], list[int]]  # the sentence's cues for a place, with XPOS or without


class WholeWordInflection(InflectionBase):
    sure_margin = 2.0  # a language model would trade a rare form for a common one
    learns_from_dictionary = True

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._agreement = Agreement(tables["agreement"], self._language)
        self._finder = CandidateFinder(tables, self._language)
        self._respelt = Respelling(tables["respelling"])
        self._alphabet = frozenset(tables["alphabet"])
        self._encoder = ContextEncoder(weights, settings, tables)
        self._chooser = Chooser(weights, tables["word_cues"], tables["form_cues"], self._encoder.size)
        self._sentence_cues = SentenceCues(tables)
        self._neighbours = Neighbours(tables, self._finder.paradigms, self._language, self._lemma)
        self._mutations, self._hosts = tables["mutations"], tables["hosts"]
        self._choice = lru_cache(CACHED_WORDS)(self._choice_for)
        self._as_subject = lru_cache(maxsize=1024)(self._features_as_subject)
        self._use = lru_cache(maxsize=200_000)(self._use_of)
        self._lessons = WeakKeyDictionary[Reference, _Lesson]()
        self._as_unknown = lru_cache(maxsize=200_000)(partial(self._exercise_for, at_all=True))

    @classmethod
    def variant(cls, settings: Settings) -> type[Stage]:
        return cls if settings.whole_words and settings.lexicon and settings.speller == "tags" else Inflection

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        return counted_tables(treebanks, settings, context_tables(cls.inputs(treebanks), settings))

    @classmethod
    def with_dictionary(cls, tables: Tables, dictionary: Dictionary, settings: Settings) -> Tables:
        return with_entries(tables, dictionary, language_rules(settings.language))

    @classmethod
    def merged_tables(cls, old: Tables, new: Tables) -> Tables:
        return merged_tables(old, new)

    def obey(self, dictionary: Dictionary) -> bool:
        self._users = dictionary
        self._choice.cache_clear()
        return True

    def misfits(self, word: Word, form: str) -> list[str]:
        return self._misfits.of(word, form)

    def _likeliest(self, word: Word) -> str:
        found = self._choice(word.lemma, word.upos, word.features)
        return self._language.fold(found if isinstance(found, str) else found.forms[np.argmax(found.priors)])

    @cached_property
    def _misfits(self) -> "Misfits":
        from imsurreal.stages.inflect.whole_words.misfits import Misfits  # only a parser's objects need it

        return Misfits(self._finder.paradigms, self._language, self._lemma, self._likeliest)

    def _completed(self, draft: Draft) -> list[Word]:
        return with_hosts(draft, self._agreement.completed(draft.tree), self._hosts)

    def _features_as_subject(self, word: Word) -> Mapping[str, str]:
        usual = self._language.implied_features(word) or self._finder.paradigms.inherent(self._lemma(word), word.upos)
        return {**usual, "Case": "Nom"} if self._has_forms_for(word, "Case=Nom") else usual

    def _lemma(self, word: Word) -> str:
        """As the known forms are filed."""
        return self._respelt(self._language.fold(word.lemma), word.upos)

    def _query(self, word: Word) -> Query:
        lemma = self._lemma(word)
        return Query(lemma, self._finder.paradigms.as_known(tag_of(word)), shape_of(word, lemma, self._alphabet))

    def _choice_for(self, lemma: str, upos: str, features: tuple[str, ...]) -> Choice | str:
        """The word's form, or the candidates for it."""
        word = Word(lemma, upos, "_", features)
        if len(word.lemma) > LONGEST_LEMMA:
            return word.lemma
        if upos == "PUNCT" and lemma == ESCAPED_QUOTE:
            return '"'
        query, users_forms = self._query(word), list[str]()
        if self._users:
            if self._finder.paradigms.doubt(query.tag) < OPEN_TAG and (listed := self._users_forms(word, query.tag)):
                as_listed = {self._language.fold(form): form for form in reversed(listed)}
                candidates = self._finder.among(query, sorted(as_listed))
                return (
                    as_listed[candidates.forms[0]] if len(candidates.forms) == 1 else self._chooser.choice(candidates)
                )
            users_forms = list(map(self._language.fold, self._users.possible_forms(word)))
        if ruled := self._language.ruled_form(word):
            return self._language.cased_like(word.lemma, ruled)
        candidates = self._lawful(word, query, self._finder.find(query, users_forms))
        if len(candidates.forms) == 1 or self._language.spells(word):
            return self._language.cased_like(word.lemma, candidates.forms[0])
        return self._chooser.choice(candidates)

    def _lawful(self, word: Word, query: Query, candidates: Candidates) -> Candidates:
        """Without the forms that alter data, or that leave out an ending which the language has a rule for."""
        language, forms = self._language, candidates.forms
        if (regular := language.regular_form(word)) and not self._finder.has_own_form(query):
            is_new_name = word.upos == "PROPN" and not self._finder.paradigms.entries(query.lemma)
            if is_new_name or query.shape in (ACRONYM, NUMBER) or query.lemma in (forms[0], language.fold(regular)):
                return Candidates([language.fold(regular)])
            return (len(forms) > 1 and candidates.only(query.lemma.__ne__)) or candidates
        is_plain_name = word.upos == "PROPN" and "Number=Sing" in word.features and not asks_for_ending(word)
        if is_plain_name and "Gender=Fem" not in word.features and not self._finder.has_own_form(query):
            return Candidates([query.lemma])
        if len(forms) > 1 and (is_data(word.lemma) or any(map(is_data, forms))):
            return candidates.only(lambda form: language.fold(self._whole(word, form)) == form) or candidates
        return candidates

    def _has_forms_for(self, word: Word, feature: str) -> bool:
        return self._finder.paradigms.has_feature(self._lemma(word), word.upos, feature)

    def _users_forms(self, word: Word, tag: Tag) -> list[str]:
        """The user's forms for the word's own features, or for those of the known tags that stand for them."""
        assert self._users is not None
        for features in (word.features, *self._finder.paradigms.equivalents(tag)):
            if forms := self._users.best_forms(word._replace(features=features)):
                return forms
        return []

    def _exercise_for(self, word: Word, form: str, *, at_all: bool) -> Choice | None:
        candidates = self._finder.as_if_unseen(self._query(word), form, at_all=at_all)
        return self._chooser.choice(candidates) if len(candidates.forms) > 1 and form in candidates.forms else None

    def _exercises(self, reference: Reference, training: TrainingMode) -> Iterator[tuple[int, Choice, str]]:
        """The places that teach something, each with its candidates and its answer."""
        (uses, around), xpos = self._lesson(reference), training.random.random() >= self.settings.bare_share
        for place, use in enumerate(uses):
            if use is not None:
                choice = use.choice
                # A word that the known forms settle still teaches the rules for unknown ones, a rare one above all.
                if choice is None and training.random.random() * use.uses < 1:
                    choice = self._as_unknown(use.word, use.form)
                if choice:
                    if (place, xpos) not in around:
                        around[place, xpos] = self._around(reference.gold, place, xpos=xpos)
                    yield place, choice.told(around[place, xpos]), use.form

    def _lesson(self, reference: Reference) -> _Lesson:
        if (lesson := self._lessons.get(reference)) is None:
            gold, words = reference.gold, self._completed(reference.gold)
            lemmas, tags, _, features, *_ = zip(*map(words.__getitem__, gold.sequence))
            lesson = self._lessons[reference] = _Lesson(list(map(self._use, lemmas, tags, features, gold.words)), {})
        return lesson

    def _use_of(self, lemma: str, upos: str, features: tuple[str, ...], form: str) -> _Use | None:
        word, form = Word(lemma, upos, "_", features), self._language.fold(form)
        if not teaches(word) or self._language.spells(word):
            return None
        return _Use(word, form, self._exercise_for(word, form, at_all=False), min(self._uses(word), _MOST_USES))

    def _around(self, draft: Draft, place: int, *, xpos: bool = True) -> list[int]:
        return self._chooser.numbered(self._sentence_cues(draft, place, xpos=xpos and self.settings.xpos))

    def _uses(self, word: Word) -> int:
        return sum(entry.uses for entry in self._finder.paradigms.entries(self._lemma(word)))

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        if not (exercises := list(self._exercises(reference, training))):
            return None
        places, choices, answers = map(list, zip(*exercises))
        contexts = self._encoder.at(self.given(reference), places, training)
        return self._chooser.loss(contexts, choices, answers, training)

    def predict(self, draft: Draft) -> Draft:
        return self.decisions(draft, 1).best

    def decisions(self, draft: Draft, count: int) -> Decisions:
        """One for each word whose form is in doubt."""
        tree = with_persons(draft.tree, self._as_subject)
        words = self._completed(draft if tree is draft.tree else replace(draft, tree=tree))
        forms, doubts = self._forms(draft, words)
        rankings = [self._ranking(draft, doubt)[:count] for doubt in doubts]
        odds = {doubt.place: dict(zip(doubt.forms, doubt.scores)) for doubt in doubts}

        def inflected(options: Sequence[int]) -> Draft:
            chosen = {each.place: each.forms[ranked[option]] for each, ranked, option in zip(doubts, rankings, options)}
            return self._inflected(draft, words, forms, chosen, odds)

        pairs = zip(doubts, rankings)
        return Decisions(
            [[each.scores[n] - each.scores[ranked[0]] for n in ranked] for each, ranked in pairs], inflected
        )

    def _ranking(self, draft: Draft, doubt: _Doubt) -> list[int]:
        """The candidates that the pins allow, best first."""
        ranked = sorted(range(len(doubt.forms)), key=doubt.scores.__getitem__, reverse=True)
        wording, number = draft.tree.pins.wording, draft.sequence[doubt.place]
        if wording is None or number not in wording.forms:
            return ranked
        word, initial = draft.tree.words[number], self._language.fold(wording.forms[number])[:1]
        # Where *better* and *good* have one lemma and one tag, a word stays the one that it was. A verb or an article
        # may have to change its stem to agree.
        if number in wording.followers and word.upos not in ("AUX", "VERB") and "PronType=Art" not in word.features:
            attested = [each for each in ranked if doubt.priors[each] > min(doubt.priors)]
            ranked = [each for each in attested if doubt.forms[each][:1] == initial] or ranked
        return ranked[:1]

    def _forms(self, draft: Draft, words: Sequence[Word]) -> tuple[list[str], list[_Doubt]]:
        """The certain forms, with an empty one for each doubt."""
        lemmas, tags, _, features, *_ = zip(*map(words.__getitem__, draft.sequence))
        found = list(map(self._choice, lemmas, tags, features))
        for place, pinned in pinned_forms(draft).items():
            found[place] = pinned
        forms, doubtful, doubts = [each if isinstance(each, str) else "" for each in found], {}, []
        for place, each in enumerate(found):
            if not isinstance(each, str):
                word = draft.tree.words[draft.sequence[place]]  # as given: a feature that was filled in is a guess
                if form := self._language.certain_form(word, each.forms, lemmas[place - 1] if place else ""):
                    forms[place] = self._language.cased_like(word.lemma, form)
                else:
                    doubtful[place] = each
        if doubtful:
            contexts = self._encoder.at(Draft(draft.tree, draft.order), list(doubtful))
            told = [choice.told(self._around(draft, place)) for place, choice in doubtful.items()]
            for (place, choice), scores in zip(doubtful.items(), self._chooser.scores(contexts, told)):
                word = words[draft.sequence[place]]
                if self._users:
                    scores = np.add(scores, [_USERS_BONUS * self._users.allows(word, form) for form in choice.forms])
                doubts.append(_Doubt(place, choice.forms, scores.tolist(), choice.priors))
        return forms, doubts

    def _inflected(
        self, draft: Draft, words: Sequence[Word], certain: list[str], chosen: dict[int, str], odds: Mapping[int, Odds]
    ) -> Draft:
        forms = list(certain)
        for place, form in chosen.items():
            forms[place] = self._language.cased_like(words[draft.sequence[place]].lemma, form)
        unmended = list(forms)
        mutate(self._mutations, draft, forms, self._language)
        self._neighbours.mend(draft, words, forms, odds)
        for place, form in enumerate(unmended) if self._users else ():  # the user's own entries stand
            if form != forms[place] and self._users and form in self._users.best_forms(words[draft.sequence[place]]):
                forms[place] = form
        if draft.tree.pins.capitals:  # *an MP*, though its lemma is *mp*
            for place, form in pinned_capitals(Draft(draft.tree, draft.order, tuple(forms)), self._language).items():
                forms[place] = form
        return Draft(draft.tree, draft.order, tuple(self._language.respelled(draft, words, forms)))
