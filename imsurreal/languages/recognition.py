"""Which of the languages that have rules a text is in, where no option or file name says."""

from collections import Counter
from collections.abc import Mapping

from imsurreal.languages import LANGUAGES, language_rules
from imsurreal.languages.base import Language

_COMMONEST = 100
_LEAST_SHARE = 0.7  # of a language's list. Its nearest kin have under half.


def recognised_language(lemmas: Mapping[str, int]) -> str | None:
    """The code of the language whose commonest lemmas are among the commonest of these, which come with counts."""
    shares = {code: _share(language_rules(code), lemmas) for code in LANGUAGES.working()}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= _LEAST_SHARE else None


def _share(language: Language, lemmas: Mapping[str, int]) -> float:
    counts, separator = Counter[str](), language.morpheme_separator
    for lemma, count in lemmas.items():
        for part in lemma.split(separator) if separator else [lemma]:
            counts[language.lower(part)] += count
    listed = language.commonest_lemmas.split()
    return len(dict(counts.most_common(_COMMONEST)).keys() & listed) / max(1, len(listed))
