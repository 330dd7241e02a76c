"""All that the files of earlier releases need, so that the rest of the code reads today's layout alone.

When a stage gains a table, give here the value that makes an older model behave as it did.
"""

import zlib
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from numpy.typing import NDArray

# By task, the tables that an older stage may lack.
_OF_AN_ORDERER: dict[str, Any] = {"faults": [], "phrases": {}}
_LATER_TABLES: dict[str, dict[str, Any]] = {
    **dict.fromkeys(["tsp", "tsp-sketch", "tsp-full", "tsp2"], _OF_AN_ORDERER | {"rules": {}}),
    **dict.fromkeys(["lin", "lin-full"], _OF_AN_ORDERER),
    "expand": {"listed": {}},
    "con": {"habits": {}, "sandhi": {}},
    "case": {"opens_with_capital": False, "signs": None},
    "space": {"habits": {}, "usual": {"kinds": {}, "left": [], "right": []}},
}
# The same for `inf`, where it chooses among whole words. An older one has no embeddings for these kinds of cues.
_OF_WHOLE_WORDS: dict[str, Any] = {
    **dict.fromkeys(["neighbours", "controllers", "determiners", "attributes", "derives"], False),
    "word_list": "",
    "sandhi": {},
    "loose": [],
    "hosts": [],
    "mutations": {},
    "respelling": {"unwritten": [], "starts": {}, "exceptions": []},
}


def upgrade(description: dict[str, Any]) -> None:
    """Bring a model up to date, in place. Each of the description's `stages` has its `tables`, as in format 1."""
    about = description["about"]
    description.setdefault("bits", None)
    description.setdefault("plug_ins", [])
    if isinstance(about.get("extra"), dict):  # up to 0.2.0 there was one extra file at most
        about["extra"] = [about["extra"]]
    for stage in description["stages"]:
        stage["settings"].pop("sandhi", None)
        tables = stage["tables"]
        later = _OF_WHOLE_WORDS if "paradigms" in tables else _LATER_TABLES.get(stage["task"], {})
        for name, value in later.items():
            tables.setdefault(name, deepcopy(value))
        if stage["task"] == "inf" and "lexicon" in tables:  # 0.1.0 counted the forms that hang on the next letter
            tables["lexicon"].setdefault("before", tables.pop("sandhi", {}))


def format_1_checksum(description: str, tensors: Mapping[str, NDArray[Any]]) -> str:
    checksum = zlib.crc32((description.rpartition(',"crc32"')[0] + "}").encode())
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].tobytes(), checksum)
    return f"{checksum:08x}"
