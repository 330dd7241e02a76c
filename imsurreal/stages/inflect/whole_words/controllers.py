"""Agreement in a deep tree, whose tags leave it out: which word a form follows, and what that word is like."""

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import Tree

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_MODIFYING = ("A1INV", "A2INV")
_SHARING_A_SUBJECT = ("A2", "A3", "LIST")


def controller_cues(draft: Draft, place: int) -> list[str]:
    """The same number of cues for every word. Each holds few facts, so that a small treebank shows it often."""
    tree, order = draft.tree, draft.sequence
    number = order[place]
    word = tree.words[number]
    host = tree.heads[number] if word.added else number
    is_own = word.upos in ("NOUN", "PROPN") or (word.upos == "DET" and word.added)
    controller = host if is_own else _subject(draft, host)
    count, gender, person = _agreement(tree, controller)
    before = (tree.words[each] for each in reversed(order[:place]) if tree.heads[each] == host)
    helper = next((each.lemma.lower() for each in before if each.upos in ("AUX", "PART", "ADP")), "")
    tense, kind = by_name(tree.words[host].features).get("Tense", ""), word.upos
    own = word.lemma.lower() if kind in ("AUX", "DET") else kind
    tenses = {by_name(tree.words[each].features).get("Tense", "") for each in order if each != host}
    return [
        f"other tenses={own} {tense} {' '.join(sorted(tenses))}",
        f"number={kind} {count}",
        f"gender={kind} {gender}",
        f"person={kind} {bool(helper)} {count} {person}",
        f"agrees={own} {helper} {count} {gender}",
        f"tense={own} {helper} {tense}",
        f"finite={own} {bool(helper)} {tense} {count} {person}",
        f"follows={kind} {'' if controller is None else tree.words[controller].lemma.lower()}",
    ]


def _subject(draft: Draft, predicate: int) -> int | None:
    """The word that a verb or an adjective is said of."""
    tree = draft.tree
    while (subject := _own_subject(draft, predicate)) is None and predicate:
        relation, head = tree.words[predicate].relation, tree.heads[predicate]
        if relation in _MODIFYING or (relation == "AM" and tree.words[head].upos in _NOMINAL):
            return head
        if relation not in _SHARING_A_SUBJECT:
            return None
        predicate = head
    if subject is not None and predicate and "PronType=Rel" in tree.words[subject].features:
        return tree.heads[predicate]
    return subject


def _own_subject(draft: Draft, predicate: int) -> int | None:
    """An argument with no preposition: the first, or else the second if it stands before the verb."""
    tree, order = draft.tree, draft.sequence
    bare = [below for below in tree.dependents[predicate] if not _has_preposition(tree, below)]
    subjects = [below for below in bare if tree.words[below].relation == "A1"]
    if predicate in order and tree.words[predicate].relation != "A1INV":  # whose head is its first argument
        earlier = order[: order.index(predicate)]
        subjects += [below for below in bare if tree.words[below].relation == "A2" and below in earlier]
    return subjects[0] if subjects else None


def _has_preposition(tree: Tree, number: int) -> bool:
    return any(tree.words[each].added and tree.words[each].upos == "ADP" for each in tree.dependents[number])


def _agreement(tree: Tree, controller: int | None) -> tuple[str, str, str]:
    """Number, gender and person."""
    if controller is None:
        return "none", "none", "none"
    features = by_name(tree.words[controller].features)
    below = [tree.words[each] for each in tree.dependents[controller]]
    count = features.get("Number", "counted" if any(each.upos == "NUM" for each in below) else "")
    if any(each.relation == "LIST" for each in below):
        count += " and"
    return count, features.get("Gender", ""), features.get("Person", "")
