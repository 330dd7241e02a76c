"""A form that no source has, from the lemma's other forms: *vista* follows from *visto*, and not from *vedere*.

The lemmas that have two tags show how the form in one turns into the form in the other. So do all pairs of tags that
differ in the same few features, which lets a rare tag borrow from the whole paradigm.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from imsurreal.grammar.counts import Evidence
from imsurreal.stages.inflect.whole_words.analogy import Analogy, Guess
from imsurreal.stages.inflect.whole_words.endings import Examples, apply_script, pooled_scripts, script_chances
from imsurreal.stages.inflect.whole_words.paradigms import Entry, Paradigms
from imsurreal.stages.inflect.whole_words.scripts import Script, find_script
from imsurreal.stages.inflect.whole_words.tags import Tag, differing_names, upos_of
from imsurreal.syntax.spelling import shared_length

Chances = dict[str, float]  # by form

_LONGEST_ENDING = 4
_LONGEST_BEGINNING = 3
_MOST_SCRIPTS = 30
_MOST_SOURCES = 6  # of the lemma's known forms
_MOST_FORMS = 8
_NEAR = 2  # the features in which two tags may differ, for other pairs that differ so to count
_BORROWED = 0.3  # the weight of such a pair's example
_MOST_HUBS = 2
_SHARPNESS = 4  # a source counts as its confidence to this power
_OF_THE_LEMMA = 0.5  # the weight of the lemma itself as a source, which does not show how a stem changes
_SURE = Evidence(0.9, uses=7)  # a guess that needs no second opinion, unless a known form has another stem
_SLIGHT = 0.02


class Derivation:
    def __init__(self, paradigms: Paradigms, analogy: Analogy) -> None:
        self._paradigms, self._analogy = paradigms, analogy
        self._scripts: list[Script] = []
        self._numbers: dict[Script, int] = {}
        self._lines = lru_cache(maxsize=50_000)(self._lines_of)
        self._examples = lru_cache(maxsize=20_000)(self._examples_of)
        self._alike = lru_cache(maxsize=4096)(self._examples_alike)
        self._pool = lru_cache(maxsize=50_000)(self._pool_of)
        self._hubs = lru_cache(maxsize=4096)(self._hubs_of)
        self._prefixed = lru_cache(maxsize=4096)(self._prefixed_in)
        self._shared = lru_cache(maxsize=50_000)(lambda one, other: len(self._in(one).keys() & self._in(other).keys()))

    @cached_property
    def _forms(self) -> dict[Tag, dict[str, str]]:
        """By tag and lemma, the treebank's usual form."""
        forms: dict[Tag, dict[str, str]] = defaultdict(dict)
        for lemma, entry in self._paradigms.attested():
            forms[self._paradigms.tags[entry.tag]].setdefault(lemma, entry.form)
        return dict(forms)

    @cached_property
    def _of_class(self) -> dict[str, list[Tag]]:
        tags = defaultdict(list)
        for tag in sorted(self._forms):
            tags[upos_of(tag)].append(tag)
        return tags

    def _in(self, tag: Tag) -> Mapping[str, str]:
        return self._forms.get(tag, {})

    def chances(
        self,
        lemma: str,
        tag: Tag,
        shape: str,
        entries: Sequence[Entry],
        guesses: dict[str, Guess],
        without: Sequence[tuple[int, int]] = (),
    ) -> Chances:
        """The likeliest forms first, by the lemma's `entries` and by the `guesses` that analogy gave `without` some."""
        tags = self._paradigms.tags
        known = {tags[entry.tag]: entry.form for entry in reversed(entries) if upos_of(tags[entry.tag]) == upos_of(tag)}
        known.pop(tag, None)
        own = self._by_beginning(lemma, tag, guesses)
        best = max(own, key=own.__getitem__, default=lemma)
        stem = lemma[: shared_length(lemma, best)]
        is_sure = best in guesses and _SURE.shows(own[best] * guesses[best].lemmas, guesses[best].lemmas)
        if is_sure and all(stem in form for form in known.values()):
            return _likeliest(own)
        opinions = [_opinion(own, _OF_THE_LEMMA), *self._opinions(lemma, tag, known)]
        for hub in self._hubs(tag):
            if hub not in known:
                guessed = self._by_beginning(lemma, hub, self._analogy.guesses(lemma, hub, shape, without))
                forms = _mixed([_opinion(guessed, _OF_THE_LEMMA), *self._opinions(lemma, hub, known)])
                opinions.append(self._through(lemma, hub, tag, forms))
        return _mixed(opinions)

    def _opinions(self, lemma: str, tag: Tag, known: Mapping[Tag, str]) -> Iterator[tuple[float, Chances]]:
        def remoteness(source: Tag) -> tuple[int, int]:
            return min(len(differing_names(source, tag)), _NEAR + 1), -self._shared(source, tag)

        for source in sorted(known, key=remoteness)[:_MOST_SOURCES]:
            if known[source] != lemma:
                yield _opinion(self._derived(lemma, known[source], source, tag))

    def _through(self, lemma: str, hub: Tag, tag: Tag, forms: Chances) -> tuple[float, Chances]:
        chances: Chances = defaultdict(float)
        for form in list(forms)[:2]:
            for derived, chance in self._derived(lemma, form, hub, tag).items():
                chances[derived] += forms[form] * chance
        return _opinion(chances)

    def _derived(self, lemma: str, form: str, source: Tag, tag: Tag) -> Chances:
        """What the form in one tag becomes in another. The chances add up to less where the examples are few."""
        lengths = range(min(len(form), _LONGEST_ENDING) + 1)
        pools = [self._pool(source, tag, form[len(form) - length :]) for length in lengths]
        own = {}
        if lemma in self._in(source) and lemma in self._in(tag):  # so only in training, which must not see the answer
            script = self._number(find_script(self._in(source)[lemma], self._in(tag)[lemma]))
            own[script] = 1 + _BORROWED * (len(differing_names(source, tag)) <= _NEAR)
        found = script_chances(pools, self._scripts, form, "", own)
        support = sum(pools[min(1, len(form))].get(script, 0) - own.get(script, 0) for script, *_ in found)
        chances: Chances = defaultdict(float)
        for _, derived, chance, _ in found:
            chances[derived] += chance * (max(support, 0) + _BORROWED) / (max(support, 0) + 1)
        return chances

    def _pool_of(self, source: Tag, tag: Tag, ending: str) -> dict[int, float]:
        examples = [(1.0, self._examples(source, tag))]
        if len(differing_names(source, tag)) <= _NEAR:
            lost, gained = frozenset(source) - frozenset(tag), frozenset(tag) - frozenset(source)
            examples.append((_BORROWED, self._alike(upos_of(tag), lost, gained)))
        return pooled_scripts(examples, ending, _MOST_SCRIPTS)

    def _number(self, script: Script) -> int:
        if script not in self._numbers:
            self._numbers[script] = len(self._scripts)
            self._scripts.append(script)
        return self._numbers[script]

    def _lines_of(self, source: Tag, tag: Tag) -> list[str]:
        before, after = self._in(source), self._in(tag)
        pairs = [(before[lemma], after[lemma]) for lemma in sorted(before.keys() & after.keys())]
        return [f"{self._number(find_script(old, new))}\t{old[-_LONGEST_ENDING:]}" for old, new in pairs]

    def _examples_of(self, source: Tag, tag: Tag) -> Examples:
        return Examples(self._lines(source, tag))

    def _examples_alike(self, upos: str, lost: frozenset[str], gained: frozenset[str]) -> Examples:
        sources = [tag for tag in self._of_class[upos] if lost.issubset(tag) and gained.isdisjoint(tag)]
        pairs = [(source, tuple(sorted(gained.union(source) - lost))) for source in sources]
        return Examples([line for source, tag in pairs if tag in self._forms for line in self._lines(source, tag)])

    def _hubs_of(self, tag: Tag) -> list[Tag]:
        """The tags near this one that have far more lemmas, so that a form is better guessed there."""
        least = 2 * len(self._in(tag))
        larger = [other for other in self._of_class[upos_of(tag)] if len(self._forms[other]) > least]
        steps = {other: count for other in larger if (count := len(differing_names(tag, other))) <= _NEAR}
        return sorted(steps, key=lambda other: -len(self._in(other)) / steps[other] ** 2)[:_MOST_HUBS]

    def _prefixed_in(self, tag: Tag) -> tuple[Counter[str], Counter[str]]:
        """By a lemma's first letters: the lemmas in this tag, and those of them whose form has a prefix."""
        lemmas, prefixed = Counter[str](), Counter[str]()
        for lemma, form in self._in(tag).items():
            lemmas.update(_beginnings(lemma))
            prefixed.update(_beginnings(lemma) if _has_prefix(find_script(lemma, form)) else ())
        return lemmas, prefixed

    def _by_beginning(self, lemma: str, tag: Tag, guesses: dict[str, Guess]) -> Chances:
        """The guesses' chances. A prefix is lost as far as the lemmas that begin like this one do without it."""
        chances: Chances = defaultdict(float)
        for form, guess in guesses.items():
            if guess.chance < _SLIGHT and chances:
                continue
            script = self._analogy.scripts[guess.script]
            kept = self._prefix_kept(lemma, tag) if _has_prefix(script) else 1.0
            chances[form] += guess.chance * kept
            if kept < 1:
                chances[apply_script(script[:-1], lemma) or lemma] += guess.chance * (1 - kept)
        return chances

    def _prefix_kept(self, lemma: str, tag: Tag) -> float:
        (lemmas, prefixed), form = self._prefixed(tag), self._in(tag).get(lemma)
        is_own, is_own_prefixed = form is not None, form is not None and _has_prefix(find_script(lemma, form))
        share = overall = (prefixed[""] - is_own_prefixed + 1) / (lemmas[""] - is_own + 1)
        for beginning in _beginnings(lemma)[2:]:
            share = (prefixed[beginning] - is_own_prefixed + share) / (lemmas[beginning] - is_own + 1)
        return min(1.0, share / overall)


def _beginnings(lemma: str) -> list[str]:
    return [lemma[:length] for length in range(min(len(lemma), _LONGEST_BEGINNING) + 1)]


def _has_prefix(script: Script) -> bool:
    return bool(script) and script[-1].where == "start" and not script[-1].old


def _opinion(chances: Chances, weight: float = 1.0) -> tuple[float, Chances]:
    return weight * max(chances.values(), default=0.0) ** _SHARPNESS, chances


def _mixed(opinions: Sequence[tuple[float, Chances]]) -> Chances:
    total = sum(weight for weight, _ in opinions) or 1.0
    mixed: Chances = defaultdict(float)
    for weight, chances in opinions:
        for form, chance in chances.items():
            mixed[form] += weight * chance / total
    return _likeliest(mixed)


def _likeliest(chances: Chances) -> Chances:
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)[:_MOST_FORMS]
    return {form: chances[form] for form in ranked if chances[form] >= _SLIGHT}
