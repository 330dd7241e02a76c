"""A sketch model of a language that has no rules in `languages/`."""

import json
import random

import pytest
from conftest import QUICK
from support import conllu, run

import imsurreal
from imsurreal import InputError, Node, SettingError


def invented_treebank():
    """The verb comes last and agrees in number; the article follows its noun; *nu* negates."""
    blocks = []
    for number in range(96):
        subject, thing = random.Random(number).sample(["tal", "mir", "sok", "ven"], 2)
        verb, plural, past, negated = ["dor", "kem"][number % 2], number // 2 % 2, number // 4 % 2, number // 8 % 2
        count, root = f"Number={['Sing', 'Plur'][plural]}", 4 + negated
        aspect = "Imp" if verb == "kem" else "Perf"
        features = f"Aspect={aspect}|{count}|Tense={['Pres', 'Past'][past or verb == 'dor']}|VerbForm=Fin"
        rows = [
            f"{subject}{'i' * plural} {subject} NOUN _ Case=Nom|{count} {root} nsubj",
            f"{thing}um {thing} NOUN _ Case=Acc|Number=Sing {root} obj",
            "la la DET _ Definite=Def|PronType=Art 2 det",
            *[f"nu nu PART _ Polarity=Neg {root} advmod"] * negated,
            f"{verb}{'ae'[past or verb == 'dor']}{'n' * plural} {verb} VERB _ {features} 0 root _ SpaceAfter=No",
            f". . PUNCT _ _ {root} punct",
        ]
        blocks.append(conllu("\n".join(f"{place} {row}" for place, row in enumerate(rows, 1))))
    return "".join(blocks)


def test_another_language_is_learned_from_its_treebank(tmp_path):
    (treebank := tmp_path / "treebank").write_text(invented_treebank(), encoding="utf-8")
    result = imsurreal.train(treebank, tmp_path / "m", treebank, track="sketch", changes=QUICK | {"max_step": 200})
    assert result.model.about["dev_bleu"] == 100
    realizer = imsurreal.load(tmp_path / "m")
    sketch = Node(
        "kem", Tense="Past", Polarity="Neg", nsubj=Node("tal", Number="Plur"), obj=Node("mir", Definite="Def")
    )
    assert realizer.realize(sketch).text == "tali mirum la nu kemen."
    for feature in ({"Tense": "Fut"}, {"Aspect": "Prog"}, {"Voice": "Pass"}):
        with pytest.raises(InputError, match="cannot be said"):
            realizer.realize(Node("kem", nsubj="tal", **feature))
    with pytest.raises(InputError, match="a verb with Aspect=Perf has no such form"):
        realizer.realize(Node("dor", nsubj="tal", Tense="Pres"))

    sketches = run("prepare", treebank, "--track", "sketch").stdout.splitlines()
    assert json.loads(sketches[14]).keys() == sketch.keys()
    golds = [" ".join(row.split("\t")[1] for row in rows.splitlines()) for rows in invented_treebank().split("\n\n")]
    assert [" ".join(realizer.realize(json.loads(line)).tokens) for line in sketches] == golds[:-1]


@pytest.mark.parametrize("options", [{"recipe": "sr19"}, {"tasks": ["tsp", "inf"]}])
def test_a_sketch_model_needs_its_own_stages(train_file, tmp_path, options):
    with pytest.raises(SettingError, match="sketch"):
        imsurreal.train(train_file, tmp_path / "m", track="sketch", **options)
