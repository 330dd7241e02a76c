"""A word's candidate forms: one if the known forms or the tag leave no doubt, and otherwise a few to choose from."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import mul
from typing import Any, NamedTuple

from imsurreal.grammar.counts import Evidence
from imsurreal.languages.base import Language
from imsurreal.stages.inflect.whole_words import cues
from imsurreal.stages.inflect.whole_words.analogy import ACRONYM, FOREIGN, NAME, NUMBER, SIGN, WORD, Analogy, Guess
from imsurreal.stages.inflect.whole_words.derivation import Chances, Derivation
from imsurreal.stages.inflect.whole_words.endings import apply_script
from imsurreal.stages.inflect.whole_words.letters import Letters
from imsurreal.stages.inflect.whole_words.paradigms import NO_SLIP, Entry, Paradigms
from imsurreal.stages.inflect.whole_words.scripts import COPY, find_script
from imsurreal.stages.inflect.whole_words.tags import Tag, difference, differing_names, marked_features, upos_of
from imsurreal.syntax.word import Word

_MOST_GUESSES = 20
_MOST_KNOWN = 12
_SETTLED = 0.93  # the share of the votes that leaves a form in no doubt
_RIVAL = Evidence(share=1 - _SETTLED)
_RARE_RIVAL = Evidence(uses=4)
_OWN_SPELLING = Evidence(uses=8)  # of a word, to show which of its spellings it takes
_APART = 0.15  # the share of lemmas with one form in two tags, below which a form belongs to one of them
_IRREGULAR, _REGULAR = 0.03, 0.5  # a form's chance by analogy
_SLIGHT_DOUBT = 0.04  # that a tag has a form which the votes lack
OPEN_TAG = 0.1  # with more doubt, the features do not tell the form
_LEAST_CHANCE = 0.05
_STRANGENESS = (2.0, 0.5)  # in log-probability, for a run of two letters, or of three, that no known word has
_KINDRED = {"AUX": "VERB", "VERB": "AUX", "NOUN": "ADJ", "ADJ": "NOUN", "PROPN": "NOUN"}
_COPY_VOTES = 1.5  # in a tag that never changes its lemma, the lemma's own votes; one use of another form is a slip


class Query(NamedTuple):
    lemma: str  # folded
    tag: Tag
    shape: str


class Candidates(NamedTuple):
    forms: list[str]  # the likeliest by the counts first
    word_cues: Sequence[str] = ()  # the rest is empty if there is one form
    form_cues: Sequence[list[str]] = ()
    priors: Sequence[float] = ()  # log-probabilities by the counts alone, which the network learns to correct

    def only(self, is_wanted: Callable[[str], bool]) -> "Candidates | None":
        """Of several forms, those that are wanted, if any is."""
        kept = [row for row in zip(self.forms, self.form_cues, self.priors) if is_wanted(row[0])]
        if not kept:
            return None
        forms, form_cues, priors = map(list, zip(*kept))
        return Candidates(forms, self.word_cues, form_cues, priors)


def shape_of(word: Word, folded: str, alphabet: frozenset[str]) -> str:
    lemma = word.lemma
    if not lemma.isalpha():
        if any(map(str.isdigit, lemma)):
            return NUMBER
        if not any(map(str.isalpha, lemma)) or not (lemma[-1].isalpha() or folded[-1] in alphabet):
            return SIGN
    if "Foreign=Yes" in word.features or word.upos == "X" or (folded[-1].islower() and folded[-1] not in alphabet):
        return FOREIGN
    if (len(lemma) > 1 and lemma[-1].isupper()) or ("Abbr=Yes" in word.features) or "." in lemma:
        return ACRONYM
    return NAME if word.upos == "PROPN" else WORD


def _voted_for(votes: Counter[str]) -> list[str]:
    ranked, total = votes.most_common(_MOST_KNOWN), votes.total()
    forms = [form for form, count in ranked if _RIVAL.shows(count, total)]
    if len(forms) > 1:  # the context must decide, and may call for a rare form too
        forms += [form for form, count in ranked if _RARE_RIVAL.shows(count, count)]
    return forms


def _among_ruled(ruled: list[str], votes: Counter[str]) -> tuple[list[str], Counter[str]]:
    """The forms where rules spell the word, and the votes that count. One use of any other form is a slip."""
    votes = Counter({form: count for form, count in votes.items() if count > 1 or form in ruled})
    return list(dict.fromkeys(_voted_for(votes) + ([] if _OWN_SPELLING.verdict(votes) else ruled))), votes


class CandidateFinder:
    def __init__(self, tables: dict[str, Any], language: Language) -> None:
        self.paradigms = Paradigms(tables["paradigms"])
        self._separator, self._spellings = language.morpheme_separator, language.spellings
        self._analogy = Analogy(tables["analogy"], self.paradigms.tags, self._separator)
        self._reads_neighbours = tables["neighbours"]  # only then can the chooser tell so many forms apart
        self._derivation = Derivation(self.paradigms, self._analogy) if tables["derives"] else None
        self._letters = Letters(tables["letters"])
        self._listed_words: str = tables["word_list"]

    @cached_property
    def _word_list(self) -> frozenset[str]:
        return frozenset(self._listed_words.split("\n"))

    def find(self, query: Query, extra_forms: Sequence[str] = ()) -> Candidates:
        """`extra_forms` are offered wherever there is a choice."""
        entries = self.paradigms.entries(query.lemma)
        marked = marked_features(query.tag)
        if marked and not any(marked.intersection(self.paradigms.tags[entry.tag]) for entry in entries):
            # Slang and abbreviations follow no rule, so a word that has none is written plainly.
            query = query._replace(tag=tuple(feature for feature in query.tag if feature not in marked))
        fitting = self.paradigms.fitting_forms(query.tag, entries)
        if slips := {form for form in fitting if self._contradicts(query, form, entries)}:
            entries, fitting = [entry for entry in entries if entry.form not in slips], fitting - slips
        if len(fitting) == 1 and self._is_settled(query, *fitting):
            return Candidates(list(fitting))
        if entries and not fitting:
            query = self._in_kindred_class(query, entries)
        found = self._find(query, entries, extra_forms=extra_forms)
        if len(found.forms) > 1:
            listed = {entry.form for entry in entries if not entry.uses}.intersection(found.forms)
            slips |= {form for form in listed - fitting if self._contradicts(query, form, entries)}
        return (slips and found.only(lambda form: form not in slips)) or found

    def _in_kindred_class(self, query: Query, entries: Sequence[Entry]) -> Query:
        """The word as another part of speech, if that has the form: dictionaries list an auxiliary once, as a verb."""
        upos = upos_of(query.tag)
        if upos not in _KINDRED or (upos == "PROPN" and "Number=Plur" not in query.tag):
            return query
        other = tuple(sorted({f"UPOS={upos}", f"UPOS={_KINDRED[upos]}"}.symmetric_difference(query.tag)))
        if upos not in ("AUX", "VERB"):
            entries = [entry for entry in entries if self.paradigms.tags[entry.tag] == other]
        if not self.paradigms.fitting_forms(other, entries):
            return query
        return query._replace(tag=other, shape=WORD if query.shape == NAME else query.shape)

    def _contradicts(self, query: Query, form: str, entries: Sequence[Entry]) -> bool:
        """Whether a known form belongs to a conflicting tag, and to this one by a slip at most: *teeth* for a singular.

        A dictionary shows where it belongs; or else it is rare here, and regular there. Few other words have its
        script here, so that two tags which often share a form are no such case.
        """
        (lemma, tag, shape), tags = query, self.paradigms.tags
        if form == lemma or self.paradigms.doubt(tag) >= OPEN_TAG:
            return False
        own, rivals = [], []
        for entry in entries:
            if entry.form == form and not difference(tag, tags[entry.tag]).conflicts:
                own.append(entry)
            elif entry.form == form and "UPOS" not in differing_names(tag, tags[entry.tag]):
                likeness = self.paradigms.likeness(tag, entry.tag)
                rivals += [entry] if likeness is not None and likeness < _APART else []
        if not rivals or not all(entry.uses for entry in own):
            return False
        if all(entry.uses for entry in rivals):
            uses = sum(entry.uses for entry in own)
            kin = [
                each for each in rivals if each.uses > uses and "VerbForm" not in differing_names(tag, tags[each.tag])
            ]
            chances = (self._chance(Query(lemma, tags[each.tag], shape), form, [each]) for each in kin)
            if NO_SLIP.shows(uses, uses) or all(chance < _REGULAR for chance in chances):
                return False
        return self._chance(query, form, own) < _IRREGULAR

    def _chance(self, query: Query, form: str, without: Sequence[Entry] = ()) -> float:
        script = self._analogy.numbers.get(find_script(query.lemma, form, self._separator))
        guesses = self._analogy.guesses(*query, [(entry.tag, script) for entry in without if script is not None])
        return guesses[form].chance if form in guesses else 0.0

    def has_own_form(self, query: Query) -> bool:
        """Whether a known form fits, or the lemma is one. An acronym that was once left bare has none."""
        entries = self.paradigms.entries(query.lemma)
        votes = self.paradigms.votes(query.tag, entries)
        if query.shape == NAME and not votes:
            votes = self.paradigms.votes(self._in_kindred_class(query, entries).tag, entries)
        if query.shape in (ACRONYM, NUMBER):
            listed = {entry.form for entry in entries if not entry.uses}
            return query.shape == ACRONYM and any(form in listed or NO_SLIP.shows(n, n) for form, n in votes.items())
        return bool(votes) or self._is_inflected(*query)

    def among(self, query: Query, forms: list[str]) -> Candidates:
        """The candidates for a word that must have one of these forms."""
        if len(forms) == 1:
            return Candidates(forms)
        own = self.find(query, forms)
        if set(own.forms) <= set(forms):
            return own
        entries = self.paradigms.entries(query.lemma)
        votes, guesses = self.paradigms.votes(query.tag, entries), self._analogy.guesses(*query, ())
        return self._described(query, entries, forms, votes, guesses, {}, "", usual=[])

    def _is_settled(self, query: Query, form: str) -> bool:
        """Whether the one known form that fits needs no votes. Most words are of this kind."""
        lemma, tag, shape = query
        if self._separator or self.paradigms.doubt(tag) > _SLIGHT_DOUBT:
            return False
        return form == lemma or not self._analogy.never_changes(tag, shape)

    def as_if_unseen(self, query: Query, form: str, *, at_all: bool) -> Candidates:
        """The candidates had the treebank lacked one use of the form; or, `at_all`, had no source a form that fits."""
        lemma, entries, hidden = query.lemma, [], []
        fitting = self.paradigms.votes(query.tag, self.paradigms.entries(lemma)) if at_all else ()
        for entry in self.paradigms.entries(lemma):
            if entry.form != form and not (at_all and entry.form in fitting):
                entries.append(entry)
            elif at_all and (not entry.uses or not difference(query.tag, self.paradigms.tags[entry.tag]).conflicts):
                hidden.append(entry)
            elif entry.uses and not any(difference(query.tag, self.paradigms.tags[entry.tag])[:1]):
                if entry.uses > 1:
                    entries.append(entry._replace(uses=entry.uses - 1))
                else:
                    hidden.append(entry)
            else:
                entries.append(entry)
        scripts = [(entry.tag, find_script(lemma, entry.form, self._separator)) for entry in hidden if entry.uses]
        without = [(tag, self._analogy.numbers[script]) for tag, script in scripts if script in self._analogy.numbers]
        is_gone = hidden and not any(entry.uses and entry.form == form for entry in entries)
        return self._find(query, entries, without=without, hidden=form if is_gone else "")

    def _find(
        self,
        query: Query,
        entries: Sequence[Entry],
        *,
        without: Sequence[tuple[int, int]] = (),
        hidden: str = "",
        extra_forms: Sequence[str] = (),
    ) -> Candidates:
        lemma, tag, shape = query
        votes, derived = self.paradigms.votes(tag, entries), Chances()
        if ruled := self._spellings(lemma, upos_of(tag)):
            forms, votes = _among_ruled(ruled, votes)
            guesses = self._analogy.guesses(lemma, tag, shape, without) if len(forms) > 1 else {}
            forms += extra_forms if len(forms) > 1 else ()
        else:
            forms, votes, guesses = self._by_analogy(query, entries, votes, without, extra_forms)
            if self._derivation and guesses and not votes and shape == WORD:
                derived = self._derivation.chances(*query, entries, guesses, without)
                forms += derived
        forms = list(dict.fromkeys(forms))
        if guesses:
            forms = [form for form in forms if form in votes or self._letters.has_known_accents(lemma, form)] or forms
        if len(forms) == 1:
            return Candidates(forms)
        return self._described(query, entries, forms, votes, guesses, derived, hidden, usual=ruled[:1])

    def _by_analogy(
        self,
        query: Query,
        entries: Sequence[Entry],
        votes: Counter[str],
        without: Sequence[tuple[int, int]],
        extra_forms: Sequence[str],
    ) -> tuple[list[str], Counter[str], dict[str, Guess]]:
        """The forms, the votes that count, and what the scripts of other words give."""
        lemma, tag, shape = query
        copy = apply_script(COPY, lemma, self._separator) or lemma
        if not votes and not self.paradigms.knows_class(tag):
            return [copy], votes, {}
        never_changes = self._analogy.never_changes(tag, shape)
        if not votes and (never_changes or self._is_inflected(lemma, tag, shape)):
            return [copy], votes, {}
        if never_changes:
            votes = Counter({form: count for form, count in votes.items() if count != 1})
            votes[copy] += _COPY_VOTES  # type: ignore[assignment]
        forms, total, doubt = _voted_for(votes), votes.total(), self.paradigms.doubt(tag)
        is_unmarked = self._reads_neighbours and self.paradigms.is_unmarked(tag)
        may_lack_form = not votes or is_unmarked or (doubt / total > _SLIGHT_DOUBT / 2 and doubt > _SLIGHT_DOUBT)
        if never_changes or not may_lack_form:
            return forms or [copy], votes, {}
        guesses = self._analogy.guesses(lemma, tag, shape, without)
        if shape in (WORD, NAME):
            known = sorted(entries, key=lambda entry: difference(tag, self.paradigms.tags[entry.tag])[:2])
            forms += list(dict.fromkeys(entry.form for entry in known))[:_MOST_KNOWN]
        elif not votes and not extra_forms and copy in guesses and guesses[copy].chance >= _SETTLED:
            return [copy], votes, {}
        listed = [form for form in guesses if form in self._word_list]
        return [*forms, *list(guesses)[:_MOST_GUESSES], *listed[:_MOST_GUESSES], copy, *extra_forms], votes, guesses

    def _described(
        self,
        query: Query,
        entries: Sequence[Entry],
        forms: list[str],
        votes: Counter[str],
        guesses: dict[str, Guess],
        derived: Chances,
        hidden: str,
        usual: list[str],
    ) -> Candidates:
        """The forms with what speaks for each. One that the rules call `usual` counts as listed."""
        lemma, tag, shape = query
        known_forms = list(dict.fromkeys(entry.form for entry in entries))
        relatives = [find_script(lemma, form, self._separator) for form in known_forms[:_MOST_KNOWN] if form != lemma]
        strange = {form: self._letters.strange_runs(lemma, form, hidden) for form in forms}
        form_cues = [
            [
                *cues.script_cues(find_script(lemma, form, self._separator)),
                *cues.guess_cues(guesses.get(form)),
                *cues.vote_cues(form, votes),
                *self._known_cues(tag, form, entries),
                cues.stem_cue(lemma, form, known_forms),
                *cues.letter_cues(*strange[form]),
                cues.listed_cue(form in self._word_list or form in usual),
                *(cues.derived_cues(form, derived) if self._derivation else ()),
            ]
            for form in forms
        ]
        chances = {form: count / votes.total() for form, count in votes.items()}
        chances = chances or derived or {form: guess.chance for form, guess in guesses.items()}
        priors = [math.log(chances.get(form, 0) + _LEAST_CHANCE) for form in forms]
        if derived:
            priors = [prior - sum(map(mul, _STRANGENESS, strange[form])) for prior, form in zip(priors, forms)]
        return Candidates(forms, cues.word_cues(lemma, tag, shape, relatives), form_cues, priors)

    def _is_inflected(self, lemma: str, tag: Tag, shape: str) -> bool:
        """Whether an unknown lemma is already the dictionary's form of another in this tag, as parsers may leave it."""
        if not self.paradigms.has_dictionary or shape not in (WORD, NAME):
            return False
        for base in self._analogy.bases(lemma, tag, shape):
            listed = [entry for entry in self.paradigms.entries(base) if not entry.uses]
            if lemma in self.paradigms.votes(tag, listed):
                return True
        return False

    def _known_cues(self, tag: Tag, form: str, entries: Sequence[Entry]) -> list[str]:
        own = [entry for entry in entries if entry.form == form]
        if not own:
            return cues.unknown_cues(any(not entry.uses for entry in entries))
        figures = [figure for entry in own if (figure := self.paradigms.likeness(tag, entry.tag)) is not None]
        conflicts = min(difference(tag, self.paradigms.tags[entry.tag]).conflicts for entry in own)
        listed = [entry.tag for entry in own if not entry.uses]
        return cues.known_cues(max(figures, default=None), conflicts, sum(entry.uses for entry in own), listed)
