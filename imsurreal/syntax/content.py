"""Telling the words that carry data: numbers, prices, dates, codes and addresses. No stage may respell one."""

import re
from functools import lru_cache

_DATA = re.compile(r"\d|://|\w@\w|^[@#]\w|^~?/\w|^[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}($|[/:?#])")


@lru_cache(maxsize=20_000)
def is_data(text: str) -> bool:
    """Whether it has a digit, or is an address, a handle or a file's name."""
    return not text.isalpha() and _DATA.search(text) is not None
