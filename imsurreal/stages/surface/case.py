"""Letter case. Inflection leaves each word cased as its lemma is; this stage adds what the sentence calls for."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from imsurreal.grammar.counts import Evidence
from imsurreal.grammar.punctuation.roles import Role, roles
from imsurreal.languages import language_rules
from imsurreal.languages.base import Language
from imsurreal.nn.layers import as_array
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Part, Tables, Treebanks
from imsurreal.stages.surface.capitals import Change, opening_token, recased, with_capital
from imsurreal.stages.tagger import Tagger
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.system.spool import joined

KEEP, CAPITALIZE, UPPER, LOWER = range(4)
# In log-probability. After the first token a change must win by this much, or odd input gets capitals at random.
_RELUCTANCE = 2.5
_TELLING = Evidence(0.2, misses=10)  # where fewer tokens get a capital, the network would not win by that much
_OPENING = Evidence(0.6, uses=1)  # of sentences that start with a capital, in a treebank whose writers mean to


class Casing(Tagger):
    supplies = frozenset({Part.CAPITALS})
    merges: ClassVar = {"opens_with_capital": lambda _, new: new, "signs": merging.by_place(merging.extended)}
    measure = "exact"
    labels = 4

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._language = language = language_rules(settings.language)
        self._changes: tuple[Change, ...] = (str, with_capital(language), language.upper, language.lower)
        self._opens_with_capital: bool = tables["opens_with_capital"]
        self._signs = list(map(frozenset, tables["signs"])) if tables["signs"] else None

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.forms is not None

    @classmethod
    def is_needed(cls, train: Sequence[Reference], dev: Sequence[Reference]) -> bool:
        return super().is_needed(train, dev) and any(each.gold.text != each.gold.text.lower() for each in train)

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        gold, lower = reference.gold, Language().lower
        cased_like = partial(Language().cased_like, by_letter=True)
        forms = tuple(cased_like(lemma, lower(form)) for lemma, form in zip(gold.lemmas, gold.words))
        tokens = [
            token._replace(form=cased_like(forms[token.start], lower(token.form))) for token in gold.contractions or ()
        ]
        return Draft(gold.tree, gold.order, forms, tuple(tokens))

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tables = super().build_tables(treebanks, settings) | {"opens_with_capital": False, "signs": None}
        if settings.tidy:
            initials = [each.gold.words[0][0] for each in treebanks[0]]
            upper, lower = sum(map(str.isupper, initials)), sum(map(str.islower, initials))
            tables["opens_with_capital"] = _OPENING.shows(upper, upper + lower)
            tables["signs"] = cls._signs_of_capitals(joined(treebanks))
        return tables

    @classmethod
    def _signs_of_capitals(cls, references: Sequence[Reference]) -> list[list[str]]:
        """The forms, the parts of speech and the tokens before, with which a capital is added often enough."""
        uses, capitals = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
        for reference in references:
            given, golds = cls.given(reference), reference.gold.tokens
            for place, *signs in _lower_case(given, given.tokens):
                uses.update(enumerate(signs))
                if golds[place][0].isupper():
                    capitals.update(enumerate(signs))
        telling = sorted(sign for sign, count in capitals.items() if _TELLING.shows(count, uses[sign]))
        return [[sign for own, sign in telling if own == kind] for kind in range(3)]

    def gold_labels(self, reference: Reference, given: Draft) -> list[int]:
        return [self._label(form, gold) for form, gold in zip(given.tokens, reference.gold.tokens)]

    def _label(self, form: str, gold: str) -> int:
        nearest = CAPITALIZE if gold[0].isupper() else KEEP
        return next((label for label, change in enumerate(self._changes) if change(form) == gold), nearest)

    def predict(self, draft: Draft) -> Draft:
        if self.settings.tidy:
            labels = self._tidy_labels(draft)
        else:
            labels = self._scores(draft, list(range(len(draft.tokens)))).argmax(axis=1).tolist()
        return recased(draft, {token: self._changes[label] for token, label in enumerate(labels) if label})

    def _scores(self, draft: Draft, places: list[int]) -> NDArray[np.float32]:
        scores = as_array(self.output(self.encoder.at(draft, places))).reshape(-1, self.labels)
        scores[int(places[0] == 0) :, KEEP] += _RELUCTANCE
        return scores

    def _doubtful(self, draft: Draft, tokens: list[str]) -> list[int]:
        """The tokens that the network is asked about."""
        if self._signs is None or not self._opens_with_capital:
            return list(range(len(tokens)))
        forms, tags, leads = self._signs
        pinned, order = draft.tree.pins.capitals, draft.first_words
        return [
            place
            for place, form, tag, lead in _lower_case(draft, tokens)
            if (form in forms or tag in tags or lead in leads) and pinned.get(order[place]) != form
        ]

    def _tidy_labels(self, draft: Draft) -> list[int]:
        """No word loses a capital or shouts, and one that opens the sentence or a quotation gets a capital."""
        tokens = draft.tokens
        labels = [KEEP] * len(tokens)
        if doubtful := self._doubtful(draft, tokens):
            for place, scores in zip(doubtful, self._scores(draft, doubtful).tolist()):
                labels[place] = CAPITALIZE if scores[CAPITALIZE] > scores[KEEP] else KEEP
        if self._opens_with_capital and (first := opening_token(draft)) is not None:
            labels[first] = CAPITALIZE if tokens[first][0].isalpha() else KEEP
            found = roles(tokens)
            for place in range(first + 2, len(tokens)) if Role.OPENING in found else ():
                opens_quote = found[place - 1] is Role.OPENING and tokens[place - 1] not in "([{"
                if opens_quote and found[place - 2] is Role.PAUSE and _opens_clause(draft, place):
                    labels[place] = CAPITALIZE
        return labels


def _lower_case(draft: Draft, tokens: list[str]) -> list[tuple[int, str, str, str]]:
    """The tokens after the first that could get a capital: each one's place, form and UPOS, and the token before."""
    words, order = draft.tree.words, draft.first_words
    return [
        (place, token, words[order[place]].upos, tokens[place - 1])
        for place, token in enumerate(tokens)
        if place and token.islower()
    ]


def _opens_clause(draft: Draft, token: int) -> bool:
    """Whether the token is the first of a reported clause, which is not the second half of one that was cut."""
    tree, word = draft.tree, draft.sequence[draft.spans[token].start]
    earlier = draft.sequence[: draft.sequence.index(word)]
    while word and tree.words[word].base_relation not in ("ccomp", "parataxis", "A2"):
        word = tree.heads[word]
        if word in earlier:
            return False
    return bool(word) and tree.heads[word] in earlier and tree.words[word].upos in ("VERB", "AUX", "ADJ")
