"""French spellings that hang on a neighbour: elision, *cet* and *bel*, and the hyphens of a pronoun after its verb."""

import re
from collections.abc import Sequence
from types import MappingProxyType

from imsurreal.languages.base import Language, next_spoken
from imsurreal.languages.fr.pronouns import is_personal, is_subject, personal_form
from imsurreal.languages.fr.sounds import elides
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_ELIDING = frozenset(
    ["le", "la", "de", "que", "ne", "se", "me", "te", "je", "jusque", "lorsque", "puisque", "quoique", "ce", "si"]
)
_BEFORE_A_VOWEL = {"beau": "bel", "nouveau": "nouvel", "vieux": "vieil", "fou": "fol", "mou": "mol"}
# Masculine, feminine and plural; then the first two before a vowel.
_DETERMINERS = {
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
_FUSED = frozenset(["le", "les", "lequel", "lesquels", "lesquelles"])  # with *à* and *de*
_NEGATIONS = frozenset(["pas", "jamais", "guère", "point", "plus"])
_LINKING_T = ("t", "-t")  # a word of its own in UD 2.3
_SUBJECT_CLITICS = frozenset(["je", "tu", "il", "elle", "on", "nous", "vous", "ils", "elles", "ce"])


def _is_determiner(word: Word) -> bool:
    return word.upos == "DET" and word.lemma.lower() in _DETERMINERS


def _is_indefinite(word: Word) -> bool:
    return word.upos == "DET" and word.lemma.lower() == "un" and word.relation == "det"


class French(Language):
    commonest_lemmas = "le à être et avoir dans ce pour sur ne"
    perfect_auxiliaries = frozenset(["avoir"])
    deep_lemmas = MappingProxyType(
        {
            "kept articles": "différent quelque tout",
            "kept verbs": "vouloir",
            "complementizers": "que",
            "Tense=Fut": "aller",
            "Mood=Pot": "pouvoir",
            "Mood=Nec": "devoir",
            "Aspect=Perf": "avoir être",
        }
    )

    def spells(self, word: Word) -> bool:
        return is_personal(word) or (_is_determiner(word) and bool(word.features)) or _is_indefinite(word)

    def hangs_on_next(self, word: Word) -> bool:
        return False

    def respelled(self, draft: Draft, words: Sequence[Word], forms: list[str]) -> list[str]:
        order = draft.sequence
        free = [place for place, number in enumerate(order) if not draft.tree.pins.fixes_form(number)]
        for place in reversed(free):  # a word's spelling follows from that of the next
            word = words[order[place]]
            spelling = _spelling(draft, words, forms, place)
            if spelling != forms[place].lower():
                forms[place] = self.cased_like(word.lemma, spelling)
        for place in free:
            if place and words[order[place]].upos == "PRON":
                forms[place] = _after_verb(draft, forms, place)
        return forms

    def space_between(self, left: str, right: str, right_word: Word) -> bool | None:
        if left[-1] in "'’" and left[:-1].isalpha():
            return False
        if right[0] == "-" and right[1:2].isalpha() and right_word.upos in ("PRON", "PART", "ADV"):
            return False
        if left == "«" or right == "»" or right == "«" or (left[-1].isalpha() and right[0].isalpha()):
            return True
        return None

    def joins(self, left: str, right: str, right_word: Word) -> bool | None:
        if right.lower() not in _FUSED or left.lower() not in ("à", "de"):
            return False
        return right_word.upos != "PRON" or "quel" in right.lower()


def _spelling(draft: Draft, words: Sequence[Word], forms: Sequence[str], place: int) -> str:
    """In lower case, and without the hyphen of an inversion."""
    number, order = draft.sequence[place], draft.sequence
    word, form, lemma = words[number], forms[place].lower(), words[number].lemma.lower()
    following = forms[place + 1] if place + 1 < len(forms) else ""
    if word.upos == "DET":
        following = next_spoken(forms, place)
    is_name = following[:1].isupper()
    if is_personal(word):
        form = personal_form(draft.tree, number)
    elif _is_determiner(word):
        head = words[max(0, draft.tree.heads[number])]
        form = _determiner(_as_guessed(word, head, form), head, elides(following, is_name=is_name))
    elif _is_indefinite(word):
        form = _indefinite(draft, words, place)
    elif word.upos == "NOUN" and form == f"{lemma}s" and re.fullmatch("[b-df-hj-np-tv-xzµ]+", lemma):
        form = lemma  # the symbol of a unit
    elif form == "peux" and following.lower() in ("je", "-je"):
        form = "puis"
    elif word.upos == "PRON" and form.lstrip("-t") == lemma:
        form = lemma
    elif form.endswith("'") and lemma != form:
        form = lemma if lemma in _ELIDING else form[:-1] + "e"
    elif lemma in _BEFORE_A_VOWEL and form in (lemma, _BEFORE_A_VOWEL[lemma]) and word.upos == "ADJ":
        before_noun = draft.tree.heads[number] in order[place + 1 : place + 4] and "Number=Plur" not in word.features
        return _BEFORE_A_VOWEL[lemma] if before_noun and elides(following, is_name=is_name) else lemma
    if form not in _ELIDING or word.upos in ("NOUN", "PROPN", "X") or not elides(following, is_name=is_name):
        return form
    if form == "si":
        return "s'" if following.lower() in ("il", "ils") else form
    if word.upos == "PRON" and place and _follows_its_verb(draft, place):
        return form
    if form == "ce" and words[order[place + 1]].lemma not in ("être", "en"):
        return form
    return form[:-1] + "'"


def _as_guessed(word: Word, head: Word, form: str) -> Word:
    """An added determiner has no features. Where its head lacks them too, the form that the network chose tells."""
    if not word.added:
        return word
    _, feminine, plural, *_ = _DETERMINERS[word.lemma.lower()].split()
    guess = {feminine: "Gender=Fem", plural: "Number=Plur"}.get(form)
    return word._replace(features=(guess,)) if guess and guess.partition("=")[0] not in by_name(head.features) else word


def _determiner(word: Word, head: Word, before_vowel: bool) -> str:
    features = by_name(head.features) | by_name(word.features)
    # Old releases have the lemma *son* whoever the owner is.
    owner = _BY_OWNER.get(f"{features.get('Person[psor]')} {features.get('Number[psor]')}")
    forms = _DETERMINERS[owner if owner and word.lemma.lower() == "son" else word.lemma.lower()].split()
    if features.get("Number") == "Plur":
        return forms[2]
    return forms[3 * before_vowel + (features.get("Gender") == "Fem")]


def _indefinite(draft: Draft, words: Sequence[Word], place: int) -> str:
    """It is *de* in the object of a negated verb, and for *des* before an adjective."""
    tree, order = draft.tree, draft.sequence
    noun = tree.heads[order[place]]
    own = by_name(words[order[place]].features)
    features = by_name(words[noun].features) | own
    # Treebanks give *un* and *une* their gender, and leave it out of *de*.
    may_be_partitive = "Gender" not in own or features.get("Number") == "Plur"
    if noun and words[noun].base_relation == "obj" and may_be_partitive and _is_negated(tree, tree.heads[noun]):
        return "de"
    if features.get("Number") != "Plur":
        return "une" if features.get("Gender") == "Fem" else "un"
    between = order[place + 1 : order.index(noun)]
    return "de" if any(words[each].upos == "ADJ" and tree.heads[each] == noun for each in between) else "des"


def _is_negated(tree: Tree, verb: int) -> bool:
    verbs = [verb, tree.heads[verb]] if verb and tree.words[verb].base_relation == "xcomp" else [verb]
    lemmas = {tree.words[each].lemma.lower() for head in verbs for each in tree.dependents[head]}
    return "ne" in lemmas and not lemmas.isdisjoint(_NEGATIONS)


def _follows_its_verb(draft: Draft, place: int) -> bool:
    """Whether the pronoun is a subject after its finite verb, or an object after an imperative."""
    tree, order = draft.tree, draft.sequence
    pronoun, before = order[place], order[place - 1]
    if tree.words[before].upos == "PRON" and place > 1 and tree.heads[before] == tree.heads[pronoun]:
        return "Mood=Imp" in tree.words[tree.heads[pronoun]].features and _follows_its_verb(draft, place - 1)
    if tree.words[before].lemma in _LINKING_T and place > 1:
        before = order[place - 2]
    verb = tree.words[before]
    has_dependents = any(tree.words[each].lemma not in _LINKING_T for each in tree.dependents[pronoun])
    is_finite = by_name(verb.features).get("VerbForm", "Fin") == "Fin"
    if verb.upos not in ("VERB", "AUX") or not is_finite or has_dependents:
        return False
    if is_subject(tree.words[pronoun]):
        own_auxiliary = verb.base_relation in ("aux", "cop") and tree.heads[before] == tree.heads[pronoun]
        return tree.heads[pronoun] == before or own_auxiliary
    return tree.heads[pronoun] == before and "Mood=Imp" in verb.features


def _after_verb(draft: Draft, forms: Sequence[str], place: int) -> str:
    word, form = draft.tree.words[draft.sequence[place]], forms[place]
    if form.startswith("-") or not _follows_its_verb(draft, place):
        return form
    if not is_subject(word):
        clitic = is_personal(word) or form in ("y", "en")
        return "-" + {"me": "moi", "te": "toi"}.get(form, form) if clitic else form
    if form.lower() not in _SUBJECT_CLITICS:
        return form
    return f"-t-{form}" if elides(form) and forms[place - 1][-1] in "aec" else f"-{form}"
