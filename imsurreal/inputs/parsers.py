"""The objects of spaCy and Stanza as tokens with CoNLL-U's fields. They are known by their attributes alone."""

from collections.abc import Iterable
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from imsurreal.errors import InputError
from imsurreal.inputs.changes import marked
from imsurreal.inputs.detection import Format
from imsurreal.languages import language_rules
from imsurreal.syntax.features import by_name, split_features

Fields = dict[str, object]

_NO_SPACE = "SpaceAfter=No"
_ONLY_UD = frozenset(
    ["root", "obj", "iobj", "obl", "cop", "fixed", "flat", "discourse", "vocative", "list", "orphan", "goeswith"]
)
_ONLY_SPACY = frozenset(["dobj", "pobj", "prep", "attr", "acomp", "poss", "nsubjpass", "auxpass", "relcl", "npadvmod"])


class ParserOutput(NamedTuple):
    source: str  # what to call it in a message
    tokens: list[Fields]
    metadata: Fields
    format: Format


def read_parse(parse: Any) -> ParserOutput | None:
    """None if it is neither library's."""
    if all(hasattr(type(parse), name) for name in ("sents", "__getitem__")):
        return _read_spacy(parse)
    if hasattr(parse, "sentences") and hasattr(parse, "num_words"):
        if len(parse.sentences) != 1:
            raise _not_one("Stanza Document", len(parse.sentences), "doc.sentences")
        parse = parse.sentences[0]
    if hasattr(parse, "tokens") and hasattr(parse, "words") and hasattr(parse, "dependencies"):
        return _read_stanza(parse)
    return None


def sentences_of(sources: Any) -> Iterable[Any]:
    """The sentences of a parser's document. Anything else is a series of sentences already."""
    if hasattr(sources, "sentences") and hasattr(sources, "num_words"):
        return sources.sentences
    return sources.sents if hasattr(type(sources), "sents") else sources


def id_of(word: Any, sentence: Any) -> object:
    """The ID of a spaCy token in its sentence, of a Stanza word or of a `conllu.Token`. Else it is an ID."""
    if hasattr(word, "whitespace_"):
        places = [getattr(token, "i", None) for token in sentence if not getattr(token, "text", "").isspace()]
        return places.index(word.i) + 1 if word.i in places else None
    found = word.get("id") if isinstance(word, dict) else getattr(word, "id", word)
    return found[0] if isinstance(found, tuple) and len(found) == 1 else found


def _not_one(source: str, count: int, sentences: str) -> InputError:
    return InputError(f"the {source} has {count} sentences, not one: use realize_all({sentences})")


def _read_spacy(span: Any) -> ParserOutput:
    doc = span.doc
    source = "spaCy Doc" if doc is span else "spaCy Span"
    tokens = list(span)
    words = [token for token in tokens if not token.text.isspace()]
    if not all(word.dep_ for word in words):
        raise InputError(f"the {source} is not parsed: use a pipeline with a parser, such as en_core_web_sm")
    ids = {word.i: number for number, word in enumerate(words, 1)}
    heads = [ids.get(_spoken_head(word), 0) for word in words]
    if heads.count(0) > 1:
        if (count := len({word.sent.start for word in words})) > 1:
            raise _not_one(source, count, "doc.sents")
        if any(above.i not in range(tokens[0].i, tokens[-1].i + 1) for word in words for above in word.ancestors):
            raise InputError(f"the {source} {span.text[:40]!r} is not one phrase: several words have heads outside it")
    glued = {word.i for word, after in pairwise(words) if after.i == word.i + 1 and not word.whitespace_}
    rows: list[Fields] = [
        {
            "id": ids[word.i],
            "form": word.text,
            "lemma": word.lemma_,
            "upos": word.pos_,
            "xpos": word.tag_,
            "feats": str(word.morph),
            "head": head,
            "deprel": word.dep_ if head else "root",
            "misc": _NO_SPACE if word.i in glued else None,
        }
        for word, head in zip(words, heads)
    ]
    own_labels = doc.lang_ == "en" and _has_spacy_labels(words, doc)
    for word, row in zip(words, rows) if own_labels else ():
        morph = by_name(split_features(str(word.morph)))
        features, names = language_rules("en").spacy_features(word.text, word.lemma_, word.tag_, morph)
        if names:
            row["feats"], row["misc"] = features, marked(str(row["misc"] or "_"), names)
    return ParserOutput(source, rows, {"text": " ".join(span.text.split())}, "spacy" if own_labels else "ud")


def _spoken_head(word: Any) -> int | None:
    """The index of the nearest ancestor that is not white space."""
    return next((above.i for above in word.ancestors if not above.text.isspace()), None)


def _has_spacy_labels(*samples: Iterable[Any]) -> bool:
    """The first label that only one scheme has decides. If there is none, it is the likelier scheme: spaCy's."""
    for tokens in samples:
        for token in tokens:
            if token.dep_ in _ONLY_SPACY:
                return True
            if token.dep_ in _ONLY_UD or ":" in token.dep_ or (token.dep_ == "case" and token.pos_ == "ADP"):
                return False
    return True


def _read_stanza(sentence: Any) -> ParserOutput:
    source = "Stanza sentence"
    if any(word.head is None or word.deprel is None for word in sentence.words):
        raise InputError(f"the {source} is not parsed: add depparse to the pipeline's processors")
    rows: list[Fields] = []
    for token, after in zip_longest(sentence.tokens, sentence.tokens[1:]):
        misc = _NO_SPACE if after and _touches(token, after) else None
        if len(token.words) > 1:
            rows.append({"id": (token.words[0].id, "-", token.words[-1].id), "form": token.text, "misc": misc})
            misc = None
        for word in token.words:
            fields = {name: getattr(word, name) for name in ("id", "lemma", "upos", "xpos", "feats", "head", "deprel")}
            own = [pair for pair in (word.misc or "").split("|") if pair and not pair.startswith("Space")]
            rows.append(fields | {"form": word.text, "misc": [*own, misc]})
    metadata = {"sent_id": getattr(sentence, "sent_id", None), "text": " ".join((sentence.text or "").split())}
    return ParserOutput(source, rows, {key: value for key, value in metadata.items() if value}, "ud")


def _touches(token: Any, after: Any) -> bool:
    """Stanza has recorded spacing in three ways, by its version and by where the sentence came from."""
    if token.end_char is not None and after.start_char is not None:
        return bool(token.end_char == after.start_char)
    miscs = [token.misc or "", token.words[-1].misc or ""]
    return getattr(token, "spaces_after", None) == "" or any(_NO_SPACE in misc.split("|") for misc in miscs)
