"""A dash whose lemma is a hyphen."""

from support import conllu

import imsurreal

ROWS = """1 Wait wait VERB VB Mood=Imp|VerbForm=Fin 0 root
    2 -- - PUNCT : _ 3 punct
    3 listen listen VERB VB Mood=Imp|VerbForm=Fin 1 conj"""


def test_a_dash_keeps_its_form_unless_the_tree_is_read_blind(tmp_path):
    (path := tmp_path / "dash.conllu").write_text(conllu(ROWS), encoding="utf-8")
    model, [sentence] = imsurreal.load("en"), imsurreal.read(path)
    assert model.realize(sentence).tokens == ["Wait", "--", "listen"]
    assert "--" not in model.realize(sentence, keep="nothing").text
