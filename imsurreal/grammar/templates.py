"""Text from data says the same few sketches again and again, with other nouns, names and numbers.

Once these have their tags and features, grammar has no more use for their lemmas. So they are blanked out, and the
expansion of what is left is kept. A sketch is blanked whether or not its template is known: no result depends on
what was expanded before.
"""

from collections.abc import Callable, Container, Hashable, Mapping

from imsurreal.grammar.clause_type import Wanted
from imsurreal.languages.sketching import SketchRules
from imsurreal.syntax.content import is_data
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.tree import Tree

_MOST_TEMPLATES = 2048
_MOST_WORDS = 60  # of one that is kept
_ANY_NAME, _ANY_NOUN = "Blank", "blank"
_OF_NOMINALS = frozenset(["appos", "compound", "conj", "flat", "iobj", "nmod", "nsubj", "nummod", "obj", "obl", "root"])
_GOVERNED = ("acl", "advcl", "ccomp", "csubj", "xcomp")  # the form of these may hang on their head's lemma


def _may_be_blank(word: Phrase, rules: SketchRules) -> bool:
    if word.base not in _OF_NOMINALS or word.first(*_GOVERNED):
        return False
    if word.upos == "NOUN":  # *today* and *home* have their own places
        is_open = word.relation != "obl:unmarked" or word.is_filled_in
    else:
        is_open = word.upos == "PROPN" or (word.upos in ("NUM", "SYM") and (word.pinned or is_data(word.lemma)))
    return is_open and rules.is_ordinary(word)


class Templates:
    def __init__(self, rules: SketchRules) -> None:
        self._rules = rules
        self._known: dict[Hashable, Tree] = {}

    def expanded(
        self, sketch: Tree, built: Mapping[Phrase, Wanted], kept: Container[Phrase], expand: Callable[[], Tree]
    ) -> Tree:
        """`built` has the sketch's words, identified, and `expand` does the rest. Those in `kept` are not blanked."""
        lemmas = {word.number: word.lemma for word in built if word not in kept and _may_be_blank(word, self._rules)}
        walk = next(word for word in built if word.head is None).walk()
        for word in walk:
            if word.number in lemmas:
                word.lemma = _ANY_NAME if word.is_filled_in else _ANY_NOUN
        template = (
            *[word.features for word in sketch.words],
            *[(word.number, *wanted.items()) for word, wanted in built.items() if wanted],
            *map(_state, walk),
        )
        if (tree := self._known.get(template)) is None:
            tree = expand()
            if len(self._known) == _MOST_TEMPLATES:
                del self._known[next(iter(self._known))]
            if len(walk) <= _MOST_WORDS:
                self._known[template] = tree
        return tree.with_lemmas(lemmas, sketch.sent_id)


def _state(word: Phrase) -> Hashable:
    """Level by level, these tell the whole tree."""
    place = word.relation, word.number, len(word.below), word.tier, word.side
    return word.lemma, word.upos, word.pinned, place, *word.features.items()
