"""The known forms of each lemma, from the treebank and from dictionaries, and which of them fit a tag.

Tags seldom match exactly: annotators differ, and so do dictionaries. Two tags stand for each other as far as the
lemmas that have both show the same form in them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from imsurreal.grammar.counts import Evidence
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.stages.inflect.whole_words.tags import Tag, difference, marked_features, upos_of
from imsurreal.syntax.features import by_name
from imsurreal.syntax.spelling import shared_length

_COMPARABLE = Evidence(uses=3)  # the lemmas behind a figure for two tags
_OF_THE_CLASS = Evidence(share=0.001, uses=1)  # of its lemmas; a feature that fewer have is a slip
_ALIKE = 0.8  # the share of lemmas with one form in two tags, for a tag to stand for the other
_ALIKE_DESPITE_CONFLICT = 0.97
_EQUIVALENT = 0.98
NO_SLIP = Evidence(uses=3)  # a form with fewer uses yields to a dictionary, and to a rule of the language
_FIRST_LISTED = 1.5  # the votes of a dictionary's first form
_ALSO_LISTED = 0.01
_UNMARKED = Evidence(share=0.15, uses=100)  # of a tag's lemmas, those whose form varies
_INHERENT = Evidence(share=0.97, uses=3)  # of a lemma's uses, those that have a feature
_OPEN_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")


class Entry(NamedTuple):
    tag: int
    form: str
    uses: int  # in the treebank; 0 for a dictionary's entry


Counts = Mapping[tuple[str, Tag, str], int]  # of a lemma, tag and form


def paradigm_tables(counts: Counts) -> dict[str, Any]:
    tag_counts = Counter(tag for _, tag, _ in counts)
    tags = sorted(tag_counts)
    numbers = {tag: number for number, tag in enumerate(tags)}
    entries = defaultdict(list)
    for (lemma, tag, form), count in sorted(counts.items(), key=lambda item: (item[0][:2], -item[1], item[0][2])):
        entries[lemma].append(Entry(numbers[tag], form, count))
    tables: dict[str, Any] = {
        "tags": [["|".join(tag), tag_counts[tag]] for tag in tags],
        "attested": {lemma: _packed(lemma, own) for lemma, own in entries.items()},
        "listed": {},
        "patterns": [],
        "doubt": _doubts(entries, len(tags)),
    }
    return tables | {"alike": _likeness(Paradigms(tables | {"alike": {}}), entries)}


def with_listed(tables: dict[str, Any], listed: Iterable[tuple[str, Tag, str]]) -> dict[str, Any]:
    """The tables with a dictionary's entries. Lemmas that inflect alike share one pattern, which keeps it small."""
    tags = [list(entry) for entry in tables["tags"]]
    numbers = {_parsed(tag): number for number, (tag, _) in enumerate(tags)}
    entries = defaultdict(list)
    for lemma, tag, form in dict.fromkeys(listed):
        if tag not in numbers:
            numbers[tag] = len(tags)
            tags.append(["|".join(tag), 0])
        entries[lemma].append(Entry(numbers[tag], form, 0))
    patterns: dict[str, int] = {}
    lemmas = {
        lemma: patterns.setdefault(_packed(lemma, sorted(own, key=lambda entry: entry.tag)), len(patterns))
        for lemma, own in sorted(entries.items())
    }
    tables = tables | {"tags": tags, "listed": lemmas, "patterns": list(patterns)}
    tables["attested"] = tables["attested"] | _under_base_lemmas(Paradigms(tables), entries)
    return tables | {"alike": _likeness(Paradigms(tables), tables["attested"])}


def _under_base_lemmas(paradigms: "Paradigms", listed: Mapping[str, Sequence[Entry]]) -> dict[str, str]:
    """A treebank that gives *people* itself as its lemma still shows which plural of *person* its writers use."""
    attested = {}
    for lemma, own in listed.items():
        cells = {(entry.tag, entry.form) for entry in own if entry.form != lemma}
        found = [
            entry
            for form in sorted({form for _, form in cells})
            for entry in paradigms.entries(form)
            if entry.uses and entry.form == form and (entry.tag, form) in cells
        ]
        if found:
            uses = Counter[tuple[int, str]]()
            for entry in [*found, *paradigms.entries(lemma)]:
                uses[entry.tag, entry.form] += entry.uses
            merged = [Entry(tag, form, count) for (tag, form), count in uses.items() if count]
            attested[lemma] = _packed(lemma, sorted(merged, key=lambda entry: (entry.tag, -entry.uses)))
    return attested


def _parsed(tag: str) -> Tag:
    return tuple(tag.split("|")) if tag else ()


def _packed(lemma: str, entries: Iterable[Entry]) -> str:
    """A line for each entry: the tag, the uses, how many letters to cut from the lemma, and what to add."""
    lines = []
    for tag, form, uses in entries:
        kept = shared_length(lemma, form)
        lines.append(f"{tag}\t{uses}\t{len(lemma) - kept}\t{form[kept:]}")
    return "\n".join(lines)


@lru_cache(maxsize=4096)
def _unpacked(packed: str) -> tuple[tuple[int, int, int, str], ...]:
    """Many lemmas have the very same lines."""
    rows = [line.split("\t", 3) for line in packed.split("\n")] if packed else []
    return tuple([(int(tag), int(uses), int(cut), added) for tag, uses, cut, added in rows])


def _doubts(entries: Mapping[str, Sequence[Entry]], size: int) -> list[float]:
    """For each tag, the chance that two uses of one lemma differ in form, averaged over the lemmas that recur."""
    chances: list[list[float]] = [[] for _ in range(size)]
    for own in entries.values():
        uses = defaultdict(list)
        for entry in own:
            uses[entry.tag].append(entry.uses)
        for tag, counts in uses.items():
            if (total := sum(counts)) > 1:
                chances[tag].append(1 - sum(count * (count - 1) for count in counts) / (total * (total - 1)))
    overall = sum(map(sum, chances)) / (sum(map(len, chances)) + 1)
    return [round((sum(each) + overall) / (len(each) + 1), 4) for each in chances]


def _likeness(paradigms: "Paradigms", lemmas: Iterable[str]) -> dict[str, str]:
    """For each tag, the others that enough lemmas have too, each with the percentage that have one form in both."""
    both, same = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for lemma in lemmas:
        usual: dict[int, str] = {}
        for entry in paradigms.entries(lemma):
            usual.setdefault(entry.tag, entry.form)
        both.update(product(usual, usual))
        by_form = defaultdict(list)
        for tag, form in usual.items():
            by_form[form].append(tag)
        for tags in by_form.values():
            same.update(product(tags, tags))
    rows = defaultdict(list)
    for (tag, other), count in sorted(both.items()):
        if _COMPARABLE.shows(same[tag, other], count) and tag != other:
            rows[str(tag)].append(f"{other} {round(100 * same[tag, other] / count)}")
    return {tag: " ".join(row) for tag, row in rows.items()}


class Paradigms:
    def __init__(self, tables: dict[str, Any]) -> None:
        self._tables = tables
        self.tags: list[Tag] = [_parsed(tag) for tag, _ in tables["tags"]]
        self._numbers = {tag: number for number, tag in enumerate(self.tags)}
        self._lemma_counts: list[int] = [count for _, count in tables["tags"]]
        self._known_features = {feature for tag in self.tags for feature in tag}
        self._known_names = {feature.partition("=")[0] for feature in self._known_features}
        self.has_dictionary = bool(tables["listed"])
        self.entries = lru_cache(CACHED_WORDS)(self._entries)
        self._with_feature = lru_cache(1024)(self._find_with_feature)
        self.nearest = lru_cache(maxsize=8192)(self._nearest)
        self.as_known = lru_cache(maxsize=8192)(self._as_known)
        self._alike = lru_cache(maxsize=None)(self._alike_row)
        self.doubt = lru_cache(maxsize=8192)(self._doubt)
        self._rank = lru_cache(maxsize=100_000)(self._rank_of)

    def _entries(self, lemma: str) -> list[Entry]:
        """The treebank's entries, the most used first within a tag, and then the dictionary's."""
        pattern = self._tables["listed"].get(lemma)
        rows = _unpacked(self._tables["attested"].get(lemma, ""))
        if pattern is not None:
            rows += _unpacked(self._tables["patterns"][pattern])
        return [Entry(tag, lemma[: len(lemma) - cut] + added, uses) for tag, uses, cut, added in rows]

    def attested(self) -> Iterator[tuple[str, Entry]]:
        """Every entry of the treebank, with its lemma."""
        for lemma, packed in self._tables["attested"].items():
            for tag, uses, cut, added in _unpacked(packed):
                yield lemma, Entry(tag, lemma[: len(lemma) - cut] + added, uses)

    def _as_known(self, tag: Tag) -> Tag:
        """The tag without the features that no known form has a word for."""
        return tuple(feature for feature in tag if feature.partition("=")[0] in self._known_names)

    def _nearest(self, tag: Tag, *, attested: bool = False) -> int:
        """The known tag that is most like this one; of several, the one with most lemmas."""

        number = self._numbers.get(tag)
        if number is not None and (self._lemma_counts[number] or not attested):
            return number

        def distance(number: int) -> float:
            conflicts, missing, extra = difference(tag, self.tags[number])
            other_class = upos_of(self.tags[number]) != upos_of(tag)
            if not conflicts + missing + extra:
                return -math.inf
            return 8 * (conflicts + other_class) + 3 * missing + extra - math.log1p(self._lemma_counts[number]) / 2

        return min((number for number, count in enumerate(self._lemma_counts) if count or not attested), key=distance)

    def knows_class(self, tag: Tag) -> bool:
        return f"UPOS={upos_of(tag)}" in self._known_features

    def has_feature(self, lemma: str, upos: str, feature: str) -> bool:
        """Whether the lemma has the feature, or a dictionary gives it to its class, or enough of the class have it."""
        having, is_usual = self._with_feature(upos, feature)
        return is_usual or (upos not in _OPEN_CLASSES and any(entry.tag in having for entry in self.entries(lemma)))

    def _find_with_feature(self, upos: str, feature: str) -> tuple[set[int], bool]:
        """The tags of the class that have it, and whether any lemma of the class may."""
        in_class = {number for number, tag in enumerate(self.tags) if upos in (upos_of(tag), "_")}
        having = {number for number in in_class if feature in self.tags[number]}
        counts, total = [self._lemma_counts[n] for n in having], sum(self._lemma_counts[n] for n in in_class)
        return having, 0 in counts or _OF_THE_CLASS.shows(sum(counts), total)

    def inherent(self, lemma: str, upos: str) -> dict[str, str]:
        """The features that nearly all the treebank's uses of the lemma have."""
        uses, total = Counter[str](), 0
        for entry in self.entries(lemma):
            if upos_of(tag := self.tags[entry.tag]) == upos and entry.uses:
                uses.update(dict.fromkeys(tag, entry.uses))
                total += entry.uses
        del uses[f"UPOS={upos}"]
        return by_name(tuple(feature for feature, count in uses.items() if _INHERENT.shows(count, total)))

    def _doubt(self, tag: Tag) -> float:
        """How often one lemma has two forms in this tag. It is high where the features leave much to the context."""
        return self._tables["doubt"][self.nearest(tag, attested=True)]

    def is_unmarked(self, tag: Tag) -> bool:
        """Whether many lemmas have several forms in this tag, as where a treebank gives its verbs no features."""
        number = self.nearest(tag, attested=True)
        lemmas = self._lemma_counts[number]
        return _UNMARKED.shows(self._tables["doubt"][number] * lemmas, lemmas)

    def _alike_row(self, tag: int) -> dict[int, float]:
        numbers = list(map(int, self._tables["alike"].get(str(tag), "").split()))
        return {other: percent / 100 for other, percent in zip(numbers[::2], numbers[1::2])} | {tag: 1.0}

    def likeness(self, tag: Tag, other: int) -> float | None:
        """The share of lemmas that have one form in both tags; None if too few have both."""
        return self._alike(self.nearest(tag)).get(other)

    def equivalents(self, tag: Tag) -> list[tuple[str, ...]]:
        """The features of the known tags in which nearly every lemma has the form that it has in this one."""
        alike = [self.tags[other] for other, share in self._alike(self.nearest(tag)).items() if share >= _EQUIVALENT]
        fitting = [other for other in alike if not difference(tag, other).conflicts]
        return [tuple(feature for feature in other if not feature.startswith("UPOS=")) for other in fitting]

    def _rank_of(self, tag: Tag, other: int, listed: bool) -> tuple[float, ...] | None:
        """How well an entry's tag stands for the wanted one, lower being better; None if it does not."""
        conflicts, missing, extra = difference(tag, self.tags[other])
        if not marked_features(self.tags[other]) <= marked_features(tag):
            return None
        likeness = self.likeness(tag, other)
        if conflicts:
            fits = likeness is not None and likeness >= _ALIKE_DESPITE_CONFLICT
            fits = fits and difference(tag, self.tags[self.nearest(tag)]).conflicts == 0
        elif likeness is None:
            fits = listed or not missing or upos_of(tag) not in _OPEN_CLASSES
        else:
            fits = likeness >= _ALIKE or not missing + extra
        return (conflicts, missing, -round(likeness or 1, 1), extra) if fits else None

    def fitting_forms(self, tag: Tag, entries: Sequence[Entry]) -> set[str]:
        rank = self._rank
        return {form for other, form, uses in entries if rank(tag, other, not uses)}

    def votes(self, tag: Tag, entries: Sequence[Entry]) -> Counter[str]:
        """The forms of those entries that fit the tag best, each with the weight behind it."""
        ranked = [(rank, entry) for entry in entries if (rank := self._rank(tag, entry.tag, not entry.uses))]
        votes: Counter[str] = Counter()
        if not ranked:
            return votes
        best = min(rank for rank, _ in ranked)
        for rank, entry in ranked:
            if rank == best and entry.uses:
                votes[entry.form] += entry.uses
        listed = sorted(
            (pair for pair in ranked if not pair[1].uses and pair[0][0] <= best[0]), key=lambda pair: pair[0]
        )
        forms = list(dict.fromkeys(entry.form for rank, entry in listed if rank == listed[0][0]))
        if forms:
            possible = {entry.form for _, entry in listed}
            votes = Counter(
                {form: uses for form, uses in votes.items() if NO_SLIP.shows(uses, uses) or form in possible}
            )
        if forms and votes.keys().isdisjoint(forms):  # the treebank's choice among a dictionary's forms stands
            votes[forms[0]] += _FIRST_LISTED  # type: ignore[assignment]
        for form in forms:
            votes[form] += _ALSO_LISTED  # type: ignore[assignment]
        return votes
