"""From raw text to extra training data, with a stand-in for the parser."""

import sys
from types import SimpleNamespace

import pytest
from conllu import parse
from support import conllu, ordered, run, sentences

from imsurreal.errors import InputError
from imsurreal.inputs.fused_tokens import FusedTokens
from imsurreal.inputs.raw_text import is_edited_sentence, load_parser, parse_text
from imsurreal.inputs.reader import read_sentences

TREEBANK = """
1 sort sortir VERB _ _ 0 root
2-3 du
2 de de ADP _ _ 4 case
3 le le DET _ Definite=Def 4 det
4 four four NOUN _ _ 1 obl
5-6 auquel
5 à à ADP _ _ 6 case
6 lequel lequel PRON _ _ 7 obl
7 pense penser VERB _ _ 4 acl
"""


def flat_parser(paragraphs):
    """Splits sentences at `|`, and hangs every word on the first."""
    for text in " | ".join(paragraphs).split("|"):
        rows = [f"{n} {w} {w.lower()} X _ _ {min(n - 1, 1)} dep" for n, w in enumerate(text.split(), 1)]
        yield parse(conllu("\n".join(rows)))[0]


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("Owls hunt at night .", True),
        ('" Owls hunt at night ! "', True),
        ("梟 は 夜 飛ぶ 。", True),
        ("Owls hunt .", False),
        ("owls hunt at night .", False),
        ("Owls hunt at night", False),
        ("- Owls hunt at night .", False),
        ("Owls ( hunt at night .", False),
        ('Owls " hunt at night .', False),
        ("Owls <b> hunt at night .", False),
    ],
)
def test_only_whole_sentences_are_kept(text, is_kept):
    draft = ordered(" ".join(f"{word}/X/{min(place, 1)}/dep" for place, word in enumerate(text.split())))
    assert is_edited_sentence(draft) == is_kept


def test_each_sentence_is_written_once(tmp_path):
    (tmp_path / "text").write_text("Owls hunt at night . | A heading\n\nOwls hunt at night . | Mice hide by day .\n")
    assert parse_text([tmp_path / "text"], tmp_path / "out.conllu.xz", flat_parser) == (4, 2, 10)
    texts = [each.reference.gold.text for each in read_sentences(tmp_path / "out.conllu.xz")]
    assert texts == ["Owls hunt at night .", "Mice hide by day ."]


@pytest.mark.parametrize(("text", "cause"), [("A heading", "no whole sentence"), ("Go " * 9000, "line 1: the line")])
def test_a_text_that_yields_nothing_is_refused(tmp_path, text, cause):
    (tmp_path / "text").write_text(text)
    with pytest.raises(InputError, match=cause):
        parse_text([tmp_path / "text"], tmp_path / "out", flat_parser)
    assert not (tmp_path / "out").exists()


def test_tokens_are_split_as_the_treebank_splits_them():
    fused = FusedTokens([sentences(conllu(TREEBANK))[0].reference.gold])
    whole = fused.split(ordered("rit/VERB/0/root du/ADP/3/case mot/NOUN/1/obl auquel/ADP/5/iobj tient/VERB/3/acl"))
    words, heads = whole.tree.words, whole.tree.heads
    arcs = [f"{words[each].lemma}-{words[each].relation}-{words[heads[each]].lemma}" for each in whole.sequence[1:]]
    assert arcs == ["de-case-mot", "le-det-mot", "mot-obl-rit", "à-case-lequel", "lequel-iobj-tient", "tient-acl-mot"]
    assert whole.tokens == ["rit", "du", "mot", "auquel", "tient"]
    partitive = ordered("boit/VERB/0/root du/DET/3/det lait/NOUN/1/obj")
    assert fused.split(partitive) == partitive


def test_each_library_is_asked_in_its_own_way(monkeypatch):
    pipeline = SimpleNamespace(pipe=lambda texts: [SimpleNamespace(sents=text.split("|")) for text in texts])
    monkeypatch.setitem(sys.modules, "spacy", SimpleNamespace(load=lambda name, exclude: {"xx": pipeline}[name]))
    stanza = SimpleNamespace(Pipeline=lambda *_, **__: lambda text: SimpleNamespace(sentences=text.split("\n\n")))
    monkeypatch.setitem(sys.modules, "stanza", stanza)
    assert list(load_parser("spacy:xx")(["a|b", "c"])) == ["a", "b", "c"]
    assert list(load_parser("stanza:xx")(["a", "b"])) == ["a", "b"]
    with pytest.raises(InputError, match="cannot load the parser spacy:yy"):
        load_parser("spacy:yy")
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(InputError, match="pip install stanza"):
        load_parser("stanza:xx")


def test_the_command_says_how_a_parser_is_named():
    assert "spacy:PIPELINE or stanza:LANGUAGE" in run("parse", "--parser", "udpipe", stdin="", status=2).stderr
