"""Splitting the tokens that a treebank has as several words and a parser as one: spaCy keeps *du* whole."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from imsurreal.syntax.draft import Draft, Token
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

_OUTSIDE = -1


class _Part(NamedTuple):
    word: Word
    form: str
    head: int  # another part of the token, or _OUTSIDE


class FusedTokens:
    """A treebank's usual analysis of each multiword token. A parser gives one the part of speech of its first word."""

    def __init__(self, golds: Iterable[Draft]) -> None:
        analyses: dict[tuple[str, str], Counter[tuple[_Part, ...]]] = defaultdict(Counter)
        for gold in golds:
            tree = gold.tree
            for start, end, form in gold.contractions or ():
                members = gold.sequence[start:end]
                heads = [members.index(head) if (head := tree.heads[each]) in members else _OUTSIDE for each in members]
                parts = tuple(map(_Part, [tree.words[each] for each in members], gold.words[start:end], heads))
                analyses[form.lower(), parts[0].word.upos][parts] += 1
        self._usual = {key: counts.most_common(1)[0][0] for key, counts in analyses.items()}

    def split(self, gold: Draft) -> Draft:
        """The sentence with such tokens split, unless its parser has multiword tokens of its own."""
        tree, order = gold.tree, gold.sequence
        found = [self._usual.get((form.lower(), tree.words[word].upos)) for word, form in zip(order, gold.words)]
        if gold.contractions or not any(found):
            return gold
        words, heads = list(tree.words), list(tree.heads)
        rows, forms, tokens = list[int](), list[str](), list[Token]()
        for word, form, parts in zip(order, gold.words, found):
            if parts is None or not word:
                rows.append(word)
                forms.append(form)
                continue
            outer = [place for place, part in enumerate(parts) if part.head == _OUTSIDE]
            own = list(range(len(words), len(words) + len(parts) - 1))
            own.insert(outer[0], word)  # this part takes over the token's relation and dependents
            words += [words[word]] * (len(parts) - 1)
            heads += [heads[word]] * (len(parts) - 1)
            for row, part in zip(own, parts):
                words[row] = part.word._replace(relation=tree.words[word].relation) if row == word else part.word
                if part.head != _OUTSIDE:
                    heads[row] = own[part.head]
            tokens.append(Token(len(rows), len(rows) + len(parts), form))
            rows += own
            forms += [part.form for part in parts]
        whole, numbers = build_tree(words, heads, tree.sent_id)
        return Draft(whole, tuple(numbers[row] for row in rows), tuple(forms), tuple(tokens), gold.spaces)
