"""The function words that only show a relation: *and*, *that*, *of*, the *'s* of an owner and the *by* of an agent."""

from collections.abc import Iterable

from imsurreal.grammar.counts import A_FEW, Evidence, Habits, Tally
from imsurreal.grammar.phrase import function_word
from imsurreal.grammar.questions import is_wh_predicate, wh_dependents
from imsurreal.syntax import tiers
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import finite_verb

_USUAL = Evidence(share=0.2)  # of the phrases in a slot that must have a marker, for every one to get it


def slot_of(phrase: Phrase) -> tuple[str, str] | None:
    """The kind of phrase, if it is one that grammar may mark, and the marker's relation."""
    if phrase.relation in ("obl:agent", "nmod") or (phrase.relation == "nmod:poss" and "Poss" not in phrase.features):
        return phrase.relation, "case"
    if phrase.base in ("ccomp", "csubj"):
        verb = finite_verb(phrase)
        return ("clause", "mark") if verb and verb.features.get("Mood") != "Imp" else None
    if phrase.base == "conj" and phrase.head and phrase is phrase.head.all("conj")[-1]:
        return "conj", "cc"
    return None


def usual_marker(slot: str, habits: Habits) -> str:
    entry = next((entry for entry in habits.answers("marker", slot) if entry), "")
    return entry if habits.shows(_USUAL, "marker", entry, slot) else ""


def learn(tally: Tally, phrases: Iterable[Phrase]) -> None:
    for phrase in phrases:
        if slot := slot_of(phrase):
            marker = phrase.first(slot[1])
            tally.add("marker", [slot[0]], marker.entry if marker else "")
        if phrase.head and phrase.base in ("case", "mark", "cc"):
            side = "before" if phrase.place < phrase.head.place else "after"
            tally.add("marker side", [f"{phrase.base} {phrase.key}", phrase.base], side)


def join_conjuncts(phrase: Phrase) -> None:
    """A conjunction that is given on the first conjunct, or on one in the middle, joins the last."""
    if not (conjuncts := phrase.all("conj")) or conjuncts[-1].first("cc"):
        return
    if (inner := next(filter(None, (each.first("cc") for each in reversed(conjuncts))), None)) is not None:
        conjuncts[-1].attach(Phrase(inner.lemma, inner.upos, inner.relation))
    elif phrase.base != "conj" and (own := [each for each in phrase.below if each.relation == "cc"]):
        conjuncts[-1].attach(own[-1])


def add_marker(phrase: Phrase, habits: Habits) -> None:
    if (slot := slot_of(phrase)) and not phrase.first(slot[1]) and (entry := usual_marker(slot[0], habits)):
        is_shown = slot[0] == "clause" and (
            phrase.first("punct") or wh_dependents(phrase) or is_wh_predicate(phrase, habits)
        )
        if not is_shown:
            phrase.attach(function_word(entry))
    for marker in phrase.all("case", "cc", "mark"):
        before = habits.usual("marker side", f"{marker.base} {marker.key}", marker.base, enough=A_FEW) != "after"
        marker.side = int(not before)
        if not marker.tier and _is_outermost(marker, phrase):
            marker.tier = (tiers.CONJUNCTION if marker.base == "cc" else tiers.MARKER) * (-1 if before else 1)


def _is_outermost(marker: Phrase, phrase: Phrase) -> bool:
    """It is not in *it is in the box*, *just in time*, *not to go* or *what if*."""
    if marker.base == "case":
        return not phrase.first("cop", "nsubj", "advmod")
    return marker.base == "cc" or (marker.upos != "PART" and not wh_dependents(phrase))
