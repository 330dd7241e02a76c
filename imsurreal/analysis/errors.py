"""Where a system goes wrong: order by relation, BLEU by kind of sentence, inflection, completion, worst sentences."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypedDict

from imsurreal.analysis.freedom import KINDS, Freedom, ratio
from imsurreal.analysis.matching import Matched, match
from imsurreal.analysis.order_errors import CAUSES, Judge, decisions
from imsurreal.analysis.treebank import counted_words, universal
from imsurreal.analysis.worst import Example, WorstSentences
from imsurreal.scoring.bleu import COUNTS, bleu_of_sums, sentence_counts
from imsurreal.scoring.outputs import Output
from imsurreal.syntax.domains import projective_order
from imsurreal.syntax.draft import Draft

LENGTH_BANDS = {"1-10 words": 10, "11-20 words": 20, "21-30 words": 30, "31-40 words": 40}
LONGEST_BAND = "over 40 words"
GROUPS = ("all", *LENGTH_BANDS, LONGEST_BAND, "projective", "non-projective")
_SHARE_OF_LEMMAS = 0.9  # an output with more is one of lemmas; in text, a few words are always matched wrongly
FEWEST_CASES = 20  # a rarer relation's rate is mostly noise, and stays out of correlations


class Rate(TypedDict):
    cases: int
    errors: int
    rate: float | None
    freedom: float | None


class OrderErrors(TypedDict):
    head_direction: Rate
    sibling_order: Rate


class Group(TypedDict):
    sentences: int
    bleu: float


class Inflection(TypedDict):
    lemma: str
    features: str
    gold: str
    predicted: str
    count: int


class Completion(TypedDict):
    word: str
    missing: int
    extra: int


class Errors(TypedDict):
    treebank: str
    system: str
    inflected: bool  # if not, BLEU is on lemmas
    matched: float | None  # the share of gold words found in the output
    bleu: dict[str, Group]
    order: OrderErrors
    relations: dict[str, OrderErrors]  # the commonest first
    correlation: dict[str, float | None]  # of freedom with the error rate, over relations
    causes: dict[str, int] | None  # sentences, given the model
    inflection_error_rate: float | None
    inflection: list[Inflection]
    completion: list[Completion]
    worst: list[Example]


def correlation(points: Iterable[tuple[float | None, float | None]]) -> float | None:
    """Pearson's r, or None if there are under three points or one coordinate never changes."""
    known = [(x, y) for x, y in points if x is not None and y is not None]
    if len(known) < 3 or any(len(set(values)) == 1 for values in zip(*known)):
        return None
    return statistics.correlation([x for x, _ in known], [y for _, y in known])


class ErrorCounter:
    """`top` bounds the lists of the commonest errors and of the worst sentences."""

    def __init__(self, judge: Judge | None = None, *, subtypes: bool = False, top: int = 10) -> None:
        self._judge, self._subtypes, self._top = judge, subtypes, top
        self._sentences: Counter[str] = Counter()
        self._bleu_sums: dict[tuple[str, bool], list[int]] = defaultdict(lambda: [0] * COUNTS)  # group, inflected
        self._decisions: Counter[tuple[str | None, int, bool]] = Counter()  # relation or None for all, words, wrong
        self._causes: Counter[str | None] = Counter()
        self._words = self._matched = 0
        self._left_as_lemma: Counter[bool] = Counter()  # of the words that gold inflects
        self._inflection: Counter[tuple[str, str, str, str]] = Counter()
        self._missing: Counter[str] = Counter()
        self._extra: Counter[str] = Counter()
        self._worst = WorstSentences(top)

    def add(self, gold: Draft, output: Output) -> None:
        matched = match(gold, output)
        self._add_bleu(gold, output)
        self._add_words(gold, matched)
        if self._judge:
            self._causes[self._judge.cause(gold, matched.order)] += 1

        spoken = counted_words(gold)
        numbers = dict(zip(gold.sequence, spoken.sequence))
        matched = Matched(matched.forms, [None if word is None else numbers[word] for word in matched.gold_words])
        judged = list(decisions(spoken, matched.order))
        relations = [word.relation if self._subtypes else universal(word.relation) for word in spoken.tree.words]
        for words, wrong in judged:
            for relation in {None, *(relations[word] for word in words)}:
                self._decisions[relation, len(words), wrong] += 1
        name = gold.tree.sent_id or str(self._sentences["all"])
        self._worst.add(name, Draft(spoken.tree, spoken.order, tuple(gold.words)), matched, judged)

    def _add_bleu(self, gold: Draft, output: Output) -> None:
        size = len(gold.sequence)
        band = next((name for name, longest in LENGTH_BANDS.items() if size <= longest), LONGEST_BAND)
        shape = "projective" if projective_order(gold.tree, gold.sequence) == gold.order else "non-projective"
        self._sentences.update(("all", band, shape))
        hypothesis = " ".join(output.tokens).lower().split()
        for inflected, tokens in ((True, gold.tokens), (False, gold.lemmas)):
            counts = sentence_counts(" ".join(tokens).lower().split(), hypothesis)
            for group in ("all", band, shape):
                sums = self._bleu_sums[group, inflected]
                sums[:] = map(sum, zip(sums, counts))

    def _add_words(self, gold: Draft, matched: Matched) -> None:
        unmatched = {word: form.lower() for word, form in zip(gold.sequence, gold.words)}
        self._words += len(unmatched)
        for form, number in zip(map(str.lower, matched.forms), matched.gold_words):
            if number is None:
                self._extra[form] += 1
                continue
            word, gold_form = gold.tree.words[number], unmatched.pop(number)
            self._matched += 1
            if gold_form != word.lemma.lower():
                self._left_as_lemma[form == word.lemma.lower()] += 1
            if form != gold_form:
                self._inflection[word.lemma, "|".join(word.features), gold_form, form] += 1
        self._missing.update(unmatched.values())

    def _order_errors(self, relation: str | None, freedom: Freedom) -> OrderErrors:
        def rate(words: int, bits: float | None) -> Rate:
            errors = self._decisions[relation, words, True]
            cases = errors + self._decisions[relation, words, False]
            return Rate(cases=cases, errors=errors, rate=ratio(errors, cases), freedom=bits)

        known = freedom if relation is None else freedom["relations"].get(relation)
        return OrderErrors(
            head_direction=rate(1, known["head_direction"] if known else None),
            sibling_order=rate(2, known["sibling_order"] if known else None),
        )

    def result(self, treebank: str, system: str, freedom: Freedom) -> Errors:
        rows = {name: self._order_errors(name, freedom) for name, _, _ in self._decisions if name is not None}
        relations = dict(sorted(rows.items(), key=lambda item: (-item[1]["head_direction"]["cases"], item[0])))
        rates = {kind: [row[kind] for row in relations.values()] for kind in KINDS}
        inflected = self._left_as_lemma[True] <= _SHARE_OF_LEMMAS * self._left_as_lemma.total()
        inflection = self._inflection if inflected else Counter()
        return Errors(
            treebank=treebank,
            system=system,
            inflected=inflected,
            matched=ratio(self._matched, self._words),
            bleu={
                group: Group(sentences=count, bleu=bleu_of_sums(self._bleu_sums[group, inflected]))
                for group in GROUPS
                if (count := self._sentences[group])
            },
            order=self._order_errors(None, freedom),
            relations=relations,
            correlation={
                kind: correlation((rate["freedom"], rate["rate"]) for rate in found if rate["cases"] >= FEWEST_CASES)
                for kind, found in rates.items()
            },
            causes={name: self._causes[name] for name in CAUSES} | {"unmatched": self._causes[None]}
            if self._judge
            else None,
            inflection_error_rate=ratio(inflection.total(), self._matched) if inflected else None,
            inflection=[
                Inflection(lemma=lemma, features=features, gold=gold, predicted=predicted, count=count)
                for (lemma, features, gold, predicted), count in inflection.most_common(self._top)
            ],
            completion=[
                Completion(word=word, missing=self._missing[word], extra=self._extra[word])
                for word, _ in (self._missing + self._extra).most_common(self._top)
            ],
            worst=self._worst.result(inflected),
        )
