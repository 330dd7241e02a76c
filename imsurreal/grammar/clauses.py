"""Builds a clause's chain of verbs from its features, link by link, so no bundle need have been seen whole."""

from collections.abc import Mapping
from itertools import pairwise

from imsurreal.grammar import questions
from imsurreal.grammar.clause_type import CLAUSES, Wanted, settle_question
from imsurreal.grammar.counts import A_FEW, Evidence, Habits
from imsurreal.grammar.phrase import function_word, unbundled
from imsurreal.grammar.verb_chain import (
    FORM_FEATURES,
    NEGATIVE,
    PASSIVE,
    PERFECT,
    PROGRESSIVE,
    SUPPORT,
    Link,
    is_negation,
    is_verb,
    support_context,
)
from imsurreal.grammar.verb_forms import finite_form, is_defective, nonfinite_form
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS

CLAUSE_FEATURES = ("Tense", "Mood", "Aspect", "Voice", "VerbForm", "Polarity", "ClauseType")
_OF_VERBS = CLAUSE_FEATURES[:5]
_OWN_AUXILIARY = Evidence(
    share=0.8, uses=3
)  # of a verb's uses with another auxiliary than the usual one, for it to take that


def gather(clause: Phrase) -> None:
    """Put on a word the features of its clause that a sketch gives elsewhere, or implies."""
    features = clause.features
    for auxiliary in clause.all(*AUXILIARIES):
        for name in [name for name in auxiliary.features if name in CLAUSE_FEATURES]:
            if features.setdefault(name, value := auxiliary.features.pop(name)) != value:
                raise clause.cannot(f"{name}={features[name]}", f"its auxiliary has {name}={value}")
    passive = clause.first("nsubj:pass", "csubj:pass", "aux:pass", "obl:agent")
    if passive and not clause.first("cop") and features.setdefault("Voice", "Pass") != "Pass":
        raise clause.cannot(f"Voice={features['Voice']}", f"it has {passive.relation}")
    if features.get("Voice") == "Pass":
        if clause.first("obj") and any(each.relation == "nsubj" for each in clause.below):
            raise clause.cannot(PASSIVE, "give what is acted on as nsubj:pass, and who acts as obl:agent")
        for copula in clause.all("cop"):
            copula.relabel("aux:pass")


class ClauseBuilder:
    def __init__(self, habits: Habits, language: Language) -> None:
        self._habits, self._language = habits, language
        self._relations = habits.answers("relation", "")
        self._copula = habits.usual("copula", "any")
        self._outer_first = habits.usual("outer verb", "") != "last"

    def expand(self, clause: Phrase, built: Mapping[Phrase, Wanted]) -> None:
        """Give the word its auxiliaries and its negation. Its heads must have theirs.

        `built` holds each word's features. Those that this clause turns out to inherit or imply are added.
        """
        if clause.base in AUXILIARIES:
            return
        wanted = built[clause]
        if not (wanted or clause.below or clause.base in CLAUSES or is_verb(clause)):
            return
        said = [each for each in clause.below if is_negation(each, self._language)]
        is_negative = wanted.pop("Polarity", None) == "Neg"
        negated = is_negative or bool(said)
        asked = settle_question(clause, built, self._habits, self._language)
        finite = None
        if is_verb(clause) or clause.first(*AUXILIARIES, *SUBJECTS) or wanted:
            self._check(clause, wanted, asked=asked)
            finite = self._build_chain(clause, wanted, built, negated=negated, asked=asked)
        if is_negative:
            self.negate(clause, finite, said)
        wanted |= ({"ClauseType": "Int"} if asked else {}) | ({"Polarity": "Neg"} if negated else {})

    def _check(self, clause: Phrase, wanted: Mapping[str, str], *, asked: bool) -> None:
        given = next((f"{name}={wanted[name]}" for name in _OF_VERBS if name in wanted), None)
        if given and clause.base not in CLAUSES and not (is_verb(clause) and "VerbForm" in wanted):
            raise clause.cannot(given, f"as {clause.relation}, it heads no clause")
        if clause.pinned and is_verb(clause) and given:
            raise clause.cannot(given, "a form is written as it stands; give a lemma")
        if wanted.get("Voice") == "Pass" and not is_verb(clause):
            raise clause.cannot(PASSIVE, f"it is {clause.upos}, not a verb")
        if is_verb(clause) and clause.first("cop"):
            raise clause.cannot("cop", "a verb takes Aspect or Voice instead")
        if wanted.get("Mood") == "Imp":
            if asked or wanted.get("Tense", "Pres") != "Pres":
                raise clause.cannot("ClauseType=Int" if asked else f"Tense={wanted['Tense']}", "it has Mood=Imp")
            if clause.base in ("xcomp", "acl", "amod", "advcl", "csubj"):
                raise clause.cannot("Mood=Imp", f"as {clause.relation}, it is not a main clause")

    def _build_chain(
        self,
        clause: Phrase,
        wanted: Wanted,
        built: Mapping[Phrase, Wanted],
        *,
        negated: bool,
        asked: bool,
    ) -> Phrase | None:
        """Return the outermost verb."""
        first = clause.head if clause.base == "conj" else None
        if first and "VerbForm" not in wanted and not clause.first("mark"):
            if not negated and self._may_share(clause, first, built):
                wanted |= built[first]
                if self._language.sketching.shares_auxiliaries(clause, first):
                    clause.features |= {name: first.features[name] for name in FORM_FEATURES if name in first.features}
                    return clause
                wanted.pop("ClauseType", None)
            is_open = not {"Tense", "Mood"} & wanted.keys() and not clause.first("aux")
            if is_open and "VerbForm" not in built[first]:
                has_subject = clause.first(*SUBJECTS, "expl")
                inherited = [name for name in ("Tense", "Mood") if name in built[first]]
                wanted |= {name: built[first][name] for name in inherited if name == "Tense" or not has_subject}
        finite = self._is_finite(clause, wanted)
        chain = self._links(clause, wanted, finite=finite)
        if not (finite and chain):
            self._check_untensed(clause, wanted, "it is not finite" if chain else "the treebank has no copula")
        if not chain or (chain[0].verb is clause and clause.pinned and not finite):  # it may be no infinitive
            return None
        if finite and len(chain) == 1 and is_verb(clause) and not clause.pinned:
            chain = self._supported(clause, wanted, negated=negated, asked=asked) + chain
        elif finite and negated and wanted.get("Mood") == "Imp":  # *do not be late*
            chain = self._supported(clause, wanted, negated=True, asked=False) + chain
        if finite:
            outer = finite_form(clause, chain[0], wanted, self._habits, self._language)
        else:
            outer = nonfinite_form(clause, chain, wanted, self._habits, self._language)
        chain[0].verb.features |= outer
        for (auxiliary, meaning), (governed, _) in pairwise(chain):
            contexts = [meaning] if meaning else [f"{auxiliary.lemma} {auxiliary.relation}", "any"]
            governed.features |= unbundled(self._habits.usual("governs", *contexts, enough=A_FEW))
        for verb, _ in chain if self._outer_first else reversed(chain):
            if verb is not clause:
                clause.attach(verb)
        for name in ("Person", "Number") if is_verb(clause) and finite else ():
            if name in clause.features:
                chain[0].verb.features[name] = clause.features.pop(name)
        if clause.features.get("Voice") == "Pass":
            for subject in clause.all(*SUBJECTS):
                if f"{subject.base}:pass" in self._relations:
                    subject.relabel(f"{subject.base}:pass")
        return chain[0].verb

    @staticmethod
    def _check_untensed(clause: Phrase, wanted: Wanted, why: str) -> None:
        allowed = ("Pres", "Past") if wanted.get("VerbForm") == "Part" else ("Pres",)
        for name, values in (("Tense", allowed), ("Mood", ("Ind",))):
            if wanted.get(name, values[0]) not in values:
                raise clause.cannot(f"{name}={wanted[name]}", why)

    def _may_share(self, clause: Phrase, first: Phrase, built: Mapping[Phrase, Wanted]) -> bool:
        """Whether a verb can stand under the auxiliaries of its first conjunct with no change of meaning."""
        if not (is_verb(clause) and is_verb(first)) or first.pinned or clause.first(*SUBJECTS, *AUXILIARIES, "expl"):
            return False
        own, others = built[clause], {name: value for name, value in built[first].items() if name != "ClauseType"}
        if "Polarity" in others and first.all("conj")[-1].lemmas("cc") not in self._language.disjunctions:
            return False
        if own.keys() <= {"Voice"}:
            return own.get("Voice") == others.get("Voice")
        return own == others and not any(each.given for each in first.all("aux"))

    def _is_finite(self, clause: Phrase, wanted: Mapping[str, str]) -> bool:
        if "VerbForm" in wanted:
            return wanted["VerbForm"] == "Fin"
        is_own_clause = clause.base == "conj" and clause.first(*SUBJECTS)  # *enceinte ou qui allaite*
        if clause.leader.base in ("xcomp", "amod") and not is_own_clause:
            return False
        if "Tense" in wanted or "Mood" in wanted or any(each.relation == "aux" for each in clause.below):
            return True
        if (ruled := self._language.sketching.is_finite(clause)) is not None:
            return ruled
        return (
            bool(clause.first(*SUBJECTS, "expl"))
            or questions.is_direct(clause)
            or clause.leader.relation == "acl:relcl"
        )

    def _links(self, clause: Phrase, wanted: Mapping[str, str], *, finite: bool) -> list[Link]:
        """The verbs by scope: tense and mood, given auxiliaries, perfect, progressive, passive, causative."""
        given = [each for each in clause.all("aux") if each.relation != "aux:caus"][:: 1 if self._outer_first else -1]
        chain = [Link(each, None) for each in clause.all("aux:caus")]
        chain += [Link(clause, None)] if is_verb(clause) else self._copula_of(clause, wanted)
        aspects = [f"Aspect={value.strip()}" for value in wanted.get("Aspect", "").split(",") if value]
        inner = sorted(set(aspects), key=[PROGRESSIVE, PERFECT, *aspects].index) if aspects else []
        if "Voice" in wanted:
            inner.insert(0, f"Voice={wanted['Voice']}")
        for feature in inner:
            if auxiliary := self._auxiliary(clause, feature, chain, given):
                chain.insert(0, auxiliary)
            elif self._habits.answers("auxiliary", feature) and chain:
                chain[-1].verb.features |= unbundled(feature)
            elif feature != "Voice=Act":
                raise clause.cannot(feature, "the model's treebank has no word or form for it")
        outer = [f"{name}={wanted[name]}" for name in ("Tense", "Mood") if name in wanted and finite]
        added = [link for feature in outer if (link := self._auxiliary(clause, feature, chain, given))]
        chain = [*added, *(Link(each, None) for each in given), *chain]
        for place, (verb, _) in enumerate(chain):
            if (place or not finite) and verb is not clause and is_defective(verb, self._habits):
                why = f"it cannot follow {chain[place - 1].verb.lemma!r}" if place else "this clause is not finite"
                what = next((link.meaning for link in added), f"aux {verb.lemma!r:.40}")
                raise clause.cannot(str(what), f"{verb.lemma!r:.40} has only a finite form, and {why}")
        return chain

    def _copula_of(self, clause: Phrase, wanted: Mapping[str, str]) -> list[Link]:
        if copulas := clause.all("cop"):
            return [Link(each, None) for each in copulas]
        is_plain = wanted.keys() <= {"Tense"} and not clause.first("aux")
        entry = self._habits.usual("copula", wanted.get("Tense", "Pres") if is_plain else "any", "any")
        return [Link(function_word(entry), None)] if entry else []

    def _auxiliary(self, clause: Phrase, feature: str, chain: list[Link], given: list[Phrase]) -> Link | None:
        """The word that says a feature, unless the verb does so itself. One that the sketch gives leaves `given`."""
        if not (entry := self._habits.usual("auxiliary", feature)):
            return None
        own = f"{feature} {chain[0].verb.lemma if chain else ''}"
        rival = self._habits.usual("auxiliary", own, feature, enough=A_FEW)
        if feature == PERFECT and self._habits.shows(_OWN_AUXILIARY, "auxiliary", rival, own):
            entry = rival
        word = function_word(entry)
        if feature == PERFECT and chain:
            word.lemma = self._language.sketching.perfect_auxiliary(clause, chain[0].verb) or word.lemma
        for each in reversed(given):
            if each.lemma == word.lemma or each.relation == word.relation != "aux":
                given.remove(each)
                each.relabel(word.relation)
                return Link(each, feature)
        return Link(word, feature)

    def _supported(self, clause: Phrase, wanted: Mapping[str, str], *, negated: bool, asked: bool) -> list[Link]:
        is_copula = self._copula.startswith(f"{clause.lemma}\t") and wanted.get("Mood") != "Imp"
        if is_copula or not self._language.sketching.needs_support(wanted):
            return []
        context = support_context(clause, negated=negated, asked=asked)
        entry = self._habits.usual("support", context) if context else ""
        return [Link(function_word(entry), SUPPORT)] if entry else []

    def negate(self, clause: Phrase, outer: Phrase | None, said: list[Phrase]) -> None:
        """A word that the sketch gives, as *jamais*, takes the place of the last of the usual ones, *ne pas*."""
        answers = self._habits.answers("negation", str(outer is not None), "")
        if not answers:
            raise clause.cannot(NEGATIVE, "the model's treebank marks no negation; give its word as a dependent")
        if entries := next(iter(answers)):
            words = list(map(function_word, entries.split("\n")))
            missing = [word for word in words if all(word.lemma != each.lemma for each in said)]
            for word in missing[: max(0, len(words) - len(said))]:
                clause.attach(word).features["Polarity"] = "Neg"
        else:
            (outer or clause).features["Polarity"] = "Neg"
