"""Telling the words that carry data: numbers, prices, dates, codes and addresses. No stage may respell one."""

import re
from functools import lru_cache

_ADDRESS = re.compile(r"://|\w@\w|^[@#]\w|^~?/\w|^[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}($|[/:?#])")


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def is_address(text: str) -> bool:
    """Whether it is an address, a handle or a file's name."""
    return _ADDRESS.search(text) is not None


@lru_cache(maxsize=20_000)
def is_data(text: str) -> bool:
    return not text.isalpha() and (has_digit(text) or is_address(text))


@lru_cache(maxsize=20_000)
def is_filler(lemma: str, upos: str) -> bool:
    """Whether it is a name, a number or a code: data, on which a sketch's order must not depend."""
    return upos == "NUM" or is_data(lemma) or (upos != "PRON" and lemma != lemma.lower())
