"""Dictionaries of known forms: rows of lemma, form and UD features; UniMorph files; and lists of words."""

import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.features import check_feature
from imsurreal.formats.rows import one_line
from imsurreal.formats.unimorph import UNTRANSLATED, from_unimorph
from imsurreal.syntax.features import by_name, split_features
from imsurreal.syntax.word import UPOS_TAGS, Word
from imsurreal.system.files import FilePath, display_name, read_lines

logger = logging.getLogger(__name__)

_QUOTED = re.compile(r'"([^"]|"")*"')
_SEVERAL_CELLS = re.compile(r"[ ,;].*[ ,;]|=|[^\W\d][,;]\w")  # a word may hold one space, and a number a comma
_COLUMNS = "lemma, form, features and an optional UPOS, separated by tabs"
_PHRASE = "a form of several words"
_HEADER = ["lemma", "form"]
_KIN = {"AUX": "VERB"}  # dictionaries seldom tell these apart
_LAYERS = {"[subj]": "", "[nom]": "", "[acc]": "[obj]", "[io]": "[dat]"}  # treebanks name these layers in several ways


class Listed(NamedTuple):
    lemma: str
    form: str
    features: tuple[str, ...]
    upos: str = "_"
    file: int = 0  # the number of its file; of entries that fit equally well, an earlier file's are used


@dataclass
class Dictionary:
    entries: list[Listed] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # forms that exist, of whatever lemma
    records: list[dict[str, Any]] = field(default_factory=list)  # each file's name, size and checksum

    def __bool__(self) -> bool:
        return bool(self.entries or self.words)

    @cached_property
    def _by_lemma(self) -> dict[str, list[Listed]]:
        found = defaultdict(list)
        for entry in self.entries:
            found[_key(entry.lemma)].append(entry)
        return found

    @cached_property
    def _word_keys(self) -> frozenset[str]:
        return frozenset(map(_key, self.words))

    def of_lemma(self, lemma: str) -> Sequence[Listed]:
        return self._by_lemma.get(_key(lemma), ())

    def possible_forms(self, word: Word) -> list[str]:
        """The forms of the word's lemma whose features do not contradict the word's."""
        return [entry.form for entry in self.of_lemma(word.lemma) if not _contradict(entry.features, word.features)]

    def allows(self, word: Word, form: str) -> bool:
        return _key(form) in self._word_keys or _key(form) in map(_key, self.possible_forms(word))

    def best_forms(self, word: Word) -> list[str]:
        """The forms of the entries with most features, among those whose features the word has all."""
        fitting = [
            ((entry.lemma == word.lemma, len(entry.features), -entry.file), entry)
            for entry in self.of_lemma(word.lemma)
            if entry.upos in ("_", word.upos, _KIN.get(word.upos)) and entry.lemma in (word.lemma, word.lemma.lower())
            if _values(entry.features).keys() <= _values(word.features).keys()
            if not _contradict(entry.features, word.features)
        ]
        best = max((rank for rank, _ in fitting), default=None)
        return list(dict.fromkeys(_with_capital(entry, word) for rank, entry in fitting if rank == best))


def _with_capital(entry: Listed, word: Word) -> str:
    return word.lemma[0] + entry.form[1:] if entry.form[0] == entry.lemma[0] else entry.form


@lru_cache(maxsize=4096)
def _values(features: tuple[str, ...]) -> dict[str, set[str]]:
    found = {}
    for name, value in by_name(features).items():
        base = name.partition("[")[0]
        layer = name.removeprefix(base)
        found[base + _LAYERS.get(layer, layer)] = set(value.split(","))
    return found


def _contradict(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """`Case=Acc,Nom` contradicts neither `Case=Acc` nor `Case=Nom`."""
    theirs = _values(other)
    return any(values.isdisjoint(theirs.get(name, values)) for name, values in _values(one).items())


def _key(text: str) -> str:
    return normalize("NFC", text).lower()


def dictionary_paths(given: FilePath | Sequence[FilePath] | None) -> list[FilePath]:
    if given is None:
        return []
    paths: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise SettingError(f"dictionary must be the name of a file, or a list of them, not {given!r:.60}")
    if "-" in paths:
        raise SettingError("a dictionary cannot come from standard input: give a file name")
    return paths


def read_dictionaries(paths: FilePath | Sequence[FilePath]) -> Dictionary:
    dictionary = Dictionary()
    for path in dictionary_paths(paths):
        _read(path, dictionary)
    return dictionary


def _read(path: FilePath, dictionary: Dictionary) -> None:
    from hashlib import sha256  # slow to import

    name, digest = display_name(path), sha256()
    entries, words = list[Listed](), dict[int, str]()
    for number, line in enumerate(read_lines(path), 1):
        cells = [_unquoted(cell.strip()) for cell in one_line(normalize("NFC", line)).rstrip().split("\t")]
        if not any(cells) or (cells[0].startswith("#") and len(cells) == 1):
            continue
        if not entries and not words and [cell.lower() for cell in cells[:2]] == _HEADER:
            continue
        try:
            if len(cells) > 1 and words:
                raise ValueError("the lines before hold one word each, but this one has columns")
            if len(cells) > 1 or entries:
                entries.append(_entry(cells, len(dictionary.records)))
            elif _SEVERAL_CELLS.search(cells[0]):
                raise ValueError(f"expected one word, or {_COLUMNS}")
            else:
                words[number] = cells[0]
        except ValueError as error:
            raise InputError.at(name, number, str(error)) from None
        digest.update("\t".join(cells).encode() + b"\n")
    if not entries and not words:
        raise InputError(f"{name} has no entries")
    _refuse_spaced_entries(name, words)
    dictionary.entries += _usable(name, entries)
    dictionary.words += words.values()
    dictionary.records.append({"file": Path(name).name, "entries": len(entries or words), "sha256": digest.hexdigest()})


def _usable(name: str, entries: list[Listed]) -> list[Listed]:
    """The entries that can fit a word. The others are counted in a warning."""
    causes = [by_name(entry.features).get(UNTRANSLATED) for entry in entries]
    if counts := Counter(filter(None, causes)):
        commonest = "; ".join(f"{cause} ({count:,})" for cause, count in counts.most_common(5))
        problem = f"{counts.total():,} of {len(entries):,} entries have what UD cannot express"
        if counts.total() == len(entries):
            raise InputError(f"{name}: {problem}: {commonest}")
        logger.warning("%s: %s, and are not used: %s", name, problem, commonest)
    return [entry for entry, cause in zip(entries, causes) if not cause]


def _refuse_spaced_entries(name: str, words: dict[int, str]) -> None:
    """A list may hold *ice cream*. It is no list if every line has two words, or most have two that begin alike."""
    pairs = {number: _key(text).split() for number, text in words.items() if " " in text}
    alike = [number for number, pair in pairs.items() if pair[0][0] == pair[-1][0]]
    if pairs and (len(pairs) == len(words) or 2 * len(alike) > len(words)):
        number = min(alike or pairs)
        raise InputError.at(name, number, f"{words[number]!r:.60} is two words; an entry is {_COLUMNS}")


def _unquoted(cell: str) -> str:
    """R and spreadsheets quote cells. A CSV reader will not do, since a quote mark alone is a word."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _entry(cells: list[str], file: int) -> Listed:
    if len(cells) not in (3, 4):
        raise ValueError(f"the line has {len(cells)} {'column' if len(cells) == 1 else 'columns'}; expected {_COLUMNS}")
    lemma, form, *tags = cells
    if not lemma or not form:
        raise ValueError(f"the {'form' if lemma else 'lemma'} is empty")
    features, upos = _parsed_tags(*tags)
    if form.count(" ") > lemma.count(" ") and ";" in tags[0]:  # UniMorph lists *has gone*, which is two words in UD
        features = (f"{UNTRANSLATED}={_PHRASE}",)
    return Listed(lemma, form, features, upos, file)


@lru_cache(maxsize=4096)
def _parsed_tags(features: str, upos: str = "") -> tuple[tuple[str, ...], str]:
    if features in UPOS_TAGS and (upos == "_" or "=" in upos):  # as in CoNLL-U, the part of speech may come first
        features, upos = upos, features
    if upos not in ("", "_", *UPOS_TAGS):
        raise ValueError(f"{upos[:40]!r} is not a UPOS tag, such as NOUN or VERB; expected {_COLUMNS}")
    if features in ("", "_"):
        return (), upos or "_"
    if "=" not in features:
        pairs, own_upos = from_unimorph(features)
        return pairs, upos or own_upos
    pairs = split_features(features)
    if len(by_name(pairs)) < len(pairs):
        raise ValueError(f"{features!r:.60} gives a feature twice; join its values, as in Case=Acc,Nom")
    for name, value in by_name(pairs).items():
        check_feature(name, value)
    return pairs, upos or "_"
