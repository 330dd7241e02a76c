"""The scripts that an unknown word may follow: those of words that end alike, in the same tag or in similar ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, combinations
from typing import Any, NamedTuple

import numpy as np

from imsurreal.grammar.counts import Evidence
from imsurreal.stages.inflect.lexicon import UNCHANGING
from imsurreal.stages.inflect.whole_words.endings import Examples, pooled_scripts, script_chances
from imsurreal.stages.inflect.whole_words.paradigms import Counts
from imsurreal.stages.inflect.whole_words.scripts import COPY, Edit, Script, find_script, script_from_json
from imsurreal.stages.inflect.whole_words.tags import Tag, differing_names, upos_of

LONGEST_ENDING = 6
_SIMILAR_TAGS = 16
_UNKNOWN_OVERLAP = 0.3  # of two tags that differ in a feature of which the treebank has no minimal pair
_MOST_SCRIPTS = 200  # tried for a lemma, beyond those of words that share its last letter
_EXEMPLARY = Evidence(share=0.05)  # of its lemma's uses, for other words to follow a form

# Words of the other shapes follow only their own kind, so a number or an acronym changes only as others have.
WORD, NAME, ACRONYM, NUMBER, SIGN, FOREIGN = SHAPES = ("word", "name", "acronym", "number", "sign", "foreign")


class Guess(NamedTuple):
    script: int
    chance: float  # by the counts alone
    ending: int  # the most final letters that the lemma shares with one that has the script
    lemmas: int  # how many have it in this very tag


def analogy_tables(counts: Counts, shapes: dict[tuple[str, Tag], str], tags: Sequence[Tag], separator: str) -> Any:
    numbers = {tag: number for number, tag in enumerate(tags)}
    scripts: dict[Script, int] = {COPY: 0}
    examples, totals = defaultdict(list), Counter[tuple[str, Tag]]()
    by_tag: dict[Tag, Counter[int]] = defaultdict(Counter)
    for (lemma, tag, _), count in counts.items():
        totals[lemma, tag] += count
    for (lemma, tag, form), count in sorted(counts.items()):
        script = find_script(lemma, form, separator)
        is_slip, fits_no_other = not _EXEMPLARY.shows(count, totals[lemma, tag]), script and script[0].where == "whole"
        if not is_slip and not fits_no_other:
            number = scripts.setdefault(_as_example(script, lemma), len(scripts))
            examples[f"{numbers[tag]} {shapes[lemma, tag]}"].append(f"{number}\t{lemma[-LONGEST_ENDING:]}")
            by_tag[tag][number] += 1
    return {
        "scripts": list(scripts),
        "examples": {key: "\n".join(lines) for key, lines in examples.items()},
        "overlaps": _overlaps(by_tag),
    }


def _as_example(script: Script, lemma: str) -> Script:
    """A word that keeps only its first letter, as *see* does in *saw*, is a model for its compounds alone."""
    if len(script) == 1 and script[0].where == "end" and len(lemma) - len(script[0].old) == 1 < len(script[0].old):
        return (Edit("end", lemma, lemma[0] + script[0].new),)
    return script


def _overlaps(by_tag: dict[Tag, Counter[int]]) -> dict[str, float]:
    """For each part of speech and feature, how far two tags that differ in it alone use the same scripts."""
    groups = defaultdict(list)
    for tag in by_tag:
        groups[upos_of(tag), tag].append(tag)
        for feature in tag:
            groups[upos_of(tag), tuple(each for each in tag if each != feature)].append(tag)
    sums, weights = defaultdict[str, float](float), defaultdict[str, float](float)
    for (upos, _), tags in sorted(groups.items()):
        for one, other in combinations(tags, 2):
            if len(names := differing_names(one, other)) == 1:
                small, large = sorted((by_tag[one], by_tag[other]), key=Counter.total)
                size, key = large.total(), f"{upos} {min(names)}"
                sums[key] += sum(
                    min(count, 2 * large[script] * small.total() / size) for script, count in small.items()
                )
                weights[key] += small.total()
    return {key: round((sums[key] + _UNKNOWN_OVERLAP) / (weights[key] + 1), 3) for key in sorted(sums)}


class _Groups:
    """The groups of examples, one for each tag and shape, in arrays by which a word is compared with all at once."""

    def __init__(self, keys: list[str], tags: Sequence[Tag], overlaps: dict[str, float]) -> None:
        self._keys, self._overlaps = keys, overlaps
        self._shapes = np.array([SHAPES.index(key.split()[1]) for key in keys], int)
        self._numbers = {feature: number for number, feature in enumerate(sorted(set(chain(*tags))), 1)}
        self._names = sorted({feature.partition("=")[0] for feature in self._numbers} | {"UPOS"})
        columns = [self._values(tags[int(key.split()[0])]) for key in keys]
        self._values_by_name = np.array(columns, int).reshape(-1, len(self._names)).T.copy()

    def _values(self, tag: Tag) -> list[int]:
        """For each name, the number of the tag's feature: 0 if it has none, and -1 if that is unknown."""
        numbers = {feature.partition("=")[0]: self._numbers.get(feature, -1) for feature in tag}
        return [numbers.get(name, 0) for name in self._names]

    def similar(self, tag: Tag, shape: str) -> list[tuple[float, str]]:
        """The groups that a word may follow, each with its weight, the heaviest first."""
        upos, differ = upos_of(tag), self._values_by_name != np.array(self._values(tag))[:, None]
        overlaps = np.array([self._overlaps.get(f"{upos} {name}", _UNKNOWN_OVERLAP) for name in self._names])
        weights = np.where(differ, overlaps[:, None], 1.0).prod(axis=0)
        weights[differ[self._names.index("UPOS")]] *= _UNKNOWN_OVERLAP
        is_same = self._shapes == SHAPES.index(shape)
        weights = weights**2 * np.where(is_same, 1, _UNKNOWN_OVERLAP)
        allowed = np.flatnonzero(self._shapes <= SHAPES.index(NAME) if shape in (WORD, NAME) else is_same)
        best = allowed[np.argsort(-weights[allowed], kind="stable")[:_SIMILAR_TAGS]].tolist()
        return [(float(weights[group]), self._keys[group]) for group in best]


class Analogy:
    def __init__(self, tables: dict[str, Any], tags: Sequence[Tag], separator: str) -> None:
        self.scripts = list(map(script_from_json, tables["scripts"]))
        self.numbers = {script: number for number, script in enumerate(self.scripts)}
        self._examples: dict[str, str] = tables["examples"]
        self._separator = separator
        self._indexed = cache(lambda key: Examples(self._examples[key].split("\n")))
        self._sources = lru_cache(maxsize=8192)(_Groups(list(self._examples), tags, tables["overlaps"]).similar)
        self._pooled = lru_cache(maxsize=50_000)(self._pool)
        self.never_changes = lru_cache(maxsize=8192)(self._never_changes)

    def _pool(self, tag: Tag, shape: str, ending: str) -> dict[int, float]:
        sources = [(weight, self._indexed(key)) for weight, key in self._sources(tag, shape)]
        return pooled_scripts(sources, ending, _MOST_SCRIPTS)

    def _never_changes(self, tag: Tag, shape: str) -> bool:
        """Whether words of this tag and shape are written as their lemmas are. A name is judged by names alone."""
        copied = total = 0.0
        for weight, key in self._sources(tag, shape):
            if key.endswith(shape):
                lines = self._examples[key]
                copied += weight * (lines.count("\n0\t") + lines.startswith("0\t"))
                total += weight * (lines.count("\n") + 1)
                if total >= UNCHANGING.uses:
                    break
        return (UNCHANGING if shape in (WORD, NAME) else UNCHANGING._replace(uses=0)).shows(copied, total)

    def bases(self, form: str, tag: Tag, shape: str) -> list[str]:
        """The lemmas that a change of ending would turn into this form."""
        scripts = (self.scripts[number] for number in self._pooled(tag, shape, ""))
        edits = (script[0] for script in scripts if len(script) == 1 and script[0].where == "end")
        return [form.removesuffix(new) + old for _, old, new in edits if new and form.endswith(new)]

    def guesses(self, lemma: str, tag: Tag, shape: str, without: Sequence[tuple[int, int]] = ()) -> dict[str, Guess]:
        """The forms that scripts give. Training leaves out the examples `without`, each a tag and a script."""
        weights = {key: weight for weight, key in self._sources(tag, shape)}
        own: dict[int, float] = {}
        for number, script in without:
            own[script] = own.get(script, 0.0) + weights.get(f"{number} {shape}", 0.0)
        lengths = range(min(len(lemma), LONGEST_ENDING) + 1)
        pools = (self._pooled(tag, shape, lemma[len(lemma) - length :]) for length in lengths)
        exact = [key for key, weight in weights.items() if weight == 1]
        in_tag = self._indexed(exact[0]).scripts if exact else {}
        left_out = [script for number, script in without if f"{number} {shape}" in exact]
        guesses: dict[str, Guess] = {}
        for script, form, chance, ending in script_chances(pools, self.scripts, lemma, self._separator, own):
            if form in guesses:
                guesses[form] = guesses[form]._replace(chance=guesses[form].chance + chance)
            else:
                lemmas = max(0, in_tag.get(script, 0) - left_out.count(script))  # a slip was never among the examples
                guesses[form] = Guess(script, chance, ending, lemmas)
        return guesses
