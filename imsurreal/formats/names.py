"""What a file's official name tells: `en_ewt-ud-train.conllu` is of the treebank en_ewt."""

import re
from pathlib import Path

from imsurreal.system.files import FilePath


def treebank_of(path: FilePath) -> str | None:
    found = re.match(r"([a-z]{2,3}(?:_[a-z0-9]+)?)-ud-", Path(path).name)
    return found[1] if found else None
