"""Where UD hangs punctuation: from the phrase that a mark sets off. spaCy hangs it from that phrase's head."""

from collections.abc import Sequence

from imsurreal.syntax.phrase import Phrase, top_down

_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">", "“": "”", "‘": "’", "``": "''", '"': '"', "'": "'"}
_SET_OFF = ("appos", "acl:relcl", "acl", "advcl", "parataxis", "advmod", "discourse", "obl", "nmod:unmarked")
_FUNCTIONAL = ("aux", "aux:pass", "case", "cc", "cop", "det", "fixed", "mark")


def rehang_punctuation(sentence: Sequence[Phrase]) -> None:
    marks = [node for node in sentence if node.relation == "punct"]
    for node in top_down(sentence):
        if node.head and node.head.relation == "punct":
            node.hang(node.head.head)
    words = [node for node in sentence if node.relation != "punct"]
    paired = _hang_pairs(sentence)
    opened: set[Phrase] = set()  # phrases with a mark before them
    before = 0  # how many words precede the mark
    for mark in marks:
        while before < len(words) and words[before].place < mark.place:
            before += 1
        if mark in paired:
            continue
        if before in (0, len(words)):
            edge = words[0] if before == 0 else words[-1]
            mark.hang([edge, *edge.ancestors()][-1])
        elif phrase := _phrase_set_off(words[before - 1], words[before], opened):
            mark.hang(phrase)
            if mark.place < phrase.place:
                opened.add(phrase)


def _hang_pairs(sentence: Sequence[Phrase]) -> set[Phrase]:
    """Brackets and quotes hang from the head of what they enclose."""
    paired: set[Phrase] = set()
    unclosed: list[Phrase] = []
    for mark in sentence:
        if mark.relation != "punct":
            continue
        if unclosed and _CLOSERS[unclosed[-1].lemma] == mark.lemma:
            opener = unclosed.pop()
            inside = [node for node in sentence[opener.place + 1 : mark.place] if node.relation != "punct"]
            tops = [node for node in inside if not node.head or not opener.place < node.head.place < mark.place]
            if tops:
                opener.hang(tops[0])
                mark.hang(tops[-1])
                paired |= {opener, mark}
        elif mark.lemma in _CLOSERS:
            unclosed.append(mark)
    return paired


def _phrase_set_off(left: Phrase, right: Phrase, opened: set[Phrase]) -> Phrase | None:
    """Of the phrases that end with `left` or start with `right`, the one that a mark between them belongs to."""
    lefts, rights = [left, *left.ancestors()], [right, *right.ancestors()]
    common = None
    while lefts and rights and lefts[-1] is rights[-1]:
        common = lefts.pop()
        rights.pop()
    if common is None:  # two trees
        return lefts[-1]
    closing = [node for node in lefts if node in opened and node.relation in _SET_OFF]
    if rights and rights[-1].relation in ("conj", "parataxis", "list"):
        return rights[-1]
    if closing:
        return closing[-1]
    sides = (lefts, rights) if common.place >= right.place else (rights, lefts)
    return next((side[-1] for side in sides[:1] if side and side[-1].relation not in _FUNCTIONAL), common)
