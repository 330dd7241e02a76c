"""What `--keep` can name, and the pins that a UD sentence has when it names nothing."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from unicodedata import normalize

from imsurreal.errors import SettingError
from imsurreal.formats.columns import FORM
from imsurreal.grammar.punctuation.roles import is_spoken
from imsurreal.inputs.sentence import Sentence
from imsurreal.syntax.content import is_data
from imsurreal.syntax.marks import outward_ranks
from imsurreal.syntax.pins import Pins
from imsurreal.syntax.tree import Tree

IN_ROW_ORDER = ("flat", "fixed", "conj")  # UD hangs these all on the first, so only the rows tell their order

_DASHES = frozenset(["-", "--", "---", "–", "—"])  # a dash may have the lemma of a hyphen, and must not become one
_GROUPING = re.compile(r"(?<=\d)[\s,.'’](?=\d{3}(?!\d))")
_DECIMAL_MARK = re.compile(r"(?<=\d)[,.](?=\d)")


class Keep(Enum):
    LISTS = "lists"
    ORDER = "order"
    FORMS = "forms"
    NOTHING = "nothing"


Kept = str | Iterable[str | Keep] | None


def checked_keep(given: Kept) -> frozenset[Keep]:
    """From names, which may also be joined by commas."""
    items = [given] if isinstance(given, str) or not isinstance(given, Iterable | None) else list(given or ())
    names = [name for item in items for name in (item.split(",") if isinstance(item, str) else [item])]
    try:
        keep = frozenset(Keep(name.strip() if isinstance(name, str) else name) for name in names)
    except ValueError:
        raise SettingError(f"keep takes lists, order and forms, or nothing; not {given!r:.60}") from None
    if Keep.NOTHING in keep and len(keep) > 1:
        raise SettingError("keep takes nothing alone, and not beside lists, order or forms")
    return keep


def blind(tree: Tree) -> Tree:
    """Without what rows and forms have pinned. A word that has no lemma is still copied."""
    return tree.with_pins(Pins(copied=tree.pins.copied, exact=tree.pins.exact, domains=tree.pins.domains))


def default_tree(sentence: Sentence) -> Tree:
    """The tree, with the content that only the rows of a UD sentence give."""
    if sentence.format != "ud":
        return sentence.tree
    tree, numbers = sentence.numbered_input
    order = [numbers[row] for row in sentence.rows_by_id]
    return tree.with_pins(content_pins(tree, order, given_forms(sentence, numbers), IN_ROW_ORDER))


def given_forms(sentence: Sentence, numbers: Sequence[int]) -> dict[int, str]:
    """By word. The first word of a multiword token has that token's capital."""
    forms = dict(zip(numbers, sentence.forms))
    for first, _, row in sentence.parsed.ranges:
        if row[FORM][0].isupper() and (form := forms[numbers[first]]).islower():
            forms[numbers[first]] = form[0].upper() + form[1:]
    return {word: form for word, form in forms.items() if form != "_"}


def content_pins(tree: Tree, order: Sequence[int], forms: Mapping[int, str], relations: Collection[str]) -> Pins:
    """The order of these relations' dependents, the capitals in the sentence, and the numbers and dashes."""
    words, capitals = tree.words, dict(forms)
    marked_heads = {head for word, head in zip(words, tree.heads) if word.lin}  # the user's own marks win
    listed = [word for word in order if words[word].base_relation in relations and tree.heads[word] not in marked_heads]
    first = opening_word(tree, order, forms)
    if (
        first is not None
        and first in forms
        and forms[first][1:] == forms[first][1:].lower()
        and words[first].upos != "PROPN"
    ):
        del capitals[first]  # its capital is the sentence's
    data = [(n, form) for n, form in forms.items() if words[n].upos == "NUM" or form != words[n].lemma]
    numbers = {word: form for word, form in data if _spells(form, words[word].lemma)}
    numbers |= {word: form for word, form in data if form in _DASHES and words[word].lemma in _DASHES}
    return replace(tree.pins, ranks=outward_ranks(order, listed, tree.heads), capitals=capitals, numbers=numbers)


def opening_word(tree: Tree, order: Iterable[int], forms: Mapping[int, str]) -> int | None:
    words = tree.words
    return next((word for word in order if is_spoken(words[word], forms.get(word, words[word].lemma))), None)


def _spells(form: str, lemma: str) -> bool:
    """Whether the form is this number or code, but for its separators and an ending. If not, the lemma was edited."""
    if not is_data(form):
        return False
    form, lemma = (normalize("NFKC", each).lower() for each in (form, lemma))
    lemma = re.sub(r"(?<=\w)\+(?=[^\W\d])", "", lemma) if "+" not in form else lemma  # between morphemes
    for written in (form, _GROUPING.sub("", form)):
        for meant in (lemma, _GROUPING.sub("", lemma)):
            ending = _DECIMAL_MARK.sub(".", written).removeprefix(_DECIMAL_MARK.sub(".", meant))
            if len(ending) < len(written) and not (ending and is_data(ending)):
                return True
    return False
