"""The forms of French determiners, which hang on the noun, on the next word and on a negation."""

from collections.abc import Mapping, Sequence

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

# Masculine, feminine and plural; then the first two before a vowel.
DETERMINERS = {
    "le": "le la les le la",
    "ce": "ce cette ces cet cette",
    "mon": "mon ma mes mon mon",
    "ton": "ton ta tes ton ton",
    "son": "son sa ses son son",
    "notre": "notre notre nos notre notre",
    "votre": "votre votre vos votre votre",
    "leur": "leur leur leurs leur leur",
}

_BY_OWNER = {"1 Sing": "mon", "2 Sing": "ton", "3 Sing": "son", "1 Plur": "notre", "2 Plur": "votre", "3 Plur": "leur"}
_NEGATIONS = frozenset(["pas", "jamais", "guère", "point", "plus"])


def possessive(owner: Mapping[str, str]) -> str:
    return _BY_OWNER[f"{owner['Person']} {owner.get('Number', 'Sing')}"]


def is_determiner(word: Word) -> bool:
    return word.upos == "DET" and word.lemma.lower() in DETERMINERS


def is_indefinite(word: Word) -> bool:
    return word.upos == "DET" and word.lemma.lower() in ("un", "du") and word.relation == "det"


def determiner_form(word: Word, head: Word, form: str, *, before_vowel: bool) -> str:
    """`form` is one that the user or the network has given the word, if any."""
    features = by_name(head.features) | by_name(_as_guessed(word, head, form).features)
    forms = DETERMINERS[_lemma(word, form)].split()
    # In *lors des élections*, a treebank may give the article the features of *du*.
    if features.get("Number") == "Plur" or (word.relation == "det" and _is_plural_noun(head)):
        return forms[2]
    return forms[3 * before_vowel + (features.get("Gender") == "Fem")]


def _is_plural_noun(word: Word) -> bool:
    return word.upos in ("NOUN", "PROPN") and "Number=Plur" in word.features


def _lemma(word: Word, form: str) -> str:
    """Treebanks give the lemma *son* whoever the owner is. Where no feature tells who, only a form can."""
    lemma, features = word.lemma.lower(), by_name(word.features)
    if lemma != "son":
        return lemma
    owner = _BY_OWNER.get(f"{features.get('Person[psor]')} {features.get('Number[psor]')}")
    return owner or next((each for each in _BY_OWNER.values() if form in DETERMINERS[each].split()), lemma)


def _as_guessed(word: Word, head: Word, form: str) -> Word:
    """An added determiner has no features. Where its head lacks them too, the form that the network chose tells."""
    if not word.added:
        return word
    _, feminine, plural, *_ = DETERMINERS[word.lemma.lower()].split()
    guess = {feminine: "Gender=Fem", plural: "Number=Plur"}.get(form)
    return word._replace(features=(guess,)) if guess and guess.partition("=")[0] not in by_name(head.features) else word


def indefinite_form(draft: Draft, words: Sequence[Word], place: int, *, before_vowel: bool) -> str:
    """It is *de* in the object of a negated verb, and for *des* before an adjective."""
    tree, order = draft.tree, draft.sequence
    word, noun = words[order[place]], tree.heads[order[place]]
    features = by_name(words[noun].features) | by_name(word.features)
    own = by_name(tree.words[order[place]].features)  # before agreement has filled them in
    is_plural, is_feminine = features.get("Number") == "Plur", features.get("Gender") == "Fem"
    # Treebanks give *un* and *une* their gender, and leave it out of *de*.
    if ("Gender" not in own or is_plural) and _is_negated_object(tree, noun):
        return "de"
    if is_plural:
        between = order[place + 1 : order.index(noun)]
        adjectives = (each for each in between if words[each].upos == "ADJ")
        return "de" if any(tree.heads[each] in (noun, order[place]) for each in adjectives) else "des"
    if word.lemma.lower() == "du":
        return "de l'" if before_vowel else "de la" if is_feminine else "du"
    return "une" if is_feminine else "un"


def _is_negated_object(tree: Tree, noun: int) -> bool:
    if noun and tree.words[noun].base_relation == "conj":
        noun = tree.heads[noun]
    if not noun or tree.words[noun].base_relation != "obj":
        return False
    verb = tree.heads[noun]
    verbs = [verb, tree.heads[verb]] if verb and tree.words[verb].base_relation == "xcomp" else [verb]
    below = [each for head in verbs for each in tree.dependents[head]]
    below += [part for each in below for part in tree.dependents[each] if tree.words[part].relation == "fixed"]
    lemmas = {tree.words[each].lemma.lower() for each in below}
    return "ne" in lemmas and not lemmas.isdisjoint(_NEGATIONS)
