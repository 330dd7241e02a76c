"""Training data: UD or aligned files as references of one track."""

import hashlib
import logging
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from imsurreal.errors import InputError
from imsurreal.formats.dictionary import Dictionary
from imsurreal.formats.names import treebank_of
from imsurreal.formats.rows import Block
from imsurreal.grammar.counts import Evidence
from imsurreal.inputs.detection import Format
from imsurreal.inputs.reader import SentenceParser, read_blocks
from imsurreal.inputs.sentence import Sentence
from imsurreal.inputs.task.plain import in_full
from imsurreal.inputs.task.prepare import attested, prepare_reference
from imsurreal.languages import language_rules
from imsurreal.languages.base import Language
from imsurreal.languages.codes import language_name
from imsurreal.languages.recognition import recognised_language
from imsurreal.syntax.draft import Reference
from imsurreal.syntax.marks import without_marks
from imsurreal.syntax.tree import Track
from imsurreal.syntax.word import ADDED, Word
from imsurreal.system.files import FilePath, display_name

log = logging.getLogger(__name__)

HELD_OUT_SHARE = 0.05
HELD_OUT_MOST = 500
_PLAIN_TOKENS = Evidence(share=0.98)  # the rest are slips
_HAS_FEATURES = Evidence(share=0.02)  # of the words of a class; fewer are strays


def held_out_count(sentences: int) -> int:
    """How many of a train file's sentences stand in for a dev file."""
    return max(1, min(int(sentences * HELD_OUT_SHARE), HELD_OUT_MOST))


def as_reference(sentence: Sentence, track: Track | None) -> Reference | None:
    """The sentence as stages learn from it, or None if its file does not give its order."""
    reference = sentence.reference
    if reference is None or not reference.gold.order:
        return None
    found = reference.tree.track
    if found == "deep" and track == "shallow":
        raise sentence.error("this is a deep tree, but the track is shallow: use --track deep, or shallow files")
    if track == "sketch":
        return prepare_reference(attested(sentence), track)
    if sentence.format == "ud" or (found == "shallow" and track == "deep"):
        reference = prepare_reference(without_marks(reference.gold), track or "shallow")
    words = reference.gold.tree.words
    if any(word.added for word in words):  # completion will supply a lemma and a part of speech, and no more
        bare = [Word(word.lemma.lower(), word.upos, relation=ADDED) if word.added else word for word in words]
        reference = Reference(reference.gold.with_words(bare))
    return reference if reference.ordered.order else None


@dataclass
class Reading:
    """How the files of a training are read."""

    track: Track | None = None
    first: int | None = None  # sentences of each file
    file_format: Format | None = None
    skip_invalid: bool = False
    warned: set[str] = field(default_factory=set)  # a file may be read again and again

    def references(self, path: FilePath) -> Iterator[tuple[Block, Reference | None]]:
        parser = SentenceParser(self.file_format)
        for number, block in enumerate(islice(read_blocks(path, self.file_format), self.first), 1):
            try:
                yield block, as_reference(parser.parse(block), self.track)
            except InputError as error:
                if not self.skip_invalid:
                    raise
                if str(error) not in self.warned:
                    self.warned.add(str(error))
                    log.warning("%s; sentence %d is skipped", error, number)


@dataclass
class Corpus:
    """One file, read."""

    name: str
    treebank: str
    references: list[Reference]
    sha256: str  # of the rows, so the same however the file is compressed

    def record(self) -> dict[str, Any]:
        return {"file": Path(self.name).name, "sentences": len(self.references), "sha256": self.sha256}


def rows_of(block: Block) -> bytes:
    """What a checksum covers."""
    return "\n".join(["", *(line for _, line in block.lines), ""]).encode()


def rows_checksum(path: FilePath) -> str:
    """The SHA-256 of a file's rows, which its compression and comments do not change."""
    digest = hashlib.sha256()
    for block in read_blocks(path):
        digest.update(rows_of(block))
    return digest.hexdigest()


def read_corpus(
    path: FilePath, track: Track | None, first: int | None, file_format: Format | None, skip_invalid: bool = False
) -> Corpus:
    name, digest, references, unusable = display_name(path), hashlib.sha256(), [], 0
    for block, reference in Reading(track, first, file_format, skip_invalid).references(path):
        digest.update(rows_of(block))
        if reference:
            references.append(reference)
        else:
            unusable += 1
    if not references:
        if unusable:
            raise InputError(f"{name} does not give the word order: use its UD file, or `imsurreal align` the two")
        raise InputError(f"{name} has no sentences")
    if unusable:
        log.warning("%s: %d sentences do not give their word order, and are left out", name, unusable)
    return Corpus(name, treebank_of(path) or name, references, digest.hexdigest())


@dataclass
class TrainingData:
    track: Track
    treebanks: list[list[Reference]]  # the first is the one to follow
    dev: list[Reference]
    record: dict[str, Any]
    language: str | None = None
    dictionary: Dictionary = field(default_factory=Dictionary)

    def where(self, usable: Callable[[Reference], bool]) -> "TrainingData":
        """The sentences that pass a test. Treebanks keep their numbers."""
        treebanks = [list(filter(usable, references)) for references in self.treebanks]
        return replace(self, treebanks=treebanks, dev=list(filter(usable, self.dev)))

    def without_contractions(self) -> "TrainingData":
        return replace(self, treebanks=[list(map(_without_contractions, each)) for each in self.treebanks])

    def seen(self) -> dict[str, list[str]]:
        """The labels in the input trees of the train sentences. `_`, the lack of a label, is not one."""
        words = {word for references in self.treebanks for reference in references for word in reference.tree.words}
        labels = {
            "relations": {word.relation for word in words},
            "features": {feature for word in words for feature in word.features},
            "upos": {word.upos for word in words},
            "xpos": {word.xpos for word in words},
        }
        return {kind: sorted(found - {"_"}) for kind, found in labels.items()}


def load_data(
    train: Sequence[FilePath],
    dev: FilePath | None,
    track: Track | None,
    *,
    separate: bool,
    first: int | None = None,
    file_format: Format | None = None,
    language: str | None = None,
    skip_invalid: bool = False,
) -> TrainingData:
    """Read the files. With `separate` they are grouped by treebank. With no dev file, a slice is held out."""
    corpora = [read_corpus(train[0], track, first, file_format, skip_invalid)]
    language = language or _language_of(corpora[0])
    track = track or ("deep" if any(each.tree.track == "deep" for each in corpora[0].references) else "shallow")
    corpora += [read_corpus(path, track, first, file_format, skip_invalid) for path in train[1:]]
    _agree_on_tokens(corpora)
    if separate:
        _agree_on_features(corpora)
    if track == "sketch":
        _spell_in_full(corpora, language_rules(language))
    record: dict[str, Any] = {"train": [corpus.record() for corpus in corpora]}
    if dev is None:
        own = corpora[0].references
        count = held_out_count(len(own))
        chosen = set(random.Random(0).sample(range(len(own)), count))
        held_out = [own[index] for index in sorted(chosen)]
        corpora[0].references = [each for index, each in enumerate(own) if index not in chosen] or own
        record["dev"] = {"held_out": count}
        log.info("No dev file: holding out %d sentences of %s", count, corpora[0].name)
    else:
        dev_corpus = read_dev(dev, track, language, file_format, skip_invalid)
        held_out, record["dev"] = dev_corpus.references, dev_corpus.record()
    treebanks: dict[str, list[Reference]] = {}
    for corpus in corpora:
        treebanks.setdefault(corpus.treebank if separate else "", []).extend(corpus.references)
    return TrainingData(track, list(treebanks.values()), held_out, record, language)


def read_dev(
    path: FilePath, track: Track, language: str | None, file_format: Format | None = None, skip_invalid: bool = False
) -> Corpus:
    corpus = read_corpus(path, track, None, file_format, skip_invalid)
    if track == "sketch":
        _spell_in_full([corpus], language_rules(language))
    return corpus


def _language_of(corpus: Corpus) -> str | None:
    words = (word for reference in corpus.references for word in reference.gold.tree.words)
    if code := recognised_language(Counter(word.lemma for word in words if word.upos != "PUNCT")):
        log.info("The lemmas of %s are %s, so its rules apply; --lang overrules this", corpus.name, language_name(code))
    else:
        log.info("The lemmas of %s are of no language that has rules here; --lang names a language", corpus.name)
    return code


def _agree_on_tokens(corpora: Sequence[Corpus]) -> None:
    """If one release of a treebank has no multiword tokens, the others' are split: *don't* into *do*, *n't*."""
    plain = {
        each.treebank for each in corpora if all(reference.gold.contractions == () for reference in each.references)
    }
    for corpus in corpora:
        if corpus.treebank in plain:
            corpus.references = list(map(_without_contractions, corpus.references))


def _agree_on_features(corpora: Sequence[Corpus]) -> None:
    """If the first treebank's nouns and verbs have no features, the others' lose theirs, to pose the same task."""
    if not (others := [corpus for corpus in corpora if corpus.treebank != corpora[0].treebank]):
        return
    words = [word for reference in corpora[0].references for word in reference.gold.tree.words]
    uses, marked = Counter(word.upos for word in words), Counter(word.upos for word in words if word.features)
    bare = {upos for upos, count in uses.items() if not _HAS_FEATURES.shows(marked[upos], count)}
    if bare.issuperset(("NOUN", "VERB")):
        for corpus in others:
            corpus.references = [_without_features(each, bare) for each in corpus.references]


def _without_features(reference: Reference, classes: set[str]) -> Reference:
    words = [word._replace(features=()) if word.upos in classes else word for word in reference.gold.tree.words]
    return Reference(reference.gold.with_words(words))


def _spell_in_full(corpora: Sequence[Corpus], language: Language) -> None:
    """Generated text has *do not*. If every multiword token is its words end to end, spacing can do that work."""
    golds = (each.gold for corpus in corpora for each in corpus.references)
    tokens = [(token, gold.words) for gold in golds for token in gold.contractions or ()]
    plain = sum(token.form == "".join(words[token.start : token.end]) for token, words in tokens)
    for corpus in corpora:
        if _PLAIN_TOKENS.shows(plain, len(tokens)):
            corpus.references = list(map(_without_contractions, corpus.references))
        corpus.references = [Reference(in_full(each.gold, language)) for each in corpus.references]


def _without_contractions(reference: Reference) -> Reference:
    gold = reference.gold
    if not gold.contractions:
        return reference
    spaces = gold.spaces and tuple(
        space and place + 1 == span.end
        for span, space in zip(gold.spans, gold.spaces)
        for place in range(span.start, span.end)
    )
    return Reference(replace(gold, contractions=(), spaces=spaces))


def shuffled_forever(items: Sequence[tuple[int, Reference]], rng: random.Random) -> Iterator[tuple[int, Reference]]:
    while True:
        yield from rng.sample(items, len(items))
