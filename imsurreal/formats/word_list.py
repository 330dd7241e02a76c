"""Lists of a language's commonest words, from the package wordfreq, as `train --dictionary` reads them."""

from itertools import islice
from pathlib import Path

from imsurreal.errors import InputError
from imsurreal.system.files import FilePath, write_text

_LISTED_WORDS = 150_000  # further down, slips and names would vouch for wrong forms
_OWN_CODES = {"bs": "sh", "hr": "sh", "no": "nb", "sr": "sh", "tl": "fil"}  # where wordfreq's is not UD's


def commonest_words(code: str) -> list[str]:
    """In alphabetical order."""
    try:
        import wordfreq
    except ImportError:
        raise InputError("a list of words needs the package wordfreq: pip install 'imsurreal[words]'") from None
    # For a language that it lacks, wordfreq would give the words of the nearest.
    if (own := _OWN_CODES.get(code, code)) not in (available := wordfreq.available_languages()):
        codes = ", ".join(sorted((available.keys() | _OWN_CODES.keys()) - set(_OWN_CODES.values())))
        raise InputError(f"wordfreq has no words of {code}, but only of {codes}; any file with a word a line will do")
    return sorted(islice(filter(str.isalpha, wordfreq.iter_wordlist(own)), _LISTED_WORDS))


def write_word_list(code: str, folder: FilePath) -> Path:
    words = commonest_words(code)
    Path(folder).mkdir(parents=True, exist_ok=True)
    with write_text(path := Path(folder) / f"{code}.txt") as file:
        file.writelines(f"{word}\n" for word in words)
    return path
