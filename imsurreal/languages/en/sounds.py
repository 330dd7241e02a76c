"""Whether an English word, number or acronym is spoken with a vowel first."""

import re
from functools import lru_cache
from unicodedata import normalize

_VOWEL_LETTERS = "aefhilmnorsx"  # those whose names start with a vowel
_SILENT_H = re.compile(r"heir|hour|honest|hono|hors$")
# The sound of "you" or of "w". After "un", an i is that of *union* unless it starts a word of its own: *un-important*.
_CONSONANT_SOUND = re.compile(
    r"eu|ew|one$|ones$|one(time|self|ness|sie)|once$|oui|ukr|uganda|uig|u[aeio]"
    r"|u[bfgklrstv][aeiouy]|unanim|unary|uni(?![mn]|d[ei]|ll|rr|ssu|gn)|uni(mod|direc)|unesco"
)
# Capitals that can be read as a word, with a vowel after a possible beginning: NASA, SWAT, FEMA; but not FBI or SEO.
_READ_AS_WORD = re.compile(r"(f[lr]?|[hlmnr]|s[chklmnptw]?|s[cpt]r)[aeiouy]+[a-z]+")
_SPELT_OUT = frozenset(["hiv", "sos", "suv", "sec", "sat", "rip", "mit", "fyi", "roi", "ncaa", "naacp", "noaa"])


@lru_cache(maxsize=4096)
def starts_with_vowel(text: str) -> bool:
    plain = normalize("NFD", text).encode("ascii", "ignore").decode()
    if number := re.match(r"[0-9][0-9,]*", plain):
        return _number_starts_with_vowel(number[0])
    if not (found := re.search(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", plain)):
        return False
    first, word = found[0], found[0].lower()
    if _is_spelt_out(first):
        return word[0] in _VOWEL_LETTERS
    if word[0] == "h":
        return bool(_SILENT_H.match(word))
    return word[0] in "aeiou" and not _CONSONANT_SOUND.match(word)


def _number_starts_with_vowel(number: str) -> bool:
    """Eight; or eleven or eighteen, be it alone, of thousands, or of the hundreds of a year."""
    digits = number.replace(",", "")
    is_year = len(number) == 4 and digits == number
    return digits[0] == "8" or (digits[:2] in ("11", "18") and (len(digits) % 3 == 2 or is_year))


def _is_spelt_out(letters: str) -> bool:
    word = letters.lower()
    if len(word) == 1 or not re.search("[aeiouy]", word):
        return word not in ("mr", "mrs", "ms", "st", "mt", "ft", "lb") or letters.isupper()
    if not letters.isupper():
        return False
    if word in _SPELT_OUT or len(word) == 2:
        return True
    if word[0] in "aeiou":
        return len(word) <= 4
    return not _READ_AS_WORD.fullmatch(word) or (len(word) == 3 and word[-1] in "aeiou")
