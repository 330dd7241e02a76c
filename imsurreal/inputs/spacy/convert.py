"""The rows of a parse by spaCy's English models as UD. No row moves, and ID, FORM, DEPS and MISC stay."""

from imsurreal.formats.columns import DEPREL, FEATS, FORM, HEAD, ID, LEMMA, UPOS, XPOS
from imsurreal.formats.rows import ParsedBlock, check_shape
from imsurreal.inputs.spacy.punctuation import rehang_punctuation
from imsurreal.languages import language_rules
from imsurreal.syntax.features import as_features, by_name, feats_column, split_features
from imsurreal.syntax.phrase import Phrase


def to_ud(parsed: ParsedBlock) -> ParsedBlock:
    rows = [list(row) for row in parsed.rows]
    words = [Phrase(row[LEMMA], row[UPOS], row[DEPREL], by_name(split_features(row[FEATS]))) for row in rows]
    for number, (word, row) in enumerate(zip(words, rows)):
        word.number, word.form, word.xpos = number, row[FORM], row[XPOS]
    sentence = sorted(words, key=lambda word: int(rows[word.number][ID]))
    for place, word in enumerate(sentence):
        word.place, head = place, parsed.heads[word.number]
        word.hang(*((words[head], None) if head >= 0 else (None, "root")))
    language_rules("en").convert_spacy_parse(sentence)
    rehang_punctuation(sentence)
    for word, row in zip(words, rows):
        row[LEMMA], row[UPOS], row[XPOS], row[DEPREL] = word.lemma, word.upos, word.xpos, word.relation
        row[FEATS], row[HEAD] = (
            feats_column(as_features(word.features)),
            rows[word.head.number][ID] if word.head else "0",
        )
    heads = [word.head.number if word.head else -1 for word in words]
    converted = ParsedBlock(parsed.block, rows, parsed.line_numbers, heads, parsed.ranges)
    check_shape(converted)  # a flattened list may pass the limit on dependents
    return converted
