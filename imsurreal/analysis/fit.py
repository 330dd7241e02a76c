"""Everything in a file that a model does not know."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from imsurreal.inputs.detection import Format
from imsurreal.inputs.reader import read_sentences
from imsurreal.inputs.schemes import SPACY_RELATIONS
from imsurreal.model_file import load_model
from imsurreal.realizer.checking.knowledge import Knowledge, is_common_word
from imsurreal.realizer.checking.signs import SignReader
from imsurreal.realizer.checking.watch import Watch, place_of
from imsurreal.realizer.realizer import Realizer
from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word
from imsurreal.system.files import FilePath

KINDS = ("relation", "feature", "value", "upos", "xpos", "lemma")
_ALIKE = 0.75  # the least ratio, in the sense of difflib, for a name to be suggested


class Unknown(NamedTuple):
    kind: str  # one of KINDS
    name: str
    words: int  # how many have it
    first_line: int


@dataclass(frozen=True)
class Report:
    known: Knowledge
    sentences: int
    words: int
    common_words: int  # those whose lemmas were looked up
    unknown: list[Unknown]  # by kind, and the most frequent first
    misfits: list[str]  # `realize` would warn of the first

    def nearest(self, unknown: Unknown) -> str | None:
        """The known name that was most likely meant."""
        name, known = unknown.name, self.known
        if unknown.kind == "relation":
            closest = SPACY_RELATIONS.get(name, name)
            for candidate in (closest, closest.partition(":")[0]):
                if candidate in known.relations:
                    return candidate
            return _most_alike(name, known.relations)
        if unknown.kind == "value":
            [(feature, value)] = by_name((name,)).items()
            values = [own for pair in known.features if (own := by_name((pair,)).get(feature))]
            alike = _most_alike(value, values)
            return alike and f"{feature}={alike}"
        names = {"feature": _names(known.features), "upos": known.upos, "xpos": known.xpos, "lemma": known.lemmas}
        return _most_alike(name, names[unknown.kind])


def check_file(path: FilePath, model: FilePath = "en", file_format: Format | None = None) -> Report:
    """Read the file as `realize` would, and fail where that would refuse a tree."""
    saved = load_model(model)
    known, realizer = Knowledge(saved), Realizer(saved, str(model))
    read_signs, watch = SignReader(known), Watch(str(model), quiet=True)
    counts, first_lines = Counter[tuple[str, str]](), dict[tuple[str, str], int]()
    sentences = words = common_words = 0
    for sentence in read_sentences(path, file_format):
        with sentence.blamed():
            realizer.admit(sentence.draft)
        watch.see(read_signs(sentence.tree), place_of(sentence))
        sentences += 1
        if sentence.format == "json":  # a sketch that was admitted has nothing unknown
            words += len(sentence.tree)
        for word, line in zip(sentence.words, sentence.parsed.line_numbers):
            if word.added:
                continue
            words += 1
            if known.lemmas and is_common_word(word):
                common_words += 1
            for entry in _unknown_in(word, known):
                counts[entry] += 1
                first_lines.setdefault(entry, line)
    unknown = [Unknown(*entry, count, first_lines[entry]) for entry, count in counts.most_common()]
    unknown.sort(key=lambda each: KINDS.index(each.kind))
    return Report(known, sentences, words, common_words, unknown, list(watch.misfits.values()))


def _unknown_in(word: Word, known: Knowledge) -> Iterator[tuple[str, str]]:
    for kind, name, names in (("relation", word.relation, known.relations), ("upos", word.upos, known.upos)):
        if names and name not in names:
            yield kind, name
    if known.xpos and word.xpos != "_" and word.xpos not in known.xpos:
        yield "xpos", word.xpos
    for pair in word.features if known.features else ():
        if pair not in known.features:
            [feature] = by_name((pair,))
            yield ("value", pair) if feature in _names(known.features) else ("feature", feature)
    if known.lemmas and is_common_word(word) and not known.knows_lemma(word):
        yield "lemma", word.lemma


@cache
def _names(features: frozenset[str]) -> frozenset[str]:
    return frozenset(by_name(tuple(features)))


def _most_alike(name: str, known: Collection[str]) -> str | None:
    by_folded = {each.casefold(): each for each in sorted(known)}
    return next((by_folded[match] for match in get_close_matches(name.casefold(), by_folded, 1, _ALIKE)), None)
