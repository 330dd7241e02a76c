"""Short runs of words whose head is another in UD: fixed expressions, amounts, dates and names."""

import re
from collections.abc import Sequence

from imsurreal.syntax.phrase import Phrase

# Each with the spaCy label that the whole takes, if not that of its highest word.
_FIXED: dict[tuple[str, ...], str | None] = {
    ("as", "well", "as"): "cc",
    ("as", "well"): "advmod",
    ("whether", "or", "not"): "mark",
    ("rather", "than"): None,
    ("accord", "to"): None,
    ("as", "for"): None,
    ("as", "of"): None,
    ("as", "to"): None,
    ("because", "of"): None,
    ("due", "to"): None,
    ("instead", "of"): None,
    ("prior", "to"): None,
    ("such", "as"): None,
    ("of", "course"): "advmod",
    ("each", "other"): None,
    ("one", "another"): None,
}
_BEFORE_NUMBERS = (("more", "than"), ("less", "than"), ("up", "to"))
_TITLES = """mr mrs ms miss dr prof professor sir lady lord president senator sen governor gov general gen judge king
    queen prince princess pope rev captain capt col lt sgt"""
# A name with one of these is a phrase with a head, as in *Hudson River*, and not a person's.
_COMMON = """academy act administration agency air airlines airport army association avenue ave award bank bay beach
    board book bridge building bureau cafe capital center centre church city class club co coast college commission
    committee company conference congress corp corporation council county court cup daily day department district east
    energy financial force foundation fund game garden gas government group hall hill hospital hotel house inc inn
    institute international island islands journal kingdom lake league library llc ltd management market media minister
    ministry mountain museum national network new news north ocean office park party post power press program project
    republic research restaurant review river road saint school sea service services society south square st state
    states station store street system systems team theater theatre times tower union united university valley war week
    west world"""
_TITLE_WORDS, _COMMON_WORDS = frozenset(_TITLES.split()), frozenset(_COMMON.split())
_MONTH = re.compile(
    r"(jan|febr?)(uary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?"
)
_DAY = re.compile(r"[0-3]?[0-9](st|nd|rd|th)?")
_LONGEST_NAME = 3  # words, in a person's


def join_fixed_expressions(sentence: Sequence[Phrase]) -> None:
    keys = [node.key for node in sentence]
    for start, first in enumerate(sentence):
        pair = tuple(keys[start : start + 2])
        if first.relation == "fixed":
            continue
        words = sentence[start : start + 2]
        if pair in _BEFORE_NUMBERS and words[1].relation == "quantmod":
            _join(words, "advmod")
        elif pair == ("so", "that") and words[1].relation == "mark":
            _join(words, "mark")
        elif pair == ("in", "order") and words[1].head is first and (purposes := words[1].labelled("acl")):
            purposes[0].hang(first, "pcomp")
            _join(words, None)
        else:
            for expression in (tuple(keys[start : start + 3]), pair):
                if expression in _FIXED and _join(sentence[start : start + len(expression)], _FIXED[expression]):
                    break


def _join(words: Sequence[Phrase], label: str | None) -> bool:
    """Hang the others from the first, if the parser took them for one phrase or for siblings."""
    tops = [word for word in words if word.head not in words]
    if any(top.head is not tops[0].head for top in tops):
        return False
    first, top = words[0], tops[-1]
    first.hang(top.head, label or top.relation)
    for word in words[1:]:
        word.hang(first, "fixed")
        for dependent in list(word.below):
            if dependent not in words:
                dependent.hang(first)
    return True


def rehang_amounts(sentence: Sequence[Phrase]) -> None:
    """*$ 5 million* is so many dollars."""
    for sign in sentence:
        number = sign.head
        if sign.xpos == "$" and sign.relation in ("nmod", "quantmod") and number and number.upos == "NUM":
            own = number.labelled("compound")
            sign.replace_head("nummod")
            for part in own:
                part.hang(number)
            if sign.relation == "nummod":
                sign.relabel("compound")


def rehang_numbers(sentence: Sequence[Phrase]) -> None:
    """A number that counts nothing is no `nummod`: *May 4, 1990*; *page 7*; *8 pm*."""
    for number in sentence:
        head = number.head
        if number.relation != "nummod" or not head:
            continue
        is_month = _MONTH.fullmatch(head.key.rstrip("."))
        if number.place == head.place + 1:
            if is_month and _DAY.fullmatch(number.key):
                number.replace_head("compound")
            else:
                number.relabel("nmod:unmarked" if is_month else "flat")
        elif number.place > head.place:
            number.relabel("nmod:unmarked")
        elif number.place == head.place - 1 and head.key in ("am", "pm", "a.m.", "p.m."):
            number.replace_head("nmod:unmarked")


def rehang_names(sentence: Sequence[Phrase]) -> None:
    """spaCy makes every name a compound. In UD a person's name is flat, and a title describes it."""
    for last in sentence:
        if last.upos != "PROPN" or last.relation == "compound":
            continue
        start = last.place
        while start and _is_part(sentence[start - 1], start, last):
            start -= 1
        words = list(sentence[start : last.place + 1])
        titles = []
        while len(words) > 1 and words[0].key.rstrip(".") in _TITLE_WORDS:
            titles.append(words.pop(0))
        for title in titles:
            title.hang(last, "nmod:desc")
        if len(words) > 1 and (titles or _is_personal(words)):
            for word in words[:-1]:
                word.hang(last, "flat")
            words[0].replace_head("flat")


def _is_part(word: Phrase, start: int, last: Phrase) -> bool:
    """Whether the word continues, to the left, the name that runs from `start` to `last`."""
    is_compound = word.upos == "PROPN" and word.relation == "compound"
    return is_compound and word.head is not None and start <= word.head.place <= last.place


def _is_personal(words: Sequence[Phrase]) -> bool:
    if len(words) > _LONGEST_NAME or words[-1].xpos == "NNPS" or words[-1].labelled("det", "poss", "nummod"):
        return False
    if any(len(word.lemma) > 2 and word.lemma.isupper() for word in words):
        return False
    return _COMMON_WORDS.isdisjoint(word.key.rstrip(".") for word in words)
