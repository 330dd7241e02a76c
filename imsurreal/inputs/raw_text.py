"""From raw text to a file of parsed sentences for `train --extra`, with spaCy or Stanza as the parser."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from itertools import chain, islice
from typing import Any, NamedTuple

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.writer import OUTPUT_FORMATS
from imsurreal.grammar.punctuation.roles import BRACKETS, Role, roles
from imsurreal.inputs.fused_tokens import FusedTokens
from imsurreal.inputs.reader import from_token_list, read_sentences
from imsurreal.inputs.task.prepare import attested
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import FilePath, read_lines, refuse_overwrite, write_text

Parser = Callable[[list[str]], Iterable[Any]]  # from paragraphs to their sentences, as the library's own objects

_LENGTHS = range(4, 61)  # in words. Shorter ones teach little, and longer ones are seldom parsed well.
_MARKUP = re.compile(r"[<>{}|=*_\\]|://")
_PARAGRAPHS_AT_ONCE = 200
_LONGEST_PARAGRAPH = 20_000  # letters; a parser's memory grows with its input


class Yield(NamedTuple):
    parsed: int  # sentences
    kept: int
    words: int  # of those kept


def load_parser(name: str) -> Parser:
    """`spacy:PIPELINE`, by its name or folder, or `stanza:LANGUAGE`. The pipeline must be installed already."""
    library, _, pipeline = name.partition(":")
    if library not in ("spacy", "stanza") or not pipeline:
        raise SettingError(f"a parser is spacy:PIPELINE or stanza:LANGUAGE, not {name!r}")
    try:
        module = import_module(library)
    except ModuleNotFoundError:
        raise InputError(f"the parser {name} needs {library}: pip install {library}") from None
    try:
        if library == "spacy":
            spacy = module.load(pipeline, exclude=["ner"])
            return lambda paragraphs: (each for doc in spacy.pipe(paragraphs) for each in doc.sents)
        stanza = module.Pipeline(pipeline, processors="tokenize,pos,lemma,depparse", download_method=None)
        return lambda paragraphs: stanza("\n\n".join(paragraphs)).sentences
    except Exception as error:  # each library has error classes of its own
        raise InputError(f"cannot load the parser {name}: {error}") from None


def parse_text(paths: Sequence[FilePath], out_path: FilePath, parser: Parser, like: FilePath | None = None) -> Yield:
    """Parse files that have a paragraph on each line, and write each whole, well-formed sentence once, as UD.

    `like` is a treebank whose multiword tokens are split in the same way, where the parser leaves them whole.
    """
    refuse_overwrite([out_path], [*paths, like])
    fused = FusedTokens(map(attested, read_sentences(like)) if like else ())
    parsed, words, seen = 0, 0, set[bytes]()
    with write_text(out_path) as out:
        for parsed, sentence in enumerate(chain.from_iterable(map(parser, _batches(paths))), 1):  # noqa: B007
            try:
                gold = attested(from_token_list(sentence))
            except InputError:  # such as a sentence of white space alone
                continue
            digest = hashlib.sha256(gold.text.encode()).digest()[:8]
            if is_edited_sentence(gold) and digest not in seen:
                seen.add(digest)
                gold = fused.split(gold)
                out.write(OUTPUT_FORMATS["conllu"](gold, len(seen)))
                words += len(gold.sequence)
        if not seen:
            raise InputError("the text has no whole sentence of 4 to 60 words: give it a paragraph on each line")
    return Yield(parsed, len(seen), words)


def _batches(paths: Sequence[FilePath]) -> Iterator[list[str]]:
    paragraphs = chain.from_iterable(map(_paragraphs, paths))
    while batch := list(islice(paragraphs, _PARAGRAPHS_AT_ONCE)):
        yield batch


def _paragraphs(path: FilePath) -> Iterator[str]:
    for number, line in enumerate(read_lines(path), 1):
        if len(line) > _LONGEST_PARAGRAPH:
            raise InputError.at(str(path), number, "the line has over 20,000 letters: put each paragraph on its own")
        if line.strip():
            yield " ".join(line.split())


def is_edited_sentence(gold: Draft) -> bool:
    """Whether it opens and ends as a sentence does, closes its brackets and quotes, and has no markup."""
    tokens = gold.tokens
    found = roles(tokens)
    start = next((place for place, role in enumerate(found) if role is Role.WORD), None)
    if len(tokens) not in _LENGTHS or start is None or tokens[start][0].islower() or _MARKUP.search(gold.text):
        return False
    if any(role is not Role.OPENING for role in found[:start]) or tokens.count('"') % 2:
        return False
    last = next(role for role in reversed(found) if role is not Role.CLOSING)
    return last is Role.STOP and all(tokens.count(left) == tokens.count(right) for left, right in BRACKETS.items())
