"""What is true of one language, and its treebank cannot teach. `base.Language` lists all that the stages may ask."""

from functools import cache

from imsurreal.languages.base import Language
from imsurreal.languages.proofreading import Proofreader
from imsurreal.system.registry import Registry

# By language code.
LANGUAGES = Registry(
    "language",
    "imsurreal.languages.base:Language",
    {
        "en": "imsurreal.languages.en.rules:English",
        "fr": "imsurreal.languages.fr.rules:French",
        "ja": "imsurreal.languages.ja.rules:Japanese",
        "ko": "imsurreal.languages.ko.rules:Korean",
        "pt": "imsurreal.languages.pt.rules:Portuguese",
        "tr": "imsurreal.languages.tr.rules:Turkish",
        "az": "imsurreal.languages.tr.rules:Azerbaijani",
        "ca": "imsurreal.languages.romance:Catalan",
        "es": "imsurreal.languages.es.rules:Spanish",
        "gl": "imsurreal.languages.romance:Galician",
        "it": "imsurreal.languages.romance:Italian",
        "ro": "imsurreal.languages.romance:Romanian",
    },
    replaceable=("az", "ca", "es", "gl", "it", "ro", "tr"),  # no model is shipped for these, and they have few rules
)


def language_rules(code: str | None) -> Language:
    """The rules of a language; for one that has none, those that suit any."""
    return _instance(LANGUAGES.get(code, Language) if code else Language)


@cache
def proofreaders() -> tuple[Proofreader, ...]:
    """Those of all the languages that have rules."""
    return tuple(dict.fromkeys(rules.proofreader for rules in LANGUAGES.working().values()))


@cache
def _instance(rules: type[Language]) -> Language:
    return rules()
