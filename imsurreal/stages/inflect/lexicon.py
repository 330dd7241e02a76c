"""The inflections that the training data leaves in no doubt, so that the network need not be asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from imsurreal.syntax.spelling import letters
from imsurreal.syntax.word import Word

TOLERATED_ERROR = 0.02
MIN_LEMMAS = 20  # behind the claim that a tag never changes its lemma
MAX_ATTESTED = 12
SAME, DOUBTFUL = "", "\t"  # entries that no form can be mistaken for

Paradigms = dict[str, dict[str, Counter[str]]]  # tag, lemma, form


def tag_of(word: Word) -> str:
    """Everything about a word, other than its lemma, that may decide its form."""
    return " ".join((word.upos, word.xpos, *word.features))


def _count(examples: Iterable[tuple[Word, str]]) -> Paradigms:
    paradigms: Paradigms = defaultdict(lambda: defaultdict(Counter))
    for (word, form), count in Counter(examples).items():
        paradigms[tag_of(word)][letters(word.lemma)][letters(form)] += count
    return paradigms


def _disagreement(lemmas: Iterable[Counter[str]], prior: float) -> float:
    """The chance that two occurrences of one lemma differ in form, averaged over the lemmas that recur."""
    chances = [
        1 - sum(count * (count - 1) for count in forms.values()) / (total * (total - 1))
        for forms in lemmas
        if (total := forms.total()) > 1
    ]
    return (sum(chances) + prior) / (len(chances) + 1)


def build_lexicon(treebanks: Sequence[Iterable[tuple[Word, str]]]) -> dict[str, Any]:
    """From each treebank's words and forms. The first treebank's word stands wherever it has one."""
    paradigms = _count(chain(*treebanks[1:]))
    for tag, lemmas in _count(treebanks[0]).items():
        paradigms[tag].update(lemmas)
    overall = _disagreement((forms for lemmas in paradigms.values() for forms in lemmas.values()), 0.5)
    certain: dict[str, dict[str, str]] = {}
    unchanging = []
    attested: dict[str, Counter[str]] = defaultdict(Counter)
    for tag, lemmas in sorted(paradigms.items()):
        doubt = _disagreement(lemmas.values(), overall)
        changed = sum(forms.most_common(1)[0][0] != lemma for lemma, forms in lemmas.items())
        usual = SAME if len(lemmas) >= MIN_LEMMAS and changed <= TOLERATED_ERROR * len(lemmas) else DOUBTFUL
        if usual == SAME:
            unchanging.append(tag)
        certain[tag] = {}
        for lemma, forms in sorted(lemmas.items()):
            [(form, count)], total = forms.most_common(1), forms.total()
            entry = SAME if form == lemma else form
            if total - count + 2 * doubt > TOLERATED_ERROR * (total + 1):
                entry = DOUBTFUL
            if entry != usual:
                certain[tag][lemma] = entry
            attested[f"{tag.partition(' ')[0]} {lemma}"] += forms
    several = {
        key: [form for form, _ in forms.most_common(MAX_ATTESTED)] for key, forms in attested.items() if len(forms) > 1
    }
    return {"certain": certain, "unchanging": unchanging, "attested": several, "before": {}}


class Lexicon:
    def __init__(self, tables: dict[str, Any]) -> None:
        self._certain: dict[str, dict[str, str]] = tables["certain"]
        self._unchanging = frozenset(tables["unchanging"])
        self._attested: dict[str, list[str]] = tables["attested"]
        self._before: dict[str, dict[str, str]] = tables["before"]  # only a model of 0.1.0 has entries
        self._parts_of_speech = {tag.partition(" ")[0] for tag in self._certain}

    def look_up(self, word: Word) -> str | None:
        """The word's spelling if it is certain."""
        lemma, tag = letters(word.lemma), tag_of(word)
        if tag not in self._certain:
            # With an unknown part of speech, or nothing but one, there is no ground for changing the lemma.
            groundless = word.upos not in self._parts_of_speech or (word.xpos == "_" and not word.features)
            return lemma if groundless else None
        entry = self._certain[tag].get(lemma, SAME if tag in self._unchanging else DOUBTFUL)
        return None if entry == DOUBTFUL else entry or lemma

    def before(self, word: Word, following: Word) -> str | None:
        """The word's spelling if the first letter of the next one decides it."""
        return self._before.get(f"{letters(word.lemma)}\t{tag_of(word)}", {}).get(following.lemma[:1].lower())

    def attested(self, word: Word) -> Sequence[str]:
        """The spellings seen for the lemma, if there were several."""
        return self._attested.get(f"{word.upos} {letters(word.lemma)}", ())
