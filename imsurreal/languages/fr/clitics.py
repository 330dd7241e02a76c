"""The pronouns that lean on a French verb, and their order: *il ne me le donne pas*, but *donne-le-moi*."""

from collections.abc import Sequence

from imsurreal.languages.fr.pronouns import is_personal, role_of
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.phrase import Phrase, phrases_of
from imsurreal.syntax.subjects import finite_verb
from imsurreal.syntax.tree import Tree

ADVERBIAL = ("y", "en")
LINKING_T = ("t", "-t")  # a word of its own in UD 2.3

_BEFORE_THE_VERB = ("me", "le", "lui", "y", "en")  # *me* stands for *te*, *se*, *nous* and *vous* too
_AFTER_AN_IMPERATIVE = ("le", "me", "lui", "y", "en")
_OF_COMPLEMENTS = ("obj", "iobj", "expl", "obl")
_TAKE_NO_CLITIC = frozenset(["aller", "devoir", "falloir", "pouvoir", "savoir", "sembler", "vouloir"])  # as auxiliaries


def slot_of(word: Phrase) -> str | None:
    """The clitic whose place it takes; None if it is no clitic, or is a subject."""
    if word.upos != "PRON" or word.below or word.base not in _OF_COMPLEMENTS:
        return None
    if word.key in ADVERBIAL:
        return word.key
    if not is_personal(word.as_word()) or (role := role_of(word.as_word(), set())) in ("subject", "stressed"):
        return None
    is_third = word.features.get("Person", "3") == "3" and word.key not in ("me", "te", "moi", "toi", "nous", "vous")
    if not is_third or "Reflex" in word.features or word.key in ("se", "soi"):
        return "me"
    return "le" if role == "direct" else "lui"


def is_stressed(pronoun: Phrase) -> bool:
    """Whether a personal pronoun of a sketch stands where no clitic can."""
    return pronoun.base not in ("nsubj", "obj", "iobj", "expl") or bool(pronoun.below)


def is_modal(verb: Phrase) -> bool:
    return verb.base == "aux" and verb.key in _TAKE_NO_CLITIC


def with_clitics(clause: Phrase, verbs: Sequence[Phrase]) -> list[Phrase]:
    """The verb that takes the clause's clitics, with these in their order. `verbs` has the outermost first."""
    modals = [place for place, verb in enumerate(verbs[:-1]) if is_modal(verb)]
    host = verbs[modals[-1] + 1 if modals else 0]
    slots = {each: slot for each in clause.below if (slot := slot_of(each))}
    is_command = host.features.get("Mood") == "Imp" and not negative_particles(clause)
    order = _AFTER_AN_IMPERATIVE if is_command else _BEFORE_THE_VERB
    clitics = sorted(slots, key=lambda each: order.index(slots[each]))
    return [host, *clitics] if is_command else [*clitics, host]


def negative_particles(clause: Phrase) -> list[Phrase]:
    return [each for each in clause.all("advmod") if each.key == "ne" and not each.below]


def with_clitics_placed(draft: Draft) -> tuple[int, ...]:
    """The order, with each verb's clitics and its *ne* beside it. A clause whose order is pinned stays as it is."""
    tree, order = draft.tree, list(draft.sequence)
    heads = {tree.heads[n] for n in order if n and tree.words[n].upos == "PRON" and _may_lean(draft, n)}
    if not heads or tree.pins.places:
        return draft.sequence
    phrases, ranks = phrases_of(tree), tree.ranks()
    for clause in (phrases[head] for head in sorted(heads)):
        verbs = [each for each in clause.all("aux", "cop") if each.number in order]
        verbs.sort(key=lambda verb: (verb.features.get("VerbForm") != "Fin", order.index(verb.number)))
        if not (verbs := verbs + [clause] * (clause.upos in ("VERB", "AUX") and clause.number in order)):
            continue
        group = with_clitics(clause, verbs)
        if verbs[0] in group and verbs[0].features.get("VerbForm") != "Inf":  # *ne pas le voir* has a word between
            group[:0] = negative_particles(clause)
        [host] = (each.number for each in group if each in verbs)
        moved = [each.number for each in group if each.number in order]
        if not any(ranks[each] or _is_set_off(tree, order, each) for each in moved if each != clause.number):
            order = [word for word in order if word == host or word not in moved]
            order[order.index(host) : order.index(host) + 1] = moved
    return tuple(order)


def with_linked_subjects(draft: Draft) -> Draft:
    """A subject that has the *t* of *va-t-il* can only follow the finite verb. Marks and pins win."""
    tree, order = draft.tree, list(draft.sequence)
    links = [word for word in order if tree.words[word].lemma in LINKING_T and tree.words[word].upos == "PART"]
    for link in () if tree.pins.places else links:
        phrases = phrases_of(tree)
        subject = phrases[tree.heads[link]]
        verb = finite_verb(subject.head) if subject.head and subject.upos == "PRON" else None
        pair = [link, subject.number]
        if verb and len(subject.below) == 1 and not any(tree.ranks()[word] for word in pair) and verb.number in order:
            order = [word for word in order if word not in pair]
            place = order.index(verb.number) + 1
            order[place:place] = pair
    return Draft(tree, tuple(order)) if links else draft


def _is_set_off(tree: Tree, order: list[int], word: int) -> bool:
    """Annotators may give a stressed pronoun the relation of a clitic: *le maire, lui, parle*."""
    place = order.index(word)
    neighbours = [tree.words[each].lemma for each in order[max(0, place - 1) : place + 2 : 2]]
    return tree.words[word].lemma in ("lui", "eux") and neighbours == [",", ","]


def _may_lean(draft: Draft, number: int) -> bool:
    word = draft.tree.words[number]
    return word.base_relation in _OF_COMPLEMENTS and by_name(word.features).get("PronType", "Prs") == "Prs"
