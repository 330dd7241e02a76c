"""English spellings that hang on a neighbour: *a* and *an*, the possessive, and the short forms of small words."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from imsurreal.languages.base import Language, next_spoken
from imsurreal.languages.en.clitics import SHORT_SPELLINGS, full_spelling
from imsurreal.languages.en.edits import EnglishEdits
from imsurreal.languages.en.endings import regular_form
from imsurreal.languages.en.proofreading import EnglishProofreader
from imsurreal.languages.en.quantities import agreeing_part
from imsurreal.languages.en.sketching import EnglishSketchRules
from imsurreal.languages.en.small_words import MODALS, small_word_form
from imsurreal.languages.en.sounds import starts_with_vowel
from imsurreal.languages.en.spacy.tags import reconciled
from imsurreal.languages.en.word_order import with_neighbours_mended
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

# By lemma and short form, without its apostrophe, as writers often leave that out.
_FULL_FORMS = {
    ("be", "s"): "is",
    ("be", "re"): "are",
    ("be", "r"): "are",
    ("be", "m"): "am",
    ("have", "s"): "has",
    ("have", "ve"): "have",
    ("have", "d"): "had",
    ("would", "d"): "would",
    ("will", "ll"): "will",
    ("we", "s"): "us",
}
_PLURAL_HOSTS = frozenset(["you", "we", "they", "who"])
_SINGULAR_HOSTS = frozenset(["he", "she", "it", "that", "there", "here", "who", "what", "where", "how"])
_HOSTS = {
    "is": _SINGULAR_HOSTS,
    "has": _SINGULAR_HOSTS,
    "are": _PLURAL_HOSTS,
    "am": {"i"},
    "have": _PLURAL_HOSTS | {"i", "could", "should", "would"},
    "us": {"let"},
    **dict.fromkeys(["had", "would", "will"], _PLURAL_HOSTS | {"i", "he", "she", "it"}),
}
_ALL_HOSTS = frozenset[str]().union(*_HOSTS.values())
_TAKE_SHORT_NOT = frozenset(
    ["do", "does", "did", "is", "are", "was", "were", "has", "have", "had", "could", "should", "would", "must", "need"]
)
_BEFORE_SHORT_NOT = {"can": "ca", "will": "wo"}
_WITHOUT_SHORT_NOT = {"ca": "can", "wo": "will", "sha": "shall"}
_HALVES = {"gon": "going", "wan": "want"}  # of *gonna* and *wanna*
_NEVER_RESPELLED = frozenset(["ADJ", "NOUN", "NUM", "PROPN", "PUNCT"])
_RESPELLING = frozenset(["Number=Plur", "NumType=Ord"])  # even those
_ALWAYS_WAS = frozenset(["Mood=Ind", "Number=Sing", "Tense=Past"])
_CLITICS = frozenset(["'s", "'re", "'m", "'ve", "'d", "'ll", "n't"])


def _is_article(word: Word) -> bool:
    return word.upos == "DET" and word.lemma.lower() in ("a", "an")


def _is_possessive(word: Word) -> bool:
    return word.upos == "PART" and word.lemma.lower() in ("'s", "’s", "'", "’")


@lru_cache(maxsize=1024)
def _one_full_form(lemma: str, forms: tuple[str, ...], may_lean: bool) -> str | None:
    spellings = {_WITHOUT_SHORT_NOT.get(form, form) for form in forms}
    if not may_lean:
        spellings = {_FULL_FORMS.get((lemma, form.lstrip("'`")), form) for form in spellings}
    return spellings.pop() if len(spellings) == 1 else None


class English(Language):
    proofreader = EnglishProofreader()
    commonest_lemmas = "the of that it with not as at by this"
    negation = Word("not", "PART", relation="A1INV")
    negative_lemmas = frozenset(["not", "n't", "never", "no", "nor", "neither", "none", "nothing", "nobody", "non"])
    plural_endings = ("s", "a", "i")
    deep_lemmas = MappingProxyType(
        {
            "kept articles": "an another",
            "complementizers": "that",
            "Tense=Pres": "be do have",  # even in the past: the official files give *did go* Pres
            "Tense=Fut": "will",
            "Mood=Pot": "can ca could may might",
            "Mood=Nec": "must shall should ought",
            "Mood=Cnd": "would",
            "Aspect=Perf": "have",
            "Aspect=Prog": "be",
        }
    )
    auxiliary_meanings = MappingProxyType({"will": "Tense=Fut", "would": "Mood=Cnd"})
    supporting_verb = "do"
    past_modals = MappingProxyType({"can": "could", "could": "could", "will": "would", "would": "would"})
    degree_words = MappingProxyType({"Cmp": "more", "Sup": "most"})
    degree_lemmas = MappingProxyType(
        {(lemma, degree): word for degree, word in degree_words.items() for lemma in ("many", "much")}
        | {("little", "Cmp"): "less", ("little", "Sup"): "least"}
    )
    disjunctions = frozenset(["or", "nor"])
    editing = EnglishEdits()
    sketching = EnglishSketchRules()
    indirect_question = "whether"

    def convert_spacy_parse(self, sentence: Sequence[Phrase]) -> None:
        from imsurreal.languages.en.spacy import structure, words  # other inputs have no use for them

        words.mend_lemmas(sentence)
        structure.restructure(sentence)
        words.retag(sentence)

    def spacy_features(
        self, form: str, lemma: str, tag: str, morph: Mapping[str, str]
    ) -> tuple[Mapping[str, str], list[str]]:
        return reconciled(form, lemma, tag, morph)

    def in_full(self, word: Word, form: str) -> str:
        short = form.lower().replace("’", "'")
        return form if (full := full_spelling(word.lemma, short)) == short else full

    def in_short(self, word: Word, form: str) -> str:
        spellings = SHORT_SPELLINGS.get(word.lemma, {}).items() if word.upos == "AUX" else ()
        return next((short for short, full in spellings if full == form and short[0] == "'"), form)

    def regular_form(self, word: Word) -> str | None:
        return regular_form(word)

    def spells(self, word: Word) -> bool:
        return _is_article(word) or (
            "Mood=Sub" in word.features and (word.lemma == "be" or "Tense=Past" not in word.features)
        )

    def certain_form(self, word: Word, forms: Sequence[str], before: str) -> str | None:
        if word.upos not in ("AUX", "VERB", "PRON") or "Style=Vrnc" in word.features:
            return None
        if "was" in forms and _ALWAYS_WAS.issubset(word.features) and "Person=2" not in word.features:
            return "was"
        return _one_full_form(word.lemma.lower(), tuple(forms), before.lower() in _ALL_HOSTS)

    def hangs_on_next(self, word: Word) -> bool:
        return False

    def agreeing_part(self, subject: Phrase) -> Phrase:
        return agreeing_part(subject)

    def is_dropped(self, tree: Tree, determiner: int) -> bool:
        """*A* has no plural, but stays in *a few days* and *a good ten miles*."""
        noun = tree.heads[determiner]
        siblings = [tree.words[each] for each in tree.dependents[noun]]
        is_counted = any(each.upos == "NUM" or each.lemma.lower() in ("few", "many", "couple") for each in siblings)
        is_plural = "Number=Plur" in tree.words[noun].features
        return _is_article(tree.words[determiner]) and is_plural and not is_counted and not tree.dependents[determiner]

    def reordered(self, draft: Draft) -> tuple[int, ...]:
        return with_neighbours_mended(draft)

    def respelled(self, draft: Draft, words: Sequence[Word], forms: list[str]) -> list[str]:
        spoken, pins = [words[number] for number in draft.sequence], draft.tree.pins
        if words[-1].added:
            _hand_past_to_do(draft, words, forms)
        for place, (number, word) in enumerate(zip(draft.sequence, spoken)):
            if (word.upos in _NEVER_RESPELLED and _RESPELLING.isdisjoint(word.features)) or pins.fixes_form(number):
                continue
            forms[place] = small_word_form(word, forms[place])
            if "Tense=Pres" in word.features and _follows_modal(draft.tree, number):
                forms[place] = word.lemma
            if _is_article(word):
                forms[place] = word.lemma[0] + "n" * starts_with_vowel(next_spoken(forms, place))
            elif _is_possessive(word):
                forms[place] = _possessive(spoken, forms, place)
            elif word.upos in ("NOUN", "PROPN"):  # only a single letter takes an apostrophe
                if forms[place] == f"{word.lemma}'s" and len(word.lemma) > 1:
                    forms[place] = f"{word.lemma}s"
            elif forms[place].lower() == "who" and _follows_its_preposition(draft, place):
                forms[place] += "m"
            elif "Mood=Sub" in word.features:
                forms[place] = _subjunctive(word, forms[place])
            elif word.lemma == "lie" and forms[place] in ("lay", "lain") and _tells_a_lie(draft.tree, number):
                forms[place] = "lied"
            elif word.upos in ("AUX", "VERB", "PRON"):
                forms[place] = _short_or_full(spoken, forms, place)
            elif word.lemma.lower() in ("not", "n't"):
                _spell_not(draft, spoken, forms, place)
            elif word.lemma == "to":
                forms[place] = "na" if place and forms[place - 1].lower() in _HALVES else "to"
        return forms

    def space_between(self, left: str, right: str, right_word: Word) -> bool | None:
        if right.lower().replace("’", "'") in _CLITICS or (_is_possessive(right_word) and right in ("'", "’")):
            return False
        if left[-1].isalpha() and right[0].isalpha():
            return f"{left} {right}".lower() not in ("can not", "gon na", "wan na")
        return True if left in ("?", "!") and right[0].isalpha() else None


def _hand_past_to_do(draft: Draft, words: Sequence[Word], forms: list[str]) -> None:
    """The official deep trees call *did go* a present, so no model learns that an added *do* takes over the past."""
    tree, order = draft.tree, draft.sequence
    for place, number in enumerate(order):
        verb = tree.heads[number]
        if words[number].added and words[number].lemma == "do" and "Tense=Past" in words[verb].features:
            is_alone = sum(words[each].upos == "AUX" for each in tree.dependents[verb]) == 1
            if is_alone and words[verb].upos == "VERB" and not tree.pins.fixes_form(verb) and verb in order[place:]:
                forms[place], forms[order.index(verb)] = "did", words[verb].lemma


def _follows_modal(tree: Tree, number: int) -> bool:
    """Whether it is an auxiliary of no given person beside a modal. Some treebanks call *have* finite there."""
    word = tree.words[number]
    if word.base_relation != "aux" or "VerbForm=Fin" not in word.features or word.lemma not in ("be", "have"):
        return False
    siblings = (tree.words[each] for each in tree.dependents[tree.heads[number]])
    return "Person=3" not in word.features and any(each.upos == "AUX" and each.lemma in MODALS for each in siblings)


def _possessive(spoken: Sequence[Word], forms: Sequence[str], place: int) -> str:
    """A singular in -s may have either spelling, so there the treebank's habit stands."""
    if not place or not forms[place - 1].endswith("s"):
        return "'s"
    return "'" if "Number=Plur" in spoken[place - 1].features or forms[place] == "'" else "'s"


def _subjunctive(word: Word, form: str) -> str:
    if "Tense=Past" not in word.features:
        return word.lemma
    return "were" if word.lemma == "be" else form


def _tells_a_lie(tree: Tree, verb: int) -> bool:
    """The other *lie* needs a place or a state."""
    for each in tree.dependents[verb]:
        relation, markers = tree.words[each].base_relation, {tree.words[below].lemma for below in tree.dependents[each]}
        if relation in ("advmod", "advcl", "compound", "expl", "obl", "xcomp") and markers.isdisjoint(["to", "about"]):
            return False
    return tree.track != "deep"


def _follows_its_preposition(draft: Draft, place: int) -> bool:
    tree, order = draft.tree, draft.sequence
    before = order[place - 1]
    return place > 0 and tree.words[before].upos == "ADP" and tree.heads[before] == order[place]


def _short_or_full(spoken: Sequence[Word], forms: Sequence[str], place: int) -> str:
    """A short form stays only where it can lean on the word before, and has one after it."""
    form, following = forms[place].lower().replace("’", "'"), forms[place + 1] if place + 1 < len(forms) else "."
    if spoken[place].upos != "PRON" and form in _WITHOUT_SHORT_NOT:
        return _WITHOUT_SHORT_NOT[form]  # `_spell_not` shortens it again if it can
    if following in ("na", "to") and "Style=Vrnc" in spoken[place].features:
        return next((half for half, whole in _HALVES.items() if whole == form), forms[place])
    if form in _HALVES and form != spoken[place].lemma and following not in ("na", "to"):
        return _HALVES[form]
    full = _FULL_FORMS.get((spoken[place].lemma.lower(), form.removeprefix("'")))
    if full is None:
        return forms[place]
    leans = place and forms[place - 1].lower() in _HOSTS[full] and following[0] not in ".,;:!?)"
    return "'" + form.removeprefix("'") if leans and form != "r" else full


def _spell_not(draft: Draft, spoken: Sequence[Word], forms: list[str], place: int) -> None:
    before = forms[place - 1].lower() if place and spoken[place - 1].upos in ("AUX", "VERB") else ""
    pinned = before in _BEFORE_SHORT_NOT and draft.tree.pins.fixes_form(draft.sequence[place - 1])
    may_shorten = (before in _TAKE_SHORT_NOT or before in _BEFORE_SHORT_NOT or before == "ai") and not pinned
    wanted = forms[place].lower() not in ("not", "no") or before == "ai" or _precedes_subject(draft, place)
    if may_shorten and wanted:
        forms[place] = "n't"
        if before in _BEFORE_SHORT_NOT:
            forms[place - 1] = _BEFORE_SHORT_NOT[before]
    elif forms[place].lower() != "not":
        forms[place] = "not"


def _precedes_subject(draft: Draft, place: int) -> bool:
    """As in *don't you know*, where the full form would be wrong."""
    tree, order = draft.tree, draft.sequence
    following = order[place + 1] if place + 1 < len(order) else 0
    word = tree.words[following]
    is_subject = word.base_relation in ("nsubj", "expl", "A1") and word.upos == "PRON"
    return is_subject and tree.heads[following] == tree.heads[order[place]]
