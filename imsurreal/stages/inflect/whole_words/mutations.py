"""Initial mutations, where no feature tells them: the word before changes a word's first letters, *cath* to *gath*."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from imsurreal.grammar.counts import Evidence, Table
from imsurreal.languages.base import Language
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.stages.inflect.whole_words.tags import tag_of
from imsurreal.stages.sandhi import chances, count_mistakes
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word

_QUESTION = "mutation"
_UNCHANGED = ">"  # an answer is the lemma's first letters, this sign, and the form's
_EDGES = sorted(product(range(3), range(4)), key=sum)  # how many letters a mutation may take, and put in their place
_COMMON = Evidence(share=0.01, uses=200)  # of a treebank's words, those whose beginning their tag does not foretell
_TELLING = Evidence(share=0.5)  # of these, those that the word before does
_UNLIKELY = 0.2


@lru_cache(CACHED_WORDS)
def _mutation(lemma: str, form: str) -> str | None:
    """None if the two are too unlike to tell."""
    if len(lemma) > 1 and lemma[0].isalpha() and ">" not in lemma + form:
        for cut, added in _EDGES:
            if cut < len(lemma) and form[added:].startswith(lemma[cut : cut + 2]) and (cut < 2 or len(lemma) > 3):
                return f"{lemma[:cut]}>{form[:added]}"
    return None


def _contexts(lemma: str, word: Word, before: Word | None, trigger: str) -> tuple[str, ...]:
    """From wide to narrow. A feminine noun may mutate its adjective, and be mutated after the article."""
    own, other = (f"{each.upos} {by_name(each.features).get('Gender')}" if each else "" for each in (word, before))
    after = f"{lemma[0]} {other} {trigger}"
    return lemma[0], f"{lemma[0]} {other}", after, f"{after} {own}", f"{after} {own} {lemma[1]}"


def _cases(draft: Draft, forms: Sequence[str], language: Language) -> Iterator[tuple[int, Word, tuple[str, ...], str]]:
    words = [draft.tree.words[number] for number in draft.sequence]
    for place, word in enumerate(words):
        lemma, before = language.fold(word.lemma), words[place - 1] if place else None
        if (answer := _mutation(lemma, language.fold(forms[place]))) is not None:
            yield place, word, _contexts(lemma, word, before, language.fold(before.lemma) if before else ""), answer


def mutation_table(golds: Iterable[Draft], language: Language) -> Table:
    """Empty unless the word before tells far more of a word's beginning than its own lemma and features do."""
    by_neighbour, by_tag = Counter[tuple[tuple[str, ...], str]](), Counter[tuple[tuple[str, ...], str]]()
    for gold in golds:
        for _, word, contexts, answer in _cases(gold, gold.words, language):
            by_neighbour[contexts, answer] += 1
            own = f"{contexts[0]} {tag_of(word)}"
            by_tag[(contexts[0], own, f"{own} {word.lemma}"), answer] += 1
    if not _COMMON.shows(sum(count for (_, answer), count in by_tag.items() if answer != _UNCHANGED), by_tag.total()):
        return {}
    if not _COMMON.shows(unforetold := count_mistakes(by_tag)[1], by_tag.total()):
        return {}
    counts, mistakes = count_mistakes(by_neighbour)
    return {_QUESTION: counts} if _TELLING.shows(unforetold - mistakes, unforetold) else {}


def mutate(table: Table, draft: Draft, forms: list[str], language: Language) -> None:
    """Give each form, in place, the beginning that the word before calls for."""
    for place, word, contexts, answer in _cases(draft, forms, language) if table else ():
        found, lemma = chances(table[_QUESTION], contexts), language.fold(word.lemma)
        possible = [each for each in found if lemma.startswith(each.partition(">")[0])]
        if possible and found.get(answer, 0) < _UNLIKELY and not draft.tree.pins.fixes_form(draft.sequence[place]):
            (cut, added), (old, new) = answer.split(">"), max(possible, key=found.__getitem__).split(">")
            radical = cut + language.fold(forms[place])[len(added) :]
            form = language.cased_like(word.lemma, new + radical[len(old) :])
            forms[place] = language.capitalized(form) if word.lemma[0].isupper() else form
