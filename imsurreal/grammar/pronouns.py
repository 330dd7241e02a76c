"""Personal pronouns that a sketch gives by their features alone."""

from collections import Counter
from collections.abc import Mapping

from imsurreal.grammar.counts import A_FEW, Habits
from imsurreal.grammar.phrase import unbundled
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import subject_of

IDENTITY = ("Person", "Number", "Gender")  # what a pronoun shares with its possessive and its reflexive


def choose_pronoun(word: Phrase, habits: Habits, language: Language) -> None:
    """Give it its lemma. A reflexive takes from its subject the features that it leaves out."""
    features = word.features
    if "Reflex" in features and "Person" not in features and word.head and (subject := subject_of(word.head)):
        own = {name: subject.features[name] for name in IDENTITY if name in subject.features}
        word.features = features = (
            {"Person": "3"} | own | ({"Number": "Plur"} if subject.first("conj") else {}) | features
        )
    if word.leader.relation == "nmod:poss":
        features.pop("Poss", None)  # its role says so
    if "Person" not in features:
        raise word.cannot("PronType=Prs", "give its Person")
    features.setdefault("Number", "Sing")
    if not (lemma := language.sketching.pronoun(features) or _attested(features, habits)):
        known = " and ".join(f"{name}={value}" for name, value in features.items() if name != "PronType")
        advice = "give a lemma" if "Gender" in features else "give its Gender, or a lemma"
        raise word.cannot("PronType=Prs", f"no one pronoun has {known}; {advice}")
    word.lemma = lemma


def _attested(wanted: Mapping[str, str], habits: Habits) -> str | None:
    """The commonest of the treebank's pronouns that says all of this, and no more."""
    uses = Counter[str | None]()
    for context, answers in habits.contexts("inherent").items():
        if context.startswith("PRON ") and context.count(" ") == 1:
            for answer, count in answers.items():
                own = unbundled(answer)
                is_like = all(own.get(name) == wanted.get(name) for name in ("PronType", "Person", "Reflex", "Poss"))
                shown = own.keys() & IDENTITY
                if is_like and all(wanted[name] in own[name].split(",") for name in shown if name in wanted):
                    uses[context.removeprefix("PRON ") if shown <= wanted.keys() else None] += count
    return A_FEW.verdict(uses)
