"""A sketch is a tree that leaves out whatever grammar decides. docs/sketches.md describes its keys."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from numbers import Number
from typing import Any

from imsurreal.errors import InputError
from imsurreal.syntax.features import as_features
from imsurreal.syntax.limits import MAX_DEPENDENTS, MAX_WORD_LENGTH, MAX_WORDS
from imsurreal.syntax.pins import Pins
from imsurreal.syntax.tree import Track, Tree
from imsurreal.syntax.word import UPOS_TAGS, Word

WORD_KEYS = ("lemma", "form", "upos")
PRONOUN = "the pronoun"  # the lemma of one that is given by its features alone
# Compiled on first use, as every `realize` imports this module.
_UNWRITABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
_FEATURE = r"[A-Za-z0-9\[\]]+=[A-Za-z0-9, ]+"


class Node(dict[str, Any]):
    """A word of a sketch, with its features and what hangs from it. It is the same dict as its JSON would give.

    >>> Node("accept", Tense="Past", Voice="Pass", nsubj_pass=Node("payment", Definite="Def"))

    In a key, `_` stands for `:`. A key whose value is None is left out.
    """

    def __init__(self, lemma: str | None = None, **keys: Any) -> None:
        given = {"lemma": lemma, **keys}
        super().__init__({key.replace("_", ":"): value for key, value in given.items() if value is not None})


class Sketch(Tree):
    """Its words are numbered level by level. Siblings go by relation, and within one by their place in its list."""

    __slots__ = ()

    @property
    def track(self) -> Track:
        return "sketch"

    @classmethod
    def of(cls, root: object, sent_id: str | None = None) -> "Sketch":
        """From a Node, or a dict with the same keys."""
        if not isinstance(root, Mapping):
            raise InputError(f'a sketch is an object such as {{"lemma": "rain"}}, not {_kind(root)}')
        words, heads = list[Word](), list[int]()
        waiting: list[tuple[Mapping[Any, Any], str, int]] = [(root, "root", -1)]
        for number, (node, relation, head) in enumerate(waiting):
            word, below = _read_node(node, relation)
            if len(below) > MAX_DEPENDENTS:
                raise InputError(f"the word has {len(below):,} dependents; the limit is {MAX_DEPENDENTS}")
            words.append(word)
            heads.append(head)
            waiting += [(each, name, number) for name, each in below]
            if len(waiting) > MAX_WORDS:
                raise InputError(f"the sentence is longer than the limit of {MAX_WORDS:,} words")
        forms = frozenset(number for number, (node, _, _) in enumerate(waiting) if node.get("form") is not None)
        return cls(words, heads, sent_id).with_pins(Pins(copied=forms, exact=forms))


def unknown_name(kind: str, name: str, known: Sequence[str], place: str) -> InputError:
    """An error that suggests the nearest known name, or else lists them."""
    by_lower = {each.lower(): each for each in known}
    near = get_close_matches(name.lower()[:60], by_lower, 1, 0.55)
    advice = f"did you mean {by_lower[near[0]]!r}?" if near else f"choose from {', '.join(sorted(known))}"
    return InputError(f"there is no {kind} {name!r:.60} ({place}): {advice}")


def _read_node(node: Mapping[Any, Any], relation: str) -> tuple[Word, list[tuple[str, Mapping[Any, Any]]]]:
    texts = {key: _text(node[key], key) for key in WORD_KEYS if node.get(key) is not None}
    if node.get("PronType") == "Prs" and not texts.keys() & {"lemma", "form"}:
        texts |= {"lemma": PRONOUN, "upos": "PRON"}
    if not (lemma := texts.get("form") or texts.get("lemma")):
        for key in node:
            if isinstance(key, str) and key not in WORD_KEYS and get_close_matches(key.lower(), WORD_KEYS[:2], 1, 0.7):
                raise unknown_name("key", key, WORD_KEYS, f"in the {relation} node")
        raise InputError(f"the {relation:.40} node needs a lemma or a form")
    if (upos := texts.get("upos", "_")) not in UPOS_TAGS and "upos" in texts:
        raise unknown_name("upos", upos, list(UPOS_TAGS), f"on {lemma!r:.40}")
    features, below = {}, []
    for key, value in node.items():
        if not isinstance(key, str) or not key:
            raise InputError(f"a key of {lemma!r:.40} must be the name of a feature or a relation, not {key!r:.40}")
        if value is None or key in WORD_KEYS:
            continue
        if key[0].isupper():
            features[key] = _text(value, key)
            if not _is_feature(pair := f"{key}={features[key]}"):
                raise InputError(f"{pair!r:.60} (on {lemma!r:.40}) is not a feature, such as Number=Plur")
        else:
            for each in value if isinstance(value, (list, tuple)) else [value]:
                below.append((key, each if isinstance(each, (dict, Mapping)) else {"lemma": _text(each, key)}))
    below.sort(key=lambda entry: (entry[0] == "cc", entry[0]))  # a conjunction may come to hang from a conjunct
    return Word(lemma, upos, "_", as_features(features), relation), below


@lru_cache(maxsize=1024)
def _is_feature(pair: str) -> bool:
    return re.fullmatch(_FEATURE, pair) is not None


def _text(value: object, key: str) -> str:
    if type(value) is str and value.isalnum() and len(value) <= MAX_WORD_LENGTH:  # as nearly all are
        return value
    if not isinstance(value, str | Number) or isinstance(value, bool):
        wanted = "text" if key in WORD_KEYS or key[0].isupper() else "a node, a lemma, or a list of these"
        raise InputError(f"{key!r:.40} takes {wanted}, not {_kind(value)}")
    if not (text := value.strip() if isinstance(value, str) else _in_full(value, key)):
        raise InputError(f"the value of {key!r:.40} is empty")
    if len(text) > MAX_WORD_LENGTH:
        raise InputError(f"a word is longer than the limit of {MAX_WORD_LENGTH:,} characters")
    if re.search(_UNWRITABLE, text):
        raise InputError(f"{text!r:.60} holds a line break, a tab or another character that cannot be written")
    return text


def _in_full(number: Number, key: str) -> str:
    """With no exponent. A Decimal keeps its last zeros, and a fraction its stroke."""
    if isinstance(number, Fraction):
        return str(number)
    try:
        digits = Decimal(number if isinstance(number, int) else str(number))
    except InvalidOperation:
        digits = Decimal("NaN")
    if not digits.is_finite():
        raise InputError(f"{key!r:.40} takes a finite, real number, not {number!r:.40}")
    if abs(digits.adjusted()) > MAX_WORD_LENGTH:
        raise InputError(f"a word is longer than the limit of {MAX_WORD_LENGTH:,} characters")
    return f"{digits:f}"


def _kind(value: object) -> str:
    if isinstance(value, Mapping):
        return "an object"
    return "a list" if isinstance(value, list | tuple) else f"{value!r:.40}"
