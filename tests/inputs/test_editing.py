"""`--keep`: an edit changes what must follow it, and nothing else. The trees are model-labelled."""

import random
import re
from functools import cache

import conllu as conllu_package
import pytest
from short_rows import rows
from support import ROOT, SHARED, conllu, needs_data, run, sentences

import imsurreal
from imsurreal.inputs.reader import read_sentences

load = cache(imsurreal.load)
BOTH = ("order", "forms")


def said(model, text, keep=BOTH):
    return load(model).realize(conllu_package.parse(rows(text))[0], keep=keep).text


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (
            "That:that:DET:Sg,PronType=Dem:2:det _:goose:NOUN:Pl:3:nsubj hisses:hiss:VERB:Pres,Sg,3:0:root",
            "Those geese hiss",
        ),
        (
            "This:this:PRON:Sg,PronType=Dem:3:nsubj is:be:AUX:Pres,Sg,3:3:cop _:key:NOUN:Pl:0:root",
            "These are keys",
        ),
        ("It:it:PRON:Sg,3,PronType=Prs:3:nsubj is:be:AUX:Pres,Sg,3:3:cop _:rat:NOUN:Pl:0:root", "It is rats"),
        ("_:rain:NOUN:Sg:2:nsubj fall::VERB:Pres:0:root", "Rain falls"),
        ("_:pupil:NOUN:Pl:2:nsubj learnt:learn:VERB:Past,Sg,3:0:root FAST:fast:ADV::2:advmod", "Pupils learnt FAST"),
        (
            "_:cat:NOUN:Sg:4:nsubj do::AUX:Pres,Pl,3:4:aux+ n’t:not:PART::4:advmod bark::VERB:VerbForm=Inf:0:root",
            "Cat doesn’t bark",
        ),
        ('An:a:DET:Ind:3:det "::PUNCT::3:punct+ _:unit:NOUN:Sg:0:root+ "::PUNCT::3:punct', 'A "unit"'),
        ("A:a:DET:Ind:2:det _:owl:NOUN:Pl:3:nsubj hoots:hoot:VERB:Pres,Sg,3:0:root", "Owls hoot"),
        ("The:the:DET:Def:2:det _:cook:NOUN:Pl:4:nmod:poss+ 's::PART::2:case hat::NOUN:Sg:0:root", "The cooks' hat"),
        (
            "His:his:PRON:Sg,M,3,Poss=Yes,PronType=Prs:2:nmod:poss _:foot:NOUN:Pl:0:root",
            "His feet",
        ),
        (
            "Dogs:dog:NOUN:Pl:2:nsubj bark::VERB:Pres:0:root+ .::PUNCT::2:punct _:old:ADJ:Degree=Pos:1:amod*",
            "Old dogs bark.",
        ),
        (
            "Dogs:dog:NOUN:Pl:2:nsubj bark::VERB:Pres:0:root+ .::PUNCT::2:punct loudly::ADV::2:advmod*",
            "Dogs bark loudly.",
        ),
    ],
)
def test_english_edits(words, text):
    assert said("en", words) == text


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("É:ser:AUX:Pres,Sg,3:3:cop uma:um:DET:Ind,F,Sg:3:det _:lontra:NOUN:F,Pl:0:root", "São umas lontras"),
        ("O:o:DET:Def,M,Sg:3:det melhor:bom:ADJ:M,Sg:3:amod _:barco:NOUN:M,Pl:0:root", "Os melhores barcos"),
        ("O:o:DET:Def,M,Sg:3:det meu::DET:M,Sg,PronType=Prs:3:det _:barco:NOUN:M,Pl:0:root", "Os meus barcos"),
        (
            "_:lontra:NOUN:F,Pl:2:nsubj chegou:chegar:VERB:Past,Sg,3:0:root cansada:cansar:VERB:F,Sg,Part:2:advcl",
            "Lontras chegaram cansadas",
        ),
        ("Um:um:DET:Ind,M,Sg:3:det bom::ADJ:M,Sg:3:amod _:ponte:NOUN:F,Sg:0:root", "Uma boa ponte"),
        (
            "Vamos:ir:VERB:Pres,Pl,1:0:root a::ADP::4:case aquela:aquele:DET:F,Sg,PronType=Dem:4:det "
            "_:ilha:NOUN:F,Pl:1:obl",
            "Vamos àquelas ilhas",
        ),
    ],
)
def test_portuguese_edits(words, text):
    assert said("pt", words) == text


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (
            "L':le:DET:Def,Sg:2:det+ _:vague:NOUN:F,Pl:4:nsubj a:avoir:AUX:Pres,Sg,3:4:aux:tense "
            "grandi:grandir:VERB:M,Sg,Part,Tense=Past:0:root",
            "Les vagues ont grandi",
        ),
        (
            "Un:un:DET:Ind,M,Sg:2:det _:porte:NOUN:F,Sg:4:nsubj est:être:AUX:Pres,Sg,3:4:aux:pass "
            "ouvert:ouvrir:VERB:M,Sg,Part,Tense=Past:0:root",
            "Une porte est ouverte",
        ),
        ("Près:près:ADV::0:root de::ADP::4:case l':le:DET:Def,Sg:4:det+ _:port:NOUN:M,Sg:1:obl:arg", "Près du port"),
    ],
)
def test_french_edits(words, text):
    assert said("fr", words) == text


def test_a_multiword_token_falls_apart_when_it_must():
    text = """1-2 Au
        1 À à ADP _ _ 3 case
        2 le le DET _ Definite=Def|Gender=Masc|Number=Sing|PronType=Art 3 det
        3 {} NOUN _ Gender=Fem|Number=Sing 0 root"""
    stdin = conllu(text.format("Marché marché")) + conllu(text.format("_ école"))
    assert run("realize", "-m", "fr", "--keep", "order,forms", stdin=stdin).stdout == "Au Marché\nÀ l'école\n"


SCRAMBLED = "barks:bark:VERB:Past:0:root DOGS:dog:NOUN:Pl:1:nsubj the::DET:Def:2:det"


def test_order_and_forms_are_kept_apart():
    assert said("en", SCRAMBLED, "order") == "Barked DOGS the"
    assert said("en", SCRAMBLED, "forms") == "the DOGS barks"
    assert said("en", SCRAMBLED, ()) == "The DOGS barked"
    assert said("en", SCRAMBLED, "nothing") == "The dogs barked"


@pytest.mark.parametrize("seed", range(6))
def test_lists_keep_the_order_of_their_rows(seed):
    items = random.Random(seed).sample(["tea", "rice", "milk", "soup", "salt"], 4)
    words = " ".join(f"{item}::NOUN:Sg:1:conj" for item in items[1:])
    assert said("en", f"{items[0]}::NOUN:Sg:0:root {words}", "lists").lower().split() == items


@pytest.mark.parametrize("seed", range(20))
def test_any_unedited_rows_come_back(seed):
    rng = random.Random(seed)
    forms = rng.choices(["a", "An", "owl", "n't", "'s", "_", "(", "É", "7"], k=rng.randint(1, 8))
    gaps = rng.choices(["", "+"], k=len(forms))
    words = " ".join(
        f"{form}::X::{rng.randint(min(n, 1), n)}:dep{gap}" for n, (form, gap) in enumerate(zip(forms, gaps))
    )
    text = "".join(form if gap else form + " " for form, gap in zip(forms, gaps)).strip()
    [sentence] = sentences(rows(words), "ud")
    assert load("en").realize(sentence, keep=BOTH).text == text


def test_conllu_keeps_what_still_holds():
    text = """# newdoc
        # note = mine
        1 _ owl NOUN NN Number=Plur 2 nsubj 2:nsubj Entity=1|Gloss=owl
        2 hoots hoot VERB VBZ Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 0 root 0:root SpaceAfter=No
        2.1 hoots hoot VERB VBZ _ _ _ 2:conj _
        3 ! ! PUNCT . _ 2 punct 2:punct Gloss=bang"""
    expected = """# newdoc
        # note = mine
        # sent_id = 1
        # text = Owls hoot!
        1 Owls owl NOUN _ Number=Plur 2 nsubj 2:nsubj Entity=1
        2 hoot hoot VERB _ Mood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin 0 root 0:root SpaceAfter=No
        2.1 hoots hoot VERB VBZ _ _ _ 2:conj _
        3 ! ! PUNCT . _ 2 punct 2:punct Gloss=bang"""
    assert run("realize", "--keep", "order,forms", "--to", "conllu", stdin=conllu(text)).stdout == conllu(expected)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--keep", "form"], 2, "lists, order and forms"),
        (["--keep", "order,nothing"], 2, "nothing alone"),
        (["--keep", "order", "-m", "en-deep"], 2, "only a shallow model"),
        (["--keep", "order", "--from", "sr"], 1, "line 1: the rows of a shared-task file"),
    ],
)
def test_what_cannot_be_kept(arguments, status, message):
    assert message in run("realize", *arguments, stdin=rows(SCRAMBLED), status=status).stderr


def test_the_manuals_example(capsys):
    page = (ROOT / "docs" / "editing.md").read_text(encoding="utf-8")
    [code] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code.replace("examples/", f"{ROOT.as_posix()}/examples/"), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", code)


@needs_data
@pytest.mark.parametrize("treebank", ["fr_sequoia", "ja_gsd"])
def test_a_treebank_comes_back_as_its_text(treebank):
    for sentence in read_sentences(SHARED / "current" / f"{treebank}-ud-dev.conllu.xz"):
        assert load("fr").realize(sentence, keep=BOTH).text == sentence.parsed.block.comment("text")
