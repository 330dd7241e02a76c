"""What a user has given comes through every way of running a model. The trees are model-labelled."""

import lzma
import os
import random
import signal
import threading
from collections import Counter
from functools import cache
from itertools import islice

import conllu as conllu_package
import everyday
import pytest
from realizer.test_alternatives import Fan
from support import ROOT, SHARED, conllu, needs_data, run, sentences
from udtools.validator import Validator

import imsurreal
from imsurreal import InputError, Node
from imsurreal.model_file import Model, load_model
from imsurreal.nn.engine import GRAPH_LOCK
from imsurreal.realizer.language_model.judge import LanguageModelJudge
from imsurreal.stages.base import Part
from imsurreal.stages.surface.space import Spacing

load = cache(imsurreal.load)
KEEPS = ["nothing", (), "lists", "order", "forms", "order,forms", "lists,order,forms"]
PAST = "Mood=Ind|Tense=Past|VerbForm=Fin"
ENHANCED = conllu(f"""# sent_id = s
    1 Then then ADV RB _ 4 advmod 4:advmod Place=Free
    2 a a DET DT Definite=Ind|PronType=Art 3 det 3:det _
    3 _ owl NOUN NN Number=Plur 4 nsubj 4:nsubj _
    4 ate eat VERB VBD {PAST} 0 root 0:root SpacesAfter=\\s\\s
    5 mice mouse NOUN NNS Number=Plur 4 obj 4:obj _
    6 and and CCONJ CC _ 7 cc 7.1:cc _
    7 bats bat NOUN NNS Number=Plur 4 conj 7.1:nsubj _
    7.1 ate eat VERB VBD {PAST} _ _ 4:conj:and CopyOf=4
    8 moths moth NOUN NNS Number=Plur 7 orphan 7.1:obj SpaceAfter=No
    9 . . PUNCT . _ 4 punct 4:punct SpaceAfter=No""")


def parsed(text):
    return conllu_package.parse(conllu(text))[0]


def faults(text, tmp_path, language="en"):
    (tmp_path / "checked.conllu").write_text(text, encoding="utf-8")
    found = Validator(lang=language, level=3, output=None).validate_files([str(tmp_path / "checked.conllu")])
    return [each.testid for each in found.error_tracker if type(each).__name__ == "Error"]


def named(names):
    rest = [f"{place} {name} {name} PROPN NNP Number=Sing 1 flat" for place, name in enumerate(names[1:], 2)]
    verb = len(names) + 1
    first = f"1 {names[0]} {names[0]} PROPN NNP Number=Sing {verb} nsubj"
    return "\n".join([first, *rest, f"{verb} sang sing VERB VBD {PAST} 0 root"])


@pytest.mark.parametrize("seed", range(8))
def test_a_name_keeps_its_order_in_every_result(seed, tmp_path):
    names = random.Random(seed).sample(["Ida", "Lee", "Jo", "Brown", "Van", "Okafor", "Rose", "John"], 4)
    realizer, sentence = load("en"), parsed(named(names))
    (tmp_path / "name.conllu").write_text(conllu(named(names)), encoding="utf-8")
    [tree] = imsurreal.read(tmp_path / "name.conllu")
    assert " ".join(names) in realizer.realize(sentence).text
    assert " ".join(names) in realizer.realize(tree).text
    for _, draft in [*realizer.nbest(sentence, 5), *realizer.sample(sentence, 10, temperature=5)]:
        assert [lemma for lemma in draft.lemmas if lemma in names] == names


def test_a_blind_reading_sees_neither_rows_nor_forms(tmp_path):
    one, other = named(["Ida", "Lee", "Jo"]), named(["Ida", "Jo", "Lee"]).replace("sang sing", "SANG sing")
    (tmp_path / "other.conllu").write_text(conllu(other), encoding="utf-8")
    sources = [parsed(one), parsed(other), *imsurreal.read(tmp_path / "other.conllu")]
    assert len({draft.text for draft in load("en").realize_all(sources, keep="nothing")}) == 1


@pytest.mark.parametrize(
    ("form", "lemma", "upos", "features", "said"),
    [
        ("eBooks", "ebook", "NOUN", "Number=Plur", "eBooks"),
        ("eBook", "ebook", "NOUN", "Number=Plur", "eBooks"),
        ("Parliament", "parliament", "NOUN", "Number=Sing", "Parliament"),
        ("Parliament", "park", "NOUN", "Number=Sing", "park"),
        ("12,500", "12500", "NUM", "NumType=Card", "12,500"),
        ("12500", "12,500", "NUM", "NumType=Card", "12500"),
        ("12,500", "13,500", "NUM", "NumType=Card", "13,500"),
        ("25", "2.5", "NUM", "NumType=Card", "2.5"),
        ("100", "10", "NUM", "NumType=Card", "10"),
        ("XK-7b", "xk-7b", "PROPN", "Number=Sing", "XK-7b"),
    ],
)
def test_a_form_gives_its_capitals_and_its_digits_if_it_is_the_lemmas(form, lemma, upos, features, said):
    rows = f"1 We we PRON PRP Case=Nom|Number=Plur|Person=1 2 nsubj\n2 saw see VERB VBD {PAST} 0 root\n"
    assert load("en").realize(parsed(f"{rows}3 {form} {lemma} {upos} _ {features} 2 obj")).text == f"We saw {said}"


def test_the_first_capital_belongs_to_the_sentence():
    rows = f"1 Bread bread NOUN NN Number=Sing 3 obj\n2 we we PRON PRP Case=Nom 3 nsubj\n3 ate eat VERB _ {PAST} 0 root"
    assert load("en").realize(parsed(rows)).text == "We ate bread"


@pytest.mark.parametrize("name", ["en", "ja", "ko"])
def test_two_numbers_are_never_run_together(name):
    rows = "1 _ 1 NUM _ _ 0 root\n2 _ , PUNCT _ _ 3 punct\n3 _ 500 NUM _ _ 1 conj\n4 _ 20 NUM _ _ 1 conj"
    assert load(name).realize(parsed(rows), keep="order").text == "1, 500 20"


@pytest.mark.parametrize("keep", KEEPS)
@pytest.mark.parametrize("judged", [False, True])
def test_every_keep_goes_with_every_strategy(keep, judged, monkeypatch):
    realizer = load("en")
    monkeypatch.setattr(realizer.runner, "judge", LanguageModelJudge(Fan("old an")) if judged else None)
    for sentence in conllu_package.parse((ROOT / "examples/ud.conllu").read_text(encoding="utf-8")):
        plain, ranked = realizer.realize(sentence, keep=keep), realizer.nbest(sentence, 3, keep=keep)
        assert realizer.trace(sentence, keep=keep)[-1][1] == ranked[0][1] == plain
        for _, draft in [*ranked, *realizer.sample(sentence, 3, temperature=3, keep=keep)]:
            given = [token["lemma"] for token in sentence]
            assert Counter(draft.lemmas) <= Counter(given)
            assert set(Counter(given) - Counter(draft.lemmas)) <= ({","} if keep in ("nothing", ()) else set())
            assert "order" not in keep or draft.lemmas == given


def test_a_language_model_leaves_an_agreeing_word_its_stem(monkeypatch):
    rows = "1 _ dia NOUN _ Gender=Masc|Number=Plur 0 root\n2 melhor bom ADJ _ Gender=Masc|Number=Sing 1 amod"
    monkeypatch.setattr(load("pt").runner, "judge", LanguageModelJudge(Fan("dias bons")))
    assert load("pt").realize(parsed(rows), keep="order,forms").text == "Dias melhores"


@pytest.mark.parametrize(
    ("name", "sources"),
    [
        ("en-deep", lambda: imsurreal.read(ROOT / "examples/deep.conllu")),
        ("en-sketch", lambda: [Node("rise", Tense="Past", nsubj="water", advmod=["then", "fast"])]),
        ("ko", lambda: [parsed_everyday(text, everyday.KOREAN, everyday.KOREAN_TAGS) for text in everyday.KOREAN]),
        ("fr", lambda: [parsed_everyday(text, everyday.FRENCH, everyday.FRENCH_TAGS) for text in everyday.FRENCH]),
    ],
)
def test_the_first_of_the_best_is_the_plain_result(name, sources):
    for source in islice(sources(), 10):
        assert load(name).nbest(source, 1)[0][1].text == load(name).realize(source).text


def parsed_everyday(text, texts, tags):
    return conllu_package.parse(everyday.as_ud(text, texts[text], tags))[0]


def test_new_ids_are_carried_into_deps_and_the_gaps_stay(tmp_path):
    written = run("realize", "--keep", "order,forms", "--to", "conllu", stdin=ENHANCED).stdout
    tokens = {str(token["id"]): token for token in conllu_package.parse(written)[0]}
    verb = next(token for token in tokens.values() if token["head"] == 0)
    empty = tokens["(6, '.', 1)"]
    assert faults(written, tmp_path) == []
    assert (verb["id"], verb["misc"]) == (3, {"SpacesAfter": "\\s\\s"})
    assert (empty["deps"], empty["misc"]) == ([("conj:and", 3)], {"CopyOf": "3"})
    assert (tokens["7"]["deps"], tokens["8"]["misc"]) == ([("obj", (6, ".", 1))], {"SpaceAfter": "No"})


def test_a_mistyped_value_in_an_edit_names_its_line_and_the_right_one():
    stdin = ENHANCED.replace("NN\tNumber=Plur", "NN\tNumber=Plural")
    error = run("realize", "--keep", "order,forms", stdin=stdin, status=1).stderr
    assert error.startswith("Error: standard input, line 4: ")
    assert "Number=Plural" in error
    assert "did you mean Number=Plur?" in error


def assert_other_orders_of_the_same_words(text, tmp_path, *options):
    written = run("realize", "--keep", "forms", "--sample", 4, "--to", "conllu", *options, stdin=text).stdout
    given, drawn = ([each.forms for each in sentences(rows, "ud")] for rows in (text, written))
    assert faults(written, tmp_path) == []
    assert len(set(map(tuple, drawn))) > len(given)
    for number, forms in enumerate(drawn):
        assert sorted(map(str.lower, forms)) == sorted(map(str.lower, given[number // 4]))


def test_samples_are_data_for_a_parser(tmp_path):
    text = ENHANCED.replace("_\towl\tNOUN\tNN\tNumber=Plur", "owl\towl\tNOUN\tNN\tNumber=Sing").replace(
        "\ta\ta", "\tan\ta"
    )
    assert_other_orders_of_the_same_words(text, tmp_path, "--temperature", 2)


@needs_data
def test_samples_of_a_treebank_are_valid(tmp_path):
    with lzma.open(SHARED / "current/en_ewt-ud-dev.conllu.xz", "rt", encoding="utf-8") as file:
        text = "".join(block + "\n\n" for block in file.read().split("\n\n")[1:2000:25])
    assert_other_orders_of_the_same_words(text, tmp_path)


def test_a_stage_is_not_run_without_what_it_needs(monkeypatch):
    monkeypatch.setattr(Spacing, "needs", frozenset({Part.ORDER, Part.FORMS}))
    saved = load_model("en")
    realizer = imsurreal.Realizer(Model([each for each in saved.stages if each.task in ("tsp", "space")], saved.about))
    with pytest.raises(InputError, match="needs forms"):
        realizer.realize(parsed(named(["Ida", "Lee"])))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_while_a_thread_realizes_can_realize():
    realizer, sentence, holding = load("en"), parsed(named(["Ida", "Lee"])), threading.Event()

    def hold():
        with GRAPH_LOCK:
            holding.set()
            realizer.realize_all([sentence] * 200)

    thread = threading.Thread(target=hold)
    thread.start()
    holding.wait()
    if not (child := os.fork()):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(60)
        os._exit(realizer.realize(sentence).text != "Ida Lee sang")
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
