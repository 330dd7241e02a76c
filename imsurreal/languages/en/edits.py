"""Where the words of an English clause edit go."""

from collections.abc import Sequence

from imsurreal.languages.edits import EditRules
from imsurreal.languages.en.mass_nouns import is_mass
from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.line import Clause, Line, reword, written
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import Word

_OUTSCOPING = """actually almost also apparently basically certainly clearly definitely evidently frankly generally
    honestly however just likely maybe nevertheless now obviously perhaps possibly presumably probably reportedly
    simply sometimes still therefore thus then"""
_MEDIAL = """all already always both currently each even eventually ever finally hardly indeed never normally not
    often once rarely seldom soon typically usually"""
_OUTSCOPING_ADVERBS = lemmas(_OUTSCOPING)
_MEDIAL_ADVERBS = _OUTSCOPING_ADVERBS | lemmas(_MEDIAL)
_NEGATIVE_PRONOUNS = {
    "nobody": "somebody", "no-one": "someone", "nothing": "something", "none": "some", "nowhere": "somewhere",
    "neither": "",
}  # fmt: skip
_UNDER_NEGATION = {
    "any": "some", "anybody": "somebody", "anyone": "someone", "anything": "something", "anywhere": "somewhere",
}  # fmt: skip
_DEGREES = {"more": "Cmp", "less": "Cmp", "most": "Sup", "least": "Sup"}
_WITH_COMPARATIVE = {"very": "much", "extremely": "far", "quite": "rather", "fairly": "somewhat", "pretty": "somewhat"}
_ONLY_PASSIVE = ("repute", "rumor", "rumour", "say")  # *he is said to be rich*
_WITH_BARE_INFINITIVE = ("make", "see", "hear", "help")  # in the active alone


class EnglishEdits(EditRules):
    knows_order = True
    shares_auxiliaries = True
    conjunction = "and"

    def replacement(self, attribute: Phrase) -> Word | None:
        """*Another* stays in *another three days*."""
        noun = attribute.head
        if attribute.key != "another" or noun is None or noun.features.get("Number") != "Plur":
            return None
        is_counted = any(each.upos == "NUM" or each.key == "few" for each in noun.below)
        return None if is_counted else Word("other", "ADJ", "_", ("Degree=Pos",), "amod")

    def is_raised(self, verb: Phrase) -> bool:
        return verb.key == "be" or ((verb.base == "aux" or verb.upos == "AUX") and verb.key != "get")

    def needs_verb(self, auxiliary: Phrase) -> bool:
        return auxiliary.key not in ("be", "get")

    def is_medial(self, word: Phrase) -> bool:
        return word.key in _MEDIAL_ADVERBS and word.base in ("advmod", "det") and word.upos != "ADJ" and not word.below

    def outscopes_negation(self, adverb: Phrase) -> bool:
        return adverb.key in _OUTSCOPING_ADVERBS

    def negations(self, head: Phrase) -> list[Phrase]:
        adverbs = [each for each in head.all("advmod", "orphan", "xcomp") if each.key in ("not", "n't", "never")]
        adverbs += [head] * (head.key == "not")  # *they were not*
        is_added_to = any(each.lemmas("cc") == "but" for each in head.all("conj"))
        adding = {each.place - 1 for each in head.all("advmod", "cc") if each.key == "only" and is_added_to}
        arguments = [head, *head.all("nsubj", "obj", "advmod")]
        negative = [
            word
            for each in arguments
            for word in (each, *each.all("det", "cc:preconj"), *(each.all("advmod") if each.base == "advmod" else ()))
            if word.key in _NEGATIVE_PRONOUNS or (word.key == "no" and word.base in ("det", "advmod"))
        ]
        return [each for each in adverbs if each.place not in adding] or negative

    def can_affirm(self, word: Phrase, head: Phrase) -> bool:
        if word.key == "no":
            return word.base == "det"
        return bool(_NEGATIVE_PRONOUNS.get(word.key, word.head is head))

    def affirm(self, line: Line, clause: Clause, words: Sequence[Phrase]) -> None:
        """*No* gives way to an article or to *some*, and so does an *any* that only the negation allowed."""
        head, start = clause.head, min(word.place for word in words)
        if not _is_question(head) and head.lemmas("mark") not in ("if", "unless", "whether"):
            for word in _in_scope(head):
                noun = word.head if word.head and word.base == "det" else word
                if word.place > start and word.key in _UNDER_NEGATION and not noun.first("acl:relcl"):
                    reword(word, _UNDER_NEGATION[word.key])
        for word in words:
            if word.key == "no":
                _drop_no(line, word)
            elif word.key in _NEGATIVE_PRONOUNS:
                reword(word, _NEGATIVE_PRONOUNS[word.key])
                word.features["PronType"] = "Ind"
            else:
                line.remove(word)

    def tense_of_participle(self, participle: Phrase, auxiliary: Phrase | None) -> str | None:
        if participle.form:
            return "Pres" if participle.form.lower().endswith(("ing", "in'", "in’", "gon")) else "Past"
        if auxiliary and (auxiliary.relation == "aux:pass" or auxiliary.key in ("be", "have")):
            return "Pres" if auxiliary.key == "be" and auxiliary.relation == "aux" else "Past"
        return None

    def negate(self, line: Line, clause: Clause, words: Sequence[Phrase]) -> None:
        outer, head, subject = (clause.verbs or [clause.head])[0], clause.head, clause.subject
        if outer.features.get("VerbForm") != "Fin":
            marker = next((each for each in head.all("mark") if each.key == "to"), outer)
            place = marker.place if clause.verbs else _start_of_predicate(line, head)
        elif subject and subject.place > outer.place and _is_question(head):
            place = line.span(subject)[-1].place + 1
        else:
            place = outer.place + 1
        line.put(words, place)

    def invert(self, line: Line, clause: Clause) -> None:
        assert clause.subject
        finite = clause.verbs[0]
        after = line.at(finite.place + 1)
        clitics = [after] if after and after.key in ("not", "n't") and after.form.lower() != "not" else []
        line.put([finite, *clitics], line.span(clause.subject)[0].place)

    def check_turning(self, clause: Clause, promoted: Phrase, *, passive: bool) -> None:
        if passive and clause.head.key == "be":
            raise clause.head.cannot("Voice=Pass", "it has no passive")
        if not passive and clause.head.key in _ONLY_PASSIVE and clause.head.first("xcomp"):
            raise clause.head.cannot("Voice=Act", "with an infinitive it has no active")

    def after_turning(self, line: Line, clause: Clause, *, passive: bool) -> None:
        """*They made him wait*, but *he was made to wait*."""
        head = clause.head
        if passive and clause.subject:
            _negate_by_subject(line, clause.subject, [each for each in self.negations(head) if each.key != "never"])
        for pronoun in head.all("obl:agent", "nsubj"):
            if pronoun.key in ("who", "whom") or (
                pronoun.key == "that" and "Rel" in pronoun.features.get("PronType", "")
            ):
                _set_wh_pronoun(pronoun)
        for verb in head.all("xcomp") if head.key in _WITH_BARE_INFINITIVE else ():
            first = min([verb, *verb.all("aux", "cop")], key=lambda each: each.place)
            if first.features.get("VerbForm") == "Inf":
                line.remove(*(mark for mark in verb.all("mark") if mark.key == "to"))
                if passive:
                    line.put([verb.attach(written("to", "PART", "mark"))], first.place)

    def degree_words(self, word: Phrase) -> dict[Phrase, str]:
        return {each: _DEGREES[each.form.lower()] for each in word.all("advmod") if each.form.lower() in _DEGREES}

    def before_grading(self, line: Line, word: Phrase, degree: str) -> None:
        """*Very slow*, but *much slower* and *slowest*."""
        for adverb in [each for each in word.all("advmod") if each.place == word.place - 1 or each.key == "enough"]:
            if adverb.key in ("as", "too", "how", "enough") and degree != "Pos":
                raise word.cannot(f"Degree={degree}", f"{adverb.lemma!r} goes with the plain form alone")
            if degree == "Sup" and adverb.key in (*_WITH_COMPARATIVE, "so", "much", "far"):
                line.remove(adverb)
            elif degree == "Cmp" and adverb.key == "so":
                line.put([word.attach(written("much", "ADV", "advmod"))], word.place)
            elif degree == "Cmp" and adverb.key in _WITH_COMPARATIVE:
                reword(adverb, _WITH_COMPARATIVE[adverb.key])
            elif degree == "Pos" and adverb.key in ("much", "far"):
                reword(adverb, "very")

    def after_grading(self, line: Line, word: Phrase, degree: str) -> None:
        noun = word.leader.head if word.leader.base == "amod" and degree == "Sup" else None
        for article in [each for each in noun.all("det") if each.key in ("a", "an")] if noun else ():
            reword(article, "the")
            article.features["Definite"] = "Def"
        if noun and noun.upos == "NOUN" and noun.base != "compound" and not noun.first("det", "nmod:poss"):
            start = min(line.span(each)[0].place for each in noun.all("amod", "compound", "nummod"))
            line.put([noun.attach(written("the", "DET", "det", Definite="Def", PronType="Art"))], start)


def _in_scope(head: Phrase) -> list[Phrase]:
    """The words that a clause's negation reaches, short of the finite clauses below it."""
    words = [head]
    for word in words:
        words += word.all("obj", "iobj", "obl", "nsubj", "det", "nmod", "advmod", "xcomp")
    return words


def _drop_no(line: Line, word: Phrase) -> None:
    noun = word.head
    assert noun
    is_topic = noun.base == "nsubj" and noun.head is not None and not noun.head.first("expl")
    word.features = {"PronType": "Ind"}
    if noun.key == "one":
        line.remove(word)
        reword(noun, "someone")
    elif is_mass(noun) or is_topic or any(each.key in ("other", "such", "more", "further") for each in noun.below):
        reword(word, "some")
    elif noun.features.get("Number") in ("Plur", "Ptan"):
        line.remove(word)
    else:
        word.lemma, word.form, word.features = "a", "", {"Definite": "Ind", "PronType": "Art"}


def _negate_by_subject(line: Line, subject: Phrase, negations: list[Phrase]) -> None:
    """*Any* cannot precede its negation: *we did not see any stars*, but *no stars were seen*."""
    word = next((each for each in (subject, *subject.all("det")) if each.key in _UNDER_NEGATION), None)
    if word and [each.base for each in negations] == ["advmod"] and word.place < negations[0].place:
        line.remove(*negations)
        whole = {"any": "none", "anyone": "no one"}.get(word.key, word.key.replace("any", "no"))
        reword(word, "no" if word.base == "det" else whole)
        word.features["PronType"] = "Neg"


def _set_wh_pronoun(pronoun: Phrase) -> None:
    """*Who* is a subject; *by whom* and *by which* are agents."""
    if pronoun.key != "that":
        reword(pronoun, "who" if pronoun.base == "nsubj" else "whom")
    elif pronoun.base == "obl":
        reword(pronoun, "which")


def _is_question(head: Phrase) -> bool:
    return any("?" in mark.lemma for each in (head, head.leader) for mark in each.all("punct"))


def _start_of_predicate(line: Line, head: Phrase) -> int:
    modifiers = head.all("det", "amod", "advmod", "case", "compound", "nummod", "nmod:poss")
    return min([head.place, *(line.span(each)[0].place for each in modifiers if each.place >= 0)])
