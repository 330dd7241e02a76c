"""Makes a clause say the features that are asked of it, and takes its conjoined verbs along."""

from collections.abc import Mapping

from imsurreal.grammar.agreement import AGREEING
from imsurreal.grammar.edits import conjuncts, marks
from imsurreal.grammar.edits.conjuncts import Tie
from imsurreal.grammar.edits.marks import close_commas, lifted
from imsurreal.grammar.edits.reading import (
    Features,
    clause_of,
    has_tense,
    is_elliptic,
    is_inverted,
    is_question,
    links_of,
    negations_of,
    outer_copula,
    said_by,
)
from imsurreal.grammar.edits.verbs import VerbRebuilder, set_form
from imsurreal.grammar.edits.voice import VoiceTurner, is_fronted
from imsurreal.grammar.expansion import Grammar
from imsurreal.grammar.questions import is_main, is_wh_phrase
from imsurreal.grammar.verb_chain import FORM_FEATURES, SUPPORT, is_negation, is_verb
from imsurreal.languages.base import Language
from imsurreal.syntax.line import Clause, Line
from imsurreal.syntax.phrase import Phrase

_UNMARKED = {"Polarity": "Pos", "Voice": "Act", "Mood": "Ind"}
_NOT_NEGATED = ("nsubj", "obj", "iobj", "det", "compound", "flat", "fixed", "case", "mark", "cc", "punct")
_SHARED = ("Tense", "Mood", "Aspect", "ClauseType")  # what a conjoined verb takes from the first


class ClauseEditor:
    def __init__(self, grammar: Grammar, language: Language) -> None:
        self._grammar, self._language, self._rules = grammar, language, language.editing
        self._verbs = VerbRebuilder(grammar.clauses, grammar.features, language)
        self._voice = VoiceTurner(grammar.habits, grammar.features, language)

    def edit(self, line: Line, head: Phrase, asked: Mapping[str, str], *, agrees_anew: bool = False) -> None:
        """It raises InputError for a feature that cannot be said."""
        tie = conjuncts.tie_of(head, self._language)
        if tie is Tie.AUXILIARIES and not self._news(head.leader, asked):
            return
        needs_subject = not self._news(head, asked).keys().isdisjoint(["Voice", "ClauseType"])
        if tie is Tie.AUXILIARIES or (tie and needs_subject):
            conjuncts.untie(line, head, self._language, with_subject=needs_subject)
        pending, last = [(head, self._news(head, asked))], line.words[-1]
        stranded = marks.stranded_commas(line)
        for clause, news in pending:
            pending += self._edit_one(line, clause, news, agrees_anew=agrees_anew) if news else []
        if "Voice" in pending[0][1]:
            line.remove(*(comma for comma in marks.stranded_commas(line) if comma not in stranded))
            marks.mend_stop(line, last)
        if asked.get("Voice") == "Act":
            for clause in head.labelled("conj"):
                conjuncts.retie(line, clause, self._language, has_turned=(clause, {"Voice": "Act"}) in pending)
        if asked.get("Voice") == said_by(head, self._language).get("Voice") == "Pass":
            head.features["Voice"] = "Pass"

    def _news(self, head: Phrase, asked: Mapping[str, str]) -> Features:
        """What the clause does not say yet."""
        said = _UNMARKED | said_by(head, self._language)
        if "Tense" in asked and self._is_compound_past(said) and asked != {**asked, "Tense": "Pres", "Aspect": "Perf"}:
            del said["Tense"], said["Aspect"]
        return {
            name: value for name, value in asked.items() if set(value.split(",")) - set(said.get(name, "").split(","))
        }

    def _is_compound_past(self, said: Features) -> bool:
        """Whether it is a present perfect that counts as a tense, so that another takes its place."""
        is_present = (said.get("Tense"), said.get("Mood", "Ind")) == ("Pres", "Ind")
        return self._rules.perfect_is_past and is_present and said.get("Aspect") == "Perf"

    def _edit_one(
        self, line: Line, head: Phrase, news: Features, *, agrees_anew: bool
    ) -> list[tuple[Phrase, Features]]:
        """Return the conjuncts that must follow as clauses of their own, each with what is new to it."""
        language, before = self._language, clause_of(head, self._language)
        self._check(before, news)
        if not before.verbs:
            self._polarize(line, before, news, self._verbs.negation(head) if news["Polarity"] == "Neg" else [])
            return []
        if self._keeps_verbs(before, news):
            others = self._sort_conjuncts(line, before, said_by(head, language), news, len(before.verbs))[1]
            head.features |= {"Tense": news["Tense"]} if "Tense" in news else {}
            negation = self._verbs.negation(head) if news.get("Polarity") == "Neg" else []
        else:
            others, negation = self._rebuild(line, before, news, agrees_anew=agrees_anew)
        after = clause_of(head, language)
        self._polarize(line, after, news, negation)
        if "ClauseType" in news:
            if self._inverts(after):
                self._rules.invert(line, after)
            marks.ask(line, head, self._grammar.habits)
        return others

    def _keeps_verbs(self, clause: Clause, news: Features) -> bool:
        """Whether only a negation or a question is asked for, and the clause's verbs can take that as they are."""
        if is_elliptic(clause.head, self._language) or (news.keys() == {"Polarity"} and not has_tense(clause)):
            return True
        outer, meaning = links_of(clause.head, self._language)[0]
        is_able = self._rules.knows_order and self._rules.is_raised(outer) and outer.features.get("Mood") != "Imp"
        return is_able and meaning != SUPPORT and news.keys() <= {"Polarity", "ClauseType"}

    def _rebuild(
        self, line: Line, before: Clause, news: Features, *, agrees_anew: bool
    ) -> tuple[list[tuple[Phrase, Features]], list[Phrase]]:
        """Return the conjuncts that must follow, and the words of a negation, which are yet to be placed."""
        head, language, passive = before.head, self._language, news.get("Voice") == "Pass"
        if passive:
            conjuncts.share_object(head, line)
        roles = self._voice.roles(head, passive=passive) if "Voice" in news else None
        said = said_by(head, language)
        # A question word stays in front, so the subject that follows it now comes after the verb.
        comes_to_invert = roles is not None and is_fronted(roles.subject, head) and is_main(head)
        ceases_to_invert = roles is not None and is_fronted(roles.other, head)
        inverts = comes_to_invert or (is_inverted(before) and is_question(head) and not ceases_to_invert)
        built = self._verbs.build(head, self._wanted(before, said, news, inverts=inverts), roles)
        sharers, others = self._sort_conjuncts(line, before, said, news, len(built.links))
        if roles:
            self._voice.turn(line, head, roles, (sharers or [head])[-1], passive=passive)
        elif is_inverted(before) and len(built.links) > 1 and not self._rules.is_raised(before.verbs[0]):
            assert before.subject
            line.put(lifted(line, before.subject), before.verbs[0].place)  # *said Ann*, but *Ann did not say*
            close_commas(line, before.subject)
        self._verbs.install(line, head, built, agrees_anew=agrees_anew or bool(roles))
        for verb in sharers:
            shared = {name: value for name, value in head.features.items() if name in (*FORM_FEATURES, *AGREEING)}
            set_form(verb, shared, agrees_anew=True)
        after = clause_of(head, language)
        if roles:
            self._rules.after_turning(line, after, passive=passive)
        self._rules.after_rebuilding(after)
        if comes_to_invert:
            self._rules.invert(line, after)
        is_negated_apart = news.get("Polarity") == "Neg" and not has_tense(after)
        return others, self._verbs.negation(head) if is_negated_apart else built.negations

    def _check(self, clause: Clause, news: Features) -> None:
        head = clause.head
        for name, value in news.items():
            feature = f"{name}={value}"
            is_phrase = not clause.verbs or head.base in ("amod", "compound", "case", "mark")
            if is_phrase and (name != "Polarity" or head.base in _NOT_NEGATED):
                raise head.cannot(feature, "it heads no clause")
            if name in ("Tense", "Mood", "ClauseType") and not has_tense(clause):
                raise head.cannot(feature, "its clause is not finite")
            if name == "ClauseType" and value != "Int":
                raise head.cannot(feature, "a clause can only be made a question, by ClauseType=Int")
            if name == "ClauseType" and not (is_main(head) or marks.is_quoted(head)):
                raise head.cannot(feature, f"as {head.leader.relation}, it is not a main clause")
            if name == "ClauseType" and clause.subject is None and self._rules.knows_order:
                raise head.cannot(feature, "it has no subject")
            if feature == "Mood=Imp" and clause.subject:
                raise head.cannot(feature, "it has a subject")
            is_by_form = name == "Tense" and value != "Fut" and "Tense" in head.features
            if name not in ("Polarity", "ClauseType") and not is_by_form and is_elliptic(head, self._language):
                raise head.cannot(feature, "its main verb is left out")
            if feature == "Voice=Pass" and outer_copula(head):
                raise head.cannot(feature, "it has no subject of its own, and its copula has no passive")
            if feature == "Voice=Pass" and not is_verb(head):
                raise head.cannot(feature, f"it is {head.upos}, not a verb")
        for word in negations_of(head, self._language) if news.get("Polarity") == "Pos" else ():
            if not self._rules.can_affirm(word, head):
                raise head.cannot("Polarity=Pos", f"{word.lemma!r:.40} says more than the negation; edit that word")

    def _wanted(self, clause: Clause, said: Features, news: Features, *, inverts: bool) -> Features:
        """The features of the sketch whose verbs the clause is to have."""
        links, wanted = links_of(clause.head, self._language), said | news
        if "Aspect" in news and "Aspect" in said:
            wanted["Aspect"] = ",".join(dict.fromkeys(f"{said['Aspect']},{news['Aspect']}".split(",")))
        elif "Tense" in news and self._is_compound_past(said):
            del wanted["Aspect"]
        if "Tense" in news and said.get("Mood") == "Cnd" and "Mood" not in news:
            del wanted["Mood"]
        if "Mood" in news and "Tense" not in news and wanted.get("Tense") != "Pres" and news["Mood"] != "Ind":
            wanted.pop("Tense", None)
        # The builder is told of a question or a negation only where that calls for a supporting verb.
        has_support, is_plain = any(link.meaning == SUPPORT for link in links), "Polarity" not in said
        keeps_support = has_support and is_plain and not is_inverted(clause) and wanted.get("Mood") != "Imp"
        wanted.pop("ClauseType", None)
        if inverts or keeps_support or ("ClauseType" in news and self._inverts(clause)):
            wanted["ClauseType"] = "Int"
        elif has_support and is_inverted(clause) and "Voice" not in news and wanted.get("Mood") != "Imp":
            wanted["ClauseType"] = "Int"  # *so do I*
        negations = negations_of(clause.head, self._language)
        if "Polarity" not in news and negations and not any(is_negation(each, self._language) for each in negations):
            del wanted["Polarity"]
        if not has_tense(clause):
            wanted = {name: value for name, value in wanted.items() if name in ("Aspect", "Voice")}
        return {name: value for name, value in wanted.items() if _UNMARKED.get(name) != value}

    def _inverts(self, clause: Clause) -> bool:
        subject = clause.subject
        return (
            subject is not None
            and not is_wh_phrase(subject)
            and (self._rules.knows_order or self._grammar.inverts(clause.head, clause.verbs[0], subject))
        )

    def _polarize(self, line: Line, clause: Clause, news: Features, words: list[Phrase]) -> None:
        if news.get("Polarity") == "Pos":
            self._rules.affirm(line, clause, negations_of(clause.head, self._language))
        elif "Polarity" in news and words:
            for word in words:
                clause.head.attach(word).form = word.lemma
            self._rules.negate(line, clause, words)

    def _sort_conjuncts(
        self, line: Line, clause: Clause, said: Features, news: Features, length: int
    ) -> tuple[list[Phrase], list[tuple[Phrase, Features]]]:
        """The verbs that are to take the form of the first, and the clauses that need an edit of their own."""
        head, language = clause.head, self._language
        sharers, others = list[Phrase](), list[tuple[Phrase, Features]]()
        following = {name: value for name, value in news.items() if name in _SHARED}
        for verb in head.labelled("conj"):
            tie, own = conjuncts.tie_of(verb, language), said_by(verb, language)
            is_close = tie is not None and not others and conjuncts.is_close((sharers or [head])[-1], verb, line)
            is_bare = (
                tie is Tie.SUBJECT
                and len(links_of(verb, language)) == len(clause.verbs) == 1
                and is_verb(verb)
                and is_verb(head)
            )
            is_alike = is_bare and own.get("Tense") == said.get("Tense", own.get("Tense"))
            if "Voice" in news and tie:
                if (
                    is_close
                    and (tie is Tie.AUXILIARIES or is_alike)
                    and not self._voice.other_role(verb, passive=news["Voice"] == "Pass")
                ):
                    sharers.append(verb)
                    continue
                conjuncts.untie(line, verb, language, with_subject=True)
                turns = self._voice.can_turn(verb, passive=news["Voice"] == "Pass")
                others.append((verb, self._news(verb, following | ({"Voice": news["Voice"]} if turns else {}))))
            elif "Voice" in news:
                if (
                    news["Voice"] == "Act"
                    and conjuncts.repeats(verb.first("obl:agent"), head.first("obl:agent"))
                    and self._voice.can_turn(verb, passive=False)
                ):
                    others.append((verb, {"Voice": "Act"}))
            elif tie is Tie.AUXILIARIES or (
                is_alike
                and not others
                and "Polarity" not in own
                and (self._rules.shares_auxiliaries or length == 1)
                and (is_close or (following and "Polarity" not in said | news))
            ):
                sharers.append(verb)
            elif following and has_tense(clause_of(verb, language)) and own.get("Mood") != "Imp":
                if tie and "ClauseType" in news and self._rules.shares_auxiliaries:
                    conjuncts.untie(line, verb, language, with_subject=True)
                shared = following if tie and self._can_follow(verb, following, said, own) else {}
                if "ClauseType" in news and clause_of(verb, language).subject:
                    shared = shared | {"ClauseType": "Int"}
                others.append((verb, shared if "ClauseType" in shared else self._news(verb, shared)))
        return sharers, others

    def _can_follow(self, verb: Phrase, news: Features, first: Features, own: Features) -> bool:
        """A conjunct with a modal, or in another tense than the first, stays as it is."""
        has_modal = any(link.meaning is None and link.verb.base == "aux" for link in links_of(verb, self._language))
        return (
            "ClauseType" not in news
            and not has_modal
            and (own.get("Tense") == first.get("Tense") or "Tense" not in first)
        )
