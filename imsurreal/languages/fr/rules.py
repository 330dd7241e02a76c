"""French spellings that hang on a neighbour: elision, *cet* and *bel*, and the hyphens of a pronoun after its verb."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from unicodedata import normalize

from imsurreal.languages.base import Language, next_spoken
from imsurreal.languages.fr import agreement
from imsurreal.languages.fr.clitics import ADVERBIAL, LINKING_T, with_clitics_placed, with_linked_subjects
from imsurreal.languages.fr.determiners import determiner_form, indefinite_form, is_determiner, is_indefinite
from imsurreal.languages.fr.edits import FrenchEdits
from imsurreal.languages.fr.pronouns import (
    AGREEING_PRONOUNS,
    IMPLIED,
    agreeing_form,
    is_personal,
    is_subject,
    personal_form,
)
from imsurreal.languages.fr.sketching import FrenchSketchRules
from imsurreal.languages.fr.sounds import elides
from imsurreal.languages.fr.verbs import participle_controller, understood_subject
from imsurreal.languages.set_phrases import SetPhrases
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import Word

_ELIDING = frozenset(
    ["le", "la", "de", "que", "ne", "se", "me", "te", "je", "jusque", "lorsque", "puisque", "quoique", "ce", "si"]
)
_BEFORE_A_VOWEL = {"beau": "bel", "nouveau": "nouvel", "vieux": "vieil", "fou": "fol", "mou": "mol"}
_FUSED = frozenset(["le", "les", "lequel", "lesquels", "lesquelles"])  # with *à* and *de*
_FUSIONS = {"à": ("au", "aux"), "de": ("du", "des")}
_BEFORE_L_ON = frozenset(["et", "ou", "où", "que", "qui", "quoi", "si", "lorsque", "puisque"])
_STANDARD = {"disez": "dites", "redisez": "redites", "faisez": "faites", "inclu": "inclus"}  # slips in the Lefff
_DASHES = ("--", "—")  # an en dash may join two years
_SUBJECT_CLITICS = frozenset(["je", "tu", "il", "elle", "on", "nous", "vous", "ils", "elles", "ce"])
_SET_PHRASES = SetPhrases(
    "de temps en temps, de plus en plus, de moins en moins, tant bien que mal, ainsi de suite, beau et bien, "
    "de part et de autre, peu à peu, petit à petit, tout à fait, tout de suite, tout de même, plus ou moins, "
    "mettre à part, face à face, côte à côte, tour à tour, à peu près"
)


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
    editing = FrenchEdits()
    sketching = FrenchSketchRules()
    degree_words = MappingProxyType({"Cmp": "plus"})
    disjunctions = frozenset(["ou"])
    indirect_question = "si"

    def controller(self, word: Phrase, subject: Phrase | None) -> Phrase | None:
        is_auxiliary = word.base in ("aux", "cop")
        predicate = word.head if word.head and (is_auxiliary or word.upos == "PRON") else word
        subject = understood_subject(predicate) or subject
        if word.features.get("VerbForm") == "Part":
            return None if is_auxiliary else participle_controller(word, subject)
        is_presented = subject and subject.key == "ce" and predicate.upos == "NOUN" and not predicate.first("case")
        return predicate if is_presented else subject  # *ce sont des amis*

    def agreeing_part(self, subject: Phrase) -> Phrase:
        return agreement.agreeing_part(subject) if agreement.is_share(subject) else super().agreeing_part(subject)

    def reordered(self, draft: Draft) -> tuple[int, ...]:
        return with_clitics_placed(with_linked_subjects(_SET_PHRASES.in_order(draft)))

    def implied_features(self, word: Word) -> Mapping[str, str]:
        return IMPLIED.get(word.lemma.lower(), {})

    def spells(self, word: Word) -> bool:
        if word.upos in ("ADV", "SCONJ"):
            return word.lemma in _ELIDING
        return is_personal(word) or (is_determiner(word) and bool(word.features)) or is_indefinite(word)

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
                is_command = {"Mood=Imp", "Number=Sing"} <= set(words[order[place - 1]].features) and place - 1 in free
                if is_command and forms[place][1:] in ADVERBIAL and forms[place - 1][-1] in "ae":
                    forms[place - 1] += "s"  # *vas-y*
        return forms

    def space_between(self, left: str, right: str, right_word: Word) -> bool | None:
        if left[-1] in "'’" and left[-2:-1].isalpha():
            return False
        if right[0] == "-" and right[1:2].isalpha() and right_word.upos in ("PRON", "PART", "ADV"):
            return False
        is_set_apart = left in ("«", *_DASHES) or right in ("%", "«", "»", *_DASHES)
        return True if is_set_apart or (left[-1].isalpha() and right[0].isalpha()) else None

    def joins(self, left: str, right: str, right_word: Word) -> bool | None:
        if right.lower() not in _FUSED or left.lower() not in ("à", "de"):
            return False
        return right_word.upos != "PRON" or "quel" in right.lower()

    def joined(self, *forms: str) -> str | None:
        if len(forms) != 2 or forms[1] not in _FUSED or (fused := _FUSIONS.get(normalize("NFC", forms[0]))) is None:
            return None
        return fused[1] + forms[1][3:] if forms[1].startswith("les") else fused[0] + forms[1][2:]


def _spelling(draft: Draft, words: Sequence[Word], forms: Sequence[str], place: int) -> str:
    """In lower case, and without the hyphen of an inversion."""
    number, order = draft.sequence[place], draft.sequence
    word, form, lemma = words[number], forms[place].lower(), words[number].lemma.lower()
    following = forms[place + 1] if place + 1 < len(forms) else ""
    if word.upos in ("ADP", "DET"):
        following = next_spoken(forms, place)
    is_name = following[:1].isupper() and words[order[place + 1]].upos not in ("ADJ", "NOUN")
    if is_personal(word):
        form = personal_form(draft.tree, number)
    elif is_determiner(word):
        head = words[max(0, draft.tree.heads[number])]
        wording = draft.tree.pins.wording
        known = form if word.added else wording.forms.get(number, "").lower() if wording else ""
        form = determiner_form(word, head, known, before_vowel=elides(following, is_name=is_name))
    elif is_indefinite(word):
        form = indefinite_form(draft, words, place, before_vowel=elides(following, is_name=is_name))
    elif word.upos in ("NUM", "PRON") and lemma in AGREEING_PRONOUNS:
        form = agreeing_form(word) or form
    elif word.upos == "NOUN" and form == f"{lemma}s" and re.fullmatch("[b-df-hj-np-tv-xzµ]+", lemma):
        form = lemma  # the symbol of a unit
    elif lemma == "pouvoir" and form in ("peux", "puis"):
        form = "puis" if following.lower() in ("je", "-je") else "peux"
    elif form in _STANDARD and word.upos == "VERB":
        form = _STANDARD[form]
    elif (form == "l'on" and (not place or forms[place - 1].lower() not in _BEFORE_L_ON)) or (
        word.upos == "PRON" and form.lstrip("-t") == lemma
    ):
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
    leans_on_next = form in ("me", "te", "le", "la") and following.lstrip("-") in ADVERBIAL  # *donne-m'en*
    if (
        word.upos == "PRON"
        and place
        and _follows_its_verb(draft, place)
        and not (leans_on_next and _shares_head(draft, place))
    ):
        return form
    if form == "ce" and words[order[place + 1]].lemma not in ("être", "en"):
        return form
    return form[:-1] + "'"


def _shares_head(draft: Draft, place: int) -> bool:
    """Whether the word and the next one do."""
    return len({draft.tree.heads[each] for each in draft.sequence[place : place + 2]}) == 1


def _follows_its_verb(draft: Draft, place: int) -> bool:
    """Whether the pronoun is a subject after its finite verb, or an object after an imperative."""
    tree, order = draft.tree, draft.sequence
    pronoun, before = order[place], order[place - 1]
    if tree.words[before].upos == "PRON" and place > 1 and tree.heads[before] == tree.heads[pronoun]:
        return "Mood=Imp" in tree.words[tree.heads[pronoun]].features and _follows_its_verb(draft, place - 1)
    if tree.words[before].lemma in LINKING_T and place > 1:
        before = order[place - 2]
    verb = tree.words[before]
    has_dependents = any(tree.words[each].lemma not in LINKING_T for each in tree.dependents[pronoun])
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
        clitic = (is_personal(word) or form in ADVERBIAL) and not forms[place - 1].endswith("'")
        return "-" + {"me": "moi", "te": "toi"}.get(form, form) if clitic else form
    if form.lower() not in _SUBJECT_CLITICS:
        return form
    return f"-t-{form}" if elides(form) and forms[place - 1][-1] in "aec" else f"-{form}"
