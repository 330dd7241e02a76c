"""Writing sentences: as text, as submissions, as valid UD, and as shared-task rows."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from imsurreal.formats.rows import one_line
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import feats_column
from imsurreal.syntax.word import Word

if TYPE_CHECKING:
    from conllu import TokenList

COPIED = "Verbatim=Yes"  # in shared-task rows, the pin of a word whose lemma is its form already

_UD_RELATION = re.compile(r"[a-z]+(:[a-z]+)?")
_SENT_ID = re.compile(r"^# sent_id = .*", re.MULTILINE)
_ONCE_ONLY = re.compile(r"#\s*(newdoc|newpar|parallel_id|global\.)")
_RELATION_OF_ADDED = {"ADP": "case", "AUX": "aux", "DET": "det", "PART": "mark", "PUNCT": "punct", "SCONJ": "mark"}


def submission(sent_id: str | int, text: str) -> str:
    """One sentence in the shared task's submission format."""
    return f"# sent_id = {sent_id}\n# text = {one_line(text)}\n\n"


def to_token_list(draft: Draft, number: int = 1) -> "TokenList":
    """The sentence as UD. `number` stands in for a missing `sent_id`; relations that UD lacks move to MISC."""
    from conllu import Token, TokenList

    tree, order = draft.tree, draft.sequence
    ids = {word: place for place, word in enumerate(order, 1)}
    root = min(order, default=0)  # the highest spoken word
    for node, head in enumerate(tree.heads):  # a silent word hands its dependents to its head
        ids.setdefault(node, ids.get(head, ids.get(root, 0)))
    forms, spans = draft.words, draft.spans
    tokens = []
    for span, space in zip(spans, draft.spaces or [True] * len(spans)):
        spacing = {} if space or span is spans[-1] else {"SpaceAfter": "No"}
        if span.end - span.start > 1:
            blank = dict.fromkeys(("lemma", "upos", "xpos", "feats", "head", "deprel", "deps"))
            tokens.append(Token(id=(span.start + 1, "-", span.end), form=_tidy(span.form), **blank, misc=spacing))
            spacing = {}
        for place in range(span.start, span.end):
            word = tree.words[order[place]]
            is_root = order[place] == root
            relation = "root" if is_root else _ud_relation(word)
            kept = word.added or word.relation.lower() in (relation, "root", "_")
            tokens.append(
                Token(
                    id=place + 1,
                    form=_tidy(forms[place]),
                    lemma="_" if order[place] in tree.pins.copied else _tidy(word.lemma),
                    upos=_tidy(word.upos, "_"),
                    xpos=_tidy(word.xpos, "_"),
                    feats=_tidy(feats_column(word.features), "_") if word.features else None,
                    head=0 if is_root else ids[tree.heads[order[place]]],
                    deprel=relation,
                    deps=None,
                    misc=({} if kept else {"Relation": _tidy(word.relation, "_")}) | spacing,
                )
            )
    sentence = TokenList(tokens)
    sentence.metadata.update(sent_id=_tidy(tree.sent_id or str(number), "_"), text=_tidy(draft.text))
    return sentence


def _tidy(cell: str, space: str = " ") -> str:
    """UD allows single spaces in forms and lemmas, and none in tags. No cell may be empty."""
    return space.join(cell.split()) or "_"


def _ud_relation(word: Word) -> str:
    if word.added:
        return _RELATION_OF_ADDED.get(word.upos, "dep")
    if word.relation.lower() == "root":
        return "parataxis"
    return word.relation if _UD_RELATION.fullmatch(word.relation) else "dep"


def _as_conllu(draft: Draft | None, number: int, comments: Sequence[str] = ()) -> str:
    header = "".join(f"{comment}\n" for comment in comments)
    if draft is not None and draft.order:
        return header + to_token_list(draft, number).serialize()
    # CoNLL-U has no empty sentence, so a placeholder keeps the file valid and its sentences aligned.
    return f"{header}# sent_id = {number}\n# skipped = yes\n# text = _\n1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n\n"


class Writer(Protocol):
    def __call__(self, draft: Draft | None, number: int, comments: Sequence[str] = ()) -> str:
        """A draft (None if skipped), given its number in the file, from 1. Only CoNLL-U has room for `comments`."""


OUTPUT_FORMATS: dict[str, Writer] = {
    "text": lambda draft, number, comments=(): (one_line(draft.text) if draft else "") + "\n",
    "tokens": lambda draft, number, comments=(): (one_line(" ".join(draft.tokens)) if draft else "") + "\n",
    "sr": lambda draft, number, comments=(): submission(number, " ".join(draft.tokens) if draft else ""),
    "conllu": _as_conllu,
}


def shared_task_rows(draft: Draft, rows: Sequence[int], *, forms: bool, ids: bool, aligned: bool = False) -> str:
    """The words `rows` of a draft in the shared task's columns, numbered in that order, and a blank line.

    `forms` fills column 3 and `ids` adds `original_id`. `aligned` puts the word's place in column 10. Column 9
    holds a multiword token beside its first word and is empty beside the others.
    """
    tree = draft.tree
    row_ids = {-1: 0} | {word: number for number, word in enumerate(rows, 1)}
    places = {word: place for place, word in enumerate(draft.order or ())}
    contracted: dict[int | None, str] = {}
    for token in draft.contractions or ():
        for inside in range(token.start, token.end):
            contracted[inside] = token.form if inside == token.start else ""
    lines = []
    for number in rows:
        word, place = tree.words[number], places.get(number)
        features = sorted([*word.features, *[COPIED] * (number in tree.pins.copied)], key=str.lower)
        if word.lin:
            features.insert(0, f"lin={word.lin:+d}")
        if ids and place is not None:
            features.append(f"original_id={place + 1}")
        form = draft.forms[place] if forms and draft.forms is not None and place is not None else "_"
        columns = (row_ids[number], word.lemma, form, word.upos, word.xpos, "|".join(features) or "_")
        ending = (contracted.get(place, "_"), place + 1 if aligned and place is not None else "_")
        lines.append("\t".join(map(str, (*columns, row_ids[tree.heads[number]], word.relation, *ending))))
    return "\n".join(lines) + "\n\n"


def as_prediction(draft: Draft, number: int) -> str:
    """An ordered draft as the next `pred` reads it. The `predicted` comment lists what stages have supplied."""
    fields = [name for name in ("order", "forms", "contractions") if getattr(draft, name) is not None]
    comments = [f"sent_id = {draft.tree.sent_id or number}", f"text = {' '.join(draft.tokens)}"]
    comments.append(f"predicted = {' '.join(fields)}")
    if draft.spaces is not None:
        comments.append(f"spaced = {draft.text}")
    silent = [word for word in range(len(draft.tree)) if draft.tree.words[word].silent]
    rows = shared_task_rows(draft, [*draft.sequence, *silent], forms=True, ids=False, aligned=False)
    return "".join(f"# {comment}\n" for comment in comments) + rows


def ranked(
    alternatives: Sequence[tuple[float, Draft]], number: int, write: Writer, comments: Sequence[str] = ()
) -> str:
    """One sentence's alternatives. Lines start with its number, the rank and the score; blocks get comments."""
    parts = []
    for rank, (score, draft) in enumerate(alternatives, 1):
        text = write(draft, number, comments)
        if write in (OUTPUT_FORMATS["text"], OUTPUT_FORMATS["tokens"]):
            parts.append(f"{number}\t{rank}\t{score:.4f}\t{text}")
        else:
            parts.append(_SENT_ID.sub(rf"\g<0>-{rank}\n# rank = {rank}\n# score = {score:.4f}", text, count=1))
        comments = [comment for comment in comments if not _ONCE_ONLY.match(comment)]
    return "".join(parts)
