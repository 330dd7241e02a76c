"""The features that a word leaves out, where its XPOS or the tree tells them. A feature that is given always stays.

UD says where to look: at a word's subject, its head and its own relation. The treebank says what follows from each,
and a clue counts only if it is nearly always right there.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from imsurreal.grammar.subjects import AUXILIARIES, SUBJECTS, conjunction_of, subject_of
from imsurreal.stages.inflect.whole_words.tags import make_tag
from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

AGREEING = ("Number", "Person", "Gender", "Case")
_OWN_FEATURES = ("NOUN", "PROPN", "PRON", "NUM")  # of these, only the case comes from outside
_LEAST_PRECISION = 0.8  # of a clue, with one miss added
_LEAST_SHARE = 0.3  # of the words of a class that have a feature, for it to be missed in the others
_IMPLIED = 0.97  # the share of an XPOS's words that have a feature which it implies


def _word_class(word: Word) -> str:
    return f"{word.upos} {by_name(word.features).get('VerbForm', '')}"


def _clues(tree: Tree, number: int, word: Word, name: str) -> Iterator[tuple[str, str | None]]:
    """Each clue to a feature of a word, and the value that the other word in it has."""
    start = f"{name} {_word_class(word)}"
    if name == "VerbForm":
        below = [tree.words[each] for each in tree.dependents[number]]
        frame = sorted({each.base_relation for each in below} & {*SUBJECTS, *AUXILIARIES})
        start = f"{name} {word.upos} {by_name(word.features).get('Tense')} {'+'.join(frame)}"
        yield start, None
        yield f"{start} {word.base_relation}", None
        return
    if name == "Case":
        yield f"{start} {word.relation}", None
    if word.upos in _OWN_FEATURES and name != "Case":
        return
    others = {"subject": subject_of(tree, number), "head": tree.heads[number] if number else None}
    for role, other in others.items():
        if other is not None:
            controller, conjunction = tree.words[other], conjunction_of(tree, other)
            value = by_name(controller.features).get(name)
            relation = controller.relation if role == "subject" else word.base_relation
            clue = f"{start} {role} {relation} {value or controller.upos} {conjunction}"
            yield clue, None if conjunction else value
            if controller.upos in ("PRON", "DET") and not value:
                yield f"{clue} {controller.lemma.lower()}", None


def agreement_tables(trees: Iterable[Tree]) -> dict[str, Any]:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    of_other: dict[str, str | None] = {}
    words: Counter[Word] = Counter()
    for tree in trees:
        for number, word in enumerate(tree.words):
            words[Word("_", word.upos, word.xpos, word.features)] += 1
            for name, value in by_name(word.features).items():
                if name in AGREEING or name == "VerbForm":
                    for clue, of_other[clue] in _clues(tree, number, word, name):
                        outcomes[clue][value] += 1
    clues = {}
    for clue, values in sorted(outcomes.items()):
        [(value, count)] = values.most_common(1)
        precision = count / (values.total() + 1)
        if precision >= _LEAST_PRECISION and of_other[clue] in (None, value):
            clues[clue] = [value, round(precision, 3)]
    tags = {f"{word.xpos} {'|'.join(make_tag(word.upos, word.features))}" for word in words if words[word] > 2}
    return {"clues": clues, "expected": _expected(words), "implied": _implied(words), "tags": sorted(tags)}


def _expected(words: Counter[Word]) -> dict[str, list[str]]:
    """For each class of words, the features that it tends to have."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        names = [name for name in by_name(word.features) if name in AGREEING]
        counts[_word_class(word)].update(dict.fromkeys(["", *names], count))
    return {
        word_class: [name for name in AGREEING if names[name] >= _LEAST_SHARE * names[""]]
        for word_class, names in sorted(counts.items())
    }


def _implied(words: Counter[Word]) -> dict[str, list[str]]:
    """For each XPOS, the features that go with it."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        if word.xpos != "_":
            counts[f"{word.upos} {word.xpos}"].update(dict.fromkeys(["", *word.features], count))
    implied = {
        tags: sorted(feature for feature, count in features.items() if feature and count >= _IMPLIED * features[""])
        for tags, features in sorted(counts.items())
        if features[""] > 2
    }
    return {tags: features for tags, features in implied.items() if features}


class Agreement:
    def __init__(self, tables: dict[str, Any]) -> None:
        self._clues: dict[str, tuple[str, float]] = tables["clues"]
        self._expected: dict[str, list[str]] = tables["expected"]
        self._implied: dict[str, list[str]] = tables["implied"]
        self._tags = {*tables["tags"], *(f"_ {tag.partition(' ')[2]}" for tag in tables["tags"])}
        self._verbal = {word_class.split()[0] for word_class in self._expected if len(word_class.split()) > 1}
        self._telling = {tuple(clue.split()[:2]) for clue in self._clues}  # a feature and a UPOS
        self._start = lru_cache(maxsize=4096)(self._from_xpos)

    def completed(self, tree: Tree) -> list[Word]:
        """The tree's words, number for number, with the features that they left out."""
        words = list(tree.words)
        for number, word in enumerate(words):
            features, wanting = self._start(word.upos, word.xpos, word.features)
            if features is not word.features and features != word.features:
                word = words[number] = word._replace(features=features)
            if wanting:
                fuller = self._with(tree, number, word, ["VerbForm"]) if word.upos in self._verbal else word
                fuller = self._with(tree, number, fuller, self._expected.get(_word_class(fuller), []))
                # A treebank may leave a feature out to mean something, as UD 2.3 does for the English plural.
                if fuller is not word and (self._is_attested(fuller) or not self._is_attested(word)):
                    words[number] = fuller
        return words

    def _from_xpos(self, upos: str, xpos: str, features: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
        """The features with those that XPOS implies, unless it is stale; and whether the tree may know of more."""
        given, implied = by_name(features), by_name(tuple(self._implied.get(f"{upos} {xpos}", ())))
        if all(given.get(name, value) == value for name, value in implied.items()):
            features = tuple(sorted({*features, *(f"{name}={value}" for name, value in implied.items())}))
        word, given = Word("_", upos, xpos, features), by_name(features)
        wanted = self._expected.get(_word_class(word), [])
        if upos in _OWN_FEATURES:
            wanted = [name for name in wanted if name == "Case"]
        if upos in self._verbal and features:
            wanted = [*wanted, "VerbForm"]
        return features, any(name not in given for name in wanted)

    def _with(self, tree: Tree, number: int, word: Word, names: list[str]) -> Word:
        added = []
        for name in names:
            if name not in by_name(word.features) and (name == "VerbForm" or (name, word.upos) in self._telling):
                found = [self._clues[clue] for clue, _ in _clues(tree, number, word, name) if clue in self._clues]
                if found:
                    added.append(f"{name}={max(found, key=lambda entry: entry[1])[0]}")
        return word._replace(features=tuple(sorted([*word.features, *added]))) if added else word

    def _is_attested(self, word: Word) -> bool:
        return f"{word.xpos} {'|'.join(make_tag(word.upos, word.features))}" in self._tags
