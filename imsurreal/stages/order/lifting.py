"""Words that are ordered in a domain above their head's, as no order of their own domain can put them right.

These are the commonest crossing arcs: *what* in *what do you want to see*, and *about* in *what it is about*.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from imsurreal.grammar.counts import A_FEW, SEVERAL, Evidence, Habits, Table, Tally
from imsurreal.grammar.punctuation.faults import has_names
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.syntax.domains import positions
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_LEAVES, _STRANDS = "leaves its head", "strands its adposition"
_USUAL = Evidence(share=0.6, uses=SEVERAL.uses)
_OF_A_CLAUSE = ("acl", "cop", "nsubj")
_NO_PRONOUNS = frozenset(["ADP", "AUX", "NOUN", "PROPN", "PUNCT", "VERB"])
_NEEDS = {"obl": "case", "nmod": "case", "conj": "cc"}


@lru_cache(CACHED_WORDS)
def _pronoun_type(word: Word) -> str:
    """Empty for a word that never leaves its head."""
    kind = by_name(word.features).get("PronType", "")
    return kind if "Int" in kind or "Rel" in kind else "other" if word.upos == "PRON" else ""


def _contexts(word: Word, head: Word | None = None) -> list[str]:
    """Narrow to wide. Only interrogative and relative words are taken to behave alike."""
    kind = _pronoun_type(word)
    wide = f"{kind} {word.base_relation} {head.base_relation}" if head else kind
    return [f"{word.lemma.lower()} {wide}", *([wide] if kind != "other" else [])]


def _pronouns(tree: Tree) -> Iterator[int]:
    """Without those that head a clause, as in *about what you said*."""
    words = tree.words
    for number in [n for n, word in enumerate(words) if word.upos not in _NO_PRONOUNS and n and _pronoun_type(word)]:
        if not any(words[each].base_relation in _OF_A_CLAUSE for each in tree.dependents[number]):
            yield number


def _adpositions(tree: Tree, head: int) -> list[int]:
    return [word for word in tree.dependents[head] if tree.words[word].relation == "case"]


def lift_table(golds: Iterable[Draft]) -> Table:
    tally = Tally()
    for gold in golds:
        tree = gold.tree
        for word in _pronouns(tree) if tree.track != "deep" else ():
            own, head = tree.words[word], tree.heads[word]
            if head:
                tally.add(_LEAVES, _contexts(own, tree.words[head]), str(_is_parted(gold, word)))
            for adposition in _adpositions(tree, word):
                tally.add(_STRANDS, _contexts(own), str(_is_parted(gold, adposition)))
    return tally.table(dict.fromkeys((_LEAVES, _STRANDS), A_FEW))


def _is_parted(gold: Draft, word: int) -> bool:
    """Whether a word from outside its head's phrase stands between the two."""
    tree, places = gold.tree, positions(gold.tree, gold.sequence)
    first, last = sorted((places[word], places[tree.heads[word]]))
    between = {each for each in gold.sequence if first < places[each] < last and tree.words[each].upos != "PUNCT"}
    return bool(between) and not between <= set(tree.subtree(tree.heads[word]))


class Lifts:
    def __init__(self, table: Table) -> None:
        habits = Habits(table)
        self._does = lru_cache(CACHED_WORDS)(
            lambda what, *words: habits.shows(_USUAL, what, "True", *_contexts(*words))
        )

    def __call__(self, tree: Tree) -> dict[int, int]:
        """For each lifted word, the head of the domain that it joins. A mark or a pin keeps a word in its own."""
        words, heads = tree.words, tree.heads
        hosts = {word: heads[heads[word]] for word in misplaced_function_words(tree)}
        for word in _pronouns(tree):
            host = heads[word]
            while host and self._does(_LEAVES, words[word], words[host]):
                hosts[word] = host = heads[host]
            if tree.dependents[word] and self._does(_STRANDS, words[word]):
                hosts |= dict.fromkeys(_adpositions(tree, word), heads[word])
        ranks = tree.ranks() if hosts else ()
        return {word: host for word, host in hosts.items() if not (ranks[word] or words[word].silent)}


def misplaced_function_words(tree: Tree) -> list[int]:
    """Those that hang on a later part of a name and belong to the whole, as *by* may on *Lovelace* after *Ada*.

    The name needs such a word, as an oblique does a preposition, and has none on its head.
    """
    if not has_names(tree):
        return []
    words, heads, found = tree.words, tree.heads, []
    for part, word in enumerate(words):
        if part and word.base_relation == "flat" and (needed := _NEEDS.get(words[heads[part]].base_relation)):
            own, others = (
                [n for n in tree.dependents[each] if words[n].relation == needed] for each in (heads[part], part)
            )
            if not own:
                found += [n for n in others if not tree.dependents[n]]
    return found
