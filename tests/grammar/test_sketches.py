"""Sketches: their keys, what the shipped model says for them, and training a model of one's own."""

import json
import random
import re
import subprocess
import sys
from functools import cache

import pytest
from support import ROOT, SHARED, run

import imsurreal
from imsurreal import InputError, Node
from imsurreal.inputs.sketches import as_json, parse_sketch
from imsurreal.syntax.limits import MAX_DEPENDENTS, MAX_WORD_LENGTH, MAX_WORDS

PAGE = (ROOT / "docs/sketches.md").read_text(encoding="utf-8")
BOUGHT = Node("buy", Tense="Past", nsubj="he", obj="what")
RAIN = '{"lemma": "rain", "expl": "it"}\n'

load = cache(imsurreal.load)


@pytest.fixture(scope="module")
def realizer():
    return load("en-sketch")


def the(lemma, **keys):
    return Node(lemma, Definite="Def", **keys)


def misses(realizer, path):
    cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [(text, case["text"]) for case in cases if (text := realizer.realize(case["tree"]).text) not in case["text"]]


def test_notices_reports_and_questions(realizer):
    """The file's sketches and their sentences are model-labelled."""
    assert misses(realizer, ROOT / "tests/sketches-en.jsonl") == []


@pytest.mark.skipif(not (SHARED / "sentences").is_dir(), reason="the cases are not in ../shared/sentences")
def test_the_shared_sketches(realizer):
    assert misses(realizer, SHARED / "sentences/sketches-en.jsonl") == []


@pytest.mark.parametrize(("line", "wanted"), re.findall(r"^\| `(\{.*\})` \| (.*) \|$", PAGE, re.MULTILINE))
def test_the_pages_tables(line, wanted):
    realizer = load("fr-sketch" if PAGE.index(line) > PAGE.index("## French") else "en-sketch")
    try:
        said = realizer.realize(json.loads(line)).text
    except InputError as error:
        said = str(error)
    assert said == wanted


def test_the_pages_program_and_command(capsys):
    [program] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(program, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", program)
    [(line, arguments)] = re.findall(r"echo '(.*)' \| imsurreal (.*)", PAGE)
    assert run(*arguments.split(), stdin=line).stdout == "She thanked him.\n"


@pytest.mark.parametrize("tense", ["Pres", "Past", "Fut"])
@pytest.mark.parametrize("aspect", [None, "Perf", "Prog", "Perf,Prog"])
def test_every_bundle_of_features_is_said(realizer, tense, aspect):
    forms = {
        "be": {"Pres": "is", "Past": "was", "base": "be", "en": "been", "ing": "being"},
        "have": {"Pres": "has", "Past": "had", "base": "have"},
        "do": {"Pres": "does", "Past": "did"},
        "will": {"Fut": "will"},
        "take": {"Pres": "takes", "Past": "took", "base": "take", "en": "taken", "ing": "taking"},
    }
    for passive, negated, asked in ((bool(bits & 1), bool(bits & 2), bool(bits & 4)) for bits in range(8)):
        links = [("will", "base")] * (tense == "Fut") + [("have", "en")] * ("Perf" in (aspect or ""))
        links += [("be", "ing")] * ("Prog" in (aspect or "")) + [("be", "en")] * passive
        links = links or [("do", "base")] * (negated or asked)
        cells = [tense, *(cell for _, cell in links)]
        first, *rest = [forms[verb][cell] for verb, cell in zip([*(verb for verb, _ in links), "take"], cells)]
        words = [*([first, "the", "bus"] if asked else ["the", "bus", first]), *["not"] * negated, *rest]
        keys = {"Voice": passive and "Pass", "Polarity": negated and "Neg", "ClauseType": asked and "Int"}
        sketch = Node("take", Tense=tense, Aspect=aspect, nsubj=the("bus"), **{k: v for k, v in keys.items() if v})
        assert realizer.realize(sketch).text == " ".join(words).capitalize() + ".?"[asked]


@pytest.mark.parametrize(
    ("sketch", "text"),
    [
        (Node("ready", nsubj=the("room", Number="Plur")), "The rooms are ready."),
        (Node("late", cop="be", Mood="Imp", Polarity="Neg"), "Do not be late."),
        (Node("swim", Tense="Past", aux="can", nsubj="he"), "He could swim."),
        (Node("smoke", nsubj="he", advmod="not"), "He does not smoke."),
        (Node("wonder", nsubj="I", ccomp=Node("work", ClauseType="Int", nsubj="it")), "I wonder whether it works."),
        (Node("take", Tense="Past", nsubj="you", obj=Node("car", nmod_poss="who")), "Whose car did you take?"),
        (Node("know", nsubj="I", xcomp=Node("buy", obj="what")), "I know what to buy."),
        (Node("know", ClauseType="Int", nsubj="you", ccomp=BOUGHT), "Do you know what he bought?"),
        (Node("think", ClauseType="Int", nsubj="you", ccomp=BOUGHT), "What do you think that he bought?"),
        (Node("time", det="what", cop="be", nsubj="it"), "What time is it?"),
        (Node("sign up", nsubj="she"), "She signs up."),
        (Node("need", nsubj="we", obj=Node("time", amod=Node("much", Degree="Cmp"))), "We need more time."),
        (Node("rise", nsubj="it", obl=Node("percent", nummod=8, case="by")), "It rises by 8 percent."),
        (Node("pay", Tense="Past", Polarity="Neg", nsubj="he", conj="leave"), "He did not pay and left."),
        (Node("pay", Tense="Past", Polarity="Neg", nsubj="he", conj="go", cc="or"), "He did not pay or go."),
        (Node("enjoy", nsubj="she", xcomp="swim"), "She enjoys swimming."),
        (Node("want", nsubj="she", xcomp=Node("pay", Voice="Pass")), "She wants to be paid."),
        (Node("come", Tense="Past", nsubj="he", conj=["see", "win"]), "He came, saw and won."),
        (Node("here", cop="be", nsubj=Node("box", Definite="Ind", Number="Plur")), "Boxes are here."),
        (Node("here", cop="be", nsubj=the("box", det="all", Number="Plur")), "All the boxes are here."),
        (Node("here", cop="be", nsubj=the("box", nmod_poss="we")), "Our box is here."),
        (Node("here", cop="be", nsubj="these"), "These are here."),
        (Node("like", nsubj="I", obj=the("dog", Number="Plur", acl_relcl="bark")), "I like the dogs that bark."),
        (Node("tea", conj="coffee", cc="or", ClauseType="Int"), "Tea or coffee?"),
        (Node("read", nsubj=Node(form="npm"), obj=Node(form=".env")), "npm reads .env."),
        (Node("stay", Tense="Past", nsubj="he", obl=the("U.S.", case="in")), "He stayed in the U.S."),
    ],
)
def test_what_grammar_decides(realizer, sketch, text):
    assert realizer.realize(sketch).text == text


@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        (Node("go", tense="Past"), "did you mean 'Tense'"),
        (Node("go", upos="verb"), "did you mean 'VERB'"),
        ({"lema": "go"}, "did you mean 'lemma'"),
        (Node("go", nsubj=Node(Number="Plur")), "the nsubj node needs a lemma or a form"),
        (Node("go", nsubj=[["we"]]), "'nsubj' takes a node, a lemma, or a list of these, not a list"),
        (Node("go", Polarity=True), "takes text"),
        (Node(form="a\nb"), "line break"),
        (Node("go", Tense="Past|Mood=Imp"), "is not a feature"),
        (Node("go", Tense="Fut", aux="can"), "Tense=Fut cannot be said"),
        (Node("go", Tense="Past", Mood="Imp"), "Tense=Past cannot be said"),
        (Node("go", ClauseType="Int", punct="!"), "ClauseType=Int cannot be said"),
        (Node("eat", Voice="Pass", nsubj="cat", obj="rat"), "nsubj:pass"),
        (Node("want", nsubj="we", xcomp=Node("go", Tense="Past")), "not finite"),
        (Node(form="ship", Tense="Past", obj="it"), "written as it stands"),
        (Node("he", Number="Plur"), "always Number=Sing"),
        (Node("box", Definite="Ind", nmod_poss="my"), "Definite=Ind cannot be said"),
    ],
)
def test_what_cannot_be_said_is_an_error(realizer, sketch, message):
    with pytest.raises(InputError, match=re.escape(message)):
        realizer.realize(sketch)


@pytest.mark.parametrize("relation", ["conj", "amod", "obl", "compound"])
@pytest.mark.parametrize("size", [4, 40])
def test_a_list_keeps_its_order(realizer, relation, size):
    names = [f"x{number}" for number in random.Random(size).sample(range(100), size)]
    sketch = Node("box", **{relation: [Node(form=name) for name in names]})
    drafts = [draft for _, draft in realizer.nbest(sketch, 3)] + [realizer.realize(sketch)]
    if size < 10:
        drafts += [draft for _, draft in realizer.sample(sketch, 5, temperature=1e5)]
    for draft in drafts:
        assert [token for token in draft.tokens if token in names] == names


def test_the_order_of_keys_makes_no_difference_and_words_keep_their_numbers(realizer):
    keys = {"lemma": "see", "nsubj": "dog", "obj": "cat", "Tense": "Past"}
    sketch, draft = parse_sketch(json.dumps(keys)), realizer.realize(dict(reversed(keys.items())))
    assert draft.text == "Dog saw cat."
    assert [word.lemma for word in draft.tree.words[: len(sketch)]] == [word.lemma for word in sketch.words]


def chain(size):
    return '{"lemma": "box", "nmod": [' * (size - 1) + '"box"' + "]}" * (size - 1)


def test_the_deepest_sketch_is_realized(realizer):
    assert realizer.realize(parse_sketch(chain(MAX_WORDS))).text.lower().count("box") == MAX_WORDS


def test_a_deep_sketch_is_written_as_json():
    node = "box"
    for _ in range(MAX_WORDS - 1):
        node = Node("box", nmod=[node])
    assert as_json(node) == chain(MAX_WORDS)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (chain(MAX_WORDS + 1), "longer than the limit of 2,000 words"),
        ("[" * 100_000, "longer than the limit"),
        (chain(MAX_WORDS)[:-1], "not JSON"),
        (json.dumps(Node("box", conj=["a"] * (MAX_DEPENDENTS + 1))), "501 dependents; the limit is 500"),
        (json.dumps(Node("a" * (MAX_WORD_LENGTH + 1))), "longer than the limit of 2,000 characters"),
        ('{"lemma": "go", "obl": "a", "obl": "b"}', "given twice"),
        ('{"lemma": "\\ud800"}', "cannot be written"),
        ('{"lemma": NaN}', "not JSON"),
        ("{", "each line must hold one whole sketch"),
        ('["go"]', "a sketch is an object"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (path := tmp_path / "in.jsonl").write_text(f"{RAIN}\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"in.jsonl, line 3: .*{message}"):
        list(imsurreal.read(path, "json"))


def test_a_number_is_spelt_as_written(realizer):
    assert realizer.realize(parse_sketch('{"lemma": "metre", "nummod": 2.50}')).text == "2.50 metres."


def test_the_command_names_or_skips_what_cannot_be_said():
    lines = RAIN + '{"lemma": "go", "Tense": "Soon"}\n' + RAIN
    assert "standard input, line 2: there is no Tense" in run("realize", "--from", "json", stdin=lines, status=1).stderr
    assert run("realize", "--from", "json", "--skip-invalid", stdin=lines).stdout == "It rains.\n\nIt rains.\n"


def test_an_open_pipe_is_answered_line_by_line():
    command = [sys.executable, "-m", "imsurreal", "realize", "--from", "json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for _ in range(2):
            print(RAIN, end="", file=process.stdin, flush=True)
            assert process.stdout.readline() == "It rains.\n"


def test_the_wrong_model_or_format_is_named(realizer):
    with pytest.raises(InputError, match="use a sketch model"):
        imsurreal.load("en").realize(Node("rain"))
    with pytest.raises(InputError, match="use a shallow model"):
        realizer.realize(next(imsurreal.read(ROOT / "examples/shallow.conllu")))
    assert "--from json" in run("realize", stdin=RAIN, status=1).stderr
