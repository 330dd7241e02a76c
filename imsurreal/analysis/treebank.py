"""Treebanks as the analyses see them: a name, and attested sentences in which every word has a place."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from imsurreal.errors import InputError
from imsurreal.inputs.detection import Format
from imsurreal.inputs.reader import read_sentences
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word
from imsurreal.system.files import FilePath, display_name

_CONLLU_SUFFIX = re.compile(r"\.conllu(\.gz|\.xz)?$")
_ANY_SUFFIX = re.compile(r"(?<=.)\.(conllu?|txt)(\.gz|\.xz)?$")


def short_names(paths: Sequence[FilePath]) -> list[str]:
    """Names for tables and plots: without folder and suffix, unless that would make two files look alike."""
    full = [display_name(path) for path in paths]
    short = {name: _ANY_SUFFIX.sub("", Path(name).name) or name for name in full}
    taken = list(short.values())
    return [short[name] if taken.count(short[name]) == 1 else name for name in full]


def read_attested(path: FilePath, file_format: Format | None = None) -> Iterator[Draft]:
    """Stream the attested sentences of a file, or of all the CoNLL-U files in a folder."""
    files = [path]
    if os.path.isdir(path):
        files = [file for file in sorted(Path(path).iterdir()) if _CONLLU_SUFFIX.search(file.name)]
    empty = True
    for file in files:
        for sentence in read_sentences(file, file_format):
            if sentence.reference is None or not sentence.reference.gold.order:
                raise sentence.error("the sentence has no word order; give a UD file, or one that `align` has written")
            empty = False
            yield sentence.reference.gold
    if empty:
        raise InputError(f"{display_name(path)}: there are no CoNLL-U sentences to analyze")


def universal(relation: str) -> str:
    """`nmod` for `nmod:poss`."""
    return relation.partition(":")[0]


def _is_punctuation(word: Word) -> bool:
    return universal(word.relation) == "punct" or word.upos == "PUNCT"


def counted_words(draft: Draft, punctuation: bool = True) -> Draft:
    """The tree and order of the spoken words, with or without punctuation.

    A word that goes hands its dependents to its head. The highest spoken word always stays.
    """
    tree, order = draft.tree, draft.sequence
    root = min(order)
    kept = [word for word in order if punctuation or word == root or not _is_punctuation(tree.words[word])]
    if len(kept) == len(tree):
        return draft
    rows = {word: row for row, word in enumerate(kept)}
    nearest = {-1: -1}  # the row of each word, or of its closest ancestor that stays
    for word, head in enumerate(tree.heads):
        nearest[word] = rows.get(word, nearest[head])
    heads = [nearest[tree.heads[word]] for word in kept]
    smaller, numbers = build_tree([tree.words[word] for word in kept], heads, tree.sent_id)
    return Draft(smaller, tuple(numbers))


def sides(draft: Draft) -> dict[int, tuple[list[int], list[int]]]:
    """Each head's left and right dependents, both listed outward from the head."""
    heads = draft.tree.heads
    found: dict[int, tuple[list[int], list[int]]] = {
        head: ([], []) for head, dependents in enumerate(draft.tree.dependents) if dependents
    }
    passed = set()
    for word in draft.sequence:
        passed.add(word)
        if word:
            left, right = found[heads[word]]
            (right if heads[word] in passed else left).append(word)
    for left, _ in found.values():
        left.reverse()
    return found
