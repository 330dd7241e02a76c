"""Carries out the edits that add, move or remove words, and tells what became of each word of the input."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from imsurreal.grammar.edits.by_forms import FormEditor
from imsurreal.grammar.edits.editor import ClauseEditor
from imsurreal.grammar.edits.marks import inner_openings, moved_capitals
from imsurreal.grammar.edits.phrases import set_article, set_degree
from imsurreal.grammar.edits.reading import Features, inner_clause
from imsurreal.grammar.edits.requests import OF_CLAUSES, Request, candidates, take_request
from imsurreal.grammar.expansion import Grammar
from imsurreal.inputs.knowledge import Knowledge
from imsurreal.languages.base import Language
from imsurreal.syntax.features import by_name
from imsurreal.syntax.line import Line
from imsurreal.syntax.phrase import Phrase, phrases_of
from imsurreal.syntax.tree import Tree, build_tree
from imsurreal.syntax.word import Word


class Revision(NamedTuple):
    tree: Tree
    numbers: list[int]  # for each word of the input, its number now. One that is gone gets a number past the last.
    order: list[int]
    free: set[int]  # added words that the model is to place
    invariable: set[int]  # words whose lemma is their form
    forms: dict[int, str]  # that stay as they are, or at least lend their style
    former: dict[int, Word]  # those of these words whose features have changed, as they were
    recased: dict[int, bool]  # for a word that has come to open a quotation, or has ceased to: whether it has a capital


def leaves_form(word: Word, named: Collection[str]) -> bool:
    """Whether the features that were set are all of the clause, so that the word's form still tells what it was."""
    shown = ("Tense", "Mood") if by_name(word.features).get("VerbForm") == "Fin" else ()
    return bool(named) and all(name in OF_CLAUSES and name not in shown for name in named)


class Reviser:
    def __init__(self, tree: Tree, order: Sequence[int], forms: Mapping[int, str], language: Language) -> None:
        """`forms` lacks the words that are to be inflected anew."""
        self._tree, self._language = tree, language
        self._phrases = phrases = phrases_of(tree)
        self._line = Line(phrases[word] for word in order)
        for phrase in phrases:
            phrase.form = forms.get(phrase.number, "")
            phrase.below.sort(key=lambda each: each.place)
        self._line.remove(*(phrase for phrase in phrases if tree.words[phrase.number].silent))
        self._before = list(tree.words)
        self._openings = inner_openings(self._line)

    def revise(
        self,
        edited: Mapping[int, Collection[str]],
        knowledge: Knowledge,
        blamed: Callable[[int], AbstractContextManager[None]],
        *,
        agrees_anew: bool,
    ) -> Revision | None:
        """None if their own forms can say all that the words ask for. `edited` has the features that were set."""
        phrases, language = self._phrases, self._language
        found = {word: each for word, named in edited.items() if (each := candidates(phrases[word], named, language))}
        if not found:
            return None
        if (grammar := knowledge.grammar()) is None:
            by_forms, taken = FormEditor(knowledge.features, language), {}
            for word, features in found.items():
                unshown = knowledge.misfits(phrases[word].as_word(), phrases[word].lemma)
                with blamed(word):
                    taken[word] = by_forms.edit(phrases[word], features, unshown, is_named=bool(edited[word]))
            return self._revision() if self._settle(found, taken) else None
        requests = {word: take_request(phrases[word], each, grammar.habits, language) for word, each in found.items()}
        if not self._settle(found, {word: request.features for word, request in requests.items()}):
            return None
        editor = ClauseEditor(grammar, language)
        for word in sorted(requests, key=lambda word: not requests[word].features.keys() & {"Degree", "Definite"}):
            with blamed(word):
                self._carry_out(requests[word], editor, grammar, agrees_anew=agrees_anew)
        return self._revision()

    def _settle(self, found: Mapping[int, Features], taken: Mapping[int, Features]) -> bool:
        """Whether any feature was taken off its word. A word that has kept one is inflected anew."""
        for word, features in found.items():
            self._before[word] = self._phrases[word].as_word()
            if features.keys() - taken[word].keys():
                self._phrases[word].form = ""
        return any(taken.values())

    def _carry_out(self, request: Request, editor: ClauseEditor, grammar: Grammar, *, agrees_anew: bool) -> None:
        head, features = request.head, dict(request.features)
        if degree := features.pop("Degree", None):
            set_degree(self._line, head, degree, grammar, self._language)
        if definite := features.pop("Definite", None):
            set_article(self._line, head, definite, grammar, self._language)
        if features:
            with inner_clause(head, self._language) if request.is_inner else nullcontext():
                editor.edit(self._line, head, features, agrees_anew=agrees_anew)

    def _revision(self) -> Revision:
        spoken = self._line.words
        words = [self._word(phrase) for phrase in spoken]
        tree, order = build_tree(words, [each.head.place if each.head else -1 for each in spoken], self._tree.sent_id)
        numbers = [order[each.place] if each.place >= 0 else len(order) + each.number for each in self._phrases]
        forms = {number: phrase.form for number, phrase in zip(order, spoken) if phrase.form}
        former = {
            number: before._replace(relation=word.relation, xpos="_")
            for number, phrase, word in zip(order, spoken, words)
            if phrase.form and phrase.number >= 0 and _form_of(word) != _form_of(before := self._before[phrase.number])
        }
        free = {order[each.place] for each in self._line.free if each.place >= 0}
        invariable = {number for number, phrase in zip(order, spoken) if phrase.pinned}
        recased = {order[word.place]: value for word, value in moved_capitals(self._line, self._openings).items()}
        return Revision(tree, numbers, order, free, invariable, forms, former, recased)

    def _word(self, phrase: Phrase) -> Word:
        word = phrase.as_word()
        if phrase.number < 0:
            return word
        given = self._tree.words[phrase.number]
        return word._replace(lin=given.lin, xpos=given.xpos if _form_of(word) == _form_of(given) else "_")


def _form_of(word: Word) -> tuple[str, tuple[str, ...]]:
    return word.lemma, word.features
