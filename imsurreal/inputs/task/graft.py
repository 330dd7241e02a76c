"""Joining an input tree to its attested sentence, and the aligned layout that holds both in one file."""

from collections.abc import Sequence
from dataclasses import replace

from imsurreal.formats.writer import shared_task_rows
from imsurreal.syntax.draft import Draft, Token
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import ADDED, Word


def graft(
    gold: Draft,
    words: Sequence[Word],
    heads: Sequence[int],
    nodes: Sequence[int | None],
    *,
    complete: bool,
    sent_id: str | None,
) -> tuple[Draft, list[int]]:
    """The UD sentence `gold` over another tree, and each row's number in the result.

    Row i of that tree is `words[i]`, hangs from row `heads[i]`, and stands for word `nodes[i]` of `gold.tree`; with
    None there it is silent. If `complete`, the UD words that no row stands for become further rows, left to right.
    Each is a leaf under the row of its nearest ancestor that has one, or else under the root.
    """
    source = gold.tree
    words = [word._replace(silent=True) if node is None else word for word, node in zip(words, nodes)]
    heads = list(heads)
    row_of = {node: row for row, node in enumerate(nodes) if node is not None}
    if complete:
        host = {-1: heads.index(-1)}
        for node, head in enumerate(source.heads):
            host[node] = row_of.get(node, host[head])
        for node in gold.sequence:
            if node not in row_of:
                row_of[node] = len(words)
                word = source.words[node]
                words.append(Word(word.lemma, word.upos, "_", word.features, ADDED))
                heads.append(host[node])
    tree, numbers = build_tree(words, heads, sent_id)
    heard = [place for place, node in enumerate(gold.sequence) if node in row_of]
    order = tuple(numbers[row_of[gold.sequence[place]]] for place in heard)
    if len(heard) < len(gold.sequence):
        gold = _only(gold, heard)
    # The space after the last token is not part of the text, so a file cannot record it.
    spaces = (*gold.spaces[:-1], True) if gold.spaces else gold.spaces
    return replace(gold, tree=tree, order=order, spaces=spaces), numbers


def _only(gold: Draft, places: Sequence[int]) -> Draft:
    """The words at `places`. A multiword token that loses a word falls apart into the others."""
    new_place = {old: new for new, old in enumerate(places)}
    contractions: list[Token] = []
    spaces: list[bool] = []
    spans = gold.spans
    for token, space in zip(spans, gold.spaces or [True] * len(spans)):
        left = [new_place[place] for place in range(token.start, token.end) if place in new_place]
        if len(left) == token.end - token.start > 1:
            contractions.append(Token(left[0], left[-1] + 1, token.form))
            spaces.append(space)
        elif left:
            spaces += [True] * (len(left) - 1) + [space]
        elif spaces:
            spaces[-1] |= space
    order, forms = tuple(gold.sequence[place] for place in places), tuple(gold.words[place] for place in places)
    return Draft(gold.tree, order, forms, tuple(contractions), tuple(spaces))


def as_aligned(gold: Draft, rows: Sequence[int], number: int) -> str:
    """One sentence in the aligned layout, its words in the order `rows`. `number` stands in for a missing `sent_id`."""
    comments = f"# sent_id = {gold.tree.sent_id or number}\n# text = {gold.text}\n"
    return comments + shared_task_rows(gold, rows, forms=True, ids=True, aligned=True)
