import random

import pytest
from support import DATA, conllu, needs_data, random_heads, sentences

import imsurreal
from imsurreal.languages.base import Language
from imsurreal.nn.engine import dy
from imsurreal.nn.features import Describer, word_tables
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.complete.stage import LEFT, MOST_IN_A_GAP, RIGHT, Completion, Insertion, insert
from imsurreal.stages.contract.stage import BEGIN, INSIDE, OUTSIDE, find_groups
from imsurreal.stages.inflect.lexicon import Lexicon, build_lexicon
from imsurreal.stages.order.swap import Configuration, Swap, oracle
from imsurreal.stages.order.tsp import TspOrder
from imsurreal.syntax.domains import projective_order, spoken
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import ADDED, Word
from imsurreal.training.data import read_corpus


def replay(start, gold):
    now = Configuration(start)
    for transition in oracle(start, gold):
        now.take(transition)
    return now.result().order


def said(model, rows):
    return imsurreal.load(model).realize(sentences(conllu(rows), "sr")[0].tree).text


def test_the_swap_oracle_reaches_any_order():
    rng = random.Random(0)
    for _ in range(300):
        size = rng.randint(1, 10)
        tree, _ = build_tree([Word(str(row)) for row in range(size)], random_heads(rng, size))
        gold = tuple(rng.sample(range(size), size))
        assert replay(Draft(tree, projective_order(tree, gold)), gold) == gold


@needs_data
@pytest.mark.parametrize("treebank", ["got_proiel", "hu_szeged", "la_perseus"])
def test_the_swap_oracle_rebuilds_real_treebanks(treebank):
    references = read_corpus(DATA / "UD" / f"{treebank}-ud-train.conllu.xz", "shallow", None, None).references
    assert all(replay(Swap.given(each), each.gold.order) == each.gold.order for each in references)


def test_nothing_is_swapped_against_a_mark():
    tree, numbers = build_tree([Word("a"), Word("b", lin=1), Word("c", lin=2)], [-1, 0, 0])
    assert replay(Draft(tree, tuple(numbers)), numbers[::-1]) == tuple(numbers)


@pytest.mark.parametrize(
    ("tags", "groups"),
    [
        ([OUTSIDE, BEGIN, INSIDE], [(1, 3)]),
        ([BEGIN, INSIDE, BEGIN, INSIDE, INSIDE], [(0, 2), (2, 5)]),
        ([INSIDE, INSIDE, BEGIN, OUTSIDE, BEGIN], []),
    ],
)
def test_groups_may_end_a_sentence_or_touch(tags, groups):
    assert find_groups(tags) == groups


SUBJECT = """1 paint _ VERB _ Mood=Ind|Number=Sing|Tense=Pres|VerbForm=Fin 0 root
    2 {} _ NOUN _ Number=Sing 1 nsubj
    3 a _ DET _ Definite=Ind|PronType=Art 2 det
    4 {} _ NOUN _ Number=Plur 1 obj
    5 the _ DET _ Definite=Def|PronType=Art 4 det
"""


def test_the_article_follows_the_next_word(model):
    assert said(model, SUBJECT.format("owl", "fox")) == "An owl paints the foxes"
    assert said(model, SUBJECT.format("fox", "owl")) == "A fox paints the owls"


def test_an_unseen_lemma_is_inflected_and_keeps_its_capitals(model):
    assert said(model, SUBJECT.format("cat", "iPhone")) == "A cat paints the iPhones"


def test_a_contraction_may_end_the_sentence(model):
    rows = SUBJECT.format("cat", "egg") + "6 it _ PRON _ Person=3|PronType=Prs 1 obl\n7 with _ ADP _ _ 6 case"
    assert said(model, rows) == "A cat paints the eggs withit"


def test_an_unspoken_pronoun_leaves_no_word_and_keeps_its_dependents(deep_model):
    rows = "1 paint _ VERB _ Tense=Past 0 ROOT\n2 _ _ PRON _ Person=3 1 A1\n3 green _ ADJ _ Degree=Pos 2 A1INV"
    words = said(deep_model, rows).lower()
    assert "green" in words
    assert "_" not in words


def test_new_words_go_beyond_whole_subtrees():
    tree, (see, owl, old) = build_tree([Word("see"), Word("owl"), Word("old")], [-1, 0, 1])
    new = [(owl, LEFT, old, "the"), (see, RIGHT, owl, "."), (see, RIGHT, owl, '"'), (see, LEFT, see, "to")]
    insertions = [Insertion(*place, Word(lemma, relation=ADDED)) for *place, lemma in new]
    assert insert(Draft(tree, (see, old, owl)), insertions).lemmas == ["to", "see", "the", "old", "owl", ".", '"']


@pytest.mark.parametrize("joint", [True, False])
def test_completion_is_bounded_and_keeps_the_given_order(joint, dev_file):
    references = read_corpus(dev_file, "deep", 10, None).references
    settings = Settings(width=8, insertion_bonus=100, joint_sides=joint)
    stage = Completion(Weights(1), settings, Completion.build_tables([references], settings))
    for reference in references:
        given = reference.ordered
        completed = stage.apply(given)
        assert completed.without_added() == given
        assert len(completed.order) == len(given.order) + MOST_IN_A_GAP * (3 * len(given.order) - 1)


def test_the_lexicon_answers_only_where_it_is_certain():
    mice, article = Word("mouse", "NOUN", features=("Number=Plur",)), Word("a", "DET", features=("Definite=Ind",))
    lexicon = Lexicon(
        build_lexicon([[(mice, "mice")] * 200 + [(article, "a")] * 40 + [(article, "an")] * 10], Language()), Language()
    )
    assert lexicon.look_up(mice) == "mice"
    assert lexicon.look_up(mice._replace(lemma="house")) is None
    assert lexicon.look_up(article) is None
    assert lexicon.attested(article) == ["a", "an"]


@pytest.mark.parametrize(("tags", "used"), [(1, False), (2, True), (499, True), (500, False)])
def test_the_xpos_rule(tags, used):
    trees = [build_tree([Word("owl", "NOUN", f"N{tag}")], [-1])[0] for tag in range(tags)]
    assert ("xpos" in word_tables([trees], Settings())["features"]) == used


def test_korean_gives_its_stem_and_its_tags():
    found = Describer(("lemma", "morph"), Settings(language="ko"))(Word("학교+에서", "NOUN", "NNG+JKB"))
    assert (found.slots, found.morphs) == (["lemma=학교"], ["morph=NNG", "morph=JKB"])


@pytest.mark.parametrize(("encoder", "heard"), [("tree", True), ("tree-independent", False), ("words", False)])
def test_a_word_hears_of_its_siblings_only_if_the_passes_are_chained(encoder, heard):
    trees = [build_tree([Word("see"), Word("I"), Word(other)], [-1, 0, 0])[0] for other in ("owl", "pig")]
    settings = Settings(features=("lemma",), encoder=encoder, width=8, min_count=1)
    tables = word_tables([trees], settings) | {"faults": [], "phrases": {}, "rules": {}}
    stage = TspOrder(Weights(1), settings, tables)
    dy.renew_cg()
    one, other = (stage.encoder(tree, None).npvalue()[:, 1] for tree in trees)
    assert (abs(one - other).max() > 1e-6) == heard


def test_the_swap_stack_remembers_more_than_its_top(dev_file):
    references = read_corpus(dev_file, "shallow", 10, None).references
    settings = Settings(width=8)
    stage = Swap(Weights(1), settings, Swap.build_tables([references], settings))
    dy.renew_cg()
    stage.loss(references[0], TrainingMode(0)).backward()
    assert abs(stage.weights.parameters["stack.recurrent.matrix"].grad_as_array()).max() > 0
    assert sorted(stage.apply(Swap.given(references[0])).order) == spoken(references[0].tree)
