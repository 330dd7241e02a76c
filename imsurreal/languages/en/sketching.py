"""What English sketches need beyond the treebank's counts."""

from collections.abc import Iterator, Mapping, Sequence

from imsurreal.languages.en import government, quantities
from imsurreal.languages.sketching import Listed, Nonfinite, Quoting, SketchRules, asks
from imsurreal.languages.word_lists import lemmas
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.word import Word

# By person, number and gender: the pronoun, and its reflexive.
_PRONOUNS = {
    "1 Sing": ("I", "myself"),
    "2 Sing": ("you", "yourself"),
    "3 Sing Masc": ("he", "himself"),
    "3 Sing Fem": ("she", "herself"),
    "3 Sing Neut": ("it", "itself"),
    "1 Plur": ("we", "ourselves"),
    "2 Plur": ("you", "yourselves"),
    "3 Plur": ("they", "themselves"),
}
_OWNED = lemmas("mine yours hers ours theirs")  # the treebank's lemmas of these are *my*, *your* and so on
_BEFORE_NUMERALS = lemmas("coming final following last mere next other past previous remaining same top")
_PLACE_AND_TIME = lemmas("here there nearby inside outside everywhere anywhere today tomorrow yesterday now then")
_VERBS = ("aux", "cop")


class EnglishSketchRules(SketchRules):
    quoting = Quoting('"', '"', ",", encloses_comma=True)
    restrictive_pronouns = frozenset(["that"])

    def identify(self, word: Phrase, listed: Listed) -> bool:
        if word.lemma not in _OWNED or word.pinned or word.upos not in ("_", "PRON") or word.relation == "nmod:poss":
            return False
        if word.lemma == "mine" and word.upos == "_" and not _is_pronoun_mine(word):
            return False
        word.upos, word.features = "PRON", {"Number": "Sing", "Person": "3"} | word.features  # of what is owned
        return True

    def prepare(self, word: Phrase) -> None:
        if word.features.get("Definite") == "Ind" and word.lemma in quantities.UNCOUNTABLE:
            del word.features["Definite"]  # the bare noun says so
        if word.upos in ("NOUN", "PROPN") and word.base != "compound" and (number := quantities.implied_number(word)):
            word.features.setdefault("Number", number)
        if word.features.get("Definite") == "Ind" and "few" in word.lemmas("amod").split():  # a plural that takes *a*
            word.attach(Phrase("a", "DET", "det", {"Definite": word.features.pop("Definite")}))
        if word.lemmas("expl") == "there" and (inner := word.first("xcomp")):  # *there seem to be faults in it*
            for each in inner.all("nsubj", "obl"):
                word.attach(each)
            for each in [adverb for adverb in inner.all("advmod") if adverb.lemma in _PLACE_AND_TIME]:
                word.attach(each).tier = 1

    def is_ordinary(self, word: Phrase) -> bool:
        return not quantities.may_decide_agreement(word)

    def pronoun(self, features: Mapping[str, str]) -> str | None:
        cell = f"{features['Person']} {features['Number']}"
        pair = _PRONOUNS.get(cell) or _PRONOUNS.get(f"{cell} {features.get('Gender')}")
        return pair["Reflex" in features] if pair else None

    def counts_as_one(self, numeral: str) -> bool:
        return quantities.is_one(numeral)

    def ordinal_ending(self, number: int, features: Mapping[str, str]) -> str:
        return "th" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")

    def is_finite(self, clause: Phrase) -> bool | None:
        return False if clause.head and clause.lemmas("mark") in ("for", "for to", "to", "without") else None

    def nonfinite(self, clause: Phrase, form: str, *, passive: bool) -> Nonfinite | None:
        return government.nonfinite(clause, form, passive=passive)

    def complete(self, word: Phrase, *, asked: bool) -> None:
        if not word.below:
            return
        if any(each.lemma == "ought" for each in word.all("aux")) and "to" not in word.lemmas("mark").split():
            word.attach(Phrase("to", "PART", "mark"))
        if (opening := word.first("cc:preconj")) and _verbs(word) and not any(map(_has_subject, word.all("conj"))):
            opening.tier = 0  # *she neither smokes nor drinks*

    def needs_support(self, features: Mapping[str, str]) -> bool:
        return features.get("Mood") != "Sub" or features.get("Tense") == "Past"  # *we ask that he not go*

    def case(self, nominal: Phrase) -> str | None:
        clause = nominal.leader.head
        if clause is None or nominal.leader.base != "nsubj" or not (verbs := _verbs(clause)):
            return None
        return "Nom" if verbs[0].features.get("VerbForm") == "Fin" else "Acc"  # *for him to win*

    def orders(self, head: Phrase, *, asked: bool) -> Iterator[Sequence[Phrase]]:
        if len(head.below) > 1:
            if numerals := head.all("nummod"):
                adjectives = head.all("amod")
                early = [each for each in adjectives if _precedes_numeral(each)]
                yield [*early, *numerals, *[each for each in adjectives if each not in early]]
            yield [*head.all("acl")[-1:], *head.all("conj")]
        if verbs := _verbs(head):
            yield from _clause_orders(head, verbs, asked=asked)

    def absorbs(self, left: str, word: Word) -> bool:
        return word.lemma == "'s" and word.upos == "PART" and left.replace("’", "'").endswith(("'s", "'S", "s'"))


def _clause_orders(head: Phrase, verbs: list[Phrase], *, asked: bool) -> Iterator[list[Phrase]]:
    """Question words go to the front and adverbs where the treebank has them, so these are left out."""
    expletives, marks = head.all("expl"), head.all("mark")
    subjects, (outer, *inner) = expletives or head.all("nsubj", "csubj"), verbs
    negations = [each for each in head.all("advmod") if each.lemma == "not" and not each.below]
    if outer.features.get("VerbForm") != "Fin" or _is_bare_subjunctive(outer):
        to = [marks.pop()] if marks and marks[-1].lemma == "to" else []
        core = [*subjects, *negations, *to, *verbs]
    elif asked and not any(map(asks, subjects)):
        core = [outer, *subjects, *negations, *inner]
    else:
        core = [*subjects, outer, *negations, *inner]
    if head not in verbs and not asks(head):
        core.append(head)
    if outer.lemma == "ought" and inner and marks and marks[-1].lemma == "to":
        core.insert(core.index(inner[0]), marks.pop())
    if (opening := head.first("cc:preconj")) and head in core:
        core.insert(core.index(head), opening)
    objects = _unasked(head, "iobj") + _unasked(head, "obj")
    late = _unasked(head, "nsubj") if expletives and head.upos == "VERB" else []  # *there has been a delay*
    yield [*marks, *core, *objects, *head.all("xcomp"), *late, *head.all("ccomp")]
    if expletives:
        yield [core[-1], *objects, *head.all("csubj")]
    amounts = [each for each in _unasked(head, "obl:unmarked") if each.is_filled_in]  # *it rose 3% to 40*
    if before := [*objects, *late, *amounts]:
        yield [core[-1], *before] if head in core else before
        yield from ([*before, oblique] for oblique in _unasked(head, "obl") if oblique not in amounts)
    if objects and objects[-1].features.get("PronType") == "Prs":
        yield [objects[-1], *head.all("compound:prt")]  # *turn it off*


def _precedes_numeral(adjective: Phrase) -> bool:
    """*The first 3 days* and *the best 3 days*, but *3 long days*."""
    is_ranked = adjective.features.get("NumType") == "Ord" or adjective.features.get("Degree") == "Sup"
    is_definite = adjective.head is not None and adjective.head.first("det", "nmod:poss") is not None
    return not adjective.pinned and (is_ranked or (is_definite and adjective.lemma in _BEFORE_NUMERALS))


def _is_pronoun_mine(word: Phrase) -> bool:
    """Whether nothing shows it to be the noun or the verb."""
    if word.first("det", "amod", "nummod", "compound", "nmod:poss") or word.features.keys() & {"Definite", "Number"}:
        return False
    return bool(word.first("cop")) or word.leader.base in ("nsubj", "obj", "iobj", "obl", "nmod")


def _has_subject(clause: Phrase) -> bool:
    return clause.first("nsubj", "csubj", "expl") is not None


def _unasked(clause: Phrase, relation: str) -> list[Phrase]:
    return [each for each in clause.all(relation) if not asks(each)]


def _verbs(clause: Phrase) -> list[Phrase]:
    """The outermost first."""
    return [*clause.all(*_VERBS), *([clause] if clause.upos in ("VERB", "AUX") else [])]


def _is_bare_subjunctive(verb: Phrase) -> bool:
    return verb.features.get("Mood") == "Sub" and verb.features.get("Tense") != "Past"
