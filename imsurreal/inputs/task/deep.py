"""UD trees to deep ones, after the SR'18 overview (Mille et al. 2018) and the official SR'19 files.

Function words go, and leave features on their heads; relations become argument slots. No word changes its head.
"""

from hashlib import blake2s
from zlib import crc32

from imsurreal.inputs.task.deep_features import (
    deep_features,
    dropped_subject,
    is_plain_article,
    is_plain_auxiliary,
    lemmas_of,
)
from imsurreal.inputs.task.graft import graft
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import lin_marks
from imsurreal.syntax.phrase import Phrase, attested_phrases
from imsurreal.syntax.word import Word

# A relation is looked up whole, then without its subtype. Those of `_SLOTS` and `acl` depend on their context.
_LABELS = {
    **dict.fromkeys(["nmod", "obl", "advcl", "appos", "discourse", "dislocated", "expl"], "AM"),
    **dict.fromkeys(["amod", "advmod", "det", "nummod", "clf"], "A1INV"),
    **dict.fromkeys(["cc", "mark", "case", "cop"], "A2INV"),
    **dict.fromkeys(["flat", "compound", "fixed"], "NAME"),
    **dict.fromkeys(["conj", "list"], "LIST"),
    "aux": "AUX",
    "vocative": "ADDRESSEE",
    "parataxis": "PARATAXIS",
    "goeswith": "GOESWITH",
    "reparandum": "REPARANDUM",
}
# The slots that an argument tries in turn. If its siblings have filled them all, it is AM.
_SLOTS = {
    **dict.fromkeys(["nsubj", "csubj", "obl:agent"], ("A1", "A2")),
    **dict.fromkeys(["nsubj:pass", "csubj:pass", "obj", "ccomp", "xcomp", "obl:arg"], ("A2", "A3")),
    "iobj": ("A3",),
}


def to_deep(gold: Draft, *, marks: bool = True) -> Reference:
    """A UD sentence over its deep tree. The removed words hang from it as `ADDED` leaves."""
    sentence = _convert(gold, marks)
    kept = [(node, word) for node, word in sentence if word]
    row_of = {node: row for row, (node, _) in enumerate(kept)}
    words = [word for _, word in kept]
    heads = [row_of[node.head] if node.head else -1 for node, _ in kept]
    nodes: list[int | None] = [node.number for node, _ in kept]
    for row, (node, word) in enumerate(kept):
        if word.relation != "A1INV" and (subject := dropped_subject(node)):  # with A1INV the head is the subject
            words.append(subject)
            heads.append(row)
            nodes.append(None)
    return Reference(graft(gold, words, heads, nodes, complete=True, sent_id=gold.tree.sent_id)[0])


def deep_words(gold: Draft, *, marks: bool = True) -> list[Word | None]:
    """What each word of `gold.tree` becomes in the deep tree, None if it is removed."""
    return [word for _, word in sorted(_convert(gold, marks), key=lambda pair: pair[0].number)]


def _convert(gold: Draft, marks: bool) -> list[tuple[Phrase, Word | None]]:
    sentence = sorted(attested_phrases(gold), key=lambda node: node.place)
    labels = {node: _label(node) for node in sentence}
    salt = crc32(" ".join(word.lemma for word in gold.tree.words).encode())
    for node in sentence:
        if node.below:
            labels |= _argument_slots(node, labels[node], salt)
    relations = ["_" if node.base == "punct" else node.relation for node in sentence]
    heads = [node.head.place if node.head else -1 for node in sentence]
    lins = lin_marks(relations, heads) if marks else [0] * len(sentence)
    return [
        (node, None if _is_removed(node) else Word(node.lemma, node.upos, "_", deep_features(node), labels[node], lin))
        for node, lin in zip(sentence, lins)
    ]


def _is_removed(node: Phrase) -> bool:
    """Only leaves go, so that no word loses its head."""
    head = node.head
    if head is None or node.below:
        return False
    if _is_relative(node) and node.upos != "SCONJ" and head.base == "acl" and node.place < head.place:
        return True
    match node.base:
        case "punct":
            return True
        case "aux" | "cop":
            return is_plain_auxiliary(node)
        case "det":
            return is_plain_article(node)
        case "case":
            return head.relation != "obl:mod"
        case "mark":
            return bool(_slots(head)) or (node.lemma in lemmas_of("complementizers") and head.head is not None)
        case "fixed":
            return node.upos in ("ADP", "SCONJ")
        case "expl":
            return node.features.get("Reflex") != "Yes"
    return False


def _is_relative(node: Phrase) -> bool:
    return node.features.get("PronType") == "Rel"


def _slots(node: Phrase) -> tuple[str, ...]:
    return _SLOTS.get(node.relation) or _SLOTS.get(node.base, ())


def _label(node: Phrase) -> str:
    """The label of any word but an argument."""
    if node.head is None:
        return "ROOT"
    if node.base == "acl":
        return _clause_label(node)
    if (node.base == "amod" and node.upos != "ADJ") or (node.base in ("amod", "advmod") and node.first("nsubj")):
        return "AM"
    return _LABELS.get(node.base, "DEP")


def _clause_label(clause: Phrase) -> str:
    """A clause that modifies a noun is labelled with the slot that the noun fills in it, inverted."""
    for node in clause.below:
        if _is_removed(node) and _is_relative(node) and (slots := _slots(node)):
            return "A2INV" if slots[0] == "A1" and clause.first("cop") else slots[0] + "INV"
    first_verb = (*clause.all("aux"), clause)[0]
    if first_verb.features.get("VerbForm") == "Inf":
        return "AM"
    if clause.features.get("VerbForm") == "Part" and clause.features.get("Tense") != "Pres" and not clause.first("aux"):
        return "A2INV"
    filled = {slot for node in clause.below if not _is_removed(node) for slot in _slots(node)[:1]}
    return next((f"{slot}INV" for slot in ("A1", "A2") if slot not in filled), "AMINV")


def _argument_slots(head: Phrase, label: str, salt: int) -> dict[Phrase, str]:
    """The labels of a word's arguments. The noun that a clause modifies has taken one slot already.

    Rivals for a slot are served in an arbitrary order, as in the official dev files. Left to right would give the
    word order away, so a checksum of the unordered tree decides.
    """
    filled = {label.removesuffix("INV")} if head.base == "acl" else set()
    arguments = [node for node in head.below if not _is_removed(node) and _slots(node)]
    if len(arguments) > 1:
        arguments.sort(
            key=lambda node: (len(_slots(node)), _slots(node), blake2s(f"{salt} {node.number}".encode()).digest())
        )
    labels = {}
    for node in arguments:
        labels[node] = next((slot for slot in _slots(node) if slot not in filled), "AM")
        filled.add(labels[node])
    return labels
