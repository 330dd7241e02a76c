"""The parses of spaCy's English models as UD, in the manner of the English Web Treebank.

spaCy follows the ClearNLP scheme, in which a preposition heads its noun, a copula its predicate, and each conjunct the
next. Only LEMMA, UPOS, XPOS, FEATS, HEAD and DEPREL change, and no row moves.
"""

from imsurreal.formats.rows import ParsedBlock, check_shape
from imsurreal.inputs.spacy.nodes import nodes_of
from imsurreal.inputs.spacy.punctuation import rehang_punctuation
from imsurreal.inputs.spacy.structure import restructure
from imsurreal.inputs.spacy.words import mend_lemmas, retag


def to_ud(parsed: ParsedBlock) -> ParsedBlock:
    nodes = nodes_of(parsed)
    sentence = sorted(nodes, key=lambda node: node.place)
    mend_lemmas(sentence)
    restructure(sentence)
    rehang_punctuation(sentence)
    retag(sentence)
    row_of = {node: row for row, node in enumerate(nodes)}
    heads = [row_of[node.head] if node.head else -1 for node in nodes]
    converted = ParsedBlock(parsed.block, [node.as_row() for node in nodes], parsed.line_numbers, heads, parsed.ranges)
    check_shape(converted)  # a flattened list may pass the limit on dependents
    return converted
