"""An attested sentence with marks that edited prose often has, and a treebank seldom: a lone quote, or a citation."""

import random

from imsurreal.grammar.punctuation.roles import STRAIGHT_QUOTES, ends_sentence
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.marks import with_marks
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

_UNPAIR_CHANCE = 0.5  # for a quotation at the sentence's edge, that it goes on beyond that
_CITATION_CHANCE = 0.04
_MOST_CITATIONS = 60


def variant_of(gold: Draft, rng: random.Random) -> Draft:
    """Most sentences come back as they are."""
    tree = gold.tree
    if len(gold.sequence) < len(tree) or tree.words[-1].added:
        return gold
    gone = _outer_quote(gold, rng) if rng.random() < _UNPAIR_CHANCE else None
    cites = rng.random() < _CITATION_CHANCE
    if gone is None and not cites:
        return gold
    order = [word for word in gold.sequence if word != gone]
    places = {-1: -1} | {word: place for place, word in enumerate(order)}
    words, heads = [tree.words[word] for word in order], [places[tree.heads[word]] for word in order]
    if cites:
        _cite(words, heads, rng)
    other, numbers = build_tree(words, heads, tree.sent_id)
    variant = Draft(other, tuple(numbers))
    return with_marks(variant) if any(word.lin for word in tree.words) else variant


def _outer_quote(gold: Draft, rng: random.Random) -> int | None:
    """Of a sentence's two quotes, one that opens or ends it."""
    order, tree = gold.sequence, gold.tree
    quotes = [word for word in order if tree.words[word].lemma in STRAIGHT_QUOTES and tree.words[word].upos == "PUNCT"]
    outer = [word for word in quotes if word in (order[0], order[-1]) and word and not tree.dependents[word]]
    return rng.choice(outer) if outer and len(quotes) == 2 else None


def _cite(words: list[Word], heads: list[int], rng: random.Random) -> None:
    """Hang a number in brackets on the root, *[12]*, at the end or before the stop. The words are in their order."""
    root = heads.index(-1)
    place = len(words) - (root < len(words) - 1 and ends_sentence(words[-1].lemma) and rng.random() < 0.5)
    heads[:] = [head + 3 * (head >= place) for head in heads]
    number = Word(str(rng.randint(1, _MOST_CITATIONS)), "NUM", features=("NumType=Card",), relation="dep")
    words[place:place] = [Word("[", "PUNCT", relation="punct"), number, Word("]", "PUNCT", relation="punct")]
    heads[place:place] = [place + 1, root, place + 1]
