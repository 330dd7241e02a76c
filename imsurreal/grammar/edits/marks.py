"""The punctuation of a clause that becomes a question."""

from imsurreal.grammar.counts import Habits
from imsurreal.grammar.edits.reading import is_question
from imsurreal.grammar.punctuation.roles import Role, roles
from imsurreal.syntax.line import Line, written
from imsurreal.syntax.phrase import Phrase

_ENDING = ".!;:,…。！"


def is_quoted(head: Phrase) -> bool:
    """Whether it is direct speech."""
    return head.base == "ccomp" and any(mark.lemma in "\"'“‘«" for mark in head.all("punct")) and not head.first("mark")


def ask(line: Line, head: Phrase, habits: Habits) -> None:
    """Its stop becomes a question mark. One that belongs to a quotation at its end moves out of that."""
    if is_question(head):
        return
    head = head.leader
    words = line.words if head.head is None else line.span(head)
    last = max(word.place for word in words if word.base != "punct")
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
