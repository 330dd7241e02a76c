"""The mark that ends a sentence, and the commas of lists and of phrases that are set off."""

from collections.abc import Sequence

from imsurreal.grammar.counts import SEVERAL, Evidence, Habits, Tally
from imsurreal.grammar.punctuation.roles import Role, roles
from imsurreal.grammar.questions import QUESTION_MARKS, has_question_mark
from imsurreal.syntax import tiers
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS

_SET_OFF = ("advcl", "appos", "vocative", "discourse", "parataxis", "advmod", "conj")
_USUAL_COMMA = Evidence(share=0.35, misses=0.5)  # writers leave out many commas that an editor would put in
_SURE_COMMA = Evidence(share=0.5, misses=0.5)  # for an adverb or a conjunct, which mostly does without
_OPENS_QUESTION = "¿"


def _contexts(phrase: Phrase) -> list[str]:
    if phrase.base == "conj":
        if phrase.first(*SUBJECTS):
            return [f"conj {phrase.lemmas('cc')} clause", "conj clause"]
        return [f"conj {bool(phrase.first('cc'))}"]
    if phrase.base in ("advmod", "discourse"):
        return [f"{phrase.base} {'' if phrase.is_filled_in else phrase.key}", phrase.base]
    return [f"{phrase.base} {phrase.lemmas('mark')}", phrase.base]


def _may_be_set_off(phrase: Phrase) -> bool:
    if phrase.head is None or phrase.base not in _SET_OFF:
        return False
    return phrase.base != "advmod" or phrase.head.upos == "VERB" or phrase.head.first(*AUXILIARIES) is not None


def learn(tally: Tally, phrases: Sequence[Phrase]) -> None:
    in_order = sorted(phrases, key=lambda phrase: phrase.place)
    found = roles([phrase.lemma for phrase in in_order])
    if found[-1] is Role.STOP:
        tally.add("stop", [str(has_question_mark(phrases[0]))], in_order[-1].lemma)
    if has_question_mark(phrases[0]):
        tally.add("opens question", [""], _OPENS_QUESTION if _OPENS_QUESTION in phrases[0].lemmas("punct") else "")
    spans = _spans(phrases)
    for phrase in filter(_may_be_set_off, phrases):
        assert phrase.head
        first, last = spans[phrase]
        before = phrase.place < phrase.head.place
        inner = last + 1 if before else first - 1
        has_comma = found[inner] is Role.PAUSE if 0 <= inner < len(found) else False
        tally.add("set off", _contexts(phrase), f"{'before' if before else 'after'}{',' if has_comma else ''}")
        if has_comma:
            tally.add("comma", [phrase.base, ""], in_order[inner].lemma)


def _spans(phrases: Sequence[Phrase]) -> dict[Phrase, tuple[int, int]]:
    """The first and last place of each phrase, without its punctuation."""
    spans = {phrase: (phrase.place, phrase.place) for phrase in phrases}
    for phrase in reversed(phrases):
        if phrase.head and phrase.base != "punct":
            places = (*spans[phrase], *spans[phrase.head])
            spans[phrase.head] = min(places), max(places)
    return spans


def place_given_marks(phrase: Phrase) -> None:
    if not phrase.first("punct"):
        return
    marks = [mark for mark in phrase.all("punct") if mark.given]
    for mark, role in zip(marks, roles([mark.lemma for mark in marks])):
        if role is Role.OPENING or mark.lemma in "¿¡":
            mark.tier = -tiers.ENCLOSING
        elif role is Role.CLOSING:
            mark.tier = tiers.ENCLOSING
        elif role is Role.STOP or (phrase.head is None and role is not Role.PAUSE and len(marks) == 1):
            mark.tier = tiers.STOP if phrase.head is None else tiers.COMMA
        elif mark.lemma == ":" and phrase.below == marks:
            mark.tier = tiers.COMMA if phrase.head is None else -tiers.COMMA


def set_off(dependents: Sequence[Phrase], habits: Habits) -> None:
    """Choose a side and commas for those of one word's dependents that need them."""
    if not (candidates := [each for each in dependents if each.base in _SET_OFF]):
        return
    unfronted = set[str]()  # the relations whose list has begun after the front
    placed = {each.tier for each in dependents} & {-tiers.PLACED, tiers.PLACED, tiers.QUOTATION}  # by the sketch
    for phrase in filter(_may_be_set_off, candidates):
        assert phrase.head
        if phrase.tier:
            continue
        counts = habits.answers("set off", *_contexts(phrase), enough=SEVERAL)
        before, after = (counts.get(side, 0) + counts.get(f"{side},", 0) for side in ("before", "after"))
        may_front = phrase.relation not in unfronted and phrase.head.leader.base in ("root", "ccomp", "parataxis")
        may_front = may_front and -tiers.PLACED not in placed
        is_before = before > after and phrase.base not in ("conj", "appos")
        commas = counts.get("before," if is_before else "after,", 0)
        if phrase.base in ("advmod", "conj"):
            has_comma = _SURE_COMMA.shows(commas, before + after) or (phrase.base == "conj" and not phrase.first("cc"))
        elif phrase.base in ("appos", "vocative", "parataxis") or (is_before and phrase.base == "advcl"):
            has_comma = True
        else:
            has_comma = _USUAL_COMMA.shows(commas, max(before, after))
        has_comma = has_comma and not phrase.first("punct") and phrase.features.get("PronType") != "Int"
        if is_before and has_comma and may_front:
            phrase.tier = -tiers.PLACED
            add_comma(phrase, tiers.COMMA, habits)
            continue
        unfronted.add(phrase.relation)
        if phrase.base not in ("advmod", "discourse") and (not is_before or after):
            phrase.side = 1
        if has_comma and not is_before:
            phrase.side = 1
            add_comma(phrase, -tiers.COMMA, habits)
            if phrase.base != "conj":
                add_comma(phrase, tiers.COMMA, habits)  # it goes again if another mark follows
        if phrase.side and (phrase.base == "parataxis" or (phrase.base == "conj" and placed)):
            phrase.tier = tiers.NEXT_CLAUSE


def add_mark(phrase: Phrase, mark: str, tier: int) -> Phrase:
    added = phrase.attach(Phrase(mark, "PUNCT", "punct"))
    added.tier = tier
    return added


def add_comma(phrase: Phrase, tier: int, habits: Habits) -> None:
    if comma := habits.usual("comma", phrase.base if phrase.base == "conj" else "", ""):
        add_mark(phrase, comma, tier)


def stop_of(habits: Habits, *, asked: bool) -> str:
    return habits.usual("stop", str(asked)) or ("?" if asked else "")


def end_sentence(root: Phrase, habits: Habits, *, asked: bool) -> None:
    stops = [mark for mark in root.all("punct") if mark.tier in (tiers.STOP, tiers.COMMA)]
    if asked and stops and all(QUESTION_MARKS.isdisjoint(mark.lemma) for mark in stops):
        raise root.cannot("ClauseType=Int", f"the sentence is to end in {stops[0].lemma!r:.20}")
    if not stops and (stop := stop_of(habits, asked=asked)):
        add_mark(root, stop, tiers.STOP)
    if asked and (opening := habits.usual("opens question", "")) and opening not in root.lemmas("punct"):
        add_mark(root, opening, -tiers.STOP)


def end_quoted_question(clause: Phrase, habits: Habits) -> None:
    if not has_question_mark(clause):
        add_mark(clause, stop_of(habits, asked=True), tiers.COMMA)
