"""The punctuation of a clause that becomes a question, and the commas and capitals of a phrase that moves."""

from collections.abc import Mapping
from itertools import pairwise, takewhile

from imsurreal.grammar.counts import Habits
from imsurreal.grammar.edits.reading import is_question
from imsurreal.grammar.punctuation.roles import Role, roles
from imsurreal.syntax.line import Line, written
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import SUBJECTS

_ENDING = ".!;:,…。！–—-"
_QUOTES = "\"'“‘«"
_DASHES = ("–", "—", "--")
_SET_OFF = ("appos", "acl", "parataxis", "nmod", "advcl", "amod")


def is_quoted(head: Phrase) -> bool:
    """Whether it is direct speech."""
    return head.base == "ccomp" and any(mark.lemma in _QUOTES for mark in head.all("punct")) and not head.first("mark")


def ask(line: Line, head: Phrase, habits: Habits) -> None:
    """Its stop becomes a question mark. One that belongs to a quotation at its end moves out of that."""
    if is_question(head):
        return
    head = head.leader
    words = line.words if head.head is None else line.span(head)
    last = max(word.place for word in words if word.base != "punct")
    stop = max(
        (mark.place for mark in head.all("punct") if mark.lemma == "." and mark.place > head.place), default=last
    )
    if stop < last and not any(map(str.isalpha, "".join(word.lemma for word in line.words[stop : last + 1]))):
        last = max(word.place for word in line.words[:stop] if word.base != "punct")  # a footnote's number follows
    trailing = list[Phrase]()
    while (word := line.at(last + len(trailing) + 1)) and word.base == "punct":
        trailing.append(word)
    stops = [mark for mark in trailing if not mark.lemma.strip(_ENDING)]
    kinds = roles([word.form or word.lemma for word in line.words])
    first = min(word.place for word in words if word.base != "punct")
    opened = kinds[first : last + 1].count(Role.OPENING) - kinds[first : last + 1].count(Role.CLOSING)
    inner = [mark for mark in trailing if kinds[mark.place] is Role.CLOSING][: max(opened, 0)]
    mark = head.attach(written(habits.usual("stop", "True") or "?", "PUNCT", "punct"))
    line.put([mark], inner[-1].place + 1 if inner else stops[0].place if stops else last + 1)
    line.remove(*stops)
    if opening := habits.usual("opens question", ""):
        line.put([head.attach(written(opening, "PUNCT", "punct"))], first)


def lifted(line: Line, phrase: Phrase) -> list[Phrase]:
    """The words of a phrase that is to move. A comma at its edge stays behind, or goes if it only closed a part."""
    words = line.span(phrase)
    edges = list[Phrase]()
    for end in (-1, 0):
        while words[end].lemma == "," and words[end] is not phrase:
            edges.append(words.pop(end))
    comma = line.at(words[-1].place + 1)
    if comma and comma.lemma in _DASHES and sum(word.lemma == comma.lemma for word in words) % 2:
        comma.hang(phrase)  # it closes what a dash inside has opened
        words.append(comma)
    for each in edges:
        each.hang(phrase.head)
    if comma and comma.lemma == "," and _open_part(line, phrase, words[-1]) and not _opens(line, comma, phrase):
        line.remove(comma)
    return words


def _opens(line: Line, comma: Phrase, phrase: Phrase) -> bool:
    """Whether the comma after a subject or an object is needed by what follows it."""
    head = phrase.head
    assert head
    if comma.place > head.place:
        following = line.at(comma.place + 1)
        owners = [each for each in (following, *following.ancestors()) if each.head is head] if following else []
        if owners and owners[0].base == "conj":
            return owners[0].first(*SUBJECTS) is not None or len(head.all("conj")) > 1
        return not owners or owners[0].base not in ("obl", "xcomp", "obj", "advmod")
    verb = min(each.place for each in (head, *head.all("aux", "cop")) if each.place > comma.place)
    return any(word.lemma == "," for word in line.words[comma.place + 1 : verb])


def _open_part(line: Line, phrase: Phrase, last: Phrase) -> Phrase | None:
    """What a comma sets off at the end of a phrase."""
    for each in takewhile(lambda each: each is not phrase, (last, *last.ancestors())):
        start = line.span(each)[0]
        is_after = each.head is not None and each.head.place < each.place
        if each.base in _SET_OFF and is_after and "," in (start.lemma, line.words[start.place - 1].lemma):
            return each
    return None


def close_commas(line: Line, phrase: Phrase) -> None:
    """Such a part needs a second comma, unless a mark follows: *Ann, the cook, left*."""
    last = line.span(phrase)[-1]
    following = line.at(last.place + 1)
    if following and following.base != "punct" and (part := _open_part(line, phrase, last)):
        line.put([part.attach(written(",", "PUNCT", "punct"))], last.place + 1)


def stranded_commas(line: Line) -> list[Phrase]:
    """Those that stand right before another pause or a stop, as they may once a phrase has moved from between."""
    kinds = roles([word.lemma for word in line.words])
    return [
        word for word, after in zip(line.words, kinds[1:]) if word.lemma == "," and after in (Role.PAUSE, Role.STOP)
    ]


def mend_stop(line: Line, former_last: Phrase) -> None:
    """The point of an abbreviation serves as a stop for as long as that ends the sentence."""
    *_, before, last = line.words
    if last.lemma == "." and before.base != "punct" and before.form.endswith("."):
        line.remove(last)
    elif former_last.base != "punct" and former_last.form.endswith(".") and not last.form.endswith("."):
        root = next(word for word in line.words if word.head is None)
        line.put([root.attach(written(".", "PUNCT", "punct"))], len(line.words))


def inner_openings(line: Line) -> dict[Phrase, Phrase]:
    """Each mark after which a sentence starts inside this one, such as a quotation, with the word that opens it."""
    return {
        mark: word
        for mark, word in pairwise(line.words)
        if mark.base == "punct"
        and word.form[:1].isupper()
        and (word.lemma[0].islower() or (any(map(is_quoted, word.ancestors())) and mark.lemma in _QUOTES))
    }


def moved_capitals(line: Line, openings: Mapping[Phrase, Phrase]) -> dict[Phrase, bool]:
    """Whether a word has a capital now, for those that follow such a mark and did not, or did and do not."""
    capitals = {}
    for mark, old in openings.items():
        new = line.at(mark.place + 1) if mark.place >= 0 else None
        if new and new is not old and new.base != "punct":
            capitals[new] = True
            if old.place >= 0 and old.lemma[0].islower() and not old.form[1:].isupper():
                capitals.setdefault(old, False)
    return capitals
