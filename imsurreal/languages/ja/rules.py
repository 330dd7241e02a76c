"""Japanese words that follow only a verb's plain form, and the kana in which auxiliaries are written."""

from collections.abc import Sequence
from itertools import pairwise

from imsurreal.languages.base import Language
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.word import Word

_AFTER_PLAIN_FORM = frozenset(["らしい", "みたい", "どころ", "けれど", "けど", "ばかり", "のみ", "だけ", "ほど"])
_FUNCTION_WORDS = ("AUX", "ADP", "PART", "SCONJ")
# By lemma, the kanji that it may have as a full verb or adjective.
_KANJI = {
    **{
        "ない": "無",
        "よい": "良",
        "ほしい": "欲",
        "ある": "有在",
        "いる": "居",
        "みる": "見",
        "おく": "置",
        "なる": "成",
    },
    **{
        "いく": "行",
        "しれる": "知",
        "もらう": "貰",
        "やすい": "易",
        "にくい": "難",
        "くださる": "下",
        "いただく": "頂戴",
    },
    **{"いたす": "致"},
}
_LONG_STEMS = {
    "にくい": 2,
    "やすい": 2,
    "くださる": 2,
    "いただく": 3,
    "いたす": 2,
    "もらう": 2,
}  # in kana; others have one


def _in_kana(word: Word, form: str) -> str:
    if word.lemma == "できる":
        return form.replace("出来", "でき")
    if form[0] in _KANJI.get(word.lemma, ""):
        return word.lemma[: _LONG_STEMS.get(word.lemma, 1)] + form[1:]
    return form


def _is_auxiliary(word: Word, before: Word) -> bool:
    if word.upos == "AUX" or word.base_relation in ("aux", "fixed"):
        return True
    if word.lemma == "ない":  # it denies what stands before it, as in 重くない, unless that is its subject
        return before.lemma != "が"
    return before.lemma in ("て", "で") and before.upos == "SCONJ"


class Japanese(Language):
    commonest_lemmas = "の する た は を が て に だ と"

    def respelled(self, draft: Draft, words: Sequence[Word], forms: list[str]) -> list[str]:
        spoken = [words[number] for number in draft.sequence]
        for place, (word, following) in enumerate(pairwise(spoken)):
            is_bare_stem = word.upos in ("VERB", "AUX") and forms[place] + "る" == word.lemma
            if is_bare_stem and following.lemma in _AFTER_PLAIN_FORM and following.upos in _FUNCTION_WORDS:
                forms[place] = word.lemma
        for place, (before, word) in enumerate(pairwise(spoken), 1):
            if _is_auxiliary(word, before) and not draft.tree.pins.fixes_form(draft.sequence[place]):
                forms[place] = _in_kana(word, forms[place])
        return forms
