"""What a file's official name tells: `en_ewt-ud-train.conllu` is of the treebank en_ewt, in the language en."""

import re
from pathlib import Path

from imsurreal.formats.files import FilePath
from imsurreal.languages.codes import language_code


def treebank_of(path: FilePath) -> str | None:
    found = re.match(r"([a-z]{2,3}(?:_[a-z0-9]+)?)-ud-", Path(path).name)
    return found[1] if found else None


def language_of(name: str) -> str:
    """The code of a treebank's language, or of a language under any of its usual names."""
    return language_code(name)
