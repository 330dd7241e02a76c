"""Orders that a treebank shows too seldom, or under other labels: *such a day*, *am I not*, *must have been*."""

from collections import defaultdict

from imsurreal.languages.en.small_words import MODALS
from imsurreal.languages.set_phrases import SetPhrases
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_PREDETERMINERS = ("such", "all", "both")
_SET_PHRASES = SetPhrases(
    "and so on, and so forth, rather than, no matter, as well as, more or less, by and large, to and fro, "
    "back and forth, one by one, side by side, step by step, day by day, little by little, face to face, "
    "hand in hand, from time to time, tomorrow morning, tomorrow evening, tomorrow night, yesterday morning, "
    "yesterday evening, yesterday afternoon, tomorrow afternoon"
)


def with_neighbours_mended(draft: Draft) -> tuple[int, ...]:
    """A word with a mark or a pinned place stays where it is."""
    tree = draft.tree
    if tree.pins.places:
        return draft.sequence
    draft = _SET_PHRASES.in_order(draft)
    order = list(draft.sequence)
    if not MODALS.isdisjoint(draft.lemmas):
        _put_modals_first(tree, order)
    for place, word in enumerate(order):
        if (lemma := tree.words[word].lemma) in _PREDETERMINERS:
            _put_before_determiner(tree, order, place)
        elif lemma == "not" and place < len(order) - 1 and _comes_too_soon(tree, order, place):
            order[place : place + 2] = order[place + 1], order[place]
    return tuple(order)


def _is_free_leaf(tree: Tree, word: int) -> bool:
    return not (tree.dependents[word] or tree.ranks()[word])


def _put_modals_first(tree: Tree, order: list[int]) -> None:
    """Among the auxiliaries of each verb."""
    places: dict[int, list[int]] = defaultdict(list)
    for place, word in enumerate(order):
        if tree.words[word].upos == "AUX" and tree.words[word].base_relation in ("aux", "cop"):
            places[tree.heads[word]].append(place)
    for own in places.values():
        auxiliaries = [order[place] for place in own]
        mended = sorted(auxiliaries, key=lambda word: tree.words[word].lemma not in MODALS)
        if mended != auxiliaries and all(_is_free_leaf(tree, word) for word in auxiliaries):
            for place, word in zip(own, mended):
                order[place] = word


def _put_before_determiner(tree: Tree, order: list[int], place: int) -> None:
    word = order[place]
    noun, lemma = tree.heads[word], tree.words[word].lemma
    if not word or noun not in order[place:] or not _is_free_leaf(tree, word):
        return
    for earlier, other in enumerate(order[:place]):
        if tree.heads[other] == noun and _must_follow(tree.words[other], lemma) and _is_free_leaf(tree, other):
            order.insert(earlier, order.pop(place))
            return


def _must_follow(word: Word, predeterminer: str) -> bool:
    if predeterminer == "such":
        return word.relation == "det" and word.lemma == "a"
    return word.relation.endswith(":poss") or (word.relation == "det" and word.lemma in ("the", "this", "that"))


def _comes_too_soon(tree: Tree, order: list[int], place: int) -> bool:
    """Whether the *not* at this place must wait for the next word: a finite *be*, or the subject of *am* or *may*."""
    negation, following = order[place : place + 2]
    if not negation or not _is_free_leaf(tree, negation):
        return False
    head, next_word = tree.heads[negation], tree.words[following]
    if following == head:
        has_auxiliary = any(tree.words[each].base_relation == "aux" for each in tree.dependents[head])
        return next_word.lemma == "be" and "Mood=Ind" in next_word.features and not has_auxiliary
    is_sibling = tree.heads[following] == head and _is_free_leaf(tree, following)
    return bool(place) and is_sibling and _lacks_short_form(tree.words[order[place - 1]], next_word)


def _lacks_short_form(verb: Word, subject: Word) -> bool:
    is_am = verb.lemma == "be" and subject.lemma == "I" and "Tense=Past" not in verb.features
    return subject.base_relation == "nsubj" and (is_am or verb.lemma in ("may", "might", "shall"))
