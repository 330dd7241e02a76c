"""The few words whose form follows from the first letter of the next one: English a/an, French le/l'."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from imsurreal.stages.inflect.lexicon import tag_of
from imsurreal.syntax.spelling import letters
from imsurreal.syntax.word import Word

MIN_COUNT = 10  # of a word before one letter, and of its less usual forms
MIN_LETTERS = 3  # with fewer, the pattern is a set phrase and not one of sound
AGREEMENT = 0.85  # the share of one form before a letter. Below it, as for "a" before "u", the network decides.
EXPLAINED = 0.75  # the share of a word's variation that the next letter must account for

Rules = dict[str, dict[str, str]]  # word, next letter, spelling


def _key(word: Word) -> str:
    return f"{letters(word.lemma)}\t{tag_of(word)}"


def _initial(word: Word) -> str:
    return word.lemma[:1].lower()


def _minority(forms: Counter[str]) -> int:
    return forms.total() - max(forms.values())


def build_sandhi(sentences: Iterable[Sequence[tuple[Word, str]]]) -> Rules:
    """From each sentence's words and forms, in order."""
    seen = Counter((word, form, _initial(after)) for each in sentences for (word, form), (after, _) in pairwise(each))
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for (word, form, initial), count in seen.items():
        counts[_key(word)][initial][letters(form)] += count
    rules: Rules = {}
    for key, by_initial in sorted(counts.items()):
        variation = _minority(sum(by_initial.values(), Counter[str]()))
        if variation >= MIN_COUNT and sum(map(_minority, by_initial.values())) <= (1 - EXPLAINED) * variation:
            rules[key] = {
                initial: forms.most_common(1)[0][0]
                for initial, forms in sorted(by_initial.items())
                if forms.total() >= MIN_COUNT and _minority(forms) <= (1 - AGREEMENT) * forms.total()
            }
    return {key: spellings for key, spellings in rules.items() if len(spellings) >= MIN_LETTERS}


def settled(rules: Rules, words: Sequence[Word], places: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Those of the places whose spelling a rule gives, each with that spelling."""
    for place in places:
        if place + 1 < len(words) and (spelling := rules.get(_key(words[place]), {}).get(_initial(words[place + 1]))):
            yield place, spelling
