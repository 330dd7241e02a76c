"""The words that agree with an edited word, and the features that they get from it.

UD's relations say who agrees with whom. A word's own features say in what: one that has no gender gets none.
"""

from collections.abc import Collection, Iterator

from imsurreal.grammar.subjects import AUXILIARIES, subject_of
from imsurreal.languages.base import Language
from imsurreal.syntax.features import as_features, by_name
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

Features = dict[str, str]

_MODIFIERS = ("det", "amod", "nummod")
_OF_MODIFIERS = ("Case", "Gender", "Number", "Animacy")
_OF_PREDICATES = ("Gender", "Number", "Person", "Animacy")


def followers(tree: Tree, edited: Collection[int], language: Language) -> dict[int, Word]:
    """The unedited words whose form may have to change, as they now are."""
    changed = {}
    for number, offered in [*_modifiers(tree, edited), *_predicates(tree, edited, language), *_copulas(tree, edited)]:
        word = tree.words[number]
        if number not in edited and number not in tree.pins.copied:
            own = by_name(word.features)
            features = own | _taken(word, offered)
            if features != own:
                changed[number] = with_features(word, features)
            elif word.base_relation == "det" and language.is_dropped(tree, number):
                changed[number] = word._replace(silent=True)
    return changed


def with_features(word: Word, features: Features) -> Word:
    """The word with other features, and so without its XPOS."""
    return word._replace(xpos="_", features=as_features(features))


def _taken(word: Word, offered: Features) -> Features:
    own = by_name(word.features)
    if own.get("VerbForm") == "Fin" and own.get("Mood") == "Ind" and "Number" not in own:
        # Some treebanks mark a finite verb only where its form shows it: *has*, but not *have*.
        return {name: value for name, value in offered.items() if name in ("Number", "Person")}
    taken = {name: value for name, value in offered.items() if name in own and value not in own[name].split(",")}
    if "Number" in taken and "Gender" in offered and own.get("VerbForm") != "Fin":
        taken["Gender"] = offered["Gender"]  # a plural may have had no need of one
    return taken


def _offer(tree: Tree, number: int, names: Collection[str]) -> Features:
    word = tree.words[number]
    features = ({} if word.upos == "PRON" else {"Person": "3"}) | by_name(word.features)
    return {name: value for name, value in features.items() if name in names and "," not in value}


def _modifiers(tree: Tree, edited: Collection[int]) -> Iterator[tuple[int, Features]]:
    words, dependents = tree.words, tree.dependents
    for head in edited:
        if any(words[each].relation == "nummod:gov" for each in dependents[head]):
            offered = _offer(tree, head, ["Gender"])  # the numeral governs the rest
        else:
            offered = _offer(tree, head, _OF_MODIFIERS)
        found = [each for each in dependents[head] if _modifies(words[each])]
        for modifier in found:
            found += [each for each in dependents[modifier] if words[each].base_relation in ("conj", "det")]
            if words[modifier].upos not in ("NOUN", "PROPN"):
                yield modifier, offered
        for clause in (each for each in dependents[head] if words[each].base_relation == "acl"):
            for below in dependents[clause]:
                if "PronType=Rel" in words[below].features:
                    parts = [below, *(each for each in dependents[below] if words[each].base_relation == "det")]
                    yield from ((part, _offer(tree, head, ("Gender", "Number"))) for part in parts)


def _modifies(word: Word) -> bool:
    if "Poss=Yes" in word.features and word.upos == "PRON":
        return False  # its features are its owner's
    return word.base_relation in _MODIFIERS or (word.relation == "nmod:poss" and word.upos in ("DET", "ADJ"))


def _predicates(tree: Tree, edited: Collection[int], language: Language) -> Iterator[tuple[int, Features]]:
    words = tree.words
    for number, word in enumerate(words):
        is_reflexive = "Reflex=Yes" in word.features and "Poss=Yes" not in word.features and number > 0
        if not (word.upos in ("VERB", "AUX", "ADJ") or is_reflexive) or word.base_relation == "amod":
            continue
        predicate = tree.heads[number] if is_reflexive or (number and word.base_relation in AUXILIARIES) else number
        subject = _controller(tree, predicate)
        if subject is None or subject == number or _is_invariable(tree, number, language):
            continue
        conjuncts = [subject, *(each for each in tree.dependents[subject] if words[each].base_relation == "conj")]
        if any(each in edited for each in conjuncts) and _shares_subject(tree, predicate, subject):
            offered = _joint_offer(tree, conjuncts)
            if words[predicate].relation == "acl" and len(conjuncts) == 1:
                offered |= _offer(tree, subject, ["Case"])
            yield number, offered


def _copulas(tree: Tree, edited: Collection[int]) -> Iterator[tuple[int, Features]]:
    """With no subject but a demonstrative, a copula agrees with its noun, and so does that: *these are the keys*."""
    words = tree.words
    for noun in (each for each in edited if words[each].upos == "NOUN"):
        below = {words[each].base_relation: each for each in tree.dependents[noun]}
        subject = subject_of(tree, noun)
        if "cop" not in below or not below.keys().isdisjoint(["case", "expl"]):
            continue
        if subject is not None and (subject != below.get("nsubj") or "PronType=Dem" not in words[subject].features):
            continue
        helpers = [each for each in tree.dependents[noun] if words[each].base_relation in AUXILIARIES]
        features = [by_name(words[each].features) for each in helpers]
        finite = [each for each, own in zip(helpers, features) if own.get("VerbForm") == "Fin"]
        if subject in edited or any(own.get("Person") in ("1", "2") for own in features):
            continue
        yield from ((helper, _offer(tree, noun, ("Number", "Person"))) for helper in finite)
        if subject is not None and "Gender=Neut" not in words[subject].features:  # German has *das sind*
            yield subject, _offer(tree, noun, ("Gender", "Number"))


def _controller(tree: Tree, predicate: int) -> int | None:
    """The subject; or the object, for a complement that describes it."""
    words = tree.words
    if words[predicate].base_relation == "xcomp" and predicate:
        for sibling in tree.dependents[tree.heads[predicate]]:
            if words[sibling].base_relation == "obj" and "Reflex=Yes" not in words[sibling].features:
                return sibling
    subject = subject_of(tree, predicate)
    if subject is None and _describes_subject(tree, predicate):
        subject = subject_of(tree, tree.heads[predicate])
    return None if subject is None or words[subject].base_relation == "csubj" else subject


def _describes_subject(tree: Tree, predicate: int) -> bool:
    """Whether it is an adverbial clause of a bare participle or adjective that agrees, as in *elle est née aveugle*."""
    word, below = tree.words[predicate], (tree.words[each].base_relation for each in tree.dependents[predicate])
    is_bare = {"mark", "case", *AUXILIARIES}.isdisjoint(below)
    return predicate > 0 and word.base_relation == "advcl" and is_bare and "Gender" in by_name(word.features)


def _is_invariable(tree: Tree, number: int, language: Language) -> bool:
    """Whether it is a participle in a perfect tense that shows no agreement."""
    helpers = [tree.words[each] for each in tree.dependents[number] if tree.words[each].base_relation in AUXILIARIES]
    if tree.words[number].base_relation in AUXILIARIES:
        return "VerbForm=Part" in tree.words[number].features and bool(language.perfect_auxiliaries)
    return bool(helpers) and all(helper.lemma.lower() in language.perfect_auxiliaries for helper in helpers)


def _shares_subject(tree: Tree, predicate: int, subject: int) -> bool:
    """A conjoined clause with no subject has that of the first, unless its verb had another person or number."""
    if tree.words[predicate].base_relation != "conj" or tree.heads[subject] == predicate:
        return True
    own, first = _finite_features(tree, predicate), _finite_features(tree, tree.heads[predicate])
    return all(own[name] == first[name] for name in ("Person", "Number", "Mood") if name in own and name in first)


def _finite_features(tree: Tree, predicate: int) -> Features:
    helpers = [each for each in tree.dependents[predicate] if tree.words[each].base_relation in AUXILIARIES]
    found = (by_name(tree.words[each].features) for each in (predicate, *helpers))
    return next((features for features in found if features.get("VerbForm") == "Fin"), {})


def _joint_offer(tree: Tree, conjuncts: list[int]) -> Features:
    """Of several subjects, only a gender that all share or the masculine is sure. Their number depends on the link."""
    offers = [_offer(tree, each, _OF_PREDICATES) for each in conjuncts]
    if len(offers) == 1:
        return offers[0]
    genders = {offer.get("Gender") for offer in offers}
    gender = "Masc" if "Masc" in genders else genders.pop() if len(genders) == 1 else None
    return {"Gender": gender} if gender else {}
