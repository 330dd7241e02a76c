"""Contraction (paper section 2.5): BIO tags find the groups of words, and a character model writes each as one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import ClassVar

from imsurreal.grammar.counts import Evidence
from imsurreal.languages import language_rules
from imsurreal.languages.base import Language
from imsurreal.nn.engine import dy
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.nn.layers import best_classes, cross_entropy, take
from imsurreal.nn.spellers import make_speller, spelling_tables
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Part, Tables, Treebanks
from imsurreal.stages.contract.habits import JoiningHabits, habit_tables
from imsurreal.stages.sandhi import neighbours
from imsurreal.stages.tagger import Tagger
from imsurreal.syntax.content import has_digit, is_data
from imsurreal.syntax.draft import Draft, Reference, Token

OUTSIDE, BEGIN, INSIDE = range(3)
LONGEST_GROUP = 100  # letters
_RIVAL = Evidence(share=0.05)  # a group with a second such spelling is left to the network
_OPEN_ENDED = Evidence(share=0.005)  # of all groups, those seen once: by Good-Turing, how often a new one comes


def find_groups(tags: Sequence[int]) -> list[tuple[int, int]]:
    """The start and end of each BEGIN with the INSIDEs after it. Stray tags make no group."""
    groups = []
    for start, tag in enumerate(tags):
        end = start + 1
        while tag == BEGIN and end < len(tags) and tags[end] == INSIDE:
            end += 1
        if end - start > 1:
            groups.append((start, end))
    return groups


def spelling_pairs(gold: Draft, language: Language) -> list[tuple[str, str]]:
    groups = ((" ".join(gold.words[start:end]), form) for start, end, form in gold.contractions or ())
    return [(language.letters(source), language.letters(form)) for source, form in groups]


def _may_join(draft: Draft, places: range, spelling: str) -> bool:
    """Whether the token leaves whole each word that is data, adds no digit, and takes in none that is pinned."""
    rest = spelling
    for place in places:
        form = draft.words[place]
        if draft.sequence[place] in draft.tree.pins.exact:
            return False
        if is_data(form):
            if form != form.lower() or form not in rest:
                return False
            rest = rest.replace(form, "", 1)
    return not has_digit(rest)


@lru_cache(CACHED_WORDS)
def _cased_as_lemma(lemma: str, form: str) -> str:
    language = Language()
    return language.cased_like(lemma, language.lower(form), by_letter=True)


class Contraction(Tagger):
    supplies = frozenset({Part.CONTRACTIONS})
    merges: ClassVar = {"groups": merging.updated, "habits": merging.tallied, "sandhi": merging.tallied}
    labels = 3

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._known: dict[str, list[str]] = tables["groups"]
        self._beginnings = {group.partition(" ")[0] for group in self._known} if tables["closed"] else None
        self._language = language_rules(settings.language)
        self._habits = JoiningHabits(tables, self._language)

    def _build(self, weights: Weights, tables: Tables) -> None:
        super()._build(weights, tables)
        self._speller = make_speller(weights, self.settings, tables, self.encoder.size)

    def _tags(self, words: dy.Expression) -> list[int]:
        return best_classes(self.output(words))

    def _contexts(self, words: dy.Expression, groups: Sequence[tuple[int, int]]) -> dy.Expression:
        """What the speller is told of each group."""
        return take(words, [start for start, _ in groups])

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.contractions is not None and reference.gold.forms is not None

    @classmethod
    def is_needed(cls, train: Sequence[Reference], dev: Sequence[Reference]) -> bool:
        return any(each.gold.contractions for each in train) and any(each.gold.contractions is not None for each in dev)

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        # A treebank's own capitals could betray a group: it may write *du* as *De le*.
        gold = reference.gold
        return Draft(gold.tree, gold.order, tuple(map(_cased_as_lemma, gold.lemmas, gold.words)))

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        language = language_rules(settings.language)
        pairs = Counter(pair for each in chain(*treebanks) for pair in spelling_pairs(each.gold, language))
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for (source, target), count in pairs.items():
            spellings[source][target] = count
        groups = {
            source: [form for form, count in forms.most_common() if _RIVAL.shows(count, forms.total())]
            for source, forms in sorted(spellings.items())
        }
        # If new groups are very rare, only known first words need a look.
        closed = not _OPEN_ENDED.shows(sum(forms.total() == 1 for forms in spellings.values()), pairs.total())
        tables = super().build_tables(treebanks, settings) | spelling_tables(pairs, settings)
        tables |= habit_tables([each.gold for each in treebanks[0]] if settings.tidy else [], language)
        return tables | {"groups": groups if settings.lexicon else {}, "closed": closed and settings.lexicon}

    def gold_labels(self, reference: Reference, given: Draft) -> list[int]:
        tags = [OUTSIDE] * len(given.sequence)
        for start, end, _ in reference.gold.contractions or ():
            tags[start:end] = [BEGIN] + [INSIDE] * (end - start - 1)
        return tags

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression:
        given, labels = self.exercise(reference)
        words = self.encoder(given, training)
        loss = dy.sum_batches(cross_entropy(self.output(words), labels))
        if tokens := reference.gold.contractions:
            sources, targets = zip(*spelling_pairs(reference.gold, self._language))
            loss += self._speller.loss(take(words, [token.start for token in tokens]), sources, targets, training)
        return loss

    def predict(self, draft: Draft) -> Draft:
        forms, tokens, letters = draft.words, [], self._language.letters
        if self._beginnings is None or not self._beginnings.isdisjoint(map(letters, forms)):
            words = self.encoder(Draft(draft.tree, draft.order, draft.forms), None)
            tags = self._tidy_tags(draft, self._tags(words)) if self.settings.tidy else self._tags(words)
            groups = {(start, end): letters(" ".join(forms[start:end])) for start, end in find_groups(tags)}
            known = {group: self._spellings(draft, *group, source) for group, source in groups.items()}
            spellings = {group: attested[0] for group, attested in known.items() if len(attested) == 1}
            if self._beginnings is not None:
                groups = {group: source for group, source in groups.items() if known[group]}
            if asked := [group for group in groups if group not in spellings and len(groups[group]) <= LONGEST_GROUP]:
                contexts = self._contexts(words, asked)
                spelt = self._speller.spell(contexts, [groups[g] for g in asked], [known[g] for g in asked])
                pairs = zip(asked, spelt)
                spellings |= {g: form for g, form in pairs if known[g] or self._is_plausible(draft, *g, form)}
            for (start, end), spelling in sorted(spellings.items()):
                if spelling.strip() and _may_join(draft, range(start, end), spelling):
                    form = self._language.cased_like(forms[start], "".join(spelling.split()), by_letter=True)
                    tokens.append(Token(start, end, form))
        for start, end, spelling in self._language.required_tokens(draft) if self.settings.tidy else ():
            if _may_join(draft, range(start, end), spelling):
                tokens = [token for token in tokens if token.end <= start or end <= token.start]
                tokens.append(Token(start, end, self._language.cased_like(forms[start], spelling, by_letter=True)))
        return Draft(draft.tree, draft.order, draft.forms, tuple(sorted(tokens)))

    def _spellings(self, draft: Draft, start: int, end: int, source: str) -> list[str]:
        """A group's attested spellings, or else the language's, or else that of groups like it."""
        if source in self._known or not self.settings.tidy:
            return self._habits.fitting(source, self._known.get(source, []), neighbours(draft.words, start, end))
        form = self._language.joined(*source.split()) or self._habits.glued(draft, start, end)
        return [form] if form else []

    def _is_plausible(self, draft: Draft, start: int, end: int, spelling: str) -> bool:
        """Whether a new group ends as its last word does, and opens with no preposition that never contracts."""
        first, last = (self._language.letters(draft.words[place]) for place in (start, end - 1))
        is_open = draft.tree.words[draft.sequence[start]].upos not in ("ADP", "CCONJ", "SCONJ")
        may_open = is_open or not self._known or any(group.startswith(f"{first} ") for group in self._known)
        return not self.settings.tidy or (may_open and spelling.endswith(last[1:] or last))

    def _tidy_tags(self, draft: Draft, tags: list[int]) -> list[int]:
        """The network's tags, overruled wherever the language or the counts know whether two words join."""
        forms = draft.words
        for place, number in enumerate(draft.sequence[1:], 1):
            joins = self._language.joins(forms[place - 1], forms[place], draft.tree.words[number])
            if joins:
                tags[place - 1 : place + 1] = BEGIN, INSIDE
                continue
            joins = self._habits.joins(draft, place) if joins is None else joins
            if joins:
                is_open = place > 1 and tags[place - 1] == INSIDE and tags[place - 2] != OUTSIDE
                tags[place - 1 : place + 1] = INSIDE if is_open else BEGIN, INSIDE
            elif joins is not None and tags[place] == INSIDE:
                tags[place] = OUTSIDE
        return tags

    def score(self, references: Sequence[Reference]) -> float:
        gold = [" ".join(reference.gold.tokens) for reference in references]
        return corpus_bleu(gold, [" ".join(draft.tokens) for draft in self.outcomes(references)])
