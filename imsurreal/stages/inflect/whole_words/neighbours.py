"""Mends the forms that cannot stand beside their neighbours, once every word has a form."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from imsurreal.grammar.agreement import AGREEING
from imsurreal.grammar.counts import Evidence, Table
from imsurreal.languages.base import Language
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.stages.inflect.whole_words.paradigms import Entry, Paradigms
from imsurreal.stages.inflect.whole_words.tags import Tag, difference, tag_of, upos_of
from imsurreal.stages.sandhi import OUT_OF_PLACE, Sandhi, Use, hangs_on_letters, has_joint, neighbours, sandhi_table
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import as_features, by_name
from imsurreal.syntax.word import Word

Odds = Mapping[str, float]  # by folded form, its log-probability up to a constant

_ATTRIBUTES = ("det", "amod", "nummod")
_INFLECTING = ("AUX", "NOUN", "PRON", "PROPN", "VERB")
_TIED = Evidence(share=0.5)  # of the uses of such a word, those with a joint, for it to count as a clitic
_CANNOT_JOIN = OUT_OF_PLACE / 2  # lower, as it holds of all words at once
_UNRANKED = 10.0  # how far behind the network's last candidate a form stands that was not among them


def _key(lemma: str, tag: Tag) -> str:
    return f"{lemma}\t{'|'.join(tag)}"


def _uses(gold: Draft, words: Sequence[Word], language: Language) -> Iterator[Use]:
    for place, (number, form) in enumerate(zip(gold.sequence, gold.words)):
        if (word := words[number]).upos != "PUNCT" and "Typo=Yes" not in word.features and not language.spells(word):
            key = _key(language.fold(word.lemma), tag_of(word))
            yield Use(key, language.fold(form), *neighbours(gold.words, place, place + 1))


def of_sounds(table: Table) -> Table:
    """Without the words whose neighbours only betray their grammar, as *I* does before *am*. The network knows more."""
    kept = {}
    for key, counts in table.items():
        spellings, upos = Sandhi(table).spellings(key), upos_of(tuple(key.partition("\t")[2].split("|")))
        tied = sum(uses for form, uses in spellings.items() if has_joint(form))
        is_clitic = "\t" not in key or _TIED.shows(tied, sum(spellings.values()))
        if is_clitic or (upos not in _INFLECTING and (tied or hangs_on_letters(counts))):
            kept[key] = counts
    return kept


def neighbour_tables(sentences: Iterable[tuple[Draft, Sequence[Word]]], language: Language) -> dict[str, Any]:
    """From attested sentences, each with its tree's words as the stage completes them."""
    uses = Counter(use for gold, words in sentences for use in _uses(gold, words, language))
    sandhi, loose = Sandhi(table := of_sounds(sandhi_table(uses))), Counter[str]()
    for (_, form, *around), count in uses.items():
        if has_joint(form):
            loose[form] += 2 * count if sandhi.joint_fit(form, *around) < _CANNOT_JOIN else -count
    return {"sandhi": table, "loose": sorted(+loose)}  # in a loose word, such as *po'*, the mark is no joint


class Neighbours:
    def __init__(
        self, tables: Mapping[str, Any], paradigms: Paradigms, language: Language, lemma: Callable[[Word], str]
    ) -> None:
        """`lemma` gives a word's key in the paradigms."""
        self._sandhi, self._loose = Sandhi(tables["sandhi"]), frozenset(tables["loose"])
        self._lemmas = {key.partition("\t")[0] for key in tables["sandhi"]}
        self._paradigms, self._language, self._lemma = paradigms, language, lemma
        self._may_hang = lru_cache(CACHED_WORDS)(self._may_hang_on_neighbour)

    def _may_hang_on_neighbour(self, lemma: str, form: str) -> bool:
        lemma, form = self._language.fold(lemma), self._language.fold(form)
        return any(map(str.isalpha, lemma)) and (lemma in self._lemmas or (form != lemma and has_joint(form)))

    def mend(self, draft: Draft, words: Sequence[Word], forms: list[str], odds: Mapping[int, Odds]) -> None:
        """Change `forms` in place. `odds` are the network's, by place."""
        tree, language = draft.tree, self._language
        for place in reversed(range(len(forms) if self._lemmas else 0)):  # a spelling follows from that of the next
            word = words[number := draft.sequence[place]]
            if self._may_hang(word.lemma, forms[place]) and not (tree.pins.fixes_form(number) or language.spells(word)):
                head = words[tree.heads[number]] if number and word.base_relation in _ATTRIBUTES else None
                form = language.fold(forms[place])
                fitting = self._fitting(word, head, form, odds.get(place, {}), neighbours(forms, place, place + 1))
                if fitting != form:
                    forms[place] = language.cased_like(word.lemma, fitting)

    def _fitting(self, word: Word, head: Word | None, form: str, odds: Odds, around: tuple[str, str]) -> str:
        lemma, tag = self._language.fold(word.lemma), tag_of(word)
        entries = [entry for entry in self._paradigms.entries(self._lemma(word)) if entry.uses]
        own = self._nearest(tag, [entry for entry in entries if entry.form == form])
        key = _key(lemma, self._paradigms.tags[own.tag]) if own else ""
        if self._fit(key, form, around) >= OUT_OF_PLACE:
            return form
        if other := self._best(key, odds, around):
            return other
        if self._may_join(form, around):
            return form
        # An elided word often lacks the features that its full form shows, and may have one that says it is elided.
        offered = {name: value for name, value in by_name(head.features).items() if name in AGREEING} if head else {}
        tag = tag_of(word._replace(features=as_features(offered | by_name(word.features))))
        full = self._nearest(tag, [entry for entry in entries if self._may_join(entry.form, around)])
        if full and not difference(tag, self._paradigms.tags[full.tag]).conflicts:
            return self._best(_key(lemma, self._paradigms.tags[full.tag]), {}, around) or full.form
        return max((each for each in odds if not has_joint(each)), key=odds.__getitem__, default=lemma)

    def _nearest(self, tag: Tag, entries: Sequence[Entry]) -> Entry | None:
        tags = self._paradigms.tags
        alike = [entry for entry in entries if upos_of(tags[entry.tag]) == upos_of(tag)]
        ranks = [(*difference(tag, tags[entry.tag])[:2], tags[entry.tag] != tag, -entry.uses) for entry in alike]
        return min(zip(ranks, alike))[1] if alike else None

    def _may_join(self, form: str, around: tuple[str, str]) -> bool:
        return form in self._loose or self._sandhi.joint_fit(form, *around) >= _CANNOT_JOIN

    def _fit(self, key: str, form: str, around: tuple[str, str]) -> float:
        return self._sandhi.fit(key, form, *around) if self._may_join(form, around) else 0.0

    def _best(self, key: str, odds: Odds, around: tuple[str, str]) -> str | None:
        """Of the word's spellings, the likeliest that is in its place."""
        scores, last = {}, min(odds.values(), default=0.0)
        for form, uses in self._sandhi.spellings(key).items():
            if (fit := self._fit(key, form, around)) >= OUT_OF_PLACE:
                scores[form] = math.log(fit) + odds.get(form, last - _UNRANKED + math.log(uses))
        return max(scores, key=scores.__getitem__, default=None)
