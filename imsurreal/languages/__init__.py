"""What is true of one language, and its treebank cannot teach. `Language` lists all that the stages may ask."""

from functools import cache
from importlib import import_module

from imsurreal.languages.base import Language

__all__ = ["LANGUAGES", "Language", "language_rules"]

# By language code. They are imported on demand, as a model needs one.
LANGUAGES = {
    "en": "english.English",
    "fr": "french.French",
    "ja": "japanese.Japanese",
    "ko": "korean.Korean",
    "pt": "portuguese.Portuguese",
    **dict.fromkeys(["ca", "es", "gl", "it", "ro"], "romance.Romance"),
    **dict.fromkeys(["tr", "az"], "turkish.Turkish"),
}


@cache
def language_rules(code: str | None) -> Language:
    """The rules of a language; for one that has none, those that suit any."""
    if code not in LANGUAGES:
        return Language()
    module, name = LANGUAGES[code].split(".")
    return getattr(import_module(f"imsurreal.languages.{module}"), name)()
