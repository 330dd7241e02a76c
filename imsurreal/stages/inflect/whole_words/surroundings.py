"""What the tree says of a word's form, where its own features may not: its subject, auxiliaries and neighbours."""

from functools import lru_cache

from imsurreal.grammar.subjects import conjunction_of, subject_of
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_TELLING = ("Tense", "Aspect", "Mood", "Voice", "VerbForm")
_OPEN_CLASSES = frozenset(["ADJ", "ADV", "NOUN", "NUM", "PROPN", "SYM", "VERB", "X"])
_OUTSIDE = Word("", "")


def surrounding_cues(draft: Draft, place: int) -> list[str]:
    """The same number of cues for every word."""
    tree, order = draft.tree, draft.sequence
    number = order[place]
    word = tree.words[number]
    is_auxiliary = number and (word.added or word.base_relation in ("aux", "cop"))
    predicate = tree.heads[number] if is_auxiliary else number
    earlier = order[:place]
    helpers = [each for each in tree.dependents[predicate] if _helps(tree, each) and each in earlier]
    helper = tree.words[max(helpers, key=earlier.index)].lemma.lower() if helpers else ""
    clause = _values(tree.words[predicate].features, _TELLING)
    kind = f"{word.upos} {word.lemma.lower() if word.upos == 'AUX' else ''}"
    subject, lemma = _subject(draft, predicate)
    return [
        f"helper={kind} {helper}",
        f"clause={kind} {bool(helper)} {clause}",
        f"subject={word.upos} {bool(helper)} {subject}",
        f"subject is={word.upos} {bool(helper)} {lemma}",
        f"relation={word.upos} {word.relation} {number in order[:1] or tree.heads[number] in earlier}",
    ]


def neighbour_cues(draft: Draft, place: int, *, xpos: bool) -> list[str]:
    """In Japanese and in fixed phrases, the small words beside a word tell its form, and no feature does."""
    words, order = draft.tree.words, draft.sequence
    before, word = words[order[place - 1]] if place else _OUTSIDE, words[order[place]]
    after, further = [*map(words.__getitem__, order[place + 1 : place + 3]), _OUTSIDE, _OUTSIDE][:2]
    own, following = _small_word(word), _small_word(after)
    own_class = word.xpos if xpos and word.xpos != "_" else word.upos
    class_before = before.xpos if xpos and before.xpos != "_" else before.upos
    heads_it = after is not _OUTSIDE and draft.tree.heads[order[place]] == order[place + 1]
    return [
        f"next={own} {following}",
        f"next two={own} {following} {_small_word(further)}",
        f"next role={own} {after.upos} {after.base_relation} {heads_it}",
        f"class={own_class}",
        f"class and next={own_class} {following}",
        f"previous={own} {_small_word(before)}",
        f"previous class={own} {class_before}",
    ]


@lru_cache(maxsize=8192)
def _values(features: tuple[str, ...], names: tuple[str, ...]) -> str:
    return " ".join(by_name(features).get(name, "") for name in names)


def _small_word(word: Word) -> str:
    """The lemma of a function word, and the part of speech of any other."""
    return word.upos if word.upos in _OPEN_CLASSES and word.relation != "fixed" else word.lemma.lower()


def _helps(tree: Tree, number: int) -> bool:
    word = tree.words[number]
    return word.upos == "AUX" or (word.upos in ("PART", "SCONJ", "ADP") and word.base_relation != "advmod")


def _subject(draft: Draft, predicate: int) -> tuple[str, str]:
    """The subject's agreement, and its lemma if it is a small word."""
    tree = draft.tree
    subject = subject_of(tree, predicate)
    if subject is None:
        subject = _deep_subject(tree, predicate)
    if subject is None:
        return "none", ""
    word = tree.words[subject]
    agreement = _values(word.features, ("Number", "Person", "Gender"))
    lemma = word.lemma.lower() if word.upos in ("PRON", "DET") else ""
    return f"{word.upos} {agreement} {conjunction_of(tree, subject)}", lemma


def _deep_subject(tree: Tree, predicate: int) -> int | None:
    """The first argument, or else the second, as in a passive. An inverse arc makes the head an argument."""
    while True:
        for relation in ("A1", "A2"):
            for below in tree.dependents[predicate]:
                if tree.words[below].relation == relation:
                    is_relative = "PronType=Rel" in tree.words[below].features
                    return tree.heads[predicate] if is_relative and predicate else below
            if tree.words[predicate].relation == f"{relation}INV":
                return tree.heads[predicate]
            if tree.words[predicate].relation == "LIST" and predicate:
                break
        else:
            return None
        predicate = tree.heads[predicate]
