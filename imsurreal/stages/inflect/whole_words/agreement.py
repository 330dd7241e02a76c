"""The features that a word leaves out, where its XPOS or the tree tells them. A feature that is given always stays.

The clues are what a word agrees with, its head and its own relation. The treebank says what follows from each,
and a clue counts only if it is nearly always right there.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from imsurreal.grammar.agreement import AGREEING, agreement_of, conjunction_of
from imsurreal.grammar.counts import Evidence
from imsurreal.languages.base import Language
from imsurreal.stages.inflect.whole_words.tags import make_tag
from imsurreal.syntax.features import as_features, by_name
from imsurreal.syntax.phrase import Phrase, phrases_of
from imsurreal.syntax.subjects import AUXILIARIES, NOMINALS, SUBJECTS
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_FILLED = AGREEING[:4]
_OWN_FEATURES = (*NOMINALS, "NUM")  # of these, only the case comes from outside
_RELIABLE = Evidence(share=0.8, misses=1)  # of a clue
_EXPECTED = Evidence(share=0.3)  # of the words of a class that have a feature, for it to be missed in the others
_IMPLIED = Evidence(share=0.97, uses=3)  # of an XPOS's words that have a feature which it implies
_ATTESTED = Evidence(uses=3)  # of a tag
_SUBJECT = "subject"  # in the name of a clue

_Clue = tuple[str, str, str | None]  # a feature, a clue to it, and the value that the other word in the clue has


def _word_class(upos: str, features: Mapping[str, str]) -> str:
    return f"{upos} {features.get('VerbForm', '')}"


def _full_tag(word: Word) -> str:
    return f"{word.xpos} {'|'.join(make_tag(word.upos, word.features))}"


def _clues(word: Phrase, own: Mapping[str, str], names: Iterable[str], language: Language) -> Iterator[_Clue]:
    """To these features of a word, which has `own` so far."""
    agreement = None if word.upos in _OWN_FEATURES else agreement_of(word, language)
    for name in names:
        if name == "VerbForm":
            frame = sorted({each.base for each in word.all(*SUBJECTS, *AUXILIARIES)})
            start = f"{name} {word.upos} {own.get('Tense')} {'+'.join(frame)}"
            yield from ((name, start, None), (name, f"{start} {word.base}", None))
            continue
        start, others = f"{name} {_word_class(word.upos, own)}", []
        if name == "Case":
            yield name, f"{start} {word.relation}", None
        if agreement and not agreement.is_attribute:
            other = agreement.controller
            others.append((f"{_SUBJECT} {other.relation}", other, agreement.features.get(name), agreement.conjunction))
        if word.head and (name == "Case" or word.upos not in _OWN_FEATURES):  # as a conjunct or an apposition may
            others.append((f"head {word.base}", word.head, word.head.features.get(name), conjunction_of(word.head)))
        for role, other, value, conjunction in others:
            clue = f"{start} {role} {value or other.upos} {conjunction}"
            yield name, clue, None if conjunction else value
            if other.upos in ("PRON", "DET") and not value:
                yield name, f"{clue} {other.key}", None


def agreement_tables(trees: Iterable[Tree], language: Language) -> dict[str, Any]:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    of_other: dict[str, str | None] = {}
    words: Counter[Word] = Counter()
    for tree in trees:
        words.update(Word("_", word.upos, word.xpos, word.features) for word in tree.words)
        for word in phrases_of(tree):
            names = [name for name in (*_FILLED, "VerbForm") if name in word.features]
            for name, clue, of_other[clue] in _clues(word, word.features, names, language):
                outcomes[clue][word.features[name]] += 1
    clues = {}
    for clue, values in sorted(outcomes.items()):
        if (value := _RELIABLE.verdict(values)) and of_other[clue] in (None, value):
            clues[clue] = [value, round(values[value] / (values.total() + _RELIABLE.misses), 3)]
    tags = {_full_tag(word) for word, count in words.items() if _ATTESTED.shows(count, count)}
    return {"clues": clues, "expected": _expected(words), "implied": _implied(words), "tags": sorted(tags)}


def _expected(words: Counter[Word]) -> dict[str, list[str]]:
    """For each class of words, the features that it tends to have."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        names = [name for name in by_name(word.features) if name in _FILLED]
        counts[_word_class(word.upos, by_name(word.features))].update(dict.fromkeys(["", *names], count))
    return {
        word_class: [name for name in _FILLED if _EXPECTED.shows(names[name], names[""])]
        for word_class, names in sorted(counts.items())
    }


def _implied(words: Counter[Word]) -> dict[str, list[str]]:
    """For each XPOS, the features that go with it."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        if word.xpos != "_":
            counts[f"{word.upos} {word.xpos}"].update(dict.fromkeys(["", *word.features], count))
    implied = {
        tags: sorted(feature for feature, count in features.items() if feature and _IMPLIED.shows(count, features[""]))
        for tags, features in sorted(counts.items())
    }
    return {tags: features for tags, features in implied.items() if features}


def with_persons(tree: Tree, as_subject: Callable[[Word], Mapping[str, str]]) -> Tree:
    """A subject pronoun that leaves out its person or number takes the features of its lemma: no *they is*."""
    fuller = {}
    for number, word in enumerate(tree.words):
        if word.upos == "PRON" and word.base_relation in ("nsubj", "A1") and "Person" in (usual := as_subject(word)):
            given = by_name(word.features)
            if "Person" not in given or ("Number" in usual and "Number" not in given):
                fuller[number] = word._replace(features=as_features({**usual, **given}))
    return tree.with_words(fuller.get(number, word) for number, word in enumerate(tree.words)) if fuller else tree


class Agreement:
    def __init__(self, tables: dict[str, Any], language: Language) -> None:
        self._language = language
        self._clues: dict[str, tuple[str, float]] = tables["clues"]
        self._expected: dict[str, list[str]] = tables["expected"]
        self._implied: dict[str, list[str]] = tables["implied"]
        self._tags = {*tables["tags"], *(f"_ {tag.partition(' ')[2]}" for tag in tables["tags"])}
        self._verbal = {word_class.split()[0] for word_class in self._expected if len(word_class.split()) > 1}
        self._telling = {tuple(clue.split()[:2]) for clue in self._clues}  # a feature and a UPOS
        self._start = lru_cache(maxsize=4096)(self._from_xpos)

    def completed(self, tree: Tree) -> list[Word]:
        """The tree's words, number for number, with the features that they left out."""
        words, phrases = list(tree.words), list[Phrase]()
        if tree.pins.domains:  # an expanded sketch has them all
            return words
        for number, word in enumerate(words):
            features, wanting = self._start(word.upos, word.xpos, word.features)
            if features is not word.features and features != word.features:
                word = words[number] = word._replace(features=features)
            if wanting:
                phrase = (phrases := phrases or phrases_of(tree))[number]
                fuller = self._with(phrase, word, ["VerbForm"]) if word.upos in self._verbal else word
                expected = self._expected.get(_word_class(word.upos, by_name(fuller.features)), [])
                fuller = self._with(phrase, fuller, expected)
                # A treebank may leave a feature out to mean something, as UD 2.3 does for the English plural.
                if fuller is not word and (_full_tag(fuller) in self._tags or _full_tag(word) not in self._tags):
                    words[number] = fuller
        return words

    def _from_xpos(self, upos: str, xpos: str, features: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
        """The features with those that XPOS implies, unless it is stale; and whether the tree may know of more."""
        given, implied = by_name(features), by_name(tuple(self._implied.get(f"{upos} {xpos}", ())))
        if all(given.get(name, value) == value for name, value in implied.items()):
            features = as_features(given := given | implied)
        wanted = self._expected.get(_word_class(upos, given), [])
        if upos in _OWN_FEATURES:
            wanted = [name for name in wanted if name == "Case"]
        if upos in self._verbal and features:
            wanted = [*wanted, "VerbForm"]
        return features, any(
            name not in given and (name == "VerbForm" or (name, upos) in self._telling) for name in wanted
        )

    def _with(self, phrase: Phrase, word: Word, names: list[str]) -> Word:
        own = by_name(word.features)
        names = [name for name in names if name not in own and (name, word.upos) in self._telling]
        clues: dict[str, list[str]] = defaultdict(list)
        for name, clue, _ in _clues(phrase, own, names, self._language):
            if clue in self._clues:
                clues[name].append(clue)
        filled = {name: self._clues[max(found, key=self._strength)][0] for name, found in clues.items()}
        # A treebank has too few conjoined subjects, and too many slips on them, to show that they are plural.
        if "Number" in names and "Number" not in filled and (agreement := agreement_of(phrase, self._language)):
            filled |= {"Number": "Plur"} if agreement.conjunction and agreement.features.get("Number") == "Plur" else {}
        return word._replace(features=as_features(own | filled)) if filled else word

    def _strength(self, clue: str) -> tuple[bool, float]:
        """Any clue of the subject beats the head's, which is sure only because most verbs are of the third person."""
        return _SUBJECT in clue, self._clues[clue][1]
