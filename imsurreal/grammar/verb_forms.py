"""The features of the outermost verb of a chain, which no auxiliary governs."""

from collections.abc import Mapping

from imsurreal.grammar.counts import TWICE, Evidence, Habits
from imsurreal.grammar.phrase import function_word, unbundled
from imsurreal.grammar.verb_chain import (
    PASSIVE,
    PROGRESSIVE,
    Link,
    nonfinite_contexts,
)
from imsurreal.languages.base import Language
from imsurreal.languages.sketching import Nonfinite
from imsurreal.syntax.phrase import Phrase

_NO_SLIP = Evidence(share=0.01)  # of a tense among an aspect's uses; the Russian imperfective has no future


def is_defective(verb: Phrase, habits: Habits) -> bool:
    """Whether it is a modal such as *must*, whose one form is finite and has no tense."""
    usual = unbundled(habits.usual("finite", f"AUX {verb.lemma}"))
    return bool(usual) and "Tense" not in usual and "Mood" not in usual


def finite_form(
    clause: Phrase, outer: Link, wanted: Mapping[str, str], habits: Habits, language: Language
) -> Mapping[str, str]:
    verb = outer.verb
    own = {name: wanted[name] for name in ("Tense", "Mood") if name in wanted}
    own = {name: value for name, value in own.items() if f"{name}={value}" != outer.meaning}
    if verb is not clause and (is_defective(verb, habits) or verb.pinned):
        past = language.past_modals.get(verb.lemma)
        if own.get("Tense") == "Past" and past and verb.given and not verb.pinned:
            verb.lemma = past
            del own["Tense"]
        for name, value in own.items():
            if value not in ("Pres", "Ind"):
                raise clause.cannot(f"{name}={value}", f"its auxiliary {verb.lemma!r:.40} has no such form")
        return unbundled(habits.usual("finite", f"AUX {verb.lemma}"))
    for name, value in own.items():
        if not habits.answers("auxiliary", f"{name}={value}") and value not in ("Pres", "Ind"):
            raise clause.cannot(f"{name}={value}", "no finite verb of the model's treebank has that feature")
    aspect = verb.features.get("Aspect", "") if verb is clause and "Tense" in own else ""
    if habits.answers("tense in aspect", aspect) and not habits.shows(
        _NO_SLIP, "tense in aspect", own["Tense"], aspect
    ):
        raise clause.cannot(f"Tense={own['Tense']}", f"a verb with Aspect={aspect} has no such form; give an aux")
    usual = unbundled(habits.usual("finite", own.get("Mood", "Ind"), "any"))
    form = {name: value for name, value in usual.items() if name != "Voice"}
    if "Tense" in form:
        form["Tense"] = "Pres"
    elif own.get("Tense") == "Pres":
        del own["Tense"]
    return form | own


def nonfinite_form(
    clause: Phrase, chain: list[Link], wanted: Mapping[str, str], habits: Habits, language: Language
) -> Mapping[str, str]:
    """It also adds the infinitive's marker, and takes from `chain` an auxiliary that a participle does without."""
    given = wanted.get("VerbForm", "")
    is_bare = clause.leader.base != "xcomp" and given != "Inf" and not chain[0].verb.given
    if chain[0].meaning == PROGRESSIVE and is_bare:
        del chain[0]
        return unbundled(habits.usual("governs", PROGRESSIVE))
    passive = chain[0].meaning == PASSIVE or (clause.leader.base == "amod" and not wanted)  # *the attached file*
    found = language.sketching.nonfinite(clause, given, passive=passive) or _attested(clause, wanted, habits, passive)
    is_participle = found.features.get("VerbForm") == "Part" and found.features.get("Tense") != "Pres"
    if chain[0].meaning == PASSIVE and is_participle and not chain[0].verb.given:
        del chain[0]
    for marker in found.markers:
        if marker.lemma not in clause.lemmas("mark").split():
            clause.attach(marker)
    return found.features


def _attested(clause: Phrase, wanted: Mapping[str, str], habits: Habits, passive: bool) -> Nonfinite:
    marks = clause.lemmas("mark") or clause.leader.lemmas("mark")
    contexts = nonfinite_contexts(clause, marks, wanted.get("VerbForm", ""), passive=passive)
    answers = habits.answers("nonfinite", *contexts, enough=TWICE)
    # A participle that is passive, or past, would say what the sketch does not.
    is_free = passive or "VerbForm" in wanted
    fitting = (each for each in answers if is_free or not ("Voice=Pass" in each or "Tense=Past" in each))
    features, _, marker = next(fitting, "").partition("\n")
    form = dict(unbundled(features))
    if "VerbForm" in wanted:
        form |= {name: wanted[name] for name in ("VerbForm", "Tense") if name in wanted}
    return Nonfinite(form, [function_word(marker)] if marker else [])
