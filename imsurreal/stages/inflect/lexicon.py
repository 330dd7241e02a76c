"""The inflections that the training data leaves in no doubt, so that the network need not be asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from imsurreal.grammar.counts import Evidence
from imsurreal.languages.base import Language
from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word

UNCHANGING = Evidence(share=0.98, uses=20)  # of a tag's lemmas, those that are their own form
_CERTAIN = Evidence(share=0.98, misses=1)  # of a lemma's uses in a tag, those of one form
MAX_ATTESTED = 12
SAME, DOUBTFUL = "", "\t"  # entries that no form can be mistaken for

Paradigms = dict[str, dict[str, Counter[str]]]  # tag, lemma, form


def tag_of(word: Word) -> str:
    """Everything about a word, other than its lemma, that may decide its form."""
    return " ".join((word.upos, word.xpos, *word.features))


def _count(examples: Iterable[tuple[Word, str]], language: Language) -> Paradigms:
    paradigms: Paradigms = defaultdict(lambda: defaultdict(Counter))
    for (word, form), count in Counter(examples).items():
        paradigms[tag_of(word)][language.letters(word.lemma)][language.letters(form)] += count
    return paradigms


def _disagreement(lemmas: Iterable[Counter[str]], prior: float) -> float:
    """The chance that two occurrences of one lemma differ in form, averaged over the lemmas that recur."""
    chances = [
        1 - sum(count * (count - 1) for count in forms.values()) / (total * (total - 1))
        for forms in lemmas
        if (total := forms.total()) > 1
    ]
    return (sum(chances) + prior) / (len(chances) + 1)


def build_lexicon(treebanks: Sequence[Iterable[tuple[Word, str]]], language: Language) -> dict[str, Any]:
    """From each treebank's words and forms. The first treebank's word stands wherever it has one."""
    paradigms = _count(chain(*treebanks[1:]), language)
    for tag, lemmas in _count(treebanks[0], language).items():
        paradigms[tag].update(lemmas)
    overall = _disagreement((forms for lemmas in paradigms.values() for forms in lemmas.values()), 0.5)
    certain: dict[str, dict[str, str]] = {}
    unchanging = []
    attested: dict[str, Counter[str]] = defaultdict(Counter)
    for tag, lemmas in sorted(paradigms.items()):
        doubt = _disagreement(lemmas.values(), overall)
        unchanged = sum(forms.most_common(1)[0][0] == lemma for lemma, forms in lemmas.items())
        usual = SAME if UNCHANGING.shows(unchanged, len(lemmas)) else DOUBTFUL
        if usual == SAME:
            unchanging.append(tag)
        certain[tag] = {}
        for lemma, forms in sorted(lemmas.items()):
            [(form, count)], total = forms.most_common(1), forms.total()
            entry = SAME if form == lemma else form
            if not _CERTAIN.shows(count + 1 - 2 * doubt, total):  # the use that is assumed goes by the tag's doubt
                entry = DOUBTFUL
            if entry != usual:
                certain[tag][lemma] = entry
            attested[f"{tag.partition(' ')[0]} {lemma}"] += forms
    several = {
        key: [form for form, _ in forms.most_common(MAX_ATTESTED)] for key, forms in attested.items() if len(forms) > 1
    }
    return {"certain": certain, "unchanging": unchanging, "attested": several, "before": {}}


class Lexicon:
    def __init__(self, tables: dict[str, Any], language: Language) -> None:
        self._letters = language.letters
        self._certain: dict[str, dict[str, str]] = tables["certain"]
        self._unchanging = frozenset(tables["unchanging"])
        self._attested: dict[str, list[str]] = tables["attested"]
        self._before: dict[str, dict[str, str]] = tables["before"]  # only a model of 0.1.0 has entries
        self._parts_of_speech = {tag.partition(" ")[0] for tag in self._certain}

    def look_up(self, word: Word) -> str | None:
        """The word's spelling if it is certain."""
        lemma, tag = self._letters(word.lemma), tag_of(word)
        if tag not in self._certain:
            # With an unknown part of speech, or nothing but one, there is no ground for changing the lemma.
            groundless = word.upos not in self._parts_of_speech or (word.xpos == "_" and not word.features)
            return lemma if groundless else None
        entry = self._certain[tag].get(lemma, SAME if tag in self._unchanging else DOUBTFUL)
        return None if entry == DOUBTFUL else entry or lemma

    def before(self, word: Word, following: Word) -> str | None:
        """The word's spelling if the first letter of the next one decides it."""
        spellings = self._before.get(f"{self._letters(word.lemma)}\t{tag_of(word)}", {})
        return spellings.get(following.lemma[:1].lower())

    def lists(self, word: Word) -> bool:
        """Whether the training data has the lemma as its own form, in a tag where most lemmas change."""
        return self._certain.get(tag_of(word), {}).get(self._letters(word.lemma)) == SAME

    def contradicts(self, word: Word, form: str) -> bool:
        """Whether the word's tag changes no lemma, and the form is that of another: *teeth* for a singular."""
        if tag_of(word) not in self._unchanging:
            return False
        lemma, spelling = self._letters(word.lemma), self._letters(form)
        others = (tag.split() for tag, lemmas in self._certain.items() if lemmas.get(lemma) == spelling)
        cells = (by_name(tuple(features)) for upos, _, *features in others if upos == word.upos)
        return any(cell.get(name, value) != value for cell in cells for name, value in by_name(word.features).items())

    def has_feature(self, upos: str, feature: str) -> bool:
        return any(upos in (own, "_") and feature in rest for own, _, *rest in map(str.split, self._certain))

    def attested(self, word: Word) -> Sequence[str]:
        """The spellings seen for the lemma, if there were several."""
        return self._attested.get(f"{word.upos} {self._letters(word.lemma)}", ())
