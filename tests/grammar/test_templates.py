"""Sketches that are filled with data: the order holds, the data comes through whole, and a template changes nothing."""

import json
import random
import re
import string
from collections import Counter
from functools import cache

import pytest
from support import ROOT

import imsurreal
from imsurreal import InputError, Node
from imsurreal.grammar.expansion import Grammar

load = cache(imsurreal.load)

NAMES = ["Ada", "Hugo", "Émile Zola", "Will", "May", "O'Neill", "Les", "van Dijk", "Ödön", "李明", "Yann", "A"]
FORMS = [
    "will",
    "the",
    "not",
    "le",
    "de",
    "les",
    "pas",
    "y",
    "il",
    "who",
    "que",
    "'s",
    "l'",
    "-je",
    "a",
    "iPad",
    ".env",
]


def number(rng):
    digits = str(rng.choice([0, 1, 2, 8, 11, 21, 2024, rng.randrange(10**7)]))
    return digits + rng.choice(["", "", ".50", ",5", "/3"])


def datum(rng):
    code = "".join(rng.choices(string.ascii_letters + string.digits + "-_/#", k=rng.randint(1, 9))) + "7"
    price = rng.choice(["${}", "{} €", "{}%", "{} km/h", "-{}"]).format(number(rng))
    return rng.choice([rng.choice(NAMES), rng.choice(FORMS), code, price, f"{code}@example.org"])


def english(a, b, c, d, count):
    things = Node("box", nummod=count, amod="red")
    yield Node("rise", Tense="Past", nsubj=a, obl=[b, c | {"case": "to"}, d | {"case": "on"}])
    yield Node("send", Aspect="Perf", Polarity="Neg", nsubj=a, iobj=b, obj=things, obl=c | {"case": "from"})
    yield Node("pack", Voice="Pass", ClauseType="Int", nsubj_pass=things, obl_agent=a | {"conj": [b, c]})
    yield Node("call", Mood="Imp", obj=a, advcl=Node("fail", mark="if", nsubj=b, Place="Last"), obl=c | {"case": "at"})
    yield Node("be", expl="there", nsubj=things, obl=[a | {"case": "in", "Place": "First"}, b | {"case": "for"}])
    yield Node("say", nsubj=a, ccomp=Node("owe", Quoted="Yes", nsubj=b, iobj=c, obj=d))
    yield Node("win", nsubj=a | {"acl:relcl": Node("lead", Restrictive="No", nsubj="who", obj=b)}, obj=c)


def french(a, b, c, d, count):
    things = Node("boîte", nummod=count, amod=["petit", "rouge"])
    yield Node("passer", Aspect="Perf", nsubj=a, obl=[b | {"case": "de"}, c | {"case": "à"}, d | {"case": "en"}])
    yield Node("envoyer", Aspect="Perf", Polarity="Neg", nsubj=a, iobj=b, obj=things, obl=c | {"case": "depuis"})
    yield Node("remplir", Voice="Pass", ClauseType="Int", nsubj_pass=things, obl_agent=a | {"conj": [b, c]})
    yield Node("donner", Mood="Imp", iobj="je", obj=a, advcl=Node("échouer", mark="lorsque", nsubj=b, Place="Last"))
    yield Node("payer", Tense="Fut", ClauseType="Int", nsubj=a, obj=b, obl=c | {"case": "pour"})
    yield Node("dire", nsubj=a, ccomp=Node("devoir", Quoted="Yes", nsubj=b, iobj=c, obj=d))
    yield Node("gagner", nsubj=a | {"acl:relcl": Node("mener", Restrictive="No", nsubj="qui", obj=b)}, obj=c)


@pytest.mark.parametrize(("model", "sketches"), [("en-sketch", english), ("fr-sketch", french)])
def test_data_moves_no_phrase_and_comes_through_whole(model, sketches):
    rng, orders = random.Random(27), {}
    for _ in range(60):
        count, values = number(rng), [datum(rng) for _ in range(4)]
        nodes = [Node(value) if value in NAMES[:3] and rng.random() < 0.5 else Node(form=value) for value in values]
        for shape, sketch in enumerate(sketches(*nodes, count)):
            draft = load(model).realize(sketch)
            assert orders.setdefault(shape, draft.order) == draft.order, draft.text
            data = data_in(sketch)
            assert not Counter(data) - Counter(draft.tokens), draft.text
            for each in data:  # no letter or digit is glued to it
                assert re.search(rf"(?<!\w){re.escape(each)}(?!\w)", draft.text), draft.text


def data_in(sketch):
    nodes = [sketch]
    for node in nodes:
        below = [each for value in node.values() for each in (value if isinstance(value, list) else [value])]
        nodes += [each for each in below if isinstance(each, dict)]
    names = [node["lemma"] for node in nodes if node.get("lemma") in NAMES]
    return names + [node[key] for node in nodes for key in ("form", "nummod") if key in node]


@pytest.mark.parametrize("code", ["en", "fr"])
def test_a_template_changes_no_sentence(code, monkeypatch):
    lines = (ROOT / f"tests/sketches-{code}.jsonl").read_text(encoding="utf-8").splitlines()
    sketches = [json.loads(line)["tree"] for line in lines]
    by_template = [draft.tree for draft in load(f"{code}-sketch").realize_all(sketches * 2)]
    monkeypatch.setattr(Grammar, "expand", Grammar.expand_in_full)
    assert by_template == [draft.tree for draft in load(f"{code}-sketch").realize_all(sketches)] * 2


def test_a_template_is_built_once(monkeypatch):
    realizer, calls, built = load("en-sketch"), [], Grammar._built
    monkeypatch.setattr(Grammar, "_built", lambda *arguments: calls.append(1) or built(*arguments))
    said = [realizer.realize(Node("creak", nsubj=Node(noun, nummod=n))).text for noun, n in [("door", 2), ("shelf", 9)]]
    assert (said, len(calls)) == (["2 doors creak.", "9 shelves creak."], 1)


def test_an_error_names_the_word_and_not_its_blank():
    with pytest.raises(InputError, match="cannot be said of 'kettle'"):
        load("en-sketch").realize(Node("boil", nsubj=Node("kettle", Definite="Ind", nmod_poss="my")))
