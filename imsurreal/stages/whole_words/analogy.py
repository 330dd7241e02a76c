"""The scripts that an unknown word may follow: those of words that end alike, in the same tag or in similar ones."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from imsurreal.stages.whole_words.paradigms import Counts
from imsurreal.stages.whole_words.scripts import COPY, Script, apply_script, find_script, script_from_json
from imsurreal.stages.whole_words.tags import Tag, differing_names, upos_of

LONGEST_ENDING = 6
_SIMILAR_TAGS = 16
_UNKNOWN_OVERLAP = 0.3  # of two tags that differ in a feature of which the treebank has no minimal pair
_MOST_SCRIPTS = 200  # tried for a lemma, beyond those of words that share its last letter
_LEAST_LEMMAS = 20  # behind the claim that a tag never changes its lemma
_TOLERATED_CHANGE = 0.02
_SLIP = 0.05  # no other word should follow a form with a smaller share of its lemma's uses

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
        is_slip, fits_no_other = count < _SLIP * totals[lemma, tag], script and script[0].where == "whole"
        if not is_slip and not fits_no_other:
            number = scripts.setdefault(script, len(scripts))
            examples[f"{numbers[tag]} {shapes[lemma, tag]}"].append(f"{number}\t{lemma[-LONGEST_ENDING:]}")
            by_tag[tag][number] += 1
    return {
        "scripts": list(scripts),
        "examples": {key: "\n".join(lines) for key, lines in examples.items()},
        "overlaps": _overlaps(by_tag),
    }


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


class Analogy:
    def __init__(self, tables: dict[str, Any], tags: Sequence[Tag], separator: str) -> None:
        self.scripts = list(map(script_from_json, tables["scripts"]))
        self.numbers = {script: number for number, script in enumerate(self.scripts)}
        self._examples: dict[str, str] = tables["examples"]
        self._overlaps: dict[str, float] = tables["overlaps"]
        self._groups = [(key, tags[int(key.split()[0])], key.split()[1]) for key in self._examples]
        self._separator = separator
        self._overlap = lru_cache(maxsize=8192)(self._overlap_of)
        self._branches = lru_cache(maxsize=50_000)(self._branches_of)
        self._scripts_with = lru_cache(maxsize=100_000)(self._count_scripts)
        self._sources = lru_cache(maxsize=8192)(self._similar)
        self._pooled = lru_cache(maxsize=50_000)(self._pool)
        self.never_changes = lru_cache(maxsize=8192)(self._never_changes)

    def _branches_of(self, key: str, ending: str) -> dict[str, list[str]]:
        """The examples with an ending, by the letter before it. Only the endings that words ask for are sorted out."""
        branches, place = defaultdict(list), -1 - len(ending)
        for line in self._lines(key, ending):
            branches[line[place]].append(line)
        return branches

    def _lines(self, key: str, ending: str) -> list[str]:
        if not ending:
            return self._examples[key].split("\n")
        if not self._scripts_with(key, ending[1:]):
            return []
        return self._branches(key, ending[1:]).get(ending[0], [])

    def _count_scripts(self, key: str, ending: str) -> dict[int, int]:
        """The scripts of one tag and shape whose lemmas have this ending."""
        counts = Counter([line[: line.index("\t")] for line in self._lines(key, ending)])
        return {int(script): count for script, count in counts.items()}

    def _similar(self, tag: Tag, shape: str) -> list[tuple[float, str]]:
        """The groups of examples that a word may follow, each with its weight, the heaviest first."""
        upos, weighted = upos_of(tag), []
        for key, other, other_shape in self._groups:
            if other_shape == shape or (shape in (WORD, NAME) and other_shape in (WORD, NAME)):
                weight = self._overlap(upos, differing_names(tag, other))
                weighted.append((weight**2 * (1 if other_shape == shape else _UNKNOWN_OVERLAP), key))
        weighted.sort(key=lambda entry: -entry[0])
        return weighted[:_SIMILAR_TAGS]

    def _overlap_of(self, upos: str, names: frozenset[str]) -> float:
        """How far two tags that differ in these features use the same scripts."""
        weight = math.prod(self._overlaps.get(f"{upos} {name}", _UNKNOWN_OVERLAP) for name in sorted(names))
        return weight * _UNKNOWN_OVERLAP if "UPOS" in names else weight

    def _pool(self, tag: Tag, shape: str, ending: str) -> dict[int, float]:
        pooled = defaultdict[int, float](float)
        for weight, key in self._sources(tag, shape):
            for script, count in self._scripts_with(key, ending).items():
                pooled[script] += weight * count
        return dict(sorted(pooled.items(), key=lambda item: -item[1])[:_MOST_SCRIPTS])

    def _never_changes(self, tag: Tag, shape: str) -> bool:
        """Whether words of this tag and shape are written as their lemmas are. A name is judged by names alone."""
        copied = total = 0.0
        for weight, key in self._sources(tag, shape):
            if key.endswith(shape):
                lines = self._examples[key]
                copied += weight * (lines.count("\n0\t") + lines.startswith("0\t"))
                total += weight * (lines.count("\n") + 1)
                if total >= _LEAST_LEMMAS:
                    break
        enough = total >= _LEAST_LEMMAS or shape not in (WORD, NAME)
        return enough and total - copied <= _TOLERATED_CHANGE * total

    def bases(self, form: str, tag: Tag, shape: str) -> list[str]:
        """The lemmas that a change of ending would turn into this form."""
        scripts = (self.scripts[number] for number in self._pooled(tag, shape, ""))
        edits = (script[0] for script in scripts if len(script) == 1 and script[0].where == "end")
        return [form.removesuffix(new) + old for _, old, new in edits if new and form.endswith(new)]

    def guesses(self, lemma: str, tag: Tag, shape: str, without: Sequence[tuple[int, int]] = ()) -> dict[str, Guess]:
        """The forms that scripts give. Training leaves out the examples `without`, each a tag and a script."""
        weights = {key: weight for weight, key in self._sources(tag, shape)}
        own = defaultdict[int, float](float)
        for number, script in without:
            own[script] += weights.get(f"{number} {shape}", 0.0)
        forms = {
            script: apply_script(self.scripts[script], lemma, self._separator)
            for script in self._pooled(tag, shape, "")
        }
        chances, endings = dict[int, float](), dict[int, int]()
        for length in range(min(len(lemma), LONGEST_ENDING) + 1):
            counts = {}
            for script, count in self._pooled(tag, shape, lemma[len(lemma) - length :]).items():
                if script not in forms:
                    forms[script] = apply_script(self.scripts[script], lemma, self._separator)
                if forms[script] and count - own.get(script, 0.0) > 1e-9:
                    counts[script] = count - own.get(script, 0.0)
            if not counts:
                break
            # Each longer ending overrules the shorter ones by the weight of its examples.
            total = sum(counts.values()) + (1 if chances else 0)
            chances = {script: (counts.get(script, 0) + chances.get(script, 0)) / total for script in chances | counts}
            endings |= dict.fromkeys(counts, length)
        exact = [key for key, weight in weights.items() if weight == 1]
        in_tag = self._scripts_with(exact[0], "") if exact else {}
        guesses: dict[str, Guess] = {}
        for script, chance in sorted(chances.items(), key=lambda item: -item[1]):
            form = forms[script] or lemma
            if form in guesses:
                guesses[form] = guesses[form]._replace(chance=guesses[form].chance + chance)
            else:
                left_out = sum(script == each and f"{number} {shape}" in exact for number, each in without)
                lemmas = max(0, in_tag.get(script, 0) - left_out)  # a slip was never among the examples
                guesses[form] = Guess(script, chance, endings[script], lemmas)
        return guesses
