"""Learns a treebank's habits, and expands a sketch by them into a whole UD tree."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from imsurreal.errors import InputError
from imsurreal.formats.dictionary import Dictionary
from imsurreal.grammar import (
    inflectional_features,
    lexicon,
    markers,
    nominals,
    numerals,
    precedence,
    questions,
    tags,
    verb_chain,
)
from imsurreal.grammar.clause_type import Wanted
from imsurreal.grammar.clauses import CLAUSE_FEATURES, ClauseBuilder, gather
from imsurreal.grammar.counts import SEVERAL, TWICE, Habits, Table, Tally
from imsurreal.grammar.keys import Keys
from imsurreal.grammar.layout import Layout
from imsurreal.grammar.pronouns import IDENTITY, choose_pronoun
from imsurreal.grammar.punctuation import adding
from imsurreal.grammar.stripping import strip
from imsurreal.grammar.templates import Templates
from imsurreal.languages.base import Language
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.phrase import Phrase, attested_phrases, phrases_of
from imsurreal.syntax.pins import Pins
from imsurreal.syntax.sketch import PRONOUN
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_WORTH_KEEPING = {"precedes": SEVERAL, "set off": TWICE, **inflectional_features.WORTH_KEEPING}
_COMPARED = "compared"  # among a dictionary's tags: the lemmas that have a comparative of their own


def learn_habits(sentences: Sequence[Draft], language: Language) -> Table:
    """In two passes, as the second needs to know the function words."""
    tally = Tally()
    for phrases in map(attested_phrases, sentences):
        for learn in (tags.learn_lemmas, lexicon.learn, questions.learn, markers.learn):
            learn(tally, phrases)
        for learn_in in (inflectional_features.learn, verb_chain.learn, nominals.learn):
            learn_in(tally, phrases, language)
        adding.learn(tally, phrases)
    habits = Habits(tally.table(_WORTH_KEEPING))
    roles = precedence.Roles(habits, language)
    for phrases in map(attested_phrases, sentences):
        precedence.learn(tally, phrases, roles)
        tags.learn_slots(tally, strip(phrases, habits, language), habits)
    return tally.table(_WORTH_KEEPING)


def listed_lemmas(dictionary: Dictionary) -> dict[str, list[str]]:
    """A dictionary's lemmas for each tag, its nouns for each gender, and those that are their own plural alone."""
    listed: dict[str, set[str]] = {}
    plurals: dict[str, str | None] = {}  # with their genders
    for entry in dictionary.entries:
        listed.setdefault(entry.upos, set()).add(entry.lemma)
        if "Degree=Cmp" in entry.features:
            listed.setdefault(_COMPARED, set()).add(entry.lemma)
        if entry.upos == "NOUN" and "Number=Sing" in entry.features:
            listed["NOUN"].add(entry.form)  # a sketch may name *amie*, which is listed under *ami*
            listed.setdefault(f"Gender={by_name(entry.features).get('Gender', '')}", set()).add(entry.form)
        elif entry.upos == "NOUN" and entry.form == entry.lemma and "Number=Plur" in entry.features:
            plurals[entry.lemma] = by_name(entry.features).get("Gender")
    singulars = set().union(*[nouns for name, nouns in listed.items() if name.startswith("Gender=")])
    for lemma in plurals.keys() - singulars if singulars else ():  # a dictionary may list no singulars at all
        listed.setdefault("Number=Plur", set()).add(lemma)
        listed.setdefault(f"Gender={plurals[lemma] or ''}", set()).add(lemma)
    return {tag: sorted(lemmas) for tag, lemmas in sorted(listed.items())}


def _is_specified(phrase: Phrase, given: Word) -> bool:
    """Whether the sketch has set features of the word's form: by a key, by a numeral, or as those of its clause."""
    if phrase.upos == "PRON":  # its features choose the word
        return False
    is_counted = phrase.first("nummod") is not None and phrase.features.get("Number") == "Plur"
    return is_counted or phrase.upos == "VERB" or not by_name(given.features).keys().isdisjoint(phrase.features)


class _Identified(NamedTuple):
    """A sketch whose words have their tags and their own features, and none of the words that grammar adds."""

    given: list[Phrase]
    built: dict[Phrase, Wanted]
    spelt: dict[Phrase, numerals.Spelling]
    layout: Layout


class Grammar:
    def __init__(self, tables: Mapping[str, Any], language: Language, code: str | None = None) -> None:
        """`code` is the language's, by which numbers are spelt."""
        self.habits = habits = Habits(tables["habits"])
        self._language, self._code = language, code
        self._listed = {tag: frozenset(lemmas) for tag, lemmas in tables["listed"].items()}
        self._keys = Keys(habits)
        self._tags = tags.TagGuesser(habits, self._listed)
        self.clauses = ClauseBuilder(habits, language)
        self.features = inflectional_features.FeatureFiller(habits, language)
        self._templates = Templates(language.sketching)
        self._precedence = precedence.Precedence(habits, language)

    def expand(self, sketch: Tree) -> Tree:
        """It raises InputError for whatever cannot be said."""
        try:
            found = self._identified(sketch)
            return self._templates.expanded(sketch, found.built, found.spelt, partial(self._built, sketch, found))
        except InputError:  # its message may name a blank
            return self.expand_in_full(sketch)

    def expand_in_full(self, sketch: Tree) -> Tree:
        """The same, with no template."""
        return self._built(sketch, self._identified(sketch))

    def _identified(self, sketch: Tree) -> _Identified:
        given, habits = phrases_of(sketch), self.habits
        sure = {phrase for phrase in given if self._language.sketching.identify(phrase, self._listed)}
        for phrase in given:
            self._keys.check(phrase)
            if phrase not in sure:
                lexicon.find_lemma(phrase, habits)
        layout = Layout(given, habits, self._language)
        spelt = {phrase: spelling for phrase in given if (spelling := numerals.take_spelling(phrase))}
        reflexives_last = sorted(given, key=lambda phrase: phrase.lemma == PRONOUN and "Reflex" in phrase.features)
        built = {phrase: self._identify(phrase, is_sure=phrase in sure) for phrase in reflexives_last}
        for phrase, spelling in spelt.items():
            phrase.features["NumType"] = "Ord" if spelling.is_ordinal else "Card"
        return _Identified(given, built, spelt, layout)

    def _built(self, sketch: Tree, found: _Identified) -> Tree:
        (given, built, spelt, layout), habits = found, self.habits
        layout.add_quotes()
        for phrase in given:
            markers.join_conjuncts(phrase)
            if pronoun := questions.relative_subject(phrase, habits):
                lexicon.add_inherent(pronoun, habits)
            self.clauses.expand(phrase, built)
            nominals.add_article(phrase, habits)
            self.compare(phrase)
        asked = {phrase for phrase in given if "ClauseType" in built[phrase]}
        self._mark(given, layout, asked)
        for phrase in given:
            self._language.sketching.complete(phrase, asked=phrase in asked)

        phrases = given + [phrase for phrase in given[0].walk() if phrase.number < 0]
        for phrase in phrases[len(given) :]:
            lexicon.add_inherent(phrase, habits)
        for phrase in phrases:
            self.features.add_case(phrase)
        for phrase in phrases:
            self.features.add_agreement(phrase)
        for number, phrase in enumerate(phrases):
            phrase.number = number

        forms = frozenset(phrase.number for phrase in phrases if phrase.pinned)
        copied = forms.union(phrase.number for phrase in spelt)
        specified = frozenset(each.number for each in given if _is_specified(each, sketch.words[each.number]))
        domains = {head.number: self._precedence.of_domain(head, asked=head in asked) for head in phrases if head.below}
        openings = frozenset(mark.number for mark in layout.openings)
        for phrase, spelling in spelt.items():
            numerals.spell(phrase, spelling, self._language, self._code)
        heads = [phrase.head.number if phrase.head else -1 for phrase in phrases]
        tree = Tree([phrase.as_word() for phrase in phrases], heads, sketch.sent_id)
        return tree.with_pins(
            Pins(domains=domains, copied=copied, exact=forms, asked=specified - copied, openings=openings)
        )

    def compare(self, phrase: Phrase) -> None:
        nominals.compare(phrase, self.habits, self._language, self._listed.get(_COMPARED, ()))

    def inverts(self, head: Phrase, finite: Phrase, subject: Phrase) -> bool:
        """Whether the treebank's questions have this finite verb before the subject."""
        clause = head.alone()
        for each in (subject,) if finite is head else (subject, finite):
            clause.attach(each.alone())
        costs, verb = self._precedence.of_domain(clause, asked=True).costs, 0 if finite is head else 2
        return bool(costs[1, verb] > costs[verb, 1])

    def _identify(self, phrase: Phrase, *, is_sure: bool) -> Wanted:
        """Settle which word it is, give it the features that come with that, and take those of its clause."""
        gather(phrase)
        if phrase.upos == "_":
            phrase.upos = self._tags.guess(phrase)
        lexicon.split_verb(phrase, self.habits)
        wanted = {name: phrase.features.pop(name) for name in CLAUSE_FEATURES if name in phrase.features}
        settled = ["Definite", "Degree"] if phrase.upos in ("ADJ", "ADV") else ["Definite"]
        if phrase.lemma == PRONOUN:
            choose_pronoun(phrase, self.habits, self._language)
            settled += ["PronType", "Reflex", *IDENTITY]
        if not is_sure:
            lexicon.check_features(phrase, [name for name in phrase.features if name not in settled], self.habits)
        lexicon.add_listed_gender(phrase, self._listed, self.habits, self._language)
        self._language.sketching.prepare(phrase)
        if phrase.upos == "NOUN" and not phrase.pinned and phrase.lemma in self._listed.get("Number=Plur", ()):
            phrase.features.setdefault("Number", "Plur")
        nominals.count(phrase, self.habits, self._language)
        lexicon.add_inherent(phrase, self.habits)
        return wanted

    def _mark(self, given: list[Phrase], layout: Layout, asked: set[Phrase]) -> None:
        """Add the markers and the punctuation."""
        for phrase in given:
            markers.add_marker(phrase, self.habits)
            adding.place_given_marks(phrase)
        layout.place()
        for phrase in given:
            adding.set_off(phrase.below, self.habits)
            if phrase in asked and not questions.is_main(phrase):
                adding.end_quoted_question(phrase.leader, self.habits)
        is_question = any(map(questions.is_main, asked))
        if not layout.punctuate_speech(asked) or is_question:
            adding.end_sentence(given[0], self.habits, asked=is_question)
