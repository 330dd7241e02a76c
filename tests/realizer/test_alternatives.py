"""The stages' scored alternatives, and the judge that chooses among them. A stand-in plays the language model."""

import re
import subprocess
import sys
from itertools import islice, pairwise

import pytest
from support import ROOT, run

import imsurreal
from imsurreal import Draft, Word, build_tree
from imsurreal.realizer.language_model.judge import DEFAULT_WEIGHT, LanguageModelJudge
from imsurreal.scoring.language_model.prefix_tree import prefix_trees
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.word import ADDED

EXAMPLES = ROOT / "examples"


class Fan:
    """A language model that reads words, and likes only certain pairs of them."""

    def __init__(self, *pairs, context=100):
        self.pairs, self.context, self.read = pairs, context, []

    def encode(self, text):
        return ["<", *re.findall(r"\w+|\S", text.lower()), ">"]

    def log_probabilities(self, sequences):
        self.read += sequences
        return [[-2.0 + 50 * (f"{a} {b}" in self.pairs) for a, b in pairwise(each)] for each in sequences]


def slots(*choices, cost=1.0):
    """Decisions over a sentence that has one of each list of words."""

    def draft(options):
        lemmas = " ".join(choice[option] for choice, option in zip(choices, options)).split()
        tree, order = build_tree([Word(lemma) for lemma in lemmas], range(-1, len(lemmas) - 1))
        return Draft(tree, tuple(order))

    return Decisions([[-cost * option for option in range(len(choice))] for choice in choices], draft)


def chosen(reader, decisions, weight=DEFAULT_WEIGHT):
    return LanguageModelJudge(reader, weight).choose(decisions, lambda draft: draft, 5.0).text


@pytest.fixture(scope="module")
def deep():
    return imsurreal.load("en-deep")


@pytest.fixture(scope="module")
def otters():
    return next(imsurreal.read(EXAMPLES / "deep.conllu"))


def test_each_stage_s_first_alternative_is_its_own_result(deep_model, treebank):
    realizer, offered = imsurreal.load(deep_model), set()
    for tree in islice(imsurreal.read(treebank / "T2" / "en_toy-ud-dev_DEEP.conllu"), 10):
        draft = realizer.admit(tree)
        for task, stage in realizer.stages:
            decisions, result = stage.offer(draft, 4), stage.apply(draft)
            scores, drafts = zip(*islice(decisions.ranked(), 6))
            assert drafts[0] == result
            assert list(scores) == sorted(scores, reverse=True)
            assert all(each[0] == 0 and len(each) <= 4 for each in decisions.scores)
            if len(set(drafts)) > 1:
                offered.add(task)
            draft = result
    assert offered >= {"tsp", "gen", "inf"}


def test_nbest_offers_other_function_words(deep, otters):
    scores, drafts = zip(*deep.nbest(otters, 4))
    assert list(scores) == sorted(scores, reverse=True)
    assert len({tuple(sorted(draft.lemmas)) for draft in drafts}) > 1
    assert {draft.without_added().tree for draft in drafts} == {otters}


def test_the_judge_chooses_a_function_word_and_keeps_the_given_ones(otters):
    realizer = imsurreal.load("en-deep")
    realizer.runner.judge = LanguageModelJudge(Fan("boat at"), 5)
    sentence = realizer.realize(otters)
    assert sentence.text == "The otters have found an old boat at the river."
    assert sentence.without_added().tree == otters
    assert realizer.trace(otters)[-1][1] == realizer.run(otters) == realizer.nbest(otters, 1)[0][1] == sentence


def test_the_judge_chooses_an_order():
    words = [Word("owl", "NOUN"), Word("grey", "ADJ", relation="amod"), Word("brown", "ADJ", relation="amod")]
    tree, realizer = build_tree(words, [-1, 0, 0])[0], imsurreal.load("en")
    for pair in ("grey brown", "brown grey"):
        realizer.runner.judge = LanguageModelJudge(Fan(pair), 5)
        assert realizer.realize(tree).text.lower() == f"{pair} owl"


def test_changes_that_help_are_made_together():
    decisions = slots(["a", "the"], ["owl sat"], ["in", "at", "on"], ["trees"])
    assert chosen(Fan("the owl", "on trees"), decisions) == "the owl sat on trees"


def test_a_change_beside_another_is_read_again():
    decisions = slots(["owls"], ["fly", "sit"], ["up", "down"])
    assert chosen(Fan("sit up", "fly down"), decisions) == "owls sit up"
    assert chosen(Fan("owls sit", "down >"), decisions) == "owls sit down"


def test_the_weight_decides_between_the_model_and_the_judge():
    decisions = slots(["a", "the"], ["owl"], cost=8)
    assert chosen(Fan("the owl"), decisions, weight=2 * DEFAULT_WEIGHT) == "the owl"
    reader = Fan("the owl")
    assert chosen(reader, decisions) == "a owl"
    assert not reader.read


def test_only_an_added_word_gets_the_bonus():
    assert chosen(Fan(), slots(["owls , bats", "owls bats"])) == "owls bats"
    assert chosen(Fan("owls ,"), slots(["owls bats", "owls , bats"])) == "owls , bats"
    tree, _ = build_tree([Word("owls"), Word("the", relation=ADDED)], [-1, 0])
    drafts = [Draft(tree, (1, 0)), Draft(tree, (0,))]
    assert chosen(Fan(), Decisions([[0.0, -1.0]], lambda options: drafts[options[0]])) == "the owls"


def test_the_judge_adds_no_fault():
    assert chosen(Fan("< ,"), slots(["owls , bats", ", owls bats"])) == "owls , bats"
    decisions = slots(["owls", "( owls"], ["fly and"], ["hoot", "hoot ("], ["loudly"], ["now", "now ,"], ["."])
    assert chosen(Fan("now ,"), decisions) == "owls fly and hoot loudly now ."


def test_a_sentence_past_the_context_is_left_alone_with_one_warning(caplog):
    judge, decisions = LanguageModelJudge(Fan("the owl", context=3)), slots(["a", "the"], ["owl"])
    assert judge.choose(decisions, lambda draft: draft, 5.0).text == "a owl"
    assert judge.rerank(list(decisions.ranked())) == list(decisions.ranked())
    assert len([record for record in caplog.records if "at most 3 tokens" in record.getMessage()]) == 1


def test_a_prefix_tree_holds_each_prefix_once():
    sequences = [[0, 1, 2, 3], [0, 1, 4, 3], [0, 5, 2, 3], [0, 1, 2]]
    [tree] = prefix_trees(sequences, 100)
    assert len(tree.tokens) == 6
    for number, path in tree.paths.items():
        assert [tree.tokens[node] for node in path] == sequences[number][:-1]
        assert tree.visible()[path[-1]].nonzero()[0].tolist() == path
    small = list(prefix_trees(sequences, 4))
    assert sorted(number for tree in small for number in tree.paths) == [0, 1, 2, 3]
    assert max(len(tree.tokens) for tree in small) <= 4


def test_torch_is_imported_only_for_a_language_model():
    program = (
        "import sys, imsurreal.cli.realize; imsurreal.load('en'); print({'torch', 'transformers'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "imsurreal.scoring.language_model.reader", raising=False)
    with pytest.raises(imsurreal.InputError, match=r"pip install 'imsurreal\[lm\]'"):
        imsurreal.load("en", lm="folder")


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--lm-weight", 2], "needs a language model"), (["--lm", "folder", "--lm-weight", 0], "a number above 0")],
)
def test_a_wrong_weight_is_refused(options, message):
    assert message in run("realize", EXAMPLES / "shallow.conllu", *options, status=2).stderr
